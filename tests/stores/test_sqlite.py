import random
import shutil
import sqlite3
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from passado_events.errors import StoreError
from passado_events.lines import to_bytes
from passado_events.sealing import check_chain
from passado_events.stores import open_store
from support.chains import SEED, chain
from support.faults import files_no_larger_than, ordinary_user
from support.serving import wait_until

RECORDS = chain(600)


def fill(path, length=2):
    with open_store(path) as store:
        store.create("ford", "The ford", SEED, RECORDS[:length])
    return path


def modes(folder):
    return {path.name: path.stat().st_mode & 0o777 for path in folder.iterdir()}


@pytest.fixture
def path(tmp_path):
    return tmp_path / "fights.db"


@pytest.mark.skipif(sys.platform != "linux", reason="the data folder is moved by an XDG variable")
def test_the_default_store_is_in_the_users_data_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_DATA_HOME", str(tmp_path))
    fill(None)
    assert modes(tmp_path) == {"passado": 0o700}
    assert modes(tmp_path / "passado") == {"fights.db": 0o600}


def test_a_path_is_never_taken_for_a_uri(tmp_path):
    fill(tmp_path / "é 100%?mode=memory#.db")
    assert list(modes(tmp_path)) == ["é 100%?mode=memory#.db"]


def test_commits_go_through_a_fully_synced_wal(path):
    with open_store(fill(path)) as store:
        assert store._rows("SELECT * FROM pragma_journal_mode, pragma_synchronous") == [("wal", 2)]


@pytest.mark.parametrize("before", ["nothing", "an empty file", "a restored backup"])
def test_only_the_owner_can_read_the_files_that_hold_seeds(path, before):
    if before != "nothing":
        path.touch() if before == "an empty file" else fill(path)
        path.chmod(0o666)
    with open_store(path) as store:
        store.create("duel", "", SEED, RECORDS[:1])
        assert modes(path.parent) == dict.fromkeys(["fights.db", "fights.db-wal", "fights.db-shm"], 0o600)


@pytest.mark.parametrize("kind", ["another program's", "not a SQLite file"])
def test_somebody_elses_file_is_refused_and_not_altered(path, kind):
    if kind == "another program's":
        with closing(sqlite3.connect(path)) as db:
            db.execute("CREATE TABLE recipes (name)")
    else:
        path.write_text("Notes for Friday's game.\n" * 20)
    path.chmod(0o644)
    before = path.read_bytes()
    with pytest.raises(StoreError, match=kind):
        open_store(path)
    assert (path.read_bytes(), modes(path.parent)) == (before, {"fights.db": 0o644})


def test_a_place_that_can_hold_no_store_is_explained(path):
    with pytest.raises(StoreError, match="not a file"):
        open_store(path.parent)
    with pytest.raises(StoreError, match="a file, not a folder"):
        open_store(fill(path) / "fights.db")
    with ordinary_user() as folder:
        fill(folder / "private.db").chmod(0)
        with pytest.raises(StoreError, match="may read and write"):
            open_store(folder / "private.db")
        folder.chmod(0o500)
        with pytest.raises(StoreError, match="read-only"):
            open_store(folder / "fights.db")


@pytest.mark.parametrize(("file_mode", "folder_mode"), [(0o400, 0o700), (0o600, 0o500), (0o400, 0o500)])
def test_a_read_only_store_can_be_read_and_later_written(file_mode, folder_mode):
    with ordinary_user() as folder:
        path = fill(folder / "fights.db")
        path.chmod(file_mode)
        folder.chmod(folder_mode)
        with open_store(path) as store:
            assert (store.read("ford"), len(store.fights())) == (RECORDS[:2], 1)
            with pytest.raises(StoreError, match=r"read-only.*writable"):
                store.append("ford", 2, RECORDS[2:3])
        folder.chmod(0o700)
        path.chmod(0o600)
        with open_store(path) as store:
            store.append("ford", 2, RECORDS[2:3])


