"""`verify` for a campaign: its own log, each fight, and the links between them."""

from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import accumulate
from typing import Literal, NamedTuple

from passado_events import campaign as cv
from passado_events import types as ev
from passado_events.errors import BadLog
from passado_events.records import Fault, Receipt, Record, check_version
from passado_events.sealing import check_chain, salt_for
from passado_events.signing import is_hex
from passado_events.text import listed
from passado_projections.campaign.story import CampaignFight, list_fights
from passado_projections.wording import count
from passado_replay.campaign.coverage import CampaignCutting, Fought
from passado_replay.campaign.log import CampaignLog
from passado_replay.campaign.replayer import CampaignReplayer, Stopped, check_dice
from passado_replay.coverage import witness_key
from passado_replay.log import Log
from passado_replay.stories import (
    PROOF_TO_ANYONE,
    TWO_STORIES,
    AnyReceipt,
    Held,
    hold,
    parse_receipts,
    two_stories,
)
from passado_replay.verdict import Checks, FightVerdict, Finding, RollCounts, TwoStories, TypedRolls, Verdict
from passado_replay.verify import verify

_Check = Literal["chain", "dice", "rules", "receipt"]
_OWN_CHECKS: tuple[_Check, ...] = ("chain", "dice", "rules")
_OWN_LOG = "the campaign's own log"


class _Failure(NamedTuple):
    """They sort in the order of the campaign's story."""

    place: int  # in the campaign's own log
    seq: int  # in `log`
    check: _Check
    log: str
    where: str
    message: str


