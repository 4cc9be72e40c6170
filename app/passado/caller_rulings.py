"""A ruling as a caller gives it, with typed names and whole sides, as the rules take it."""

import re
from collections.abc import Mapping
from contextlib import suppress
from typing import Any

from msgspec.structs import replace

from passado.caller_input import checked, fighter_named
from passado_core.rulebook import Situation
from passado_core.rules.course import ruled_gear, ruled_rolls
from passado_core.rules.course.rulings import narrowed
from passado_events import places, rulings
from passado_events.conditions import condition_named
from passado_events.errors import Illegal
from passado_events.text import find, name_key
from passado_projections.state import State

A_SIDE = "side:"  # "side:Orcs" is the side, even if a fighter has that name too


def read_ruling(now: Situation, given: Mapping[str, object]) -> rulings.Ruling:
    state, fields = now.state, checked(dict[str, Any], given, "The ruling")
    if isinstance(fields.get("fighters"), list | tuple):
        fields["fighters"] = [one for name in fields["fighters"] for one in _named(state, name)]
    if fields.get("kind") == "together" and isinstance(fields.get("ruling"), Mapping):
        fields["ruling"] = _tidied(state, {"fighter": "", **fields["ruling"]})
    elif side := _side_named(state, fields.get("fighter")):
        each = _tidied(state, fields | {"fighter": side})
        fields = {"kind": "together", "fighters": _members(state, side), "ruling": each}
    else:
        fields = _tidied(state, fields, "fighter")
    ruling: rulings.Ruling = checked(rulings.Ruling, fields, "The ruling")  # type: ignore[arg-type]
    if isinstance(ruling, rulings.Join):
        raise Illegal("Fighters join with their sheets: use `join`.")
    if isinstance(ruling, rulings.Gear) and ruling.item is None:
        return replace(ruling, item=ruled_gear.item_meant(state, ruling))
    if not isinstance(ruling, rulings.Together):
        return _spelled(now, ruling)
    first: Any = _spelled(now, rulings.parts(ruling)[0])
    return narrowed(now, replace(ruling, ruling=replace(first, fighter=ruling.ruling.fighter)))


def _side_named(state: State, typed: object) -> str | None:
    """None if it is a fighter's name, or nobody's."""
    if not isinstance(typed, str):
        return None
    with suppress(Illegal):
        find(typed, state.names)
        return None
    sides = {side: side for side in state.sides}
    if typed.startswith(A_SIDE):
        return find(typed.removeprefix(A_SIDE), sides, "side")
    return sides.get(typed) or next((side for side in sides if name_key(side) == name_key(typed)), None)


def _members(state: State, side: str) -> list[str]:
    return [fighter.id for fighter in state.fighters.values() if fighter.side == side]


def _named(state: State, typed: object) -> list[str]:
    if side := _side_named(state, typed):
        members = _members(state, side)
        return [one for one in members if not state.fighters[one].out] or members
    return [fighter_named(state, typed).id]


def _tidied(state: State, given: Mapping[str, Any], *others: str) -> dict[str, Any]:
    fields = places.spelled(given)
    for name in (*others, "target", "source"):
        if fields.get(name) is not None:
            fields[name] = fighter_named(state, fields[name]).id
    if isinstance(fields.get("condition"), str):
        fields["condition"] = condition_named(fields["condition"])
    for name in ("injury", "points"):
        if isinstance(typed := fields.get(name), str):
            fields[name] = re.sub(r"d6(?![0-9])", "d", typed.lower().replace(" ", ""))
            if not re.fullmatch(rulings.IN_DICE, fields[name]):
                raise Illegal(f'Give "{name}" as a number, or as 1 to 99 dice, such as "2d+1".')
    return fields


def _spelled(now: Situation, ruling: rulings.Ruling) -> rulings.Ruling:
    """With an item or skill as the sheet spells it. One that is not found is left for the rules to refuse."""

    def skill(fighter: str, typed: Any) -> Any:
        found = isinstance(typed, str) and ruled_rolls.figure(now, now.state.fighters[fighter], typed)
        return found[0] if found else typed

    if isinstance(ruling, rulings.Gear) and ruling.item:
        with suppress(Illegal):
            known = {name: name for name in ruled_gear.choices(now.state, ruling)}
            return replace(ruling, item=find(ruling.item, known))
    if isinstance(ruling, rulings.FreeRoll) and ruling.fighter:
        return replace(ruling, against=skill(ruling.fighter, ruling.against))
    if isinstance(ruling, rulings.Contest):
        against = skill(ruling.target, ruling.against)
        return replace(ruling, skill=skill(ruling.fighter, ruling.skill), against=against)
    return ruling
