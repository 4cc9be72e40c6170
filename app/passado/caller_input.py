"""Turning what a caller gives, with its loose types and typed names, into what the rules take."""

from collections.abc import Mapping
from typing import TypeVar

import msgspec
from msgspec.structs import replace

from passado_core import commands, orders
from passado_core.rulebook import Situation
from passado_core.rules.rolls import luck
from passado_events import places
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.misfits import misfit
from passado_events.stores import Command
from passado_events.text import check_known, find, name_key
from passado_projections.state import Fighter, State

_Shape = TypeVar("_Shape")
_WITHOUT_PLACES = frozenset(ev.Parameters.__struct_fields__) - {"hex", "facing"}


def plain(value: object) -> object:
    return dict(value) if isinstance(value, Mapping) else repr(value)


def command_for(command_id: object, asked: object) -> Command | None:
    """What was `asked` is kept with the id, so that another request under the same id is refused."""
    if command_id is None:
        return None
    fingerprint = ascii(msgspec.to_builtins(asked, order="sorted", enc_hook=plain))
    return Command(checked(str, command_id, '"command_id"'), fingerprint)


def checked(shape: type[_Shape], value: object, what: str) -> _Shape:
    """Struct constructors check no types, so whatever a caller gives is checked here."""
    try:
        return msgspec.convert(value, shape)
    except (msgspec.ValidationError, UnicodeError) as error:
        raise Illegal(f"{what} cannot be read: {misfit(error, shape)}.") from None


def check_words(**given: object) -> None:
    """Each must be text, if it is given at all."""
    for name, value in given.items():
        if value is not None and type(value) is not str:
            checked(str, value, f'"{name}"')


def fighter_named(state: State, typed: object) -> Fighter:
    return state.fighters[find(checked(str, typed, "A fighter's name"), state.names)]


def read_parameters(state: State, given: Mapping[str, object] | None) -> ev.Parameters:
    if not given:
        return orders.NOTHING
    if type(given) is not dict and not isinstance(given, Mapping):
        raise Illegal("The parameters must be a table of names and values.")
    if not _WITHOUT_PLACES.issuperset(given):
        check_known(given, ev.Parameters.__struct_fields__, "parameter")
        given = places.spelled(given)
    plan = checked(ev.Parameters, given, "The parameters")
    if plan.spell is not None:
        known = [one.name for caster in state.casters for one in state.fighters[caster].sheet.spells]
        spelled = (name for name in known if name_key(name) == name_key(plan.spell or ""))
        plan = plan if plan.spell in known else replace(plan, spell=next(spelled, plan.spell))
    if plan.target is None or plan.target in state.fighters:
        return plan
    return replace(plan, target=fighter_named(state, plan.target).id)


def choice_command(
    question: str, option: str | None, parameters: Mapping[str, object] | None, by: str | None, now: Situation
) -> list[ev.Input]:
    """Orders fill in whatever is left out."""
    state = now.state
    asked = commands.open_question(state, question)
    sender = by or commands.owner_of(state, asked.fighter)
    commands.check_sender(now, sender, asked)  # first, so that a refusal tells a stranger nothing
    if option is None and not parameters:
        return [orders.answer(now, asked, sender)]
    chosen = orders.choose(now, asked)[0] if option is None else option
    given = read_parameters(state, parameters)
    is_whole = orders.is_whole(now, asked, chosen, given)  # and so need be tested only once
    plan = given if is_whole else orders.as_offered(now, asked, chosen, given)
    if isinstance(plan, str):
        raise commands.refused(state, asked, chosen, plan)
    return [
        ev.ChoiceMade(
            by=sender,
            fighter=asked.fighter,
            question=question,
            kind=asked.kind,
            option=chosen,
            parameters=plan,
        )
    ]


def luck_command(state: State, fighter: Fighter, on: object, by: str) -> ev.Input:
    """With no `on`, it is for the dice being asked for, a roll just failed, or else the next success roll."""
    commands.check_may_use_luck(state, by, fighter)  # first, so that a refusal tells a stranger nothing
    roll: ev.LuckyRoll | None = checked(ev.LuckyRoll | None, on, "The roll")  # type: ignore[arg-type]
    if roll is None and (roll := luck.roll_awaited(state, fighter)) is None:
        made = luck.latest(state, fighter)
        roll = "last" if made and made.failed else "next"
        if roll == "last" and luck.refusal(state, fighter, roll) and not luck.refusal(state, fighter, "next"):
            why = luck.refusal(state, fighter, roll)
            raise Illegal(
                f'{why} To declare it for a coming roll, say "next", "attack", "defense" or "damage".'
            )
    for asked in state.questions.values():
        if (asked.kind, asked.fighter, roll) == ("luck", fighter.id, "last"):
            return ev.ChoiceMade(
                by=by,
                fighter=fighter.id,
                question=asked.question,
                kind="luck",
                option="use",
                parameters=orders.NOTHING,
            )
    return ev.LuckDeclared(by=by, fighter=fighter.id, on=roll)


def undo_point(state: State, given: object) -> int:
    points, seq = commands.undo_points(state), None if given is None else checked(int, given, '"seq"')
    if seq is None:
        spoken = [place for place, event in points.items() if event.by != "orders"]
    elif not 1 <= seq <= state.seq:
        raise Illegal(f"There is no event {seq}: this log runs from 1 to {state.seq}.")
    elif seq in state.log.undone_by and not state.log.was_replaced(seq):
        raise Illegal(f"#{seq} has already been undone.")
    else:
        spoken = [place for place in points if place <= seq]
    if not spoken:
        raise Illegal("There is no choice to undo" + (" yet." if seq is None else f" at or before #{seq}."))
    return spoken[-1]
