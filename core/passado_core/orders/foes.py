"""Whom to go for. Orders leave the beaten alone, so those come last, for a person who asks for the option."""

from collections.abc import Iterator
from itertools import islice

from passado_core.encounter import MOST_FIGHTERS
from passado_core.rulebook import Situation
from passado_core.rulebook.choices import Gait
from passado_core.rules.hexes import standing
from passado_core.rules.pacing import bouts
from passado_events.sheet import JUDO_THROW, Weapon
from passado_projections.state import Fighter, Held

_CONSIDERED = 6  # of the nearest foes on a map
_AT_HAND = 2  # hexes
_TIER_BITS = 48  # so that no wound outweighs the least drawback


def is_helpless(foe: Fighter) -> bool:
    return foe.beaten or "pinned" in foe.conditions


def _ordered(now: Situation, fighter: Fighter) -> Fighter | None:
    foe = now.state.fighters.get(fighter.orders.target) if fighter.orders and fighter.orders.target else None
    return foe if foe and not foe.beaten else None


def to_join(now: Situation, fighter: Fighter) -> Iterator[Fighter]:
    """A foe whom nobody holds comes first. After that, they gang up on the worst hurt."""
    if now.state.map:
        yield from _nearest_first(now, fighter, standing.foes_within(now, fighter))
    else:
        yield from _best_first(now, fighter, shooting=False)


def _best_first(now: Situation, fighter: Fighter, *, shooting: bool) -> Iterator[Fighter]:
    """Of a hundred foes the best is nearly always taken, so the rest are sorted only when they are wanted."""
    ordered, intent = _ordered(now, fighter), fighter.conditions.get("aiming" if shooting else "approaching")
    foes = now.enemies(fighter)
    if foes:
        yield _best(now, foes, ordered, intent, shooting)
        yield from sorted(foes, key=lambda foe: _drawbacks(now, foe, ordered, intent, shooting))[1:]


def _best(
    now: Situation, foes: list[Fighter], ordered: Fighter | None, intent: Held | None, shooting: bool
) -> Fighter:
    """Compiled, this loop stays in C, which `min` with a key would not."""
    best, least = foes[0], _drawbacks(now, foes[0], ordered, intent, shooting)
    for foe in foes:
        if (drawbacks := _drawbacks(now, foe, ordered, intent, shooting)) < least:
            best, least = foe, drawbacks
    return best


def _drawbacks(
    now: Situation, foe: Fighter, ordered: Fighter | None, intent: Held | None, shooting: bool
) -> int:
    """Each outweighs all the lesser ones together. `intent` is the aim or the approach that is under way."""
    if shooting:
        tier = (
            8 * foe.beaten
            + 4 * _is_close(now, foe)  # a miss might hit a friend
            + 2 * (intent is None or intent.foe != foe.id)
            + (foe is not ordered)
        )
        return (tier << _TIER_BITS) - foe.body.injury
    beset = len(foe.place.attackers)
    tier = (
        64 * foe.beaten
        + 32 * (foe is not ordered)
        + 16 * (intent is not None and intent.foe != foe.id)
        + 8 * _is_close(now, foe)
        + 4 * (foe.place.bout is not None)
        + 2 * bouts.in_lull(now.state, foe)
        + (beset >= 3)
    )
    return (tier << _TIER_BITS) - MOST_FIGHTERS * foe.body.injury + beset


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
        yield from _best_first(now, fighter, shooting=True)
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
