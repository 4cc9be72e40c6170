"""Damage by ST, encumbrance, weapons, armor and shields: figures that resolve into a sheet."""

from collections.abc import Mapping
from decimal import Decimal
from fractions import Fraction
from functools import cache
from typing import Any

from msgspec import Struct
from msgspec.structs import replace

from passado_events.sheet import (
    ADJACENT,
    BASH,
    SNATCHED,
    THROWN,
    Armor,
    BodyPart,
    DamageType,
    Gun,
    Load,
    Mode,
    ParryClass,
    Ranged,
    Sheet,
    Shield,
    ShieldKind,
    Weapon,
)

# ST to thrust and swing, each as dice and adds (B74). Between two rows the lower counts.
# fmt: off
_DAMAGE = {
    0: ((0, 0), (0, 0)),    5: ((1, -5), (1, -5)),  6: ((1, -4), (1, -4)),  7: ((1, -3), (1, -3)),
    8: ((1, -3), (1, -2)),  9: ((1, -2), (1, -1)),  10: ((1, -2), (1, 0)),  11: ((1, -1), (1, 1)),
    12: ((1, -1), (1, 2)),  13: ((1, 0), (2, -1)),  14: ((1, 0), (2, 0)),   15: ((1, 1), (2, 1)),
    16: ((1, 1), (2, 2)),   17: ((1, 2), (3, -1)),  18: ((1, 2), (3, 0)),   19: ((2, -1), (3, 1)),
    20: ((2, -1), (3, 2)),  21: ((2, 0), (4, -1)),  22: ((2, 0), (4, 0)),   23: ((2, 1), (4, 1)),
    24: ((2, 1), (4, 2)),   25: ((2, 2), (5, -1)),  26: ((2, 2), (5, 0)),   27: ((3, -1), (5, 1)),
    29: ((3, 0), (5, 2)),   31: ((3, 1), (6, -1)),  33: ((3, 2), (6, 0)),   35: ((4, -1), (6, 1)),
    37: ((4, 0), (6, 2)),   39: ((4, 1), (7, -1)),  45: ((5, 0), (7, 1)),   50: ((5, 2), (8, -1)),
}
# fmt: on
HIGHEST_ST = max(_DAMAGE)
RELOAD = 3  # Readies, for most guns
FARTHEST = 100_000  # yards

ENCUMBRANCE = ("none", "light", "medium", "heavy", "extra-heavy")
LOAD_LIMITS = (2, 4, 6, 12, 20)  # pounds for each point of ST (B76)


def basic_damage(st: int, *, swing: bool) -> tuple[int, int]:
    """Dice and adds, for an ST of at most HIGHEST_ST."""
    if st > HIGHEST_ST:
        raise ValueError(f"the damage table ends at ST {HIGHEST_ST}")
    return _DAMAGE[max(row for row in _DAMAGE if row <= st)][swing]


def encumbrance(st: int, pounds: Fraction) -> int:
    """0 to 4. More than can be carried is still 4."""
    return sum(pounds > limit * st for limit in LOAD_LIMITS[:-1])


def _figure(number: Fraction) -> str:
    return f"{round(Decimal(number.numerator) / number.denominator, 4).normalize():f}"


class Strike(Struct, frozen=True, kw_only=True):
    """A mode before anyone holds the weapon. If `by_st`, its dice and adds go on top of the wielder's own."""

    type: DamageType
    swing: bool
    by_st: bool = True
    dice: int = 0
    adds: int = 0
    times: int = 1
    max_damage: int | None = None
    two_hand_adds: int = 0
    armor_divisor: str | None = None
    large_bore: bool = False
    pellets: bool = False
    reach: tuple[int, ...] = (1,)

    def at(self, st: int) -> Mode:
        dice, adds = basic_damage(st, swing=self.swing) if self.by_st else (0, 0)
        return Mode(
            dice=dice + self.dice,
            adds=adds + self.adds,
            type=self.type,
            swing=self.swing,
            times=self.times,
            max_damage=self.max_damage,
            two_hand_adds=self.two_hand_adds,
            armor_divisor=self.armor_divisor,
            large_bore=self.large_bore,
            pellets=self.pellets,
            reach=self.reach,
        )


