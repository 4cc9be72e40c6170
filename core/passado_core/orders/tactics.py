"""What a fighter would like to do, best first. The first wish that is legal is his answer."""

from collections.abc import Iterator

from passado_core.orders import plans
from passado_core.rules import attack, bouts, engagement, fighters, ranged, weapons
from passado_events import types as ev
from passado_events.sheet import Orders
from passado_projections.state import Fighter, State

_Wishes = Iterator[tuple[str, ev.Parameters]]

_ANYHOW = plans.NOTHING
_POOR_CHANCE = 6  # a blow at this target or less is not worth the turn
_FRESH = 5  # fatigue above which a press is no risk
_EXPERT = 15


def _orders(fighter: Fighter) -> Orders:
    return fighter.orders or Orders()


def _can_strike(fighter: Fighter) -> bool:
    return not fighters.is_stunned(fighter) and not (fighter.main and fighter.readies[fighter.main.name])


def _threats(state: State, fighter: Fighter) -> int:
    return sum(not fighters.is_stunned(state.fighters[name]) for name in fighter.attackers)


def picks(fighter: Fighter) -> _Wishes:
    if engagement.is_archer(fighter) or not _would_rush(fighter):
        yield "hold", _ANYHOW
    yield "pick", _ANYHOW


def _would_rush(fighter: Fighter) -> bool:
    """Two turns are worth -1. One is not, and a longer survey would cost too much to skip."""
    surveying = fighter.conditions.get("surveying")
    return surveying is None or surveying.value == 2


def maneuvers(state: State, question: ev.QuestionAsked, fighter: Fighter) -> _Wishes:
    stall = _orders(fighter).stall
    if stall == "always" or (stall == "when hurt" and fighter.shock):
        yield "stall", _ANYHOW
    lull = bouts.in_lull(state, fighter)
    if conditions := fighter.conditions:
        if "surveying" in conditions and (lull or not (_would_rush(fighter) or _threats(state, fighter))):
            yield "survey", _ANYHOW
        if "blind" in conditions:
            yield "surrender", _ANYHOW
        if "lying" in conditions:
            yield "change-position", ev.Parameters(posture="kneeling")
    yield from _readying(fighter)
    if not lull:
        yield from _fighting(state, question, fighter)
    if "kneeling" in conditions:
        yield "change-position", ev.Parameters(posture="standing")
    if fighter.bout is None and not engagement.is_archer(fighter):
        yield "move", _ANYHOW
    yield "ready-shield", _ANYHOW
    if fighter.off:
        yield "ready", ev.Parameters(weapon=fighter.off.name)
    yield "all-out-defense", _ANYHOW
    yield "wait", _ANYHOW


def _readying(fighter: Fighter) -> _Wishes:
    main, first = fighter.main, fighter.sheet.weapons[0]
    caught = fighter.bout is not None and main is not None and main.ranged is not None
    if main and not caught and not fighter.readies[main.name]:
        return
    if main is None and weapons.is_natural(first):
        return
    for weapon in plans.worth_readying(fighter)[:1]:
        # An archer who is caught draws a blade if he has one, and otherwise keeps shooting.
        if weapon is main or ((caught or main is None) and not (weapon.ranged and fighter.bout is not None)):
            yield "ready", ev.Parameters(weapon=weapon.name)


def _fighting(state: State, question: ev.QuestionAsked, fighter: Fighter) -> _Wishes:
    orders = _orders(fighter)
    if fighter.bout is None and fighter.has_engaged and not engagement.is_archer(fighter):
        return
    ordered = attack.STYLES.get(orders.maneuver or "")
    following_up = fighter.feint is not None and ordered is not None and not ordered.blows
    if orders.maneuver and not following_up:
        yield orders.maneuver, _in_hand(fighter) if ordered else _ANYHOW
    # A blow that is hopeless with his weapon is no reason to punch, or for an archer to charge.
    plain = plans.fill(state, question, "attack", _in_hand(fighter))
    if isinstance(plain, str):
        if fighter.bout is None and engagement.is_archer(fighter):
            yield from _hopeless_shot(fighter)
        elif fighter.shock:
            yield from _recovering(fighter)
        yield "committed:skill", _in_hand(fighter)
        if orders.maneuver and not following_up:
            yield orders.maneuver, _ANYHOW
        yield "attack", _ANYHOW
        return
    needed = attack.to_strike(state, fighter, "attack", plain)
    if plain.range is not None:
        if fighter.bout is None and "aiming" not in fighter.conditions and needed.target < _EXPERT:
            yield "aim", ev.Parameters(target=plain.target)
    elif orders.maneuver is None:
        yield from _seizing_the_moment(
            state, fighter, state.fighters[plain.target or ""], needed.base, needed.target
        )
    yield "attack", plain


def _in_hand(fighter: Fighter) -> ev.Parameters:
    """An order that his weapon cannot follow is no reason to punch."""
    return ev.Parameters(weapon=fighter.main.name) if fighter.main else _ANYHOW


def _hopeless_shot(fighter: Fighter) -> _Wishes:
    """He aims for as long as that helps, and then takes up a weapon to close with."""
    aim = fighter.conditions.get("aiming")
    if aim is None or aim.value <= ranged.FURTHER_AIMS:
        yield "aim", _ANYHOW
    for weapon in plans.worth_readying(fighter):
        if not weapon.ranged:
            yield "ready", ev.Parameters(weapon=weapon.name)


def _recovering(fighter: Fighter) -> _Wishes:
    if _orders(fighter).stall is None:
        yield "stall", _ANYHOW
    yield "all-out-defense", _ANYHOW


def _seizing_the_moment(state: State, fighter: Fighter, foe: Fighter, skill: int, target: int) -> _Wishes:
    if target <= _POOR_CHANCE and (fighter.shock or fighter.attackers):
        if fighter.shock:
            yield from _recovering(fighter)
        yield "committed:skill", _ANYHOW
    elif fighter.bout is not None and not _threats(state, fighter):
        yield "committed:skill", _ANYHOW
    elif state.options.defense == "classic" and skill >= _EXPERT and _is_worth_a_feint(fighter, foe):
        yield "feint", _ANYHOW  # high skill lowers a classic defense in no other way


def _is_worth_a_feint(fighter: Fighter, foe: Fighter) -> bool:
    open_already = fighter.feint or fighters.is_stunned(foe) or foe.maneuver.startswith("all-out:")
    return fighter.turns % 2 == 1 and not (open_already or fighter.shock)


def edge_use(fighter: Fighter) -> str:
    return "attack" if _can_strike(fighter) else "defense"


def wants_to_press(state: State, fighter: Fighter) -> bool:
    order = _orders(fighter).press
    if order in ("always", "never"):
        return order == "always"
    members = bouts.members(state, state.bouts[fighter.bout or 0])
    foes = [member for member in members if member.side != fighter.side]
    if order == "when ahead":
        return all(fighter.hp * foe.sheet.hp > foe.hp * fighter.sheet.hp for foe in foes)
    if fighter.fatigue <= _FRESH or fighter.hurt or fighters.posture(fighter) != "standing":
        return False
    return any(
        fighters.is_stunned(foe)
        or fighters.posture(foe) != "standing"
        or (foe.hurt > 0 and plans.injury_seen(foe) > plans.injury_seen(fighter))
        for foe in foes
    )
