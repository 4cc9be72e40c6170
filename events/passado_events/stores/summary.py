"""What a list of fights shows of each, worked out from a few of its records."""

from collections.abc import Iterable
from typing import Literal

from msgspec import Struct

from passado_events.records import Record, plain_body
from passado_events.text import printable

Status = Literal["open", "ended", "closed"]


class FightSummary(Struct, frozen=True):
    """An "ended" fight can still be undone; a "closed" one cannot."""

    id: str
    title: str  # its new one, if it has been renamed
    opened_at: str
    seq: int  # of its last record
    at: str  # when that was written; empty if it is hidden
    status: Status
    winner: str | None
    archived: bool = False


class Label(Struct, frozen=True):
    """How a fight is listed. It is no part of the log."""

    new_title: str = ""  # if empty, the title that it was opened with
    archived: bool = False


def time_of(record: Record) -> str:
    at = plain_body(record).get("at")
    return printable(at[:40]) if isinstance(at, str) else ""


def standing(milestones: Iterable[Record]) -> tuple[Status, str | None]:
    """A fight's status and winner."""
    history: list[tuple[int, Status, str | None]] = []
    status: Status = "open"
    winner: str | None = None
    for record in milestones:
        match plain_body(record):
            case {"type": "fight_ended", "winner": str() | None as winner} as ending:
                status = "closed" if ending.get("final") else "ended"
            case {"type": "seed_revealed"} | {"type": "choice_made", "kind": "close"}:
                status = "closed"
            case {"type": "undo_made", "to_seq": int(to_seq)}:
                earlier = (then for then in reversed(history) if then[0] <= to_seq)
                _, status, winner = next(earlier, (0, "open", None))
        history.append((record.seq, status, winner))
    return status, winner
