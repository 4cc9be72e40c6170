"""Seconds and turns, and the end of the fight."""

from typing import Literal

from passado_core.rules import bouts, dilation, engagement, fighters, injury, maneuvers, pacing
from passado_core.table import Table
from passado_events import types as ev
from passado_projections.state import Fighter, State, Turn

TIRING_SECONDS = 10


def step(table: Table) -> None:
    state = table.state
    if not state.place:
        for bout in state.bouts.values():
            pacing.open_second(table, bout)
        engagement.lapse_opening_modifiers(table)
    elif state.turn and _play(table, state.turn):
        return
    order, everyone = state.order, state.fighters
    for place in range(state.place, len(order)):
        if not (fighter := everyone[order[place]]).out:
            _begin_turn(table, fighter)
            return
    _close_second(table)


def begin_second(table: Table) -> None:
    state = table.state
    table.emit(ev.SecondBegan(second=state.second + state.length, length=dilation.next_length(state)))


def _begin_turn(table: Table, fighter: Fighter) -> None:
    table.emit(ev.TurnBegan(fighter=fighter.id))
    checks = [ev.Check("consciousness")] if fighter.hp <= 0 else []
    if conditions := fighter.conditions:
        over = [
            name
            for name, held in conditions.items()
            if held.last_turn is not None and held.last_turn < fighter.turns
        ]
        fighters.lose(table, fighter, *over)
        if "stunned" in conditions:
            checks.append(ev.Check("stun"))
        if "surprised" in conditions and "frozen" not in conditions:
            checks.append(ev.Check("surprise"))
    fighters.owe(table, fighter, *checks)


def _play(table: Table, turn: Turn) -> bool:
    """False when the turn is over."""
    state = table.state
    fighter = state.fighters[turn.fighter]
    if fighter.conditions and (fighter.out or fighters.is_stunned(fighter)):
        return False
    if turn.choice:
        return maneuvers.follow_through(table, turn, fighter, turn.choice)
    if not (fighter.circling and bouts.in_lull(state, fighter)):
        table.ask("maneuver", fighter.id)
    return False


def _close_second(table: Table) -> None:
    state = table.state
    if bouts.is_paced(state):
        for bout in state.bouts.values():
            if pacing.close_second(table, bout):
                return
    if elapsed(state) >= state.options.max_seconds and _is_unattended(state):
        end_fight(table, None, "time")
    else:
        begin_second(table)


def elapsed(state: State) -> int:
    return state.second + state.length - 1


def _is_unattended(state: State) -> bool:
    return all(fighter.out or "maneuver" in fighter.automatic for fighter in state.fighters.values())


def end_fight(
    table: Table, winner: str | None, cause: Literal["fought", "time", "ruling", "abandoned"]
) -> None:
    """The winner is named first, so the fatigue that follows cannot change him."""
    state = table.state
    for bout in list(state.bouts.values()):
        bouts.dissolve(table, bout)
    if elapsed(state) > TIRING_SECONDS:
        for fighter in state.fighters.values():
            injury.tire(table, fighter, 1 + fighter.sheet.encumbrance, "fight")
    nobody_to_ask = all(map(fighters.is_by_orders, state.fighters.values()))
    final = cause == "abandoned" or nobody_to_ask or not state.opened.rulings
    table.emit(ev.FightEnded(winner=winner, cause=cause, final=final))
    if final:
        close(table)


def close(table: Table) -> None:
    if table.sealed:
        table.emit(ev.SeedRevealed(seed=table.dice.reveal()))
