"""Choosing a defense."""

from math import inf

from msgspec.structs import replace

from passado_core.orders import stunts
from passado_core.rulebook import Situation, plans
from passado_core.rules.defense import choices, modifiers, targets
from passado_core.rules.fighters import holds, weapons
from passado_projections.state import Fighter

_SURE = 16  # no roll is surer than this
_FORLORN = 3  # nor any less likely than this
_SAFE_ENOUGH = 13  # to save the retreat for another foe's blow
_ACROBAT = 12  # from here the +1 outweighs the risk of -2
_UNREADY_COST = 3  # what keeping a weapon ready is worth, in points of defense
_TREADMILL_COST = 5  # when it has only just been readied: one who parries and readies by turns never strikes


def choose(now: Situation, fighter: Fighter) -> tuple[str, plans.Plan]:
    available = _as_ordered(now, fighter)
    return best(now, fighter, available) if available else ("none", plans.Plan())


def cheapest(now: Situation, fighter: Fighter) -> tuple[str, plans.Plan]:
    """When all are hopeless, the retreat, parry and block are kept for a blow that they might stop."""
    available = _as_ordered(now, fighter)
    return next((one for one in available if one[0] == "dodge"), None) or available[0]


def _as_ordered(now: Situation, fighter: Fighter) -> list[tuple[str, plans.Defend]]:
    available = [(kind, plan) for kind, plan in choices.plain_defenses(now)]  # quicker than `list`, compiled
    for wanted in fighter.orders.defense if fighter.orders else ():
        if ordered := [one for one in available if one[0] == wanted]:
            return ordered
    return available


def best(now: Situation, fighter: Fighter, some: list[tuple[str, plans.Defend]]) -> tuple[str, plans.Defend]:
    """The best of these defenses, with a retreat and acrobatics where they are legal and help."""
    blow, choice = now.state.blows[-1], (-inf, some[0][0], some[0][1], 0)
    for kind, plan in some:
        needed = targets.to_defend(now, blow, plan).target - blow.to_beat
        worth = 2 * min(max(needed, _FORLORN), _SURE) - (kind == "block")  # if equal, spare the shield
        weapon = fighter.arms.weapons.get(plan.weapon) if type(plan) is plans.Parry else None
        if weapon and weapons.readies_after(fighter, weapon, None):
            worth -= 2 * (_TREADMILL_COST if fighter.turn.maneuver == "ready" else _UNREADY_COST)
        if worth > choice[0]:
            choice = worth, kind, plan, needed
    _, kind, plan, needed = choice
    return kind, _flourished(now, fighter, kind, plan, needed)


def _flourished(now: Situation, fighter: Fighter, kind: str, plan: plans.Defend, needed: int) -> plans.Defend:
    defense, blow = now.rules.choices["defense"][kind], now.state.blows[-1]
    # On a map, a retreat lets go of a hold, and leaves the foe too far off to be grappled.
    stays = now.state.map is not None and (
        holds.hold_of(fighter) is not None or stunts.is_a_wrestler(fighter)
    )
    if needed < (_SAFE_ENOUGH if len(fighter.place.attackers) > 1 else _SURE) and not stays:
        retreating = replace(plan, retreat=True)
        if defense.refusal(now, fighter, retreating) is None:
            better = needed + modifiers.RETREAT
            if now.rules.amendments:
                better = targets.to_defend(now, blow, retreating).target - blow.to_beat
            if better > needed:
                plan, needed = retreating, better
    if kind == "dodge" and needed < _SURE and fighter.skills.get("Acrobatics", 0) >= _ACROBAT:
        tumbling = replace(plan, acrobatic=True)
        if defense.refusal(now, fighter, tumbling) is None:
            plan = tumbling
    return plan
