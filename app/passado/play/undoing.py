"""`undo`, and the list of what can be undone."""

import re

from passado.cli import telling, terminal
from passado.given import undo_point
from passado.play.narration import show
from passado.play.sitting import Sitting
from passado.play.words import Words, split_reason
from passado_core import commands
from passado_events import types as ev
from passado_projections import wording

_LISTED = 12


def undo(sitting: Sitting, text: str) -> None:
    said, reason = split_reason(text)
    words = Words(said)
    if words.skip("list", "?"):
        _list(sitting, words.number() or _LISTED)
        return
    seq = words.number()
    if re.search(r"\d", "".join(words.left[:1])):
        words.finish()
    point = undo_point(sitting.state, seq)
    if seq is None:
        point = _start_of_command(sitting, point)
    taken_back = _describe(sitting, point)
    sitting.fight.undo(point, reason or str(words))
    sitting.tell()
    show(f"Taken back, with all that followed: {taken_back}")


def _start_of_command(sitting: Sitting, point: int) -> int:
    """One line such as `auto orcs` makes an input for each of them, all stamped with the same moment."""
    events = sitting.narration.narrator.events
    last = events[point - 1]
    if isinstance(last, ev.OrdersGiven | ev.RulingMade):
        whom = {_subject(last)}
        for seq in reversed([seq for seq in commands.undo_points(sitting.state) if seq < point]):
            earlier = events[seq - 1]
            if type(earlier) is not type(last) or earlier.at != last.at or _subject(earlier) in whom:
                break
            whom.add(_subject(earlier))
            point = seq
    return point


def _subject(event: ev.Event) -> object:
    return event.ruling if isinstance(event, ev.RulingMade) else getattr(event, "fighter", None)


def _list(sitting: Sitting, most: int) -> None:
    points = list(commands.undo_points(sitting.state))[-abs(most) :]
    for seq in points:
        second = sitting.narration.sentences[seq - 1].second
        terminal.say(telling.lay_out(f"{second}s" if second else "", seq, _describe(sitting, seq), (3, 5)))
    terminal.say(
        "`undo SEQ` goes back to just before one of these." if points else "Nothing can be undone yet."
    )


def _describe(sitting: Sitting, seq: int) -> str:
    narrator = sitting.narration.narrator
    event = narrator.events[seq - 1]
    if not isinstance(event, ev.ChoiceMade):
        return sitting.narration.sentences[seq - 1].text
    plan = event.parameters
    said = [
        wording.option_label(event.kind, event.option),
        plan.target and narrator.name(plan.target),
        plan.location != "torso" and plan.location,
        plan.retreat and "retreating",
        event.by == "orders" and "by orders",
    ]
    return f"{narrator.name(event.fighter)}: {', '.join(part for part in said if isinstance(part, str))}."
