"""Success rolls: a base, named modifiers, and 3d."""

from collections import Counter
from collections.abc import Iterable, Iterator, Mapping
from fractions import Fraction
from functools import cache, lru_cache

from msgspec import Struct

from passado_core.table import Table
from passado_events import types as ev
from passado_events.rolls import Modifier, Outcome, Roll
from passado_events.rulings import Modify, RollKind
from passado_projections.state import Edge, Fighter, State

HOPELESS = 3  # an attack or feint at this target or less cannot be tried


class Attempt(Struct, frozen=True, gc=False):
    """A success roll about to be made. The explanation is the computation: target = base + modifiers."""

    kind: RollKind | None  # None for a roll that nothing may modify
    skill: str
    base: int
    modifiers: tuple[Modifier, ...]
    target: int


def attempt(
    state: State, fighter: Fighter, kind: RollKind, skill: str, base: int, modifiers: Iterable[Modifier] = ()
) -> Attempt:
    counted, target = [], base
    for modifier in modifiers:
        if modifier.value:
            counted.append(modifier)
            target += modifier.value
    for modifier in favors(state, fighter, kind):
        counted.append(modifier)
        target += modifier.value
    if state.what_if:
        counted = state.what_if(fighter.id, counted)
        target = base + sum(modifier.value for modifier in counted)
    return Attempt(kind, skill, base, tuple(counted), target)


def make(table: Table, fighter: Fighter | None, purpose: str, needed: Attempt) -> Roll:
    target = needed.target
    source, total, n, key, faces = table.throw(fighter, purpose, 3, target)
    if fighter and needed.kind and needed.modifiers:
        spend_favors(table, fighter, needed.kind)
    outcome = judge(total, target, defense=purpose == "defense")
    by = margin(total, target)
    return Roll(source, total, n, key, faces, needed.base, needed.modifiers, target, by, outcome)


def contest(table: Table, fighter: Fighter, kind: ev.Contest, needed: Attempt) -> None:
    """His roll in a Quick Contest."""
    roll = make(table, fighter, kind, needed)
    table.emit(ev.ContestRolled(fighter=fighter.id, contest=kind, skill=needed.skill, roll=roll))


def succeeds(total: int, target: int) -> bool:
    return total <= 4 or total <= min(target, 16)


def highest_success(target: int) -> int:
    return max(total for total in range(3, 19) if succeeds(total, target))


def margin(total: int, target: int) -> int:
    return max(target - total, 0) if succeeds(total, target) else min(target - total, -1)


def judge(total: int, target: int, *, defense: bool = False) -> Outcome:
    if total <= 4:
        return "critical_success"
    if defense:
        return "critical_failure" if total >= 17 else "success" if total <= target else "failure"
    if succeeds(total, target):
        return "critical_success" if total <= 6 and target >= total + 10 else "success"
    if total == 18 or (total == 17 and target <= 15) or total - target >= 10:
        return "critical_failure"
    return "failure"


def fails_by_one(total: int, target: int) -> bool:
    """A natural 17 or 18 is never that close."""
    return total == target + 1 and 4 < total < 17


@cache
def totals(count: int) -> Mapping[int, int]:
    """In how many ways that many dice give each total."""
    ways = Counter({0: 1})
    for _ in range(count):
        before, ways = ways, Counter()
        for total, number in before.items():
            for face in range(1, 7):
                ways[total + face] += number
    return ways


@lru_cache(maxsize=128)
def chance(target: int) -> Fraction:
    return Fraction(sum(ways for total, ways in totals(3).items() if succeeds(total, target)), 216)


def favors(state: State, fighter: Fighter, kind: RollKind) -> list[Modifier]:
    """The lull's edge and the GM's modifiers, which can fall on any kind of roll."""
    found = [Modifier("lull-edge", 1)] if _has_edge(state, fighter, kind) else []
    if fighter.rulings:
        found += [Modifier("gm", ruling.value) for _, ruling in _rulings(fighter, kind)]
    return found


def spend_favors(table: Table, fighter: Fighter, kind: RollKind) -> None:
    if _has_edge(table.state, fighter, kind):
        table.emit(ev.EdgeSpent(fighter=fighter.id))
    if fighter.rulings:
        for seq, ruling in list(_rulings(fighter, kind)):
            if not ruling.lasting:
                table.emit(ev.ModifierSpent(fighter=fighter.id, ruling=seq))


def live_edge(state: State, fighter: Fighter) -> Edge | None:
    """The edge in his bout, whoever holds it, during the one second for which it counts."""
    if fighter.bout is None:
        return None
    bout = state.bouts[fighter.bout]
    return bout.edge if bout.began == state.second and bout.period == "exchange" else None


def _has_edge(state: State, fighter: Fighter, kind: RollKind) -> bool:
    edge = live_edge(state, fighter)
    return edge is not None and edge.fighter == fighter.id and edge.use == kind and not edge.spent


def _rulings(fighter: Fighter, kind: RollKind) -> Iterator[tuple[int, Modify]]:
    for seq, ruling in fighter.rulings.items():
        if ruling.on == kind or (ruling.on == "any" and kind != "damage"):
            yield seq, ruling
