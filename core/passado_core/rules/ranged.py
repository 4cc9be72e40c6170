"""Range and aim (B201)."""

from collections.abc import Iterator

from passado_events.rolls import Modifier
from passado_events.sheet import Ranged
from passado_projections.state import Fighter

# Each step is another -1. Past 300 yards they repeat, ten times as long.
STEPS = (2, 3, 4.5, 7, 10, 15, 20, 30, 45, 70, 100, 150, 200, 300, 450, 700, 1000, 1500, 2000, 3000)
FURTHER_AIMS = 3  # after the first, each worth +1


def range_penalty(yards: int) -> int:
    return -sum(yards > step for step in STEPS)


def turns_aimed(fighter: Fighter, target: str) -> int:
    aim = fighter.conditions.get("aiming")
    return aim.value if aim and aim.foe == target else 0


def shot_modifiers(
    archer: Fighter, target: Fighter, weapon: Ranged, skill: int, yards: int
) -> Iterator[Modifier]:
    size, distance = target.sheet.size, range_penalty(yards)
    yield Modifier("size", size)
    yield Modifier("range", distance)
    if aimed := turns_aimed(archer, target.id):
        accuracy = min(weapon.accuracy, max(skill, 0)) if yards <= weapon.half_range else 0
        yield Modifier("aim", accuracy + min(aimed - 1, FURTHER_AIMS))
    elif skill + size + distance < weapon.snap_shot:
        yield Modifier("snap-shot", -4)
