"""The ground with a map, as the other rules ask about it."""

from typing import Any

from passado_core.rulebook import Choice, Maneuver, Situation, Table, plans
from passado_core.rulebook.choices import Gait
from passado_core.rulebook.ground import Ground
from passado_core.rules.engagement.closing import cannot_leave
from passado_core.rules.hexes import (
    footwork,
    giving_ground,
    meeting,
    placing,
    reach,
    standing,
    walking,
)
from passado_core.rules.hexes.paths import Stride, Walker
from passado_core.rules.pacing import bouts
from passado_events import hexes
from passado_events import types as ev
from passado_events.sheet import Arc, Weapon
from passado_projections.state import Fighter, Turn, stand_in

_SQUARING_UP = 2  # hexes, within which one who has no foe turns to one


class HexGround(Ground):
    def arc(self, now: Situation, attacker: Fighter, target: Fighter, *, closing: bool = False) -> Arc:
        place, turn = target.place, now.state.turn
        if attacker.id in place.arcs:
            return place.arcs[attacker.id]
        if attacker.place.hex == place.hex:
            arc = attacker.place.entered_by.get(target.id, "front")
        else:
            arc = hexes.arc(place.hex, place.facing, attacker.place.hex)
        if arc == "rear" and turn and turn.fighter == attacker.id and turn.began_at != place.hex:
            return "runaround" if hexes.arc(place.hex, place.facing, turn.began_at) == "front" else arc
        return arc

    def distance(self, now: Situation, fighter: Fighter, target: Fighter) -> int:
        return reach.range_to(fighter, target)

    def marks(self, now: Situation, fighter: Fighter, weapon: Weapon, gait: Gait | None) -> list[Fighter]:
        if weapon.ranged:
            return standing.foes_within(now, fighter, most=standing.MOST_OFFERED)
        hexes_moved = Walker(now.state, fighter, gait).most_hexes() if gait in ("run", "charge") else 1
        return standing.foes_within(now, fighter, hexes_moved + max(reach.of(fighter, weapon), default=0))

    def out_of_reach(self, now: Situation, fighter: Fighter, weapon: Weapon, target: Fighter) -> str | None:
        return reach.falls_short(now.state, fighter, fighter.place.hex, weapon, None, target)

    def has_slipped_away(
        self, now: Situation, fighter: Fighter, maneuver: Maneuver[Any], plan: plans.AtFoe
    ) -> bool:
        mark, place = footwork.mark_of(now, fighter, maneuver, plan), fighter.place
        return (
            footwork.misses(now.state, fighter, Stride(place.hex, place.facing), maneuver, mark) is not None
        )

    def shoots_from_afar(self, now: Situation, fighter: Fighter, target: Fighter) -> bool:
        return True

    def in_the_line(self, now: Situation, shooter: Fighter, target: Fighter) -> list[Fighter]:
        return reach.figures_in(now.state, shooter, reach.line_of_fire(now.state, shooter, target))

    def cannot_close(self, now: Situation, fighter: Fighter, target: Fighter) -> str | None:
        return f"{target.name} is too far off" if standing.apart(fighter, target) > _SQUARING_UP else None

    def has_a_run_up(self, now: Situation, fighter: Fighter, target: Fighter) -> bool:
        return fighter.turn.moved > 0  # and the foe's own hex makes it more than one

    def spell_distance(self, now: Situation, caster: Fighter, subject: Fighter) -> int:
        distance = standing.apart(caster, subject)
        return 0 if distance <= 1 else distance

    def around(self, now: Situation, target: Fighter, within: int) -> list[tuple[Fighter, int]]:
        state, here = now.state, target.place.hex
        near = ((one, max(standing.apart(target, one), 1)) for one in state.fighters.values())
        return [
            (one, distance)
            for one, distance in near
            if distance <= within
            and one is not target
            and not one.out
            and reach.sees(state, here, one.place.hex)
        ]

    def truce(self, now: Situation, fighter: Fighter, target: Fighter, *, afar: bool = False) -> str | None:
        return meeting.truce(now, fighter, target, afar=afar)

    def besetting(self, now: Situation, fighter: Fighter) -> list[str]:
        return meeting.besetting(now.state, fighter)

    def no_room_to_retreat(self, now: Situation, defender: Fighter) -> str | None:
        if "close" in defender.conditions and (why := cannot_leave(now.state, defender)):
            return why  # or it would pull a grabbed weapon free, with no contest
        has_room = giving_ground.room(now.state, defender)
        return None if has_room else f"{defender.name} has no free hex to retreat to"

    def cannot_enter(self, now: Situation, joined: ev.FighterJoined) -> str | None:
        return placing.cannot_enter(now.state, joined)

    def poised(
        self, now: Situation, fighter: Fighter, choice: Choice[Any], plan: plans.Plan
    ) -> Fighter | str:
        state = now.state
        if not isinstance(choice, Maneuver):
            return _against_footwork(now, fighter, plan) or fighter
        turn = state.turn
        if turn is None or turn.choice or fighter is not state.fighters[turn.fighter]:
            return fighter
        stride = footwork.work_out(now, fighter, choice, plan)
        if isinstance(stride, str):
            return stride
        if plan.after or (not stride.path and stride.facing == fighter.place.facing):
            return fighter
        moved = stand_in(fighter)
        moved.place, moved.turn = stand_in(fighter.place), stand_in(fighter.turn)
        moved.place.hex, moved.place.facing, moved.turn.moved = stride.hex, stride.facing, len(stride.path)
        return moved

    def enter(self, table: Table, fighter: Fighter, joined: ev.FighterJoined) -> None:
        placing.enter(table, fighter, joined)

    def set_out(self, table: Table, fighter: Fighter, maneuver: Maneuver[Any], plan: plans.Plan) -> bool:
        table.keep_notes()  # the choice itself has moved nobody
        stride = None if plan.after else footwork.work_out(table, fighter, maneuver, plan)
        if isinstance(stride, Stride):
            walking.walk(table, fighter, stride, "step" if maneuver.gait == "step" else "move")
        return not walking.is_held_up(table.state, fighter)

    def meet(self, table: Table, fighter: Fighter, foe: Fighter) -> None:
        meeting.meet(table, fighter, foe)

    def follow_through(
        self, table: Table, turn: Turn, fighter: Fighter, maneuver: Maneuver[Any], plan: plans.Plan
    ) -> bool:
        return walking.follow_through(table, turn, fighter, maneuver, plan)

    def close_with(self, table: Table, fighter: Fighter, foe: Fighter) -> None:
        if (hex := foe.place.hex) != fighter.place.hex:
            standing.move(table, fighter, hex, standing.toward(fighter, foe), "close", (hex,))

    def retreat(self, table: Table, defender: Fighter, plan: plans.Defend) -> None:
        if isinstance(stride := giving_ground.retreat_of(table, defender, plan), Stride):
            standing.move(table, defender, stride.hex, stride.facing, "retreat", stride.path)

    def knock_back(self, table: Table, target: Fighter, attacker: Fighter, yards: int) -> None:
        giving_ground.knock_back(table, target, attacker, yards)

    def run_away(self, table: Table, fighter: Fighter) -> bool:
        return giving_ground.rout(table, fighter)

    def close_second(self, table: Table) -> bool:
        for bout in table.state.bouts.values():
            bouts.settle_lulls(table, bout)
        return meeting.are_cut_off(table.state)


def _against_footwork(now: Situation, fighter: Fighter, plan: plans.Plan) -> str | None:
    """Of an answer that is no maneuver."""
    if not (plan.hex or plan.facing or plan.after):
        return None
    if plan.after or not (isinstance(plan, plans.Defend) and plan.retreat):
        return "only a maneuver or a retreat goes with a hex or a facing"
    stride = giving_ground.retreat_of(now, fighter, plan)
    return stride if isinstance(stride, str) else None
