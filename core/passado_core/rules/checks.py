"""The rolls that a fighter owes: to live, to stay up, to come to, or on a table."""

from collections.abc import Iterator

from passado_core.rules import criticals, engagement, fighters, injury, rolls
from passado_core.table import Table
from passado_events import types as ev
from passado_events.rolls import Modifier
from passado_projections.state import Fighter


def settle_next(table: Table) -> None:
    name, owed = table.state.owed[0]
    fighter, check = table.state.fighters[name], owed.check
    if not injury.matters(fighter, check):
        table.emit(ev.CheckSkipped(fighter=name, check=check))
    elif check in ("critical-miss", "miss-again", "break-again"):
        criticals.roll_miss(table, fighter, owed)
    elif check in ("own-limb", "own-limb-half"):
        criticals.roll_own_limb(table, fighter, owed)
    elif check == "nerve":
        engagement.roll_nerve(table, fighter)
    else:
        _roll_attribute(table, fighter, check)


def _roll_attribute(table: Table, fighter: Fighter, check: ev.CheckKind) -> None:
    sheet = fighter.sheet
    if check == "surprise":
        skill, base = "IQ", sheet.iq
    else:
        skill, base = ("DX", sheet.dx) if check in ("knockback", "balance") else ("HT", sheet.ht)
    needed = rolls.attempt(table.state, fighter, "other", skill, base, _modifiers(fighter, check))
    roll = rolls.make(table, fighter, check, needed)
    table.emit(ev.CheckRolled(fighter=fighter.id, check=check, skill=skill, roll=roll))
    if check in ("stun", "surprise"):
        if roll.succeeded:
            fighters.lose(table, fighter, "stunned" if check == "stun" else "surprised")
    elif not roll.succeeded:
        if check in ("death", "knockout", "consciousness"):
            fighters.gain(table, fighter, "dead" if check == "death" else "unconscious")
        else:
            fighters.fall(table, fighter)


def _modifiers(fighter: Fighter, check: ev.CheckKind) -> Iterator[Modifier]:
    if check == "consciousness":
        yield Modifier("will", fighter.sheet.will)
    elif check == "surprise":
        yield Modifier("combat-reflexes", 6 * fighter.sheet.combat_reflexes)
        # The condition's value is what each turn after the first adds: 1 for partial surprise.
        yield Modifier("surprise", fighter.conditions["surprised"].value * (fighter.turns - 1))