class Distance(Struct, frozen=True):
    """In yards, or in yards for each point of ST."""

    yards: Fraction
    by_st: bool = False
    plus: int = 0

    def at(self, st: int) -> int:
        return max(int(self.yards * (st if self.by_st else 1)) + self.plus, 0)

    @property
    def per_st(self) -> str:
        return _figure(self.yards) if self.by_st else "0"


class Flight(Struct, frozen=True, kw_only=True):
    snap_shot: int
    accuracy: int
    half_range: Distance
    max_range: Distance
    readies: int = 0
    thrown: bool = False

    def at(self, st: int) -> Ranged:
        return Ranged(
            snap_shot=self.snap_shot,
            accuracy=self.accuracy,
            half_range=self.half_range.at(st),
            max_range=self.max_range.at(st),
            readies=0 if self.thrown else self.readies,
            thrown=self.thrown,
            per_st=(self.half_range.per_st, self.max_range.per_st),
        )


class Design(Struct, frozen=True, kw_only=True):
    """A weapon before anyone holds it."""

    skill: str
    parry_class: ParryClass
    strikes: tuple[Strike, ...]
    weight: Fraction = Fraction(0)
    min_st: int = 0
    two_handed: bool = False
    unbalanced: bool = False
    flail: bool = False
    sturdy: bool = False
    kick: bool = False
    parries: bool = True
    gripped: bool = False
    flight: Flight | None = None
    gun: Gun | None = None
    throw: "Design | None" = None  # a melee weapon, as it is when thrown

    def at(self, st: int, name: str) -> Weapon:
        return Weapon(
            name=name,
            skill=self.skill,
            parry_class=self.parry_class,
            modes=tuple(strike.at(st) for strike in self.strikes),
            min_st=self.min_st,
            two_handed=self.two_handed,
            unbalanced=self.unbalanced,
            flail=self.flail,
            sturdy=self.sturdy,
            kick=self.kick,
            gripped=self.gripped,
            parries=self.parries and self.flight is None,
            ranged=self.flight.at(st) if self.flight else None,
            gun=self.gun,
            weight=_figure(self.weight) if self.weight else None,
            plain_dice=not all(strike.by_st for strike in self.strikes),
        )

    def thrown_at(self, st: int, name: str) -> Weapon | None:
        return as_throw_of(self.throw.at(min(st, HIGHEST_ST), name), name) if self.throw else None


def as_throw_of(throw: Weapon, name: str) -> Weapon:
    return replace(throw, name=THROWN + name, stunt="throw", of=name)


def in_other_hands(weapon: Weapon, was: int, st: int) -> Weapon:
    """A weapon that was resolved for one ST, with its damage and ranges for another."""

    def mode_at(mode: Mode) -> Mode:
        old, new = (basic_damage(min(one, HIGHEST_ST), swing=mode.swing) for one in (was, st))
        dice = min(max(mode.dice - old[0] + new[0], 0), 100)
        return mode if weapon.plain_dice else replace(mode, dice=dice, adds=mode.adds - old[1] + new[1])

    def yards_at(yards: int, each: str) -> int:
        return min(max(yards + int(Fraction(each) * st) - int(Fraction(each) * was), 1), FARTHEST)

    def ranged_at(ranged: Ranged) -> Ranged:
        half, most = map(yards_at, (ranged.half_range, ranged.max_range), ranged.per_st or ("0", "0"))
        return replace(ranged, half_range=half, max_range=most)

    ranged = weapon.ranged and ranged_at(weapon.ranged)
    return replace(weapon, modes=tuple(map(mode_at, weapon.modes)), ranged=ranged)


def as_first_released(sheet: Sheet) -> Sheet:
    """Without what rules revision 1 does not know of arms."""

    def older(weapon: Weapon) -> Weapon:
        ranged = weapon.ranged and replace(weapon.ranged, per_st=None)
        modes = tuple(replace(mode, reach=ADJACENT) for mode in weapon.modes)
        return replace(weapon, modes=modes, gripped=False, ranged=ranged, weight=None, plain_dice=False)

    return replace(sheet, weapons=tuple(map(older, sheet.weapons)), stunts=(), ambidextrous=False)


_CLASSES: dict[str, ParryClass] = {
    "Knife": "small", "Main-Gauche": "small", "Fencing": "fencing", "Staff": "staff",
    "Polearm": "polearm", "Lance": "polearm",
    "DX": "unarmed", "Brawling": "unarmed", "Karate": "unarmed", "Boxing": "unarmed", "Judo": "unarmed",
}  # fmt: skip


