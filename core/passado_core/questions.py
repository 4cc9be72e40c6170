"""Open questions as a front end needs them: the legal options, with labels, numbers and parameters."""

from collections.abc import Iterable, Iterator

from msgspec import Struct
from msgspec.structs import replace

from passado_core import legal, orders
from passado_core.rules import attack, defense, engagement, locations, ranged, rolls, weapons
from passado_core.rules.attack import STYLES
from passado_events import types as ev
from passado_projections import wording
from passado_projections.state import Fighter, State

Value = str | int | bool


class Parameter(Struct, frozen=True):
    """Each value is legal on its own. Two together, such as a hard location and a bypass, may be refused."""

    name: str
    values: tuple[Value, ...]
    default: Value


class Option(Struct, frozen=True):
    id: str
    label: str
    parameters: tuple[Parameter, ...] = ()
    needs: int | None = None  # the highest roll that does it, with the defaults
    chance: int | None = None  # of that roll, in percent


class Question(Struct, frozen=True):
    """`options` begins with the answer that his orders would give."""

    id: str
    kind: ev.QuestionKind
    fighter: str | None
    prompt: str
    options: tuple[Option, ...]
    dice: int | None = None  # how many, in a request for typed dice


def legal_options(state: State, question: ev.QuestionAsked) -> dict[str, ev.Parameters]:
    """Every legal option with its default parameters, the orders' choice first."""
    first, plan = orders.choose(state, question)
    found = {first: plan}
    for option in legal.OPTIONS[question.kind]:
        if option != first and not isinstance(other := orders.complete(state, question, option), str):
            found[option] = other
    return found


def describe(state: State, question: ev.QuestionAsked) -> Question:
    options = [
        offer(state, question, option, plan, parameters_of(state, question, option, plan))
        for option, plan in legal_options(state, question).items()
    ]
    asked = prompt(state, question)
    return Question(question.question, question.kind, question.fighter, asked, tuple(options), question.dice)


def offer(
    state: State,
    question: ev.QuestionAsked,
    option: str,
    plan: ev.Parameters,
    parameters: Iterable[Parameter] = (),
) -> Option:
    """One legal answer, with the number that it needs."""
    needs = _needs(state, question, option, plan)
    label = wording.option_label(question.kind, option)
    if plan.target:
        label += f": {state.fighters[plan.target].sheet.name}"
    elif option == "ready" or (option == "parry" and len(defense.parrying_arms(_asked(state, question))) > 1):
        label += f": {plan.weapon}"
    elif plan.posture:
        label += f": {plan.posture}"
    extras = [
        plan.location not in (None, "torso") and wording.spaced(plan.location or ""),
        plan.bypass and f"bypass {plan.bypass}",
        plan.guard == "double" and "two defenses",
        plan.acrobatic and "acrobatic",
        plan.retreat and "retreating",
    ]
    label = ", ".join([label, *(extra for extra in extras if isinstance(extra, str))])
    chance = None if needs is None else round(100 * rolls.chance(needs))
    return Option(option, label, tuple(parameters), needs, chance)


def _asked(state: State, question: ev.QuestionAsked) -> Fighter:
    return state.fighters[question.fighter or ""]


def _needs(state: State, question: ev.QuestionAsked, option: str, plan: ev.Parameters) -> int | None:
    if question.kind == "maneuver" and option in STYLES:
        needed = attack.to_strike if STYLES[option].blows else attack.to_feint
        target = needed(state, _asked(state, question), option, plan).target
    elif question.kind == "defense" and option != "none":
        blow = state.blows[-1]
        target = defense.to_defend(state, blow, option, plan).target - blow.to_beat
    else:
        return None
    return rolls.highest_success(target)


def parameters_of(
    state: State, question: ev.QuestionAsked, option: str, plan: ev.Parameters
) -> Iterator[Parameter]:
    """What may be changed in `plan`, whose values are the defaults."""
    for name in legal.takes(state, question, option, plan.weapon):
        default = getattr(plan, name)
        values = [
            value
            for value in _domain(state, _asked(state, question), option, name, plan)
            if value == default or _is_allowed(state, question, option, plan, name, value)
        ]
        yield Parameter(name, tuple(values), default)


def _is_allowed(
    state: State, question: ev.QuestionAsked, option: str, plan: ev.Parameters, name: str, value: Value
) -> bool:
    if legal.refusal(state, question, option, replace(plan, **{name: value})) is None:
        return True
    alone = replace(orders.NOTHING, **{name: value})
    return not isinstance(orders.complete(state, question, option, alone), str)


def _domain(state: State, fighter: Fighter, option: str, name: str, plan: ev.Parameters) -> Iterable[Value]:
    match name:
        case "target":
            near = fighter.bout is not None and option != "move"
            return [
                foe.id for foe in engagement.enemies(state, fighter) if not near or foe.bout == fighter.bout
            ]
        case "weapon" if option == "parry":
            return defense.parrying_arms(fighter)
        case "weapon":
            usable = weapons.can_ready if option == "ready" else weapons.is_ready
            return [weapon.name for weapon in fighter.sheet.weapons if usable(fighter, weapon)]
        case "mode":
            return range(1, len(fighter.weapons[plan.weapon or ""].modes) + 1)
        case "location":
            return locations.AIMS
        case "bypass":
            return range(4)
        case "range":  # the far end of each step; any whole number in reach is accepted
            return sorted({1, plan.range or 1, *(int(step) for step in ranged.STEPS)})
        case "guard":
            return ("bonus", "double")
        case "posture":
            return ("standing", "kneeling", "lying")
    return (False, True)


def prompt(state: State, question: ev.QuestionAsked) -> str:
    if question.kind == "begin":
        return "Begin the fight? Players may add phrases until the first roll."
    if question.kind == "close":
        sealed = isinstance(state.opened.dice, ev.Sealed)
        secrecy = " Closing reveals the seed, and every secret in the log with it." if sealed else ""
        return f"The fight is over. Close it? Until then the last blow can be undone.{secrecy}"
    name = _asked(state, question).sheet.name
    match question.kind:
        case "pick":
            return f"{name}: pick a foe."
        case "press":
            return f"{name}: a lull is due. Press the fight?"
        case "edge":
            return f"{name}: the lull's edge is +1 on one roll this second. Which?"
        case "dice":
            against = "" if question.target is None else f", against {question.target}"
            return f"{name}: roll {question.dice}d {wording.purpose(question.purpose or '')}{against}."
        case "defense":
            return f"{name}: {_threat(state)}."
    return f"{name}: choose a maneuver."


def _threat(state: State) -> str:
    blow = state.blows[-1]
    if blow.defenses:
        return f"the {blow.defenses[0].defense} was not enough, but a second defense is allowed"
    if blow.fighter is None:
        return "a hazard strikes"
    how = "lands a glancing blow" if blow.result == "glancing" else "hit"
    by = f" by {blow.to_beat}" if blow.result == "hit" and state.options.defense == "margin" else ""
    side = "" if blow.arc == "front" else f" from the {wording.spaced(blow.arc)}"
    return f"{state.fighters[blow.fighter].sheet.name} {how}{by}{side}"
