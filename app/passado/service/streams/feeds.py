"""Live streams. A subscriber is only a place in its fight: all who are at the same place share one chunk."""

import asyncio
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple

from passado.service.http.problems import Refusal
from passado.service.logs import log
from passado.service.reads.folds import Folds
from passado.service.settings import Settings
from passado.service.streams.frames import Chunk, Place, Stream
from passado.service.writes.lanes import Lanes
from passado.tokens import TOKENS, FightTokens, from_the_campaign
from passado_events.errors import StoreError
from passado_events.stores import Store

_RETRY_SECONDS = 0.25
_HEARTBEAT = b": heartbeat\n\n"
_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),  # or nginx would hold frames back
]


class _Read(NamedTuple):
    wakings: int  # of its audience, when it was asked for
    chunk: Chunk
    good: set[str] | None  # the hashes of the tokens that are good. None if the store could not be read


_Waiting = asyncio.Future[_Read | None]


class _Subscriber:
    def __init__(self, token_hash: str, place: Place, cutoff: asyncio.Timeout) -> None:
        self.token_hash, self.place, self._cutoff = token_hash, place, cutoff
        self.sending_since: float | None = None

    def cut_off(self) -> None:
        if not self._cutoff.expired():
            self._cutoff.reschedule(0)

    async def send(self, send: Any, body: bytes, *, more: bool = True) -> None:
        self.sending_since = time.monotonic()
        await send({"type": "http.response.body", "body": body, "more_body": more})
        self.sending_since = None


class _Audience:
    """All who follow one fight."""

    def __init__(self) -> None:
        self.subscribers: set[_Subscriber] = set()
        self.wakings = 0  # times that the store may have had more
        self.waiting: defaultdict[tuple[Stream, Place], list[_Waiting]] = defaultdict(list)

    def wait(self, stream: Stream, place: Place) -> _Waiting:
        """For what is read at that place after the next waking."""
        coming: _Waiting = asyncio.Future()
        self.waiting[stream, place].append(coming)
        return coming


class Feeds:
    def __init__(self, store: Store, folds: Folds, lanes: Lanes, settings: Settings) -> None:
        self._store, self._folds, self._lanes, self._settings = store, folds, lanes, settings
        self._audiences: dict[str, _Audience] = {}
        self._telling: set[asyncio.Task[None]] = set()  # the loop holds a task only weakly
        self._total = 0
        self._beats = 0
        self._stopping = False

    def __len__(self) -> int:
        return self._total

    def wake(self, fight: str | None) -> None:
        for name in self._audiences if fight is None else [fight]:
            if audience := self._audiences.get(name):
                audience.wakings += 1
                while audience.waiting:
                    (stream, place), waiting = audience.waiting.popitem()
                    task = asyncio.create_task(self._tell(name, audience, stream, place, waiting))
                    self._telling.add(task)
                    task.add_done_callback(self._telling.discard)

    def end_all(self) -> None:
        """Ends every stream, so that the server can stop. Their readers resume elsewhere."""
        self._stopping = True
        self._cut_off(lambda since: True)
        self.wake(None)

    async def run(self) -> None:
        while True:
            await asyncio.sleep(self._settings.heartbeat)
            self._cut_off(lambda since: time.monotonic() - since > self._settings.stall)
            self._beats += 1
            self.wake(None)  # also in case a notice was lost, or another server has replaced a token

    def _cut_off(self, too_long: Callable[[float], bool]) -> None:
        for fight, audience in self._audiences.items():
            for subscriber in audience.subscribers:
                if subscriber.sending_since is not None and too_long(subscriber.sending_since):
                    log.info("slow_reader_dropped", fight=fight, seq=subscriber.place.seq)
                    subscriber.cut_off()

    async def serve(
        self, fight: str, stream: Stream, token: str, after: int, receive: Any, send: Any
    ) -> None:
        """Streams what follows record `after`, as an ASGI response, while that token's hash is good."""
        self._check_room(fight)
        with suppress(TimeoutError):
            async with asyncio.timeout(None) as cutoff:
                subscriber = _Subscriber(token, Place(after), cutoff)
                audience = self._audiences.setdefault(fight, _Audience())
                audience.subscribers.add(subscriber)
                self._total += 1
                hang_up = asyncio.create_task(_notice_hang_up(receive, subscriber))
                try:
                    await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
                    await self._stream(fight, stream, subscriber, send)
                    await subscriber.send(send, b"", more=False)
                finally:
                    hang_up.cancel()
                    audience.subscribers.remove(subscriber)
                    self._total -= 1
                    if not audience.subscribers:
                        del self._audiences[fight]

    def _check_room(self, fight: str) -> None:
        limits, retry = self._settings.limits, {"Retry-After": "5"}
        if self._stopping:
            raise Refusal(503, "stopping", "The server is stopping. Resume the feed in a moment.", retry)
        following = len(self._audiences[fight].subscribers) if fight in self._audiences else 0
        for count, most, where in (
            (following, limits.fight_subscribers, "of one fight"),
            (self._total, limits.subscribers, "in all"),
        ):
            if count >= most:
                detail = f"Too many feeds are open: this server keeps {most:,} {where}."
                raise Refusal(429, "too_many_feeds", detail, retry)

    async def _stream(self, fight: str, stream: Stream, subscriber: _Subscriber, send: Any) -> None:
        audience, beats = self._audiences[fight], self._beats
        read = await self._fetch(fight, audience, stream, subscriber.place)
        while read and (read.good is None or subscriber.token_hash in read.good):
            chunk = read.chunk
            subscriber.place = chunk.place
            if chunk.frames or beats < self._beats:
                beats = self._beats
                await subscriber.send(send, chunk.frames or _HEARTBEAT)
            if chunk.last or self._stopping:
                return
            if chunk.behind or read.wakings < audience.wakings:
                read = await self._fetch(fight, audience, stream, chunk.place)
            else:
                read = await audience.wait(stream, chunk.place)

    async def _tell(
        self, fight: str, audience: _Audience, stream: Stream, place: Place, waiting: list[_Waiting]
    ) -> None:
        """Reads once for all who wait at that place, so that each is woken only to send."""
        read = await self._fetch(fight, audience, stream, place)
        for one in waiting:
            if not one.done():  # or its subscriber has left
                one.set_result(read)

    async def _fetch(self, fight: str, audience: _Audience, stream: Stream, place: Place) -> _Read | None:
        """None if the stream must end."""
        if self._stopping:
            return None
        wakings, read = audience.wakings, partial(self._read, fight, stream, place)
        try:
            return _Read(wakings, *await self._lanes.run(fight, read, share=(stream, place), patient=True))
        except StoreError:
            await asyncio.sleep(_RETRY_SECONDS)
            return _Read(wakings, Chunk(b"", place, behind=True), None)
        except Exception:
            log.exception("feed_failed", fight=fight)
            return None

    def _read(self, fight: str, stream: Stream, place: Place) -> tuple[Chunk, set[str]]:
        """The next chunk, and the tokens that are good as of after its records were written."""
        with self._folds.fresh(fight) as fold:
            chunk, campaign = stream.after(fold, place), fold.journal.state.opened.campaign
        good = set((TOKENS.get(self._store, fight) or FightTokens()).hashes.values())
        return chunk, good | from_the_campaign(self._store, fight).keys() if campaign else good


async def _notice_hang_up(receive: Any, subscriber: _Subscriber) -> None:
    while (await receive())["type"] != "http.disconnect":
        pass
    subscriber.cut_off()
