"""`verify`: the chain, the dice, the rules, and what others kept."""

from collections.abc import Sequence

from passado_events import types as ev
from passado_events.errors import BadLog
from passado_events.records import Fault, Record, check_version, decode
from passado_events.sealing import check_chain, salt_for
from passado_projections.chronicle import of_type
from passado_replay.coverage import Cutting, witness_key
from passado_replay.cut_check import check_cuts
from passado_replay.dice_check import DiceCheck, known_seed
from passado_replay.log import Log
from passado_replay.replayer import Replayer
from passado_replay.stories import PROOF_TO_ANYONE, Held, hold, parse_receipts, two_stories
from passado_replay.verdict import Checks, Finding, RollCounts, Verdict, failed


def verify(
    log: Log, receipt: Held = None, *, witness: str | None = None, other: Log | None = None
) -> Verdict:
    """`witness` is the reader's own key, and `other` is someone else's copy of the log."""
    records, receipts, key = log.records, parse_receipts(receipt), witness_key(witness)
    # Only an intact first record is believed when it says that it is from a newer version.
    if check_chain(records[:1]) is None:
        check_version(records)
    events, unreadable = _readable(records)
    hidden = [record.seq for record in records if record.body is None]
    opened = events[0] if events and isinstance(events[0], ev.FightOpened) else None
    seed = known_seed(events)

    broken = log.fault() or _check_salts(records, seed)
    intact = Finding("passed", f"All {len(records):,} records hash as they should.")
    chain = failed(broken) if broken else intact
    counts, last_phrase_by = RollCounts(), None
    if opened is None:
        dice = Finding("not_checked", "The first record does not say how the dice were made.")
        unreadable = unreadable or Fault(1, "Record 1: expected a fight_opened event.")
    else:
        checker = DiceCheck(opened, seed)
        faults = filter(None, (check_cuts(records, events), checker.run(events)))
        wrong = min(faults, key=lambda fault: fault.seq, default=None)
        counts, last_phrase_by = checker.counts, checker.last_phrase_by
        dice = failed(wrong) if wrong else _dice_passed(counts, hidden, unreadable)
    rules, closed = _check_rules(records, events, unreadable, hidden)

    two = two_stories(log, receipts, other)
    held, mismatch = hold(log, receipts, other, two)
    checks = Checks(chain, _only_as_far_as_read(dice, log), _only_as_far_as_read(rules, log), held)
    ok = all(check.status != "failed" for check in (chain, dice, rules, checks.receipt))
    complete = ok and closed and not hidden and not counts.waiting
    unsound = min(
        (check.seq or 1 for check in (chain, dice, rules) if check.status == "failed"), default=None
    )
    cutting, signed_receipt = Cutting.of(events, unsound), log.signed_receipt
    meaning = list(cutting.sentences(key, complete)) if opened and not two else []
    if two:
        meaning.append(PROOF_TO_ANYONE)
    elif signed_receipt and unsound and not broken:
        meaning.insert(0, "The host signed this log, faults and all. That is proof to anyone.")
    elif signed_receipt and not broken:
        meaning.append("The host signed this copy, and so cannot disown it.")
    senders = {last_phrase_by, *(one.by for one in counts.typed_by)}
    return Verdict(
        fight=log.fight,
        records=len(records),
        ok=ok,
        complete=complete,
        summary=f"FAILED. {mismatch}" if two else _summary(checks, mismatch, complete, hidden),
        hidden=hidden,
        checks=checks,
        rolls=counts,
        rulings=len(list(of_type(events, ev.RulingMade))),
        undos=len(list(of_type(events, ev.UndoMade))),
        last_phrase_by=last_phrase_by,
        receipt=str(log.receipt) if records else None,
        signed_receipt=signed_receipt,
        names={sender: name for sender, name in cutting.names.items() if sender in senders},
        meaning=meaning,
        witness=cutting.coverage(key) if key else None,
        witnesses=list(cutting.joined),
        rethrows=cutting.rethrows,
        two_stories=two,
    )


def _readable(records: Sequence[Record]) -> tuple[list[ev.Event | None], Fault | None]:
    events: list[ev.Event | None] = []
    for seq, record in enumerate(records, start=1):
        try:
            events.append(None if record.body is None else decode(record))
        except BadLog as error:
            return events, Fault(seq, str(error))
    return events, None


def _check_salts(records: Sequence[Record], seed: bytes | None) -> Fault | None:
    if seed is None:
        return None
    for record in records:
        if record.salt is not None and record.salt != (salt := salt_for(seed, record.seq)):
            return Fault(record.seq, f"Record {record.seq}: expected the salt {salt.hex()}, from the seed.")
    return None


def _dice_passed(counts: RollCounts, hidden: Sequence[int], unreadable: Fault | None) -> Finding:
    if unreadable:
        return Finding(
            "not_checked", f"Record {unreadable.seq} cannot be read. The rolls before it are right."
        )
    message = f"All {counts.checked:,} machine rolls follow from their keys or the seed."
    if counts.waiting or hidden:
        message = f"Open rolls that follow from their keys: {counts.checked:,}."
    if counts.waiting:
        message += f" Secret rolls that wait for the seed: {counts.waiting:,}."
    if hidden:
        message += " Any in hidden records cannot be checked from this copy."
    return Finding("passed", message)


def _check_rules(
    records: Sequence[Record],
    events: Sequence[ev.Event | None],
    unreadable: Fault | None,
    hidden: Sequence[int],
) -> tuple[Finding, bool]:
    """The check, and whether the fight was played to its close."""
    if hidden and not unreadable:
        why = f"The rules need every record, and this copy hides {len(hidden):,}. Ask again after the close."
        return Finding("not_checked", why), False
    visible = [event for event in events[: hidden[0] - 1 if hidden else None] if event is not None]
    replayer = Replayer(records, visible)
    fault = (replayer.run() if visible else None) or unreadable
    if fault:
        return failed(fault), False
    closed = replayer.state is not None and replayer.state.closed and not replayer.cut_short
    return Finding("passed", "Every event follows from the choices and dice before it."), closed


def _only_as_far_as_read(check: Finding, log: Log) -> Finding:
    if log.damage is None or check.status != "passed":
        return check
    return Finding("passed", f"{check.message} That covers only the {len(log):,} records before the damage.")


def _summary(checks: Checks, mismatch: str, complete: bool, hidden: Sequence[int]) -> str:
    """Only the log's own checks can name a record: a receipt's one hash stands for all before it."""
    own = (checks.chain, checks.dice, checks.rules)
    if bad := [check.seq or 1 for check in own if check.status == "failed"]:
        if mismatch and (checks.receipt.seq or 1) < min(bad):
            return f"FAILED. {mismatch} Checked on its own, the log first fails at #{min(bad)}."
        return f"FAILED. The first bad record is #{min(bad)}."
    if mismatch:
        return f"FAILED. {mismatch} No other check failed."
    if complete:
        return "OK and complete: the whole fight was checked."
    why = "this copy has hidden records" if hidden else "the log stops before the fight is closed"
    return f"OK so far, but NOT COMPLETE: {why}."
