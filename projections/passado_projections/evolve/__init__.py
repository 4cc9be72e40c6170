"""`evolve(state, event)`: the state after an event. No rules and no dice; events record outcomes."""

from collections.abc import Iterable
from typing import get_args

from passado_events import types as ev
from passado_events.errors import BadLog
from passado_projections.evolve import blows, body, flow, inputs
from passado_projections.evolve.registry import APPLIERS
from passado_projections.state import Log, State

__all__ = ["blows", "body", "evolve", "flow", "fold", "inputs", "start"]

_HOLD_ROLLS = frozenset(kind for kind in get_args(ev.AnyEvent) if "roll" in kind.__struct_fields__)


def start(opened: ev.FightOpened) -> State:
    return State(
        opened=opened,
        options=opened.options,
        log=Log(events=[opened]),
        awaited=opened.roster,
        begun=isinstance(opened.dice, ev.Seeded),
        dilation=opened.options.time_dilation,
    )


def evolve(state: State, event: ev.Event) -> State:
    """Changes `state` in place, for speed, and returns it. `fork` it first to keep the old one."""
    state.seq += 1
    log = state.log
    log.events.append(event)
    kind = type(event)
    if kind in _HOLD_ROLLS and (roll := event.roll) is not None:  # type: ignore[attr-defined]
        log.rolled = True
        state.entered = None
        if roll.source == "seed":
            log.seed_rolls += 1
        elif roll.source == "chain":
            log.chain_rolls += 1
    if applier := APPLIERS.get(kind):
        applier(state, event)
    elif type(event) is ev.UndoMade:
        _undo(state, event)
    return state


def fold(events: Iterable[ev.Event]) -> State:
    """The state after a whole log, or any beginning of one. No record may be hidden."""
    remaining = iter(events)
    opened = next(remaining, None)
    if not isinstance(opened, ev.FightOpened):
        raise BadLog("A log starts with a fight_opened event, and this one does not.")
    state = start(opened)
    for event in remaining:
        evolve(state, event)
    return state


def _undo(state: State, undo: ev.UndoMade) -> None:
    """Refolds the events that survive. The questions then open are asked again, under new ids."""
    log = state.log
    log.undone.update(range(undo.to_seq + 1, state.seq))
    earlier = start(state.opened)
    for seq, event in enumerate(log.events[1 : undo.to_seq], start=2):
        if seq in log.undone:
            continue
        if type(event) is ev.UndoMade:
            earlier.questions.clear()
        else:
            earlier.seq = seq - 1
            evolve(earlier, event)
    earlier.questions.clear()
    earlier.log, earlier.seq = log, state.seq
    for name in state.__struct_fields__:
        setattr(state, name, getattr(earlier, name))
