"""Reading a typed answer to a question, and typed dice."""

import re
from collections.abc import Mapping
from contextlib import suppress
from itertools import product
from typing import Any, NamedTuple

from msgspec.structs import replace

from passado.encounter_format.spelling import plain, quoted
from passado.play import footwork, spell_words
from passado.play.words import EXACT, KEYWORD, Words, begins, each, names, parts, same, shortens
from passado_core import commands, legal, orders
from passado_core.rulebook import Situation, plans
from passado_core.rules import revisions
from passado_core.rules.fighters import weapons
from passado_core.rules.injury import locations
from passado_core.rules.maneuvers.attack import WILD_SWING
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.options import Options
from passado_events.text import listed, near_miss
from passado_projections import wording
from passado_projections.state import Fighter


class Answer(NamedTuple):
    option: str
    plan: ev.Parameters


class NoAnswer(Illegal):
    """A line that does not even begin like an answer."""


Detail = tuple[str, Any]  # a parameter and its value; None for a number that follows

PLACES = each(locations.AIMS) | {"legs": "leg", "feet": "foot", "hands": "hand", "body": "torso"}
_FAMILIES = {"committed": "committed:skill", "cautious": "cautious:damage", "all-out": "all-out:skill"}
_FIRST = revisions.rulebook(1, Options()).maneuvers
FIRST_MANEUVERS = (
    each(_FIRST)
    | _FAMILIES
    | {f"{family} attack": option for family, option in _FAMILIES.items()}
    | {option.replace(":", " attack "): option for option in _FIRST if ":" in option}
    | {"a": "attack", "aoa": "all-out:skill", "aod": "all-out-defense", "defend": "all-out-defense"}
    | {"f": "feint", "shoot": "attack", "draw": "ready", "pass": "wait"}
)
"""An abbreviation of one of these keeps its meaning, whatever words are added later."""

_SYNONYMS = {
    "grab": "grapple", "take down": "takedown", "judo throw": "throw", "escape": "break-free",
    "let go": "release", "step back": "step-away", "nothing": "do-nothing", "off hand": "ready-off-hand",
    "yield": "surrender", "drop spell": "end-spell",
    "reload": "ready", "clear jam": "ready", "fire": "attack", "wild swing": WILD_SWING,
}  # fmt: skip
MANEUVERS = (
    FIRST_MANEUVERS
    | each(revisions.newest().maneuvers)
    | _SYNONYMS
    | {
        f"{family} {word}": f"{family}:{option}"
        for family, (word, option) in product(_FAMILIES, _SYNONYMS.items())
        if f"{family}:{option}" in revisions.newest().maneuvers
    }
)
_POSTURES = {"stand": "standing", "kneel": "kneeling", "lie": "lying"}
_OTHER_WORDS: dict[ev.QuestionKind, Mapping[str, str]] = {
    "begin": {"yes": "begin", "start": "begin"},
    "close": {"yes": "close"},
    "pick": {"hold back": "hold", "attack": "pick", "rush": "pick", "survey": "hold", "wait": "hold"},
    "maneuver": FIRST_MANEUVERS | {"stand": "stand", "stand up": "stand", "kneel": "kneel", "lie": "lie"},
    "defense": {"no defense": "none"},
    "press": {"yes": "press", "no": "hold", "lull": "hold"},
    "luck": {"yes": "use", "no": "keep"},
    "upkeep": {"yes": "keep-up", "keep": "keep-up", "no": "lapse"},
    "edge": {"feint": "attack", "keep": "later"},
}
_IN_FULL = ("none", "flee", "surrender")  # too costly to be had by a slip of one key
_MODES = {
    "swing": "swing", "sw": "swing", "thrust": "thrust", "thr": "thrust", "cut": "cut", "cutting": "cut",
    "imp": "imp", "impaling": "imp", "cr": "cr", "crushing": "cr", "burn": "burn", "burning": "burn",
}  # fmt: skip
_DETAILS: dict[ev.QuestionKind, dict[str, Detail]] = {
    "defense": {
        **dict.fromkeys(("retreat", "retreating", "r"), ("retreat", True)),
        **dict.fromkeys(("no retreat", "without retreat", "nr"), ("retreat", False)),
        **dict.fromkeys(("acrobatic", "acrobatics", "a"), ("acrobatic", True)),
        **dict.fromkeys(("no acrobatics", "without acrobatics"), ("acrobatic", False)),
    },
    "maneuver": {
        **{word: ("location", place) for word, place in PLACES.items()},
        **{word: ("mode", mode) for word, mode in _MODES.items()},
        **{name: (name, None) for name in ("mode", "bypass", "range")},
        **dict.fromkeys(("two defenses", "double"), ("guard", "double")),
        "bonus": ("guard", "bonus"),
        **{posture: ("posture", posture) for posture in _POSTURES.values()},
    },
}
_TO_HAND = ("something", "anything", "rock", "stone", "mug", "bottle", "stool")
_UNSAID: dict[str, Any] = {"location": "torso", "bypass": 0, "retreat": False, "acrobatic": False}
_FILLERS = ("at", "the", "with", "to", "on", "in", "his", "her", "their", "and", "down")


