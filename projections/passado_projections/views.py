"""A log as one reader may see it."""

from collections.abc import Sequence

from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.records import Record, redact
from passado_events.secrecy import GM, SPECTATOR, Reader, Secrecy, player
from passado_events.text import find


def reader_named(name: str, events: Sequence[ev.Event | None]) -> Reader:
    """The GM, a spectator or a fighter. "player:gm" is the player of a fighter who is called that."""
    if name.casefold() in ("gm", "spectator"):
        return GM if name.casefold() == "gm" else SPECTATOR
    names: dict[str, str] = {}
    for event in events:
        if isinstance(event, ev.FighterJoined | ev.FighterAppeared):
            names[event.fighter] = event.sheet.name if isinstance(event, ev.FighterJoined) else event.name
    try:
        return player(find(name.removeprefix("player:"), names))
    except Illegal as error:
        raise Illegal(f"{error} A reader may also be gm or spectator.") from None


def seen_by(reader: Reader, records: Sequence[Record], events: Sequence[ev.Event | None]) -> list[Record]:
    """Once the seed is revealed nothing is secret, so the whole log decides, and not each record's moment."""
    if events and isinstance(events[-1], ev.SeedRevealed):
        return list(records)
    secrecy, shown = Secrecy(), []
    for record, event in zip(records, events, strict=True):
        if event is not None:
            secrecy.note(event)
        shown.append(record if event is None or secrecy.may_read(reader, event) else redact(record))
    return shown
