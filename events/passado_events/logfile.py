"""The log as a file: JSON Lines, one record a line."""

import json
import os
import re
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate
from pathlib import Path
from typing import Any

import msgspec
from msgspec import Struct
from msgspec.structs import replace

from passado_events import files
from passado_events.errors import BadLog, Illegal, PassadoError
from passado_events.lines import END_BYTES, to_bytes, to_line
from passado_events.records import MAX_INTEGER, Fault, Record, check_opening, plain_body
from passado_events.sealing import canonical, redact
from passado_events.text import encoding_of, printable

MAX_FILE_BYTES = 128 * 1024 * 1024
MAX_LINE_BYTES = 2 * 1024 * 1024  # room for the largest body with every character escaped
MAX_DEPTH = 32

_LINE = re.compile(rb"\S[^\n]*")
_OUR_START = re.compile(rb'\{"seq":([1-9][0-9]{0,14}),"body":(?=\{)')
_OUR_END = re.compile(rb',"salt":"([0-9a-f]{32})","hash":"([0-9a-f]{64})"\}\r?')
_SIGNED_END = re.compile(rb',"signature":"[0-9a-f]{128}"\}\n')
_SIGNED_END_BYTES = len(',"signature":""}\n') + 128
_SHAPES = ({"seq", "body", "salt", "hash"}, {"seq", "digest", "hash"})
_RECORD_KEY = re.compile(rb'"(seq|body|digest|salt|hash)"\s*:')
_ALL_BUT_BRACKETS = re.compile(rb'"(?:[^"\\]++|\\.)*+"?|[^"\[\]{}]++')


class LogFile(Struct, frozen=True):
    """`records` were read whole; there are none if the first line is damaged. Reading stops at `damage`."""

    records: list[Record]
    damage: Fault | None = None
    torn: bool = False  # the damage is only a half-written last line


class _NotARecord(Exception):
    """Its text is a sentence that says why."""


class _NotJson(_NotARecord):
    pass


def read_log(path: str | Path) -> LogFile:
    return parse_log(read_bytes(path), str(path))


def read_bytes(path: str | Path) -> bytes:
    name = printable(str(path))
    try:
        with open(path, "rb") as file:
            _check_size(os.fstat(file.fileno()).st_size, name)
            chunks, size = [], 0
            while chunk := file.read(1 << 20):  # a pipe does not tell its size
                chunks.append(chunk)
                _check_size(size := size + len(chunk), name)
            return b"".join(chunks)
    except IsADirectoryError as error:
        raise BadLog(f"Cannot read {name}: it is a folder.") from error
    except (OSError, ValueError) as error:
        raise BadLog(f"Cannot read {name}: {getattr(error, 'strerror', error)}.") from error


def _check_size(size: int, name: str) -> None:
    if size > MAX_FILE_BYTES:
        raise BadLog(f"{name} is too large: a log may take {MAX_FILE_BYTES >> 20} MiB.")


def parse_log(data: bytes, name: str = "log") -> LogFile:
    """Reads records without judging them: see `check_version` and `check_chain`."""
    name = printable(name)
    _check_size(len(data), name)
    data = _as_utf8(data)
    records: list[Record] = []
    for found in _LINE.finditer(data):
        line = data[found.start() : min(found.end(), found.start() + MAX_LINE_BYTES + 1)]
        try:
            if excess := _excess(line):
                if not records:
                    _check_is_log(line, name)
                raise BadLog(f"Line {_line_number(data, found)} of {name} {excess}.")
            records.append(_as_we_write(line) or _as_anyone_writes(line))
        except _NotARecord as cause:
            _check_is_log(to_line(records[0]) if records else line, name)
            torn = isinstance(cause, _NotJson) and _LINE.search(data, found.end()) is None
            where = f"Line {_line_number(data, found)} of {name}"
            return LogFile(records, _damage(where, len(records), cause, torn), torn)
    if not records:
        raise BadLog(f"{name} is empty, so it is not a Passado log.")
    return LogFile(records)


