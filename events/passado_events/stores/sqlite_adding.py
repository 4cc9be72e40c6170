"""Adding records to a log in SQLite, in as few statements as can be."""

import sqlite3
from collections.abc import Sequence
from functools import cache

from passado_events.records import Record
from passado_events.stores.milestones import is_milestone

AT_ONCE = 32  # records in one statement
_IS_AT = """coalesce(
    (SELECT seq FROM passado_records WHERE place > ? AND place < ? ORDER BY place DESC LIMIT 1), 0) = ?"""
_NOTE_COMMAND = f"""INSERT INTO passado_commands SELECT ?, ?, ?, ? WHERE {_IS_AT}
    AND NOT EXISTS (SELECT 1 FROM passado_commands WHERE fight = ? AND id = ?)"""


def add(
    db: sqlite3.Connection,
    fight: int,
    after: int,
    records: Sequence[Record],
    command: tuple[bytes, bytes] | None,
) -> bool:
    """False, with nothing written, if the log is not at `after` or the command's id is taken."""
    start, end = fight << 32, (fight + 1) << 32  # its records' places lie between these
    if command:
        note = (fight, *command, after + len(records), start, end, after, fight, command[0])
        if not db.execute(_NOTE_COMMAND, note).rowcount:
            return False
    elif not records:
        return bool(db.execute(f"SELECT 1 WHERE {_IS_AT}", (start, end, after)).fetchall())
    for done in range(0, len(records), AT_ONCE):
        some, last = records[done : done + AT_ONCE], after + done
        hidden = any(one.digest is not None for one in some)
        values: list[object] = [start + last, fight, last]
        for one in some:
            values += (_blob(one.hash), _blob(one.body), _blob(one.salt), 1 if is_milestone(one) else 0)
            if hidden:
                values.append(one.digest)
        values += (start, end, last)
        if not db.execute(_insert_of(len(some), hidden), values).rowcount:
            return False
    return True


@cache
def _insert_of(count: int, hidden: bool) -> str:
    rows = ", ".join(f"({number}, ?, ?, ?, ?{', ?' * hidden})" for number in range(1, count + 1))
    digest = "column6" if hidden else "NULL"
    return f"""INSERT INTO passado_records
        SELECT ? + column1, ?, ? + column1, column2, column3, column4, {digest}, column5
        FROM (VALUES {rows}) WHERE {_IS_AT}"""


def _blob(data: bytes | None) -> bytearray | None:
    """sqlite3 looks for an adapter for bytes, and takes a bytearray as it is."""
    return None if data is None else bytearray(data)
