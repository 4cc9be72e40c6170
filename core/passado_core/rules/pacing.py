"""Exchanges and lulls, pressing and stalling. Each bout has its own clock."""

from collections.abc import Iterable

from passado_core.rules import bouts, fighters, rolls
from passado_core.rules.rolls import Attempt
from passado_core.table import Table, Want
from passado_events import types as ev
from passado_events.rolls import Modifier
from passado_projections.state import Bout, Fighter, State

DECISIVE = 10


def open_second(table: Table, bout: Bout) -> None:
    """Begins whatever period is due, with its clock, its contest and its edge."""
    state = table.state
    may_lull = bouts.is_paced(state) and not bout.crowded
    if bout.period == "between" and may_lull and not bout.press:
        table.emit(ev.LullBegan(bout=bout.number))
        _set_clock(table, bout, "lull", 1)
    elif bout.period != "exchange" and not (bout.period == "lull" and may_lull and _has_time(state, bout)):
        begin_exchange(table, bout)
    if bout.period == "lull" and not bout.edge_settled:
        _contest_the_lull(table, bout)
    elif bout.period == "exchange" and bout.edge and bout.edge.use is None:
        table.ask("edge", bout.edge.fighter)


def _has_time(state: State, bout: Bout) -> bool:
    return state.second <= (bout.ends or 0)


def begin_exchange(table: Table, bout: Bout) -> None:
    table.emit(ev.ExchangeBegan(bout=bout.number, fighters=tuple(bout.fighters), pressed=bool(bout.press)))
    if bout.exchanges == 1 and table.state.options.pacing:
        _set_clock(table, bout, "exchange", 2)
    elif bouts.is_paced(table.state):
        _set_clock(table, bout, "exchange", 1)


def _set_clock(table: Table, bout: Bout, period: str, dice: int) -> None:
    table.emit(ev.ClockSet(bout=bout.number, roll=table.roll_clock(period, dice)))


def _contest_the_lull(table: Table, bout: Bout) -> None:
    state = table.state
    best: dict[str, Fighter] = {}
    for member in bouts.members(state, bout):
        rival = best.setdefault(member.side, member)
        if fighters.skill(member, "Tactics") > fighters.skill(rival, "Tactics"):
            best[member.side] = member
    for champion in best.values():
        if champion.id not in bout.margins:
            needed = rolls.attempt(state, champion, "other", "Tactics", fighters.skill(champion, "Tactics"))
            rolls.contest(table, champion, "lull", needed)
    first, second, *_ = sorted(best.values(), key=lambda champion: -bout.margins[champion.id])
    by = bout.margins[first.id] - bout.margins[second.id]
    table.emit(ev.EdgeSettled(bout=bout.number, fighter=first.id if by else None, decisive=by >= DECISIVE))


def is_barred(state: State, fighter: Fighter) -> bool:
    """Whether a foe won the lull so well that he may not attack this second."""
    edge = rolls.live_edge(state, fighter)
    return edge is not None and edge.decisive and state.fighters[edge.fighter].side != fighter.side


def close_second(table: Table, bout: Bout) -> bool:
    """Settles stalls, the clock, then pressing. True if an exchange ended: its fatigue may fell someone."""
    state = table.state
    if bout.period == "exchange":
        if not bout.crowded and not (bout.stall and bout.stall.second == state.second):
            _settle_stall(table, bout)
        if _is_stalled(bout) or (bout.ends is not None and state.second >= bout.ends):
            bouts.end_exchange(table, bout)
            return True
    elif bout.period == "between" and not (bout.crowded or _is_stalled(bout)) and bout.press is None:
        _settle_press(table, bout)
    return False


def _is_stalled(bout: Bout) -> bool:
    return bout.stall is not None and bout.stall.success


def _settle_stall(table: Table, bout: Bout) -> None:
    members = bouts.members(table.state, bout)
    if stallers := [one for one in members if one.maneuver == "stall" and not fighters.is_stunned(one)]:
        success = _prevail(table, bout, stallers, "stall")
        table.emit(ev.StallResolved(bout=bout.number, fighters=_ids(stallers), success=success))


def _settle_press(table: Table, bout: Bout) -> None:
    able = [member for member in bouts.members(table.state, bout) if not fighters.is_stunned(member)]
    if undecided := [Want("press", member.id) for member in able if member.id not in bout.answers]:
        table.wait_for(undecided)
    if pressers := [member for member in able if bout.answers[member.id]]:
        success = _prevail(table, bout, pressers, "press")
        table.emit(ev.PressResolved(bout=bout.number, fighters=_ids(pressers), success=success))


def _prevail(table: Table, bout: Bout, trying: list[Fighter], contest: ev.Contest) -> bool:
    """No roll if every side wants it. Otherwise the best of them must beat the best opponent outright."""
    state = table.state
    sides = {fighter.side for fighter in trying}
    opposed = [member for member in bouts.members(state, bout) if member.side not in sides]
    if not opposed:
        return True
    champions = [max(side, key=resolve) for side in (trying, opposed)]
    for champion in champions:
        if champion.id not in bout.margins:
            rolls.contest(table, champion, contest, _to_hold_firm(state, champion))
    return bout.margins[champions[0].id] > bout.margins[champions[1].id]


def resolve(fighter: Fighter) -> int:
    return max(fighter.sheet.iq, fighters.skill(fighter, "Tactics")) + fighter.sheet.will


def _to_hold_firm(state: State, fighter: Fighter) -> Attempt:
    base = resolve(fighter) - fighter.sheet.will
    skill = "IQ" if base == fighter.sheet.iq else "Tactics"
    return rolls.attempt(state, fighter, "other", skill, base, (Modifier("will", fighter.sheet.will),))


def _ids(some: Iterable[Fighter]) -> tuple[str, ...]:
    return tuple(fighter.id for fighter in some)
