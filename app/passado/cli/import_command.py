"""`passado import`: a character file or stat blocks, as [[fighter]] blocks."""

import sys
from collections.abc import Iterator, Sequence
from itertools import groupby
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from passado import terminal
from passado.cli.arguments import AsJson, expanded, file_to_write

if TYPE_CHECKING:
    from passado.sheets.parts import Part


def command(
    files: Annotated[
        list[Path] | None,
        typer.Argument(
            metavar="[FILE]...", help="Character files or text files. By default, standard input."
        ),
    ] = None,
    side: Annotated[
        str | None, typer.Option(help="The side to put them on. By default, each is on their own.")
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", parser=file_to_write, help="Add them to the end of this encounter, or make it."
        ),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Turn GCS, GCA 5 or Foundry characters, or typed stat blocks, into fighters for an encounter file."""
    from passado.sheets import import_fighters
    from passado.sheets.appending import append_blocks

    files = [Path(name) for name in expanded(map(str, files or ()))]
    imported = [one for file in files or [Path("-")] for one in import_fighters(*read_input(file), side=side)]
    notes = [f"{one.fighter['name']}: {note}" for one in imported for note in one.notes]
    blocks = "\n".join(one.toml for one in imported)
    if out:
        append_blocks(out, blocks)
    if as_json:
        terminal.say_json(
            {
                "fighters": [one.fighter for one in imported],
                "notes": notes,
                "readings": [one.reading for one in imported],
            }
        )
        return
    for one in imported:
        if one.reading:
            terminal.warn("\n".join(_shown(one.fighter["name"], one.reading)))
    if not out:
        terminal.write(blocks.encode())
    # The notes are comments in the blocks. When those go to a file, they would pass unseen.
    if out or not sys.stdout.isatty():
        for note in notes:
            terminal.warn(note)


def _shown(name: str, reading: Sequence["Part"]) -> Iterator[str]:
    """Each line as it was typed, and under it what its parts became."""
    yield f"How {name} was read:"
    for number, line in groupby(reading, key=lambda part: part.line):
        parts = list(line)
        if any(part.fate != "spacing" for part in parts):
            yield f"{number:4}  {' '.join(''.join(part.text for part in parts).split())}"
        if used := dict.fromkeys(part.became for part in parts if part.fate == "used"):
            yield f"        = {'; '.join(used)}"
        aside = [
            part for part in parts if part.fate == "set aside" and part.became not in ("heading", "wording")
        ]
        for why in dict.fromkeys(part.became for part in aside):
            yield f"        - {why}: {'; '.join(part.text for part in aside if part.became == why)}"
        yield from (f"        ? UNREAD: {part.text}" for part in parts if part.fate == "unread")
    yield ""


def read_input(file: Path) -> tuple[bytes, str]:
    """The contents of a file, or of standard input for "-", and what to call it."""
    from passado.encounter_format.document import LARGEST_SHEET, read_bytes

    if str(file) != "-":
        return read_bytes(file, LARGEST_SHEET), str(file)
    if sys.stdin.isatty():
        terminal.warn("Paste a stat block, then press Ctrl-D (on Windows, Ctrl-Z and Enter).")
    return sys.stdin.buffer.read(LARGEST_SHEET + 1), "standard input"
