"""A choice's parameters, typed by what it takes. The log holds them all in one shape, `ev.Parameters`."""

from collections.abc import Mapping
from functools import cache, lru_cache
from typing import TYPE_CHECKING, Any, Literal, TypeVar, final

from msgspec import Struct
from msgspec.structs import asdict

from passado_events import types as ev
from passado_events.hexes import Facing
from passado_events.sheet import Location

Value = str | int | bool
Aimed = Location | Literal["random"]
Guard = Literal["bonus", "double"]
Posture = Literal["standing", "kneeling", "lying"]


FOOTWORK = ("hex", "facing", "after")
"""Any plan may have these on a map, and none needs them."""


class Plan(Struct, frozen=True, gc=False, kw_only=True, cache_hash=True):
    """Takes no parameters of its own. A field of a subclass must be one of `ev.Parameters`.

    Hot paths test a final class with `type(plan) is`, since `isinstance` is slow on a Struct.
    """

    hex: str | None = None
    facing: Facing | None = None
    after: bool | None = None


class AtFoe(Plan, frozen=True):
    target: str


class WithWeapon(Plan, frozen=True):
    weapon: str


class Threat(AtFoe, frozen=True):
    weapon: str


class Strike(Threat, frozen=True):
    mode: int  # from 1
    location: Aimed
    bypass: int


@final
class Shot(Strike, frozen=True):
    range: int
    shots: int | None = None  # only a gun takes it, and without it fires once


class Defend(Plan, frozen=True):
    retreat: bool


@final
class Parry(Defend, frozen=True):
    weapon: str


@final
class Dodge(Defend, frozen=True):
    acrobatic: bool


class GuardedStrike(Strike, frozen=True):
    guard: Guard


class GuardedFeint(Threat, frozen=True):
    guard: Guard


class GuardedTechnique(AtFoe, frozen=True):
    guard: Guard


class GuardedDisarm(Threat, frozen=True):
    guard: Guard


class NewPosture(Plan, frozen=True):
    posture: Posture


class Cast(Plan, frozen=True):
    spell: str
    target: str
    energy: int
    hp: int


class Ending(Plan, frozen=True):
    spell: str
    target: str  # the caster, for one that is in the hand


_Plan = TypeVar("_Plan", bound=Plan)


@lru_cache(maxsize=4096)
def named(given: ev.Parameters) -> dict[str, Value]:
    """The parameters that are filled in."""
    return {name: value for name, value in asdict(given).items() if value is not None}


def read(shape: type[_Plan], given: ev.Parameters) -> _Plan:
    """Raises TypeError unless the parameters are just those that `shape` takes."""
    values: Mapping[str, Any] = named(given)
    return shape(**values)


if not TYPE_CHECKING:  # a cache would hide its signature
    read = lru_cache(maxsize=4096)(read)


@lru_cache(maxsize=4096)
def as_logged(plan: Plan) -> ev.Parameters:
    return ev.Parameters(**asdict(plan))


def names_in(shape: type[Plan]) -> tuple[str, ...]:
    """The parameters that it must have, in the order in which front ends list them."""
    fields = shape.__struct_fields__
    return _in_order(fields[: len(fields) - len(shape.__struct_defaults__)])


def own(shape: type[Plan]) -> tuple[str, ...]:
    """Its parameters, but for footwork."""
    return shape.__struct_fields__[: -len(FOOTWORK)]


if not TYPE_CHECKING:  # as with `read`
    own = cache(own)


def without_aim(plan: Plan) -> tuple[object, ...]:
    """As much of it as can decide where the fighter goes."""
    at_whom = getattr(plan, "target", None), getattr(plan, "weapon", None), getattr(plan, "mode", None)
    return *at_whom, plan.hex, plan.facing, plan.after


@cache
def _in_order(names: tuple[str, ...]) -> tuple[str, ...]:
    return tuple(sorted(names, key=ev.Parameters.__struct_fields__.index))
