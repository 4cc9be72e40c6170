"""The rolls of one fight or of a campaign, with each fighter's luck and a test of the faces."""

import csv
import io
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import get_args

from msgspec import Struct
from msgspec.structs import replace

from passado_core.rules.revisions import phrases
from passado_events import types as ev
from passado_events.text import check_known, find, listed, printable
from passado_projections.ledger import Entry, Kind, Ledger, Override, ledger
from passado_replay.coverage import UNCUT_RECOVERY, Cutting, witness_key
from passado_replay.fairness import Fairness, Luck, fairness, luck
from passado_replay.log import Log, making_sense

__all__ = ["Entry", "Override", "Rolls", "rolls", "to_csv"]

KINDS: tuple[str, ...] = (*get_args(Kind), "dodge", "parry", "block")
_COLUMNS = (
    "fight", "seq", "second", "fighter", "name", "kind", "detail", "source", "n", "faces", "total", "base",
    "modifiers", "target", "to_beat", "margin", "result", "undone", "typed", "free",
)  # fmt: skip


class Rolls(Struct, frozen=True, kw_only=True):
    """Luck and fairness are of the rolls listed. Rulings and undos are never filtered out."""

    fights: list[str]
    rolls: list[Entry]
    overrides: list[Override]
    luck: list[Luck]
    fairness: list[Fairness]
    hidden: int
    notes: list[str]
    meaning: list[str] = []  # what is proved of all the machine rolls, and to whom
    labels: dict[str, str] = {}  # of a campaign: what to call its own log and each fight, by id


def rolls(
    logs: Iterable[Log],
    *,
    fighters: Sequence[str] = (),
    kinds: Sequence[str] = (),
    witness: str | None = None,
    between: tuple[Log, Ledger] | None = None,
) -> Rolls:
    """Of two copies of one fight, the fuller counts. Across fights, a fighter is known by id.

    `between` is the own log of the campaign that they belong to, with what it adds."""
    check_known(kinds, KINDS, "kind of roll")
    given = list(logs)
    fullest = {log.fight: log for log in given} | {log.fight: log for log in sorted(given, key=_readable)}
    with making_sense():
        books = [ledger(log.events, phrases()) for log in fullest.values()]
    books += [between[1]] if between else []
    names = {fighter: name for book in books for fighter, name in book.names.items()}
    wanted = {find(typed, names) for typed in fighters}
    entries = [
        entry
        for book in books
        for entry in book.rolls
        if (not wanted or entry.fighter in wanted)
        and (not kinds or entry.kind in kinds or entry.detail in kinds)
    ]
    # Fights with one seed and the same phrases throw the same dice, which are no fresh evidence.
    streams = {fight: _stream(log) for fight, log in fullest.items()}
    if between:
        streams[between[0].fight] = _stream(between[0])
    thrown = {(streams[one.fight], one.roll.source, one.roll.n): one for one in entries if not one.typed}
    typed = [entry for entry in entries if entry.typed]
    tests = [
        fairness(dice, (face for entry in some for face in entry.roll.faces or ()))
        for dice, some in (("machine", list(thrown.values())), ("typed", typed))
        if some
    ]
    hidden = sum(book.hidden for book in books)
    repeated = len(entries) - len(typed) - len(thrown)
    faceless = sum(entry.roll.faces is None for entry in typed)
    counts = {
        "Copies of a fight already counted, and so left out": len(given) - len(fullest),
        "Rolls that repeat another fight's seed, tested once but counted again in luck": repeated,
        "Typed rolls given as a total only, which have no faces to test": faceless,
        "Records hidden from this reader, which may hold more rolls": hidden,
    }
    labels = (
        {between[0].fight: "campaign"} | {id: f"fight {n}" for n, id in enumerate(fullest, 1)}
        if between
        else {}
    )
    meaning = _meaning(list(fullest.values()), witness_key(witness), labels)
    if between and not all(one.typed for one in between[1].rolls):
        meaning.append(UNCUT_RECOVERY)
    return Rolls(
        fights=list(fullest),
        rolls=entries,
        overrides=[override for book in books for override in book.overrides],
        luck=luck(_pooled(entries, between[1].names) if between and not wanted else entries),
        fairness=tests,
        hidden=hidden,
        notes=[f"{what}: {count:,}." for what, count in counts.items() if count],
        meaning=meaning,
        labels=labels,
    )


def _pooled(entries: Sequence[Entry], roster: Mapping[str, str]) -> list[Entry]:
    """One fight's "orc-1" is not another's, and the luck of each foe is of no interest."""
    others = (one for one in entries if one.fighter and one.fighter not in roster)
    return [
        *(one for one in entries if one.fighter in roster),
        *(replace(one, fighter="*", name="Everyone else") for one in others),
    ]


def _meaning(logs: Sequence[Log], witness: str | None, labels: Mapping[str, str]) -> list[str]:
    fights: dict[str, list[str]] = {}
    for log in logs:
        for sentence in Cutting.checked(log).sentences(witness, complete=False):
            fights.setdefault(sentence, []).append(labels.get(log.fight, log.fight[:8]))
    return [
        sentence if len(some) == len(logs) else f"In {listed(some, most=6)}: {sentence}"
        for sentence, some in fights.items()
    ]


def _readable(log: Log) -> int:
    return sum(not record.hidden for record in log.records)


def _stream(log: Log) -> tuple[object, ...]:
    cuts = (event.phrase for event in log.events if isinstance(event, ev.PhraseAdded))
    shares = (event.shares for event in log.events if isinstance(event, ev.DiceCut))
    return getattr(log.events[0], "dice", None), *cuts, *shares


def to_csv(found: Rolls) -> str:
    """A row for each roll, ruling and undo. A ruling's sentence is in `detail`."""
    file = io.StringIO()
    writer = csv.DictWriter(file, _COLUMNS)
    writer.writeheader()
    order = {fight: place for place, fight in enumerate(found.fights)}
    for row in sorted(_rows(found), key=lambda row: (order.get(str(row["fight"]), len(order)), row["seq"])):
        writer.writerow({column: _cell(value) for column, value in row.items()})
    return file.getvalue()


def _rows(found: Rolls) -> Iterator[dict[str, object]]:
    for entry in found.rolls:
        roll = entry.roll
        yield {name: getattr(entry if hasattr(entry, name) else roll, name) for name in _COLUMNS} | {
            "faces": " ".join(map(str, roll.faces or ())),
            "modifiers": ", ".join(f"{one.label} {one.value:+}" for one in roll.modifiers or ()),
            "to_beat": entry.to_beat if entry.kind == "defense" else None,
        }
    for one in found.overrides:
        shared = ("fight", "seq", "second", "kind", "undone")
        yield {name: getattr(one, name) for name in shared} | {"detail": one.text}


def _cell(value: object) -> object:
    """A spreadsheet would run text that starts like a formula, so that gets an apostrophe before it."""
    if isinstance(value, bool):
        return "yes" if value else ""
    if not isinstance(value, str):
        return value
    # Some spreadsheets split cells at semicolons too.
    parts = printable(value).split(";")
    return ";".join(
        f"'{part}" if part.lstrip(' "').startswith(tuple("=+-@＝＋－＠")) else part for part in parts
    )
