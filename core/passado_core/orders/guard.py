"""Choosing a defense."""

from msgspec.structs import replace

from passado_core.rules import defense, weapons
from passado_events import types as ev
from passado_projections.state import Blow, Fighter, State

_SURE = 16  # no roll is surer than this
_FORLORN = 3  # nor any less likely than this
_SAFE_ENOUGH = 13  # to save the retreat for another foe's blow
_ACROBAT = 12  # from here the +1 outweighs the risk of -2
_UNREADY_COST = 3  # what keeping his weapon ready is worth, in points of defense
_TREADMILL_COST = 5  # when he has only just readied it: one who parries and readies by turns never strikes


def choose(state: State, fighter: Fighter) -> tuple[str, ev.Parameters]:
    blow = state.blows[-1]
    open_to_him = list(defense.plain_defenses(state, blow))
    for wanted in fighter.orders.defense if fighter.orders else ():
        if ordered := [one for one in open_to_him if one[0] == wanted]:
            open_to_him = ordered
            break
    if not open_to_him:
        return "none", ev.Parameters()
    kind, how, needed = best(state, fighter, open_to_him)
    return kind, flourish(state, fighter, blow, kind, how, needed)


def best(
    state: State, fighter: Fighter, some: list[tuple[str, ev.Parameters]]
) -> tuple[str, ev.Parameters, int]:
    """The best of these defenses, and the roll that it needs."""
    blow, found = state.blows[-1], []
    for kind, how in some:
        needed = defense.to_defend(state, blow, kind, how).target - blow.to_beat
        worth = 2 * min(max(needed, _FORLORN), _SURE) - (kind == "block")  # if equal, spare the shield
        weapon = fighter.weapons.get(how.weapon or "")
        if weapon and weapons.readies_after(fighter, weapon, None):
            worth -= 2 * (_TREADMILL_COST if fighter.maneuver == "ready" else _UNREADY_COST)
        found.append((worth, kind, how, needed))
    return max(found, key=lambda one: one[0])[1:]


def flourish(
    state: State, fighter: Fighter, blow: Blow, kind: str, how: ev.Parameters, needed: int
) -> ev.Parameters:
    """Adds a retreat and acrobatics where they are legal and help."""
    if needed < (_SAFE_ENOUGH if len(fighter.attackers) > 1 else _SURE):
        retreating = replace(how, retreat=True)
        if defense.refusal(state, blow, kind, retreating) is None:
            how, needed = retreating, needed + 3
    if kind == "dodge" and needed < _SURE and fighter.skills.get("Acrobatics", 0) >= _ACROBAT:
        tumbling = replace(how, acrobatic=True)
        if defense.refusal(state, blow, kind, tumbling) is None:
            how = tumbling
    return how
