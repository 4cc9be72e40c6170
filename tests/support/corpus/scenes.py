"""The fights of tests/rules, played again as real logs.

Those tests stand on each side of each threshold, but their dice are scripted, which no log can hold. So here
the fighters type the same totals, and a seed is sought that gives the same clocks. A scene that parts from
its script, as when Luck is offered only on a machine roll, goes on as well as it can.
"""

from collections import defaultdict, deque
from contextlib import suppress
from functools import cache
from itertools import count, takewhile
from unittest.mock import patch

import msgspec
from msgspec.structs import replace

from passado_core import dice, orders
from passado_core.decide import decide, table_for
from passado_events import rulings
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.records import GENESIS
from passado_events.sealing import seal
from passado_projections.evolve import start
from passado_replay.log import Log
from support import table as scripted
from support.corpus.archive import Position, Refusal
from support.corpus.recording import entry_of

AT = "2026-12-31T20:00:00.000Z"
SEEDS = 3_000  # tried for each scene


class Script:
    """All that a test did at one table."""

    def __init__(self, opened):
        self.opened, self.moves = opened, []

    def __hash__(self):
        return hash(repr((self.opened, self.moves)))


class Move(msgspec.Struct):
    command: ev.Input
    seq: int  # that it had, or would have had if it were not refused
    throws: list  # each is the fighter, the purpose and the faces
    refused: bool = False


def scripts(tests):
    """Each that differs from those before it, with the name of its test."""
    tables, throws, seen, throw = {}, [], set(), scripted.ScriptedDice.throw

    def noting_throws(self, log, count, secret, fighter, purpose):
        roll = throw(self, log, count, secret, fighter, purpose)
        throws.append((fighter, purpose, roll.faces))
        return roll

    def noting_commands(table, command):
        throws.clear()
        move = Move(command, table.state.seq + 1, [], refused=True)
        tables.setdefault(table, Script(table.state.opened)).moves.append(move)
        events = decide(table, command)
        move.throws, move.refused = list(throws), False
        return events

    with patch.object(scripted.ScriptedDice, "throw", noting_throws):
        for test in tests:
            with patch.object(scripted, "decide", noting_commands):
                test.run()
            for script in tables.values():
                if script.opened.rules_revision == ev.RULES_REVISION and hash(script) not in seen:
                    seen.add(hash(script))
                    yield test.function.removeprefix("test_").replace("_", "-"), script
            tables.clear()


@cache
def _seed_for(throws):
    """The one under which most of the first machine rolls have these totals."""

    def matches(seed):
        rolls = enumerate(throws, 1)
        return len(
            list(takewhile(bool, (sum(dice.faces(seed, n, (), size)) == total for n, (size, total) in rolls)))
        )

    return max((dice.seed_from(str(number)) for number in range(SEEDS if throws else 1)), key=matches)


class Scene:
    def __init__(self, script, number):
        unowned = (faces for move in script.moves for who, _, faces in move.throws if who is None)
        seed = _seed_for(tuple((len(faces), sum(faces)) for faces in unowned)[:5])
        self.dice = dice.dice_for(script.opened.dice, seed)
        self.state = start(replace(script.opened, fight=f"{number:016x}", dice=self.dice.scheme()))
        self.table = table_for(self.state, self.dice)
        self.seqs, self.typists, self.refusals = {}, set(), defaultdict(list)

    def play(self, move):
        if (command := self._translated(move.command)) is None:
            return
        seq = self.seqs[move.seq] = self.state.seq + 1
        if move.refused:
            self._note_refusal(command, seq - 1)
            return
        with suppress(Illegal):
            decide(self.table, command)
        waiting = defaultdict(deque)
        for fighter, purpose, faces in move.throws:
            waiting[fighter, purpose].append(faces)
        while asked := next((one for one in self._open("dice") if one.fighter not in self.typists), None):
            self._enter(asked, waiting[asked.fighter, asked.purpose])

    def _open(self, kind):
        return (one for one in self.state.questions.values() if one.kind == kind)

    def _enter(self, asked, waiting):
        faces = waiting.popleft() if waiting and len(waiting[0]) == asked.dice else (3,) * asked.dice
        by = f"player:{asked.fighter}" if self.state.fighters[asked.fighter].run_by == "player" else "gm"
        typed = ev.DiceEntered(
            by=by, fighter=asked.fighter, question=asked.question, total=sum(faces), faces=faces
        )
        decide(self.table, typed)

    def _translated(self, command):
        """With this log's numbers. None if it answers a question that is not open here."""
        match command:
            case ev.FighterJoined(dice="table"):
                self.typists.add(command.fighter)
            case ev.FighterJoined():
                return replace(command, dice="table")
            case ev.ChoiceMade() | ev.DiceEntered():
                theirs = self._open(getattr(command, "kind", "dice"))
                asked = next((one for one in theirs if one.fighter == command.fighter), None)
                return asked and replace(command, question=asked.question)
            case ev.UndoMade() if command.to_seq + 1 in self.seqs:
                return replace(command, to_seq=self.seqs[command.to_seq + 1] - 1)
            case ev.RulingMade(ruling=rulings.Lift(ruling=seq)) if seq in self.seqs:
                return replace(command, ruling=rulings.Lift(self.seqs[seq]))
        return command

    def _note_refusal(self, command, seq):
        """As a caller of `Fight` would meet it."""
        given = msgspec.to_builtins(command)
        match command:
            case ev.ChoiceMade():
                call = "answer", [command.question, command.option, given.get("parameters", {})]
            case ev.RulingMade():
                call = "rule", [given["ruling"], command.reason]
            case ev.LuckDeclared():
                call = "use_luck", [command.fighter, command.on]
            case _:
                return
        try:
            decide(self.table, command)
        except Illegal as error:
            self.refusals[seq].append(Refusal(*call, command.by, type(error).__name__, str(error)))

    def entry(self, name):
        """None if it never got as far as a whole roster."""
        state = self.state
        if state.awaited:
            return None
        if not state.closed and not state.ended:
            decide(self.table, ev.FightAbandoned(by="gm", reason=""))
        for asked in list(self._open("close")):
            decide(self.table, orders.answer(self.table, asked, "gm"))
        log = Log(seal(state.log.events, seed=self.dice.seed, seq=0, previous=GENESIS, at=AT))
        entry = entry_of(name, log, self.dice.seed, closed=state.closed)
        if not entry.sealed:  # without its seed, a copy cannot be asked anything
            entry.positions = [Position(seq, {}, refused) for seq, refused in self.refusals.items()]
        return entry


def scenes(tests):
    numbers = count(1)
    for name, script in scripts(tests):
        scene = Scene(script, number := next(numbers))
        for move in script.moves:
            scene.play(move)
        if entry := scene.entry(f"{name}-{number}"):
            yield entry
