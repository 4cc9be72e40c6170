"""What a fighter would like to do, best first. The first wish that is legal is the answer."""

from functools import lru_cache
from typing import cast

from passado_core.orders import (
    aiming,
    casting,
    filling,
    foes,
    grappling,
    gunning,
    positioning,
    quitting,
    raging,
    stunts,
)
from passado_core.orders.filling import Wishes
from passado_core.rulebook import Situation, plans
from passado_core.rules.engagement import ranks
from passado_core.rules.fighters import conditions, weapons
from passado_core.rules.maneuvers import attack, feint, offense, ranged
from passado_core.rules.pacing import bouts
from passado_core.rules.rolls import edge
from passado_events import types as ev
from passado_events.sheet import Orders
from passado_projections.state import Fighter

_ANYHOW = filling.NOTHING
_KNEELING, _STANDING = ev.Parameters(posture="kneeling"), ev.Parameters(posture="standing")
_NO_ORDERS = Orders()
_POOR_CHANCE = 6  # a blow at this target or less is not worth the turn
_FRESH = 5  # fatigue above which a press is no risk
_EXPERT = 15


def _orders(fighter: Fighter) -> Orders:
    return fighter.orders or _NO_ORDERS


def _can_strike(fighter: Fighter) -> bool:
    main = fighter.arms.main
    return not conditions.is_stunned(fighter) and not (main and fighter.arms.readies[main.name])


def _is_threatened(now: Situation, fighter: Fighter) -> bool:
    for name in fighter.place.attackers:  # noqa: SIM110  (quicker, and it is asked at every turn)
        if not conditions.is_stunned(now.state.fighters[name]):
            return True
    return False


def _is_unopposed(now: Situation, fighter: Fighter) -> bool:
    """In no bout, or in one whose other side is beaten."""
    foe = fighter.place.foe
    if foe and not now.state.fighters[foe].beaten:
        return False
    return fighter.place.bout is None or all(one.beaten for one in bouts.opponents(now.state, fighter))


def picks(now: Situation, fighter: Fighter) -> Wishes:
    if now.state.map:
        yield from positioning.picks(now, fighter)
    throws_first = stunts.is_thrower(fighter) and any(stunts.throwing(now, fighter))
    casts = fighter.sheet.spells and not _orders(fighter).maneuver and casting.would_hold_back(now, fighter)
    if throws_first or casts or weapons.is_archer(fighter) or not _would_rush(fighter):
        yield "hold", _ANYHOW
    yield "pick", _ANYHOW


def _would_rush(fighter: Fighter) -> bool:
    """Two turns are worth -1. One is not, and a longer survey would cost too much to skip."""
    surveying = fighter.conditions.get("surveying")
    return surveying is None or surveying.value == 2


def maneuvers(now: Situation, fighter: Fighter) -> Wishes:
    orders = _orders(fighter)
    if "berserk" in fighter.conditions:
        yield from raging.maneuvers(now, fighter)
    if orders.yields or orders.flee or now.state.opened.stakes == "yield":
        yield from quitting.when_hurt(now, fighter)
    if "close" in fighter.conditions or "pinned" in fighter.conditions:
        yield from grappling.while_close(now, fighter)
    if "concentrating" in fighter.conditions or "holding-spell" in fighter.conditions:
        yield from casting.finishing(now, fighter)
    unopposed = _is_unopposed(now, fighter)
    stall = None if unopposed else orders.stall
    if stall == "always" or (stall == "when hurt" and fighter.turn.shock):
        yield "stall", _ANYHOW
    lull = bouts.in_lull(now.state, fighter)
    if held := fighter.conditions:
        if "surveying" in held and (lull or not (_would_rush(fighter) or _is_threatened(now, fighter))):
            yield "survey", _ANYHOW
        if "blind" in held:
            yield "surrender", _ANYHOW
        if "lying" in held:
            yield "change-position", _KNEELING
    if fighter.sheet.spells and not orders.maneuver:
        yield from casting.beginning(now, fighter)
    main = fighter.arms.main
    if main and main.gun:
        yield from gunning.tending(now, fighter, main)
    elif main is None or main.ranged or fighter.arms.readies[main.name]:
        yield from _readying(now, fighter)
    if not lull and stunts.is_thrower(fighter) and not orders.maneuver:
        yield from stunts.throwing(now, fighter)
    if now.state.map:
        yield from positioning.maneuvers(now, fighter, _fighting)
        return
    must_move_on = unopposed and (fighter.place.bout is not None or not weapons.is_archer(fighter))
    if not lull and not (must_move_on and fighter.place.has_engaged):
        yield from _fighting(now, fighter)
    if "kneeling" in held:
        yield "change-position", _STANDING
    if must_move_on:
        yield from _moving_on(now, fighter)
    if "shield-unready" in held or fighter.arms.dropped_shield:
        yield "ready-shield", _ANYHOW
    if fighter.arms.off:
        yield "ready", _with(fighter.arms.off.name)
    if not lull and not (unopposed and now.rules.revision.has_brawls):
        yield "all-out-defense", _ANYHOW
    yield "wait", _ANYHOW
    yield "do-nothing", _ANYHOW