def parry_class(skill: str) -> ParryClass:
    """The class that weapons of this skill usually have."""
    return _CLASSES.get(skill, "other")


def _sw(adds: int, type: DamageType, most: int | None = None) -> Strike:
    return Strike(type=type, swing=True, adds=adds, max_damage=most)


def _thr(adds: int, type: DamageType, most: int | None = None) -> Strike:
    return Strike(type=type, swing=False, adds=adds, max_damage=most)


def _weapon(skill: str, pounds: float, min_st: int, *strikes: Strike, **more: Any) -> Design:
    weight = Fraction(pounds)
    return Design(
        skill=skill, parry_class=parry_class(skill), strikes=strikes, weight=weight, min_st=min_st, **more
    )


def _flight(snap_shot: int, accuracy: int, half: float, most: float, readies: int = 0) -> Flight:
    return Flight(
        snap_shot=snap_shot,
        accuracy=accuracy,
        half_range=Distance(Fraction(half), by_st=True),
        max_range=Distance(Fraction(most), by_st=True),
        readies=readies,
        thrown=not readies,
    )


def _knife_throw(adds: int, most: int, half: int, farthest: int) -> Design:
    """Its ranges are ST and so many yards."""
    ranges = (Distance(Fraction(1), by_st=True, plus=yards) for yards in (half, farthest))
    flight = replace(_flight(12, 0, 1, 1), half_range=next(ranges), max_range=next(ranges))
    return replace(
        _weapon("Knife Throwing", 0, 0, _thr(adds, "imp", most), flight=flight), parry_class="small"
    )


def _bullet(dice: int, adds: int = 0, **more: Any) -> Strike:
    return Strike(type="bullet", swing=False, by_st=False, dice=dice, adds=adds, **more)


def _gun(
    bullet: Strike, sights: tuple[int, int, int, int], pounds: float, min_st: int, action: Gun, hands: int
) -> Design:
    snap_shot, accuracy, half, most = sights
    ranges = Distance(Fraction(half)), Distance(Fraction(most))
    flight = Flight(snap_shot=snap_shot, accuracy=accuracy, half_range=ranges[0], max_range=ranges[1])
    return _weapon("Guns", pounds, min_st, bullet, flight=flight, gun=action, two_handed=hands == 2)


def _action(rof: int, shots: int, recoil: int, readies: int = RELOAD, **more: bool) -> Gun:
    return Gun(rof=rof, shots=shots, recoil=recoil, readies=readies, load=Load(shots=shots), **more)


_SPEAR_THROW = _weapon("Spear Throwing", 0, 9, _thr(3, "imp"), flight=_flight(11, 2, 1, 1.5))
_KNIFE = (_sw(-2, "cut", 8), _thr(0, "imp", 8))
_GREAT = "Two-Handed Axe/Mace"

