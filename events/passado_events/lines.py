"""Records as the lines of a log file, or of a feed."""

import re
from collections.abc import Iterable

from passado_events.records import Record
from passado_events.sealing import digest_of

END_BYTES = len(',"salt":"","hash":""}') + 32 + 64  # of a line, after its body
_AROUND_A_BODY = len('{"seq":1000000,"body":\n') + END_BYTES
# Legal in a JSON string, but some readers break lines at them and some terminals obey them.
_UNRULY = re.compile("[\x80-\x9f\u2028-\u202e\u2066-\u2069]")


def to_line(record: Record) -> bytes:
    """One JSON object, without a line ending."""
    seq, body, link = record.seq, record.body, record.hash.hex().encode()
    if record.signature:
        link += b'","signature":"' + record.signature.hex().encode()
    if body is None:
        return b'{"seq":%d,"digest":"%b","hash":"%b"}' % (seq, digest_of(record).hex().encode(), link)
    if not body.isascii():
        text = _UNRULY.sub(lambda found: f"\\u{ord(found[0]):04x}", body.decode(errors="surrogateescape"))
        body = text.encode(errors="surrogateescape")
    salt = (record.salt or b"").hex().encode()
    return b'{"seq":%d,"body":%b,"salt":"%b","hash":"%b"}' % (seq, body, salt, link)


def to_bytes(records: Iterable[Record]) -> bytes:
    return b"".join([to_line(record) + b"\n" for record in records])


def size_of(records: Iterable[Record]) -> int:
    """In bytes, as `to_bytes` would write them, or a few more."""
    size = 0
    for record in records:
        body = record.body
        size += len(body) + _AROUND_A_BODY if body and body.isascii() else len(to_line(record)) + 1
    return size