def _moving_on(now: Situation, fighter: Fighter) -> Wishes:
    """One who belongs in the back rank keeps to it, but for one who held back to shoot or throw."""
    held, place = fighter.conditions, fighter.place
    belongs = place.rank == "back" or not (place.has_engaged or stunts.is_thrower(fighter))
    if "back-rank" in held and "approaching" not in held and belongs and not fighter.sheet.weapons[0].ranged:
        for foe in foes.to_join(now, fighter):
            if not ranks.are_apart(now.state, fighter, foe):
                yield "move", ev.Parameters(target=foe.id)
    else:
        yield "move", _ANYHOW


def _readying(now: Situation, fighter: Fighter) -> Wishes:
    main, in_a_bout = fighter.arms.main, fighter.place.bout is not None
    caught = in_a_bout and main is not None and main.ranged is not None
    if main and not caught:
        if fighter.arms.readies[main.name]:
            yield from stunts.drawing(fighter, main) if main.ranged else (("ready", _with(main.name)),)
        return
    if main is None and weapons.is_natural(fighter.sheet.weapons[0]):
        return
    for weapon in filling.worth_readying(fighter)[:1]:
        # An archer who is caught draws a blade if there is one, and otherwise keeps shooting.
        if weapon is main or not (in_a_bout and filling.is_slow_missile(fighter, weapon)):
            yield from stunts.drawing(fighter, weapon)
    if main is None:
        yield from stunts.rearming(now, fighter)


def _fighting(now: Situation, fighter: Fighter) -> Wishes:
    orders, in_no_bout = _orders(fighter), fighter.place.bout is None
    ordered = now.rules.maneuvers[orders.maneuver] if orders.maneuver else None
    following_up = fighter.turn.feint is not None and isinstance(ordered, feint.Feint)
    if ordered and not following_up and not _is_spent(now, fighter, ordered.id):
        yield ordered.id, _in_hand(fighter) if isinstance(ordered, offense.Offense) else _ANYHOW
    brawls = now.rules.revision.has_brawls
    if brawls and ordered is None and stunts.is_a_wrestler(fighter):
        for foe in foes.to_grapple(now, fighter)[:1]:
            yield from grappling.to_wrestle(fighter, foe)
    # A blow that is hopeless with the weapon in hand is no reason to punch, or for an archer to charge.
    plain = filling.fill(now, fighter, now.rules.maneuvers["attack"], _in_hand(fighter))
    if isinstance(plain, str):
        if in_no_bout and weapons.is_archer(fighter):
            yield from _hopeless_shot(fighter)
        elif fighter.turn.shock:
            yield from _recovering(fighter)
        yield "committed:skill", _in_hand(fighter)
        if ordered and not following_up:
            yield ordered.id, _ANYHOW
        yield "attack", _ANYHOW
        return
    plain = cast(plans.Strike, plain)
    weapon, foe = fighter.arms.weapons[plain.weapon], now.state.fighters[plain.target]
    if brawls and aiming.is_futile(now, fighter, weapon, foe):
        yield from quitting.when_futile(now, fighter, weapon, foe)
    needed = attack.to_strike(now, fighter, "attack", plain)
    if type(plain) is plans.Shot:
        aimed = ranged.turns_aimed(fighter, foe.id) if weapon.gun else "aiming" in fighter.conditions
        if in_no_bout and not aimed and needed.target < (gunning.SURE_SHOT if weapon.gun else _EXPERT):
            yield "aim", ev.Parameters(target=plain.target)
    elif ordered is None:
        yield from _seizing_the_moment(now, fighter, foe, needed.base, needed.target)
    yield "attack", plain