_DESIGNS: Mapping[str, Design] = {
    "hatchet": _weapon("Axe/Mace", 2, 7, _sw(0, "cut"), unbalanced=True),
    "axe": _weapon("Axe/Mace", 4, 12, _sw(2, "cut"), unbalanced=True),
    "small mace": _weapon("Axe/Mace", 3, 11, _sw(2, "cr"), unbalanced=True, sturdy=True),
    "mace": _weapon("Axe/Mace", 5, 12, _sw(3, "cr"), unbalanced=True, sturdy=True),
    "broadsword": _weapon("Broadsword", 3, 10, _sw(1, "cut"), _thr(1, "cr")),
    "thrusting broadsword": _weapon("Broadsword", 3, 10, _sw(1, "cut"), _thr(2, "imp")),
    "light club": _weapon("Broadsword", 3, 10, _sw(1, "cr")),
    "shortsword": _weapon("Shortsword", 2, 7, _sw(0, "cut"), _thr(0, "imp")),
    "smallsword": _weapon("Fencing", 1, 0, _thr(1, "imp", 7)),
    "rapier": _weapon("Fencing", 1.5, 0, _thr(1, "imp", 7)),
    "saber": _weapon("Fencing", 2, 7, _sw(0, "cut"), _thr(1, "imp", 8)),
    "large knife": _weapon("Knife", 1, 0, *_KNIFE, throw=_knife_throw(0, 8, -2, 5)),
    "dagger": _weapon("Knife", 0.25, 0, _thr(-1, "imp", 6), throw=_knife_throw(-1, 6, -5, 0)),
    "main-gauche": _weapon("Main-Gauche", 1, 0, *_KNIFE),
    "morningstar": _weapon("Flail", 6, 12, _sw(3, "cr"), unbalanced=True, flail=True),
    "flail": _weapon("Flail", 8, 13, _sw(4, "cr"), unbalanced=True, flail=True, two_handed=True),
    "spear": _weapon("Spear", 4, 9, replace(_thr(2, "imp"), two_hand_adds=1), throw=_SPEAR_THROW),
    "quarterstaff": _weapon("Staff", 4, 6, _sw(2, "cr"), _thr(2, "cr"), two_handed=True),
    "glaive": _weapon("Polearm", 8, 11, _sw(3, "cut"), _thr(3, "imp"), two_handed=True),
    "halberd": _weapon("Polearm", 12, 13, _sw(5, "cut"), _sw(4, "imp"), _thr(3, "imp"), two_handed=True),
    "lance": _weapon("Lance", 6, 12, _thr(3, "imp")),
    "great axe": _weapon(_GREAT, 8, 13, _sw(3, "cut"), unbalanced=True, two_handed=True),
    "maul": _weapon(_GREAT, 12, 14, _sw(4, "cr"), unbalanced=True, two_handed=True, sturdy=True),
    "greatsword": _weapon("Two-Handed Sword", 7, 12, _sw(3, "cut"), _thr(2, "cr"), two_handed=True),
    "short bow": _weapon("Bow", 2, 7, _thr(0, "imp", 9), two_handed=True, flight=_flight(12, 1, 10, 15, 2)),
    "regular bow": _weapon(
        "Bow", 2, 10, _thr(1, "imp", 10), two_handed=True, flight=_flight(13, 2, 15, 20, 2)
    ),
    "longbow": _weapon("Bow", 3, 11, _thr(2, "imp", 10), two_handed=True, flight=_flight(15, 3, 15, 20, 2)),
    "crossbow": _weapon(
        "Crossbow", 6, 7, _thr(4, "imp", 18), two_handed=True, flight=_flight(12, 4, 20, 25, 4)
    ),
    "sling": _weapon("Sling", 0.5, 0, _sw(0, "cr"), flight=_flight(12, 0, 6, 10, 2)),
    "throwing axe": _weapon("Axe Throwing", 4, 11, _sw(2, "cut"), flight=_flight(10, 2, 1, 1.5)),
    "rock": _weapon("Throwing", 0, 0, _thr(-1, "cr"), flight=_flight(12, 0, 2, 3.5)),
    "musket": _gun(_bullet(3, large_bore=True), (15, 5, 100, 1500), 13, 11, _action(1, 1, -3, 15), 2),
    "revolver": _gun(_bullet(2, -1), (10, 2, 120, 1934), 2, 8, _action(3, 6, -1, by_round=True), 1),
    "heavy pistol": _gun(_bullet(2, large_bore=True), (10, 2, 175, 1700), 2.75, 10, _action(3, 7, -2), 1),
    "pistol": _gun(_bullet(2, 2), (10, 3, 150, 1867), 2, 9, _action(3, 17, -1), 1),
    "shotgun": _gun(_bullet(4, pellets=True), (12, 5, 25, 150), 8, 12, _action(3, 5, -3, by_round=True), 2),
    "assault rifle": _gun(
        _bullet(5, 1), (12, 7, 400, 3011), 10.5, 10, _action(10, 30, -1, automatic=True), 2
    ),
}
# The reach of a swing and of a thrust, and whether it takes a Ready to change. Any other weapon has reach 1.
_REACHES: Mapping[str, tuple[tuple[int, ...], tuple[int, ...], bool]] = {
    **dict.fromkeys(("rapier", "quarterstaff"), ((1, 2), (1, 2), False)),
    **dict.fromkeys(("flail", "great axe", "maul", "spear"), ((1, 2), (1, 2), True)),
    **dict.fromkeys(("glaive", "halberd"), ((2, 3), (1, 2, 3), True)),
    "greatsword": ((1, 2), (2,), False),
    "lance": ((4,), (4,), False),
}


def _with_reach(name: str, design: Design) -> Design:
    swing, thrust, gripped = _REACHES.get(name, ((1,), (1,), False))
    strikes = tuple(replace(one, reach=swing if one.swing else thrust) for one in design.strikes)
    return replace(design, strikes=strikes, gripped=gripped)


