"""A roll of the dice, with everything needed to check it."""

from typing import Literal

from msgspec import Struct

Rule = Literal[
    "acrobatic", "aim", "all-out", "blinded", "boxing", "bypass", "bypass-plate", "cautious",
    "combat-reflexes", "committed", "committed-foe", "dilation", "encumbrance", "feint", "flail", "gm",
    "high-ground", "large-shield", "location", "lull-edge", "min-st", "off-balance", "parry-weapon",
    "passive-defense", "posture", "range", "reeling", "retreat", "rushed", "shield-size", "shock", "side",
    "size", "snap-shot", "stunned", "surprise", "tactics-critical", "thrown", "will", "wounded",
]  # fmt: skip
Source = Literal["chain", "seed", "entered"]
Outcome = Literal["critical_success", "success", "failure", "critical_failure"]


class Modifier(Struct, frozen=True, gc=False):
    rule: Rule
    value: int


class Roll(Struct, frozen=True, omit_defaults=True, gc=False):
    """`total` is the sum of the faces. The fields from `base` on belong to success rolls."""

    source: Source
    total: int
    n: int | None = None
    key: str | None = None
    faces: tuple[int, ...] | None = None
    base: int | None = None
    modifiers: tuple[Modifier, ...] | None = None
    target: int | None = None
    margin: int | None = None
    outcome: Outcome | None = None

    @property
    def succeeded(self) -> bool:
        return self.outcome in ("success", "critical_success")