def _is_spent(now: Situation, fighter: Fighter, maneuver: str) -> bool:
    """A slam has nothing more to do to a foe who is down."""
    foe = now.state.fighters.get(fighter.place.foe or "")
    return maneuver.endswith("slam") and foe is not None and conditions.posture(foe) != "standing"


def _in_hand(fighter: Fighter) -> ev.Parameters:
    """An order that the weapon in hand cannot follow is no reason to punch."""
    return _with(fighter.arms.main.name) if fighter.arms.main else _ANYHOW


@lru_cache(maxsize=1024)
def _with(weapon: str) -> ev.Parameters:
    return ev.Parameters(weapon=weapon)


def _hopeless_shot(fighter: Fighter) -> Wishes:
    """An archer aims for as long as that helps, and then takes up a weapon to close with."""
    aim = fighter.conditions.get("aiming")
    if aim is None or aim.value <= ranged.FURTHER_AIMS:
        yield "aim", _ANYHOW
    for weapon in filling.worth_readying(fighter):
        if not weapon.ranged:
            yield "ready", _with(weapon.name)


def _recovering(fighter: Fighter) -> Wishes:
    if _orders(fighter).stall is None:
        yield "stall", _ANYHOW
    yield "all-out-defense", _ANYHOW


def _seizing_the_moment(now: Situation, fighter: Fighter, foe: Fighter, skill: int, target: int) -> Wishes:
    if target <= _POOR_CHANCE and (fighter.turn.shock or fighter.place.attackers):
        if fighter.turn.shock:
            yield from _recovering(fighter)
        yield "committed:skill", _ANYHOW
    elif fighter.place.bout is not None and not _is_threatened(now, fighter):
        yield "committed:skill", _ANYHOW
    elif now.rules.options.defense == "classic" and skill >= _EXPERT and _is_worth_a_feint(now, fighter, foe):
        yield "feint", _ANYHOW  # high skill lowers a classic defense in no other way


def _is_worth_a_feint(now: Situation, fighter: Fighter, foe: Fighter) -> bool:
    defenseless = foe.turn.maneuver and now.rules.maneuvers[foe.turn.maneuver].forgoes_defense
    open_already = fighter.turn.feint or conditions.is_stunned(foe) or defenseless
    return fighter.turn.number % 2 == 1 and not (open_already or fighter.turn.shock)


def edge_use(now: Situation, fighter: Fighter) -> str:
    """Asked about it at a roll, orders spend it on that roll."""
    return edge.use_at_hand(now.state, fighter) or ("attack" if _can_strike(fighter) else "defense")


def to_press(now: Situation, fighter: Fighter) -> bool:
    order, body = _orders(fighter).press, fighter.body
    opposed = [foe for foe in bouts.opponents(now.state, fighter) if not foe.beaten]
    if order == "never" or not opposed:
        return False
    if order == "always":
        return True
    if order == "when ahead":
        return all(body.hp * foe.sheet.hp > foe.body.hp * fighter.sheet.hp for foe in opposed)
    if body.fatigue <= _FRESH or body.hurt or conditions.posture(fighter) != "standing":
        return False
    return any(
        conditions.is_stunned(foe)
        or conditions.posture(foe) != "standing"
        or (foe.body.hurt > 0 and foe.body.injury > fighter.body.injury)
        for foe in opposed
    )