def first_words(kind: ev.QuestionKind) -> dict[str, str]:
    """All but the maneuvers that came after rules revision 1."""
    options = {} if kind == "maneuver" else each(revisions.newest().choices[kind])
    return options | dict(_OTHER_WORDS.get(kind, {}))


def option_words(kind: ev.QuestionKind) -> dict[str, str]:
    return first_words(kind) | (MANEUVERS if kind == "maneuver" else {})


def parrying_arms(now: Situation, fighter: Fighter) -> list[str]:
    return [str(one) for one in now.rules.choices["defense"]["parry"].values(now, fighter, "weapon", None)]


def detail_words(now: Situation, question: ev.QuestionAsked, *, stunts: bool = True) -> dict[str, Detail]:
    known = dict(_DETAILS.get(question.kind, {}))
    if question.fighter is None:
        return known
    fighter = now.state.fighters[question.fighter]
    if question.kind in ("maneuver", "defense"):
        weapons_named = [one.name for one in fighter.arms.weapons.values() if not one.stunt]
        arms = parrying_arms(now, fighter) if question.kind == "defense" else []
        known |= {name: ("weapon", name) for name in (*weapons_named, *arms)}
    if question.kind == "maneuver":
        known |= _shot_words(fighter)
    if question.kind == "maneuver" and stunts:
        known = {word: ("weapon", name) for word, name in _stunt_words(fighter).items()} | known
    if question.kind in ("maneuver", "pick"):
        known |= {name: ("target", id) for name, id in names(now.enemies(fighter)).items()}
    return known


def _shot_words(fighter: Fighter) -> dict[str, Detail]:
    """`shots 3`, `3 shots` and `3 rounds`, for one who has a gun. A bare number would be dice."""
    most = max((one.gun.rof for one in fighter.arms.weapons.values() if one.gun), default=0)
    counted = {wording.count(n, noun): ("shots", n) for n in range(1, most + 1) for noun in ("shot", "round")}
    return {**counted, "shots": ("shots", None), "once": ("shots", 1)} if most else {}


def _stunt_words(fighter: Fighter) -> dict[str, str]:
    """Each phrase that means a bash or a throw, to the name of that weapon. What is carried comes first."""
    phrases: dict[str, str] = {}
    for weapon in fighter.arms.weapons.values():
        if weapon.stunt == "spell" and weapon is not weapons.spell_in_hand(fighter):
            continue
        if weapon.stunt:
            phrases[weapon.name] = weapon.name
        if weapon.stunt == "spell":
            verbs = ("throw", "hurl") if weapon.ranged else ("touch",)
            phrases |= dict.fromkeys((*verbs, *(f"{verb} {weapon.name}" for verb in verbs)), weapon.name)
        elif weapon.stunt == "bash":
            phrases["bash"] = weapon.name
        elif weapon.ranged and weapon.ranged.thrown:
            name = weapon.of or weapon.name
            things = (name, *_TO_HAND) if weapon.stunt == "snatch" else (name, name.split()[-1])
            for verb, thing in product(("throw", "throw the", "throw a"), things):
                phrases.setdefault(f"{verb} {thing}", weapon.name)
    return phrases


def plainly(
    now: Situation, question: ev.QuestionAsked, option: str, given: Mapping[str, Any] = {}
) -> ev.Parameters | str:
    """A named option gets no aim, retreat or acrobatics that was not asked for. Prompts show the same."""
    unsaid = {name: _UNSAID[name] for name in legal.takes(now, question, option) if name in _UNSAID}
    if option == WILD_SWING:  # its hit location is always rolled
        unsaid.pop("location", None)
    return orders.complete(now, question, option, ev.Parameters(**(unsaid | dict(given))))


