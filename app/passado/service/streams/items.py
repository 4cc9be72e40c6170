"""Feed items: a record, its sentence and what it did to the board, as one reader may know them."""

import re
from collections.abc import Iterable, Iterator
from typing import Literal
from urllib.parse import quote

import msgspec
from msgspec import Raw, Struct

from passado_core.rules.revisions import phrases
from passado_events import types as ev
from passado_events.lines import to_line
from passado_events.records import Record, decode
from passado_events.sealing import redact
from passado_events.secrecy import Reader
from passado_projections.board import BoutState, FighterState
from passado_projections.story import Narrator
from passado_projections.story.voice import Role
from passado_projections.views import Screen

Format = Literal["passado", "cloudevents"]

# Legal in JSON, but some clients break lines at them: U+0085, U+2028 and U+2029.
_LINE_BREAKS = re.compile(rb"\xc2\x85|\xe2\x80[\xa8\xa9]")
_ENDS_A_LINE = ("turn_began", "second_began", "undo_made", "blow_ended")


class Span(Struct):
    first: int
    last: int


class Item(Struct, kw_only=True, omit_defaults=True):
    """`fighters` and `bouts` are those that the record touches or, with `whole`, all of them."""

    fight: str
    seq: int
    type: str  # the event's, or "hidden"
    record: Raw
    text: str
    role: Role
    brief: str
    second: int
    bout: int | None
    turn: str | None
    fighters: list[FighterState]
    bouts: list[BoutState]  # one with no fighters is over
    whole: bool
    withdraws: Span | None = None
    last: bool = False  # the fight is closed, and nothing follows


class ItemBuilder:
    """Give it every record in order. With no `reader`, nothing is hidden."""

    def __init__(self, reader: Reader | None) -> None:
        self._screen, self._narrator = Screen(reader), Narrator(phrases())
        self.board = self._narrator.board

    @property
    def finished(self) -> bool:
        return self.board.closed and self._screen.secrecy.revealed

    def tell(self, record: Record, event: ev.Event | None = None) -> Item:
        """The item shares the board's fighters and bouts, so encode it before the next is told.

        `event` saves decoding the record."""
        event = event or (None if record.hidden else decode(record))
        if event is not None and not self._screen.shows(event):
            record, event = redact(record), None
        scene = self._narrator
        was = scene.bouts.get(getattr(event, "bout", 0))
        parting = list(was.fighters) if was and isinstance(event, ev.BoutLeft | ev.BoutEnded) else []
        sentence = scene.tell(event)
        board = self.board = scene.board
        whole = isinstance(
            event, ev.FightOpened | ev.SecondBegan | ev.UndoMade | ev.RollReplaced | ev.FightEnded
        )
        if whole:
            fighters, bouts = board.fighters, board.bouts
        else:
            named = dict.fromkeys((getattr(event, "fighter", ""), getattr(event, "target", ""), *parting))
            fighters = [scene.fighters[name] for name in named if name in scene.fighters]
            number = sentence.bout
            bouts = [scene.bouts.get(number) or BoutState(number=number)] if number else []
        return Item(
            fight=board.fight,
            seq=record.seq,
            type=event.type if event else "hidden",
            record=Raw(to_line(record)),
            text=sentence.text,
            role=sentence.role,
            brief=sentence.brief,
            second=sentence.second,
            bout=sentence.bout,
            turn=board.turn,
            fighters=fighters,
            bouts=bouts,
            whole=whole,
            withdraws=_withdrawn(event, record.seq),
            last=self.finished,
        )

    def encode(self, record: Record, event: ev.Event | None = None) -> bytes:
        return as_line(self.tell(record, event))


def _withdrawn(event: ev.Event | None, seq: int) -> Span | None:
    if isinstance(event, ev.RollReplaced):
        return Span(event.first, event.last)
    return Span(event.to_seq + 1, seq - 1) if isinstance(event, ev.UndoMade) else None


def as_line(value: object) -> bytes:
    """As one line of JSON."""
    data = msgspec.json.encode(value)
    return data if data.isascii() else _LINE_BREAKS.sub(_escaped, data)


def _escaped(found: re.Match[bytes]) -> bytes:
    return b"\\u%04x" % ord(found[0].decode())


def with_question(item: bytes, question: object) -> bytes:
    return b'%b,"question":%b}' % (item[:-1], as_line(question))


def in_format(item: bytes, format: Format) -> bytes:
    if format == "passado":
        return item
    told = _envelope(item)
    event = {
        "specversion": "1.0",
        # Consumers drop an id that they have seen, and a hidden record comes again once it is revealed.
        "id": f"{told.seq}-hidden" if told.type == "hidden" else str(told.seq),
        "source": f"/v1/fights/{quote(told.fight, safe='')}",
        "type": f"passado.{told.type}",
        **({"time": told.record.body.at} if told.record.body else {}),
        "sequence": f"{told.seq:016}",  # compared as text
        "datacontenttype": "application/json",
        "data": Raw(item),
    }
    return msgspec.json.encode(event)


class _Body(Struct):
    at: str


class _Record(Struct):
    body: _Body | None = None


class _Envelope(Struct):
    """As much of an item as a CloudEvent needs."""

    fight: str
    seq: int
    type: str
    record: _Record


_envelope = msgspec.json.Decoder(_Envelope).decode
decode_item = msgspec.json.Decoder(Item).decode


class Line(Struct):
    seq: int
    second: int
    text: str
    heading: bool


def whole_lines(items: list[Item]) -> list[Item]:
    """Without the last few, if their line may go on in items yet to come."""
    ends = (place for place in range(len(items), 0, -1) if items[place - 1].type in _ENDS_A_LINE)
    return items[: next(ends, None)]


def lines(items: Iterable[Item]) -> Iterator[Line]:
    """A running commentary: minor items left out, and each blow on one line."""
    line = None
    for item in items:
        if line and item.role == "more":
            line.text = f"{line.text} {item.brief}".rstrip()
        elif item.role != "minor":
            if line:
                yield line
            line = Line(item.seq, item.second, item.text, item.role == "heading")
        if line and item.type in _ENDS_A_LINE:
            yield line
            line = None
    if line:
        yield line
