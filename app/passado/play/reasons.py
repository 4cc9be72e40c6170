"""The words left over after a ruling. They are its reason, unless they look like more of the ruling."""

import re
from collections.abc import Collection

from passado.encounter_format.spelling import quoted
from passado.play.words import EXACT, Words, each, groups, names
from passado_events.errors import Illegal
from passado_events.text import near_miss
from passado_projections.state import State

_LEADING = (
    "to", "on", "for", "at", "plus", "minus", "also", "the", "his", "her", "their", "next", "all", "every",
)  # fmt: skip
SMALL_WORDS = ("a", "an", "the", "at", "by", "for", "in", "on", "to", "as", "so", "it", "or")
_MODIFIER = re.compile(r"\(?[+-][0-9]+[).]?")


def unclear(said: object, advice: str = "") -> Illegal:
    return Illegal(f"{quoted(str(said))} was not understood.{advice} A reason can follow `because`.")


def read(state: State, said: str, words: Words, keywords: Collection[str], because: str) -> str:
    """`words` is what the ruling left of `said`, and `because` any reason that was marked as one."""
    if not words:
        return because
    word, known = words.left[0], names(state.fighters.values())
    # "Brann" is no slip for "brain", nor "the" for "then".
    is_sound = word.casefold() in (*SMALL_WORDS, *keywords) or words.has_next(known)
    slip = "" if is_sound else near_miss(word, [one for one in keywords if one[0] == word[0].casefold()])
    if because or slip or not word.strip("\"'")[:1].isalpha():
        raise unclear(word, slip)
    if word.casefold() == "and":
        raise unclear(words, " Give each ruling a line of its own.")
    has_a_term = word.casefold() in keywords or any(map(_MODIFIER.fullmatch, words.left))
    if has_a_term or _is_all_terms(state, words.copy(), keywords):
        raise unclear(words, " It looks like a part of the ruling, out of its place.")
    starts = [found.start() for found in re.finditer(r"[^\s,]+", said)]
    return said[starts[-min(len(words.left), len(starts))] :].strip('"')


def _is_all_terms(state: State, words: Words, keywords: Collection[str]) -> bool:
    """Whether it has nothing but names, numbers and the ruling's own words, as `to ysolde` has."""
    terms = dict.fromkeys((*groups(state), *keywords), True)
    while words:
        if not (words.take(terms, EXACT) or words.skip(*_LEADING, "and") or words.number() is not None):
            return False
    return True


def refuse(words: Words, phrases: Collection[str], advice: str) -> None:
    """For a reason that begins with one of these phrases, after any `to the` or the like."""
    ahead = words.copy()
    ahead.skip(*_LEADING)
    if any(one.take(each(phrases), EXACT) for one in (words.copy(), ahead)):
        raise unclear(words, f" {advice}")
