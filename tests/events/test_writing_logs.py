import os
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest

from passado_events.errors import PassadoError
from passado_events.lines import to_bytes
from passado_events.logfile import check_writable, read_log, write_log
from passado_events.sealing import redact
from support.chains import SEED, chain, opened, sealed, turns
from support.faults import files_no_larger_than, ordinary_user

RECORDS = chain(6)
REDACTED = [RECORDS[0], *map(redact, RECORDS[1:])]


@pytest.fixture
def path(tmp_path):
    return tmp_path / "ford.jsonl"


def test_a_log_reads_back_and_holds_no_seed(path):
    check_writable(path, None)
    assert list(path.parent.iterdir()) == []
    write_log(path, RECORDS)
    assert read_log(path).records == RECORDS
    assert SEED.hex() not in path.read_text()
    assert list(path.parent.iterdir()) == [path]


EARLIER = {
    "an empty file": b"",
    "its start": to_bytes(RECORDS[:3]),
    "itself": to_bytes(RECORDS),
    "a copy with CRLF": to_bytes(RECORDS[:3]).replace(b"\n", b"\r\n"),
    "a redacted copy": to_bytes(REDACTED),
    "a half-written copy": to_bytes(REDACTED)[:-20],
}


@pytest.mark.parametrize("old", EARLIER)
def test_a_log_replaces_an_earlier_copy_of_itself(path, old):
    path.write_bytes(EARLIER[old])
    check_writable(path, "ford")
    write_log(path, RECORDS)
    assert path.read_bytes() == to_bytes(RECORDS)


@pytest.mark.parametrize(
    ("old", "why"),
    [
        (b'title = "The ford"\n', "not a log"),
        (to_bytes(chain(2, "duel")), "another fight, duel"),
        (to_bytes(RECORDS).replace(b'"second":2', b'"second":2.0'), "damaged"),
    ],
    ids=["an encounter", "another fight", "a damaged log"],
)
def test_any_other_file_is_kept(path, old, why):
    path.write_bytes(old)
    with pytest.raises(PassadoError, match=why):
        check_writable(path, "ford")
    with pytest.raises(PassadoError, match=f"{why}.*Choose another name"):
        write_log(path, RECORDS)
    assert path.read_bytes() == old


def test_a_fight_not_yet_opened_may_replace_no_log(path):
    write_log(path, RECORDS)
    with pytest.raises(PassadoError, match="another fight, ford"):
        check_writable(path, None)


@pytest.mark.parametrize(
    ("new", "why"),
    [
        (RECORDS[:5], "has 6 records"),
        (sealed([opened(), *turns(9, "ysolde")]), "record 2 differs"),
        (REDACTED, "record 2 would be hidden"),
    ],
)
def test_no_record_of_the_same_fight_is_ever_dropped(path, new, why):
    write_log(path, RECORDS)
    with pytest.raises(PassadoError, match=why):
        write_log(path, new)
    assert read_log(path).records == RECORDS


def test_of_racing_writers_the_longest_log_stays(path):
    records = chain(16)

    def write(length):
        with suppress(PassadoError):
            write_log(path, records[:length])

    with ThreadPoolExecutor(16) as pool:
        list(pool.map(write, range(16, 0, -1)))
    assert read_log(path).records == records


def test_a_write_that_fails_midway_leaves_the_old_log_and_no_litter(path):
    write_log(path, RECORDS)
    with files_no_larger_than(4096), pytest.raises(PassadoError, match="Cannot write"):
        write_log(path, chain(100))
    assert read_log(path).records == RECORDS
    assert list(path.parent.iterdir()) == [path]


def test_the_data_is_synced_before_the_rename_and_the_folder_after(path, monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda file: synced.append((os.fstat(file).st_ino, path.exists())))
    write_log(path, RECORDS)
    assert synced == [(path.stat().st_ino, False), (path.parent.stat().st_ino, True)]


def test_a_link_stays_a_link_and_its_file_keeps_its_mode(path):
    write_log(path, RECORDS[:1])
    path.chmod(0o600)
    link = path.with_name("latest")
    link.symlink_to(path)
    write_log(link, RECORDS)
    assert (link.is_symlink(), path.stat().st_mode & 0o777, read_log(path).records) == (True, 0o600, RECORDS)


def test_standard_output_is_added_to_even_when_it_is_a_file(capfd):
    os.write(1, b"before\n")
    check_writable("/dev/stdout", None)
    write_log("/dev/stdout", RECORDS)
    os.write(1, b"after\n")
    assert capfd.readouterr().out == f"before\n{to_bytes(RECORDS).decode()}after\n"


def test_a_named_pipe_is_written_to(path):
    os.mkfifo(path)
    with ThreadPoolExecutor(1) as pool:
        reading = pool.submit(read_log, path)
        write_log(path, RECORDS)
    assert (reading.result().records, path.is_fifo()) == (RECORDS, True)


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="this system has no /dev/full")
def test_a_full_disk_is_explained():
    with pytest.raises(PassadoError, match=r"disk is full\. Free some space"):
        write_log("/dev/full", RECORDS)


def assert_refused(path, why):
    with pytest.raises(PassadoError, match=why):
        check_writable(path, "ford")
    with pytest.raises(PassadoError, match=why):
        write_log(path, RECORDS)


def test_a_place_that_can_hold_no_file_is_explained(tmp_path):
    (tmp_path / "file").touch()
    assert_refused(tmp_path / "absent/ford.jsonl", "folder does not exist")
    assert_refused(tmp_path, "it is a folder")
    assert_refused(tmp_path / "file/ford.jsonl", "a file, not a folder")
    assert_refused(tmp_path / ("x" * 300), "too long")


def test_a_read_only_log_or_folder_is_explained():
    with ordinary_user() as folder:
        write_log(folder / "old", RECORDS[:1])
        (folder / "old").chmod(0o400)
        assert_refused(folder / "old", "read-only")
        folder.chmod(0o500)
        assert_refused(folder / "new", "read-only")
