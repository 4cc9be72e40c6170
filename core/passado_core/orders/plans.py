"""Filling in the parameters of an option, as the fighter's orders would."""

from collections.abc import Iterator, Mapping
from functools import lru_cache

from msgspec.structs import asdict, replace

from passado_core import legal
from passado_core.orders import aiming, guard
from passado_core.rules import attack, bouts, damage, defense, engagement, fighters, weapons
from passado_core.rules.attack import STYLES
from passado_events import types as ev
from passado_events.sheet import Weapon
from passado_projections.state import Fighter, State

NOTHING: ev.Parameters = ev.Parameters()

_KICKER = 14


def complete(
    state: State, question: ev.QuestionAsked, option: str, given: ev.Parameters = NOTHING
) -> ev.Parameters | str:
    """The best legal parameters that keep those given or, if there are none, the reason."""
    unreadable = given is not NOTHING and legal.misshapen(given)
    return unreadable or fill(state, question, option, given)


def fill(state: State, question: ev.QuestionAsked, option: str, given: ev.Parameters) -> ev.Parameters | str:
    """As `complete`, for parameters that are known to be well formed."""
    kept, first = _filled_in(given), None
    if given.mode and legal.refusal(state, question, option, given) is None:
        return given  # nothing was left to choose
    for candidate in _candidates(state, question, option, given):
        plan = replace(candidate, **kept) if kept else candidate
        why = legal.refusal(state, question, option, plan)
        if why is None:
            return plan
        first = first or why
    return first or "he has nothing to do it with, or nobody to do it to"


@lru_cache(maxsize=1024)
def _filled_in(given: ev.Parameters) -> Mapping[str, object]:
    return {name: value for name, value in asdict(given).items() if value is not None}


def _candidates(
    state: State, question: ev.QuestionAsked, option: str, given: ev.Parameters
) -> Iterator[ev.Parameters]:
    names = legal.takes(state, question, option)
    if not names or question.fighter is None or (given.target and given.target not in state.fighters):
        yield ev.Parameters(**dict.fromkeys(names, given.target))
        return
    fighter = state.fighters[question.fighter]
    if question.kind == "defense":
        yield from _defenses(state, fighter, option, given)
    elif option == "ready":
        yield from (ev.Parameters(weapon=weapon.name) for weapon in worth_readying(fighter))
    elif option == "change-position":
        yield from (ev.Parameters(posture=posture) for posture in ("standing", "kneeling", "lying"))
    elif option in ("pick", "move"):
        yield from (ev.Parameters(target=foe.id) for foe in _foes_to_join(state, fighter))
    else:
        yield from _attacks(state, fighter, option, given)


def _defenses(state: State, fighter: Fighter, option: str, given: ev.Parameters) -> Iterator[ev.Parameters]:
    blow = state.blows[-1]
    some = [
        (kind, how)
        for kind, how in defense.plain_defenses(state, blow)
        if kind == option and given.weapon in (None, how.weapon)
    ]
    if some:
        yield guard.flourish(state, fighter, blow, *guard.best(state, fighter, some))
    else:  # only so that the refusal can say why
        weapon = defense.parrying_arms(fighter)[0] if option == "parry" else None
        yield ev.Parameters(weapon=weapon, retreat=False, acrobatic=False if option == "dodge" else None)


def worth_readying(fighter: Fighter) -> list[Weapon]:
    """What he holds comes first, then what he can draw, then what he must pick up. In a bout, no missiles."""
    order = ("main", "off", "stowed", "dropped")
    return sorted(
        (weapon for weapon in fighter.sheet.weapons if weapons.can_ready(fighter, weapon)),
        key=lambda weapon: (
            weapon.ranged is not None and fighter.bout is not None,
            order.index(fighter.grips.get(weapon.name, "stowed")),
        ),
    )


def injury_seen(fighter: Fighter) -> int:
    return sum(fighter.wounds.values())


