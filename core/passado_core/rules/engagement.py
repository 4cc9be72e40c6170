"""The opening: surprise, the turn order, the Tactics roll and the picking of foes."""

from collections import Counter
from collections.abc import Iterable

from passado_core.rules import bouts, dilation, fighters, rolls
from passado_core.table import Table
from passado_events import types as ev
from passado_projections.state import Fighter, State

_TIEBREAKS = 8  # rolls each; any who still tie act in the order they joined


def step(table: Table) -> bool:
    """False once everyone has picked."""
    state = table.state
    if not state.surprise_settled:
        _surprise(table)
    elif not state.order:
        _break_ties(table)
        table.emit(ev.OrderSettled(fighters=_in_order(state, state.fighters)))
    elif state.picking is None:
        if not _roll_tactics(table, state.order):
            _begin_picking(table)
    else:
        return _pick(table, state.picking)
    return True


def admit_newcomers(table: Table) -> None:
    """A late arrival makes his own Tactics roll, and acts after anyone he ties with."""
    state = table.state
    if _roll_tactics(table, state.newcomers):
        return
    order = list(state.order)
    for name in state.newcomers:
        pace = _pace(state.fighters[name])
        slower = (place for place, other in enumerate(order) if _pace(state.fighters[other]) < pace)
        order.insert(next(slower, len(order)), name)
    table.emit(ev.OrderSettled(fighters=tuple(order)))


def _surprise(table: Table) -> None:
    state, surprise = table.state, table.state.opened.surprise
    sides: dict[str, list[Fighter]] = {}
    for fighter in state.fighters.values():
        sides.setdefault(fighter.side, []).append(fighter)
    if surprise == "partial":
        _partial_surprise(table, sides)
    elif surprise == "none":
        table.emit(ev.SurpriseSettled(surprised=()))
    else:
        _total_surprise(table, surprise, sides[surprise])


def _leader(side: list[Fighter]) -> Fighter:
    return max(side, key=lambda fighter: (fighter.sheet.leader, fighters.skill(fighter, "Tactics")))


def _partial_surprise(table: Table, sides: dict[str, list[Fighter]]) -> None:
    scores = table.state.surprise_scores
    leaders = {name: _leader(side) for name, side in sides.items()}
    for name, leader in leaders.items():
        if name in scores:
            continue
        alert = any(fighter.sheet.combat_reflexes for fighter in sides[name])
        reflexes = 2 if leader.sheet.combat_reflexes else int(alert)
        rivals = [other for other in leaders.values() if other is not leader]
        smartest = int(all(leader.sheet.iq > other.sheet.iq for other in rivals))
        tactics = 0 if "Tactics" not in leader.skills else 2 if leader.skills["Tactics"] >= 20 else 1
        roll = table.roll(leader, "initiative", 1)
        table.emit(
            ev.SurpriseRolled(
                fighter=leader.id,
                side=name,
                reflexes=reflexes,
                smartest=smartest,
                tactics=tactics,
                score=roll.total + reflexes + smartest + tactics,
                roll=roll,
            )
        )
    surprised = tuple(name for name in sides if scores[name] < max(scores.values()))
    table.emit(ev.SurpriseSettled(surprised=surprised))
    for name in surprised:
        for fighter in sides[name]:
            fighters.stun(table, fighter, "surprised", value=1)


