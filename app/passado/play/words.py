"""A typed line, read from the left. Any word may be cut short while it still means one thing."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Mapping
from typing import TypeVar

from passado.encounter_format.spelling import plain, quoted
from passado_events.errors import Illegal
from passado_events.text import listed, near_miss, unaccented
from passado_projections.state import Fighter, State

_Meaning = TypeVar("_Meaning")
Parts = tuple[str, ...]
Fit = Callable[[Parts, Parts], bool]

_BECAUSE = re.compile(r"(?:^|\s)(?:because|--)(?:\s+|$)", re.I)
_NUMBER = re.compile(r"#?([+-]?[0-9]{1,9})")
_SIGNED = re.compile(r"[+-][0-9]")
_LONGEST_NAME = 8  # in words


def parts(text: str) -> Parts:
    """Its runs of letters and of digits, so that `orc2`, `Orc 2` and `orc-2` are alike."""
    return tuple(re.findall(r"[^\W\d_]+|\d+", unaccented(text).casefold().replace("defence", "defense")))


def same(typed: Parts, phrase: Parts) -> bool:
    return typed == phrase


def begins(typed: Parts, phrase: Parts) -> bool:
    """A number is never cut short: `orc 1` is not the start of `orc 10`."""
    return len(typed) <= len(phrase) and all(
        whole == part if part.isdigit() else whole.startswith(part)
        for part, whole in zip(typed, phrase, strict=False)
    )


def shortens(typed: Parts, phrase: Parts) -> bool:
    return len(typed) == len(phrase) and begins(typed, phrase)


def within(typed: Parts, phrase: Parts) -> bool:
    return not typed[0].isdigit() and any(begins(typed, phrase[start:]) for start in range(1, len(phrase)))


EXACT = (same,)
NAME = (same, begins, within)
KEYWORD = (same, shortens, begins)


def split_reason(text: str) -> tuple[str, str]:
    """What comes before and after `because` or `--`."""
    said, *reason = _BECAUSE.split(text, maxsplit=1)
    return said.strip(), "".join(reason).strip()


class Words:
    def __init__(self, text: str) -> None:
        self.left = plain(text).replace(",", " ").split()

    def __bool__(self) -> bool:
        return bool(self.left)

    def __str__(self) -> str:
        return " ".join(self.left)

    def copy(self) -> "Words":
        return Words(str(self))

    def take(self, meanings: Mapping[str, _Meaning], fits: Iterable[Fit] = NAME) -> _Meaning | None:
        """What the longest run of next words means. Of the `fits`, the first that finds anything decides."""
        known = [(phrase, parts(phrase)) for phrase in meanings]
        for length in range(self._reach(), 0, -1):
            text = " ".join(self.left[:length])
            typed = parts(text)
            for fit in fits:
                phrases = [text] if text in meanings else [one for one, its in known if fit(typed, its)]
                found: dict[_Meaning, str] = {}
                for phrase in phrases:
                    found.setdefault(meanings[phrase], phrase)
                if len(found) > 1:
                    raise Illegal(f"{quoted(text)} could be {listed(found.values(), 'or')}.")
                if found:
                    del self.left[:length]
                    return next(iter(found))
        return None

    def has_next(self, meanings: Mapping[str, object], fits: Iterable[Fit] = EXACT) -> bool:
        """Whether `take` would find anything. The words stay."""
        return self.copy().take(meanings, fits) is not None

    def _reach(self) -> int:
        """A signed number is no part of a name: `orc -2` is not Orc 2."""
        near = self.left[:_LONGEST_NAME]
        return next((n for n, word in enumerate(near) if _SIGNED.match(word) or not parts(word)), len(near))

    def need(self, meanings: Mapping[str, _Meaning], what: str, fits: Iterable[Fit] = NAME) -> _Meaning:
        found = self.take(meanings, fits)
        if found is not None:
            return found
        choices: dict[_Meaning, str] = {}
        for phrase, meaning in meanings.items():
            choices.setdefault(meaning, phrase)
        if not self.left:
            raise Illegal(f"Say which {what}: {listed(choices.values(), 'or')}.")
        word = self.left[0]
        raise Illegal(
            f"No {what} is called {quoted(word)}.{near_miss(word, meanings)} "
            f"Choose from {listed(choices.values(), 'or')}."
        )

    def skip(self, *words: str) -> bool:
        """Passes over any of these, and says whether there was one."""
        before = len(self.left)
        while self.left and self.left[0].casefold() in words:
            del self.left[0]
        return len(self.left) < before

    def match(self, pattern: re.Pattern[str]) -> re.Match[str] | None:
        found = pattern.fullmatch(self.left[0]) if self.left else None
        if found:
            del self.left[0]
        return found

    def number(self) -> int | None:
        found = self.match(_NUMBER)
        return int(found[1]) if found else None

    def need_number(self, what: str) -> int:
        number = self.number()
        if number is None:
            raise Illegal(f"Say {what}" + (f": {quoted(self.left[0])} is not a number." if self else "."))
        return number

    def finish(self) -> None:
        if self.left:
            raise Illegal(f"{quoted(str(self))} was not understood.")


def each(words: Iterable[_Meaning]) -> dict[str, _Meaning]:
    """Words that mean themselves."""
    return {str(word): word for word in words}


def names(fighters: Iterable[Fighter]) -> dict[str, str]:
    """Each way to name one of them, to the id."""
    known = list(fighters)
    return {one.sheet.name: one.id for one in known} | {one.id: one.id for one in known}


def kind_of(fighter: Fighter) -> str:
    """A name without its number."""
    return re.sub(r" [0-9]+$", "", fighter.sheet.name)


def groups(state: State) -> dict[str, tuple[str, ...]]:
    """Each fighter, and also each side, `orcs`, `players` and `all`, to the ids meant."""
    several: defaultdict[str, list[str]] = defaultdict(list)
    for one in state.fighters.values():
        labels = [one.side, f"{kind_of(one)}s", "all", *(["players"] if one.run_by == "player" else [])]
        for label in dict.fromkeys(label.casefold() for label in labels):
            several[label].append(one.id)
    alone = {name: (id,) for name, id in names(state.fighters.values()).items()}
    taken = {parts(name) for name in alone}
    plurals = {f"{kind_of(one)}s".casefold() for one in state.fighters.values()}
    sides = {one.side.casefold() for one in state.fighters.values()}
    return alone | {
        label: tuple(ids)
        for label, ids in several.items()
        if parts(label) not in taken and (len(ids) > 1 or label in sides or label not in plurals)
    }


def take_several(state: State, words: Words, stop: Iterable[str] = ()) -> list[str]:
    """The fighters named next, up to any word in `stop`."""
    known, stops, found = groups(state), set(stop), list[str]()
    while words and not (words.left[0].casefold() in stops and (found or words.left[0] not in known)):
        if (more := words.take(known)) is None:
            break
        found += more
        words.skip("and")
    return list(dict.fromkeys(found))
