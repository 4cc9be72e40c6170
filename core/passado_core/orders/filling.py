"""Filling in the parameters of an option, as the fighter's orders would."""

from collections.abc import Iterable, Iterator
from itertools import product
from typing import Any, cast

from msgspec.structs import replace

from passado_core import legal
from passado_core.orders import aiming, casting, foes, guard, gunning, stunts
from passado_core.rulebook import Choice, Maneuver, Situation, plans
from passado_core.rulebook.plans import Cast
from passado_core.rules.damage import working
from passado_core.rules.defense import choices
from passado_core.rules.fighters import guns, skills, weapons
from passado_core.rules.hexes import maneuvers
from passado_core.rules.maneuvers.attack import WILD_SWING
from passado_events import types as ev
from passado_events.sheet import Weapon
from passado_events.text import listed
from passado_projections.state import Fighter

NOTHING: ev.Parameters = ev.Parameters()

Wishes = Iterator[tuple[str, ev.Parameters | plans.Plan]]
"""Options, best first, each with some of its parameters or with a whole plan that is known to be legal."""

_BARE = plans.Plan()
_KICKER = 14


def complete(
    now: Situation, question: ev.QuestionAsked, option: str, given: ev.Parameters = NOTHING
) -> ev.Parameters | str:
    """The best legal parameters that keep those given or, if there are none, the reason."""
    if given is not NOTHING and (unreadable := legal.misshapen(given)):
        return unreadable
    choice = now.rules.choices[question.kind].get(option)
    if choice is None or question.fighter is None:
        return legal.refusal(now, question, option, given) or given
    if given.target is not None and given.target not in now.state.fighters:
        return f'no fighter has the id "{given.target}"'
    fighter = now.state.fighters[question.fighter]
    plan = fill(now, fighter, choice, given, spare_the_beaten=False)
    if isinstance(plan, str) and given.weapon is None and choice.is_a_threat:
        # Orders throw only by design, but the option is open to a person if any throw is.
        tricks = (one for one in fighter.arms.weapons.values() if one.stunt)
        usable = (one for one in tricks if not one.ranged or getattr(choice, "shoots", True))
        ways = (replace(given, weapon=one.name) for one in usable)
        others = (fill(now, fighter, choice, way, spare_the_beaten=False) for way in ways)
        plan = next((one for one in others if not isinstance(one, str)), plan)
    return plan if isinstance(plan, str) else plans.as_logged(plan)


def fill(
    now: Situation,
    fighter: Fighter,
    choice: Choice[Any],
    given: ev.Parameters,
    *,
    spare_the_beaten: bool = True,
) -> plans.Plan | str:
    """As `complete`, for parameters that are known to be well formed."""
    if choice.takes is plans.Plan and given is NOTHING:
        return legal.objection(now, fighter, choice, _BARE) or _BARE
    is_threat = choice.is_a_threat
    kept, first = plans.named(given), None
    if is_threat and len(kept) == 1 and given.weapon in fighter.arms.weapons:
        kept = {}  # every candidate is with that weapon already
    if kept and not is_threat and (why := _unwanted(choice.takes, kept)):
        return why
    for candidate in (_threats if is_threat else _others)(now, fighter, choice, given):
        try:
            plan = replace(candidate, **kept) if kept else candidate
        except TypeError:
            first = first or _unwanted(type(candidate), kept)
            continue
        if (
            spare_the_beaten
            and choice.is_at_a_foe
            and foes.is_helpless(now.state.fighters[cast(plans.AtFoe, plan).target])
        ):
            continue
        if (why := legal.objection(now, fighter, choice, plan)) is None:
            return plan
        first = first or why
    return first or "there is nothing to do it with, or nobody to do it to"


def _unwanted(shape: type[plans.Plan], kept: Iterable[str]) -> str | None:
    for name in kept:
        if name not in shape.__struct_fields__:
            return f"it takes {listed(plans.names_in(shape)) or 'no parameters'}"
    return None


def _others(
    now: Situation, fighter: Fighter, choice: Choice[Any], given: ev.Parameters
) -> Iterator[plans.Plan]:
    shape = choice.takes
    if issubclass(shape, plans.Defend):
        some = [
            (kind, plan)
            for kind, plan in choices.plain_defenses(now)
            if kind == choice.id and given.weapon in (None, plans.as_logged(plan).weapon)
        ]
        # With none open, any plan will do to have the refusal say why.
        yield guard.best(now, fighter, some)[1] if some else next(_any_values(now, fighter, choice, shape))
    elif shape is Cast:
        yield from casting.ways(now, fighter, given)
    elif shape is plans.WithWeapon and given.weapon is None:
        yield from (plans.WithWeapon(weapon.name) for weapon in worth_readying(fighter))
        yield from _any_values(now, fighter, choice, shape)
    elif choice.id == "move" and not given.target and (given.hex or given.facing):
        yield _BARE
    elif plans.named(given).keys() >= set(plans.own(shape)):
        yield plans.read(shape, given)
    elif issubclass(shape, plans.AtFoe):
        joins = choice.id in ("move", "pick")
        marks = foes.to_join(now, fighter) if joins else foes.to_grapple(now, fighter)
        for foe in [now.state.fighters[given.target]] if given.target else marks:
            if shape is plans.AtFoe:  # the usual case, and worth a short cut
                yield plans.AtFoe(foe.id)
            else:
                yield from _any_values(now, fighter, choice, shape, target=foe.id)
    else:
        yield from _any_values(now, fighter, choice, shape)