def _as_utf8(data: bytes) -> bytes:
    encoding = encoding_of(data[:64])  # a record starts in ASCII, so a flaw further on cannot mislead
    if not encoding.startswith(("utf-16", "utf-32")):
        data = data.removeprefix(b"\xef\xbb\xbf")
    else:
        try:
            data = data.decode(encoding).encode()
        except UnicodeDecodeError as error:
            data = data[: error.start].decode(encoding).encode() + b"\xff"  # so that this line is damaged
    return data if b"\n" in data else data.replace(b"\r", b"\n")


def _line_number(data: bytes, line: re.Match[bytes]) -> int:
    return data.count(b"\n", 0, line.start()) + 1


def _excess(line: bytes) -> str | None:
    if len(line) > MAX_LINE_BYTES:
        return f"is too long: a line may take {MAX_LINE_BYTES >> 20} MiB"
    if line.count(b"{") + line.count(b"[") > MAX_DEPTH:
        depths = accumulate(1 if bracket in b"[{" else -1 for bracket in _ALL_BUT_BRACKETS.sub(b"", line))
        if any(depth > MAX_DEPTH for depth in depths):
            return f"is nested too deeply: a record may have {MAX_DEPTH} levels"
    return None


def _check_is_log(first_line: bytes, name: str) -> None:
    """What we cannot read may be a later format, or no log at all."""
    with suppress(ValueError, RecursionError):
        match json.loads(first_line):
            case {"body": dict(body)}:
                check_opening(body)
    if not first_line.startswith(b"{") or len(set(_RECORD_KEY.findall(first_line))) < 2:
        raise BadLog(
            f"{name} is not a Passado log: its first line is not a record. "
            "A log is what `passado fight --log` and `passado export` write."
        )


def _damage(where: str, whole: int, cause: _NotARecord, torn: bool) -> Fault:
    if torn:
        problem = f"{where}, the last, is half-written: the file was cut short."
        mend = f", or delete that line to keep the {whole} before it" if whole else ""
    else:
        problem, mend = f"{where} cannot be read as record {whole + 1}. {cause}", ""
    return Fault(whole + 1, f"{problem} Get a fresh copy with `passado export`{mend}.")


def _as_we_write(line: bytes) -> Record | None:
    """The quick way. A body that is written back byte for byte holds no duplicate key."""
    end = len(line) - END_BYTES - line.endswith(b"\r")
    before, after = _OUR_START.match(line), _OUR_END.fullmatch(line, end)
    if before is None or after is None:
        return None
    body = line[before.end() : end]
    try:
        if canonical(msgspec.json.decode(body)) != body:
            return None
    except (ValueError, msgspec.DecodeError, Illegal):
        return None
    salt, link = after.groups()
    return Record(int(before[1]), bytes.fromhex(link.decode()), body, bytes.fromhex(salt.decode()))


