"""A fight's log, read-only: its records, and what can be worked out from them."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING

from passado_core.rules.revisions import phrases
from passado_events import types as ev
from passado_events.errors import BadLog, Illegal
from passado_events.lines import to_bytes
from passado_events.logfile import fight_of, opens_a_campaign
from passado_events.records import Fault, Receipt, Record, check_version, decode, plain_body
from passado_events.sealing import check_chain
from passado_events.signing import SignedReceipt
from passado_projections import views
from passado_projections.board import Board, board_after

if TYPE_CHECKING:
    from passado_projections.story import Story


class Log:
    """Reading one checks nothing: see `verify`."""

    def __init__(self, records: Sequence[Record], damage: Fault | None = None) -> None:
        self.records = tuple(records)
        self.damage = damage  # the line of its file at which reading stopped

    def __len__(self) -> int:
        return len(self.records)

    @property
    def fight(self) -> str:
        return fight_of(self.records) or ""

    @property
    def opens_a_campaign(self) -> bool:
        return opens_a_campaign(self.records)

    @property
    def receipt(self) -> Receipt:
        return Receipt.of(self.fight, self.records[-1])

    @property
    def host_key(self) -> str | None:
        key = plain_body(self.records[0]).get("host_key") if self.records else None
        return key if isinstance(key, str) else None

    @property
    def signed_receipt(self) -> str | None:
        """Of the last record, if it bears the signature of the key that the first one names."""
        signed = (key := self.host_key) and SignedReceipt.of(self.fight, self.records[-1], key)
        return str(signed) if signed and signed.is_genuine else None

    @cached_property
    def events(self) -> tuple[ev.Event | None, ...]:
        """In order, so event `seq` is at `seq - 1`. None stands for a hidden record."""
        check_version(self.records)
        events = tuple(None if record.body is None else decode(record) for record in self.records)
        if self.damage and not events:
            raise BadLog(self.damage.message)
        if not events or not isinstance(events[0], ev.FightOpened):
            raise BadLog("This log does not start with a fight_opened event.")
        return events

    def fault(self) -> Fault | None:
        """The first break in the hash chain, or in the file."""
        return check_chain(self.records) or self.damage

    def seen_by(self, reader: str) -> "Log":
        """The copy for "gm", "spectator" or a fighter's player, with what that reader may not see hidden."""
        named = views.reader_named(reader, self.events)
        return Log(views.seen_by(named, self.records, self.events), self.damage)

    def up_to(self, seq: int) -> "Log":
        if not 1 <= seq <= len(self):
            raise Illegal(f"There is no event {seq}: this log runs from 1 to {len(self)}.")
        return Log(self.records[:seq])

    def board(self) -> Board:
        with making_sense():
            return board_after(self.events)

    def story(self) -> "Story":
        from passado_projections.story import tell  # `verify` starts sooner without it

        with making_sense():
            return tell(self.events, phrases())

    def to_jsonl(self) -> bytes:
        return to_bytes(self.records)


@contextmanager
def making_sense() -> Iterator[None]:
    """Projections trust their events. An altered log can name a fighter who never joined, say."""
    try:
        yield
    except (LookupError, ValueError, TypeError, AttributeError, StopIteration, AssertionError) as error:
        raise BadLog("This log contradicts itself. `passado verify` names the first bad record.") from error
