"""Whom to go for. Orders leave the beaten alone, so those come last, for a person who asks for the option."""

from collections.abc import Iterator
from itertools import islice

from passado_core.encounter import MOST_FIGHTERS
from passado_core.rulebook import Situation
from passado_core.rulebook.choices import Gait
from passado_core.rules.hexes import standing
from passado_core.rules.pacing import bouts
from passado_events.sheet import JUDO_THROW, Weapon
from passado_projections.state import Fighter

_CONSIDERED = 6  # of the nearest foes on a map
_AT_HAND = 2  # hexes

_Tiers = dict[int, list[Fighter]]
"""Foes by their drawbacks, of which each outweighs all the lesser ones together. Of a hundred foes only the
best few are ever tried, so a tier is sorted only when it is reached."""


def is_helpless(foe: Fighter) -> bool:
    return foe.beaten or "pinned" in foe.conditions


def _ordered(now: Situation, fighter: Fighter) -> Fighter | None:
    foe = now.state.fighters.get(fighter.orders.target) if fighter.orders and fighter.orders.target else None
    return foe if foe and not foe.beaten else None


def to_join(now: Situation, fighter: Fighter) -> Iterator[Fighter]:
    """A foe whom nobody holds comes first. After that, they gang up on the worst hurt."""
    if now.state.map:
        yield from _nearest_first(now, fighter, standing.foes_within(now, fighter))
        return
    ordered, way = _ordered(now, fighter), fighter.conditions.get("approaching")
    tiers: _Tiers = {}
    for foe in now.enemies(fighter):
        drawbacks = (
            64 * foe.beaten
            + 32 * (foe is not ordered)
            + 16 * (way is not None and way.foe != foe.id)
            + 8 * _is_close(now, foe)
            + 4 * (foe.place.bout is not None)
            + 2 * bouts.in_lull(now.state, foe)
            + (len(foe.place.attackers) >= 3)
        )
        _add(tiers, drawbacks, foe)
    for drawbacks in sorted(tiers):
        yield from sorted(tiers[drawbacks], key=_worst_hurt_and_least_beset)


def _worst_hurt_and_least_beset(foe: Fighter) -> int:
    return len(foe.place.attackers) - MOST_FIGHTERS * foe.body.injury


def _to_shoot(now: Situation, fighter: Fighter) -> Iterator[Fighter]:
    ordered, aim = _ordered(now, fighter), fighter.conditions.get("aiming")
    tiers: _Tiers = {}
    for foe in now.enemies(fighter):
        drawbacks = (
            8 * foe.beaten
            + 4 * _is_close(now, foe)  # a miss might hit a friend
            + 2 * (aim is None or aim.foe != foe.id)
            + (foe is not ordered)
        )
        _add(tiers, drawbacks, foe)
    for drawbacks in sorted(tiers):
        yield from sorted(tiers[drawbacks], key=lambda foe: -foe.body.injury)


def _add(tiers: _Tiers, drawbacks: int, foe: Fighter) -> None:
    if drawbacks in tiers:
        tiers[drawbacks].append(foe)
    else:
        tiers[drawbacks] = [foe]


def _is_close(now: Situation, foe: Fighter) -> bool:
    return bool(now.state.close) and "close" in foe.conditions


def to_grapple(now: Situation, fighter: Fighter) -> list[Fighter]:
    """For any technique: as for a blow, and then those whom only a slam could reach."""
    return list(
        {foe.id: foe for foe in (*to_strike(now, fighter, JUDO_THROW), *to_join(now, fighter))}.values()
    )


def to_strike(
    now: Situation, fighter: Fighter, weapon: Weapon, gait: Gait | None = "step"
) -> Iterator[Fighter]:
    ordered, place = _ordered(now, fighter), fighter.place
    if now.state.map:
        ground = now.rules.ground
        near = (
            standing.foes_within(now, fighter) if weapon.ranged else ground.marks(now, fighter, weapon, gait)
        )
        best = _clearest_first(now, fighter, near) if weapon.ranged else _nearest_first(now, fighter, near)
        yield from best or islice(to_join(now, fighter), 1)
    elif place.bout is not None:
        if ordered and ordered.place.bout == place.bout:
            yield ordered
        if place.foe and not (faced := now.state.fighters[place.foe]).beaten:
            yield faced
        yield from sorted(bouts.opponents(now.state, fighter), key=lambda foe: foe.beaten)
        if weapon.ranged:
            yield from (foe for foe in now.enemies(fighter) if foe.beaten)
    elif weapon.ranged:
        yield from _to_shoot(now, fighter)
    else:
        yield from to_join(now, fighter)


def _nearest_first(now: Situation, fighter: Fighter, near: list[Fighter]) -> list[Fighter]:
    """On a map, of foes who are in order of distance. A foe a step away counts for as much as one beside."""
    ordered, place = _ordered(now, fighter), fighter.place
    wanted = [one for one in near if one is ordered or one.id == place.quarry]
    return sorted(
        {one.id: one for one in (*near[:_CONSIDERED], *wanted)}.values(),
        key=lambda foe: (
            foe.beaten,
            foe is not ordered,
            standing.apart(fighter, foe) > _AT_HAND,
            foe.id != place.foe,
            foe.id != place.quarry,
        ),
    )


def _clearest_first(now: Situation, fighter: Fighter, near: list[Fighter]) -> list[Fighter]:
    ordered, aim = _ordered(now, fighter), fighter.conditions.get("aiming")
    wanted = [one for one in near if one is ordered or (aim and aim.foe == one.id)]
    return sorted(
        {one.id: one for one in (*near[:_CONSIDERED], *wanted)}.values(),
        key=lambda foe: (
            foe.beaten,
            risks_a_friend(now, fighter, foe),
            not (aim and aim.foe == foe.id),
            foe is not ordered,
        ),
    )


def risks_a_friend(now: Situation, shooter: Fighter, foe: Fighter) -> bool:
    in_line = now.rules.ground.in_the_line(now, shooter, foe)
    return "close" in foe.conditions or any(one.side == shooter.side for one in in_line)
