"""The table: what a rule uses to record an event, throw dice or ask a question."""

from collections.abc import Sequence
from typing import NamedTuple, NoReturn

from msgspec.structs import force_setattr

from passado_core.dice import CHAIN_LENGTH, Dice, Throw
from passado_events import types as ev
from passado_events.rolls import Roll
from passado_projections.evolve import evolve
from passado_projections.state import Fighter, State


class Waiting(Exception):
    """The fight has stopped at its open questions. Nothing but the state is needed to go on."""


class Want(NamedTuple):
    kind: ev.QuestionKind
    fighter: str | None
    purpose: str | None = None
    dice: int | None = None
    target: int | None = None


class Table:
    __slots__ = ("dice", "sealed", "state")

    def __init__(self, state: State, dice: Dice) -> None:
        self.state = state
        self.dice = dice
        self.sealed = type(state.opened.dice) is ev.Sealed

    def emit(self, event: ev.Event) -> None:
        """Takes a newly made event, which nobody else has seen, and dates it."""
        if not event.second:
            force_setattr(event, "second", self.state.second)
        evolve(self.state, event)

    def ask(self, kind: ev.QuestionKind, fighter: str | None) -> NoReturn:
        self.wait_for((Want(kind, fighter),))

    def wait_for(self, wanted: Sequence[Want]) -> NoReturn:
        """Leaves exactly these questions open. One that a ruling has overtaken is withdrawn."""
        state = self.state
        if state.questions:
            asked = {
                Want(q.kind, q.fighter, q.purpose, q.dice, q.target): q for q in state.questions.values()
            }
            for want, question in asked.items():
                if want not in wanted:
                    self.emit(ev.QuestionWithdrawn(question=question.question))
            wanted = [want for want in wanted if want not in asked]
        for kind, fighter, purpose, dice, target in wanted:
            self.emit(
                ev.QuestionAsked(
                    question=f"q{state.seq + 1}",
                    kind=kind,
                    fighter=fighter,
                    purpose=purpose,
                    dice=dice,
                    target=target,
                )
            )
        raise Waiting

    def throw(self, fighter: Fighter | None, purpose: str, count: int, target: int | None = None) -> Throw:
        """May stop to ask for typed dice, so a rule records nothing about a roll until it has them."""
        if fighter is None:
            return self._machine(count, False, None, purpose)
        if fighter.dice == "table":
            entered = self.state.entered
            if entered is None:
                self.wait_for((Want("dice", fighter.id, purpose, count, target),))
            if entered != "machine":
                return Throw("entered", entered.total, None, None, entered.faces)
        return self._machine(count, fighter.screened, fighter.id, purpose)

    def roll(self, fighter: Fighter | None, purpose: str, count: int) -> Roll:
        return Roll(*self.throw(fighter, purpose, count))

    def roll_clock(self, purpose: str, count: int) -> Roll:
        return Roll(*self._machine(count, self.state.options.secret_clocks, None, purpose))

    def _machine(self, count: int, secret: bool, fighter: str | None, purpose: str) -> Throw:
        log = self.state.log
        if self.sealed and not secret and log.chain_rolls and not log.chain_rolls % CHAIN_LENGTH:
            self.emit(ev.ChainExtended(anchor=self.dice.anchor(log.chain_rolls // CHAIN_LENGTH)))
        return self.dice.throw(log, count, secret, fighter, purpose)
