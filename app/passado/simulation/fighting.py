"""One fight by orders, kept only in memory."""

from passado_core import orders
from passado_core.decide import decide
from passado_core.dice import Dice, SeededDice, seed_from
from passado_core.encounter import Encounter, opening
from passado_events import types as ev
from passado_projections.evolve import start
from passado_projections.state import State


def seed_of(seed: str, number: int) -> str:
    return f"{seed}/{number}"


def fight(encounter: Encounter, seed: str) -> State:
    """Event for event, what `passado fight --seed` would store."""
    state, dice = opened(encounter, seed)
    orders.play_automatic(state, dice)
    return state


def opened(encounter: Encounter, seed: str) -> tuple[State, Dice]:
    """At its first question. Raises `Illegal` for an encounter that cannot be fought."""
    dice = SeededDice(seed_from(seed))
    first, *others = opening(encounter, "simulated", dice.scheme(), by_orders=True)
    assert isinstance(first, ev.FightOpened)
    state = start(first)
    for command in others:
        decide(state, command, dice)
    return state, dice


def winner_of(state: State) -> str | None:
    return state.ended.winner if state.ended else None
