"""A fighter's Move and conditions, and what can befall anyone: stun, a fall, being out."""

from passado_core.rulebook import Table, modifier
from passado_core.rulebook.occasions import ATTACKS, DEFENSES, Attacking, Defending, Occasion
from passado_core.rulebook.plans import Posture
from passado_core.rules.fighters import weapons
from passado_events import types as ev
from passado_events.conditions import HELPLESS, HOLDS, Carried, Condition
from passado_projections.state import Fighter

REELING = 3  # hit points or fatigue left

_STUNS: tuple[Condition, ...] = ("stunned", "surprised", "frozen", "terrified", *sorted(HELPLESS))
_ANY_STUN = frozenset(_STUNS)
_FALLEN = frozenset(("dead", "unconscious", "collapsed"))


def is_reeling(fighter: Fighter) -> bool:
    return (fighter.body.hp <= REELING or fighter.body.fatigue <= REELING) and not is_berserk(fighter)


def is_berserk(fighter: Fighter) -> bool:
    return "berserk" in fighter.conditions


def full_move(fighter: Fighter) -> int:
    sheet = fighter.sheet
    return max((sheet.move or int(float(sheet.speed))) - sheet.encumbrance, 1)


def move(fighter: Fighter) -> int:
    yards = max(full_move(fighter) + fighter.boost("move"), 1) if fighter.magic.boosts else full_move(fighter)
    return max(yards // 2, 1) if is_reeling(fighter) else yards


def is_stunned(fighter: Fighter) -> bool:
    if fighter.conditions:
        for name in fighter.conditions:
            if name in _ANY_STUN:
                return True
    return False


def posture(fighter: Fighter) -> Posture:
    conditions = fighter.conditions
    return "lying" if "lying" in conditions else "kneeling" if "kneeling" in conditions else "standing"


def can_take(fighter: Fighter, wanted: Posture) -> bool:
    if "crippled-leg" in fighter.conditions:
        return wanted == "lying"
    return wanted != "standing" or "crippled-foot" not in fighter.conditions


def gain(
    table: Table,
    fighter: Fighter,
    condition: str,
    value: int = 0,
    turns: int | None = None,
    foe: str | None = None,
) -> None:
    held = fighter.conditions.get(condition)
    # A passing trouble never shortens a lasting one.
    if held is None or held.value != value or held.last_turn is not None or held.foe != foe:
        beaten, falls = condition in table.rules.revision.beating, condition in _FALLEN and not fighter.out
        table.emit(
            ev.ConditionGained(
                fighter=fighter.id, condition=condition, value=value, turns=turns, foe=foe, beaten=beaten
            )
        )
        if falls and table.state.berserk and table.rules.revision.has_luck:
            for other in table.state.fighters.values():
                if "berserk" in other.conditions and other.side != fighter.side and not other.out:
                    owe(table, other, ev.OwedRoll("calm"))


def bring(table: Table, fighter: Fighter, carried: tuple[Carried, ...]) -> None:
    """What a fighter arrives with. One who cannot stand starts as high as they can get."""
    for condition in carried:
        table.emit(ev.ConditionGained(fighter=fighter.id, condition=condition))
    if not can_take(fighter, "standing"):
        take_posture(table, fighter, "kneeling" if can_take(fighter, "kneeling") else "lying")


def lose(table: Table, fighter: Fighter, *conditions: str) -> None:
    for condition in conditions:
        if condition in fighter.conditions:
            table.emit(ev.ConditionLost(fighter=fighter.id, condition=condition))


def take_posture(table: Table, fighter: Fighter, wanted: Posture, turns: int | None = None) -> None:
    if wanted != "kneeling":
        lose(table, fighter, "kneeling")
    if wanted != "lying":
        lose(table, fighter, "lying")
    if wanted != "standing":
        gain(table, fighter, wanted, turns=turns)


def stun(
    table: Table, fighter: Fighter, condition: str = "stunned", value: int = 0, turns: int | None = None
) -> None:
    if not (fighter.out or is_berserk(fighter)):
        gain(table, fighter, condition, value, turns)
        _upset(table, fighter)


def terrify(table: Table, fighter: Fighter, turns: int | None = None) -> None:
    """Where terror leaves a fighter in the fight, it is a stun with no roll to recover."""
    gain(table, fighter, "terrified", turns=turns)
    if not fighter.out:
        _upset(table, fighter)


def fall(table: Table, fighter: Fighter, turns: int | None = None, *, holding_on: bool = False) -> None:
    if not fighter.out:
        take_posture(table, fighter, "lying", turns)
        _upset(table, fighter)
        if not holding_on:
            lose(table, fighter, *HOLDS)


def rouse(table: Table, fighter: Fighter) -> None:
    """A sleeper wakes, mentally stunned."""
    if "asleep" in fighter.conditions and not fighter.out:
        lose(table, fighter, "asleep")
        stun(table, fighter, "surprised")


def _upset(table: Table, fighter: Fighter) -> None:
    lose(table, fighter, "aiming")
    weapons.upset(table, fighter)


def owe(table: Table, fighter: Fighter, *rolls: ev.OwedRoll) -> None:
    if rolls:
        table.emit(ev.RollsOwed(fighter=fighter.id, checks=rolls))


@modifier(
    "posture",
    "An attack is at -2 from the knees, and at -4 from the ground.",
    on=ATTACKS,
    origin="base",
    held=("lying", "kneeling"),
)
def attacking_low(roll: Attacking) -> int | None:
    if "lying" in roll.fighter.conditions:
        return -4
    rises = roll.now.rules.maneuvers[roll.maneuver].has_step and can_take(roll.fighter, "standing")
    return None if rises else -2


@modifier(
    "posture",
    "A defense is at -2 from the knees, and at -3 from the ground.",
    on=DEFENSES,
    origin="base",
    held=("lying", "kneeling"),
)
def defending_low(roll: Defending) -> int:
    return -3 if "lying" in roll.fighter.conditions else -2


@modifier(
    "stunned",
    "A fighter who is stunned, by a wound, surprise or terror, defends and resists at -4.",
    on=(*DEFENSES, "against-technique"),
    origin="house",
    base_in_classic=True,
    held=_STUNS,
)
def stunned(roll: Occasion) -> int:
    return -4


@modifier(
    "off-balance",
    "A fighter who is off balance defends at -2 until their next turn.",
    on=DEFENSES,
    origin="base",
    held=("off-balance",),
)
def off_balance(roll: Defending) -> int:
    return -2
