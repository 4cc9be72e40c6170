"""Orders: how a fighter answers when nobody steers him.

He uses his own sheet and what anyone at the table can see of a foe: gear, posture, maneuver and wounds.
Only the order "when ahead" looks at a foe's hit points. The replayer never runs this code, so it can
be improved without changing the rules.
"""

from passado_core import commands, legal
from passado_core.decide import follow
from passado_core.dice import Dice
from passado_core.orders import guard, tactics
from passado_core.orders.plans import NOTHING, complete, fill
from passado_core.table import Table
from passado_events import types as ev
from passado_projections.state import State

__all__ = ["NOTHING", "answer", "choose", "complete", "play_automatic"]


def choose(state: State, question: ev.QuestionAsked) -> tuple[str, ev.Parameters]:
    """A legal answer, with its parameters filled in."""
    kind = question.kind
    if question.fighter is None or kind == "dice":
        return legal.OPTIONS[kind][0], NOTHING
    fighter = state.fighters[question.fighter]
    if kind == "defense":
        return guard.choose(state, fighter)
    if kind == "press":
        return "press" if tactics.wants_to_press(state, fighter) else "hold", NOTHING
    if kind == "edge":
        return tactics.edge_use(fighter), NOTHING
    wishes = tactics.picks(fighter) if kind == "pick" else tactics.maneuvers(state, question, fighter)
    for option, given in wishes:
        # Only `fill` fills in a mode, so a wish that has one is already whole and legal.
        plan = given if given.mode else fill(state, question, option, given)
        if not isinstance(plan, str):
            return option, plan
    raise AssertionError(f"no legal answer to {question}")


def answer(state: State, question: ev.QuestionAsked, by: str = "orders") -> ev.ChoiceMade:
    option, parameters = choose(state, question)
    return ev.ChoiceMade(
        by=by,
        fighter=question.fighter,
        question=question.question,
        kind=question.kind,
        option=option,
        parameters=parameters,
    )


def play_automatic(state: State, dice: Dice) -> None:
    """Answers every question that nobody is to be asked, until only people's questions are open."""
    table = Table(state, dice)
    while True:
        for question in state.questions.values():
            if commands.is_automatic(state, question):
                follow(table, answer(state, question))  # `choose` has tested it
                break
        else:
            return
