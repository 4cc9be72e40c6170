"""The PostgreSQL store, which several servers can share."""

import math
import os
import re
import selectors
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from typing import Any

import psycopg
from psycopg import errors
from psycopg.conninfo import conninfo_to_dict
from psycopg.pq import TransactionStatus

from passado_events.errors import StoreError
from passado_events.records import Record
from passado_events.stores import migrations
from passado_events.stores.base import NewFight, Store
from passado_events.stores.listening import News
from passado_events.stores.milestones import is_milestone
from passado_events.stores.postgres_schema import CHANNEL, PostgresSchema
from passado_events.stores.watchdog import Watchdog
from passado_events.text import printable

MAX_CONNECTIONS = 8
RETRY_SECONDS = 0.1
LONGEST_WORK = 20.0  # seconds for one call, beyond its wait for a lock

Connection = psycopg.Connection[Any]

_APPEND = "SELECT passado_append(%s, %s::bigint, %b, %b, %b, %b, %b, %b)"
# Keepalives find a server that vanished without a word.
_DEFAULTS = {
    "application_name": "passado",
    "keepalives_idle": "10",
    "keepalives_interval": "5",
    "keepalives_count": "3",
    "tcp_user_timeout": "30000",
}
_SESSION = """SELECT
    set_config('lock_timeout', %s, false),
    set_config('default_transaction_isolation', 'read committed', false),
    CASE current_setting('synchronous_commit')
        WHEN 'off' THEN set_config('synchronous_commit', 'on', false) END
"""
_DAMAGED = "is damaged ({error}). Keep a copy of it, and restore your backup."
_FAULTS = {
    "25006": "is read-only. Nothing was written. Use the primary server, and a role that may write.",
    "42501": "refused this role ({error}). Nothing was written. Grant it that right, or use another role.",
    "53100": "cannot grow: its disk is full. Nothing was written. Free some space and try again.",
    "55P03": "is locked by another program. Nothing was written. End that one's transaction, and try again.",
    **dict.fromkeys(("XX001", "XX002", "42P01", "42703", "42883"), _DAMAGED),
}
_LOST = (
    "went away ({error}). Try again when it is back. A command that was under way is stored whole or not "
    "at all, and is safe to send again with the same id."
)
_SILENT = "it has stopped answering"
_Selector = getattr(selectors, "PollSelector", selectors.SelectSelector)


