"""Reading rulings about a fighter's body: wounds, fatigue and conditions."""

import re

from passado.encounter_format.spelling import quoted, slip_for
from passado.play import reasons
from passado.play.rulings import parts, wound_words
from passado.play.rulings.parts import Ruling
from passado.play.session import Session
from passado.play.words import EXACT, Words, each
from passado_events.conditions import CONDITIONS
from passado_events.errors import Illegal
from passado_projections.wording import DAMAGE

STATES = each(CONDITIONS) | {"down": "lying", "prone": "lying"}
HARMS = each(DAMAGE) | {word: type for type, word in DAMAGE.items()} | {"cutting": "cut"}
_FATIGUE = ("fatigue", "fp")
_HIT_POINTS = ("hp", "hit point", "hit points")


def _points(words: Words, what: str) -> int | str:
    dice = words.match(parts.DICE)
    return dice[0] if dice else _amount(words, what)


def _amount(words: Words, what: str) -> int:
    amount = words.need_number(f"how much {what}")
    if amount < 1:
        raise Illegal(f"Give the {what} as a number above 0.")
    return amount


def hurt(session: Session, words: Words) -> list[Ruling]:
    who, injury = parts.whom(session, words), _points(words, "injury")
    reasons.refuse(words, _FATIGUE, "`tire` takes fatigue.")
    if (location := wound_words.take(words)) is None:
        wound_words.check_reason(words)
    return parts.falling_on(
        session, who, {"kind": "injury", "injury": injury, "location": location or "torso"}
    )


def heal(session: Session, words: Words) -> list[Ruling]:
    who, points = parts.whom(session, words), _points(words, "healing")
    reasons.refuse(words, _FATIGUE, "`rest` gives back fatigue.")
    return parts.falling_on(session, who, {"kind": "healing", "points": points})


def tire(session: Session, words: Words) -> list[Ruling]:
    who, fatigue = parts.whom(session, words), _amount(words, "fatigue")
    reasons.refuse(words, _HIT_POINTS, "`hurt` takes hit points.")
    return parts.falling_on(session, who, {"kind": "fatigue", "fatigue": fatigue})


def rest(session: Session, words: Words) -> list[Ruling]:
    who, fatigue = parts.whom(session, words), _amount(words, "fatigue")
    reasons.refuse(words, _HIT_POINTS, "`heal` gives back hit points.")
    return parts.falling_on(session, who, {"kind": "fatigue", "fatigue": -fatigue})


def hazard(session: Session, words: Words) -> list[Ruling]:
    at = next((n for n, word in enumerate(words.left) if parts.DICE.fullmatch(word)), None)
    if at is None:
        raise Illegal("Say the hazard's damage, such as 2d+1.")
    victims, words.left = Words(" ".join(words.left[:at])), words.left[at:]
    who, dice = parts.several(session, victims), words.match(parts.DICE)
    if victims:
        parts.one_fighter(session, victims)
    assert dice
    ruling = {"kind": "hazard", "fighters": who, "dice": int(dice[1]), "adds": int(dice[2] or 0)}
    harm = location = modifier = None
    for _ in range(3):  # in any order
        harm = harm or words.take(HARMS, EXACT)
        location = location or wound_words.take(words)
        if words.left[:1] == ["at"] and parts.SIGNED.fullmatch("".join(words.left[1:2])):
            words.skip("at")
        modifier = parts.signed(words) if modifier is None else modifier
    if location is None:
        wound_words.check_reason(words)
    return [ruling | {"type": harm or "cr", "location": location or "torso", "modifier": modifier or 0}]


def _condition(session: Session, words: Words) -> str:
    """One that the rules, a house rule or an earlier ruling knows, or a new name."""
    state, house = session.state, session.now.rules.options.house
    in_use = [name for fighter in state.fighters.values() for name in fighter.conditions]
    tested = [name for rule in house for name in (*rule.when.condition, *rule.when.foe_condition)]
    known = STATES | each((*tested, *in_use))
    if not session.now.rules.revision.has_house_rules or not words:
        return words.need(known, "condition")
    if in_quotes := re.match(r'"([^"]+)"(?: |$)', str(words)):
        words.left = str(words)[in_quotes.end() :].split()
        return in_quotes[1]
    if found := words.take(known):
        return found
    if slip := slip_for(word := words.left[0], known):
        raise Illegal(
            f'No condition is called {quoted(word)}. Did you mean "{slip}"? If not, put it in quotes.'
        )
    return words.left.pop(0)


def condition_for_turns(session: Session, words: Words) -> Ruling:
    condition = _condition(session, words)
    words.skip("for")
    turns = words.number()
    words.skip("turn", "turns")
    if turns is not None:
        reasons.refuse(words, ("minute", "minutes", "hour", "hours"), "Give the time in turns.")
    if turns is None and parts.DURATION.search(str(words)):
        raise reasons.unclear(words, " Put the number of turns straight after the condition.")
    return {"condition": condition, "turns": turns}


def set_condition(session: Session, words: Words) -> list[Ruling]:
    return parts.falling_on(
        session, parts.whom(session, words), {"kind": "condition"} | condition_for_turns(session, words)
    )


def clear_condition(session: Session, words: Words) -> list[Ruling]:
    who = parts.whom(session, words)
    return parts.falling_on(
        session, who, {"kind": "condition", "present": False, "condition": _condition(session, words)}
    )
