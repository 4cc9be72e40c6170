"""The fights in memory. The store has the truth, so any of them can be forgotten at any time."""

import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

from passado.journal import Journal
from passado.service.logs import log
from passado_events.errors import BadLog, PassadoError
from passado_events.stores import Store


class _Room:
    def __init__(self) -> None:
        self.lock = threading.Lock()
        self.journal: Journal | None = None


class Rooms:
    """Keeps the journals last used. Were a fight to get two at once, the store would still order them."""

    def __init__(self, store: Store, most: int) -> None:
        self._store, self._most = store, most
        self._rooms: OrderedDict[str, _Room] = OrderedDict()
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._rooms)

    @contextmanager
    def enter(self, fight: str) -> Iterator[Journal]:
        """The fight's journal, up to date, for this thread alone."""
        with self._lock:
            room = self._rooms.setdefault(fight, _Room())
            self._rooms.move_to_end(fight)
            if len(self._rooms) > self._most:
                self._rooms.popitem(last=False)
        with room.lock:
            journal, room.journal = room.journal, None  # given back only if it is known to be sound
            if journal is None:
                journal = self._load(fight)
            else:
                journal.catch_up()
            try:
                yield journal
            except PassadoError:
                room.journal = journal
                raise
            room.journal = journal

    def _load(self, fight: str) -> Journal:
        try:
            return Journal.load(self._store, fight)
        except BadLog as error:
            log.error("fight_unplayable", fight=fight, cause=str(error))
            raise BadLog("This fight's stored log is damaged or partly hidden, so it cannot go on.") from None
