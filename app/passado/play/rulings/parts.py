"""What every ruling has: whom it falls on, and its reason, which is the words left over at the end."""

import re
from collections.abc import Callable, Collection
from typing import Any

from passado.caller_rulings import A_SIDE, read_ruling
from passado.play import reasons
from passado.play.session import Session
from passado.play.words import KEYWORD, Words, groups, names, split_reason, take_several
from passado_events import types as ev

Ruling = dict[str, Any]
Reader = Callable[[Session, Words], list[Ruling]]
DICE = re.compile(r"([0-9]{1,3})d6?([+-][0-9]{1,4})?", re.I)
SIGNED = re.compile(r"[+-][0-9]{1,4}")
DURATION = re.compile(r"\b[0-9]+ (turn|second|round)s?\b", re.I)


def rule(read: Reader, keywords: Collection[str], session: Session, text: str) -> None:
    said, reason = split_reason(text)
    words = Words(said)
    rulings = read(session, words)
    reason = reasons.read(session.state, said, words, keywords, reason)
    now = session.now
    session.submit([ev.RulingMade(by="gm", ruling=read_ruling(now, one), reason=reason) for one in rulings])


def one_fighter(session: Session, words: Words) -> str:
    return words.need(names(session.state.fighters.values()), "fighter")


def whom(session: Session, words: Words) -> tuple[str, ...]:
    """One fighter or, if none has that name, a side or other group."""
    one = words.take(names(session.state.fighters.values()))
    return (one,) if one else words.take(groups(session.state), KEYWORD) or (one_fighter(session, words),)


def first_names(session: Session) -> list[str]:
    return [name.split()[0] for name in names(session.state.fighters.values())]


def check_no_other(session: Session, words: Words) -> None:
    """A name straight after a name would be lost in the reason."""
    if words.has_next(names(session.state.fighters.values())):
        raise reasons.unclear(words, " Give each fighter a line, or name their side.")


def falling_on(session: Session, who: tuple[str, ...], ruling: Ruling) -> list[Ruling]:
    if len(who) == 1:
        return [ruling | {"fighter": who[0]}]
    fighters = session.state.fighters
    side = fighters[who[0]].side
    whole = who == tuple(one.id for one in fighters.values() if one.side == side)
    if whole:
        return [ruling | {"fighter": A_SIDE + side}]
    return [{"kind": "together", "fighters": list(who), "ruling": ruling}]


def signed(words: Words) -> int | None:
    found = words.match(SIGNED)
    return int(found[0]) if found else None


def several(session: Session, words: Words) -> list[str]:
    found = take_several(session.state, words)
    if not found:
        found.extend(words.need(groups(session.state), "fighter"))
    return [id for id in found if not session.state.fighters[id].out] or found