def _without_duplicates(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields: dict[str, Any] = {}
    for key, value in pairs:
        if key in fields:
            raise _NotARecord(f'It has the key "{printable(key[:40])}" twice.')
        fields[key] = value
    return fields


_decode_strictly = json.JSONDecoder(object_pairs_hook=_without_duplicates).decode


def _as_anyone_writes(line: bytes) -> Record:
    try:
        fields = _decode_strictly(line.decode())
    except UnicodeDecodeError:
        raise _NotJson("It is not UTF-8 text.") from None
    except json.JSONDecodeError as error:
        kind = _NotARecord if line.rstrip().endswith(b'"}') and b'"hash"' in line else _NotJson
        raise kind(f"It is not JSON, from column {error.colno}.") from None
    except ValueError:
        raise _NotARecord("It holds a number with thousands of digits.") from None
    if not isinstance(fields, dict) or fields.keys() - {"signature"} not in _SHAPES:
        raise _NotARecord(
            "A record has seq, hash, and either body and salt or digest, and nothing else but a signature."
        )
    seq, link = fields["seq"], _hex(fields, "hash", 64)
    if type(seq) is not int or abs(seq) > MAX_INTEGER:
        raise _NotARecord("Its seq is not a record's number.")
    signature = _hex(fields, "signature", 128) if "signature" in fields else None
    if "digest" in fields:
        return Record(seq, link, digest=_hex(fields, "digest", 64), signature=signature)
    if not isinstance(fields["body"], dict):
        raise _NotARecord("Its body is not a JSON object.")
    try:
        return Record(seq, link, canonical(fields["body"]), _hex(fields, "salt", 32), signature=signature)
    except Illegal as error:
        raise _NotARecord(str(error)) from None


def _hex(fields: dict[str, Any], key: str, digits: int) -> bytes:
    text = fields[key]
    if not isinstance(text, str) or len(text) != digits or text.strip("0123456789abcdef"):
        raise _NotARecord(f"Its {key} is not {digits} hex digits in lower case.")
    return bytes.fromhex(text)


def fight_of(records: Sequence[Record]) -> str | None:
    """The id that a log's first record gives, if it gives one."""
    fight = plain_body(records[0]).get("fight") if records else None
    return fight if isinstance(fight, str) else None


def opens_a_campaign(records: Sequence[Record]) -> bool:
    return bool(records) and plain_body(records[0]).get("type") == "campaign_opened"


def check_writable(path: str | Path, fight: str | None) -> None:
    """Refuses now a place that `write_log` would refuse later. `fight` is None for one not yet opened."""
    path = Path(path)
    with files.explained(path):
        if not files.is_stream(path):
            files.check_replaceable(path)
            _log_to_replace(path, fight)


def write_log(path: str | Path, records: Sequence[Record]) -> None:
    """Writes the whole log or nothing, and replaces only an earlier copy of the same log."""
    data = to_bytes(records)

    def check(file: Path) -> None:
        _check_size(len(data), printable(str(file)))
        if file.is_file() and not _is_start_of(data, file):
            check_nothing_lost(file, _log_to_replace(file, fight_of(records)), records)

    files.write(Path(path), data, check)


def _is_start_of(data: bytes, path: Path) -> bool:
    """The usual case as a fight goes on, which needs no parsing."""
    if path.stat().st_size > len(data):
        return False
    old = path.read_bytes()
    if _SIGNED_END.fullmatch(old, len(old) - _SIGNED_END_BYTES) and len(old) < len(data):
        old = old[:-_SIGNED_END_BYTES]  # the signature moves on to the new last record
    return data.startswith(old)


def _log_to_replace(path: Path, fight: str | None) -> list[Record]:
    if not path.exists() or path.stat().st_size == 0:
        return []
    try:
        log = read_log(path)
    except PassadoError as error:
        raise files.kept(path, "it is not a log that this Passado can read") from error
    theirs = fight_of(log.records)
    if theirs is not None and theirs != fight:
        raise files.kept(path, f"it is the log of another fight, {printable(theirs[:80])}")
    if opens_a_campaign(log.records):
        raise files.kept(path, "it holds a whole campaign")
    if theirs is None or (log.damage and not log.torn):
        raise files.kept(path, "it is a damaged log, which may hold records that this one does not")
    return log.records


def check_nothing_lost(path: Path, old: Sequence[Record], new: Sequence[Record]) -> None:
    if len(old) > len(new):
        raise files.kept(path, f"it has {len(old)} records of this fight, and the new log only {len(new)}")
    for pair in zip(old, new, strict=False):
        was, now = (replace(record, signature=None) for record in pair)
        if was != now and was != redact(now):
            change = "would be hidden" if redact(was) == now else "differs"
            raise files.kept(path, f"it is a log of this fight, but its record {was.seq} {change}")