def _total_surprise(table: Table, name: str, side: list[Fighter]) -> None:
    turns = 0
    if not all(fighter.sheet.combat_reflexes for fighter in side):
        leader = _leader(side)
        roll = table.roll(leader, "freeze", 1)
        table.emit(ev.FreezeRolled(fighter=leader.id, side=name, roll=roll))
        turns = -(-roll.total // dilation.next_length(table.state))
    table.emit(ev.SurpriseSettled(surprised=(name,)))
    for fighter in side:
        if not fighter.sheet.combat_reflexes:
            fighters.stun(table, fighter, "frozen", turns=turns)
        fighters.stun(table, fighter, "surprised")


def _pace(fighter: Fighter) -> tuple[int, float]:
    return fighters.move(fighter), float(fighter.sheet.speed)


def _break_ties(table: Table) -> None:
    """Those who tie each roll 1d, and those who tie again roll again."""
    everyone = [(_pace(fighter), fighter) for fighter in table.state.fighters.values()]
    for depth in range(_TIEBREAKS):
        alike = Counter((pace, fighter.tiebreak[:depth]) for pace, fighter in everyone)
        everyone = [
            (pace, fighter) for pace, fighter in everyone if alike[pace, fighter.tiebreak[:depth]] > 1
        ]
        for _, fighter in everyone:
            if len(fighter.tiebreak) == depth:
                table.emit(ev.TiebreakRolled(fighter=fighter.id, roll=table.roll(fighter, "turn-order", 1)))


def _in_order(state: State, names: Iterable[str]) -> tuple[str, ...]:
    some = [state.fighters[name] for name in names]
    some.sort(key=lambda fighter: (_pace(fighter), fighter.tiebreak), reverse=True)
    return tuple(fighter.id for fighter in some)


def _roll_tactics(table: Table, names: Iterable[str]) -> bool:
    """Rolls for those who have not. True if it stopped at someone who now owes a roll for his nerve."""
    state = table.state
    for name in names if state.options.engagement else ():
        fighter = state.fighters[name]
        if fighter.tactics is not None or fighter.sheet.instinctive or fighter.out:
            continue
        needed = rolls.attempt(state, fighter, "other", "Tactics", fighters.skill(fighter, "Tactics"))
        roll = rolls.make(table, fighter, "tactics", needed)
        table.emit(ev.TacticsRolled(fighter=name, roll=roll))
        if roll.outcome == "critical_success":
            fighters.gain(table, fighter, "tactics-critical")
        elif roll.outcome == "failure":
            fighters.gain(table, fighter, "surveying", value=-(roll.margin or 0))
        elif roll.outcome == "critical_failure":
            fighters.owe(table, fighter, ev.Check("nerve"))
            return True
    return False


def roll_nerve(table: Table, fighter: Fighter) -> None:
    roll = table.roll(fighter, "nerve", 1)
    routs = roll.total <= 3
    table.emit(
        ev.CheckRolled(fighter=fighter.id, check="nerve", result="fled" if routs else "terrified", roll=roll)
    )
    fighters.gain(table, fighter, "fled" if routs else "terrified")


def _begin_picking(table: Table) -> None:
    state = table.state
    present = [fighter for name in state.order if not (fighter := state.fighters[name]).out]
    succeeded = [fighter for fighter in present if fighter.tactics is not None and fighter.tactics >= 0]
    greatest = max((fighter.tactics or 0 for fighter in succeeded), default=0)
    best = [fighter for fighter in succeeded if fighter.tactics == greatest]
    if len(best) == 1 and "tactics-critical" not in best[0].conditions:
        fighters.gain(table, best[0], "high-ground")
    if state.options.engagement:
        present.sort(key=lambda fighter: -((fighter.tactics or 0) + fighters.move(fighter)))
    table.emit(ev.PickingBegan(fighters=tuple(fighter.id for fighter in present)))


def _pick(table: Table, waiting: list[str]) -> bool:
    state = table.state
    for name in waiting:
        fighter = state.fighters[name]
        if fighter.has_engaged or fighter.out or fighters.is_stunned(fighter):
            continue
        foes = [foe for foe in enemies(state, fighter) if bouts.has_room(fighter, foe)]
        if len(foes) == 1 and not may_hold_back(fighter):
            bouts.engage(table, fighter, foes[0])
            return True
        if foes:
            table.ask("pick", name)
    return False


def enemies(state: State, fighter: Fighter) -> list[Fighter]:
    return [other for other in state.fighters.values() if other.side != fighter.side and not other.out]


def is_archer(fighter: Fighter) -> bool:
    weapon = fighter.main or fighter.sheet.weapons[0]
    return weapon.ranged is not None and fighter.grips.get(weapon.name, "main") == "main"


def may_hold_back(fighter: Fighter) -> bool:
    return "surveying" in fighter.conditions or is_archer(fighter)


def survey(table: Table, fighter: Fighter) -> None:
    owed = fighter.conditions["surveying"].value - 1
    if owed > 0:
        fighters.gain(table, fighter, "surveying", value=owed)
    else:
        fighters.lose(table, fighter, "surveying")


def rush(table: Table, fighter: Fighter) -> None:
    """He gives up surveying, or a foe leaves him no choice."""
    if "surveying" in fighter.conditions:
        penalty = bouts.rush_penalty(fighter)
        fighters.lose(table, fighter, "surveying")
        if not _is_past_opening(table, fighter):
            fighters.gain(table, fighter, "rushed", value=penalty)


def lapse_opening_modifiers(table: Table) -> None:
    for fighter in table.state.fighters.values():
        held = fighter.conditions
        has_one = held and not fighter.out and not held.keys().isdisjoint(bouts.OPENING_MODIFIERS)
        if has_one and _is_past_opening(table, fighter):
            fighters.lose(table, fighter, *bouts.OPENING_MODIFIERS)


def _is_past_opening(table: Table, fighter: Fighter) -> bool:
    """For those whose exchange never ends, or who have none: whether their 2d seconds are up."""
    state = table.state
    if not state.second:
        return False
    if state.options.pacing and fighter.bout is not None:
        bout = state.bouts[fighter.bout]
        return state.length > 1 and bout.period == "exchange" and state.second > (bout.ends or 0)
    if state.options.pacing and not is_archer(fighter):
        return False
    if state.opening_ends is None:
        table.emit(ev.OpeningTimed(roll=table.roll_clock("opening", 2)))
    return state.second > (state.opening_ends or 0)
