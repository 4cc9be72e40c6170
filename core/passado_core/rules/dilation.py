"""Time dilation: long turns, and defenses lowered to match."""

from passado_core import cards
from passado_core.encounter import Entrant
from passado_projections.state import State

LONGEST = 64
LOW_ENOUGH = 12


def next_length(state: State) -> int:
    """Seconds in the coming turn. Once one has begun, "auto" is no longer worked out afresh."""
    if state.dilation != "auto":
        return state.dilation
    standing = (fighter for fighter in state.fighters.values() if not fighter.out)
    shown = (cards.card(Entrant(id=f.id, side=f.side, sheet=f.sheet), state.options) for f in standing)
    weakest = min(max(card.dodge, card.parry or 0, card.block or 0) for card in shown)
    # Long turns run until the fight ends, so "auto" never shortens them.
    return max(1 << min(max(weakest - LOW_ENOUGH, 0), LONGEST.bit_length() - 1), state.length)
