"""Orders: how a fighter answers when nobody steers.

They use the fighter's own sheet and what anyone at the table can see of a foe: gear, posture, maneuver and
wounds. Only the order "when ahead" looks at a foe's hit points. The replayer never runs this code, so it can
be improved without changing the rules.
"""

from passado_core import commands
from passado_core.decide import follow
from passado_core.orders import casting, chancing, guard, positioning, wishes
from passado_core.orders.filling import NOTHING, complete, fill
from passado_core.rulebook import Situation, Table, plans
from passado_events import types as ev

__all__ = ["NOTHING", "answer", "as_offered", "choose", "complete", "is_whole", "play_automatic"]


def choose(now: Situation, question: ev.QuestionAsked) -> tuple[str, ev.Parameters]:
    """A legal answer, with its parameters filled in."""
    kind = question.kind
    if question.fighter is None or kind == "dice":
        return next(iter(now.rules.choices[kind])), NOTHING
    fighter = now.state.fighters[question.fighter]
    if kind == "defense":
        spared = kind not in fighter.automatic and commands.is_automatic(now, question)
        option, defense = (guard.cheapest if spared else guard.choose)(now, fighter)
        return option, plans.as_logged(defense)
    if kind == "press":
        return "press" if wishes.to_press(now, fighter) else "hold", NOTHING
    if kind == "edge":
        return wishes.edge_use(now, fighter), NOTHING
    if kind == "upkeep":
        return "keep-up" if casting.to_keep_up(now, fighter) else "lapse", NOTHING
    if kind == "luck":
        return "use" if chancing.to_use_luck(now, fighter) else "keep", NOTHING
    choices = now.rules.choices[kind]
    for option, wish in wishes.picks(now, fighter) if kind == "pick" else wishes.maneuvers(now, fighter):
        if (choice := choices.get(option)) is None:  # it came with a later revision than this fight's
            continue
        plan = fill(now, fighter, choice, wish) if type(wish) is ev.Parameters else wish
        if not isinstance(plan, str):
            if now.state.map and kind == "maneuver":
                plan = positioning.with_footwork(now, fighter, now.rules.maneuvers[option], plan)
            return option, plans.as_logged(plan)
    raise AssertionError(f"no legal answer to {question}")


def as_offered(
    now: Situation, question: ev.QuestionAsked, option: str, given: ev.Parameters
) -> ev.Parameters | str:
    """As `complete`, but naming the orders' own choice takes the footwork that it was offered with."""
    if now.state.map and not plans.named(given):
        own, parameters = choose(now, question)
        if own == option:
            return parameters
    return complete(now, question, option, given)


def is_whole(now: Situation, question: ev.QuestionAsked, option: str, given: ev.Parameters) -> bool:
    """Whether `as_offered` would have nothing to add, legal or not. It may add footwork, or a gun's shots."""
    choice = now.rules.choices[question.kind].get(option)
    if choice is None or question.fighter is None or now.state.map or given.range is not None:
        return False
    try:
        choice.plan_of(now.state.fighters[question.fighter], given)
    except TypeError:
        return False
    return True


def answer(now: Situation, question: ev.QuestionAsked, by: str = "orders") -> ev.ChoiceMade:
    option, parameters = choose(now, question)
    return ev.ChoiceMade(
        second=now.state.second,
        by=by,
        fighter=question.fighter,
        question=question.question,
        kind=question.kind,
        option=option,
        parameters=parameters,
    )


def play_automatic(table: Table, until: int | None = None) -> bool:
    """Answers every question that nobody is to be asked, until only people or witnesses can go on.

    With `until`, it takes up no question once the log is that long. False if it left one for that reason.
    """
    state = table.state
    while not (state.witnesses.asked or state.witnesses.awaited):
        for question in state.questions.values():
            if commands.is_automatic(table, question):
                if until is not None and state.seq >= until:
                    return False
                follow(table, answer(table, question))  # `choose` has tested it
                break
        else:
            break
    return True
