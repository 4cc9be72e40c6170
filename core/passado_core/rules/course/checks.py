"""The rolls that a fighter owes: to live, to stay up, to come to, or on a table."""

from passado_core.rulebook import Table, modifier
from passado_core.rulebook.occasions import Occasion, RollName
from passado_core.rules.course import berserk
from passado_core.rules.damage import criticals, malfunctions
from passado_core.rules.engagement import nerve
from passado_core.rules.fighters import conditions
from passado_core.rules.injury import wounds
from passado_core.rules.maneuvers import gunfire
from passado_core.rules.maneuvers.close import cramped
from passado_core.rules.rolls import attempts, success
from passado_events import types as ev
from passado_events.rolls import Roll
from passado_projections.state import Fighter

_ROLL_NAMES: dict[ev.CheckKind, RollName] = {
    "consciousness": "consciousness", "surprise": "surprise", "death": "death", "knockout": "knockout",
    "berserk": "will", "calm": "will", "knockback": "dx", "balance": "dx", "draw": "dx",
    "fast-draw": "fast-draw", "concentration": "concentration", "hold-spell": "will",
    "clear-jam": "clear-jam", "brink": "dx",
}  # fmt: skip


def settle_next(table: Table) -> None:
    name, owed = table.state.owed[0]
    fighter, check = table.state.fighters[name], owed.check
    if not wounds.matters(fighter, check):
        table.emit(ev.CheckSkipped(fighter=name, check=check))
    elif check in ("critical-miss", "miss-again", "break-again"):
        criticals.roll_miss(table, fighter, owed)
    elif check in ("own-limb", "own-limb-half"):
        criticals.roll_own_limb(table, fighter, owed)
    elif check == "malfunction":
        malfunctions.roll(table, fighter, owed)
    elif check == "clear-jam":
        gunfire.roll_to_clear(table, fighter, fighter.arms.weapons[owed.weapon or ""])
    elif check == "nerve":
        nerve.roll(table, fighter)
    elif check in ("berserk", "calm") or check in wounds.TO_KEEP_A_SPELL:
        _roll_will(table, fighter, check)
    elif check == "draw":
        cramped.draw(table, fighter, owed)
    else:
        _roll_attribute(table, fighter, check)


def roll_name(check: ev.CheckKind) -> RollName:
    return _ROLL_NAMES.get(check, "check")


def _roll(table: Table, fighter: Fighter, check: ev.CheckKind, skill: str, base: int) -> Roll:
    roll = attempts.make(table, fighter, check, attempts.plain(table, roll_name(check), fighter, skill, base))
    table.emit(ev.CheckRolled(fighter=fighter.id, check=check, skill=skill, roll=roll))
    return roll


def _roll_will(table: Table, fighter: Fighter, check: ev.CheckKind) -> None:
    in_control = _roll(table, fighter, check, "IQ", fighter.sheet.iq).succeeded
    if check == "berserk" and not in_control:
        berserk.begin(table, fighter)
    elif check == "calm" and in_control:
        berserk.end(table, fighter)
    elif check in wounds.TO_KEEP_A_SPELL and not in_control:
        conditions.lose(table, fighter, wounds.TO_KEEP_A_SPELL[check])


def _roll_attribute(table: Table, fighter: Fighter, check: ev.CheckKind) -> None:
    sheet = fighter.sheet
    if check == "surprise":
        skill, base = "IQ", sheet.iq
    else:
        skill, base = ("DX", sheet.dx) if check in ("knockback", "balance", "brink") else ("HT", sheet.ht)
    roll = _roll(table, fighter, check, skill, base)
    if check in ("stun", "surprise"):
        if roll.succeeded:
            conditions.lose(table, fighter, "stunned" if check == "stun" else "surprised")
    elif check == "brink":
        if not roll.succeeded:
            conditions.gain(table, fighter, "over-the-brink")
    elif check == "landing":
        if not roll.succeeded:
            conditions.stun(table, fighter)
    elif not roll.succeeded:
        if check in ("death", "knockout", "consciousness"):
            conditions.gain(table, fighter, "dead" if check == "death" else "unconscious")
        else:
            conditions.fall(table, fighter)
    elif check == "death" and owes_life_to_being_hard_to_kill(roll):
        conditions.gain(table, fighter, "unconscious")


def owes_life_to_being_hard_to_kill(roll: Roll) -> bool:
    bonus = sum(one.value for one in roll.modifiers or () if one.rule == hard_to_kill.id)
    return not success.succeeds(roll.total, (roll.target or 0) - bonus)


@modifier(
    "hard-to-kill",
    "Each level of Hard to Kill adds 1 to a roll to stay alive. One saved only by that falls unconscious.",
    on="death",
    origin="base",
    since=2,
)
def hard_to_kill(roll: Occasion) -> int | None:
    return roll.fighter.sheet.hard_to_kill or None


@modifier(
    "will",
    "Strong Will helps a fighter stay conscious, and Weak Will hinders.",
    on="consciousness",
    origin="base",
)
def will(roll: Occasion) -> int | None:
    return roll.fighter.sheet.will or None
