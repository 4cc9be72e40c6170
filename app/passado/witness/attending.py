"""A witness at a fight: it follows the feed, answers each cut, and raises the alarm.

One thread does all the deciding. The feed, a join and a leave each wait in a thread of their own, and hand
their news to it, since a cut may need an answer meanwhile."""

import threading
import time
from collections.abc import Callable, Iterable
from contextlib import ExitStack, closing, suppress
from functools import partial
from itertools import count
from pathlib import Path
from queue import Empty, SimpleQueue
from typing import NamedTuple, Self

import msgspec

from passado.witness.host import Host, Refused, Unreachable
from passado.witness.memory import Memory, default_folder
from passado.witness.watching import Caught, Watch
from passado_events import files
from passado_events import types as ev
from passado_events.errors import PassadoError
from passado_events.lines import to_line
from passado_events.records import Record
from passado_events.signing import SignedReceipt
from passado_events.text import printable
from passado_replay.evidence import Acknowledgment, Alarm, Evidence
from passado_replay.log import Log
from passado_replay.verdict import Verdict
from passado_replay.verify import verify

_RETRY = 0.25  # seconds: well inside the fresh wait that a restarted server gives a cut
_AFTER_A_REFUSAL = 3.0
_TO_LEAVE = 5.0


class Raised(NamedTuple):
    alarm: Alarm
    seq: int
    text: str
    evidence: Path


def _quietly(_: object) -> None:
    pass


