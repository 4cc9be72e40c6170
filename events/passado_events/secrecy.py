"""Who may read which record. It follows from the record's type and the records before it."""

from typing import NamedTuple

from passado_events import types as ev


class Reader(NamedTuple):
    """The GM, a spectator, or the player of one fighter."""

    role: str
    fighter: str | None = None


GM = Reader("gm")
SPECTATOR = Reader("spectator")


def player(fighter: str) -> Reader:
    return Reader("player", fighter)


# Records that hold the sheet, dice or numbers of the fighter they name.
_NUMBERS = frozenset({
    ev.FighterJoined, ev.DiceEntered, ev.SurpriseRolled, ev.FreezeRolled, ev.TiebreakRolled, ev.TacticsRolled,
    ev.ContestRolled, ev.FreeRolled, ev.AttackRolled, ev.LocationRolled, ev.DefenseRolled, ev.CriticalRolled,
    ev.ArmorRolled, ev.DamageRolled, ev.DamageApplied, ev.ShieldStruck, ev.RollsOwed, ev.CheckRolled,
    ev.CheckSkipped,
})  # fmt: skip
_CLOCKS = frozenset({ev.ClockSet, ev.OpeningTimed})


class Secrecy:
    """Follows a log from its start. Call `note` on each event, and then ask about it."""

    def __init__(self) -> None:
        self._opened: ev.FightOpened | None = None
        self._players: set[str] = set()
        self.revealed = False

    def note(self, event: ev.Event) -> None:
        if type(event) is ev.FighterJoined:
            if event.run_by == "player":
                self._players.add(event.fighter)
            else:  # an arrival that was undone leaves its id free for someone else
                self._players.discard(event.fighter)
        elif type(event) is ev.FightOpened:
            self._opened = event
            self.revealed = isinstance(event.dice, ev.Seeded)
        elif type(event) is ev.SeedRevealed:
            self.revealed = True

    def is_secret(self, event: ev.Event) -> bool:
        """Whether a sealed fight keeps this from spectators until the reveal."""
        if self._opened is None:
            return False
        if _is_private(event):
            return True
        if type(event) in _CLOCKS:
            return self._opened.options.secret_clocks
        if self._opened.view == "screened" and (type(event) in _NUMBERS or _kind(event) == "dice"):
            fighter: str | None = getattr(event, "fighter", None)
            return fighter is not None and fighter not in self._players
        return False

    def may_read(self, reader: Reader, event: ev.Event) -> bool:
        if self.revealed or not self.is_secret(event):
            return True
        if reader.role == "gm":
            return self._opened is not None and self._opened.rulings
        return (
            reader.role == "player"
            and _is_private(event)
            and getattr(event, "fighter", None) == reader.fighter
        )


def _kind(event: ev.Event) -> str | None:
    return event.kind if isinstance(event, ev.ChoiceMade | ev.QuestionAsked) else None


def _is_private(event: ev.Event) -> bool:
    return type(event) is ev.OrdersGiven or (type(event) is ev.ChoiceMade and event.kind == "press")
