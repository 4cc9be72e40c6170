"""Dodge, Parry and Block: which are open to a defender, and what each needs, house or classic."""

from collections.abc import Iterator

from passado_core.rules import fighters, locations, rolls, skills, weapons
from passado_core.rules.rolls import Attempt
from passado_events import types as ev
from passado_events.rolls import Modifier
from passado_events.sheet import Shield, Weapon
from passado_projections.state import Blow, Fighter, State

HANDS = "hands"
"""What he parries with when he holds no weapon."""

_PARRY_WEAPON = {"small": -4, "polearm": -3, "fencing": 0, "staff": 0, "unarmed": -1, "other": -2}
_SHIELD_SIZE = {"force": 1, "large": 1, "medium": 0, "small": -1, "buckler": -2, "improvised": 0}
_CLASSIC_TWO_THIRDS = frozenset(("Fencing", "Main-Gauche", "Staff", *skills.UNARMED))
_BLOCK_AND_DODGE = (
    ("block", ev.Parameters(retreat=False)),
    ("dodge", ev.Parameters(retreat=False, acrobatic=False)),
)

_Base = tuple[str, int, list[Modifier]]


def is_missile(blow: Blow) -> bool:
    return blow.weapon is not None and blow.weapon.ranged is not None


def _is_thrown(blow: Blow) -> bool:
    return blow.weapon is not None and blow.weapon.ranged is not None and blow.weapon.ranged.thrown


def _is_flail(blow: Blow) -> bool:
    return blow.weapon is not None and blow.weapon.flail


def may_try_twice(state: State, defender: Fighter, blow: Blow) -> bool:
    return defender.guard == "double" or _is_all_out(state, defender, blow)


def _is_all_out(state: State, defender: Fighter, blow: Blow) -> bool:
    if defender.maneuver != "all-out-defense":
        return False
    edge = rolls.live_edge(state, defender)
    return not (edge and edge.decisive and edge.fighter == blow.fighter)


def parrying_arms(defender: Fighter) -> list[str]:
    return [weapon.name for weapon in weapons.held(defender)] or [HANDS]


def refusal(state: State, blow: Blow, defense: str, how: ev.Parameters) -> str | None:
    """Why he cannot defend so, or None if he can."""
    defender = state.fighters[blow.target]
    if defender.out:
        return "he is out of the fight"
    if defender.maneuver.startswith("all-out:"):
        return "an All-Out Attack leaves no defense"
    if blow.arc == "rear":
        return "there is no defense against a blow from the rear"
    if blow.defenses and blow.defenses[0].defense == defense:
        return "a second defense must be a different one"
    if how.retreat and (why := _cannot_retreat(state, defender, blow)):
        return why
    if defense == "parry":
        return _cannot_parry(state, defender, blow, how.weapon or "")
    if defense == "block":
        return _cannot_block(state, defender, blow)
    if how.acrobatic and "Acrobatics" not in defender.skills:
        return "an acrobatic dodge needs the Acrobatics skill"
    if how.acrobatic and "acrobatics" in defender.defended and blow.acrobatics is None:
        return "he has had this turn's acrobatic dodge"
    return None


def _cannot_retreat(state: State, defender: Fighter, blow: Blow) -> str | None:
    if not state.options.retreat:
        return "this table plays without retreats"
    if "retreat" in defender.defended:
        return "he has already retreated this turn"
    if blow.hazard or is_missile(blow):
        return "a retreat helps only against a melee attack"
    if defender.conditions and (fighters.is_stunned(defender) or fighters.posture(defender) != "standing"):
        return "he must be standing, and not stunned, to retreat"
    return None


def _cannot_block(state: State, defender: Fighter, blow: Blow) -> str | None:
    if weapons.shield_in_use(defender) is None:
        return "he has no shield in use"
    if "shield-unready" in defender.conditions:
        return "his shield is not ready"
    if blow.arc == "weapon-side":
        return "a shield does not cover the weapon side"
    if blow.arc != "front" and is_missile(blow) and not _is_thrown(blow):
        return "a missile can be blocked only from the front"
    if defender.defended.count("block") > _is_all_out(state, defender, blow):
        return "he has no block left this turn"
    return None


