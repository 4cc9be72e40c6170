"""Skills, and the defaults of those a fighter lacks (B48-52)."""

from collections.abc import Mapping

from passado_events.sheet import Sheet, ShieldKind
from passado_projections.state import Fighter

HIGHEST_ATTRIBUTE = 20  # for defaults
UNARMED = ("Brawling", "Karate", "Judo", "Boxing")

_DX_DEFAULTS = {
    **dict.fromkeys(("Knife", "Blackjack", "Crossbow", "Guns", "Shield", "Buckler"), -4),
    **dict.fromkeys(("Axe Throwing", "Knife Throwing", "Spear Throwing", "Thrown Weapon"), -4),
    **dict.fromkeys(("Axe/Mace", "Two-Handed Axe/Mace", "Polearm", "Fencing", "Two-Handed Sword"), -5),
    **dict.fromkeys(("Main-Gauche", "Broadsword", "Shortsword", "Spear", "Staff"), -5),
    **dict.fromkeys(("Flail", "Bow", "Sling", "Lance"), -6),
    **dict.fromkeys(("Throwing", "Spell Throwing"), -3),
}
LATER_DEFAULTS = ("Guns", "Throwing", "Spell Throwing")  # which rules revision 1 does not have
_KINDRED = {
    "Shield": "Buckler", "Buckler": "Shield", "Broadsword": "Shortsword", "Shortsword": "Broadsword",
    "Spear": "Staff", "Staff": "Spear",
}  # fmt: skip

FAST_DRAWS = {
    "Fast-Draw (Arrow)": ("Bow", "Crossbow"),
    "Fast-Draw (Blackjack)": ("Blackjack",),
    "Fast-Draw (Knife)": ("Knife", "Main-Gauche", "Knife Throwing"),
    "Fast-Draw (Long Arm)": (),  # any gun for two hands
    "Fast-Draw (Pistol)": (),  # any other gun
    "Fast-Draw (Sword)": ("Broadsword", "Shortsword", "Fencing"),
    "Fast-Draw (Two-Handed Sword)": ("Two-Handed Sword",),
}
"""Each specialty, and the skills of the weapons that it serves."""

PLAYED = (
    *_DX_DEFAULTS,
    *UNARMED,
    "Dodge",
    "Acrobatics",
    "Tactics",
    "Strategy",
    "Wrestling",
    "Fast-Draw",
    *FAST_DRAWS,
)
"""The skills that the rules look up, spelled as a sheet must spell them."""


def for_shield(kind: ShieldKind) -> str:
    return "Buckler" if kind == "buckler" else "Shield"


def default(sheet: Sheet, known: Mapping[str, int], skill: str) -> tuple[int, str] | None:
    """The best default for a skill that is not in `known`, and where it comes from. None if it has none."""
    if skill == "Tactics":
        best, kindred, gap = (min(sheet.iq, HIGHEST_ATTRIBUTE) - 6, "IQ-6"), "Strategy", 6
    elif skill in _DX_DEFAULTS:
        penalty = _DX_DEFAULTS[skill]
        best = (min(sheet.dx, HIGHEST_ATTRIBUTE) + penalty, f"DX{penalty}")
        kindred, gap = ("Throwing", 0) if skill == "Spell Throwing" else (_KINDRED.get(skill, ""), 2)
    else:
        return None
    if kindred in known and known[kindred] - gap > best[0]:
        return known[kindred] - gap, f"{kindred}-{gap}" if gap else kindred
    return best


def level(sheet: Sheet, known: Mapping[str, int], skill: str) -> int:
    """What is rolled against. "DX", and a skill with no default, are plain DX."""
    if skill in known:
        return known[skill]
    found = default(sheet, known, skill)
    return found[0] if found else sheet.dx


def of(fighter: Fighter, skill: str) -> int:
    known = fighter.skills
    return known[skill] if skill in known else level(fighter.sheet, known, skill)
