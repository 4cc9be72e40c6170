"""The success rolls that a GM calls for: a free roll, and a Quick Contest between two fighters."""

from itertools import islice

from passado_core.rulebook import Situation, Table, causes, modifier
from passado_core.rulebook.occasions import Occasion
from passado_core.rules.fighters import skills
from passado_core.rules.rolls import attempts, gm
from passado_events import rulings
from passado_events import types as ev
from passado_events.rolls import Modifier
from passado_events.text import near_miss
from passado_projections.state import Fighter


def figure(now: Situation, fighter: Fighter, wanted: int | str) -> tuple[str, int] | None:
    """An attribute or skill, as the sheet spells it, and its level. A plain number has no name."""
    if isinstance(wanted, int):
        return "", wanted
    sheet, newer = fighter.sheet, now.rules.revision.has_stunts
    known = {"ST": fighter.st, "DX": sheet.dx, "IQ": sheet.iq, "HT": sheet.ht, **fighter.skills}
    if newer:
        known = {"Will": sheet.iq + sheet.will, "Dodge": sheet.dx - 4} | known
    for name in (*known, *skills.PLAYED):
        if name.casefold() != wanted.casefold():
            continue
        if name in known:
            return name, known[name]
        default = skills.default(sheet, fighter.skills, name)
        return (name, default[0]) if default and (newer or name not in skills.LATER_DEFAULTS) else None
    return None


def _lacks(now: Situation, fighter: Fighter, wanted: int | str) -> str | None:
    if figure(now, fighter, wanted):
        return None
    hint = near_miss(str(wanted), ("ST", "DX", "IQ", "HT", *fighter.skills))
    return f'{fighter.name} has no attribute or skill "{wanted}".{hint or " Give a number instead."}'


def against_free_roll(now: Situation, ruling: rulings.FreeRoll) -> str | None:
    if ruling.against is None:
        return None
    if ruling.dice != 3:
        return "A roll against a number or skill is made on 3d."
    if ruling.fighter is None:
        return None if isinstance(ruling.against, int) else f"Say who rolls against {ruling.against}."
    return _lacks(now, now.state.fighters[ruling.fighter], ruling.against)


def free_roll(table: Table, ruling: rulings.FreeRoll) -> None:
    fighter = table.state.fighters[ruling.fighter] if ruling.fighter else None
    adds, base = as_adds(ruling.modifier), ruling.against
    if fighter and isinstance(base, str) and (found := figure(table, fighter, base)):
        base = found[1]
    if isinstance(base, int):
        needed = attempts.Attempt(None, "", base, adds, base + ruling.modifier)
        roll, adds = attempts.make(table, fighter, "free", needed), ()
    else:
        roll = table.roll(fighter, "free", ruling.dice)
    table.emit(ev.FreeRolled(fighter=ruling.fighter, dice=ruling.dice, adds=adds, roll=roll))


def as_adds(value: int) -> tuple[Modifier, ...]:
    return (Modifier("gm", value),) if value else ()


def _entries(now: Situation, ruling: rulings.Contest) -> list[tuple[Fighter, int | str, Fighter]]:
    """Who rolls, against what, and the rival."""
    fighter, target = now.state.fighters[ruling.fighter], now.state.fighters[ruling.target]
    against = ruling.skill if ruling.against is None else ruling.against
    return [(fighter, ruling.skill, target), (target, against, fighter)]


def against_contest(now: Situation, ruling: rulings.Contest) -> str | None:
    if ruling.fighter == ruling.target:
        return "A contest is between two fighters."
    if ruling.turns is not None and ruling.condition is None:
        return "Say which condition is to last for those turns."
    return next(filter(None, (_lacks(now, one, wanted) for one, wanted, _ in _entries(now, ruling))), None)


def contest(table: Table, ruling: rulings.Contest) -> bool:
    """Makes its next roll or, after both, says who won. True if that is the fighter who tried."""
    margins = table.state.stunt_margins
    for fighter, wanted, rival in _entries(table, ruling):
        if fighter.id not in margins and (found := figure(table, fighter, wanted)):
            attempts.contest(table, fighter, "stunt", attempts.plain(table, "stunt", fighter, *found, rival))
            return False
    lead = margins[ruling.fighter] - margins[ruling.target]
    winner = ruling.fighter if lead > 0 else ruling.target if lead < 0 else None
    table.emit(
        ev.StuntResolved(fighter=ruling.fighter, target=ruling.target, winner=winner, margin=abs(lead))
    )
    return lead > 0


def _the_contest(past: causes.Past) -> list[int]:
    return list(islice((seq for seq, one in gm.made_before(past) if isinstance(one, rulings.Contest)), 1))


@modifier(
    "stunt",
    "The GM put this modifier on one side of a Quick Contest.",
    on="stunt",
    origin="ruling",
    because=_the_contest,
    since=2,
)
def stunt(roll: Occasion) -> int | None:
    ruling = roll.now.state.ruled_rolls[0]
    assert isinstance(ruling, rulings.Contest)
    return (ruling.modifier if roll.fighter.id == ruling.fighter else ruling.target_modifier) or None
