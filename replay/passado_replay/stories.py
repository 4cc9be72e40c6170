"""Holding a log to what others kept: receipts, short or signed, and a second copy of the log."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import combinations
from typing import NamedTuple

from passado_core.rules.revisions import phrases
from passado_events.errors import BadLog, PassadoError
from passado_events.records import Receipt, plain_body
from passado_events.sealing import check_chain
from passado_events.signing import SignedReceipt
from passado_projections.wording import count
from passado_replay.citations import discarded, why_lacking
from passado_replay.log import Log, making_sense
from passado_replay.verdict import Finding, SignedStory, TwoStories

AnyReceipt = Receipt | SignedReceipt
Held = AnyReceipt | str | Sequence[AnyReceipt | str] | None

MOST_RECEIPTS = 1000
TWO_STORIES = "The host told two stories, and signed both."
PROOF_TO_ANYONE = "That is proof to anyone, since only the holder of the host's key could sign them."
_LACKING = "The campaign does not hold that fight."
_LINES = 4  # of each story, from where they part


def parse_receipts(held: Held) -> list[AnyReceipt]:
    """One string may hold several, with spaces between them."""
    given = [] if held is None else [held] if isinstance(held, str | Receipt | SignedReceipt) else held
    each: list[AnyReceipt | str] = []
    for one in given:
        each += (one.split() or [one]) if isinstance(one, str) else [one]
    if len(each) > MOST_RECEIPTS:
        raise PassadoError(f"Give at most {MOST_RECEIPTS:,} receipts. The latest stands for all before it.")
    return [
        (SignedReceipt if one.count(":") > 2 else Receipt).parse(one) if isinstance(one, str) else one
        for one in each
    ]


class Outcome(NamedTuple):
    """`mismatch` is a sentence for the summary, if the check failed where the chain did not."""

    finding: Finding
    mismatch: str = ""


def _failed(seq: int, message: str, mismatch: str = "") -> Outcome:
    return Outcome(Finding("failed", message, seq), mismatch)


def _kind(log: Log) -> str:
    return "campaign" if log.opens_a_campaign else "fight"


def hold(log: Log, receipts: Sequence[AnyReceipt], other: Log | None, two: TwoStories | None) -> Outcome:
    """The `receipt` check: the earliest failure, or else the match that reaches furthest."""
    if two and other and two == discarded(log, other):
        message = (
            f"The fight cites record {two.seq} of the campaign, and the campaign has another record there. "
            "The host's key signed both, so the fight was played and then dropped from the campaign."
        )
        summary = f"{TWO_STORIES} They part {two.where} of the campaign's own log."
        return _failed(two.seq if log.opens_a_campaign else 1, message, summary)
    if two:
        message = f"The host's key signed two versions of this {_kind(log)}, which part {two.where}."
        return _failed(two.seq, message, f"{TWO_STORIES} They part {two.where}.")
    fault = check_chain(log.records) if receipts else None
    broken = fault.seq if fault else None
    outcomes = [_match(log, one, broken) for one in sorted(receipts, key=lambda one: -one.seq)]
    if other is not None:
        outcomes.append(_compare(log, other))
    if log.records and log.records[-1].signature and log.host_key and not (log.signed_receipt or log.fault()):
        message = "The last record's signature is not the host's: the copy was changed after it was signed."
        outcomes.append(_failed(len(log), message, "The host's signature does not fit this copy."))
    if failures := [one for one in outcomes if one.finding.status == "failed"]:
        return min(failures, key=lambda one: one.finding.seq or 0)
    if not outcomes:
        why = "None was given. Only a receipt catches a cut tail or a careful rewrite."
        return Outcome(Finding("not_checked", why))
    others = f" The {len(outcomes) - 1:,} more that you gave match too." if len(outcomes) > 1 else ""
    return Outcome(Finding("passed", outcomes[0].finding.message + others))


def _match(log: Log, receipt: AnyReceipt, broken: int | None) -> Outcome:
    seq, signed = receipt.seq, isinstance(receipt, SignedReceipt)
    if log.fight and receipt.fight.casefold() != log.fight.casefold():
        advice = (
            "If it is of one of this campaign's fights, this copy is an early one or the fight was dropped."
            if log.opens_a_campaign
            else "Check that you have the right receipt and the right log."
        )
        message = f"The receipt is for fight {receipt.fight}, and this is {_kind(log)} {log.fight}. {advice}"
        return _failed(1, message, "The receipt is for another fight.")
    if isinstance(receipt, SignedReceipt) and not receipt._replace(fight=log.fight).is_genuine:
        message = "The receipt's signature is false: it was miscopied or made up, and proves nothing."
        return _failed(seq, message, f"The receipt for #{seq} is not one that the host signed.")
    # The stored hash alone proves nothing unless the records before it give it.
    if broken and broken <= seq:
        return _failed(broken, f"The records up to {seq} are not those that the receipt is for.")
    if isinstance(receipt, SignedReceipt) and log.host_key not in (None, receipt.host_key):
        message = (
            f"The receipt is signed by key {receipt.host_key[:8]}, and this log names another as its host's. "
            "They did not come from the same host."
        )
        return _failed(1, message, "The log and the receipt name different hosts.")
    if seq > len(log) and log.damage:
        message = (
            f"The receipt is for record {seq}, and the file cannot be read from record {len(log) + 1} on."
        )
        return _failed(len(log) + 1, message)
    if seq > len(log):
        message = (
            f"Expected records up to {seq}, but this log stops at {len(log)}: "
            "its tail was cut, or it was copied before the receipt was given."
        )
        if signed:
            message += f" That alone is no lie. But the host signed for record {seq}, so ask for the rest."
        return _failed(len(log) + 1, message, f"The log stops at #{len(log)}, and the receipt is for #{seq}.")
    found = log.records[seq - 1].hash.hex()[: len(receipt.hash)]
    if found != receipt.hash.lower():
        why = (
            "this is not the log that the host showed. It is unsigned, so anyone may have changed it."
            if signed
            else "this log and the receipt's differ there or before, or the receipt was miscopied."
        )
        message = f"Expected the hash of record {seq} to start {receipt.hash[:32]}, found {found[:32]}: {why}"
        return _failed(seq, message, f"The log and the receipt disagree, at or before #{seq}.")
    later = f" It says nothing of the {count(len(log) - seq, 'record')} after it." if seq < len(log) else ""
    kind = "signed receipt" if signed else "receipt"
    return Outcome(Finding("passed", f"The log matches the {kind} up to record {seq}.{later}"))


def _compare(log: Log, other: Log) -> Outcome:
    if other.fight != log.fight:
        message = f"The other log is of {_kind(other)} {other.fight}, and this is {_kind(log)} {log.fight}."
        if _kind(other) != _kind(log):
            return _failed(1, f"{message} {_LACKING} {why_lacking(log, other)}", _LACKING)
        return _failed(1, message, f"The other log is of another {_kind(log)}.")
    if fault := other.fault():
        return _failed(
            fault.seq, f"In the other log: {fault.message}", "The other log is damaged or altered."
        )
    if seq := _parting(log, other):
        message = (
            f"The logs part at record {seq}. One host did not sign both, so anyone may have changed one."
        )
        return _failed(seq, message, f"The two logs part at #{seq}.")
    shared = min(len(log), len(other))
    early = "" if len(log) == len(other) else " The shorter is an earlier copy, which is no lie."
    return Outcome(Finding("passed", f"The two logs agree up to record {shared}.{early}"))


def _parting(log: Log, other: Log) -> int | None:
    pairs = zip(log.records, other.records, strict=False)
    return next((ours.seq for ours, theirs in pairs if ours.hash != theirs.hash), None)


class _Word(NamedTuple):
    """A signature and, if a log leads up to its hash, that log as far as there."""

    source: str
    receipt: SignedReceipt
    log: Log | None

    def hash_at(self, seq: int) -> str | None:
        if self.log and seq <= len(self.log):
            return self.log.records[seq - 1].hash.hex()
        return self.receipt.hash if seq == self.receipt.seq else None


def two_stories(log: Log, receipts: Sequence[AnyReceipt], other: Log | None) -> TwoStories | None:
    """Two signatures by the host that no one log could satisfy."""
    if not receipts and other is None:
        return None
    for pair in combinations(_words(log, receipts, other), 2):
        early, late = sorted(pair, key=lambda word: word.receipt.seq)
        seq = early.receipt.seq
        if early.receipt.host_key != late.receipt.host_key:
            continue
        closed = early.log and plain_body(early.log.records[-1]).get("type") == "seed_revealed"
        if late.hash_at(seq) not in (None, early.receipt.hash) or (closed and late.receipt.seq > seq):
            parting = _parting(early.log, late.log) if early.log and late.log else None
            return TwoStories(parting or seq, bool(parting), [_told(one, parting or seq) for one in pair])
    return None if other is None else discarded(log, other)


def _words(log: Log, receipts: Sequence[AnyReceipt], other: Log | None) -> Iterator[_Word]:
    logs = {"This log": log, "The other log": other}
    intact = {name: one for name, one in logs.items() if one and not check_chain(one.records)}
    own = [SignedReceipt.of(one.fight, one.records[-1], one.host_key or "") for one in intact.values()]
    given = [one for one in receipts if isinstance(one, SignedReceipt)]
    for receipt in dict.fromkeys((*own, *given)):
        if not receipt or receipt.fight != log.fight or log.host_key not in (None, receipt.host_key):
            continue
        if receipt.is_genuine:
            backed = (
                _Word(name, receipt, one.up_to(receipt.seq))
                for name, one in intact.items()
                if receipt.seq <= len(one) and one.records[receipt.seq - 1].hash.hex() == receipt.hash
            )
            yield next(backed, _Word("A signed receipt", receipt, None))


def _told(word: _Word, seq: int) -> SignedStory:
    from passado_projections.story import Narrator  # `verify` starts sooner without it

    lines = []
    if word.log:
        narrator = Narrator(phrases())
        with suppress(BadLog), making_sense():
            for at, event in enumerate(word.log.events[: seq + _LINES - 1], start=1):
                text = narrator.tell(event).text
                if at >= seq:
                    lines.append(f"#{at} {text}")
    at = seq if word.hash_at(seq) else word.receipt.seq
    return SignedStory(
        word.source, str(word.receipt), [f"#{at} has the hash {(word.hash_at(at) or '')[:16]}…", *lines]
    )
