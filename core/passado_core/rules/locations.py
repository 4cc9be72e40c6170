"""Hit locations (B203)."""

from typing import Literal, NamedTuple

from passado_events.conditions import Crippled
from passado_events.sheet import BodyPart, Location, Mode

Aimed = Location | Literal["random"]


class Place(NamedTuple):
    to_hit: int
    part: BodyPart | None  # whose armor covers it
    cripples: Crippled | None = None
    share: int = 0  # a wound over hit points / share cripples it, and it loses no more


PLACES: dict[Location, Place] = {
    "torso": Place(0, "torso"),
    "vitals": Place(-3, "torso"),
    "head": Place(-5, "head"),
    "brain": Place(-7, "head"),
    "eyes": Place(-9, None),
    "weapon-arm": Place(-2, "arms", "crippled-weapon-arm", 2),
    "shield-arm": Place(-4, "arms", "crippled-shield-arm", 2),
    "hand": Place(-4, "hands", "crippled-hand", 3),
    "leg": Place(-2, "legs", "crippled-leg", 2),
    "foot": Place(-4, "feet", "crippled-foot", 3),
}
AIMS: tuple[Aimed, ...] = (*PLACES, "random")
SKULL: frozenset[Location] = frozenset(("head", "brain"))  # any blow here may knock him out
HEAD: frozenset[Location] = SKULL | {"eyes"}

_UP_TO: tuple[tuple[int, Location], ...] = (
    (4, "brain"), (5, "head"), (6, "shield-arm"), (7, "hand"), (8, "weapon-arm"), (11, "torso"), (14, "leg"),
    (16, "foot"), (18, "vitals"),
)  # fmt: skip


def rolled(total: int) -> Location:
    return next(location for highest, location in _UP_TO if total <= highest)


def to_hit(location: Aimed, *, shielded: bool) -> int:
    if location == "random":
        return 0
    return -2 if location == "shield-arm" and not shielded else PLACES[location].to_hit


def strays_to_torso(location: Aimed, mode: Mode) -> bool:
    """Whether a miss by 1 hits the torso instead."""
    return (mode.swing and location in ("head", "brain")) or (mode.type == "imp" and location == "vitals")
