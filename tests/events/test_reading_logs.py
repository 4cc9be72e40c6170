import json

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from passado_events import logfile
from passado_events.errors import BadLog, NewerVersion
from passado_events.lines import to_bytes, to_line
from passado_events.logfile import LogFile, parse_log, read_log
from passado_events.sealing import check_chain, redact
from support.chains import chain, opened, sealed
from support.effort import many

TITLE = 'Été\u2028\x85 🗡 "at" \\ :1.5, ' + "[{" * 40
RECORDS = [redact(record) if record.seq == 3 else record for record in chain(4, title=TITLE)]
DATA = to_bytes(RECORDS)
LINES = DATA.splitlines()


def backwards(value):
    return {key: backwards(value[key]) for key in reversed(value)} if isinstance(value, dict) else value


def resaved(change=lambda fields: fields, **style):
    return "".join(json.dumps(change(json.loads(line)), **style) + "\n" for line in LINES).encode()


def with_line_2(line):
    return b"\n".join([LINES[0], line, *LINES[2:]])


def test_a_line_has_the_documented_fields():
    shown, hidden = RECORDS[1:3]
    assert json.loads(to_line(shown)) == {
        "seq": 2,
        "body": {"type": "turn_began", "at": "2026-12-25T20:00:00.000Z", "fighter": "brann", "second": 1},
        "salt": shown.salt.hex(),
        "hash": shown.hash.hex(),
    }
    assert json.loads(to_line(hidden)) == {"seq": 3, "digest": hidden.digest.hex(), "hash": hidden.hash.hex()}


def test_no_name_breaks_a_line_even_for_a_reader_that_splits_at_every_separator():
    assert len(DATA.decode().splitlines()) == 4


RESAVED = {
    "as written": DATA,
    "CRLF": DATA.replace(b"\n", b"\r\n"),
    "CR": DATA.replace(b"\n", b"\r"),
    "BOM": b"\xef\xbb\xbf" + DATA,
    "UTF-16": DATA.decode().replace("\n", "\r\n").encode("utf-16"),
    "UTF-16 BE without a BOM": DATA.decode().encode("utf-16-be"),
    "blank lines": b"\n \n" + DATA.replace(b"\n", b" \n\t\r\n  "),
    "no last newline": DATA.rstrip(),
    "reordered keys": resaved(backwards),
    "reordered body": resaved(
        lambda fields: {key: backwards(value) for key, value in fields.items()}, separators=(",", ":")
    ),
    "spacing and escapes": resaved(separators=(" ,\t", " : ")),
    "a bare U+2028": resaved(ensure_ascii=False),
}


@pytest.mark.parametrize("how", RESAVED)
def test_a_resaved_log_gives_the_same_records(how):
    assert parse_log(RESAVED[how]) == LogFile(RECORDS)


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        (b'"second":1', b'"second":1.0', "float"),
        (b'"second":1', b'"second":1e0', "float"),
        (b'"second":1', b'"second":NaN', "float"),
        (b'"second":1', b'"second":9007199254740992', "2^53"),
        pytest.param(b'"second":1', b'"second":' + b"9" * 5000, "digits", id="a huge number"),
        (b'"second":1', b'"second":9,"second":1', '"second" twice'),
        (b'"second":1', b'"s\\u0065cond":9,"second":1', '"second" twice'),
        (b'"seq":2', b'"seq":9,"seq":2', '"seq" twice'),
        (b'"seq":2', b'"seq":"2"', "seq"),
        (b'"seq":2', b'"seq":true', "seq"),
        (b'"seq":2', b'"seq":2,"note":"void"', "nothing else"),
        (b'"seq":2', b'"seq":2,"digest":"' + b"0" * 64 + b'"', "either body and salt or digest"),
        (b'"salt":"', b'"salt":"00', "salt is not 32 hex"),
        (RECORDS[1].hash.hex().encode(), RECORDS[1].hash.hex().upper().encode(), "hash is not 64 hex"),
        (RECORDS[1].hash.hex().encode(), b"z" * 64, "hash is not 64 hex"),
        (RECORDS[1].body, b"[]", "not a JSON object"),
        (b"brann", b"\\ud800", "Unicode"),
        (b"brann", b"\xe9", "UTF-8"),
        (b'"brann"', b"brann", "not JSON"),
        (LINES[1], b"7", "A record has"),
    ],
)
def test_reading_stops_at_a_line_that_is_no_record_and_says_why(old, new, cause):
    log = parse_log(with_line_2(LINES[1].replace(old, new)), "duel.jsonl")
    assert (log.records, log.damage.seq, log.torn) == (RECORDS[:1], 2, False)
    for part in ("Line 2 of duel.jsonl", cause, "passado export"):
        assert part in log.damage.message


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_log_cut_at_any_byte_of_its_last_line_keeps_the_lines_before(encoding):
    records = sealed([opened(), opened(title=TITLE)])
    start = len(to_bytes(records[:1]).decode().encode(encoding))
    data = to_bytes(records).decode().rstrip().encode(encoding)
    for cut in range(start + 1, len(data)):
        log = parse_log(data[:cut])
        assert (log.records, log.damage.seq, log.torn) == (records[:1], 2, True)
        assert "half-written" in log.damage.message


