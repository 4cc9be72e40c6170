"""What each reader sees of a fight, kept and advanced record by record, so that no request rereads a log."""

import threading
import zlib
from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator
from contextlib import contextmanager
from typing import Any, TypeVar

from passado import receipts
from passado.journal import Journal
from passado.service.reads.jobs import Encoded
from passado.service.settings import Limits
from passado.service.streams.items import ItemBuilder
from passado.service.writes import writing
from passado.service.writes.clocks import CLOCK, NO_CLOCK
from passado_core import questions
from passado_core.questions import Question
from passado_core.rules.revisions import phrases
from passado_events import types as ev
from passado_events.errors import BadLog, PassadoError
from passado_events.records import Record
from passado_events.sealing import redact
from passado_events.secrecy import Reader
from passado_events.stores import Label, Store
from passado_projections.story import Notes
from passado_projections.views import Screen
from passado_replay.log import making_sense

_Value = TypeVar("_Value")

BLOCK = 128  # items, compressed together, and the most that are sent together
_VIEWS_TO_A_STATE = 3  # in memory, roughly
_REPLIES, _REPLY_BYTES = 256, 2**19  # kept for each fight


class _Story:
    def __init__(self, reader: Reader | None) -> None:
        self.notes, self._screen = Notes(phrases()), Screen(reader)
        self.seq = 0

    def advance(self, journal: Journal) -> None:
        for event in journal.state.log.events[self.seq :]:
            self.notes.add(event if self._screen.shows(event) else None)
            self.seq += 1


class _Items:
    """A view's feed items, each a line of JSON."""

    def __init__(self, reader: Reader | None) -> None:
        self._builder = ItemBuilder(reader)
        self._blocks: list[bytes] = []
        self._recent: list[bytes] = []
        self.seq = 0

    def advance(self, journal: Journal, until: int) -> None:
        events = journal.state.log.events
        while self.seq < until:
            for record in journal.store.read(journal.fight, self.seq, min(until - self.seq, 8 * BLOCK)):
                if len(self._recent) == BLOCK:
                    self._blocks.append(zlib.compress(b"\n".join(self._recent), 1))
                    self._recent = []
                if isinstance(events[self.seq], ev.CutAsked | ev.SeedRevealed):
                    record = receipts.sign(
                        journal.store, journal.fight, journal.state.opened.host_key, record
                    )
                self._recent.append(self._builder.encode(record, events[self.seq]))
                self.seq += 1

    def after(self, seq: int) -> list[bytes]:
        """As many as a block holds, so that a command's records are sent together wherever they fall."""
        first, place = divmod(seq, BLOCK)
        if first >= len(self._blocks):
            return self._recent[seq - BLOCK * len(self._blocks) :]
        wanted = self._blocks[first : first + (2 if place else 1)]
        lines = [line for block in wanted for line in zlib.decompress(block).split(b"\n")]
        return (lines + self._recent)[place : place + BLOCK]


class _Shown:
    """Which records a reader may see."""

    def __init__(self, reader: Reader | None) -> None:
        self._screen, self.flags = Screen(reader), bytearray()
        self.seq = 0  # a view's memory is reckoned from its seq, and this one holds almost none

    def advance(self, journal: Journal) -> None:
        self.flags.extend(map(self._screen.shows, journal.state.log.events[len(self.flags) :]))