def _cannot_parry(state: State, defender: Fighter, blow: Blow, name: str) -> str | None:
    if blow.hazard or (is_missile(blow) and not _is_thrown(blow)):
        return "it cannot be parried"
    if name not in parrying_arms(defender):
        return f"he is not holding {name}"
    each = 2 if _is_all_out(state, defender, blow) else 1
    weapon = _parrying_weapon(defender, name)
    if weapon is None:
        first = defender.sheet.weapons[0]
        if weapons.is_natural(first) and not first.parries:
            return "he has nothing to parry with"
        left = each * (weapons.has_weapon_arm(defender) + weapons.second_hand_is_free(defender))
    elif not weapon.parries:
        return f"his {name} cannot parry"
    elif defender.readies[name]:
        return f"his {name} is not ready"
    else:
        left = 2 if weapon.parry_class == "fencing" else each
    if blow.arc == "shield-side" and not (weapon and weapon.two_handed):
        return "only a two-handed weapon parries on the shield side"
    if defender.parried.count(weapon.name if weapon else None) >= left:
        return f"he has no parry left with his {name} this turn"
    return None


def _parrying_weapon(defender: Fighter, name: str) -> Weapon | None:
    return defender.weapons[name] if defender.main or defender.off else None


def to_defend(state: State, blow: Blow, defense: str, how: ev.Parameters) -> Attempt:
    defender = state.fighters[blow.target]
    classic = state.options.defense == "classic"
    if defense == "dodge":
        skill, base, modifiers = _dodge(defender, blow, classic)
    elif defense == "block":
        skill, base, modifiers = _block(defender, blow, classic)
    else:
        skill, base, modifiers = _parry(defender, blow, _parrying_weapon(defender, how.weapon or ""), classic)
    if blow.arc != "front" and (classic or defense != "block"):
        modifiers.append(Modifier("side", -2))
    if classic:
        modifiers.append(Modifier("passive-defense", passive_defense(defender, blow)))
    else:
        modifiers += _burdens(state, defender)
    modifiers += _on_every_defense(state, defender, blow)
    if how.retreat:
        modifiers.append(Modifier("retreat", 3))
    return rolls.attempt(state, defender, "defense", skill, base, modifiers)