class _Audit:
    def __init__(self, campaign: CampaignLog) -> None:
        self.campaign, self.own = campaign, campaign.own
        self.failures: list[_Failure] = []
        self.events = self._readable(self.own.records)
        self.listed = list_fights(self.events)
        self.logs: dict[str, Log] = {}
        for log in campaign.fights:
            self.logs.setdefault(log.fight, log)
        self.verdicts: dict[str, Verdict] = {}
        self.forks: list[tuple[TwoStories, str]] = []  # with the name of the log that forked
        self.replayed = False

    def fail(self, check: _Check, fault: Fault | None, fight: CampaignFight | None = None) -> None:
        """The fault's seq is in that fight's log, or else in the campaign's own."""
        if fault:
            place, log = (fight.seq, fight.fight) if fight else (fault.seq, self.own.fight)
            where = fight.label if fight else _OWN_LOG
            self.failures.append(_Failure(place, fault.seq, check, log, where, fault.message))

    def _readable(self, records: Sequence[Record]) -> list[ev.Event]:
        events: list[ev.Event] = []
        for seq, record in enumerate(records, start=1):
            try:
                events.append(cv.decode(record))
            except BadLog as error:
                self.fail("rules", Fault(seq, str(error)))
                break
        return events

    def check_own_log(self) -> None:
        self.fail("chain", self.own.fault())
        if self.events:
            self.fail("dice", check_dice(self.events))
        match self.events[:1]:
            case [cv.CampaignOpened(dice=ev.Seeded(seed=seed))] if is_hex(seed, 64):
                for one in self.own.records:
                    if one.salt != salt_for(bytes.fromhex(seed), one.seq):
                        self.fail("chain", Fault(one.seq, f"Record {one.seq}: its salt is not the seed's."))

    def check_order(self) -> None:
        """The file must hold just the fights that the campaign names, once each and in its order."""
        found = [log.fight for log in self.campaign.fights]
        for place, one in enumerate(self.listed.values()):
            if place < len(found) and found[place] == one.fight:
                continue
            if one.fight not in self.logs:
                problem = "is missing from the file"
            else:
                other = self.listed.get(found[place])
                problem = f"is out of place: {other.label if other else 'another log'} is where it should be"
            self.fail("chain", Fault(one.seq, f"Record {one.seq}: {one.label} {problem}."))
            return
        if extra := found[len(self.listed) :]:
            seq = len(self.own) + 1
            cause = (
                "twice" if extra[0] in self.listed else "but the campaign's log, which may be cut, does not"
            )
            self.fail("chain", Fault(seq, f"The file has fight {extra[0] or 'with no id'} {cause}."))

    def check_fights(self, held: Sequence[AnyReceipt], witness: str | None, others: Sequence[Log]) -> None:
        copies = {log.fight: log for log in reversed(others)}
        for one in self.listed.values():
            if log := self.logs.get(one.fight):
                theirs = [receipt for receipt in held if receipt.fight == one.fight]
                verdict = verify(log, theirs, witness=witness, other=copies.get(one.fight))
                self.verdicts[one.fight] = verdict
                if verdict.two_stories:
                    self.forks.append((verdict.two_stories, one.label))
                for check in (*_OWN_CHECKS, "receipt"):
                    finding: Finding = getattr(verdict.checks, check)
                    if finding.status == "failed":
                        self.fail(check, Fault(finding.seq or 1, finding.message), one)

    def check_links(self) -> None:
        """Each fight cites the record that began it, and a later record cites the fight's last."""
        for record, event in zip(self.own.records, self.events, strict=False):
            if not isinstance(event, cv.FightBegan | cv.FightClosed | cv.FightAdopted):
                continue
            one, verdict = self.listed.get(event.fight), self.verdicts.get(event.fight)
            if one is None or verdict is None or not verdict.ok:
                continue
            log = self.logs[event.fight]
            if isinstance(event, cv.FightBegan):
                self.fail("chain", _check_opening(event, Receipt.of(self.own.fight, record), log), one)
            elif str(log.receipt) != event.receipt:
                message = (
                    f"The campaign's record {record.seq} says that this fight ends at {event.receipt}, and "
                    f"this copy ends at {log.receipt}: it was cut short, rewritten or swapped."
                )
                self.fail("chain", Fault(len(log), message), one)
            elif not verdict.hidden and not _ends_as_said(event, log, verdict):
                message = f"Record {record.seq}: {one.label} did not end as this says."
                self.fail("rules", Fault(record.seq, message))

    def check_what_others_kept(self, receipts: Sequence[AnyReceipt], copies: Sequence[Log]) -> Finding:
        """Of the campaign's own log: each fight was held to its own already. Gives what to say if all fit."""
        ours = [one for one in receipts if one.fight not in self.verdicts]
        other = copies[0] if copies and copies[0].fight not in self.verdicts else None
        if two := two_stories(self.own, ours, other):
            self.forks.insert(0, (two, _OWN_LOG))
        held = hold(self.own, ours, other, two).finding
        if held.status == "failed":
            self.fail("receipt", Fault(held.seq or 1, held.message))
        said = [held.message] if held.status == "passed" else []
        if not said and len(ours) < len(receipts):
            said.append("Each receipt matches its fight. It says nothing of later fights.")
        if shared := [self.listed[log.fight].label for log in copies if log.fight in self.verdicts]:
            said.append(f"The two copies agree on {listed(shared, most=3)}, as far as both go.")
        return Finding("passed", " ".join(said)) if said else held

    def replay(self) -> None:
        if not self.events:
            return
        unsound = {one.log for one in self.failures if one.check != "receipt"}
        sound = {id: self.logs[id] for id in self.verdicts if id not in unsound}
        replayer = CampaignReplayer(self.own.records, self.events, sound)
        try:
            self.fail("rules", replayer.run())
            self.replayed = True
        except Stopped:
            pass
        for fight, fault in replayer.starts.items():
            self.fail("rules", fault, self.listed[fight])

    def cutting(self, key: str | None) -> CampaignCutting:
        starts = accumulate(map(len, self.campaign.fights), initial=len(self.own))
        before = dict(zip(self.campaign.fights, starts, strict=False))
        fights = [
            Fought(self.listed[id].number, verdict, before[self.logs[id]])
            for id, verdict in self.verdicts.items()
        ]
        return CampaignCutting(self.events, fights, key)

    def finding(self, check: _Check, otherwise: Finding) -> Finding:
        first = min((one for one in self.failures if one.check == check), default=None)
        return (
            Finding("failed", f"In {first.where}: {first.message}", first.seq, first.log)
            if first
            else otherwise
        )


