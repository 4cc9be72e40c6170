"""Whom a weapon reaches, whom a shot can find, and what stands in the way of either."""

from functools import lru_cache

from passado_core.rulebook import causes, modifier
from passado_core.rulebook.occasions import STRIKES, Casting, Shooting, Striking
from passado_core.rules.fighters import conditions, weapons
from passado_core.rules.hexes import standing
from passado_events import hexes
from passado_events import types as ev
from passado_events.hexes import Hex
from passado_events.sheet import ADJACENT, Weapon
from passado_events.terrain import COVER
from passado_events.text import listed
from passado_projections.state import Fighter, State
from passado_projections.wording import count

EACH_FIGURE, BEHIND_COVER = -4, -3
SWIFT = 6  # hexes in a turn, past which a target's speed adds to the range


def of(fighter: Fighter, weapon: Weapon, mode: int | None = None) -> tuple[int, ...]:
    """The distances at which it strikes as it is now held: in that mode, counted from 1, or in any."""
    modes = weapon.modes[mode - 1 : mode] if mode and mode > 0 else ()
    if not fighter.arms.gripped and all(one.reach == ADJACENT for one in modes or weapon.modes):
        return ADJACENT  # as most weapons
    reaches: set[int] = set()
    for one in modes or weapon.modes:
        one_handed = one.two_hand_adds and not weapons.second_hand_is_free(fighter)
        reaches.update(one.reach[:1] if one_handed else one.reach)
    if (gripped := fighter.arms.gripped.get(weapon.name)) is not None:
        reaches &= {gripped}
    return tuple(sorted(reaches))


def in_hand(fighter: Fighter) -> tuple[int, ...]:
    """Of the main weapon or, if that is none for melee, of a fist."""
    main = fighter.arms.main
    return (main and not main.ranged and of(fighter, main)) or (1,)


def covers(state: State, hex: Hex, reaches: tuple[int, ...], other: Hex) -> bool:
    """Whatever the facing. What strikes at one hex also strikes in the fighter's own."""
    distance = max(hexes.distance(hex, other), 1)
    return distance in reaches and (distance == 1 or sees(state, hex, other))


def threatened(state: State, fighter: Fighter, weapon: Weapon | None = None) -> list[Hex]:
    """The hexes that a blow could land in now: with that weapon, or with any in hand, or else a fist."""
    arms = [one for one in ([weapon] if weapon else weapons.held(fighter)) if not one.ranged]
    reaches = tuple(sorted({distance for one in arms for distance in of(fighter, one)})) if arms else (1,)
    here, footing = fighter.place.hex, standing.map_of(state).terrain.footing
    ahead = (here + offset for offset in _ahead(fighter.place.facing, reaches))
    return [hex for hex in ahead if hex in footing and covers(state, here, reaches, hex)]


@lru_cache(maxsize=256)
def _ahead(facing: int, reaches: tuple[int, ...]) -> tuple[int, ...]:
    """What to add to a hex for those in its front at these distances."""
    rings = (
        hexes.STEPS[side] * distance + hexes.STEPS[(side + 2) % 6] * along
        for distance in reaches
        for side in range(6)
        for along in range(distance)
    )
    return tuple(offset for offset in rings if hexes.arc(0, facing, offset) == "front")


def sees(state: State, hex: Hex, other: Hex) -> bool:
    terrain = standing.map_of(state).terrain
    return not (terrain.walls and terrain.hides(hex, other))


def falls_short(
    state: State, fighter: Fighter, hex: Hex, weapon: Weapon, mode: int | None, target: Fighter
) -> str | None:
    """Why it cannot strike or shoot the target from that hex, whatever the facing."""
    if not sees(state, hex, target.place.hex):
        return f"a wall stands between {hexes.name(hex)} and {target.name}"
    reaches = () if weapon.ranged else of(fighter, weapon, mode)
    if weapon.ranged or covers(state, hex, reaches, target.place.hex):
        return None
    distance = count(hexes.distance(hex, target.place.hex), "hex", "hexes")
    away = f"{target.name} is {distance} from {hexes.name(hex)}"
    if (gripped := fighter.arms.gripped.get(weapon.name)) is not None:
        return f"{away}, and the {weapon.name} is gripped for reach {gripped} until a Ready"
    return f"{away}, and the reach is {listed(map(str, reaches), 'or')}"