def _dodge(defender: Fighter, blow: Blow, classic: bool) -> _Base:
    skill, base = ("Move", fighters.full_move(defender)) if classic else ("DX-4", defender.sheet.dx - 4)
    if not classic and defender.skills.get("Dodge", base) > base:
        skill, base = "Dodge", defender.skills["Dodge"]
    modifiers = []
    if fighters.is_reeling(defender) and base > 0:
        modifiers.append(Modifier("reeling", base // 2 - base))
    if blow.acrobatics is not None:
        modifiers.append(Modifier("acrobatic", 1 if blow.acrobatics else -2))
    if "Boxing" in defender.skills and _is_thrust_or_bare(blow):
        modifiers.append(Modifier("boxing", defender.skills["Boxing"] // 8))
    return skill, base, modifiers


def _is_thrust_or_bare(blow: Blow) -> bool:
    if blow.weapon is None or blow.mode is None or blow.weapon.ranged:
        return False
    return not blow.mode.swing or weapons.is_natural(blow.weapon)


def _block(defender: Fighter, blow: Blow, classic: bool) -> _Base:
    shield = defender.shield
    assert shield is not None
    skill = skills.for_shield(shield.kind)
    level = fighters.skill(defender, skill)
    if classic:
        return skill, level // 2, [Modifier("flail", -2)] if _is_flail(blow) else []
    size = _SHIELD_SIZE[shield.kind] + shield.penalty
    if skill == "Buckler" and "Shield" in defender.skills:
        by_shield = defender.skills["Shield"] - 4
        if by_shield > level + size or (by_shield == level + size and skill not in defender.skills):
            skill, level, size = "Shield", defender.skills["Shield"], -4
    return skill, level, [Modifier("shield-size", size), Modifier("flail", -4 * _is_flail(blow))]


def _parry(defender: Fighter, blow: Blow, weapon: Weapon | None, classic: bool) -> _Base:
    if weapon:
        skill = weapon.skill
        base, penalty = _parry_figures(defender, blow, weapon, skill, classic)
    else:
        known = [name for name in skills.UNARMED if name in defender.skills]
        figures = {name: _parry_figures(defender, blow, None, name, classic) for name in (*known, "DX")}
        skill = max(figures, key=lambda name: sum(figures[name]))
        base, penalty = figures[skill]
    modifiers = [Modifier("parry-weapon", penalty)]
    if _is_flail(blow):
        modifiers.append(Modifier("flail", -4))
    if blow.weapon and _is_thrown(blow):
        modifiers.append(Modifier("thrown", -2 if blow.weapon.parry_class == "small" else -1))
    if classic and (shield := weapons.shield_in_use(defender)) and shield.kind == "large":
        modifiers.append(Modifier("large-shield", -1))
    return skill, base, modifiers


def _parry_figures(
    defender: Fighter, blow: Blow, weapon: Weapon | None, skill: str, classic: bool
) -> tuple[int, int]:
    """The base, and the `parry-weapon` modifier."""
    level = fighters.skill(defender, skill)
    if classic:
        base = level * 2 // 3 if skill in _CLASSIC_TWO_THIRDS else level // 2
        if weapon:
            return base, -1 if weapon.parry_class == "small" else 0
        swung = blow.weapon and blow.mode and blow.mode.swing and not weapons.is_natural(blow.weapon)
        return base, -3 if swung and skill not in ("Judo", "Karate") else 0
    if weapon is None:
        return level, _PARRY_WEAPON["unarmed" if skill in skills.UNARMED else "other"]
    if weapon.parry_class == "small" and skill == "Main-Gauche":
        return level, 0
    if weapon.parry_class == "staff" and not (weapon.two_handed or weapons.second_hand_is_free(defender)):
        return level, _PARRY_WEAPON["other"]
    return level, _PARRY_WEAPON[weapon.parry_class]


def wounded(state: State, fighter: Fighter) -> int:
    wounds = fighter.wounds
    return wounds.get(state.round, 0) + wounds.get(state.round - 1, 0) if wounds else 0


def _burdens(state: State, defender: Fighter) -> Iterator[Modifier]:
    if defender.sheet.encumbrance:
        yield Modifier("encumbrance", -2 * defender.sheet.encumbrance)
    if lost := wounded(state, defender):
        yield Modifier("wounded", -lost)


def _on_every_defense(state: State, defender: Fighter, blow: Blow) -> Iterator[Modifier]:
    if defender.sheet.combat_reflexes:
        yield Modifier("combat-reflexes", 1)
    if conditions := defender.conditions:
        if fighters.is_stunned(defender):
            yield Modifier("stunned", -4)
        if "lying" in conditions or "kneeling" in conditions:
            yield Modifier("posture", -3 if "lying" in conditions else -2)
        if "off-balance" in conditions:
            yield Modifier("off-balance", -2)
        yield from fighters.combat_modifiers(defender, defense=True)
    if defender.guard:
        yield Modifier("cautious", 1 if defender.guard == "bonus" else -2)
    elif defender.maneuver.startswith("committed"):
        yield Modifier("committed", -2)
    if blow.maneuver == "committed:defense":
        yield Modifier("committed-foe", -1)
    if blow.hazard:
        yield Modifier("gm", blow.hazard.modifier)
    elif blow.fighter and (feint := state.fighters[blow.fighter].feint) and feint.target == defender.id:
        yield Modifier("feint", -feint.penalty)
    if state.length > 1:
        yield Modifier("dilation", 1 - state.length.bit_length())


def covering_shield(defender: Fighter, blow: Blow) -> Shield | None:
    return weapons.shield_in_use(defender) if blow.arc in ("front", "shield-side") else None


def passive_defense(defender: Fighter, blow: Blow) -> int:
    part = locations.PLACES["torso" if blow.location == "random" else blow.location].part
    total = 0
    if part and (piece := defender.armor.get(part)):
        struck = blow.mode or blow.hazard
        total = piece.pd_imp if struck and struck.type == "imp" and piece.pd_imp is not None else piece.pd
    shield = covering_shield(defender, blow)
    return total + (shield.pd if shield else 0)


def to_trust_armor(state: State, blow: Blow) -> Attempt | None:
    """The classic roll against passive defense alone, if he has one."""
    pd = passive_defense(state.fighters[blow.target], blow) if state.options.defense == "classic" else 0
    return Attempt(None, "PD", pd, (), pd) if pd > 0 else None


def judge(total: int, target: int, to_beat: int, *, glancing: bool) -> ev.DefenseResult:
    if rolls.succeeds(total, target - to_beat):
        return "defended"
    return "glancing" if glancing and rolls.fails_by_one(total, target - to_beat) else "failed"


def plain_defenses(state: State, blow: Blow) -> Iterator[tuple[str, ev.Parameters]]:
    """Each defense open to him, with no retreat or acrobatics."""
    candidates = [
        ("parry", ev.Parameters(weapon=name, retreat=False))
        for name in parrying_arms(state.fighters[blow.target])
    ]
    for defense, how in (*candidates, *_BLOCK_AND_DODGE):
        if refusal(state, blow, defense, how) is None:
            yield defense, how