def _check_opening(began: cv.FightBegan, receipt: Receipt, log: Log) -> Fault | None:
    opened = log.events[0]
    assert isinstance(opened, ev.FightOpened)
    if opened.campaign != str(receipt):
        cited = opened.campaign or "none"
        return Fault(
            1, f"Record 1: expected it to cite the campaign's receipt {receipt}, and it cites {cited}."
        )
    if (opened.dice, opened.title) != (began.dice, began.title):
        return Fault(1, "Record 1: its dice or title are not those that the campaign recorded as it began.")
    return None


def _ends_as_said(event: cv.FightClosed | cv.FightAdopted, log: Log, verdict: Verdict) -> bool:
    ended = next((one for one in reversed(log.events) if isinstance(one, ev.FightEnded)), None)
    if ended is None or not verdict.complete or ended.winner != event.winner:
        return False
    return isinstance(event, cv.FightAdopted) or event.abandoned == (ended.cause == "abandoned")


def verify_campaign(
    campaign: CampaignLog,
    receipt: Held = None,
    *,
    witness: str | None = None,
    other: Log | CampaignLog | None = None,
) -> Verdict:
    """A receipt, and `other`, may each be of the campaign or of any fight in it."""
    own, receipts, key = campaign.own, parse_receipts(receipt), witness_key(witness)
    theirs = [other.own, *other.fights] if isinstance(other, CampaignLog) else [other] if other else []
    if check_chain(own.records[:1]) is None:
        check_version(own.records)
    audit = _Audit(campaign)
    audit.check_own_log()
    audit.check_order()
    audit.check_fights(receipts, key, theirs)
    audit.check_links()
    audit.replay()
    held = audit.check_what_others_kept(receipts, theirs)

    verdicts, rolls, hidden = list(audit.verdicts.values()), _counts(audit), list(_hidden_lines(campaign))
    records = len(own) + sum(map(len, campaign.fights))
    linked = (
        f"All {records:,} records hash as they should, and each fight is the one that the campaign cites."
    )
    waiting = f" Secret rolls that wait for a seed: {rolls.waiting:,}." if rolls.waiting else ""
    followed = Finding(
        "passed", "Every event follows, and everyone began each fight as the campaign left them."
    )
    if hidden:
        followed = Finding(
            "not_checked", f"{len(hidden):,} records are hidden. All else that could be checked follows."
        )
    elif not audit.replayed:
        followed = Finding("not_checked", "The replay stops at the fight that is missing or unsound.")
    checks = Checks(
        audit.finding("chain", Finding("passed", linked)),
        audit.finding(
            "dice",
            Finding("passed", f"Each machine roll follows from its key: {rolls.checked:,} in all.{waiting}"),
        ),
        audit.finding("rules", followed),
        audit.finding("receipt", held),
    )
    gaps, cutting = list(_gaps(audit, hidden)), audit.cutting(key)
    complete = not audit.failures and not gaps
    return Verdict(
        fight=own.fight,
        campaign=campaign.title,
        records=records,
        ok=not audit.failures,
        complete=complete,
        summary=_summary(audit, gaps),
        hidden=hidden,
        checks=checks,
        rolls=rolls,
        rulings=sum(one.rulings for one in verdicts),
        undos=sum(one.undos for one in verdicts),
        last_phrase_by=None,
        receipt=str(own.receipt),
        signed_receipt=own.signed_receipt,
        names={"gm": "the GM"} | {by: name for one in verdicts for by, name in one.names.items()},
        meaning=[PROOF_TO_ANYONE] if audit.forks else list(_meaning(audit, cutting.sentences(complete))),
        witness=cutting.coverage,
        witnesses=list(dict.fromkeys(key for one in verdicts for key in one.witnesses)),
        rethrows=cutting.rethrows,
        two_stories=audit.forks[0][0] if audit.forks else None,
        fights=[_of_fight(audit, one) for one in audit.listed.values()],
    )


