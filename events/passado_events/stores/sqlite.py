"""The SQLite store: one file, or memory."""

import os
import re
import shutil
import sqlite3
import stat
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from operator import attrgetter
from pathlib import Path
from queue import Empty, Queue
from typing import Any

from passado_events.errors import StoreError
from passado_events.files import advice
from passado_events.records import Record
from passado_events.stores import migrations
from passado_events.stores.base import NewFight, Store
from passado_events.stores.listening import News
from passado_events.stores.sqlite_adding import AT_ONCE, add
from passado_events.stores.sqlite_schema import SqliteSchema

POLL_SECONDS = 0.02
IDLE_READERS = 4
NUMBERS_KEPT = 1000
LEAST_ROOM = 2**20  # free bytes, below which a disk counts as full

_SEQ, _HASH = attrgetter("seq"), attrgetter("hash")
_FAILURES = (sqlite3.DatabaseError, UnicodeDecodeError)
_DAMAGED = "is damaged ({error}). Keep a copy of it, and restore your backup."
_FAULTS = {
    sqlite3.SQLITE_BUSY: "is locked by another program. Nothing was written. Close that one, and try again.",
    sqlite3.SQLITE_READONLY: "is read-only. Nothing was written. Make it and its folder writable, "
    "or choose another store with --store.",
    sqlite3.SQLITE_FULL: "cannot grow: its disk is full. Nothing was written. Free some space and try again.",
    sqlite3.SQLITE_IOERR: "could not be read or written ({error}). Check that its disk is working "
    "and not full, and try again.",
    sqlite3.SQLITE_CANTOPEN: "cannot be opened. Check that it is a file, and that you may read and write "
    "it and its folder.",
    sqlite3.SQLITE_NOTADB: "is not a SQLite file, or its start is damaged. It was left as it is. "
    "Choose another store with --store, or restore your backup.",
}

# Closing any descriptor of a file drops this process's SQLite locks on it.
_creating = threading.Lock()


