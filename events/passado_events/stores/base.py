"""What every store does. The SQL here is the part that SQLite and PostgreSQL share."""

import os
import re
import secrets
from abc import ABC, abstractmethod
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from enum import Enum
from hashlib import sha256
from itertools import starmap
from typing import Any, Final, NamedTuple, Self

from passado_events.errors import Conflict, ReusedCommand, StoreError, UnknownFight
from passado_events.records import MAX_INTEGER, Record
from passado_events.sealing import check_numbering
from passado_events.signing import Signer, is_hex
from passado_events.stores.listening import Callback, Listener, News
from passado_events.stores.summary import FightSummary, Label, standing, time_of
from passado_events.text import listed, name_key, printable

_FIGHT_ID = re.compile(r"[!-~]{1,200}")
_NUMBER = "(SELECT number FROM passado_fights WHERE id = ?)"
_CANDIDATES = 8
_TRIAL_BYTES = 2**18  # as large as the largest event

_LABELS_SINCE = 2  # the schema version that brought them
_KEYS_SINCE = 3
_CAMPAIGNS_SINCE = 4
_OWN_KEY = "own"  # in passado_keys. Any other is named by its public key
_NO_LABELS = "(SELECT number AS fight, title AS new_title, false AS archived FROM passado_fights WHERE false)"


class _Any(Enum):
    ANY = "any"


ANY: Final = _Any.ANY


class Command(NamedTuple):
    """The sender's id for a command, and a fingerprint of what it asked. Only their hashes are stored."""

    id: str
    fingerprint: str | bytes


class Appending(NamedTuple):
    """Records for another log, to follow its record `after`."""

    log: str
    after: int
    records: Sequence[Record]


class NewFight(NamedTuple):
    id: str
    title: bytes
    seed: bytes | None
    opened_at: str
    attachments: list[tuple[bytes, bytes]]
    campaign_name: bytes | None
    along: Appending | None