def read_answer(now: Situation, question: ev.QuestionAsked, words: Words) -> Answer:
    """An option and its details. Details alone amend what the orders would choose.

    Numbers that end a maneuver or defense, and are no part of a name or detail, are left: they are dice."""
    going = _take_footwork(now, question, words)
    is_all = going and (not words or is_dice(str(words)))
    option, given = (None, dict[str, Any]()) if is_all else _take_answer(now, question, words)
    given = going | given
    mode = given.pop("mode") if isinstance(given.get("mode"), str) else None
    if option:
        plan = plainly(now, question, option, given)
    else:
        option = _implied(now, question, {*given, *(["mode"] if mode else [])})
        plan = orders.complete(now, question, option, ev.Parameters(**given))
    if mode and not isinstance(plan, str):
        plan = _in_mode(now, question, option, plan, mode)
    if isinstance(plan, str):
        raise commands.refused(now.state, question, option, plan)
    return Answer(option, plan)


def _take_footwork(now: Situation, question: ev.QuestionAsked, words: Words) -> dict[str, Any]:
    if not (now.state.map and question.fighter and question.kind in ("maneuver", "defense")):
        return {}
    others: dict[str, object] = {**detail_words(now, question), **names(now.state.fighters.values())}
    moves = question.kind == "maneuver" and "move".startswith(words.left[0].casefold())
    if moves:
        others = dict(names(now.state.fighters.values()))
    given = footwork.take(
        now.state.map.terrain, now.state.fighters[question.fighter], words, others, moves=moves
    )
    return given | {"retreat": True} if given and question.kind == "defense" else given


def _take_answer(
    now: Situation, question: ev.QuestionAsked, words: Words
) -> tuple[str | None, dict[str, Any]]:
    """With the first words alone if they will do, so that `w` is still Wait and `gr` still Grak."""
    first, every = first_words(question.kind), option_words(question.kind)
    later = {word: one for word, one in every.items() if word not in first and one in now.rules.maneuvers}
    is_stunt = _begins_a_stunt(now, question, words)
    caster = now.state.fighters[question.fighter or ""] if question.kind == "maneuver" else None
    if caster and not is_stunt and spell_words.begins_with_a_spell(caster, words):
        return "cast", spell_words.take(now, caster, words)
    if question.kind == "maneuver" and not is_stunt and words.copy().take(later, EXACT) is None:
        trial, details = words.copy(), detail_words(now, question, stunts=False)
        with suppress(Illegal):
            option = _take_option(first, trial, details)
            found = _with_details(now, question, trial, details, option)
            words.left = trial.left
            return found
    details = detail_words(now, question)
    option = "attack" if is_stunt else _take_option(every, words, details)
    if caster and option in spell_words.OPTIONS:
        return option, spell_words.take(now, caster, words)
    return _with_details(now, question, words, details, option)


def _with_details(
    now: Situation,
    question: ev.QuestionAsked,
    words: Words,
    details: Mapping[str, Detail],
    option: str | None,
) -> tuple[str | None, dict[str, Any]]:
    given: dict[str, Any] = {}
    if option in _POSTURES:
        option, given = "change-position", {"posture": _POSTURES[option]}
    _take_details(now, question, words, details, given, option)
    return option, given


def _begins_a_stunt(now: Situation, question: ev.QuestionAsked, words: Words) -> bool:
    """`bash` and `throw dagger` are Attacks. A `throw` of anything else is the Judo throw."""
    if question.kind != "maneuver" or question.fighter is None:
        return False
    return words.copy().take(_stunt_words(now.state.fighters[question.fighter]), EXACT) is not None


def _take_option(known: Mapping[str, str], words: Words, details: Mapping[str, Detail]) -> str | None:
    whole = words.copy()
    exact = whole.take(known, EXACT)
    if exact in _IN_FULL:
        return words.take(known, EXACT)
    if exact is None and words.copy().take(details, EXACT) is not None:
        return None
    return words.take({word: option for word, option in known.items() if option not in _IN_FULL}, KEYWORD)


