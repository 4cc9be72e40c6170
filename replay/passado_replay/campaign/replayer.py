"""Feeds a campaign's inputs and dice back through its rules, and holds each fight's start to the roster."""

from collections.abc import Mapping, Sequence
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from passado_core.campaign import carrying
from passado_core.campaign.camp import Camp
from passado_core.campaign.decide import decide
from passado_core.dice import CHAIN_LENGTH, faces
from passado_events import campaign as cv
from passado_events import types as ev
from passado_events.errors import BadLog, Illegal
from passado_events.records import Fault, Record, plain_body
from passado_events.rolls import Roll
from passado_events.sealing import body_of, canonical
from passado_events.signing import is_hex
from passado_events.text import listed
from passado_projections.campaign.roster import Member, Roster, start
from passado_projections.evolve import fold
from passado_projections.state import State
from passado_replay.log import Log, making_sense
from passado_replay.replayer import NoSuchDice, RecordedDice, difference


class Stopped(Exception):
    """The replay needs a fight that is missing, unsound or partly hidden."""


class CampaignReplayer:
    """`fights` are those that passed their own checks. `starts` gathers what is wrong as each began."""

    def __init__(
        self, records: Sequence[Record], events: Sequence[ev.Event], fights: Mapping[str, Log]
    ) -> None:
        assert isinstance(events[0], cv.CampaignOpened)
        self._records, self._events, self._fights = records, events, fights
        self._camp = Camp(start(events[0]), RecordedDice(events, frozenset({cv.RecoveryRolled})))
        self._closed: set[str] = set()
        self.starts: dict[str, Fault | None] = {}

    def run(self) -> Fault | None:
        opened = replace(self._events[0], by="gm", second=0, format=ev.FORMAT)
        fault = self._compare(0, [opened])
        while not fault and self._camp.roster.seq < len(self._events):
            try:
                fault = self._feed()
            except NoSuchDice as wanted:
                seq = self._camp.roster.seq + 1
                stuck = Fault(seq, f"Record {seq}: expected {wanted}.") if seq <= len(self._events) else None
                return self._compare(seq - 1 - len(self._camp.events), self._camp.events) or stuck
        return fault

    def _feed(self) -> Fault | None:
        camp, before = self._camp, self._camp.roster.seq
        command, seq = self._events[before], before + 1
        if not isinstance(command, ev.Input):
            return Fault(seq, f"Record {seq}: expected a rest, a fight or a change, found {command.type}.")
        if isinstance(command, cv.FightAdopted | cv.FightClosed):
            self._closed.add(command.fight)
        camp.events.clear()
        try:
            decide(camp, command, self._fought)
        except Illegal as refusal:
            return Fault(seq, f"Record {seq}: the rules refuse this {command.type}. {refusal}")
        except (LookupError, ValueError, TypeError):  # a fight that is not the one that the record is about
            return Fault(seq, f"Record {seq}: the rules cannot go on from what the file holds by now.")
        if isinstance(command, cv.FightBegan) and (log := self._fights.get(command.fight)):
            self.starts[command.fight] = _check_start(camp.roster, command, log)
        return self._compare(before, camp.events)

    def _fought(self, fight: str) -> State:
        if fight not in self._closed:
            raise Illegal(f"Fight {fight} is not one that this campaign has finished.")
        log = self._fights.get(fight)
        if log is None or None in log.events:
            raise Stopped
        try:
            with making_sense():
                return fold(event for event in log.events if event)
        except BadLog:
            raise Stopped from None

    def _compare(self, before: int, decided: Sequence[ev.Event]) -> Fault | None:
        for index, expected in zip(range(before, len(self._events)), decided, strict=False):
            stamped = replace(expected, at=self._events[index].at)
            if body_of(stamped) != self._records[index].body:
                wrong = difference(msgspec.json.decode(canonical(stamped)), plain_body(self._records[index]))
                return Fault(index + 1, f"Record {index + 1} ({expected.type}): {wrong}.")
        return None


def _check_start(roster: Roster, began: cv.FightBegan, log: Log) -> Fault | None:
    opened = log.events[0]
    assert isinstance(opened, ev.FightOpened)
    if opened.options != carrying.under(roster.options, opened.options):
        return Fault(1, "Record 1: this fight was not played under the campaign's rules.")
    if opened.absent != (absent := tuple(id for id in roster.members if id not in began.fighters)):
        return Fault(1, f"Record 1: expected those absent to be {listed(absent) or 'nobody'}.")
    joined = [(seq, one) for seq, one in enumerate(log.events, 1) if isinstance(one, ev.FighterJoined)]
    for seq, one in joined:
        if one.fighter in roster.members and (wrong := _other_state(roster.members[one.fighter], one)):
            name = roster.members[one.fighter].name
            return Fault(
                seq, f"Record {seq}: {name} began it in another state than the campaign left them: {wrong}."
            )
    there = {one.fighter for _, one in joined[: opened.roster]}
    if len(joined) >= opened.roster and (missing := [id for id in began.fighters if id not in there]):
        return Fault(
            1, f"Record 1: the campaign sent {listed(missing)} into this fight, who did not join it."
        )
    return None


def _other_state(member: Member, joined: ev.FighterJoined) -> str | None:
    sheet, wear = member.as_joining()
    hp, fatigue = joined.sheet.hp - joined.sheet.injury, joined.sheet.st - joined.wear.fatigue
    if hp != member.hp:
        return f"expected {member.hp} hit points, found {hp}"
    if fatigue != member.fatigue:
        return f"expected {member.fatigue} fatigue, found {fatigue}"
    if (sheet, wear) == (joined.sheet, joined.wear):
        return None
    expected, found = (
        {"sheet": one, "wear": other} for one, other in ((sheet, wear), (joined.sheet, joined.wear))
    )
    return difference(*(msgspec.json.decode(msgspec.json.encode(one)) for one in (expected, found)))


def check_dice(events: Sequence[ev.Event]) -> Fault | None:
    """Each machine roll against its key or the seed. Typed dice are held to their command by the replay."""
    opened, n = events[0], 0
    assert isinstance(opened, cv.CampaignOpened)
    scheme = opened.dice
    link = scheme.anchor if isinstance(scheme, ev.Sealed) else ""
    for seq, event in enumerate(events, start=1):
        if isinstance(event, ev.ChainExtended) and n and n % CHAIN_LENGTH == 0:
            link = event.anchor
        elif isinstance(event, cv.RecoveryRolled) and event.roll.source != "entered":
            n += 1
            if wrong := _wrong_with(event.roll, n, scheme, link):
                return Fault(seq, f"Record {seq}: {wrong}.")
            link = event.roll.key or ""
    return None


def _wrong_with(roll: Roll, n: int, scheme: ev.Seeded | ev.Sealed, link: str) -> str | None:
    source, text = ("seed", scheme.seed) if isinstance(scheme, ev.Seeded) else ("chain", roll.key or "")
    if (roll.source, roll.n, roll.key is None) != (source, n, source == "seed"):
        return f"expected {source} roll number {n}, found {roll.source} roll {roll.n}"
    if not is_hex(text, 64):
        return "its key should be 64 hex digits"
    key, shown = bytes.fromhex(text), roll.faces or ()
    if source == "chain" and sha256(key).hexdigest() != link:
        return f"expected a key whose SHA-256 is {link}"
    true = faces(key, n, (), min(len(shown), 3))
    if (shown, roll.total) != (true, sum(true)):
        return f"expected the faces {list(true)} for {source} roll {n}, found {list(shown)} and {roll.total}"
    return None
