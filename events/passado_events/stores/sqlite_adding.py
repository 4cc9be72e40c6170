"""Adding records to a log in SQLite, in as few statements as can be."""

import sqlite3
from collections.abc import Sequence
from functools import cache

from passado_events.records import Record
from passado_events.stores.milestones import is_milestone

AT_ONCE = 32  # records in one statement
HEAD = """(SELECT seq FROM passado_records
    WHERE place > number << 32 AND place < (number + 1) << 32 ORDER BY place DESC LIMIT 1)"""
# Numbered parameters would be neater, but Python 3.12.3 warns of them.
_NUMBER = "(SELECT number FROM passado_fights WHERE id = ?)"
_IS_AT = f"(SELECT coalesce({HEAD}, 0) FROM passado_fights WHERE id = ?) = ?"
_NOTE_COMMAND = f"""INSERT INTO passado_commands SELECT {_NUMBER}, ?, ?, ? WHERE {_IS_AT}
    AND NOT EXISTS (SELECT 1 FROM passado_commands WHERE fight = {_NUMBER} AND id = ?)"""


def add(
    db: sqlite3.Connection,
    fight: str,
    after: int,
    records: Sequence[Record],
    command: tuple[bytes, bytes] | None,
) -> bool:
    """False, with nothing written, if the log is not at `after` or the command's id is taken."""
    if command:
        noting = (fight, *command, after + len(records), fight, after, fight, command[0])
        if not db.execute(_NOTE_COMMAND, noting).rowcount:
            return False
    elif not records:
        return bool(db.execute(f"SELECT {_IS_AT}", (fight, after)).fetchone()[0])
    for start in range(0, len(records), AT_ONCE):
        some, last = records[start : start + AT_ONCE], after + start
        hidden = any(one.digest is not None for one in some)
        values: list[object] = [fight, last, fight, last]
        for one in some:
            values += (_blob(one.hash), _blob(one.body), _blob(one.salt), 1 if is_milestone(one) else 0)
            if hidden:
                values.append(one.digest)
        values += (fight, last)
        if not db.execute(_insert_of(len(some), hidden), values).rowcount:
            return False
    return True


@cache
def _insert_of(count: int, hidden: bool) -> str:
    """The fight is looked up in subqueries, which run once. For a join, SQLite would first copy the rows."""
    rows = ", ".join(f"({place}, ?, ?, ?, ?{', ?' * hidden})" for place in range(1, count + 1))
    return f"""INSERT INTO passado_records
        SELECT ({_NUMBER} << 32) + ? + column1, {_NUMBER}, ? + column1,
            column2, column3, column4, {"column6" if hidden else "NULL"}, column5
        FROM (VALUES {rows}) WHERE {_IS_AT}"""


def _blob(data: bytes | None) -> bytearray | None:
    """sqlite3 looks for an adapter for bytes, and takes a bytearray as it is."""
    return None if data is None else bytearray(data)