def _take_details(
    now: Situation,
    question: ev.QuestionAsked,
    words: Words,
    details: Mapping[str, Detail],
    given: dict[str, Any],
    option: str | None,
) -> None:
    everyone = names(now.state.fighters.values())
    while words:
        is_with = False
        while words and words.left[0].casefold() in _FILLERS and not words.has_next(details):
            is_with |= words.left.pop(0).casefold() == "with"
        if not words:
            break
        if question.kind == "maneuver":
            _check_not_own_gear(words, details, is_with=is_with)
        detail: Detail | None
        # A friend or a fallen foe, named in full, is refused by the rules and never taken for someone else.
        named = words.copy().take(everyone, EXACT) if question.kind in ("maneuver", "pick") else None
        if named and "target" not in given:
            detail = ("target", words.take(everyone, EXACT))
        elif (detail := words.take(details)) is None:
            word = words.left[0]
            if (option or given) and question.kind in ("maneuver", "defense") and is_dice(str(words)):
                return
            if option is None and not given:
                raise NoAnswer(f"{quoted(word)} is neither an answer here nor a command.")
            hint = near_miss(word, details) or " `options` shows what may be said."
            raise Illegal(f"{quoted(word)} is no part of this answer.{hint}")
        name, value = detail
        if value is None:
            value = words.need_number(f"a number after {name}")
        if given.setdefault(name, value) != value:
            raise Illegal(f"That gives the {name} twice: {given[name]} and {value}.")
    if option is None and not given:
        raise NoAnswer("That is neither an answer here nor a command.")


def _check_not_own_gear(words: Words, details: Mapping[str, Detail], *, is_with: bool) -> None:
    """`shield`, `weap` and `with foot` may be what strikes, so they are not taken for what is struck."""
    word, two = words.left[0], parts(" ".join(words.left[:2]))
    says_more = len(two) > 1 and any(begins(two, parts(phrase)) for phrase in details)
    if len(parts(word)) == 1 and not (says_more or _is_whole(words, details)):
        if "weapon".startswith(two[0]):
            raise Illegal(
                f"{quoted(word)} is unclear. Say `weapon arm`, or `disarm`, or name the weapon to use."
            )
        if "shield".startswith(two[0]):
            bash = ", or `bash` to strike with your own shield" if "bash" in details else ""
            raise Illegal(f"{quoted(word)} is unclear. Say `shield arm` to strike the foe there{bash}.")
    found = words.copy().take(details) if is_with else None
    if found and (found[0] == "location" or (found[0] == "target" and not words.has_next(details))):
        arms = dict.fromkeys(value for name, value in details.values() if name == "weapon")
        raise Illegal(
            f"{quoted(word)} follows `with`, and is not a weapon. "
            + (f"Choose from {listed(arms, 'or')}, or say" if arms else "Say")
            + " `at` before a foe or a location."
        )


def _is_whole(words: Words, details: Mapping[str, Detail]) -> bool:
    """Whether the next words give every word of some detail, though they may be cut short."""
    return words.copy().take(details, (same, shortens)) is not None


def _implied(now: Situation, question: ev.QuestionAsked, given: set[str]) -> str:
    for option in (orders.choose(now, question)[0], *now.rules.choices[question.kind]):
        if given - {"range", "shots", *plans.FOOTWORK} <= set(legal.takes(now, question, option)):
            return option
    raise Illegal(f"No one answer takes {listed(sorted(given))}.")


def _in_mode(
    now: Situation, question: ev.QuestionAsked, option: str, plan: ev.Parameters, wanted: str
) -> ev.Parameters | str:
    if not (plan.mode and plan.weapon and question.fighter):
        return "it strikes no blow"
    modes = now.state.fighters[question.fighter].arms.weapons[plan.weapon].modes
    fitting = [
        number
        for number, mode in enumerate(modes, start=1)
        if wanted in (mode.type, "swing" if mode.swing else "thrust")
    ]
    if not fitting:
        return f'the {plan.weapon} has no "{wanted}" blow'
    return orders.complete(
        now, question, option, plan if plan.mode in fitting else replace(plan, mode=fitting[0])
    )


def is_dice(text: str) -> bool:
    return re.fullmatch(r"[0-9]{1,9}(?:[ ,+]+[0-9]{1,9})*,?", plain(text)) is not None


def read_dice(text: str, count: int) -> list[int | tuple[int, ...]]:
    """One roll's faces, or the totals of one roll or more."""
    typed = re.findall(r"[0-9]+", plain(text))
    if len(typed) == 1 and len(typed[0]) == count > 2 and int(typed[0]) > 6 * count:
        typed = list(typed[0])  # 344
    numbers = tuple(map(int, typed))
    large = [number for number in numbers if number > 6]
    if "+" in text or (count > 1 and len(numbers) == count and not large):
        return [numbers]
    # A face left out or mistyped must not pass for a run of very lucky totals.
    if len(numbers) > 1 and (not large or (len(numbers) == count and large in ([7], [8], [9]))):
        raise Illegal(
            f"{count}d shows {count} {'face' if count == 1 else 'faces, each'} from 1 to 6. "
            f"If these are the totals of several rolls, type {'; '.join(typed)}"
        )
    return list(numbers)