def test_a_read_only_copy_of_a_crashed_store_shows_what_was_still_in_its_wal():
    with ordinary_user() as folder:
        with open_store(folder / "live/fights.db") as store:
            store.create("ford", "", SEED, RECORDS[:2])
            copy = shutil.copytree(folder / "live", folder / "copy")
        for file in copy.iterdir():
            file.chmod(0o400)
        with open_store(copy / "fights.db") as store:
            assert store.read("ford") == RECORDS[:2]


def test_a_full_store_says_so_and_carries_on_once_there_is_room(path):
    with open_store(fill(path)) as store:
        store._rows("PRAGMA max_page_count = 1")
        with pytest.raises(StoreError, match=r"disk is full.*Free some space"):
            store.append("ford", 2, RECORDS[2:])
        store._rows("PRAGMA max_page_count = 100000")
        with files_no_larger_than(40_000), pytest.raises(StoreError, match="not full"):
            store.append("ford", 2, RECORDS[2:])
        assert store.read("ford") == RECORDS[:2]
        store.append("ford", 2, RECORDS[2:])
        assert store.read("ford") == RECORDS


def test_reads_go_on_while_a_write_waits_for_another_programs_lock(path):
    with (
        open_store(fill(path), patience=20) as store,
        ThreadPoolExecutor(1) as pool,
        closing(sqlite3.connect(path, isolation_level=None)) as other,
    ):
        other.execute("BEGIN IMMEDIATE")
        write = pool.submit(store.append, "ford", 2, RECORDS[2:4])
        wait_until(lambda: not store._lock.acquire(blocking=False) or store._lock.release())
        assert (store.read("ford"), store.head("ford"), len(store.fights())) == (RECORDS[:2], 2, 1)
        assert not write.done()
        other.execute("ROLLBACK")
        write.result()
        assert store.read("ford") == RECORDS[:4]
    assert list(modes(path.parent)) == ["fights.db"]  # so every connection was closed


@pytest.mark.parametrize("harm", ["cut short", "overwritten"])
def test_a_damaged_file_points_to_the_backup(path, harm):
    data = fill(path, 600).read_bytes()
    half = len(data) // 2
    path.write_bytes(data[:half] + (b"" if harm == "cut short" else b"\xaa" * half))
    with pytest.raises(StoreError, match=r"damaged.*backup"), open_store(path) as store:
        store.read("ford")


def test_a_garbled_file_is_never_read_as_a_sound_but_different_log(path):
    data, dice, refused = fill(path, 200).read_bytes(), random.Random(1), 0
    for _ in range(200):
        length = dice.choice([1, 8, 200, 3000])
        start = dice.randrange(100, len(data) - length)
        noise = dice.choice([dice.randbytes(length), bytes(length)])
        path.write_bytes(data[:start] + noise + data[start + length :])
        try:
            with open_store(path) as store:
                store.fights()
                records = store.read("ford")
        except StoreError:
            refused += 1
        else:
            assert to_bytes(records) == to_bytes(RECORDS[:200]) or check_chain(records)
    assert refused


def test_an_edit_made_with_the_guards_removed_breaks_the_chain(path):
    with closing(sqlite3.connect(fill(path, 4), isolation_level=None)) as db:
        db.execute("DROP TRIGGER passado_records_update")
        db.execute("UPDATE passado_records SET body = replace(body, 'brann', 'orc') WHERE seq = 3")
    with open_store(path) as store:
        assert check_chain(store.read("ford")).seq == 3


def test_a_sqlite_store_loads_neither_psycopg_nor_platformdirs(path):
    script = "import sys, passado_events.stores as s; s.open_store(sys.argv[1]); print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, path], text=True).split()
    assert {"sqlite3", "psycopg", "platformdirs"} & set(loaded) == {"sqlite3"}


def test_a_ctrl_c_just_as_the_lock_is_taken_leaves_the_store_usable(tmp_path, monkeypatch):
    with open_store(fill(tmp_path / "fights.db"), patience=0.2) as store:
        take = store._take_the_lock

        def interrupted():
            take()
            raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(store, "_take_the_lock", interrupted)
            store.append("ford", 2, RECORDS[2:4])
        store.append("ford", 2, RECORDS[2:5])
        assert store.head("ford") == 5