class SqliteStore(Store):
    # A column that someone edited by hand may have become text, and must still be read and judged.
    _record_columns = "seq, " + ", ".join(
        f"CAST({name} AS BLOB)" for name in ("hash", "body", "salt", "digest")
    )
    _records_after = """FROM passado_fights CROSS JOIN passado_records
        WHERE id = ? AND place > (number << 32) + ? AND place < (number + 1) << 32 ORDER BY place"""
    _head = """(SELECT seq FROM passado_records
        WHERE place > number << 32 AND place < (number + 1) << 32 ORDER BY place DESC LIMIT 1)"""
    _is_head = "place = (number << 32) + head"
    _milestones = "passado_records INDEXED BY passado_milestones"

    def __init__(self, path: Path | None, patience: float) -> None:
        super().__init__(":memory:" if path is None else str(path))
        # Reentrant, so that a Ctrl-C just as it is taken cannot keep that thread from closing the store.
        self._lock = threading.RLock()
        self._inboxes: list[Queue[str]] = []
        self._open, self._patience = True, patience
        self._file = None if path is None else self._make_file(path)
        self._address = _address(self._file)
        self._db = self._connect()  # every write goes through this one, under the lock
        self._numbers: dict[str, int] = {}  # of the fights lately added to
        self._readers: list[sqlite3.Connection] = []  # idle
        try:
            self._set_up()
        except BaseException:
            self._db.close()
            raise

    def check(self) -> None:
        super().check()
        with suppress(OSError):  # some disks cannot say
            if self._file and _is_writable(self._file):
                disk = shutil.disk_usage(self._file.parent)
                if disk.total and disk.free < LEAST_ROOM:
                    raise StoreError(f"The store {self.name} has almost no room: its disk is full.")

    def read(self, fight: str, after: int = 0, limit: int | None = None) -> list[Record]:
        # SQLite has no checksums, and a garbled page can blank a row or end a scan without any error.
        head = self.head(fight)
        records = super().read(fight, after, limit)
        sound = {int}.issuperset(map(type, map(_SEQ, records))) and all(map(_HASH, records))
        if not sound or (
            (limit is None or len(records) < limit) and (records[-1].seq if records else after) < head
        ):
            raise self._explain(sqlite3.DatabaseError(f"fight {fight} cannot be read whole"))
        return records

    def _make_file(self, path: Path) -> Path:
        try:
            file = Path(os.path.realpath(os.path.expanduser(path)))
            with _creating, suppress(FileExistsError):
                if not file.exists():
                    file.parent.mkdir(0o700, parents=True, exist_ok=True)
                    file.touch(0o600, exist_ok=False)
            if not stat.S_ISREG(file.stat().st_mode):
                raise StoreError(f"The store {self.name} is not a file. Name a file, such as fights.db.")
        except OSError as error:
            raise StoreError(f"Cannot make the store {self.name}: {advice(error)}") from error
        return file

    def _connect(self) -> sqlite3.Connection:
        try:
            return sqlite3.connect(
                self._address, timeout=self._patience, isolation_level=None, check_same_thread=False, uri=True
            )
        except sqlite3.Error as error:
            raise self._explain(error) from error

    def _set_up(self) -> None:
        with self._writer() as db:
            schema = SqliteSchema(db, self.name)
            self._version = migrations.known_version(schema, self.name)  # before the file is touched
            db.execute("PRAGMA synchronous = FULL")
            # An answer rewrites several pages, so in a new store they are small. An old one keeps its own.
            db.execute("PRAGMA page_size = 2048")
            db.execute("PRAGMA wal_autocheckpoint = 8000")  # pages, so 16 MB in a new store
            db.execute("PRAGMA temp_store = MEMORY")  # an INSERT of several rows makes a small table first
            db.execute("PRAGMA fullfsync = ON")  # on macOS a plain fsync stops at the disk's cache
            if self._file is not None:
                _keep_private(self._file)
                if _is_writable(self._file):
                    _use_wal(db, self._patience)
            try:
                self._version = migrations.upgrade(schema, self.name)
            except sqlite3.OperationalError as error:
                if not self._version or _code(error) != sqlite3.SQLITE_READONLY:
                    raise

    @contextmanager
    def _writer(self) -> Iterator[sqlite3.Connection]:
        self._take_the_lock()
        try:
            yield self._db
        except _FAILURES as error:
            raise self._failed_write(error) from error
        finally:
            self._lock.release()

    def _take_the_lock(self) -> None:
        # With no limit here, each writer in a queue would wait out the patience of all those ahead.
        if not (self._lock.acquire(False) or self._lock.acquire(timeout=self._patience)):
            raise StoreError(f"The store {self.name} {_FAULTS[sqlite3.SQLITE_BUSY]}")
        if not self._open:
            self._lock.release()
            raise self._closed()

    def _failed_write(self, error: Exception) -> Exception:
        self._short_of_room |= _code(error) in (sqlite3.SQLITE_FULL, sqlite3.SQLITE_IOERR)
        return self._explain(error)

    def _explain(self, error: Exception) -> Exception:
        if isinstance(error, sqlite3.ProgrammingError):  # a fault of ours, and not of the store
            return error
        return StoreError(f"The store {self.name} {_FAULTS.get(_code(error), _DAMAGED).format(error=error)}")

    def _fetch(self, db: sqlite3.Connection, sql: str, parameters: Sequence[object]) -> list[Any]:
        if not self._open:
            raise self._closed()
        try:
            return db.execute(sql, parameters).fetchall()
        except _FAILURES as error:
            raise self._explain(error) from error

    def _rows(self, sql: str, *parameters: object) -> list[Any]:
        """Prefers the writer's connection, whose cache is warm, but never waits for it."""
        if not self._lock.acquire(blocking=self._file is None):  # memory has only the one
            return self._many_rows(sql, *parameters)
        try:
            return self._fetch(self._db, sql, parameters)
        finally:
            self._lock.release()

    def _many_rows(self, sql: str, *parameters: object) -> list[Any]:
        if self._file is None or not self._open:
            with self._lock:
                return self._fetch(self._db, sql, parameters)
        try:
            db = self._readers.pop()
        except IndexError:
            db = self._connect()
        try:
            return self._fetch(db, sql, parameters)
        finally:
            self._readers.append(db)
            self._close_readers(keep=IDLE_READERS if self._open else 0)

    def _close_readers(self, keep: int) -> None:
        with suppress(IndexError):
            while len(self._readers) > keep:
                self._readers.pop().close()

    def _change(self, sql: str, *parameters: object) -> int:
        with self._writer() as db:
            return db.execute(sql, parameters).rowcount

    def _create(
        self, fight: NewFight, records: Sequence[Record], command: tuple[bytes, bytes] | None
    ) -> bool:
        with self._writer() as db, db:
            db.execute("BEGIN IMMEDIATE")
            if db.execute("SELECT 1 FROM passado_fights WHERE id = ?", (fight.id,)).fetchone():
                return False
            name, along = fight.campaign_name, fight.along
            if name and db.execute("SELECT 1 FROM passado_campaigns WHERE name = ?", (name,)).fetchone():
                return False
            if along and not add(db, self._number(along.log), along.after, along.records, None):
                return False
            number = db.execute(
                "INSERT INTO passado_fights (id, title, seed, opened_at) VALUES (?, ?, ?, ?)", fight[:4]
            ).lastrowid
            assert number is not None
            if name:
                db.execute("INSERT INTO passado_campaigns VALUES (?, ?)", (number, name))
            db.executemany(
                "INSERT INTO passado_attachments VALUES (?, ?, ?)",
                [(number, key, value) for key, value in fight.attachments],
            )
            add(db, number, 0, records, command)
        self._announce(fight.id)
        return True

    def _append(
        self, fight: str, after: int, records: Sequence[Record], command: tuple[bytes, bytes] | None
    ) -> bool:
        self._take_the_lock()  # as `_writer` does, which is too slow for every answer
        try:
            number = self._numbers.get(fight) or self._number(fight)
            if command or len(records) > AT_ONCE:
                with self._db:
                    self._db.execute("BEGIN IMMEDIATE")
                    added = add(self._db, number, after, records, command)
            else:  # one statement is its own transaction
                added = add(self._db, number, after, records, None)
        except _FAILURES as error:
            raise self._failed_write(error) from error
        finally:
            self._lock.release()
        if added and self._inboxes:
            self._announce(fight)
        return added

    def _number(self, fight: str) -> int:
        """Under the lock. A stored fight keeps its number for good, so it can be remembered."""
        rows = self._db.execute("SELECT number FROM passado_fights WHERE id = ?", (fight,)).fetchall()
        if len(self._numbers) >= NUMBERS_KEPT:
            self._numbers.clear()
        self._numbers[fight] = self._known(fight, rows)[0]
        return self._numbers[fight]

    def _announce(self, fight: str) -> None:
        for inbox in tuple(self._inboxes):
            inbox.put(fight)

    def _news(self) -> News:
        """Our own appends come by name and at once. Anyone else's only move data_version."""
        inbox: Queue[str] = Queue()  # the timed wait of a SimpleQueue can miss its end, and never return
        seen = self._data_version()
        self._inboxes.append(inbox)
        try:
            yield []
            while True:
                fights: list[str | None] = []
                with suppress(Empty):
                    fights.append(inbox.get(timeout=POLL_SECONDS))
                fights += [inbox.get() for _ in range(inbox.qsize())]
                yield fights
                with suppress(StoreError):  # the next look may go better
                    if (version := self._data_version()) != seen:
                        seen = version
                        yield [None]
        finally:
            self._inboxes.remove(inbox)

    def _data_version(self) -> list[Any]:
        """Each connection counts only the others' commits, so this must be asked of the writer's."""
        with self._writer() as db:
            return db.execute("PRAGMA data_version").fetchall()

    def _disconnect(self) -> None:
        with self._lock:
            self._open = False
            self._close_readers(keep=0)
            self._db.close()


