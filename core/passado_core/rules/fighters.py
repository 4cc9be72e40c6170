"""A fighter's figures and conditions, and the few things that befall anyone: stun, a fall, being out."""

from collections.abc import Iterator
from typing import Literal

from passado_core.rules import skills, weapons
from passado_core.table import Table
from passado_events import types as ev
from passado_events.conditions import Condition
from passado_events.rolls import Modifier
from passado_projections.state import Fighter

Posture = Literal["standing", "kneeling", "lying"]

_STUNS: frozenset[Condition] = frozenset(("stunned", "surprised", "frozen"))


def skill(fighter: Fighter, name: str) -> int:
    return skills.level(fighter.sheet, fighter.skills, name)


def is_reeling(fighter: Fighter) -> bool:
    return fighter.hp <= 3 or fighter.fatigue <= 3


def full_move(fighter: Fighter) -> int:
    return max(int(float(fighter.sheet.speed)) - fighter.sheet.encumbrance, 1)


def move(fighter: Fighter) -> int:
    return max(full_move(fighter) // 2, 1) if is_reeling(fighter) else full_move(fighter)


def is_stunned(fighter: Fighter) -> bool:
    return not _STUNS.isdisjoint(fighter.conditions)


def is_by_orders(fighter: Fighter) -> bool:
    return all(kind in fighter.automatic for kind in ev.CHOICES)


def posture(fighter: Fighter) -> Posture:
    conditions = fighter.conditions
    return "lying" if "lying" in conditions else "kneeling" if "kneeling" in conditions else "standing"


def can_take(fighter: Fighter, wanted: Posture) -> bool:
    if "crippled-leg" in fighter.conditions:
        return wanted == "lying"
    return wanted != "standing" or "crippled-foot" not in fighter.conditions


def combat_modifiers(fighter: Fighter, *, defense: bool = False) -> Iterator[Modifier]:
    """On attacks, both sides of a feint, and defenses."""
    conditions = fighter.conditions
    if "tactics-critical" in conditions:
        yield Modifier("tactics-critical", 2)
    elif "high-ground" in conditions:
        yield Modifier("high-ground", 1)
    if "rushed" in conditions and not defense:
        yield Modifier("rushed", -conditions["rushed"].value)
    if "blind" in conditions:
        yield Modifier("blinded", -10)
    elif "one-eye" in conditions:
        yield Modifier("blinded", -2)


def gain(
    table: Table, fighter: Fighter, condition: Condition, value: int = 0, turns: int | None = None
) -> None:
    held = fighter.conditions.get(condition)
    # A passing trouble never shortens a lasting one.
    if held is None or held.value != value or held.last_turn is not None:
        table.emit(ev.ConditionGained(fighter=fighter.id, condition=condition, value=value, turns=turns))


def lose(table: Table, fighter: Fighter, *conditions: Condition) -> None:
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
    table: Table, fighter: Fighter, condition: Condition = "stunned", value: int = 0, turns: int | None = None
) -> None:
    if not fighter.out:
        gain(table, fighter, condition, value, turns)
        _upset(table, fighter)


def fall(table: Table, fighter: Fighter, turns: int | None = None) -> None:
    if not fighter.out:
        take_posture(table, fighter, "lying", turns)
        _upset(table, fighter)


def _upset(table: Table, fighter: Fighter) -> None:
    lose(table, fighter, "aiming")
    weapons.upset(table, fighter)


def owe(table: Table, fighter: Fighter, *checks: ev.Check) -> None:
    if checks:
        table.emit(ev.RollsOwed(fighter=fighter.id, checks=checks))
