"""What may be answered to a question. Validation, orders and every front end rest on `refusal`."""

from functools import lru_cache

import msgspec

from passado_core.rules import defense, engagement, maneuvers
from passado_core.rules.attack import STYLES
from passado_events import types as ev
from passado_events.text import listed, near_miss
from passado_projections.state import State

OPTIONS: dict[ev.QuestionKind, tuple[str, ...]] = {
    "begin": ("begin",),
    "pick": ("pick", "hold"),
    "maneuver": maneuvers.MANEUVERS,
    "defense": ("parry", "block", "dodge", "none"),
    "press": ("press", "hold"),
    "edge": ("attack", "defense", "damage", "other"),
    "dice": ("machine",),
    "close": ("close",),
}

_TAKES: dict[tuple[ev.QuestionKind, str], tuple[str, ...]] = {
    ("pick", "pick"): ("target",),
    ("maneuver", "aim"): ("target", "weapon"),
    ("maneuver", "ready"): ("weapon",),
    ("maneuver", "change-position"): ("posture",),
    ("maneuver", "move"): ("target",),
    ("defense", "parry"): ("weapon", "retreat"),
    ("defense", "block"): ("retreat",),
    ("defense", "dodge"): ("retreat", "acrobatic"),
    **{
        ("maneuver", name): ("target", "weapon")
        + (("mode", "location", "bypass") if style.blows else ())
        + (("guard",) if style.rule == "cautious" else ())
        for name, style in STYLES.items()
    },
}


def takes(
    state: State, question: ev.QuestionAsked, option: str, weapon: str | None = None
) -> tuple[str, ...]:
    """The option's parameters. An attack with a ranged weapon has one more."""
    names = _TAKES.get((question.kind, option), ())
    if option == "attack" and weapon and question.fighter:
        held = state.fighters[question.fighter].weapons.get(weapon)
        if held and held.ranged:
            return (*names, "range")
    return names


@lru_cache(maxsize=1024)
def _named(given: ev.Parameters) -> tuple[str, ...]:
    return tuple(name for name in given.__struct_fields__ if getattr(given, name) is not None)


def misshapen(given: msgspec.Struct) -> str | None:
    """Why a log holding this could not be read back, or None. A Struct's constructor checks nothing."""
    try:
        msgspec.convert(msgspec.to_builtins(given), type(given))
    except (msgspec.ValidationError, TypeError) as error:
        return str(error)
    return None


def refusal(state: State, question: ev.QuestionAsked, option: str, given: ev.Parameters) -> str | None:
    """Why that is no legal answer, or None if it is one. Every parameter must be filled in."""
    kind = question.kind
    if option not in OPTIONS[kind]:
        return f"it is not a {kind} option.{near_miss(option, OPTIONS[kind])}".rstrip(".")
    names = takes(state, question, option, given.weapon)
    if _named(given) != names:
        return f"it takes {listed(names) or 'no parameters'}"
    if given.target is not None and given.target not in state.fighters:
        return f'no fighter has the id "{given.target}"'
    if question.fighter is None:
        return None
    fighter = state.fighters[question.fighter]
    if kind == "maneuver":
        return maneuvers.refusal(state, fighter, option, given)
    if kind == "defense" and option != "none":
        return defense.refusal(state, state.blows[-1], option, given)
    if kind == "pick" and given.target:
        return maneuvers.cannot_pick(fighter, state.fighters[given.target])
    if kind == "pick" and not engagement.may_hold_back(fighter):
        return "only an archer, or one who is surveying, may hold back"
    return None
