"""What a fighter would like to do in close combat, and whether to seek it."""

from passado_core.orders import aiming, stunts
from passado_core.orders.filling import NOTHING, Wishes, fill
from passado_core.rulebook import Situation, plans
from passado_core.rules.fighters import holds, weapons
from passado_core.rules.maneuvers import attack
from passado_events import types as ev
from passado_projections.state import Fighter

_FAIR_CHANCE = 8  # one who is held strikes at this target or better, and otherwise struggles


def can_wrestle(fighter: Fighter, foe: Fighter) -> bool:
    return holds.free_hands(fighter) > 0 and foe.sheet.size <= fighter.sheet.size + 1


def to_wrestle(fighter: Fighter, foe: Fighter) -> Wishes:
    if can_wrestle(fighter, foe):
        at = ev.Parameters(target=foe.id)
        yield "throw", at
        yield "grapple", at


def while_close(now: Situation, fighter: Fighter) -> Wishes:
    held = fighter.conditions
    if "pinned" in held:
        yield from _pinned(fighter)
    elif name := holds.held_foe(fighter):
        yield from _holding(now, fighter, now.state.fighters[name])
    elif holders := holds.holders(now.state, fighter):
        yield from _held(now, fighter, holders[0])


def _pinned(fighter: Fighter) -> Wishes:
    stubborn = fighter.orders is not None and fighter.orders.yields == "never"
    if stubborn or not fighter.beaten:
        yield "break-free", NOTHING
    if not stubborn:
        yield "surrender", NOTHING
    yield "wait", NOTHING


def _holding(now: Situation, fighter: Fighter, foe: Fighter) -> Wishes:
    at = ev.Parameters(target=foe.id)
    if "holding-weapon" in fighter.conditions:
        yield "wrest", at
    elif "pinning" in fighter.conditions:
        yield "attack", NOTHING  # at anyone else
    elif foe.beaten or "pinned" in foe.conditions:
        yield "release", NOTHING
    else:
        yield "pin", at
        if fighter.skills.get("Judo", 0) > max(fighter.sheet.st, fighter.skills.get("Wrestling", 0)):
            yield "throw", at
        if "lying" not in fighter.conditions and "kneeling" not in fighter.conditions:
            yield "takedown", at
        if now.state.opened.stakes == "death":
            yield "choke", at
        if "lying" in fighter.conditions:
            yield "change-position", ev.Parameters(posture="kneeling")
        yield "change-position", ev.Parameters(posture="standing")
        yield "attack", at
    yield "do-nothing", NOTHING


def _held(now: Situation, fighter: Fighter, holder: Fighter) -> Wishes:
    at = ev.Parameters(target=holder.id)
    if stunts.is_a_wrestler(fighter) and "lying" not in fighter.conditions:
        yield from to_wrestle(fighter, holder)
    blow = fill(now, fighter, now.rules.maneuvers["attack"], at)
    if (
        isinstance(blow, plans.Strike)
        and attack.to_strike(now, fighter, "attack", blow).target >= _FAIR_CHANCE
    ):
        weapon = fighter.arms.weapons[blow.weapon]
        has_better = fighter.arms.main is not None and weapons.is_natural(weapon)
        if not has_better and not aiming.is_futile(now, fighter, weapon, holder):
            yield "attack", blow
    yield "break-free", NOTHING
