"""The ways in: a file, a text or a table, to an encounter, fighters or orders."""

from collections.abc import Collection, Iterable, Mapping
from os import PathLike
from pathlib import Path
from typing import Any

from msgspec.structs import replace

from passado.encounters import model
from passado.encounters.document import (
    LARGEST_ENCOUNTER,
    LARGEST_SHEET,
    check_size,
    decode,
    parse_document,
    read_bytes,
)
from passado.encounters.faults import fighter_label, located, validate
from passado.encounters.roster import enlist, find_fighter, read_orders, side_key
from passado.encounters.spelling import quoted
from passado.encounters.starting import Sheets
from passado_core.encounter import MOST_FIGHTERS, Encounter, Entrant
from passado_events.errors import BadEncounter
from passado_events.sheet import Options, Orders
from passado_events.text import listed, near_miss

Source = str | bytes | Mapping[str, Any]


def load_encounter(path: str | PathLike[str]) -> Encounter:
    """Reads an encounter file. Sheets that it names are found from its folder."""
    return parse_encounter(read_bytes(path, LARGEST_ENCOUNTER), name=str(path), folder=Path(path).parent)


def parse_encounter(source: Source, *, name: str = "encounter", folder: Path | None = None) -> Encounter:
    """Reads TOML, JSON or a table. With no `folder`, no file is ever opened."""
    notes: list[str] = []
    file = _validated(parse_document(source, name, notes), name, folder, notes)
    fighters = enlist(file.fighter, name, notes)
    return Encounter(
        fighters=fighters,
        title=file.title,
        options=Options(**dict(file.rules)) if file.rules else Options(),
        surprise=_surprise(file.surprise, fighters, name),
        view=file.view,
        rulings=file.rulings,
        range=file.range,
        notes=tuple(dict.fromkeys(notes)),
    )


def parse_fighters(
    source: Source,
    *,
    taken: Collection[str] = (),
    sides: Iterable[str] = (),
    name: str = "fighters",
    folder: Path | None = None,
) -> tuple[tuple[Entrant, ...], tuple[str, ...]]:
    """Late arrivals, and notes. `taken` and `sides` are the ids and sides already in the fight."""
    notes: list[str] = []
    document = parse_document(source, name, notes)
    if "fighter" not in document:
        document = {"fighter": [document]}
    file = _validated(document, name, folder, notes)
    if others := sorted(document.keys() - {"fighter"}):
        notes.append(f"Only the fighters join: {listed(others)} cannot change a fight under way.")
    return enlist(file.fighter, name, notes, taken, sides), tuple(dict.fromkeys(notes))


def parse_orders(mapping: Mapping[str, Any], fighters: Mapping[str, str] | None = None) -> Orders:
    """Given `fighters` (id to name), a target may be any name or prefix that finds one of them."""
    typed = validate(model.Orders, parse_document(mapping, "orders"), "orders")
    with located(""):
        return read_orders(typed, lambda target: find_fighter(target, fighters))


def load_any(path: str | PathLike[str]) -> Encounter:
    """Reads an encounter, a GCS sheet or stat blocks."""
    return parse_any(read_bytes(path, LARGEST_SHEET), name=str(path), folder=Path(path).parent)


def parse_any(data: str | bytes, *, name: str, folder: Path | None = None) -> Encounter:
    """As `load_any`, for what is already in memory. An imported fighter is on a side of his own."""
    from passado.sheets import import_fighters, is_encounter

    check_size(data, name, LARGEST_SHEET)
    if is_encounter(decode(data, name)):
        return parse_encounter(data, name=name, folder=folder)
    imported = import_fighters(data, name)
    encounter = parse_encounter({"fighter": [one.fighter for one in imported]}, name=name)
    notes = [f"{one.fighter['name']}: {note}" for one in imported for note in one.notes]
    return replace(encounter, notes=tuple(dict.fromkeys((*notes, *encounter.notes))))


def encounter_schema() -> dict[str, Any]:
    """JSON Schema for the file in its tidy spelling. The reader itself forgives more."""
    schema = model.File.model_json_schema()
    fighter = schema["$defs"]["Fighter"]
    fighter["anyOf"] = [{"required": fighter.pop("required")}, {"required": ["sheet", "side"]}]
    return {"$schema": "https://json-schema.org/draft/2020-12/schema", **schema}


def _validated(document: dict[str, Any], name: str, folder: Path | None, notes: list[str]) -> model.File:
    fighters = document.get("fighter")
    if isinstance(fighters, list):
        if len(fighters) > MOST_FIGHTERS:
            raise BadEncounter(f"{name} has {len(fighters):,} fighters: the limit is {MOST_FIGHTERS:,}.")
        sheets = Sheets(folder)
        for index, table in enumerate(fighters):
            if isinstance(table, dict) and "sheet" in table:
                where = f"{name}, {fighter_label(table, index)}, sheet"
                fighters[index] = sheets.under(table, where, notes)
    return validate(model.File, document, name)


def _surprise(typed: str, fighters: Iterable[Entrant], name: str) -> str:
    allowed = ["none", "partial", *dict.fromkeys(fighter.side for fighter in fighters)]
    for word in allowed:
        if side_key(word) == side_key(typed):
            return word
    raise BadEncounter(
        f"{name}, surprise: {quoted(typed)} is not allowed.{near_miss(typed, allowed)} "
        f"Choose none, partial, or the side that is totally surprised: {listed(allowed[2:], 'or')}."
    )
