"""One campaign's roster, kept in step with its stored log. A command and its events are one transaction.

A fight closes in its own log, and whoever next looks at the campaign records that, at an expected position.
So a stop between the two loses nothing, and two who look at once record it once."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from functools import cache
from typing import Self

import msgspec
from msgspec.structs import asdict

from passado import receipts
from passado.journal import Journal, timestamp
from passado_core.campaign.camp import Camp
from passado_core.campaign.decide import Fought, decide
from passado_core.dice import SeededDice, dice_for
from passado_events import campaign as cv
from passado_events import types as ev
from passado_events.errors import BadLog, Conflict, Illegal, StoreError
from passado_events.records import GENESIS, Receipt, Record, check_opening, check_version
from passado_events.sealing import check_chain, seal
from passado_events.signing import SignedReceipt
from passado_events.stores import Command, Store
from passado_events.stores.summary import standing
from passado_projections.campaign.roster import Roster, evolve, start
from passado_projections.state import State
from passado_replay.log import making_sense

Compose = Callable[[Roster], Iterable[ev.Input]]

RACES = 32  # times that a command is tried again behind other writers
# An attachment: the roster as of one record, so that opening costs the same however long the log is.
# It is only a shortcut. Its number goes up when a roster gains a field, and the old one is then ignored.
_CHECKPOINT = "roster.1"
_read_checkpoint = msgspec.msgpack.Decoder(tuple[bytes, Roster]).decode


class CampaignJournal:
    """Not for sharing between threads. Any number of them, in any processes, may share a campaign."""

    def __init__(self, store: Store, roster: Roster, head: Record) -> None:
        self.store, self.roster, self.head = store, roster, head
        self.id = roster.opened.campaign
        self.wrote = 0  # what `submit` last returned

    @classmethod
    def create(
        cls,
        store: Store,
        dice: SeededDice,
        opened: cv.CampaignOpened,
        inputs: Iterable[ev.Input],
        fought: Fought,
        attachments: Mapping[str, bytes],
        command: Command | None = None,
    ) -> Self:
        camp = Camp(start(opened), dice)
        for one in inputs:
            decide(camp, one, fought)
        records = _sealed([opened, *camp.events], dice, None)
        store.create(
            opened.campaign,
            opened.title,
            dice.seed,
            records,
            command=command,
            attachments=attachments,
            campaign=True,
        )
        journal = cls(store, camp.roster, records[-1])
        journal._keep_checkpoint()
        return journal

    @classmethod
    def load(cls, store: Store, id: str) -> Self:
        journal = cls._from_checkpoint(store, id) or cls._from_the_start(store, id)
        check_opening(asdict(journal.roster.opened))
        journal.refresh()
        return journal

    @classmethod
    def _from_checkpoint(cls, store: Store, id: str) -> Self | None:
        try:
            link, roster = _read_checkpoint(store.get(id, _CHECKPOINT) or b"")
        except msgspec.DecodeError:
            return None
        found = store.read(id, roster.seq - 1, 1)
        return cls(store, roster, found[0]) if found and found[0].hash == link else None

    @classmethod
    def _from_the_start(cls, store: Store, id: str) -> Self:
        first = store.read(id, limit=1)
        check_version(first)
        opened = cv.decode(first[0])
        if check_chain(first) or not isinstance(opened, cv.CampaignOpened):
            raise BadLog(f"The first record of campaign {id} is damaged in {store.name}.")
        return cls(store, start(opened), first[0])

    @property
    def receipt(self) -> Receipt:
        return Receipt.of(self.id, self.head)

    def signed(self) -> SignedReceipt | None:
        return receipts.receipt(self.store, self.id, self.roster.opened.host_key, self.head)

    def refresh(self) -> None:
        """For a reader, who in a store that cannot be written is left with the fight still open."""
        self._catch_up()
        with suppress(StoreError):
            self.settle()

    def _catch_up(self) -> None:
        records = self.store.read(self.id, self.head.seq)
        if fault := check_chain(records, self.head):
            raise BadLog(f"Campaign {self.id} is damaged in {self.store.name}. {fault.message}")
        with making_sense():
            for record in records:
                evolve(self.roster, cv.decode(record))
                self.head = record

    def settle(self) -> None:
        """Takes in what others have added, and records each fight that has closed."""
        for _ in range(RACES):
            self._catch_up()
            under_way = [id for id, one in self.roster.open.items() if not one.abandoned]
            lasts = {id: self.store.read(id, self.store.head(id) - 1)[-1] for id in under_way}
            closed = {id: last for id, last in lasts.items() if standing([last])[0] == "closed"}
            if not closed or self.store.seed(self.id) is None:
                return
            fought = cache(self.fought)
            with suppress(Conflict):
                self._write(_just([_closing(fought(id), last) for id, last in closed.items()]), fought)
                return
        raise self.too_busy()

    def fought(self, fight: str) -> State:
        return Journal.load(self.store, fight, plays_on=False).state

    def submit(self, compose: Compose, command: Command | None = None, *, asks: bool = False) -> int:
        """Stores all that `compose` leads to, or nothing. Returns the seq of its last record."""
        for _ in range(RACES):
            self.settle()
            if command and (seq := self.store.recall(self.id, command)):
                self.wrote = seq
                return seq
            with suppress(Conflict):
                self._write(compose, self.fought, command, asks)
                self.wrote = self.head.seq
                return self.wrote
        raise self.too_busy()

    def too_busy(self) -> Conflict:
        return Conflict("The campaign is too busy: other writers keep getting in first. Try again.")

    def decided(self, compose: Compose, fought: Fought, asks: bool = False) -> tuple[Roster, list[Record]]:
        """In a copy, since nobody may see dice that were not stored. `compose` sees its inputs work."""
        seed = self.store.seed(self.id)
        if seed is None:
            raise Illegal(
                "This is a copy of a campaign without its seed, so it can be read but not added to."
            )
        dice = dice_for(self.roster.opened.dice, seed)
        camp = Camp(self.roster.fork(), dice, asks=asks)
        for one in compose(camp.roster):
            decide(camp, one, fought)
        return camp.roster, _sealed(camp.events, dice, self.head)

    def _write(
        self, compose: Compose, fought: Fought, command: Command | None = None, asks: bool = False
    ) -> None:
        roster, records = self.decided(compose, fought, asks)
        self.store.append(self.id, self.head.seq, records, command=command)
        self.roster, self.head = roster, records[-1]
        self._keep_checkpoint()

    def _keep_checkpoint(self) -> None:
        with suppress(StoreError):  # the command is stored, and an older one still serves
            self.store.put(self.id, _CHECKPOINT, msgspec.msgpack.encode((self.head.hash, self.roster)))


def _just(inputs: Sequence[ev.Input]) -> Compose:
    return lambda _: inputs


def _closing(fought: State, last: Record) -> cv.FightClosed:
    fight, ended = fought.opened.fight, fought.ended
    assert ended
    return cv.FightClosed(
        by="gm",
        fight=fight,
        receipt=str(Receipt.of(fight, last)),
        winner=ended.winner,
        abandoned=ended.cause == "abandoned",
    )


def _sealed(events: Sequence[ev.Event], dice: SeededDice, head: Record | None) -> list[Record]:
    seq, previous = (head.seq, head.hash) if head else (0, GENESIS)
    records = seal(events, seed=dice.seed, seq=seq, previous=previous, at=timestamp(datetime.now(UTC)))
    try:
        for record in records:  # one that could not be read back would end the campaign
            cv.decode(record)
    except BadLog as error:
        raise Illegal(f"That is past what a log can hold. {error}") from None
    return records