class Fold:
    """One fight, for reading. Its journal never writes, so no reader waits for a write."""

    def __init__(self, journal: Journal) -> None:
        self.journal = journal
        self.clock, self.label = NO_CLOCK, Label()
        self._views: OrderedDict[tuple[type, Reader | None], Any] = OrderedDict()
        # These two hold until the fight changes.
        self._questions: dict[str, Question] = {}
        self._replies: dict[Hashable, Encoded] = {}

    @property
    def weight(self) -> int:
        return self.journal.head.seq + sum(view.seq for view in self._views.values()) // _VIEWS_TO_A_STATE

    def refresh(self) -> None:
        journal = self.journal
        grew = journal.catch_up()
        beside = CLOCK.get(journal.store, journal.fight) or NO_CLOCK, journal.store.label(journal.fight)
        if grew or beside != (self.clock, self.label):
            self.clock, self.label = beside
            self._questions.clear()
            self._replies.clear()

    def describe(self, asked: ev.QuestionAsked) -> Question:
        if asked.question not in self._questions:
            self._questions[asked.question] = questions.describe(self.journal.now, asked)
        return self._questions[asked.question]

    def reply(self, key: Hashable, make: Callable[[], Encoded]) -> Encoded:
        replies = self._replies
        if key not in replies:
            replies[key] = make()
            size = sum(len(one.body) for one in replies.values())
            while len(replies) > 1 and (len(replies) > _REPLIES or size > _REPLY_BYTES):
                size -= len(replies.pop(next(iter(replies))).body)
        return replies[key]

    def view_of(self, reader: Reader) -> Reader | None:
        """Once nothing is secret, all share one view: None."""
        state = self.journal.state
        return None if state.closed or isinstance(state.opened.dice, ev.Seeded) else reader

    def notes(self, view: Reader | None) -> Notes:
        story = self._view(_Story, view)
        with making_sense():
            story.advance(self.journal)
        return story.notes

    def items(self, view: Reader | None, after: int) -> list[bytes]:
        """The next few, each as that reader saw it when it was written."""
        items = self._view(_Items, view)
        with making_sense():
            items.advance(self.journal, min(self.journal.head.seq, after + BLOCK))
        return items.after(after)

    def records(self, view: Reader | None, after: int) -> list[Record]:
        """The next few, as that reader may see them, with the last one signed."""
        journal, shown = self.journal, self._view(_Shown, view)
        shown.advance(journal)
        stored = journal.store.read(journal.fight, after, min(journal.head.seq - after, 4 * BLOCK))
        *seen, last = (one if shown.flags[one.seq - 1] else redact(one) for one in stored)
        return [*seen, receipts.sign(journal.store, journal.fight, journal.state.opened.host_key, last)]

    def _view(self, kind: type[_Value], view: Reader | None) -> _Value:
        key = (kind, view)
        if key not in self._views:
            self._views[key] = kind(view)  # type: ignore[call-arg]
        self._views.move_to_end(key)
        found: _Value = self._views[key]
        return found

    def shed(self, most: int) -> None:
        while len(self._views) > 1 and self.weight > most:
            self._views.popitem(last=False)


class _Slot:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.fold: Fold | None = None
        self.weight = 0


class Folds:
    """Keeps the fights last read. Each use begins by asking the store for more, so any server may write."""

    def __init__(self, store: Store, limits: Limits) -> None:
        self._store, self._limits = store, limits
        self._slots: OrderedDict[str, _Slot] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._slots)

    @contextmanager
    def fresh(self, fight: str) -> Iterator[Fold]:
        """For this thread alone. Encode what it gives before letting go."""
        with self._lock:
            slot = self._slots.setdefault(fight, _Slot())
            self._slots.move_to_end(fight)
        with slot.lock:
            fold, slot.fold = slot.fold, None  # given back only if it is known to be sound
            try:
                fold = fold or Fold(writing.load(self._store, fight))
                fold.refresh()
                yield fold
                slot.fold = fold
            except PassadoError as error:
                slot.fold = None if isinstance(error, BadLog) else fold
                raise
            finally:
                self._trim(slot)

    def _trim(self, used: _Slot) -> None:
        most = self._limits.cached_records
        if used.fold:
            used.fold.shed(most)
        used.weight = used.fold.weight if used.fold else 0
        with self._lock:
            weight = sum(slot.weight for slot in self._slots.values())
            while len(self._slots) > 1 and (len(self._slots) > self._limits.cached_fights or weight > most):
                weight -= self._slots.popitem(last=False)[1].weight
