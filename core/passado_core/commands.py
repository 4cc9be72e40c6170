"""Whether a command may be given now, by whoever gave it."""

from functools import partial
from typing import cast

from passado_core import armory, legal, witnessing
from passado_core.encounter import MOST_FIGHTERS
from passado_core.rulebook import Situation
from passado_core.rules.course import rulings
from passado_core.rules.fighters import guns, skills, traits
from passado_core.rules.magic import spells
from passado_core.rules.rolls import luck
from passado_events import types as ev
from passado_events.errors import Illegal, NotAllowed, StaleQuestion
from passado_events.rulings import Join
from passado_events.sheet import UNWORN
from passado_events.text import listed, near_miss
from passado_projections import wording
from passado_projections.state import Fighter, State

LONGEST_TEXT = 2000
_CAN_BE_UNDONE = ev.ChoiceMade | ev.DiceEntered | ev.RulingMade | ev.OrdersGiven | ev.LuckDeclared


def check(now: Situation, command: ev.Replayed) -> None:
    state = now.state
    if type(command) is ev.DiceCut:
        witnessing.check_cut(state.witnesses, command)
        return
    command = cast(ev.Input, command)
    witnessing.check_turn(state.witnesses, command)
    # The rest of a choice must match its question.
    unchecked = command.parameters if type(command) is ev.ChoiceMade else command
    if (
        command.by != "orders"
        and type(command) is not ev.FighterJoined
        and (why := legal.misshapen(unchecked))
    ):
        raise Illegal(f"That command cannot be read: {why}.")
    if type(command) is ev.ChoiceMade or type(command) is ev.DiceEntered:
        if state.awaited and state.questions:
            raise Illegal("Not all the fighters have joined yet.")
        if isinstance(command, ev.ChoiceMade):
            _check_choice(now, command)
        else:
            _check_dice(state, command)
        return
    _check_open(state)
    for field in ("by", "reason", "phrase"):
        if len(getattr(command, field, "")) > LONGEST_TEXT:
            raise Illegal(f'"{field}" may hold at most {LONGEST_TEXT:,} characters.')
    if type(command) is ev.FighterJoined:
        _check_arrival(now, command)
    elif type(command) is ev.OrdersGiven:
        _check_orders(now, command)
    elif type(command) is ev.LuckDeclared:
        _check_luck(state, command)
    elif type(command) is ev.PhraseAdded:
        if state.log.rolled:
            raise Illegal("Phrases come before the first roll, and it has been made.")
        if not command.phrase.strip():
            raise Illegal("A phrase cannot be empty.")
    elif isinstance(command, ev.WitnessJoined | ev.WitnessLeft | ev.WitnessesReadmitted):
        _check_witness(now, command)
    else:
        _check_override(now, command)


def owner(fighter: Fighter) -> str:
    """Who speaks for the fighter, as `by` spells it."""
    return f"player:{fighter.id}" if fighter.run_by == "player" else "gm"


def owner_of(state: State, fighter: str | None) -> str:
    return "gm" if fighter is None else owner(state.fighters[fighter])


def _name(state: State, fighter: str) -> str:
    return state.names.get(fighter, fighter)


def _sender(state: State, by: str) -> str:
    return wording.sender(by, partial(_name, state))


def may_speak_for(state: State, by: str, fighter: Fighter | None) -> bool:
    if fighter is None:
        return by == "gm"
    return by == owner(fighter) or (by == "gm" and state.opened.rulings)


def open_question(state: State, question: str) -> ev.QuestionAsked:
    if question not in state.questions:
        now = f"Open now: {listed(state.questions)}." if state.questions else "None is open."
        raise StaleQuestion(f'Question "{question}" is not open. {now}')
    return state.questions[question]


def _check_choice(now: Situation, choice: ev.ChoiceMade) -> None:
    state = now.state
    question = open_question(state, choice.question)
    if (choice.fighter, choice.kind) != (question.fighter, question.kind):
        whose = _name(state, question.fighter or "the GM")
        raise Illegal(f"{question.question} is the {question.kind} question of {whose}.")
    check_sender(now, choice.by, question)
    if why := legal.refusal(now, question, choice.option, choice.parameters):
        raise refused(state, question, choice.option, why)


def check_sender(now: Situation, by: str, question: ev.QuestionAsked) -> None:
    state = now.state
    fighter = state.fighters[question.fighter] if question.fighter else None
    if by == "orders":
        allowed = is_automatic(now, question)
    else:
        allowed = may_speak_for(state, by, fighter) or (by == "deadline" and fighter is not None)
    if not allowed:
        raise NotAllowed(f"{_sender(state, by)} may not answer for {fighter.name if fighter else 'the GM'}.")


def refused(state: State, question: ev.QuestionAsked, option: str, why: str) -> Illegal:
    who = state.fighters[question.fighter].name if question.fighter else "The GM"
    return Illegal(f'{who} cannot choose "{option}": {why}{"" if why.endswith("?") else "."}')