class PostgresStore(Store):
    _record_columns = "seq, hash, body, salt, digest"
    _records_after = """FROM passado_records
        WHERE fight = (SELECT number FROM passado_fights WHERE id = ?) AND seq > ? ORDER BY seq"""
    _head = "(SELECT seq FROM passado_records WHERE fight = number ORDER BY seq DESC LIMIT 1)"
    _is_head = "fight = number AND seq = head"
    _milestones = "passado_records"

    def __init__(self, url: str, patience: float) -> None:
        given = _parse(url)
        port = f":{given['port']}" if "port" in given else ""
        super().__init__(f"postgresql://{given.get('host', '')}{port}/{given.get('dbname', '')}")
        self._settings = {"connect_timeout": os.environ.get("PGCONNECT_TIMEOUT", "5"), **_DEFAULTS, **given}
        self._settings["client_encoding"] = "utf8"
        self._patience = patience
        self._idle: list[Connection] = []
        self._places = threading.BoundedSemaphore(MAX_CONNECTIONS)
        self._watchdog = Watchdog(self._answers)
        self._open = True
        try:
            self._set_up()
        except BaseException:
            self._disconnect()
            raise

    def _set_up(self) -> None:
        with self._connection(work=math.inf) as db:
            schema = PostgresSchema(db)
            try:
                self._version = migrations.upgrade(schema, self.name)
            except (errors.ReadOnlySqlTransaction, errors.InsufficientPrivilege):
                self._version = schema.version()
                if not self._version:
                    raise

    def _answers(self) -> bool:
        """A refusal is an answer too: the calls that meet it will report it."""
        try:
            psycopg.connect(**self._settings).close()
        except psycopg.Error as error:
            return not isinstance(error, errors.ConnectionTimeout)
        return True

    def _connect(self) -> Connection:
        try:
            db = psycopg.connect(autocommit=True, **self._settings)
        except (psycopg.Error, UnicodeError) as error:
            raise StoreError(
                f"Cannot reach the store {self.name}: {_cause(error)}. "
                "Check that PostgreSQL is running, and the URL's host, database, user and password."
            ) from None
        try:
            db.execute(_SESSION, [f"{max(1, round(self._patience * 1000))}ms"])
        except BaseException:
            db.close()
            raise
        return db

    @contextmanager
    def _connection(self, work: float = LONGEST_WORK) -> Iterator[Connection]:
        """Lends a connection. Unlike psycopg_pool's, it is known to be live without a round trip,
        and a server that is down is reported at once, with the cause."""
        if not self._open:
            raise self._closed()
        with self._places:
            if self._watchdog.silent:
                raise StoreError(f"The store {self.name} {_LOST.format(error=_SILENT)}")
            db, call = None, self._watchdog.begin(self._patience + work)
            try:
                db = self._take_idle() or self._connect()
                call.descriptor = db.fileno()
                yield db
            except psycopg.Error as error:
                self._short_of_room |= isinstance(error, errors.DiskFull)
                other = _LOST if db is None or db.closed else "failed ({error}). See PostgreSQL's own log."
                cause = _SILENT if call.was_cut_off else _cause(error)
                fault = _FAULTS.get(error.sqlstate or "", other).format(error=cause)
                raise StoreError(f"The store {self.name} {fault}") from error
            finally:
                self._watchdog.end(call)
                if db is not None:
                    if self._open and db.pgconn.transaction_status == TransactionStatus.IDLE:
                        self._idle.append(db)
                    else:
                        db.close()

    def _take_idle(self) -> Connection | None:
        with suppress(IndexError):
            while True:
                db = self._idle.pop()
                with _Selector() as selector:
                    selector.register(db.fileno(), selectors.EVENT_READ)
                    if not selector.select(0):
                        return db
                db.close()  # a server speaks unasked only to say goodbye
        return None

    def _rows(self, sql: str, *parameters: object) -> list[Any]:
        with self._connection() as db:
            return db.execute(sql.replace("?", "%s"), parameters, binary=True).fetchall()

    def _change(self, sql: str, *parameters: object) -> int:
        with self._connection() as db:
            return db.execute(sql.replace("?", "%s"), parameters).rowcount

    def _create(
        self, fight: NewFight, records: Sequence[Record], command: tuple[bytes, bytes] | None
    ) -> bool:
        with self._connection() as db, suppress(errors.UniqueViolation), db.transaction():
            added = db.execute(
                "INSERT INTO passado_fights (id, title, seed, opened_at) VALUES (%s, %s, %s, %s) "
                "ON CONFLICT (id) DO NOTHING RETURNING number",
                fight[:4],
            ).fetchone()
            if added is None:
                return False
            if fight.along and not _insert(db, *fight.along, None):
                raise psycopg.Rollback
            if fight.campaign_name:
                db.execute("INSERT INTO passado_campaigns VALUES (%s, %s)", [added[0], fight.campaign_name])
            if fight.attachments:
                db.execute(
                    "INSERT INTO passado_attachments SELECT %s, * FROM unnest(%s::bytea[], %s::bytea[])",
                    [added[0], *map(list, zip(*fight.attachments, strict=True))],
                )
            return _insert(db, fight.id, 0, records, command)
        return False

    def _append(
        self, fight: str, after: int, records: Sequence[Record], command: tuple[bytes, bytes] | None
    ) -> bool:
        with self._connection() as db:
            try:
                return _insert(db, fight, after, records, command)
            except errors.UniqueViolation:
                return False

    def _news(self) -> News:
        missed: list[str | None] = []
        while True:
            try:
                with self._connect() as db:
                    db.execute(f"LISTEN {CHANNEL}")
                    yield missed
                    while True:
                        yield [note.payload for note in db.notifies(timeout=RETRY_SECONDS, stop_after=1)]
            except (psycopg.Error, StoreError):
                missed = [None]
                yield []
                time.sleep(RETRY_SECONDS)

    def _disconnect(self) -> None:
        self._open = False
        self._watchdog.stop()
        with suppress(IndexError):
            while True:
                self._idle.pop().close()


def _insert(
    db: Connection, fight: str, after: int, records: Sequence[Record], command: tuple[bytes, bytes] | None
) -> bool:
    columns = (
        [record.hash for record in records],
        [record.body or b"" for record in records],
        [record.salt or record.digest for record in records],
        [is_milestone(record) for record in records],
    )
    return bool(db.execute(_APPEND, (fight, after, *columns, *(command or (None, None)))).fetchall()[0][0])


def _parse(url: str) -> dict[str, Any]:
    """libpq quotes what it cannot parse, and takes part of a password with a bare @ or / for the host."""
    if not re.search(r"[/?@].*@", url.partition("://")[2], re.DOTALL):
        with suppress(psycopg.Error, UnicodeError):
            return conninfo_to_dict(url)
    raise StoreError(
        "The store's URL cannot be read. Write it as postgresql://USER:PASSWORD@HOST:PORT/DATABASE, "
        "with any @ / ? or % in a name or password as %40 %2F %3F or %25."
    )


def _cause(error: Exception) -> str:
    return printable(str(error).partition("\n")[0].rstrip("."))