class Store(ABC):
    """Append-only logs. Threads may share one, and processes may share its database.

    A campaign's log is read, added to and attached to as a fight's is, and is left out of lists of fights."""

    name: str  # fit to show: it holds no password
    _version: int  # of its schema: an old one only if we may not upgrade it

    # The SQL that depends on how a database keys its records. `number` is a row of passado_fights'.
    _record_columns: str  # in the order of Record's fields
    _records_after: str  # FROM ... ORDER BY, given a fight's id and a seq
    _head: str  # the last seq of fight `number`
    _is_head: str  # whether a record is seq `head` of fight `number`
    _milestones: str  # the table in which to look for milestones

    def __init__(self, name: str) -> None:
        self.name = printable(name)
        self._listeners: set[Listener] = set()
        self._signers: dict[str, Signer] = {}
        self._short_of_room = False  # whether a write has failed as on a full disk

    def __repr__(self) -> str:
        return f"<Store {self.name}>"

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        for listener in list(self._listeners):
            listener.stop()
        self._disconnect()

    def check(self) -> None:
        """Raises StoreError if the store cannot be read, or has run out of room and still has none."""
        self.get("", "")
        if self._short_of_room:
            self._change(  # no fight has the number 0
                "INSERT INTO passado_attachments VALUES (0, ?, ?) "
                "ON CONFLICT (fight, key) DO UPDATE SET value = excluded.value",
                b"trial",
                os.urandom(_TRIAL_BYTES),
            )
            self._change("DELETE FROM passado_attachments WHERE fight = 0")
            self._short_of_room = False

    def create(
        self,
        fight: str,
        title: str,
        seed: bytes | None,
        records: Sequence[Record],
        *,
        command: Command | None = None,
        attachments: Mapping[str, bytes] | None = None,
        campaign: bool = False,
        along: Appending | None = None,
    ) -> None:
        """Stores a new log, and `along` with it, in one durable transaction.

        Raises Conflict if it exists, if a `campaign` has its title already, or if the other log has moved."""
        if campaign:
            self._require(_CAMPAIGNS_SINCE, "Keeping a campaign")
        if not _FIGHT_ID.fullmatch(fight):
            raise StoreError(
                f'A fight cannot be stored as "{printable(fight[:80])}": '
                "an id is 1 to 200 ASCII letters, digits and marks."
            )
        if not records:
            raise ValueError("a fight starts with at least one record")
        check_numbering(0, records)
        attached = [(_utf8(key), value) for key, value in (attachments or {}).items()]
        name = _utf8(name_key(title)) if campaign else None
        new = NewFight(fight, _utf8(title), seed, time_of(records[0]), attached, name, along)
        if not self._create(new, records, _hashed(command) if command else None):
            if campaign:
                raise Conflict(f'There is already a campaign called "{printable(title)}" in {self.name}.')
            if along and self.head(along.log) != along.after:
                raise Conflict("Someone else added to the campaign first. Nothing was written.")
            raise Conflict(f"Fight {fight} is already in {self.name}.")

    def append(
        self, fight: str, expected_seq: int, records: Sequence[Record], *, command: Command | None = None
    ) -> None:
        """Adds records after `expected_seq` in one durable transaction.

        Raises Conflict, and adds nothing, if the fight is elsewhere or the command's id is taken.
        """
        check_numbering(expected_seq, records)
        if not self._append(_id(fight), expected_seq, records, _hashed(command) if command else None):
            head = self.head(fight)
            if head == expected_seq:
                raise Conflict(f"Fight {fight} has already had a command with that id.")
            raise Conflict(
                f"Fight {fight} is at record {head}, not {expected_seq}: someone else is playing it too. "
                "Nothing was written. Load it again to carry on from there."
            )

    def recall(self, fight: str, command: Command) -> int | None:
        """The last seq that this command wrote, or None if it has not been stored."""
        key, fingerprint = _hashed(command)
        rows = self._rows(
            f"SELECT fingerprint, seq FROM passado_commands WHERE fight = {_NUMBER} AND id = ?",
            _id(fight),
            key,
        )
        if not rows:
            return None
        if rows[0][0] != fingerprint:
            raise ReusedCommand(
                f'The id "{printable(command.id[:80])}" was already used for a different command. '
                "Give each command an id of its own."
            )
        return int(rows[0][1])

    def read(self, fight: str, after: int = 0, limit: int | None = None) -> list[Record]:
        rows = (self._rows if after else self._many_rows)(
            f"SELECT {self._record_columns} {self._records_after} LIMIT ?",
            _id(fight),
            _bounded(after),
            _bounded(limit),
        )
        if not rows:
            self.head(fight)  # nothing new, or no such fight?
        return list(starmap(Record, rows))

    def head(self, fight: str) -> int:
        """The seq of the fight's last record."""
        rows = self._rows(f"SELECT {self._head} FROM passado_fights WHERE id = ?", _id(fight))
        return int(self._known(fight, rows)[0] or 0)

    def seed(self, fight: str) -> bytes | None:
        """None for a copy of a sealed fight that had not closed."""
        rows = self._rows("SELECT seed FROM passado_fights WHERE id = ?", _id(fight))
        seed: bytes | None = self._known(fight, rows)[0]
        return seed

    def host(self) -> Signer:
        """This store's own key, which is made when it is first wanted."""
        if signer := self._signer(_OWN_KEY):
            return signer
        self._keep_key(_OWN_KEY, secrets.token_bytes(32))
        signer = self._signer(_OWN_KEY)  # another process may have been quicker
        assert signer
        return signer

    def signer(self, key: str | None = None) -> Signer | None:
        """For that public key, or else the store's own, if this store holds its secret. It writes nothing."""
        own = self._signer(_OWN_KEY)
        if key is None or (own and own.key == key):
            return own
        return self._signer(key) if is_hex(key, 64) else None

    def adopt(self, signer: Signer) -> None:
        """Keeps another store's key, in order to go on signing a log that began there."""
        if self.signer(signer.key) is None:
            self._keep_key(signer.key, signer.secret)

    def _signer(self, name: str) -> Signer | None:
        if name not in self._signers and self._version >= _KEYS_SINCE:
            for (secret,) in self._rows("SELECT secret FROM passado_keys WHERE name = ?", name):
                if not isinstance(secret, bytes) or len(secret) != 32:
                    raise StoreError(f"The store {self.name} has a damaged host key. Restore your backup.")
                self._signers[name] = Signer(secret)
        return self._signers.get(name)

    def _keep_key(self, name: str, secret: bytes) -> None:
        self._require(_KEYS_SINCE, "Keeping a host's key")
        self._change("INSERT INTO passado_keys VALUES (?, ?) ON CONFLICT (name) DO NOTHING", name, secret)

    def find(self, prefix: str) -> str:
        """The one fight whose id is `prefix` or, failing that, starts with it."""
        rows = _id(prefix) and self._rows(
            f"SELECT id FROM passado_fights WHERE id >= ? AND id < ? AND {self._is_a_fight} "
            "ORDER BY id LIMIT ?",
            prefix,
            prefix + "\x7f",
            _CANDIDATES + 1,
        )
        found: list[str] = [row[0] for row in rows]
        if not found:
            raise self._unknown(prefix)
        if len(found) == 1 or found[0] == prefix:
            return found[0]
        if len(found) > _CANDIDATES:
            found[-1] = "others"
        raise UnknownFight(f'"{prefix}" could be {listed(found, "or")}. Give more of the id.')

    def fights(
        self, limit: int | None = None, before: str | None = None, *, archived: bool | None = False
    ) -> list[FightSummary]:
        """Newest first. For the next page, give the last id of this one as `before`.

        `archived` chooses the archived fights or the others. None is both.
        """
        wanted, place = [self._is_a_fight], ()
        if archived is not None:
            wanted.append(f"{'' if archived else 'NOT '}coalesce(archived, false)")
        if before is not None:
            rows = self._rows("SELECT opened_at, number FROM passado_fights WHERE id = ?", _id(before))
            place = self._known(before, rows)
            wanted.append("(opened_at, number) < (?, ?)")
        # One statement, so that each summary is of one moment.
        columns = "opened_at, number, id, title, new_title, archived"
        rows = self._many_rows(
            f"""
            WITH page AS (
                SELECT {columns}, {self._head} AS head FROM {self._labelled_fights}
                WHERE {" AND ".join(wanted)} ORDER BY opened_at DESC, number DESC LIMIT ?)
            SELECT {columns}, {self._record_columns}
            FROM page JOIN passado_records ON {self._is_head}
            UNION ALL
            SELECT {columns}, {self._record_columns}
            FROM page JOIN {self._milestones} ON fight = number AND milestone AND seq < head
            ORDER BY 1 DESC, 2 DESC, 7
            """,
            *place,
            _bounded(limit),
        )
        records: dict[tuple[str, bytes, str, bool], list[Record]] = defaultdict(list)
        for opened_at, _, fight, title, new_title, is_archived, *record in rows:
            records[fight, new_title or title, opened_at, bool(is_archived)].append(Record(*record))
        return [
            FightSummary(
                fight, _text(title), opened_at, some[-1].seq, time_of(some[-1]), *standing(some), is_archived
            )
            for (fight, title, opened_at, is_archived), some in records.items()
        ]

    def campaigns(self) -> dict[str, str]:
        """Each one's name by its id, newest first."""
        if self._version < _CAMPAIGNS_SINCE:
            return {}
        sql = "SELECT id, title FROM passado_campaigns JOIN passado_fights ON number = log ORDER BY log DESC"
        return {log: _text(title) for log, title in self._rows(sql)}

    @property
    def _is_a_fight(self) -> str:
        campaigns = "NOT EXISTS (SELECT 1 FROM passado_campaigns WHERE log = number)"
        return campaigns if self._version >= _CAMPAIGNS_SINCE else "true"

    def label(self, fight: str) -> Label:
        rows = self._rows(f"SELECT new_title, archived FROM {self._labelled_fights} WHERE id = ?", _id(fight))
        new_title, archived = self._known(fight, rows)
        return Label(_text(new_title or b""), bool(archived))

    def relabel(self, fight: str, *, new_title: str | None = None, archived: bool | None = None) -> None:
        """Renames or archives a fight, or takes that back. None leaves that part as it is."""
        given = {"new_title": None if new_title is None else _utf8(new_title), "archived": archived}
        changes = {column: value for column, value in given.items() if value is not None}
        self.head(fight)  # no such fight?
        if changes:
            self._require(_LABELS_SINCE, "Renaming or archiving a fight")
            self._change(
                f"INSERT INTO passado_labels ({', '.join(changes)}, fight) "
                f"VALUES ({'?, ' * len(changes)}{_NUMBER}) ON CONFLICT (fight) DO UPDATE SET "
                + ", ".join(f"{column} = excluded.{column}" for column in changes),
                *changes.values(),
                fight,
            )

    @property
    def _labelled_fights(self) -> str:
        labels = "passado_labels" if self._version >= _LABELS_SINCE else _NO_LABELS
        return f"passado_fights LEFT JOIN {labels} AS labels ON labels.fight = number"

    def get(self, fight: str, key: str) -> bytes | None:
        """An attachment: a small value kept beside a fight's log, which unlike the log may change."""
        rows = self._rows(
            f"SELECT value FROM passado_attachments WHERE fight = {_NUMBER} AND key = ?",
            _id(fight),
            _utf8(key),
        )
        return rows[0][0] if rows else None

    def put(self, fight: str, key: str, value: bytes, *, expected: bytes | _Any | None = ANY) -> bool:
        """Sets an attachment if it now holds `expected` (None: if it is absent). Says whether it did."""
        if isinstance(expected, bytes):
            sql = (
                f"UPDATE passado_attachments SET value = ? WHERE key = ? AND fight = {_NUMBER} AND value = ?"
            )
            changed = self._change(sql, value, _utf8(key), _id(fight), expected)
        else:
            changed = self._change(
                "INSERT INTO passado_attachments (value, key, fight) "
                "SELECT ?, ?, number FROM passado_fights WHERE id = ? ON CONFLICT (fight, key) DO "
                + ("NOTHING" if expected is None else "UPDATE SET value = excluded.value"),
                value,
                _utf8(key),
                _id(fight),
            )
        if not changed:
            self.head(fight)  # lost the race, or no such fight?
        return changed > 0

    def drop(self, fight: str, key: str, *, expected: bytes | _Any = ANY) -> bool:
        """Removes an attachment if it now holds `expected`. Says whether it did."""
        sql = f"DELETE FROM passado_attachments WHERE fight = {_NUMBER} AND key = ?"
        if expected is ANY:
            return self._change(sql, _id(fight), _utf8(key)) > 0
        return self._change(f"{sql} AND value = ?", _id(fight), _utf8(key), expected) > 0

    def attached(self, key: str) -> list[tuple[str, bytes]]:
        """Each fight that has this attachment, with its value, in the order they were stored."""
        return self._rows(
            "SELECT id, value FROM passado_attachments JOIN passado_fights ON number = fight "
            "WHERE key = ? ORDER BY number",
            _utf8(key),
        )

    def last_records(self, key: str) -> dict[str, Record]:
        """Of each fight that has this attachment."""
        rows = self._many_rows(
            f"""
            WITH marked AS (
                SELECT number, id, {self._head} AS head
                FROM passado_attachments AS a JOIN passado_fights ON number = a.fight WHERE key = ?)
            SELECT id, {self._record_columns} FROM marked JOIN passado_records ON {self._is_head}
            """,
            _utf8(key),
        )
        return {fight: Record(*record) for fight, *record in rows}

    def listen(self, callback: Callback) -> Callable[[], None]:
        """Calls back, from another thread, soon after anyone adds to a fight. Returns what stops it.

        The callback gets the fight's id, or None for "any fight may have grown". One call may
        stand for several appends.
        """
        listener = Listener(self._news(), callback)
        self._listeners.add(listener)

        def stop() -> None:
            listener.stop()
            self._listeners.discard(listener)

        return stop

    def _known(self, fight: str, rows: Sequence[Any]) -> Any:
        if not rows:
            raise self._unknown(fight)
        return rows[0]

    def _unknown(self, fight: str) -> UnknownFight:
        return UnknownFight(f'There is no fight "{printable(fight[:80])}" in {self.name}.')

    def _closed(self) -> StoreError:
        return StoreError(f"The store {self.name} has been closed.")

    def _require(self, version: int, action: str) -> None:
        if self._version < version:
            raise StoreError(
                f"{action} needs schema {version}. The store {self.name} has schema {self._version}, and "
                "could not be upgraded: it is read-only, or this role may not change its tables. "
                "Nothing was written. Open it once with the right to do so."
            )

    def _many_rows(self, sql: str, *parameters: object) -> list[Any]:
        """As `_rows`, for a read that may be long, and that must hold up no write."""
        return self._rows(sql, *parameters)

    @abstractmethod
    def _rows(self, sql: str, *parameters: object) -> list[Any]: ...

    @abstractmethod
    def _change(self, sql: str, *parameters: object) -> int:
        """Commits one statement, and counts the rows that it changed."""

    @abstractmethod
    def _create(
        self, fight: NewFight, records: Sequence[Record], command: tuple[bytes, bytes] | None
    ) -> bool:
        """False, with nothing written, if any part of it is taken or out of place."""

    @abstractmethod
    def _append(
        self, fight: str, after: int, records: Sequence[Record], command: tuple[bytes, bytes] | None
    ) -> bool:
        """False if the fight is unknown or elsewhere, or the command's id is taken."""

    @abstractmethod
    def _news(self) -> News: ...

    @abstractmethod
    def _disconnect(self) -> None: ...


def _id(fight: str) -> str:
    """Text that cannot be an id, and that a database might choke on, becomes one that matches nothing."""
    return fight if fight.isascii() and fight.isprintable() else ""


def _bounded(count: int | None) -> int:
    return MAX_INTEGER if count is None else max(0, min(count, MAX_INTEGER))


def _utf8(text: str) -> bytes:
    """Users' text is stored as bytes, since PostgreSQL's text cannot hold all of it."""
    return text.encode(errors="surrogatepass")


def _text(data: object) -> str:
    return data.decode(errors="replace") if isinstance(data, bytes) else str(data)


def _hashed(command: Command) -> tuple[bytes, bytes]:
    key, fingerprint = command
    content = _utf8(fingerprint) if isinstance(fingerprint, str) else fingerprint
    return sha256(_utf8(key)).digest(), sha256(content).digest()
