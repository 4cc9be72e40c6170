"""What a rule is handed: a `Situation` if it only reads, and a `Table` if it records, rolls or asks."""

from collections.abc import Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any, NamedTuple, NoReturn

from msgspec.structs import force_setattr

from passado_core.dice import CHAIN_LENGTH, Dice
from passado_core.rulebook.book import Rulebook
from passado_events import types as ev
from passado_events.rolls import Roll
from passado_projections.evolve import evolve
from passado_projections.state import Fighter, State

if TYPE_CHECKING:
    from passado_core.rulebook.occasions import Attempt


class Waiting(Exception):
    """The fight has stopped at its open questions. Nothing but the state is needed to go on."""


class Asking(NamedTuple):
    """A question that has no id yet. The last three fields belong to one about a roll."""

    kind: ev.QuestionKind
    fighter: str | None
    purpose: str | None = None
    dice: int | None = None
    target: int | None = None


class Situation:
    """A fight as it stands, under its rules."""

    __slots__ = ("_notes", "rules", "state", "worked_out")

    def __init__(self, state: State, rules: Rulebook) -> None:
        self.state = state
        self.rules = rules
        # The last blow whose target was worked out: at what seq, under what rules, whose, and how.
        self.worked_out: tuple[int, Rulebook, str, str, object, Attempt] | None = None
        self._notes: tuple[int, dict[object, Any]] = 0, {}

    def notes(self) -> dict[object, Any]:
        """For what is slow to work out and often asked. It is wiped as soon as anything happens."""
        if self._notes[0] != self.state.seq:
            self._notes = self.state.seq, {}
        return self._notes[1]

    def keep_notes(self) -> None:
        """Past the latest event, which has changed nothing in them."""
        if self._notes[0] == self.state.seq - 1:
            self._notes = self.state.seq, self._notes[1]

    def enemies(self, fighter: Fighter) -> list[Fighter]:
        """Those of other sides who can still be attacked."""
        side = fighter.side_number
        return [
            other for other in self.state.fighters.values() if other.side_number != side and not other.out
        ]


class Table(Situation):
    """A situation and its dice."""

    __slots__ = ("dice", "has_asked", "lucky", "sealed")

    def __init__(self, state: State, rules: Rulebook, dice: Dice) -> None:
        super().__init__(state, rules)
        self.dice = dice
        self.has_asked = False
        self.lucky: list[Roll] = []  # Luck's rolls that are thrown and not yet logged. No pause comes between
        self.sealed = type(state.opened.dice) is ev.Sealed

    def emit(self, event: ev.Event) -> None:
        """Takes a newly made event, which nobody else has seen, and dates it."""
        state = self.state
        if not event.second:
            force_setattr(event, "second", state.second)
        evolve(state, event)
        if self.lucky and getattr(event, "roll", None):
            self.set_aside(event.fighter, len(self.lucky))  # type: ignore[attr-defined]

    def ask(self, kind: ev.QuestionKind, fighter: str | None) -> None:
        """Ends the step, so its caller must do nothing more. It is too common to pay for raising."""
        state = self.state
        if state.questions:
            self.wait_for((Asking(kind, fighter),))
        evolve(
            state,
            ev.QuestionAsked(second=state.second, question=f"q{state.seq + 1}", kind=kind, fighter=fighter),
        )
        self.has_asked = True

    def wait_for(self, wanted: Sequence[Asking]) -> NoReturn:
        """Leaves exactly these questions open. One that a ruling has overtaken is withdrawn."""
        state = self.state
        asked = {Asking(q.kind, q.fighter, q.purpose, q.dice, q.target): q for q in state.questions.values()}
        for asking, question in asked.items():
            if asking not in wanted:
                self.emit(ev.QuestionWithdrawn(question=question.question))
        for asking in wanted:
            if asking not in asked:
                kind, who, purpose, dice, target = asking
                self.emit(
                    ev.QuestionAsked(
                        question=f"q{state.seq + 1}",
                        kind=kind,
                        fighter=who,
                        purpose=purpose,
                        dice=dice,
                        target=target,
                    )
                )
        raise Waiting

    def roll(self, fighter: Fighter | None, purpose: str, count: int, target: int | None = None) -> Roll:
        """May stop to ask for typed dice, so a rule records nothing about a roll until it has them."""
        if fighter is None:
            return self._machine(count, False, None, purpose)
        if fighter.dice == "table":
            entered = self.state.entered
            if entered is None:
                self.wait_for((Asking("dice", fighter.id, purpose, count, target),))
            if entered != "machine":
                return Roll("entered", entered.total, None, None, entered.faces)
        return self._machine(count, fighter.screened, fighter.id, purpose)

    def roll_clock(self, purpose: str, count: int) -> Roll:
        return self._machine(count, self.state.opened.options.secret_clocks, None, purpose)

    def _machine(self, count: int, secret: bool, fighter: str | None, purpose: str) -> Roll:
        if self.sealed and not secret:
            self._extend_chain()
        return self.dice.throw(self.state.log, count, secret, fighter, purpose)

    def _extend_chain(self) -> None:
        rolls = self.state.log.chain_rolls
        if rolls and not rolls % CHAIN_LENGTH:
            self.emit(ev.ChainExtended(anchor=self.dice.anchor(rolls // CHAIN_LENGTH)))

    def throw_ahead(self, fighter: Fighter, purpose: str, count: int, later: int) -> Roll:
        """A machine roll for `lucky`, numbered to be logged after so many others."""
        log = self.state.log
        log = replace(log, chain_rolls=log.chain_rolls + later, seed_rolls=log.seed_rolls + later)
        return self.dice.throw(log, count, fighter.screened, fighter.id, purpose)

    def set_aside(self, fighter: str, count: int) -> None:
        """Logs that many of `lucky` as not the best. Dice are logged in the order of their numbers."""
        rolls, self.lucky = self.lucky, []
        for roll in rolls[:count]:
            if roll.source == "chain":
                self._extend_chain()
            self.emit(ev.LuckRolled(fighter=fighter, roll=roll))
        if rolls[count:] and rolls[count].source == "chain":
            self._extend_chain()
        self.lucky = rolls[count:]
