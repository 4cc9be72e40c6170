"""What happens to a fighter and his gear."""

from typing import Literal

from msgspec import Struct

from passado_events.conditions import Condition
from passado_events.sheet import Location, Shield
from passado_events.types.base import Event, Rolled

CheckKind = Literal[
    "death", "knockout", "fall", "knockback", "balance", "consciousness", "stun", "surprise", "acrobatics",
    "nerve", "critical-miss", "miss-again", "break-again", "own-limb", "own-limb-half",
]  # fmt: skip
Mishap = Literal[
    "breaks", "own-limb", "own-limb-half", "off-balance", "unready", "drops", "arm-useless", "falls",
    "strain", "roll-again",
]  # fmt: skip
Grip = Literal["main", "off", "stowed", "dropped", "broken", "thrown"]


class Check(Struct, frozen=True, omit_defaults=True, gc=False):
    """A roll that a fighter owes. A mishap names the weapon and mode that caused it."""

    check: CheckKind
    weapon: str | None = None
    mode: int | None = None


class RollsOwed(Event, tag="rolls_owed", frozen=True, kw_only=True):
    fighter: str
    checks: tuple[Check, ...]


class CheckRolled(Rolled, tag="check_rolled", frozen=True, kw_only=True):
    """A roll against `skill`, or on a table, which gives `result`."""

    fighter: str
    check: CheckKind
    skill: str | None = None
    result: Mishap | Literal["fled", "terrified", "weapon-arm", "leg"] | None = None


class CheckSkipped(Event, tag="check_skipped", frozen=True, kw_only=True):
    """An owed roll that can no longer change anything."""

    fighter: str
    check: CheckKind


class InjuryTaken(Event, tag="injury_taken", frozen=True, kw_only=True):
    fighter: str
    injury: int
    location: Location


class InjuryHealed(Event, tag="injury_healed", frozen=True, kw_only=True):
    fighter: str
    points: int


class FatigueSpent(Event, tag="fatigue_spent", frozen=True, kw_only=True):
    fighter: str
    fatigue: int
    cause: Literal["press", "fight", "ruling"]


class FatigueRegained(Event, tag="fatigue_regained", frozen=True, kw_only=True):
    fighter: str
    fatigue: int


class ConditionGained(Event, tag="condition_gained", frozen=True, kw_only=True):
    """Replaces the same condition, if he has it."""

    fighter: str
    condition: Condition
    value: int = 0
    turns: int | None = None  # of his own that it lasts through; None is until something ends it
    foe: str | None = None  # whom he aims at


class ConditionLost(Event, tag="condition_lost", frozen=True, kw_only=True):
    fighter: str
    condition: Condition


class WeaponChanged(Event, tag="weapon_changed", frozen=True, kw_only=True):
    fighter: str
    weapon: str
    grip: Grip
    readies: int = 0  # Ready maneuvers before it can be used


class ShieldChanged(Event, tag="shield_changed", frozen=True, kw_only=True):
    """He takes up a shield or, with None, his is ruined."""

    fighter: str
    shield: Shield | None
