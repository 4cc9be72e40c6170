"""One fight's state, kept in step with its stored log. A command and its events are one transaction.

So are the answers that orders then give, up to a bound. Past it they play on in steps, each a transaction.
A cut of the dice ends a transaction too, and the next begins with the witnesses' shares."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import partial
from typing import Self, get_args

import msgspec

from passado import limits, receipts, shares
from passado.shares import SHARES, wait_setting
from passado_core import commands
from passado_core.decide import decide, table_for
from passado_core.dice import dice_for
from passado_core.rulebook import Situation, Table
from passado_core.rules.revisions import rulebook_of
from passado_events import types as ev
from passado_events.errors import (
    BadLog,
    Conflict,
    CutUnderWay,
    Illegal,
    StaleQuestion,
    StoreError,
    WitnessWanted,
)
from passado_events.lines import size_of
from passado_events.records import GENESIS, Receipt, Record, check_version, decode, decode_all
from passado_events.sealing import check_chain, seal
from passado_events.signing import SignedReceipt, Signer
from passado_events.stores import Appending, Command, Store
from passado_events.stores.summary import time_of
from passado_projections.evolve import evolve, fold, start
from passado_projections.state import State
from passado_replay.dice_check import known_seed
from passado_replay.log import making_sense

Compose = Callable[[Situation], Iterable[ev.Replayed]]

_LEAVE_ORDERS_BE = {ev.UndoMade, *get_args(ev.Witnessing)} - {ev.DiceCut}
_RACES = 32  # times that a command is tried again behind other writers
_PAGE = 2_000  # records read at once
STEP = 5_000  # records, after which orders stop for what they have played to be stored
PLAYING_ON = "playing_on"  # an attachment, by which a server finds a fight that stopped between steps


def timestamp(moment: datetime) -> str:
    """A time in UTC, as events hold it."""
    # msgspec is far quicker than `isoformat`. The hook is for a subclass, which a frozen clock gives.
    text: str = msgspec.to_builtins(moment, enc_hook=_in_iso)
    return f"{text[:-1]}.000"[:23] + "Z"  # a whole second comes with no fraction


def _in_iso(moment: datetime) -> str:
    return moment.isoformat(timespec="milliseconds")


def _stamp() -> str:
    return timestamp(datetime.now(UTC))


def pages(store: Store, fight: str, after: int = 0) -> Iterator[list[Record]]:
    """A long log is never in memory as records all at once."""
    while page := store.read(fight, after, _PAGE):
        yield page
        if len(page) < _PAGE:
            return
        after = page[-1].seq


class Journal:
    """Not for sharing between threads. Any number of journals, in any processes, may share a fight.

    With `plays_on`, a write waits for any cut, and returns when orders have no more to answer. Without, it
    raises `CutUnderWay` during a cut, and the owner calls `step` and `shares.close_cut`."""

    def __init__(
        self, store: Store, state: State, seed: bytes | None, head: Record, size: int, plays_on: bool
    ) -> None:
        self.store, self.state, self.head, self._plays_on = store, state, head, plays_on
        self.size = size  # of the log as a file
        self.fight = state.opened.fight
        self.rules = rulebook_of(state.opened)
        self._dice = dice_for(state.opened.dice, seed) if seed else None
        self.await_shares: Callable[[Journal], None] = shares.await_shares
        self._marked = False
        self._rests_at: ev.Event | None = None  # the last at which orders were seen to have nothing to answer
        self._table: Table | None = None  # while a write is under way

    @classmethod
    def create(
        cls,
        store: Store,
        seed: bytes,
        inputs: Iterable[ev.Input],
        attachments: Mapping[str, bytes] | None = None,
        command: Command | None = None,
        *,
        plays_on: bool = True,
        along: Appending | None = None,
    ) -> Self:
        opened, *others = inputs
        assert isinstance(opened, ev.FightOpened)
        state, dice = start(opened), dice_for(opened.dice, seed)
        table = table_for(state, dice)
        for one in others:
            decide(table, one)
        limits.play_orders(table, STEP)
        records = seal(state.log.events, seed=seed, seq=0, previous=GENESIS, at=_stamp())
        journal = cls(store, state, seed, records[-1], size_of(records), plays_on)
        if journal.size > limits.CEILING_BYTES:
            raise limits.too_big()
        journal._marked = journal.playing_on
        attached = {**(attachments or {}), **({PLAYING_ON: b""} if journal._marked else {})}
        store.create(
            opened.fight, opened.title, seed, records, command=command, attachments=attached, along=along
        )
        journal._play_on()
        return journal

    @classmethod
    def load(cls, store: Store, fight: str, *, plays_on: bool = True) -> Self:
        events: list[ev.Event] = []
        head, size = None, 0
        for page in pages(store, fight):
            if fault := check_chain(page, head):
                raise BadLog(f"Fight {fight} is damaged in {store.name}. {fault.message}")
            if head is None:
                check_version(page)
            events += decode_all(page)
            head, size = page[-1], size + size_of(page)
        with making_sense():
            state = fold(events)
        assert head
        return cls(store, state, store.seed(fight) or known_seed(events), head, size, plays_on)

    @property
    def now(self) -> Situation:
        return Situation(self.state, self.rules)

    @property
    def receipt(self) -> Receipt:
        return Receipt.of(self.fight, self.head)

    def signed(self, seq: int | None = None) -> SignedReceipt | None:
        """The signed receipt of a stored record: by default the last."""
        return receipts.receipt(self.store, self.fight, self.state.opened.host_key, self.record(seq))

    def signer(self) -> Signer:
        signer = self.store.signer(self.state.opened.host_key or "")
        if signer is None:
            raise Illegal("This store does not hold this fight's host key, so it cannot sign for a cut.")
        return signer

    def record(self, seq: int | None) -> Record:
        if seq is None or seq == self.head.seq:
            return self.head
        return self.store.read(self.fight, seq - 1, 1)[0]

    @property
    def cutting(self) -> int | None:
        """The seq of the `cut_asked` at which the fight has stopped."""
        return self.state.witnesses.asked

    @property
    def full(self) -> bool:
        return self.state.seq >= limits.MOST_RECORDS or self.size >= limits.MOST_BYTES

    @property
    def playing_on(self) -> bool:
        """Whether orders have another step to take. It follows from the log alone."""
        state = self.state
        if state.log.events[-1] is self._rests_at or state.witnesses.hold_the_fight:
            return False
        now = self.now
        if not any(commands.is_automatic(now, one) for one in state.questions.values()):
            return False
        last = next(filter(ev.moves_the_fight, reversed(state.log.events)))
        return type(last) is not ev.UndoMade and not (self.full and state.steered)

    def time_of(self, seq: int) -> str:
        """When that record was stored. An event that this journal made does not say."""
        return self.state.log.events[seq - 1].at or time_of(self.record(seq))

    def catch_up(self) -> bool:
        """Takes in what other writers have added, and says whether there was any."""
        before = self.head.seq
        for page in pages(self.store, self.fight, before):
            for record in page:
                evolve(self.state, decode(record))
                self.head = record
            self.size += size_of(page)
        return self.head.seq > before

    def has_moved(self, since: int) -> bool:
        """Whether anything has happened after that record, but for witnesses coming and going."""
        return not all(isinstance(one, ev.Witnessing) for one in self.state.log.events[since:])

    def submit(self, compose: Compose, command: Command | None = None, *, retry: bool = True) -> Receipt:
        """Decides what `compose` makes of the fight, lets orders answer, and stores it all or nothing.

        With `retry`, a command that another writer beat is composed afresh from the new state.
        """
        return self.together(partial(self._decide, compose, STEP), command, retry=retry)

    def together(
        self, work: Callable[[], object], command: Command | None = None, *, retry: bool = True
    ) -> Receipt:
        """Stores whatever `work` submits as one command. Until it returns, receipts are of the old head."""
        if self._table:
            work()
            return self.receipt
        receipt = self._submit(work, command, retry)
        if self._marked or self.state.witnesses.asked:
            self._play_on()
        return receipt

    def step(self, records: int) -> bool:
        """Orders play about that many more records, which are stored. False once they have no more."""
        if self.playing_on:
            with suppress(CutUnderWay):  # another writer has taken the step
                self._submit(lambda: self._decide(lambda now: (), records), None, True)
        if not (more := self.playing_on):
            self.store.drop(self.fight, PLAYING_ON)
            self._marked = False
        return more

    def log_cut(self, cut: ev.DiceCut, records: int) -> None:
        """Orders then play about that many records. If another writer was first, it only catches up."""
        try:
            self._write(lambda: self._decide(lambda now: [cut], records), None, ending=True)
        except Conflict:
            self.catch_up()

    def await_cuts(self) -> None:
        """With `plays_on`, sees any cut under way to its end, and all that orders do after it."""
        if self.cutting and not self._table:
            self._play_on()

    def _play_on(self) -> None:
        while self._plays_on and (self._marked or self.cutting):
            if seq := self.cutting:
                self.await_shares(self)
                shares.close_cut(self, seq, STEP)
                self._marked = self._marked or self.playing_on
            else:
                self.step(STEP)

    def _submit(self, work: Callable[[], object], command: Command | None, retry: bool) -> Receipt:
        for _ in range(_RACES):
            if command and (earlier := self._recall(command)):
                return earlier
            if self.state.witnesses.asked:
                if not self._plays_on:
                    raise CutUnderWay("The dice are being cut.")
                self._play_on()
                continue
            try:
                return self._write(work, command)
            except (Conflict, StaleQuestion, WitnessWanted) as error:
                before = self.head.seq
                if not self.catch_up() or (not retry and self.has_moved(before)):
                    if earlier := self._recall(command):
                        return earlier
                    raise error
        raise Conflict(f"Fight {self.fight} is too busy: other writers keep getting in first. Try again.")

    def _recall(self, command: Command | None) -> Receipt | None:
        seq = self.store.recall(self.fight, command) if command else None
        if seq is None:
            return None
        self.catch_up()
        self._marked = self.playing_on
        return Receipt.of(self.fight, self.record(seq))

    def _write(self, work: Callable[[], object], command: Command | None, *, ending: bool = False) -> Receipt:
        state, head, dice, full = self.state, self.head, self._dice, self.full
        if dice is None:
            raise Illegal(
                "This is a copy of a sealed fight without its seed, so it can be read but not played."
            )
        if not (state.questions or state.closed or state.witnesses.hold_the_fight):
            raise BadLog("This log was cut off in the middle of a command, so it cannot be played on.")
        try:
            self._table = Table(state, self.rules, dice)
            work()
            if events := state.log.events[head.seq :]:
                records = seal(events, seed=dice.seed, seq=head.seq, previous=head.hash, at=_stamp())
                self._append(records, command, ending=ending or full)
        except BaseException:
            if state.seq != self.head.seq:  # nobody may see dice that were not stored
                self.state = fold(state.log.events[: self.head.seq])
            raise
        finally:
            self._table = None
        return self.receipt

    def _decide(self, compose: Compose, records: int) -> None:
        table, full, said = self._table, self.full, False
        assert table
        for one in compose(table):
            if self.state.witnesses.hold_the_fight and self.state.seq > self.head.seq:
                raise Illegal(
                    "A part of that command leads to a roll, which witnesses must cut before the rest "
                    "can be taken. Nothing was done: give it for one fighter at a time."
                )
            if full and not (self.state.closed or limits.is_an_ending(one)):
                raise limits.too_big()
            limits.check_command(self.state, one)
            decide(table, one)
            said = type(one) not in _LEAVE_ORDERS_BE
        # After an undo, orders would at once choose again what the GM has just taken back.
        if (said or self.playing_on) and limits.play_orders(table, records, full=full):
            self._rests_at = self.state.log.events[-1]

    def _append(self, records: Sequence[Record], command: Command | None, *, ending: bool) -> None:
        size = self.size + size_of(records)
        if size > limits.CEILING_BYTES and not ending:
            raise limits.too_big()
        if self.playing_on:  # first, so that no stop between the two leaves the fight unmarked
            self._marked = True
            if self.store.get(self.fight, PLAYING_ON) is None:
                self.store.put(self.fight, PLAYING_ON, b"")
        if self.state.witnesses.asked:
            if self._plays_on:
                wait_setting()  # a bad one is refused while nothing is stored
            if self.store.get(self.fight, SHARES) is None:  # first, as with the other mark
                self.store.put(self.fight, SHARES, b"", expected=None)
        self.store.append(self.fight, self.head.seq, records, command=command)
        self.head, self.size = records[-1], size
        if self.state.closed and self.state.witnesses.anchors:
            with suppress(StoreError):  # the command is stored, and a mark left behind does no harm
                self.store.drop(self.fight, SHARES)