class Witness:
    """`idle`: the link's player is sending nothing, so any choice in that name is an alarm."""

    def __init__(
        self,
        link: str,
        *,
        memory: Path | None = None,
        evidence: Path | None = None,
        idle: bool = False,
        tell: Callable[[str], None] = _quietly,
        on_alarm: Callable[[Raised], None] = _quietly,
    ) -> None:
        self._folder, self._idle, self._tell, self._on_alarm = (
            memory or default_folder(),
            idle,
            tell,
            on_alarm,
        )
        self._evidence = evidence or self._folder
        with ExitStack() as stack:
            self._host = stack.enter_context(closing(Host(link)))
            self._holder = str(self._host.ask("").get("you", {}).get("holder"))
            if idle and not self._holder.startswith("player:"):
                raise PassadoError("Only a player has choices to guard, so --idle needs a player's link.")
            self._first = self._host.log()
            kept = stack.enter_context(closing(Memory(self._folder, self._host.fight, tell)))
            self._watch = Watch(self._host.fight, kept, self._first)
            self._open = stack.pop_all()
        self.key, self.fight = self._watch.key, self._host.fight
        self.alarms: list[Raised] = []
        self.joined = threading.Event()
        self._news: SimpleQueue[Callable[[], None]] = SimpleQueue()
        self._feed: object | None = None  # stands for the connection that is being read
        self._asking = self._lost = False  # a join or a leave is under way; the server is away
        self._not_before, self._awaited = 0.0, 0  # the time and the seq before which not to ask again
        self._catching_up: Log | None = None  # the evidence of any alarm that it raises
        self._answered = 0
        self._refusal = ""
        self._give_up: float | None = None

    def __enter__(self) -> Self:
        self._thread = threading.Thread(target=self.run, name="passado-witness", daemon=True)
        self._thread.start()
        while not self.joined.wait(0.05) and self._thread.is_alive():
            if self._refusal:
                self.__exit__()
                raise PassadoError(self._refusal)
        return self

    def __exit__(self, *_: object) -> None:
        self.stop()
        self._thread.join()

    def stop(self) -> None:
        """Leaves politely. It is safe from any thread, and from a signal handler."""
        self._give_up = self._give_up or time.monotonic() + _TO_LEAVE
        self._news.put(lambda: None)

    def run(self) -> None:
        """Until the fight closes, `stop` is called, or the log is one that cannot be signed."""
        with self._open:
            try:
                self._catch_up(self._first)
                while not self._is_done():
                    self._step()
            except Caught as caught:
                self._raise(caught)
            finally:
                self._feed = None
            self._last = Log(self._watch.records)
            with suppress(Unreachable, Refused):
                if not self._lost:
                    self._last = self._host.log()  # whole and signed, once the fight has closed

    def verdict(self) -> Verdict:
        """After `run`: on the log as the host last showed it, held to the receipts that were kept."""
        held = [one for one in self._watch.receipts if not self._lost or one.seq <= len(self._last)]
        return verify(self._last, held, witness=self.key)

    def disown(self, seq: int) -> None:
        """In place of `run`: the link's player says that the choice at `seq` was not theirs."""
        with self._open:
            self._last = self._catching_up = self._first
            if not self._is_in_players_name(self._first.up_to(seq).events[-1]):
                raise PassadoError(f"Record {seq} is not logged as sent by this link's player.")
            self._raise(_not_sent(seq))

    def _is_done(self) -> bool:
        if self._watch.closed or self._give_up is None:
            return self._watch.closed
        settled = not self._asking and len(self._watch.records) >= self._awaited
        return self._lost or time.monotonic() > self._give_up or (settled and not self._watch.is_present)

    def _step(self) -> None:
        try:
            if self._feed is None:
                self._connect()
            if self._news.empty():
                self._answer()
                self._come_or_go()
            with suppress(Empty):
                self._news.get(timeout=_RETRY)()
        except Unreachable as trouble:
            if not self._lost:
                self._tell(f"{trouble} Trying again until it is back.")
            self._feed, self._lost = None, True
            time.sleep(_RETRY)

    def _connect(self) -> None:
        if self._lost:
            self._catch_up(self._host.log())
            self._lost = False
            self._tell("The server is back.")
        self._feed = feed = object()
        threading.Thread(target=self._follow, args=(feed, len(self._watch.records)), daemon=True).start()

    def _follow(self, feed: object, after: int) -> None:
        with suppress(Exception):  # whatever broke it, the next look at the log says what is wrong
            for record in self._host.feed(after):
                if feed is not self._feed:
                    return
                self._news.put(partial(self._hear, feed, record))
        self._news.put(partial(self._hear, feed, None))

    def _hear(self, feed: object, record: Record | None) -> None:
        watch = self._watch
        if feed is not self._feed:
            return
        if record is None:
            raise Unreachable("The connection was lost.")
        if not watch.follows(record):
            watch.keep(SignedReceipt.of(self.fight, record, watch.host_key))
            raise Unreachable("The feed does not follow on from the log.")
        self._read(record)

    def _catch_up(self, log: Log) -> None:
        self._catching_up = log
        for record in self._watch.news_in(log):
            self._read(record)
        self._watch.keep(SignedReceipt.of(self.fight, log.records[-1], self._watch.host_key))
        self._catching_up = None

    def _read(self, record: Record) -> None:
        watch, seq, is_new = self._watch, record.seq, record.seq > len(self._first)
        event = watch.read(record)
        if watch.leaves_out(seq, event):
            text = f"The host acknowledged your share, and left it out of the cut at #{seq}."
            self._raise(Caught("share-left-out", seq, text))
        if not is_new:
            return
        if type(event) is ev.DiceCut and self.key in event.missing:
            self._tell(f"#{seq} You were called missing, which lets the host throw again.")
        elif type(event) is ev.WitnessJoined and event.key == self.key:
            self._tell(f"#{seq} Joined. Your device is cutting the dice.")
        elif type(event) is ev.WitnessLeft and event.key == self.key:
            self._tell(f"#{seq} Left.")
        elif type(event) is ev.WitnessesReadmitted:
            self._not_before = 0.0
        elif event and self._is_in_players_name(event):
            self._tell(f"#{seq} In your name: {printable(getattr(event, 'option', event.type))}.")
            if self._idle:
                self._raise(_not_sent(seq))

    def _is_in_players_name(self, event: ev.Event | None) -> bool:
        return ev.moves_the_fight(event) and event.by == self._holder and event.by.startswith("player:")

    def _answer(self) -> None:
        if self._answered == len(self._watch.records) or not (given := self._watch.share()):
            return
        try:
            said = msgspec.convert(self._host.ask("/cuts", given), Acknowledgment)
            if not self._watch.acknowledged(given, said):
                self._tell(f"#{given['seq']} The host took your share, but did not sign for it.")
        except (Refused, msgspec.ValidationError) as refusal:
            self._tell(f"#{given['seq']} Your share was not taken. {printable(str(refusal))}")
        self._answered = len(self._watch.records)

    def _come_or_go(self) -> None:
        watch = self._watch
        if not watch.must_join:
            self.joined.set()
        if self._asking or len(watch.records) < self._awaited or time.monotonic() < self._not_before:
            return
        if self._give_up and watch.is_present:
            route, said = "/witnesses/leave", watch.leaving()
        elif not self._give_up and watch.must_join:
            route, said = "/witnesses", watch.joining()
        else:
            return
        self._asking = True
        threading.Thread(target=self._ask, args=(route, said), daemon=True).start()

    def _ask(self, route: str, said: dict[str, str]) -> None:
        reply: SignedReceipt | Exception
        try:
            reply = SignedReceipt.parse(str(self._host.ask(route, said).get("signed_receipt")))
        except Exception as error:
            reply = error
        self._news.put(partial(self._asked, reply))

    def _asked(self, reply: SignedReceipt | Exception) -> None:
        self._asking = False
        if isinstance(reply, SignedReceipt):
            self._awaited, self._refusal = reply.seq, ""
            self._watch.keep(reply)
            return
        refused = isinstance(reply, Refused) and not self._give_up
        self._not_before = time.monotonic() + (_AFTER_A_REFUSAL if refused else _RETRY)
        if refused and self._refusal != str(reply):
            self._refusal = str(reply)
            self._tell(f"Not cutting the dice. {reply} Trying again now and then.")

    def _raise(self, caught: Caught) -> None:
        watch = self._watch
        log = self._catching_up or self._shown()
        evidence = Evidence(
            passado_evidence=1,
            fight=self.fight,
            alarm=caught.alarm,
            key=self.key,
            seq=caught.seq,
            receipts=list(watch.held()),
            acknowledgment=watch.kept.acknowledgment,
            log=[msgspec.Raw(to_line(record)) for record in log.records],
        )
        name = f"evidence-{self.fight}-{caught.seq}"
        path = _save(msgspec.json.encode(evidence) + b"\n", name, (self._evidence, self._folder))
        self.alarms.append(Raised(caught.alarm, caught.seq, str(caught), path))
        self._on_alarm(self.alarms[-1])

    def _shown(self) -> Log:
        with suppress(Unreachable, Refused):
            return self._host.log()
        return Log(self._watch.records)


def _not_sent(seq: int) -> Caught:
    return Caught("choice-not-sent", seq, f"#{seq} is logged as sent by you, and you did not send it.")


def _save(data: bytes, name: str, folders: Iterable[Path]) -> Path:
    """In the first folder that will take it, and never over other evidence."""
    for folder in folders:
        paths = (folder / f"{name}{f'-{n}' if n > 1 else ''}.json" for n in count(1))
        try:
            with files.explained(folder), files.one_writer(folder / name):
                path = next(one for one in paths if not one.exists() or one.read_bytes() == data)
                files.replace_file(path, data)
                return path
        except PassadoError as error:
            trouble = error
    raise trouble