WEAPONS: Mapping[str, Design] = {name: _with_reach(name, design) for name, design in _DESIGNS.items()}
"""B206-209. A GM may give one by name, so a released revision's figures never change."""


@cache
def stunts_of_anyone(st: int) -> tuple[Weapon, ...]:
    """Past the end of the damage table, ST counts as its last row."""
    st, bash = min(st, HIGHEST_ST), _weapon("Shield", 0, 0, _thr(0, "cr"), parries=False)
    return replace(bash.at(st, BASH), stunt="bash"), replace(WEAPONS["rock"].at(st, SNATCHED), stunt="snatch")


_LEVELS_FOR_A_POINT = {"Brawling": 10, "Karate": 5, "Boxing": 5}


def unarmed_bonus(skill: str, level: int) -> int:
    """What a skill adds to the damage of a bare-handed blow."""
    return max(level, 0) // _LEVELS_FOR_A_POINT[skill] if skill in _LEVELS_FOR_A_POINT else 0


def unarmed(dx: int, skills: Mapping[str, int], *, kick: bool) -> Design:
    """A punch or kick, at the fighter's best skill for it. Of two equal skills, the one that hits harder."""
    usable = ("Brawling", "Karate") if kick else ("Brawling", "Karate", "Boxing")
    levels = {skill: skills[skill] for skill in usable if skill in skills} | {"DX": dx}
    skill = max(levels, key=lambda name: (levels[name], unarmed_bonus(name, levels[name])))
    adds = (0 if kick else -2) + unarmed_bonus(skill, levels[skill])
    return _weapon(skill, 0, 0, _thr(adds, "cr"), kick=kick, parries=not kick)


class Material(Struct, frozen=True):
    pd: int
    dr: int
    suit_weight: int
    harness: bool = False  # a whole suit of it is a full plate harness
    pd_imp: int | None = None
    dr_imp: int | None = None
    metal: bool = True


MATERIALS: Mapping[str, Material] = {
    "padded cloth": Material(1, 1, 14, metal=False),
    "light leather": Material(1, 1, 10, metal=False),
    "heavy leather": Material(2, 2, 20, metal=False),
    "chainmail": Material(3, 4, 45, pd_imp=1, dr_imp=2),
    "scale": Material(3, 4, 50),
    "half plate": Material(4, 5, 70),
    "plate": Material(4, 6, 90, harness=True),
    "heavy plate": Material(4, 7, 110, harness=True),
}
"""B72."""

_PERCENT_OF_SUIT: Mapping[BodyPart, int] = {
    "head": 5, "torso": 50, "arms": 15, "hands": 2, "legs": 25, "feet": 3,
}  # fmt: skip
BODY_PARTS = tuple(_PERCENT_OF_SUIT)


def armor(material: str, part: BodyPart) -> Armor:
    made = MATERIALS[material]
    imp = made.dr if made.dr_imp is None else made.dr_imp
    piece = Armor(part=part, cr=made.dr, cut=made.dr, imp=imp, pd=made.pd, pd_imp=made.pd_imp, name=material)
    return replace(piece, metal=made.metal)


def share_of_suit(part: BodyPart) -> Fraction:
    return Fraction(_PERCENT_OF_SUIT[part], 100)


# PD, pounds, what pierces it, and the hits it can take (B76, B120).
_SHIELDS: Mapping[ShieldKind, tuple[int, float, int | None, int | None]] = {
    "improvised": (1, 0, 3, 10),
    "buckler": (1, 2, 5, 20),
    "small": (2, 8, 5, 30),
    "medium": (3, 15, 7, 40),
    "large": (4, 25, 9, 60),
    "force": (4, 0.5, None, None),
}
SHIELD_KINDS = tuple(_SHIELDS)
_IMPROVISED_PENALTY = -2


def shield(kind: ShieldKind, penalty: int = 0) -> Shield:
    """Only an improvised shield has a penalty."""
    pd, _, pierced_by, hits = _SHIELDS[kind]
    penalty = (penalty or _IMPROVISED_PENALTY) if kind == "improvised" else 0
    return Shield(kind=kind, pd=pd, pierced_by=pierced_by, hits=hits, penalty=penalty)


def shield_weight(kind: ShieldKind) -> Fraction:
    return Fraction(_SHIELDS[kind][1])