def is_automatic(now: Situation, question: ev.QuestionAsked) -> bool:
    """Whether orders answer it, with nobody asked."""
    state = now.state
    if question.fighter is None:
        return question.kind == "close" and now.rules.revision.closes_unasked(state)
    fighter, spares = state.fighters[question.fighter], now.rules.revision.spares
    if question.kind in fighter.automatic:
        return True
    if question.kind == "upkeep":
        return "maneuver" in fighter.automatic
    if question.kind == "luck":
        return fighter.is_by_orders
    return spares is not None and spares(now, question, fighter)


def _check_dice(state: State, entered: ev.DiceEntered) -> None:
    question = open_question(state, entered.question)
    count = question.dice
    if count is None or question.fighter != entered.fighter:
        raise Illegal(
            f"{question.question} does not ask for the dice of {_name(state, entered.fighter or 'the GM')}."
        )
    fighter = state.fighters[entered.fighter]
    if not may_speak_for(state, entered.by, fighter):
        raise NotAllowed(f"{_sender(state, entered.by)} may not roll for {fighter.name}.")
    check_throw(count, entered.total, entered.faces)


def check_throw(count: int, total: int, faces: tuple[int, ...] | None) -> None:
    if faces is not None:
        if len(faces) != count or not all(1 <= face <= 6 for face in faces):
            raise Illegal(f"{count}d shows {count} {'face' if count == 1 else 'faces'}, each from 1 to 6.")
        if sum(faces) != total:
            raise Illegal(f"Those faces add up to {sum(faces)}, not {total}.")
    if not count <= total <= 6 * count:
        raise Illegal(f"{count}d cannot roll {total}: give {count} to {6 * count}, before any adds.")


def _check_open(state: State) -> None:
    if state.closed:
        raise Illegal("The fight is closed, and nothing more can be added to its log.")


def _check_room(state: State, more: int) -> None:
    if len(state.fighters) + more > MOST_FIGHTERS:
        raise Illegal(f"A fight holds at most {MOST_FIGHTERS:,} fighters.")


def _check_arrival(now: Situation, joined: ev.FighterJoined) -> None:
    state = now.state
    if joined.by != "gm":
        raise NotAllowed("Only the GM brings a fighter in.")
    if state.awaited <= sum(state.fighters[name].orders is None for name in state.newcomers[-1:]):
        raise Illegal("A fighter joins at the opening, or by a ruling.")
    if joined.fighter in state.fighters:
        raise Illegal(f'There is already a fighter with the id "{joined.fighter}".')
    if joined.fighter in state.opened.absent:
        raise Illegal(
            f"{joined.sheet.name} is on the campaign's roster, and is not in this fight. "
            "Give the newcomer another name."
        )
    if joined.sheet.prepared and not now.rules.revision.has_prepared:
        raise Illegal(
            f"{joined.sheet.name} cannot be prepared under rules revision {now.rules.revision.number}."
        )
    if not now.rules.revision.has_luck and joined.sheet != traits.as_first_released(joined.sheet):
        raise Illegal(
            f"Rules revision {now.rules.revision.number} has no Luck, Berserk or Hard to Kill, "
            "and nobody has a Move or Dodge of their own."
        )
    if (joined.rank != "front" or joined.sheet.weight) and not now.rules.revision.has_brawls:
        raise Illegal(f"A fighter has no rank or weight under rules revision {now.rules.revision.number}.")
    if not now.rules.revision.has_stunts and joined.sheet != armory.as_first_released(joined.sheet):
        raise Illegal(f"{joined.sheet.name} has arms that rules revision {now.rules.revision.number} lacks.")
    if joined.wear != UNWORN and not now.rules.revision.has_campaigns:
        raise Illegal(f"Only injury carries into a fight under rules revision {now.rules.revision.number}.")
    if not now.rules.revision.has_magic and joined.sheet != spells.without_magic(joined.sheet):
        raise Illegal(f"Rules revision {now.rules.revision.number} has no spells.")
    if joined.sheet.spells and (why := spells.objection(joined.sheet)):
        raise Illegal(f"{joined.sheet.name}'s spell {why}")
    if not now.rules.revision.has_guns and (gun := guns.too_new(joined.sheet)):
        raise Illegal(
            f"Rules revision {now.rules.revision.number} cannot play the {gun.name}: it has no guns."
        )
    if not now.rules.revision.has_stunts:
        learned = {skill.name for skill in joined.sheet.skills}
        for weapon in joined.sheet.weapons:
            if weapon.skill in skills.LATER_DEFAULTS and weapon.skill not in learned:
                raise Illegal(
                    f"{joined.sheet.name} needs the skill {weapon.skill} for the {weapon.name}: "
                    f"it has no default under rules revision {now.rules.revision.number}."
                )
    _check_room(state, 1)
    if why := now.rules.ground.cannot_enter(now, joined):
        raise Illegal(why)
    if state.awaited == 1 and len(state.fighters) + 1 == state.opened.roster:
        sides = dict.fromkeys((*state.sides, joined.side))
        if len(sides) < 2:
            raise Illegal(f'A fight needs two sides, and everyone here is on "{joined.side}".')
        if state.opened.surprise not in {"none", "partial", *sides}:
            raise Illegal(f'"{state.opened.surprise}" cannot be surprised: the sides are {listed(sides)}.')