def _any_values(
    now: Situation, fighter: Fighter, choice: Choice[Any], shape: type[plans.Plan], **known: Any
) -> Iterator[plans.Plan]:
    """For parameters on which orders have no view: each value that the option offers, in its order."""
    names = [name for name in plans.own(shape) if name not in known and name != "shots"]
    for values in product(*(choice.values(now, fighter, name, None) for name in names)):
        known.update(zip(names, values, strict=True))
        yield shape(**known)


def worth_readying(fighter: Fighter) -> list[Weapon]:
    """What is held comes first, then what can be drawn, then what is dropped. In a bout, no bows."""
    order = ("main", "off", "stowed", "dropped")
    return sorted(
        (
            weapon
            for weapon in fighter.arms.weapons.values()
            if weapons.can_ready(fighter, weapon) and not guns.is_spent(fighter, weapon)
        ),
        key=lambda weapon: (
            is_slow_missile(fighter, weapon) and fighter.place.bout is not None,
            order.index(fighter.arms.grips.get(weapon.name, "stowed")),
        ),
    )


def is_slow_missile(fighter: Fighter, weapon: Weapon) -> bool:
    """Any ranged weapon but a gun that is fit to fire."""
    return weapon.ranged is not None and (weapon.gun is None or guns.cannot_fire(fighter, weapon) is not None)


def _can_hurt(weapon: Weapon, foe: Fighter) -> bool:
    mode = weapon.modes[0]
    most = working.basic(mode, 6 * mode.dice, mode.adds)
    return most > working.dr_against(working.armor_at(foe, "torso"), mode.type)


def _arms(now: Situation, fighter: Fighter) -> Iterator[Weapon]:
    if fighter.conditions and (spell := weapons.spell_in_hand(fighter)):
        yield spell
    yield from weapons.held(fighter)
    if fighter.arms.shield and (bash := stunts.bash_over_fists(fighter)):
        yield bash
    natural = [weapon for weapon in fighter.sheet.weapons if weapons.is_natural(weapon)]
    if natural and natural[0].name == "punch":
        # A kick hits harder, which is worth the risk of a fall to an expert, or where a punch is useless.
        punch, kick = natural[0], natural[-1]
        foe = now.state.fighters[fighter.place.foe] if fighter.place.foe else None
        needed = foe is not None and _can_hurt(kick, foe) and not _can_hurt(punch, foe)
        if needed or skills.of(fighter, kick.skill) >= _KICKER:
            natural.reverse()
    yield from natural


def _threats(
    now: Situation, fighter: Fighter, choice: Choice[Any], given: ev.Parameters
) -> Iterator[plans.Plan]:
    named = fighter.arms.weapons.get(given.weapon) if given.weapon else None
    gait = choice.gait if now.state.map and isinstance(choice, Maneuver) else None
    for weapon in (named,) if named else _arms(now, fighter):
        shape = choice.shape(fighter, weapon.name)
        for foe in (
            (now.state.fighters[given.target],)
            if given.target
            else foes.to_strike(now, fighter, weapon, gait)
        ):
            if shape is not plans.Strike and not issubclass(shape, plans.Strike):
                yield from _any_values(now, fighter, choice, shape, target=foe.id, weapon=weapon.name)
                continue
            plain = _plain_blow(now, fighter, choice, shape, weapon, foe, given.range)
            if now.state.map:
                plain, ways = _on_the_map(now, fighter, choice, plain, given)
                if ways:
                    yield from ways
                    continue
            ordered = fighter.orders.location if fighter.orders and now.rules.options.hit_locations else None
            mode, location, bypass = aiming.best_blow(
                now, fighter, choice.id, plain, given.location or ordered, given.mode
            )
            if location != plain.location or bypass:
                aimed = replace(plain, mode=mode, location=location, bypass=bypass)
                yield gunning.with_shots(now, fighter, aimed, given) if weapon.gun else aimed
            unaimed = plain if mode == plain.mode else replace(plain, mode=mode)
            yield gunning.with_shots(now, fighter, unaimed, given) if weapon.gun else unaimed
            if now.state.map and mode != plain.mode:  # the better blow may not have the reach
                yield plain


def _on_the_map(
    now: Situation, fighter: Fighter, choice: Choice[Any], plain: Any, given: ev.Parameters
) -> tuple[Any, list[plans.Plan]]:
    """The plain blow, in a mode that reaches and at the true range. Then any that leave no aim open."""
    plain = replace(plain, hex=given.hex, facing=given.facing, after=given.after)
    modes = range(1, len(fighter.arms.weapons[plain.weapon].modes) + 1)
    for way in (replace(plain, mode=mode) for mode in modes if given.mode in (None, mode)):
        if not isinstance(poised := now.rules.ground.poised(now, fighter, choice, way), str):
            if isinstance(way, plans.Shot) and not given.range:
                return replace(
                    way, range=now.rules.ground.distance(now, poised, now.state.fighters[way.target])
                ), []
            return way, [replace(way, location=maneuvers.blind_aim(now))] if choice.id == WILD_SWING else []
    return plain, [plain]


def _plain_blow(
    now: Situation,
    fighter: Fighter,
    choice: Choice[Any],
    shape: type[plans.Strike],
    weapon: Weapon,
    foe: Fighter,
    yards: int | None,
) -> Any:
    if shape is plans.Strike:  # the usual case, and worth a short cut
        return plans.Strike(foe.id, weapon.name, 1, "torso", 0)
    known: dict[str, object] = {
        "target": foe.id,
        "weapon": weapon.name,
        "mode": 1,
        "location": "torso",
        "bypass": 0,
    }
    if weapon.ranged and issubclass(shape, plans.Shot):
        distance = now.rules.ground.distance(now, fighter, foe)
        known["range"] = yards or max(min(distance, weapon.ranged.max_range), 1)
    return next(_any_values(now, fighter, choice, shape, **known))
