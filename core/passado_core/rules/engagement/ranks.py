"""Front and back ranks, with no map. The front ranks share one ground, and each back rank has its own."""

from passado_core.rulebook import Situation, Table
from passado_core.rules.fighters import conditions
from passado_projections.state import Fighter, State


def has_an_ally(now: Situation, fighter: Fighter) -> bool:
    return now.state.standing.get(fighter.side, 0) > 1


def ground_of(state: State, fighter: Fighter) -> str | None:
    """The side in whose back rank the fighter stands, or None for the front."""
    if "back-rank" in fighter.conditions:
        return fighter.side
    through = fighter.conditions.get("behind-the-lines")
    return state.fighters[through.foe].side if through and through.foe else None


def are_apart(state: State, one: Fighter, other: Fighter) -> bool:
    if not state.back_rank or (one.place.bout is not None and one.place.bout == other.place.bout):
        return False
    return ground_of(state, one) != ground_of(state, other)


def yards_between(state: State, one: Fighter, other: Fighter) -> int:
    """Of two who are apart."""
    for mover, mark in ((one, other), (other, one)):
        way = mover.conditions.get("approaching")
        if way and way.foe and ground_of(state, state.fighters[way.foe]) == ground_of(state, mark):
            return way.value
    return state.opened.range * (2 if ground_of(state, one) and ground_of(state, other) else 1)


def front_rank(state: State, side: str) -> list[Fighter]:
    return [
        one
        for one in state.fighters.values()
        if one.side == side and not one.beaten and "back-rank" not in one.conditions
    ]


def screen(now: Situation, fighter: Fighter, target: Fighter) -> str | None:
    """Why the fighter cannot set out for a foe in the back rank. One on the way is past the front."""
    if "back-rank" not in target.conditions:
        return None
    way = fighter.conditions.get("approaching")
    if way and way.foe and ground_of(now.state, now.state.fighters[way.foe]) == target.side:
        return None
    known, asked = now.notes(), ("guard", fighter.id, target.side)  # the same for a whole back rank
    if asked not in known:
        known[asked] = _guard_in_the_way(now.state, fighter, target.side)
    why: str | None = known[asked]
    return why


def _guard_in_the_way(state: State, fighter: Fighter, side: str) -> str | None:
    for guard in front_rank(state, side):
        if state.opened.frontage:
            return f"there is no way past {guard.name}"
        if all(name == fighter.id or state.fighters[name].beaten for name in guard.place.attackers):
            return f"{guard.name} is free to bar the way"
    return None


def arrive(table: Table, fighter: Fighter, target: Fighter) -> None:
    """On the ground where the target stands."""
    ground = ground_of(table.state, target)
    if ground == ground_of(table.state, fighter):
        return
    conditions.lose(table, fighter, "back-rank", "behind-the-lines")
    if ground == fighter.side:
        conditions.gain(table, fighter, "back-rank")
    elif ground:
        through = target.conditions.get("behind-the-lines")
        conditions.gain(table, fighter, "behind-the-lines", foe=through.foe if through else target.id)


def step_up(table: Table) -> None:
    """With no unbeaten front rank, the back becomes the front."""
    state = table.state
    if all(state.standing.get(side, 0) > len(state.back_rank) for side in state.sides):
        return  # which saves counting before each turn of a large fight
    behind: dict[str, int] = {}
    for name in state.back_rank:
        one = state.fighters[name]
        behind[one.side] = behind.get(one.side, 0) + (not one.beaten)
    for side, number in behind.items():
        if number == state.standing.get(side, 0):
            _merge(table, side)


def _merge(table: Table, side: str) -> None:
    state = table.state
    there = [one for one in state.fighters.values() if ground_of(state, one) == side]
    for fighter in state.fighters.values():
        way = fighter.conditions.get("approaching")
        if way and way.foe and (fighter in there or state.fighters[way.foe] in there):
            conditions.lose(table, fighter, "approaching")
    for fighter in there:
        conditions.lose(table, fighter, "back-rank", "behind-the-lines")
