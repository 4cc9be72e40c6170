"""The step or Move that goes with a maneuver: the one that the plan names, or else a sensible one."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from passado_core.rulebook import Maneuver, Situation, plans
from passado_core.rulebook.choices import Gait
from passado_core.rules.engagement import closing
from passado_core.rules.fighters import conditions, holds
from passado_core.rules.hexes import reach, standing
from passado_core.rules.hexes.paths import Stride, Walker, staying
from passado_core.rules.maneuvers.close import cramped
from passado_events import hexes
from passado_events.hexes import FACINGS, STEPS, Hex
from passado_events.sheet import JUDO_THROW, Weapon
from passado_projections.state import Fighter, State

_LIMITS: dict[Gait | None, str] = {
    None: "that maneuver has no step",
    "step": "a step is one hex",
    "charge": "an All-Out Attack only moves forward, by 2 hexes or half of Move",
    "run": "one Move does not go so far",
}


class Journey(Maneuver[plans.Plan]):
    """A maneuver that is all footwork."""

    def leads(self, now: Situation, fighter: Fighter, plan: plans.Plan) -> Stride | str:
        """Where, if the plan names no hex or facing."""
        raise NotImplementedError


@dataclass(slots=True)
class Mark:
    """Whom a maneuver must have in reach, and with what."""

    target: Fighter
    weapon: Weapon
    mode: int | None


def mark_of(now: Situation, fighter: Fighter, maneuver: Maneuver[Any], plan: plans.Plan) -> Mark | None:
    if not isinstance(plan, plans.AtFoe):
        return None
    target = now.state.fighters[plan.target]
    if isinstance(plan, plans.Threat):
        weapon = fighter.arms.weapons.get(plan.weapon)
        mode = plan.mode if isinstance(plan, plans.Strike) else None
        return Mark(target, weapon, mode) if weapon else None
    return Mark(target, JUDO_THROW, None) if maneuver.closes_with(now, fighter, plan) else None


def misses(
    state: State, fighter: Fighter, stride: Stride, maneuver: Maneuver[Any], mark: Mark | None
) -> str | None:
    """Why the mark cannot be attacked from the end of that stride."""
    if mark is None:
        return None
    if why := reach.falls_short(state, fighter, stride.hex, mark.weapon, mark.mode, mark.target):
        return why
    arc = hexes.arc(stride.hex, stride.facing, mark.target.place.hex)
    if maneuver.all_round or arc == "front" or (arc == "shield-side" and mark.weapon.stunt == "bash"):
        return None
    return f"{mark.target.name} would not be in front of {fighter.name}"


def work_out(now: Situation, fighter: Fighter, maneuver: Maneuver[Any], plan: plans.Plan) -> Stride | str:
    """The stride, or why there is none."""
    known, asked = now.notes(), (fighter.id, maneuver.id, plans.without_aim(plan))
    if asked not in known:
        known[asked] = _work_out(now, fighter, maneuver, plan)
    found: Stride | str = known[asked]
    return found


def _work_out(now: Situation, fighter: Fighter, maneuver: Maneuver[Any], plan: plans.Plan) -> Stride | str:
    state, mark = now.state, mark_of(now, fighter, maneuver, plan)
    leaving = "close" in fighter.conditions and cramped.leaves(now, fighter, maneuver, plan)
    if plan.after and (maneuver.gait in (None, "charge") or maneuver.closes or leaving):
        return "that maneuver leaves no step for afterward"
    if plan.after and state.turn and state.turn.walked:
        return f"{fighter.name} has stepped already"
    if maneuver.closes and mark and mark.target.place.hex != fighter.place.hex:
        is_held = fighter.conditions and closing.cannot_leave(state, fighter)
        if is_held or (state.turn and state.turn.walked):
            return is_held or f"{fighter.name} has no step left for entering the hex of {mark.target.name}"
    if plan.hex or plan.facing:
        stride = _as_named(state, fighter, maneuver, plan, mark, leaving=leaving)
        if isinstance(stride, str):
            return stride
        return misses(state, fighter, staying(fighter) if plan.after else stride, maneuver, mark) or stride
    if plan.after:
        return "say which hex or facing to take afterward"
    if isinstance(maneuver, Journey):
        return maneuver.leads(now, fighter, plan)
    here = staying(fighter)
    if (why := misses(state, fighter, here, maneuver, mark)) is None and not leaving:
        return here
    options = _closing_in(state, fighter, maneuver, mark) if mark else _steps(state, fighter, maneuver, None)
    for stride in options:
        if (stride.path or not leaving) and not misses(state, fighter, stride, maneuver, mark):
            return stride
    return "there is no room to step out of close combat" if leaving else _too_far(why, maneuver)


def _too_far(why: str | None, maneuver: Maneuver[Any]) -> str:
    return f"{why}, and no {'step' if maneuver.gait == 'step' else 'move'} that goes with it would do"


def pinned_down(state: State, fighter: Fighter, maneuver: Maneuver[Any]) -> str | None:
    """Why that maneuver cannot take the fighter to another hex."""
    if maneuver.gait is None:
        return _LIMITS[None]
    if state.turn and state.turn.walked:
        return f"{fighter.name} has stepped already"
    if fighter.conditions:
        if "pinned" in fighter.conditions:
            return f"{fighter.name} is pinned"
        if why := closing.cannot_leave(state, fighter):
            return why
        if maneuver.gait == "step" and conditions.posture(fighter) != "standing":
            return f"{fighter.name} is not standing, and can only turn"
    if maneuver.closes and maneuver.gait == "step":
        return "its step is the one into the foe's hex"
    return None


def _may_turn(state: State, fighter: Fighter, maneuver: Maneuver[Any]) -> bool:
    is_held = "pinned" in fighter.conditions or "grappled" in fighter.conditions
    has_stepped = state.turn is not None and state.turn.walked
    return maneuver.gait in ("step", "run") and not is_held and not has_stepped


def walker(state: State, fighter: Fighter, maneuver: Maneuver[Any], mark: Mark | None = None) -> Walker:
    moving = Walker(state, fighter, maneuver.gait or "step")
    if maneuver.closes:  # the foe's own hex is still to be paid for
        toll = moving.toll(mark.target.place.hex) if mark else None
        moving.budget, moving.least = moving.budget - 1 - (toll or 0), 0
    return moving


def _as_named(
    state: State,
    fighter: Fighter,
    maneuver: Maneuver[Any],
    plan: plans.Plan,
    mark: Mark | None,
    *,
    leaving: bool,
) -> Stride | str:
    place = fighter.place
    hex = hexes.named(plan.hex) if plan.hex else place.hex
    facing = FACINGS.index(plan.facing) if plan.facing else None
    foe = mark.target if mark else state.fighters[plan.target] if isinstance(plan, plans.AtFoe) else None
    if hex == place.hex:
        if leaving:
            return "that needs a step out of close combat, so name another hex"
        if facing in (None, place.facing):
            turns = facing is None and _may_turn(state, fighter, maneuver)
            is_behind = foe is not None and hexes.arc(hex, place.facing, foe.place.hex) != "front"
            return Stride(hex, standing.toward(fighter, foe) if foe and turns and is_behind else place.facing)
        if not _may_turn(state, fighter, maneuver):
            return pinned_down(state, fighter, maneuver) or f"{fighter.name} cannot turn with that maneuver"
        return Stride(hex, facing or 0)
    if why := pinned_down(state, fighter, maneuver) or standing.bar(state, hex, fighter):
        return why
    if holds.hold_of(fighter) and plan.after:
        return f'{fighter.name} has a hold. Choose "step-away", which lets go'
    wanted = hexes.bearings(hex, foe.place.hex) if foe else ()
    if maneuver.gait == "step":
        if hexes.distance(place.hex, hex) > 1:
            return f"{plan.hex} is too far: {_LIMITS['step']}"
        return Stride(hex, (*wanted, place.facing)[0] if facing is None else facing, (hex,))
    moving = walker(state, fighter, maneuver, mark)
    if stride := moving.to_hex(hex, facing):
        return moving.turned(stride, wanted) if facing is None else stride
    if facing is not None and moving.to_hex(hex, None):
        return f"{fighter.name} can reach {plan.hex}, but with too little left to face {plan.facing}"
    return f"{fighter.name} cannot get to {plan.hex}: {_LIMITS[maneuver.gait]}"


def _steps(state: State, fighter: Fighter, maneuver: Maneuver[Any], foe: Fighter | None) -> list[Stride]:
    """To each free hex beside, facing the foe. Firm footing comes first, and then the least turning."""
    if pinned_down(state, fighter, maneuver):
        return []
    place, footing = fighter.place, standing.map_of(state).terrain.footing
    faced: Hex = foe.place.hex if foe else place.hex
    ways = hexes.bearings(place.hex, faced) if faced != place.hex else backward(place.facing)
    beside = [hex for way in ways if standing.is_free(state, hex := place.hex + STEPS[way], fighter)]
    beside.sort(key=footing.__getitem__)
    return [Stride(hex, hexes.bearings(hex, faced)[0], (hex,)) for hex in beside]


def backward(facing: int) -> tuple[int, ...]:
    return tuple((facing + turn) % 6 for turn in (3, 2, 4, 1, 5, 0))


def _closing_in(state: State, fighter: Fighter, maneuver: Maneuver[Any], mark: Mark) -> Iterator[Stride]:
    """Ways to bring the mark within reach, the least trouble first."""
    target = mark.target
    if _may_turn(state, fighter, maneuver):
        yield Stride(fighter.place.hex, standing.toward(fighter, target))
    reaches = reach.of(fighter, mark.weapon, mark.mode)
    short_by = 0 if mark.weapon.ranged else standing.apart(fighter, target) - max(reaches, default=0)
    if maneuver.gait == "step":
        yield from _steps(state, fighter, maneuver, target) if short_by <= 1 else ()
    elif not pinned_down(state, fighter, maneuver):
        moving = walker(state, fighter, maneuver, mark)
        if short_by <= moving.most_hexes():
            for stride in moving.strides(goal=target.place.hex, within=max(reaches, default=0)):
                if hexes.distance(stride.hex, target.place.hex) in reaches:
                    yield moving.turned(stride, hexes.bearings(stride.hex, target.place.hex))


def in_range(now: Situation, fighter: Fighter, maneuver: Maneuver[Any]) -> dict[Hex, set[int]]:
    """Each hex that its footwork could end in, with the facings there, whomever it is aimed at."""
    state, place = now.state, fighter.place
    found = {place.hex: set(range(6)) if _may_turn(state, fighter, maneuver) else {place.facing}}
    if maneuver.gait == "step":
        found |= {stride.hex: set(range(6)) for stride in _steps(state, fighter, maneuver, None)}
    elif not pinned_down(state, fighter, maneuver):
        moving = walker(state, fighter, maneuver)
        for stride in moving.strides(evading=True):
            if stride.hex != place.hex:
                most = moving.final_turn(stride)
                found.setdefault(stride.hex, set()).update(
                    (stride.facing + turn) % 6 for turn in range(-most, most + 1)
                )
    return found


def afterward(now: Situation, fighter: Fighter, maneuver: Maneuver[Any], plan: plans.Plan) -> Stride | None:
    """Once the deed is done: the step that the plan kept, or else any step out of a shared hex."""
    state = now.state
    if plan.after:
        stride = _as_named(state, fighter, maneuver, plan, None, leaving=False)
        return None if isinstance(stride, str) else stride
    shares_a_hex = not standing.is_free(state, fighter.place.hex, fighter)
    return next(iter(_steps(state, fighter, maneuver, None)), None) if shares_a_hex else None
