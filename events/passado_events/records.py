"""Records, which are events as the hash chain holds them. `sealing` makes and checks them."""

import re
from collections.abc import Sequence
from operator import attrgetter
from typing import Any, NamedTuple, Self

import msgspec
from msgspec import Struct

from passado_events.errors import BadLog, NewerVersion, PassadoError
from passado_events.text import printable
from passado_events.types import FORMAT, RULES_REVISION, AnyEvent, Event

GENESIS = bytes(32)
MAX_INTEGER = 2**53 - 1
MAX_BODY_BYTES = 256 * 1024

_decode_event = msgspec.json.Decoder(AnyEvent).decode
_RECEIPT = re.compile(r"(\S+):([1-9][0-9]{0,15}):([0-9a-fA-F]{32})")


class Record(Struct, frozen=True, gc=False):
    """One link of the chain: a body and its salt or, for a reader who may not see them, their digest."""

    seq: int
    hash: bytes
    body: bytes | None = None  # canonical JSON, exactly as hashed
    salt: bytes | None = None
    digest: bytes | None = None
    signature: bytes | None = None  # the host's, of its receipt. It is neither hashed nor stored

    @property
    def hidden(self) -> bool:
        return self.body is None


class Fault(Struct, frozen=True):
    """The first place at which a log goes wrong."""

    seq: int
    message: str


class Receipt(NamedTuple):
    """What someone keeps, to hold the log to everything up to `seq`."""

    fight: str
    seq: int
    hash: str  # the first 32 hex digits

    def __str__(self) -> str:
        return f"{self.fight}:{self.seq}:{self.hash}"

    @classmethod
    def of(cls, fight: str, record: Record) -> Self:
        return tuple.__new__(cls, (fight, record.seq, record.hash[:16].hex()))  # quicker than `cls`

    @classmethod
    def parse(cls, text: str) -> Self:
        found = _RECEIPT.fullmatch(text.strip())
        if found is None:
            raise PassadoError(
                f'"{printable(text[:120])}" is not a receipt. A receipt is FIGHT:SEQ:HASH: '
                "the fight's id, a record's number and 32 hex digits. Check that all of it was copied."
            )
        return cls(found[1], int(found[2]), found[3].lower())


def decode(record: Record) -> Event:
    if record.body is None:
        raise BadLog(f"Record {record.seq} is hidden in this copy of the log.")
    try:
        event: Event = _decode_event(record.body)
    except (ValueError, msgspec.DecodeError, RecursionError) as error:
        cause = printable(str(error)[:200])
        raise BadLog(f"Record {record.seq} is not an event that Passado knows: {cause}.") from None
    return event


def decode_all(records: Sequence[Record]) -> list[Event]:
    try:
        return list(map(_decode_event, map(attrgetter("body"), records)))
    except (TypeError, ValueError, msgspec.DecodeError, RecursionError):
        return list(map(decode, records))  # which names the record at fault


def plain_body(record: Record) -> dict[str, Any]:
    """The body as plain JSON, whatever version wrote it. Empty if it is hidden or unreadable."""
    try:
        body = msgspec.json.decode(record.body or b"{}")
    except (ValueError, msgspec.DecodeError, RecursionError):
        return {}
    return body if isinstance(body, dict) else {}


def check_version(records: Sequence[Record]) -> None:
    """Raises NewerVersion for a log that only a later Passado can judge."""
    if records:
        check_opening(plain_body(records[0]))


def check_opening(body: dict[str, Any]) -> None:
    for key, name, ours in (
        ("format", "log format", FORMAT),
        ("rules_revision", "rules revision", RULES_REVISION),
    ):
        theirs = body.get(key)
        if type(theirs) is int and theirs > ours:
            raise NewerVersion(
                f"This log was written by a newer Passado: it has {name} {theirs}, and this one "
                f"knows up to {ours}. Upgrade Passado to read it."
            )