def _counts(audit: _Audit) -> RollCounts:
    fights = [one.rolls for one in audit.verdicts.values()]
    sources = Counter(one.roll.source for one in audit.events if isinstance(one, cv.RecoveryRolled))
    typists = Counter({"gm": sources.pop("entered", 0)})
    for typed in (one for fight in fights for one in fight.typed_by):
        typists[typed.by] += typed.rolls
    return RollCounts(
        checked=sources.total() + sum(one.checked for one in fights),
        waiting=sum(one.waiting for one in fights),
        typed=typists.total(),
        free=sum(one.free for one in fights),
        undone=sum(one.undone for one in fights),
        typed_by=[TypedRolls(by, rolls) for by, rolls in typists.items() if rolls],
    )


def _hidden_lines(campaign: CampaignLog) -> Iterator[int]:
    records = (record for log in (campaign.own, *campaign.fights) for record in log.records)
    return (line for line, record in enumerate(records, start=1) if record.hidden)


def _gaps(audit: _Audit, hidden: Sequence[int]) -> Iterator[str]:
    if still := [one.label for one in audit.listed.values() if one.status == "open"]:
        yield f"{listed(still, most=3)} {'is' if len(still) == 1 else 'are'} still open"
    if hidden:
        yield "this copy has hidden records"
    if not audit.own.signed_receipt:
        yield "the host did not sign this copy, so its end may have been cut off"


def _summary(audit: _Audit, gaps: Sequence[str]) -> str:
    if audit.forks:
        two, where = audit.forks[0]
        return f"FAILED. {TWO_STORIES} They part {two.where} of {where}."
    if own := [one for one in audit.failures if one.check != "receipt"]:
        first = min(own)
        return f"FAILED. The first fault is at #{first.seq} of {first.where}."
    if audit.failures:
        return f"FAILED. A receipt, signature or other copy does not fit {min(audit.failures).where}."
    if gaps:
        return f"OK so far, but NOT COMPLETE: {listed(gaps)}."
    return f"OK and complete: the campaign and its {count(len(audit.listed), 'fight')} were checked."


def _meaning(audit: _Audit, of_the_dice: Iterator[str]) -> Iterator[str]:
    fights = audit.listed.values()
    if audit.own.signed_receipt and not audit.own.fault():
        yield "The host signed this campaign's log, and so cannot disown it or any fight that it cites."
    if not audit.failures:
        yield "Only a later receipt can show that nothing came after this copy."
    yield from of_the_dice
    if seeded := [str(one.number) for one in fights if one.seeded]:
        yield f"Seeded fights, whose dice the GM could have tried out first: {listed(seeded, most=12)}."
    if abandoned := [str(one.number) for one in fights if one.status.startswith("abandoned")]:
        yield f"Abandoned fights: {listed(abandoned, most=12)}."
    if changes := sum(isinstance(one, cv.ChangeMade | cv.RulesChanged) for one in audit.events):
        yield f"Changes by the GM between fights, each with its reason: {changes:,}."


def _of_fight(audit: _Audit, one: CampaignFight) -> FightVerdict:
    verdict = audit.verdicts.get(one.fight)
    ok = verdict is not None and all(failure.log != one.fight for failure in audit.failures)
    return FightVerdict(
        number=one.number,
        fight=one.fight,
        title=one.title,
        outcome=one.outcome,
        status="missing"
        if not verdict
        else "failed"
        if not ok
        else "complete"
        if verdict.complete
        else "ok so far",
        witness=verdict.witness if verdict else None,
    )
