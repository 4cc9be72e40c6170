"""Adding records to a log in SQLite, in as few statements as can be."""

import sqlite3
from collections.abc import Sequence
from functools import cache

from passado_events.records import Record
from passado_events.stores.milestones import is_milestone

AT_ONCE = 32  # records in one statement
HEAD = """(SELECT seq FROM passado_records
    WHERE place > number << 32 AND place < (number + 1) << 32 ORDER BY place DESC LIMIT 1)"""
_IS_AT = f"id = ? AND coalesce({HEAD}, 0) = ?"
_NOTE_COMMAND = f"""INSERT INTO passado_commands SELECT number, ?, ?, ? FROM passado_fights WHERE {_IS_AT}
    AND NOT EXISTS (SELECT 1 FROM passado_commands AS c WHERE fight = number AND c.id = ?)"""


def add(
    db: sqlite3.Connection,
    fight: str,
    after: int,
    records: Sequence[Record],
    command: tuple[bytes, bytes] | None,
) -> bool:
    """False, with nothing written, if the log is not at `after` or the command's id is taken."""
    if command:
        if not db.execute(_NOTE_COMMAND, (*command, after + len(records), fight, after, command[0])).rowcount:
            return False
    elif not records:
        return bool(db.execute(f"SELECT 1 FROM passado_fights WHERE {_IS_AT}", (fight, after)).fetchall())
    for start in range(0, len(records), AT_ONCE):
        some, last = records[start : start + AT_ONCE], after + start
        hidden = any(one.digest is not None for one in some)
        values: list[object] = [last, fight, last]
        for one in some:
            values += (_blob(one.hash), _blob(one.body), _blob(one.salt), 1 if is_milestone(one) else 0)
            if hidden:
                values.append(one.digest)
        if not db.execute(_insert_of(len(some), hidden), values).rowcount:
            return False
    return True


@cache
def _insert_of(count: int, hidden: bool) -> str:
    """For a join, SQLite would first copy the rows. The OFFSET has it look the fight up only once."""
    rows = ", ".join(f"({number}, ?, ?, ?, ?{', ?' * hidden})" for number in range(1, count + 1))
    return f"""INSERT INTO passado_records
        SELECT place, place >> 32, place & 0xFFFFFFFF,
            column2, column3, column4, {"column6" if hidden else "NULL"}, column5
        FROM (
            SELECT (SELECT (number << 32) + ? FROM passado_fights WHERE {_IS_AT}) + column1 AS place, *
            FROM (VALUES {rows}) LIMIT -1 OFFSET 0)
        WHERE place IS NOT NULL"""


def _blob(data: bytes | None) -> bytearray | None:
    """sqlite3 looks for an adapter for bytes, and takes a bytearray as it is."""
    return None if data is None else bytearray(data)