def _ordered_foe(state: State, fighter: Fighter) -> Fighter | None:
    foe = state.fighters.get(fighter.orders.target or "") if fighter.orders else None
    return foe if foe and not foe.out else None


def _foes_to_join(state: State, fighter: Fighter) -> list[Fighter]:
    """A foe whom nobody holds comes first. After that he gangs up on the worst hurt."""
    ordered = _ordered_foe(state, fighter)
    return sorted(
        engagement.enemies(state, fighter),
        key=lambda foe: (
            foe is not ordered,
            foe.bout is not None,
            bouts.in_lull(state, foe),
            len(foe.attackers) >= 3,
            -injury_seen(foe),
            len(foe.attackers),
        ),
    )


def _foes_to_strike(state: State, fighter: Fighter, weapon: Weapon) -> Iterator[Fighter]:
    ordered = _ordered_foe(state, fighter)
    if fighter.bout is not None:
        if ordered and ordered.bout == fighter.bout:
            yield ordered
        if fighter.foe:
            yield state.fighters[fighter.foe]
        members = bouts.members(state, state.bouts[fighter.bout])
        yield from (member for member in members if member.side != fighter.side)
    elif weapon.ranged:
        aim = fighter.conditions.get("aiming")
        yield from sorted(
            engagement.enemies(state, fighter),
            key=lambda foe: (not (aim and aim.foe == foe.id), foe is not ordered, -injury_seen(foe)),
        )
    else:
        yield from _foes_to_join(state, fighter)


def _can_hurt(weapon: Weapon, foe: Fighter) -> bool:
    mode = weapon.modes[0]
    most = damage.basic(mode, 6 * mode.dice, mode.adds)
    return most > damage.dr_against(damage.armor_at(foe, "torso"), mode.type)


def _arms(state: State, fighter: Fighter) -> Iterator[Weapon]:
    yield from weapons.held(fighter)
    natural = [weapon for weapon in fighter.sheet.weapons if weapons.is_natural(weapon)]
    if natural and natural[0].name == "punch":
        # A kick hits harder, which is worth the risk of a fall to an expert, or where a punch is useless.
        punch, kick, foe = natural[0], natural[-1], state.fighters.get(fighter.foe or "")
        needed = foe is not None and _can_hurt(kick, foe) and not _can_hurt(punch, foe)
        if needed or fighters.skill(fighter, kick.skill) >= _KICKER:
            natural.reverse()
    yield from natural


def _attacks(state: State, fighter: Fighter, option: str, given: ev.Parameters) -> Iterator[ev.Parameters]:
    named = fighter.weapons.get(given.weapon or "")
    for weapon in (named,) if named else _arms(state, fighter):
        foes = (state.fighters[given.target],) if given.target else _foes_to_strike(state, fighter, weapon)
        for foe in foes:
            plan = ev.Parameters(target=foe.id, weapon=weapon.name)
            if option.startswith("cautious"):
                plan = replace(plan, guard="bonus")
            if option == "aim" or not STYLES[option].blows:
                yield plan
            else:
                yield from _blows(state, fighter, option, weapon, foe, plan, given)


def _blows(
    state: State,
    fighter: Fighter,
    option: str,
    weapon: Weapon,
    foe: Fighter,
    plan: ev.Parameters,
    given: ev.Parameters,
) -> Iterator[ev.Parameters]:
    yards = None
    if weapon.ranged and option == "attack":
        usual = state.opened.range if fighter.bout is None else 1
        yards = given.range or max(min(usual, weapon.ranged.max_range), 1)
    plain = replace(plan, mode=1, location="torso", bypass=0, range=yards)
    skill = attack.to_strike(state, fighter, option, plain).target
    ordered = fighter.orders.location if fighter.orders and state.options.hit_locations else None
    mode, location, bypass = aiming.best_blow(
        state, weapon, foe, skill, given.location or ordered, given.mode
    )
    yield replace(plain, mode=mode, location=location, bypass=bypass)
    yield replace(plain, mode=mode)
