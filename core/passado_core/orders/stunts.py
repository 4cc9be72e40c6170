"""When to throw, bash, draw fast or use the off hand."""

from collections.abc import Iterator

from passado_core.orders import foes
from passado_core.rulebook import Situation, plans
from passado_core.rules.fighters import skills, weapons
from passado_core.rules.maneuvers import attack, fast_draw, off_hand
from passado_events import types as ev
from passado_events.sheet import BASH, SNATCHED, Weapon
from passado_projections.state import Fighter

_Wishes = Iterator[tuple[str, ev.Parameters]]

_FAIR_CHANCE = 10  # the least target at which a throw is worth the turn, or the off hand a weapon
_QUICK = 11  # below this an arrow is lost as often as a turn is saved
_HARDER = 2  # what a bash's two more points of damage are worth, in skill
_THROWING = frozenset(("Knife Throwing", "Spear Throwing", "Throwing"))


def bash_over_fists(fighter: Fighter) -> Weapon | None:
    """The bash, for one whose other choice is a punch that is not much surer."""
    bash, punch = fighter.arms.weapons.get(BASH), fighter.arms.weapons.get("punch")
    if not (bash and bash.stunt and punch) or weapons.is_natural(fighter.sheet.weapons[0]):
        return None
    return bash if skills.of(fighter, bash.skill) + _HARDER >= skills.of(fighter, punch.skill) else None


def drawing(fighter: Fighter, weapon: Weapon) -> _Wishes:
    """Ready, or Fast-Draw if that is likely to gain time."""
    chosen = ev.Parameters(weapon=weapon.name)
    skill = fast_draw.skill_for(fighter, weapon)
    if skill and (weapon is not fighter.arms.main or fighter.skills[skill] >= _QUICK):
        yield "fast-draw", chosen
    yield "ready", chosen


def rearming(now: Situation, fighter: Fighter) -> _Wishes:
    """For one with nothing to draw: what they threw, or else a weapon for the hand that still works."""
    if not now.rules.revision.has_stunts or fighter.arms.off:
        return
    penalty = 0 if fighter.sheet.ambidextrous else off_hand.PENALTY
    for weapon in weapons.carried(fighter):
        if not weapon.ranged:
            yield "ready", ev.Parameters(weapon=weapon.name)
            if skills.of(fighter, weapon.skill) + penalty >= _FAIR_CHANCE:
                yield "ready-off-hand", ev.Parameters(weapon=weapon.name)


def is_a_wrestler(fighter: Fighter) -> bool:
    """Bare-handed, and at least as good at holds as at blows."""
    known = fighter.skills
    if fighter.arms.main or not ("Wrestling" in known or "Judo" in known):
        return False
    blows = (skills.of(fighter, one.skill) for one in fighter.sheet.weapons if weapons.is_natural(one))
    return max(known.get("Wrestling", 0), known.get("Judo", 0)) >= max(blows, default=0)


def is_thrower(fighter: Fighter) -> bool:
    return not _THROWING.isdisjoint(fighter.skills)


def throwing(now: Situation, fighter: Fighter) -> _Wishes:
    """A trained throw with a fair chance, of something that can be spared. In a bout it must beat a blow."""
    for throw in _to_spare(fighter):
        foe = next(foes.to_strike(now, fighter, throw), None)
        if foe is None or foe.beaten or throw.ranged is None:
            continue
        yards = max(now.rules.ground.distance(now, fighter, foe), 1)
        shot = plans.Shot(foe.id, throw.name, 1, "torso", 0, yards)
        least = _FAIR_CHANCE if fighter.place.bout is None else max(_melee_skill(fighter) + 2, _FAIR_CHANCE)
        if yards <= throw.ranged.max_range and attack.to_strike(now, fighter, "attack", shot).target >= least:
            yield "attack", ev.Parameters(target=foe.id, weapon=throw.name)
    if fighter.place.rank == "back" and fighter.place.bout is None:
        yield "ready", ev.Parameters(weapon=SNATCHED)  # legal only once the last has been thrown


def _to_spare(fighter: Fighter) -> Iterator[Weapon]:
    grips = fighter.arms.grips
    in_reserve = any(
        not one.ranged and grips.get(one.name, "stowed") == "stowed" for one in weapons.carried(fighter)
    )
    for one in fighter.arms.weapons.values():
        spare = in_reserve if one.of else one.stunt == "snatch" and fighter.arms.main is None
        if spare and one.skill in fighter.skills and weapons.is_ready(fighter, one):
            yield one


def _melee_skill(fighter: Fighter) -> int:
    return skills.of(fighter, (fighter.arms.main or fighter.sheet.weapons[0]).skill)
