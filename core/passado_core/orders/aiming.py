"""Where and how to strike: what each blow is worth, estimated with the rules' own functions."""

from functools import lru_cache

from passado_core.rules import attack, damage, defense, fighters, locations, rolls, weapons
from passado_events.sheet import Armor, Location, Mode, Weapon
from passado_projections.state import Fighter, State

# A foe's sheet is not his to read, so he reckons on an ordinary warrior.
_USUAL_HP = 12
_USUAL_DEFENSE = 13
_CRIPPLING = 5  # what a crippled limb is worth, in hit points
_GLANCE = 0.15  # of a whole blow
_PLAIN = 1.15  # a fancier blow must be this much better than one at the torso
_AIMS: tuple[Location, ...] = (
    "torso", "vitals", "leg", "weapon-arm", "hand", "foot", "head", "brain", "eyes",
)  # fmt: skip


def best_blow(
    state: State, weapon: Weapon, foe: Fighter, skill: int, location: locations.Aimed | None, mode: int | None
) -> tuple[int, locations.Aimed, int]:
    """The mode, location and bypass to use, keeping any given. `skill` is his target for a plain blow."""
    options = state.options
    return _best_blow(
        weapon.modes,
        foe.sheet.armor,
        foe.sheet.plate,
        weapons.shield_in_use(foe) is not None,
        skill,
        _likely_defense(state, foe),
        options.defense == "margin",
        options.bypass,
        location if options.hit_locations else location or "torso",
        mode,
    )


def _likely_defense(state: State, foe: Fighter) -> int:
    if foe.maneuver.startswith("all-out:"):
        return 0
    return max(_USUAL_DEFENSE - 4 * fighters.is_stunned(foe) - defense.wounded(state, foe), 0)


@lru_cache(maxsize=8192)
def _best_blow(
    modes: tuple[Mode, ...],
    armor: tuple[Armor, ...],
    plate: bool,
    shielded: bool,
    skill: int,
    guard: int,
    margin: bool,
    may_bypass: bool,
    location: locations.Aimed | None,
    only_mode: int | None,
) -> tuple[int, locations.Aimed, int]:
    worn = {piece.part: piece for piece in armor}
    best, most = (only_mode or 1, location or "torso", 0), -1.0
    for aim in (location,) if location else _AIMS:
        struck = "torso" if aim == "random" else aim
        part = locations.PLACES[struck].part
        piece = worn.get(part) if part else None
        for bypass in range(4 if may_bypass and piece else 1):
            target = skill + sum(
                one.value for one in attack.aim_modifiers(aim, bypass, shielded=shielded, plate=plate)
            )
            if target <= rolls.HOPELESS:
                continue
            found = min(damage.gap(piece, bypass), 6) / 6
            for number, mode in enumerate(modes, start=1):
                if only_mode in (None, number):
                    whole = _harm(mode, struck, damage.dr_against(piece, mode.type))
                    weak = _harm(mode, struck, damage.after_gap(piece, mode.type))
                    worth = _lands(target, guard, margin) * (found * weak + (1 - found) * whole)
                    worth *= _PLAIN if aim == "torso" and not bypass else 1
                    if worth > most:
                        best, most = (number, aim, bypass), worth
    return best


@lru_cache(maxsize=4096)
def _lands(target: int, guard: int, margin: bool) -> float:
    landed = 0.0
    for total, ways in rolls.totals(3).items():
        result = attack.judge(total, target, glancing=True, strays=False)
        if result != "miss":
            to_beat = max(target - total, 0) if margin else 0
            through = 1 if result == "critical" else 1 - float(rolls.chance(guard - to_beat))
            landed += ways / 216 * through * (_GLANCE if result == "glancing" else 1)
    return landed


@lru_cache(maxsize=4096)
def _harm(mode: Mode, location: Location, dr: int) -> float:
    harm = 0.0
    for total, ways in rolls.totals(mode.dice).items():
        through = max(damage.basic(mode, total, mode.adds) - dr - damage.own_dr(location), 0)
        wound = damage.wound(through, mode.type, location, _USUAL_HP)
        cripples = locations.PLACES[location].cripples and wound.full > wound.injury
        harm += ways / 6**mode.dice * (min(wound.injury, 2 * _USUAL_HP) + (_CRIPPLING if cripples else 0))
    return harm
