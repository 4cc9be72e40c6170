"""The `eventsourcing` library, set up to do as little as it can with the same events.

It is handed each event's body ready made, and applies no rule, checks no hash and keeps only a count.
"""

from collections.abc import Iterable
from datetime import datetime
from pathlib import Path
from typing import Any
from urllib.parse import urlsplit

import orjson
from eventsourcing.application import Application
from eventsourcing.domain import Aggregate
from eventsourcing.persistence import Transcoder


class OrjsonTranscoder(Transcoder):
    """Quicker than a general one, since it knows where the only value that JSON lacks is."""

    def encode(self, obj: Any) -> bytes:
        return orjson.dumps(obj)

    def decode(self, data: bytes) -> Any:
        state = orjson.loads(data)
        state["timestamp"] = datetime.fromisoformat(state["timestamp"])
        return state


class Fight(Aggregate):
    def __init__(self) -> None:
        self.events = 0

    class Happened(Aggregate.Event):
        body: dict[str, Any]

        def apply(self, aggregate: "Fight") -> None:
            aggregate.events += 1


class Fights(Application):
    def construct_transcoder(self) -> Transcoder:
        return OrjsonTranscoder()

    def open_fight(self) -> Fight:
        fight = Fight()
        self.save(fight)
        return fight

    def record(self, fight: Fight, bodies: Iterable[dict[str, Any]]) -> None:
        """One command: one transaction."""
        for body in bodies:
            fight.trigger_event(Fight.Happened, body=body)
        self.save(fight)


def on_sqlite(path: Path) -> Fights:
    fights = Fights(env={"PERSISTENCE_MODULE": "eventsourcing.sqlite", "SQLITE_DBNAME": str(path)})
    with fights.recorder.datastore.transaction(commit=False) as cursor:
        for pragma, as_ours in (("journal_mode", "wal"), ("synchronous", 2)):
            cursor.execute(f"PRAGMA {pragma}")
            assert cursor.fetchone()[0] == as_ours, f"its {pragma} is not the same as Passado's"
    return fights


def on_postgres(url: str) -> Fights:
    parts = urlsplit(url)
    return Fights(
        env={
            "PERSISTENCE_MODULE": "eventsourcing.postgres",
            "POSTGRES_DBNAME": parts.path.lstrip("/"),
            "POSTGRES_HOST": str(parts.hostname),
            "POSTGRES_PORT": str(parts.port),
            "POSTGRES_USER": str(parts.username),
            "POSTGRES_PASSWORD": "",
        }
    )
