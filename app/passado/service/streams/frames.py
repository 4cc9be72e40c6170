"""What the two streams send, as Server-Sent Events: the feed's items, and whole updates for a page."""

from collections.abc import Hashable
from dataclasses import dataclass
from typing import Any, NamedTuple

from msgspec import Raw, Struct

from passado import tokens
from passado.service.reads import readings
from passado.service.reads.folds import Fold
from passado.service.streams import items
from passado.service.streams.items import Format
from passado_events.lines import to_line
from passado_events.secrecy import Reader


class Place(NamedTuple):
    """How far a subscriber has been told."""

    seq: int
    beside: Hashable = None  # of what changes with no record
    records: int | None = None  # the last that a page's witness has been sent


class Chunk(NamedTuple):
    frames: bytes
    place: Place
    behind: bool = False
    last: bool = False


class LogRecord(Struct, omit_defaults=True):
    """A `body` and `salt` or, if it is hidden, a `digest`. `passado schema events` describes bodies."""

    seq: int
    hash: str
    body: dict[str, Any] | None = None
    salt: str | None = None
    digest: str | None = None
    signature: str | None = None  # the host's, on a cut_asked and on the reveal


class FeedItem(items.Item, kw_only=True):
    """The data of one event of the feed."""

    record: LogRecord  # type: ignore[assignment]
    question: readings.Asked | None = None


class CloudEvent(Struct, kw_only=True):
    specversion: str
    id: str
    source: str
    type: str
    time: str | None = None
    sequence: str
    datacontenttype: str
    data: FeedItem


class Notice(Struct):
    """The time limit and the pause, which change with no record."""

    deadline: float | None
    paused: bool
    questions: list[readings.Asked]


class Records(Struct):
    """The next of the log's records, for a page's witness. The last one is signed."""

    records: list[LogRecord]
    head: int  # the seq of the fight's last record


@dataclass(frozen=True)
class Feed:
    holder: str
    view: Reader | None  # as when the stream began: records that were sent hidden are not sent again
    format: Format
    notices: bool

    def after(self, fold: Fold, place: Place) -> Chunk:
        head, frames = fold.journal.head.seq, []
        lines = fold.items(self.view, place.seq) if place.seq < head else []
        seqs = range(place.seq + 1, place.seq + len(lines) + 1)
        open_here = any(f"q{seq}" in fold.journal.state.questions for seq in seqs)
        theirs = {one.id: one for one in readings.asked(fold, self.holder)} if open_here else {}
        for seq, line in zip(seqs, lines, strict=True):
            if question := theirs.get(f"q{seq}"):
                line = items.with_question(line, question)
            frames.append(b"id: %d\ndata: %b\n\n" % (seq, items.in_format(line, self.format)))
        seq, beside = place.seq + len(lines), place.beside
        if self.notices and seq >= head and beside != fold.clock:
            beside = fold.clock
            notice = Notice(beside.seconds, beside.paused, readings.asked(fold, self.holder))
            frames.append(b"event: clock\ndata: %b\n\n" % items.as_line(notice))
        return Chunk(
            b"".join(frames), Place(seq, beside), seq < head, seq >= head and fold.journal.state.closed
        )


@dataclass(frozen=True)
class Updates:
    holder: str
    tail: int | None
    records_after: int | None = None

    def after(self, fold: Fold, place: Place) -> Chunk:
        head, beside, frames, sent = fold.journal.head.seq, (fold.clock, fold.label), b"", place.records
        if sent is None and self.records_after is not None and fold.journal.state.opened.host_key:
            sent = min(self.records_after, head - 1)  # so that a witness sees a log that has shrunk
        if sent is not None and sent < head:
            records = fold.records(fold.view_of(tokens.reader_of(self.holder)), sent)
            batch = {"records": [Raw(to_line(one)) for one in records], "head": head}
            frames, sent = b"event: records\ndata: %b\n\n" % items.as_line(batch), records[-1].seq
        if (head, beside) != (place.seq, place.beside):
            update = items.as_line(readings.update(fold, self.holder, place.seq, self.tail))
            frames += b"id: %d\ndata: %b\n\n" % (head, update)
        behind = sent is not None and sent < head
        return Chunk(frames, Place(head, beside, sent), behind, fold.journal.state.closed and not behind)


Stream = Feed | Updates
