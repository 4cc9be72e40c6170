"""Sealing events into the hash chain, and checking it.

salt   = first 16 bytes of HMAC(seed, "salt:<seq>")
digest = SHA-256(salt || canonical body)
hash   = SHA-256(previous hash || digest)
"""

from collections.abc import Iterable
from hashlib import sha256

import msgspec
from msgspec.structs import replace

from passado_events.errors import Illegal
from passado_events.hashing import Hmac, hmac_under
from passado_events.records import GENESIS, MAX_BODY_BYTES, MAX_INTEGER, Fault, Record
from passado_events.types import Event, Input

_ENCODE_SORTED = msgspec.json.Encoder(order="sorted").encode
_SHAPE = bytes.maketrans(b"123456789,[]}+-e", b"000000000::::::.")
_LONG_INTEGER = b":" + b"0" * 16


def canonical(value: object) -> bytes:
    """An event or a plain JSON value as RFC 8785 writes it. Raises Illegal for what no log may hold."""
    try:
        if isinstance(value, (Event, dict)):
            # Sorted msgspec output is canonical already, but for odd numbers, the order of
            # keys beyond ASCII, and NaN, which it writes as null.
            data = _ENCODE_SORTED(value)
            plain = data.isascii() and not _has_odd_number(data)
            if plain and (isinstance(value, Event) or b"null" not in data):
                return data
        return msgspec.json.encode(_in_order(msgspec.to_builtins(value)))
    except UnicodeEncodeError:
        raise Illegal("A log cannot hold text that is not valid Unicode.") from None


def body_of(event: Event) -> bytes:
    """Only an input can bring in what no log may hold, so the rest need not be searched for it."""
    return canonical(event) if isinstance(event, Input) else _ENCODE_SORTED(event)


def _has_odd_number(data: bytes) -> bool:
    """Finds every float and every integer of 16 digits, and now and then some text that looks like one."""
    shape = data.translate(_SHAPE)
    if _LONG_INTEGER in shape:
        return True
    if shape.count(b"0.") == shape.count(b"0.000Z"):  # as in most events, only the time has a point
        return False
    points = shape.translate(None, b"0")
    return b":.:" in points or b":..:" in points


def _in_order(value: object) -> object:
    if isinstance(value, dict):
        return {key: _in_order(value[key]) for key in sorted(value, key=lambda key: key.encode("utf-16-be"))}
    if isinstance(value, list | tuple):
        return [_in_order(item) for item in value]
    if isinstance(value, float):
        raise Illegal(f"A log cannot hold a float, such as {value}.")
    if isinstance(value, int) and abs(value) > MAX_INTEGER:
        raise Illegal("A log cannot hold an integer of 2^53 or more.")
    return value


def salt_for(seed: bytes, seq: int) -> bytes:
    return _salt(hmac_under(seed), seq)


def _salt(hmac: Hmac, seq: int) -> bytes:
    return hmac.of(b"salt:%d" % seq)[:16]


def seal(events: Iterable[Event], *, seed: bytes, seq: int, previous: bytes, at: str) -> list[Record]:
    """The records that follow record `seq`, whose hash is `previous`, each stamped with the time `at`."""
    records, salting = [], hmac_under(seed)
    for event in events:
        seq, body = seq + 1, body_of(replace(event, at=at))
        if len(body) > MAX_BODY_BYTES:
            raise Illegal(f"That is too long to log: an event may take {MAX_BODY_BYTES // 1024} KiB.")
        salt = _salt(salting, seq)
        previous = sha256(previous + sha256(salt + body).digest()).digest()
        records.append(Record(seq, previous, body, salt))
    return records


def digest_of(record: Record) -> bytes:
    if record.body is None:
        return record.digest or b""
    return sha256((record.salt or b"") + record.body).digest()


def redact(record: Record) -> Record:
    """The record as it is shown to someone who may not read it. The chain still checks."""
    return Record(record.seq, record.hash, digest=digest_of(record), signature=record.signature)


def check_numbering(after: int, records: Iterable[Record]) -> None:
    for seq, record in enumerate(records, after + 1):
        if record.seq != seq:
            raise ValueError(f"record {record.seq} was given where record {seq} belongs")


def check_chain(records: Iterable[Record], after: Record | None = None) -> Fault | None:
    """The first record, from a log's start or `after` that one, that is out of place or off its hash."""
    previous = after.hash if after else GENESIS
    for seq, record in enumerate(records, after.seq + 1 if after else 1):
        if record.seq != seq:
            return Fault(
                seq,
                f"Expected record {seq} here, but found record {record.seq}: "
                "a record was dropped, repeated or moved.",
            )
        previous = sha256(previous + digest_of(record)).digest()
        if record.hash != previous:
            return Fault(
                seq,
                f"Record {seq} does not match its hash: expected {previous.hex()} from its contents "
                f"and the record before it, but found {record.hash.hex()}.",
            )
    return None