def _code(error: Exception) -> int:
    return int(getattr(error, "sqlite_errorcode", 0)) & 0xFF


def _is_writable(file: Path) -> bool:
    return os.access(file, os.W_OK) and os.access(file.parent, os.W_OK)


def _address(file: Path | None) -> str:
    if file is None:
        return ":memory:"
    # Even a reader of a WAL database makes files beside it. In a read-only folder it cannot, and beside a
    # read-only file they come out read-only and block later writers. With no WAL, nobody is writing.
    at_rest = not _is_writable(file) and not os.path.exists(f"{file}-wal")
    # SQLite takes no host in a URI, so a Windows share goes in its path: file:////server/share/fights.db
    uri = re.sub("^file://(?!/)", "file:////", file.as_uri())
    return f"{uri}?{'mode=ro&immutable=1' if at_rest else 'mode=rw'}"


def _keep_private(file: Path) -> None:
    """The store holds the seeds of open fights. SQLite gives new side files the mode of the main one."""
    for name in (str(file), f"{file}-wal", f"{file}-shm"):
        with suppress(OSError):  # absent, or on a disk that is read-only or has no modes
            mode = stat.S_IMODE(os.stat(name).st_mode)
            if mode & 0o077:
                os.chmod(name, mode & 0o700)


def _use_wal(db: sqlite3.Connection, patience: float) -> None:
    """SQLite does not wait for the lock that this needs, which shows when several open a new store."""
    for tries_left in range(int(patience / POLL_SECONDS), -1, -1):
        started = time.perf_counter()
        try:
            db.execute("PRAGMA journal_mode = WAL")
            return
        except sqlite3.OperationalError as error:
            waited = time.perf_counter() - started >= patience
            if _code(error) != sqlite3.SQLITE_BUSY or waited or not tries_left:
                raise
            time.sleep(POLL_SECONDS)
