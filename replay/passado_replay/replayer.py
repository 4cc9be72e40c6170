"""The replayer: feeds a log's inputs and dice back through the rules, and compares all that follows."""

from collections.abc import Iterator, Sequence
from typing import Any

import msgspec
from msgspec.structs import replace

from passado_core.decide import decide, table_for
from passado_core.dice import as_thrown
from passado_core.rulebook import Table
from passado_events import types as ev
from passado_events.errors import BadLog, Illegal
from passado_events.records import Fault, Record, plain_body
from passado_events.rolls import Roll
from passado_events.sealing import body_of, canonical
from passado_projections.chronicle import of_type, seqs_of
from passado_projections.evolve import start
from passado_projections.state import State, Transcript
from passado_replay.log import Log


class NoSuchDice(Exception):
    """The rules call for dice that the log does not have next."""


class RecordedDice:
    """Hands back a log's machine rolls in order. Whether they are honest is for the dice check."""

    def __init__(self, events: Sequence[ev.Event], rolled: frozenset[type[ev.Event]] = ev.HOLD_ROLLS) -> None:
        rolls: Iterator[Roll | None] = (
            getattr(events[seq - 1], "roll", None) for seq in seqs_of(events, rolled)
        )
        self._rolls = (roll for roll in rolls if roll is not None and roll.source != "entered")
        self._anchors = (event.anchor for event in of_type(events, ev.ChainExtended))
        self._seeds = (event.seed for event in of_type(events, ev.SeedRevealed))

    def throw(self, log: Transcript, count: int, secret: bool, fighter: str | None, purpose: str) -> Roll:
        roll = next(self._rolls, None)
        if roll is None or len(roll.faces or ()) != count or not count <= roll.total <= 6 * count:
            raise NoSuchDice(f"a roll of {count}d ({purpose})")
        return as_thrown(roll)

    def anchor(self, chain: int) -> str:
        return next(self._anchors, "")

    def reveal(self) -> str:
        return next(self._seeds, "")


class Replayer:
    """After `run`, `state` is what the rules made of the log. `cut_short`: it stops in mid-command."""

    def __init__(self, records: Sequence[Record], events: Sequence[ev.Event]) -> None:
        self._records, self._events = records, events
        self.state: State | None = None
        self.cut_short = False

    def run(self) -> Fault | None:
        opened = self._events[0]
        if not isinstance(opened, ev.FightOpened):
            return Fault(1, "Record 1: expected a fight_opened event.")
        expected = replace(opened, second=0, by="gm", format=ev.FORMAT)
        if fault := self._compare(0, [expected]):
            return fault
        state = self.state = start(opened)
        try:
            table = table_for(state, RecordedDice(self._events))
        except Illegal as refusal:
            return Fault(1, f"Record 1: {refusal}")
        while state.seq < len(self._events):
            if fault := self._feed(table):
                return fault
            if self.cut_short:
                break
        return None

    def _feed(self, table: Table) -> Fault | None:
        state = table.state
        before, command = state.seq, self._events[state.seq]
        if not isinstance(command, ev.Replayed):
            expected = "nothing after the close" if state.closed else "an input, such as an answer"
            return Fault(before + 1, f"Record {before + 1}: expected {expected}, found {command.type}.")
        wanted = None
        try:
            decide(table, command)
        except Illegal as refusal:
            return Fault(before + 1, f"Record {before + 1}: the rules refuse this {command.type}. {refusal}")
        except NoSuchDice as missing:
            wanted = str(missing)
        except (LookupError, ValueError, TypeError, ArithmeticError, AssertionError):
            # Only an altered sheet or option gets here: the encounter file allows none such.
            seq = min(state.seq + 1, len(self._events))
            stuck = Fault(seq, f"Record {seq}: the rules cannot play on from what the log holds by now.")
            return self._compare(before, state.log.events[before:]) or stuck
        if fault := self._compare(before, state.log.events[before:]):
            return fault
        if wanted and state.seq < len(self._events) and not self._stops_in_a_roll(state):
            found = self._events[state.seq].type
            return Fault(
                state.seq + 1, f"Record {state.seq + 1}: expected {wanted}, which this {found} is not."
            )
        self.cut_short = wanted is not None or state.seq > len(self._events)
        return None

    def _stops_in_a_roll(self, state: State) -> bool:
        """Some events are written only once later dice are known, so a log can be cut between the two."""
        rest = self._events[state.seq :]
        may_come = ev.EdgeSpent | ev.ModifierSpent
        if state.luck:
            few = sum(getattr(event, "roll", None) is not None for event in rest) < 3 - bool(state.luck.first)
            luckily = ev.RollReplaced | ev.ChainExtended | ev.Rolled | ev.DamageRolled
            return few and all(isinstance(event, may_come | luckily) for event in rest)
        return all(isinstance(event, may_come) for event in rest)

    def _compare(self, before: int, decided: Sequence[ev.Event]) -> Fault | None:
        """Compares bytes, so that an added, dropped or retyped field counts as much as a changed one."""
        for index, expected in zip(range(before, len(self._events)), decided, strict=False):
            record = self._records[index]
            stamped = replace(expected, at=self._events[index].at)
            if body_of(stamped) != record.body:
                wrong = difference(msgspec.json.decode(canonical(stamped)), plain_body(record))
                return Fault(index + 1, f"Record {index + 1} ({expected.type}): {wrong}.")
        return None


def playable(log: Log, use: str) -> list[ev.Event]:
    """The events of a log that the rules can take up again. `use` is for the refusal: "a what-if", say."""
    events = [event for event in log.events if event is not None]
    if hidden := len(log) - len(events):
        raise BadLog(
            f"This copy of the log is not enough for {use}: {hidden:,} of its records are hidden, "
            "and the rules need every sheet, roll and clock. Use the GM's copy, or one made after the close."
        )
    if fault := Replayer(log.records, events).run():
        raise BadLog(f"This log does not follow the rules, so it cannot be used for {use}. {fault.message}")
    return events


_ABSENT: Any = object()
_TELLING_FIRST = ("type", "fighter", "roll", "base", "modifiers", "target")


def difference(expected: Any, found: Any, path: str = "") -> str:
    if isinstance(expected, dict) and isinstance(found, dict):
        for key in (*_TELLING_FIRST, *expected, *found):
            ours, theirs = expected.get(key, _ABSENT), found.get(key, _ABSENT)
            if _show(ours) != _show(theirs):
                return difference(ours, theirs, f"{path}.{key}" if path else key)
    return f"expected {path or 'the body'} to be {_show(expected)[:300]}, found {_show(found)[:300]}"


def _show(value: object) -> str:
    return "absent" if value is _ABSENT else msgspec.json.encode(value, order="sorted").decode()