def test_a_mistyped_last_line_is_not_called_half_written():
    log = parse_log(b"\n".join([LINES[0], LINES[1].replace(b'"brann"', b"brann")]))
    assert (log.damage.seq, log.torn) == (2, False)


def test_a_damaged_first_record_is_damage_and_not_junk():
    log = parse_log(DATA.replace(b'"range":10', b'"range":10.5'))
    assert (log.records, log.damage.seq) == ([], 1)


@pytest.mark.parametrize(
    "junk",
    [
        b"", b" \n\n", b"hello", b"[]", b"{}", b"\xff\xfe\x00", bytes(range(256)), b"SQLite format 3\x00",
        b'title = "The ford"\n', b'{"title": "The ford", "fighter": []}', b'{"seq": 4, "fighters": []}',
        pytest.param(b"[" * 100_000, id="brackets"), pytest.param(b"x" * 3_000_000, id="one long line"),
    ],
)  # fmt: skip
def test_junk_is_not_a_log(junk):
    with pytest.raises(BadLog, match=r"notes\.txt .*not a Passado log"):
        parse_log(junk, "notes.txt")


@pytest.mark.parametrize("line", [0, 1])
def test_a_newer_format_with_other_records_is_not_called_damaged(line):
    lines = to_bytes(sealed([opened(format=2), opened()])).splitlines()
    lines[line] = lines[line].replace(b'"salt"', b'"pepper"')
    with pytest.raises(NewerVersion):
        parse_log(b"\n".join(lines))


def test_nesting_is_read_up_to_the_limit_and_refused_past_it():
    def nested(levels):  # the record and its body are two more
        return with_line_2(LINES[1].replace(b'"brann"', b"[" * levels + b"]" * levels))

    assert len(parse_log(nested(30)).records) == 4
    for levels in (31, 200_000):
        with pytest.raises(BadLog, match=r"Line 2 .* 32 levels"):
            parse_log(nested(levels))


def test_too_long_a_line_is_refused():
    with pytest.raises(BadLog, match=r"Line 2 .* 2 MiB"):
        parse_log(with_line_2(LINES[1].replace(b"brann", b"x" * 2**21)))


def test_the_largest_event_survives_having_every_character_escaped():
    records = sealed([opened(title="\x7f" * 260_000)])
    assert parse_log(json.dumps(json.loads(to_line(records[0]))).encode()).records == records


def test_too_large_a_file_is_refused(tmp_path):
    with (tmp_path / "huge").open("wb") as file:
        file.truncate(2**27 + 1)
    with pytest.raises(BadLog, match="128 MiB"):
        read_log(tmp_path / "huge")


def test_a_stream_without_end_is_refused(monkeypatch):
    monkeypatch.setattr(logfile, "MAX_FILE_BYTES", 2**21)
    with pytest.raises(BadLog, match="too large"):
        read_log("/dev/zero")


@pytest.mark.parametrize(("name", "cause"), [("absent", "No such file"), (".", "folder"), ("a\0b", "null")])
def test_a_file_that_cannot_be_opened_is_explained(tmp_path, name, cause):
    with pytest.raises(BadLog, match=f"Cannot read .*{cause}"):
        read_log(tmp_path / name)


splices = st.tuples(
    st.integers(0, len(DATA)),
    st.integers(0, 8),
    st.binary(max_size=4)
    | st.sampled_from(b'" \\ { } [ ] , : .5 e9 -0 \\ud83d null "seq":1, \n'.split(b" ")),
)


@settings(max_examples=many(300, 2000))
@given(st.lists(splices, min_size=1, max_size=3))
def test_a_mangled_log_never_crashes_the_reader_or_passes_as_another(edits):
    data = DATA
    for place, length, text in edits:
        data = data[:place] + text + data[place + length :]
    try:
        log = parse_log(data)
    except (BadLog, NewerVersion):
        return
    fault = check_chain(log.records)
    sound = log.records[: fault.seq - 1] if fault else log.records
    assert sound == RECORDS[: len(sound)]
    if log.records:
        assert parse_log(to_bytes(log.records)) == LogFile(log.records)