def range_to(shooter: Fighter, target: Fighter) -> int:
    moved = target.turn.moved
    return max(standing.apart(shooter, target), 1) + (moved if moved > SWIFT else 0)


def line_of_fire(state: State, shooter: Fighter, target: Fighter) -> list[Hex]:
    """The hexes between the two. Along a hex's edge, the side that is better for the shooter."""
    lines = standing.map_of(state).terrain.clear_lines(shooter.place.hex, target.place.hex) or [[]]
    if len(lines) == 1:
        return lines[0]
    return max(lines, key=lambda line: _for_figures(state, shooter, line) + _for_cover(state, line))


def figures_in(state: State, fighter: Fighter, line: list[Hex]) -> list[Fighter]:
    """Those who are still in the fight, nearest first."""
    crowd = standing.map_of(state).standing
    there = (one for hex in line if hex in crowd for one in standing.figures_at(state, hex, fighter))
    return [one for one in there if not one.out]


def _for_figures(state: State, shooter: Fighter, line: list[Hex]) -> int:
    return EACH_FIGURE * sum(
        conditions.posture(one) == "standing" for one in figures_in(state, shooter, line)
    )


def _for_cover(state: State, line: list[Hex]) -> int:
    return BEHIND_COVER if line and standing.map_of(state).terrain.marks.get(line[-1]) == COVER else 0


def own_place(past: causes.Past) -> list[int]:
    return causes.latest(past, ev.FighterMoved, past.fighter)


def both_places(past: causes.Past) -> list[int]:
    return sorted(own_place(past) + causes.latest(past, ev.FighterMoved, past.foe))


@modifier(
    "footing",
    "An attack from bad footing is at -2.",
    on=STRIKES,
    origin="base",
    because=own_place,
    on_a_map=True,
)
def footing(roll: Striking) -> int | None:
    return -2 if standing.map_of(roll.now.state).terrain.footing.get(roll.fighter.place.hex) else None


@modifier(
    "through",
    "A blow through an enemy's hex is at -4.",
    on="blow",
    origin="base",
    because=both_places,
    on_a_map=True,
)
def through(roll: Striking) -> int | None:
    state, fighter = roll.now.state, roll.fighter
    if standing.apart(fighter, roll.foe) < 2:
        return None
    lines = standing.map_of(state).terrain.clear_lines(fighter.place.hex, roll.foe.place.hex)
    barred = all(any(one.side != fighter.side for one in figures_in(state, fighter, line)) for line in lines)
    return -4 if lines and barred else None


@modifier(
    "in-the-way",
    "Each figure who stands in the line of fire costs the shot 4.",
    on="shot",
    origin="base",
    because=both_places,
    on_a_map=True,
)
def in_the_way(roll: Shooting) -> int | None:
    state = roll.now.state
    return _for_figures(state, roll.fighter, line_of_fire(state, roll.fighter, roll.foe)) or None


@modifier(
    "cover",
    "A shot at someone just behind low cover is at -3.",
    on="shot",
    origin="base",
    because=both_places,
    on_a_map=True,
)
def cover(roll: Shooting) -> int | None:
    state = roll.now.state
    return _for_cover(state, line_of_fire(state, roll.fighter, roll.foe)) or None


@modifier(
    "unseen",
    "A spell is at -5 if a wall hides its subject.",
    on="casting",
    origin="ruling",
    because=both_places,
    on_a_map=True,
)
def unseen(roll: Casting) -> int | None:
    is_hidden = not sees(roll.now.state, roll.fighter.place.hex, roll.foe.place.hex)
    return -5 if is_hidden and roll.spell.delivery == "direct" else None
