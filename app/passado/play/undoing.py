"""`undo`, and the list of what can be undone."""

import re

from passado.caller_input import undo_point
from passado.journal import Journal
from passado.play import reasons
from passado.play.session import Session
from passado.play.words import Words, split_reason
from passado_core import commands
from passado_core.rules.revisions import phrases
from passado_events import types as ev

_LISTED = 12


def undo(session: Session, text: str) -> None:
    said, reason = split_reason(text)
    words = Words(said)
    if words.skip("list", "?"):
        _list(session, words.number() or _LISTED)
        return
    seq = words.number()
    if re.search(r"\d", "".join(words.left[:1])):
        words.finish()
    ahead = words.copy()
    ahead.skip("back", "to", "before", "the", "last", "event", "seq")
    if seq is None and ahead.number() is not None:
        raise reasons.unclear(words, " Put the event's number straight after `undo`. `undo list` shows them.")
    point = undo_point(session.state, seq)
    if seq is None:
        point = start_of_command(session.journal, point)
    taken_back = _describe(session, point)
    session.fight.undo(point, reason or str(words))
    session.tell()
    if not session.narrates:
        session.say(f"Taken back, with all that followed: {taken_back}")


def start_of_command(journal: Journal, point: int) -> int:
    """A command such as `auto orcs` or `parry 11` makes several inputs, all stamped with the same moment."""
    events = journal.state.log.events
    last, at = events[point - 1], journal.time_of(point)
    if isinstance(last, ev.DiceEntered):
        for seq in reversed([seq for seq in commands.undo_points(journal.state) if seq < point]):
            earlier = events[seq - 1]
            if journal.time_of(seq) != at or not isinstance(earlier, ev.ChoiceMade | ev.DiceEntered):
                break
            if earlier.by != "orders":
                point = seq
                if isinstance(earlier, ev.ChoiceMade):
                    break
    elif isinstance(last, ev.OrdersGiven | ev.RulingMade):
        whom = {_subject(last)}
        for seq in reversed([seq for seq in commands.undo_points(journal.state) if seq < point]):
            earlier = events[seq - 1]
            if type(earlier) is not type(last) or journal.time_of(seq) != at or _subject(earlier) in whom:
                break
            whom.add(_subject(earlier))
            point = seq
    return point


def _subject(event: ev.Event) -> object:
    return event.ruling if isinstance(event, ev.RulingMade) else getattr(event, "fighter", None)


def _list(session: Session, most: int) -> None:
    points = list(commands.undo_points(session.state))[-abs(most) :]
    for seq in points:
        second = session.told(seq)[0]
        session.say(f"{f'{second}s' if second else '':>3}  {f'#{seq}':<5}  {_describe(session, seq)}")
    session.say(
        "`undo SEQ` goes back to just before one of these." if points else "Nothing can be undone yet."
    )


def _describe(session: Session, seq: int) -> str:
    event = session.state.log.events[seq - 1]
    if not isinstance(event, ev.ChoiceMade):
        return session.told(seq)[1]
    plan = event.parameters
    said = [
        phrases()[event.kind, event.option].label,
        plan.target and session.name(plan.target),
        plan.location != "torso" and plan.location,
        plan.retreat and "retreating",
        event.by == "orders" and "by orders",
    ]
    return f"{session.name(event.fighter)}: {', '.join(part for part in said if isinstance(part, str))}."
