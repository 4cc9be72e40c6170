"""Telling what a file is, and checking that what was read from it is a fighter."""

import re
from dataclasses import dataclass
from pathlib import PurePosixPath
from typing import Any

from passado.encounter_format.document import (
    LARGEST_ENCOUNTER,
    LARGEST_SHEET,
    check_size,
    decode,
    is_json,
    is_xml,
    parse_document,
)
from passado.encounter_format.resolving import resolve_encounter
from passado.sheets.draft import Draft
from passado.sheets.formats import read_character_file
from passado.sheets.length import within_limits
from passado.sheets.load import weighed
from passado.sheets.parts import Part
from passado.sheets.writing import fighter_block
from passado_events.text import printable

_TOML = re.compile(
    r"""^[ \t]*+(?:\[\[?[ \t]*+(?:fighters?|rules)\b|(?:title|side|fighters?|surprise)[ \t]*+=)""",
    re.I | re.M,
)


@dataclass(frozen=True)
class Imported:
    fighter: dict[str, Any]  # in the shape of an encounter's [[fighter]]
    notes: tuple[str, ...]  # what was converted, assumed or left out
    reading: tuple[Part, ...] = ()  # of a stat block's text

    @property
    def toml(self) -> str:
        """A [[fighter]] block, with the notes as comments."""
        return fighter_block(self.fighter, self.notes)


def import_fighters(data: bytes | str, name: str, *, side: str | None = None) -> list[Imported]:
    """Reads a character file, stat blocks or [[fighter]] blocks. `name` is the file's; no file is opened.

    With no `side`, each fighter is on a side of their own.
    """
    check_size(data, name, LARGEST_SHEET)
    notes: list[str] = []
    text = decode(data, name, notes)
    if is_encounter(text):
        resolve_encounter(text, name)
        tables = parse_document(text, name)["fighter"]
        return [Imported(table | ({"side": side} if side else {}), tuple(notes)) for table in tables]
    return [_checked(draft, name, side, notes) for draft in _drafts(text, name)]


def is_encounter(text: str) -> bool:
    if is_json(text):
        return re.search(r'"fighters?"\s*:', text, re.I) is not None and not re.search(r'"profile"\s*:', text)
    return not is_xml(text) and _TOML.search(text, 0, LARGEST_ENCOUNTER) is not None


def _drafts(text: str, name: str) -> list[Draft]:
    stem = PurePosixPath(name.replace("\\", "/")).stem[:200] or "Fighter"
    if drafts := read_character_file(text, name, stem):
        return drafts
    text = within_limits(text, name)
    from passado.sheets.statblocks import read_stat_blocks  # its many patterns are slow to load

    return read_stat_blocks(text, name, stem)


def _checked(draft: Draft, name: str, side: str | None, file_notes: list[str]) -> Imported:
    fighter = draft.fighter | {"side": side or draft.fighter["name"]}
    fighter = weighed(fighter, draft.weights) if draft.weights else fighter
    encounter = resolve_encounter({"fighter": [fighter]}, name)
    own = [note.removeprefix(f"{encounter.fighters[0].sheet.name}: ") for note in encounter.notes]
    notes = dict.fromkeys(printable(note) for note in (*file_notes, *draft.notes, *own))
    return Imported(fighter, tuple(notes), draft.reading)
