"""Bouts: who faces whom, from where, and what it costs to join or leave."""

from collections import Counter

from passado_core.rules import fighters, injury
from passado_core.table import Table
from passado_events import types as ev
from passado_events.conditions import Condition
from passado_events.sheet import Arc
from passado_projections.state import Bout, Fighter, State

ARCS: tuple[Arc, ...] = ("front", "front", "shield-side", "weapon-side", "rear", "front")
"""The place of the first to face a foe, of the second, and so on."""

OPENING_MODIFIERS: tuple[Condition, ...] = ("tactics-critical", "high-ground", "rushed")


def arc(attacker: Fighter, target: Fighter) -> Arc:
    if attacker.id in target.arcs:
        return target.arcs[attacker.id]
    return ARCS[target.attackers.index(attacker.id)] if attacker.foe == target.id else "front"


def has_room(attacker: Fighter, target: Fighter) -> bool:
    return attacker.foe == target.id or len(target.attackers) < len(ARCS)


def in_lull(state: State, fighter: Fighter) -> bool:
    return fighter.bout is not None and state.bouts[fighter.bout].period == "lull"


def is_paced(state: State) -> bool:
    """Whether there are lulls, presses and stalls."""
    return state.options.pacing and state.length == 1


def members(state: State, bout: Bout) -> list[Fighter]:
    return [state.fighters[name] for name in bout.fighters]


def engage(table: Table, fighter: Fighter, foe: Fighter) -> None:
    """He faces the foe, joining the foe's bout or making one."""
    state = table.state
    if fighter.foe == foe.id:
        return
    if fighter.bout is not None and fighter.bout != foe.bout:
        leave(table, fighter)
        if fighter.out or foe.out:  # that ended a pressed exchange, and its fatigue felled one of them
            return
    if fighter.bout is None:
        number = foe.bout or state.last_bout + 1
        table.emit(ev.BoutJoined(fighter=fighter.id, bout=number))
        if foe.bout is None:
            table.emit(ev.BoutJoined(fighter=foe.id, bout=number))
    table.emit(ev.FoeFaced(fighter=fighter.id, foe=foe.id))
    _close_ranks(table, state.bouts[fighter.bout or 0])


def leave(table: Table, fighter: Fighter) -> None:
    bout = table.state.bouts[fighter.bout or 0]
    if bout.period == "exchange" and not fighter.out:
        end_opening(table, fighter)
    table.emit(ev.BoutLeft(fighter=fighter.id, bout=bout.number))
    if len({member.side for member in members(table.state, bout)}) > 1:
        _close_ranks(table, bout)
    else:
        dissolve(table, bout)


def dissolve(table: Table, bout: Bout) -> None:
    if bout.period == "exchange":
        end_exchange(table, bout)
    table.emit(ev.BoutEnded(bout=bout.number))


def end_exchange(table: Table, bout: Bout) -> None:
    state, pressed = table.state, bout.pressed
    table.emit(ev.ExchangeEnded(bout=bout.number))
    for name in pressed:
        injury.tire(table, state.fighters[name], 1, "press")
    for member in members(state, bout):
        end_opening(table, member)


def end_opening(table: Table, fighter: Fighter) -> None:
    """His exchange is over. Without pacing there are none, and only the 2d seconds end his modifiers."""
    if fighter.conditions and table.state.options.pacing:
        fighters.lose(table, fighter, *OPENING_MODIFIERS)


def _close_ranks(table: Table, bout: Bout) -> None:
    """Anyone left without a foe turns to his first attacker, or else to the least beset enemy."""
    state = table.state
    present = [member for member in members(state, bout) if not member.out]
    for member in present:
        if member.foe is None:
            open_to_him = [foe for foe in present if foe.side != member.side and has_room(member, foe)]
            if open_to_him:
                on_him = [foe for name in member.attackers for foe in open_to_him if foe.id == name]
                foe = on_him[0] if on_him else min(open_to_him, key=lambda foe: len(foe.attackers))
                table.emit(ev.FoeFaced(fighter=member.id, foe=foe.id))
    if not is_paced(state):
        return
    even = len(set(Counter(member.side for member in present).values())) <= 1
    mobbed = any(len(member.attackers) >= state.options.no_lull_from for member in present)
    crowded = not even and (bout.crowded or mobbed)
    if crowded != bout.crowded:
        table.emit(ev.LullsSuspended(bout=bout.number, suspended=crowded))


def rush_penalty(fighter: Fighter) -> int:
    return (fighter.conditions["surveying"].value + 1) // 2