def _check_orders(now: Situation, given: ev.OrdersGiven) -> None:
    state = now.state
    fighter = state.fighters.get(given.fighter)
    if fighter is None:
        raise Illegal(f'No fighter has the id "{given.fighter}".{near_miss(given.fighter, state.fighters)}')
    if not (may_speak_for(state, given.by, fighter) or (fighter.orders is None and given.by == "gm")):
        raise NotAllowed(f"{_sender(state, given.by)} may not give orders to {fighter.name}.")
    maneuver = given.orders.maneuver
    if maneuver is not None and maneuver not in now.rules.maneuvers:
        raise Illegal(f'"{maneuver}" is not a maneuver.{near_miss(maneuver, now.rules.maneuvers)}')
    if given.orders.hopeless_defense and not now.rules.revision.spares:
        raise Illegal(
            f"This fight is under rules revision {now.rules.revision.number}, "
            'which has no "hopeless_defense" order: every defense is asked for.'
        )
    if (given.orders.yields or given.orders.flee) and not now.rules.revision.has_brawls:
        raise Illegal(f'Rules revision {now.rules.revision.number} has no "yield" or "flee" order.')
    if given.orders.luck and not now.rules.revision.has_luck:
        raise Illegal(f"This fight is under rules revision {now.rules.revision.number}, which has no Luck.")
    if not set(given.automatic) <= {*ev.CHOICES, "dice"}:
        raise Illegal(f"Orders can answer {listed((*ev.CHOICES, 'dice'))} questions, and no others.")


def _check_witness(now: Situation, command: ev.Input) -> None:
    state, fight = now.state, now.state.opened.fight
    if type(state.opened.dice) is ev.Seeded:
        raise Illegal("This fight's dice are seeded, so anyone can foresee them, and it takes no witnesses.")
    if not (now.rules.revision.has_witnesses and state.opened.host_key):
        raise Illegal("This fight was opened without a host's key, so it takes no witnesses.")
    if state.awaited:
        raise Illegal("Not all the fighters have joined yet.")
    if type(command) is ev.WitnessJoined:
        witnessing.check_joining(state.witnesses, fight, command)
    elif type(command) is ev.WitnessLeft:
        witnessing.check_leaving(state.witnesses, fight, command)
    elif type(command) is ev.WitnessesReadmitted:
        witnessing.check_readmitting(state.witnesses, command)


def _check_luck(state: State, declared: ev.LuckDeclared) -> None:
    fighter = state.fighters.get(declared.fighter)
    if fighter is None:
        raise Illegal(f'No fighter has the id "{declared.fighter}".')
    check_may_use_luck(state, declared.by, fighter)
    if state.awaited:
        raise Illegal("Not all the fighters have joined yet.")
    if why := luck.refusal(state, fighter, declared.on):
        raise Illegal(why)


def check_may_use_luck(state: State, by: str, fighter: Fighter) -> None:
    if not may_speak_for(state, by, fighter):
        raise NotAllowed(f"{_sender(state, by)} may not use Luck for {fighter.name}.")


def check_may_rule(state: State, by: str) -> None:
    if by != "gm":
        raise NotAllowed("Only the GM makes rulings and undoes.")
    if not state.opened.rulings:
        raise NotAllowed("This fight was opened with rulings = false, so it has no rulings and no undo.")
    _check_open(state)


def _check_override(now: Situation, command: ev.Input) -> None:
    state = now.state
    if command.by != "gm":
        raise NotAllowed("Only the GM may do that.")
    if state.awaited:
        raise Illegal("Not all the fighters have joined yet.")
    if type(command) is ev.FightAbandoned:
        if state.ended:
            raise Illegal("The fight has already ended. Close it instead.")
        return
    check_may_rule(state, command.by)
    if type(command) is ev.RulingMade:
        ruling = command.ruling
        if isinstance(ruling, Join):
            _check_room(state, ruling.count)
        rulings.check(now, ruling)
    elif type(command) is ev.UndoMade:
        if command.to_seq + 1 not in undo_points(state):
            raise Illegal(f"An undo goes back to just before a choice, and #{command.to_seq + 1} is not one.")
    else:
        raise Illegal("The fight is already open.")


def undo_points(state: State) -> dict[int, ev.Input]:
    """The inputs that can be taken back, by seq, oldest first."""
    log = state.log
    points: dict[int, ev.Input] = {}
    arriving, lucky = set(), False
    for seq, event in log.standing():
        if type(event) is ev.FighterJoined:
            arriving.add(event.fighter)
        elif type(event) is ev.OrdersGiven and event.fighter in arriving:
            arriving.remove(event.fighter)
        elif type(event) is ev.LuckSpent or getattr(event, "roll", None):
            lucky = type(event) is ev.LuckSpent  # its rolls go together
        elif type(event) is ev.RollReplaced:  # and the roll that they replaced cannot be brought back
            points = {place: one for place, one in points.items() if place < event.first}
        elif seq > log.floor and not lucky and isinstance(event, _CAN_BE_UNDONE):
            points[seq] = event
    return points
