"""`passado rolls`"""

from codecs import BOM_UTF8
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from passado import terminal
from passado.cli.arguments import AsJson, ReaderName, StoreName, WitnessKey, expanded, file_to_write
from passado_events import files
from passado_events.errors import Illegal
from passado_events.text import printable

if TYPE_CHECKING:
    from passado_replay.ledger import Entry, Rolls
    from passado_replay.log import Log


def command(
    logs: Annotated[
        list[str],
        typer.Argument(
            metavar="LOG...", help="Log files or stored fights' ids, or one campaign's file or name."
        ),
    ],
    fighters: Annotated[
        list[str] | None, typer.Option("--fighter", metavar="NAME", help="Only this fighter's rolls.")
    ] = None,
    kinds: Annotated[
        list[str] | None,
        typer.Option("--kind", metavar="KIND", help="Only these rolls: attack, defense, parry, damage..."),
    ] = None,
    summary: Annotated[bool, typer.Option("--summary", help="Leave out the table of rolls.")] = False,
    as_csv: Annotated[
        bool, typer.Option("--csv", help="Print a row for each roll, ruling and undo.")
    ] = False,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", parser=file_to_write, help="Write that CSV to this file.")
    ] = None,
    witness: WitnessKey = None,
    reader: ReaderName = "gm",
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """List every roll of a fight or a campaign, with each fighter's luck and a test of the dice."""
    from passado import storage
    from passado_replay.campaign.ledger import campaign_rolls
    from passado_replay.campaign.log import CampaignLog
    from passado_replay.ledger import rolls, to_csv

    logs, as_csv = expanded(logs), as_csv or out is not None
    if as_csv + as_json + summary > 1:
        raise Illegal("Choose one of --csv, --json and --summary.")
    read = [storage.intact(storage.read_any(log, store=store), log) for log in logs]
    fights = [one for one in read if not isinstance(one, CampaignLog)]
    if len(fights) == len(read):
        found = rolls(_seen_by(reader, fights), fighters=fighters or (), kinds=kinds or (), witness=witness)
    elif len(read) == 1 and isinstance(read[0], CampaignLog):
        found = campaign_rolls(
            read[0].seen_by(reader), fighters=fighters or (), kinds=kinds or (), witness=witness
        )
    else:
        raise Illegal("A campaign holds all its fights. Give it alone.")
    if as_json:
        terminal.say_json(found)
    elif out:
        _save(out, to_csv(found))
    elif as_csv:
        terminal.write(to_csv(found).encode())
    else:
        for sentence in found.meaning:
            terminal.say(terminal.folded("", sentence))
        terminal.say()
        if not summary:
            _show_rolls(found)
        _show_summary(found)


def _save(out: Path, csv: str) -> None:
    """The byte order mark tells a spreadsheet that it is UTF-8. Only an older such table is replaced."""

    def check(file: Path) -> None:
        start = files.start_to_replace(file).removeprefix(BOM_UTF8)
        if start and not start.startswith(csv.splitlines()[0].encode()):
            raise files.kept(file, "it is not a table of rolls")

    files.write(out, BOM_UTF8 + csv.encode(), check)


def _seen_by(reader: str, logs: Sequence["Log"]) -> list["Log"]:
    """A player is a spectator of the fights that their fighter missed."""
    seen, refusals = [], []
    for log in logs:
        try:
            seen.append(log.seen_by(reader))
        except Illegal as refusal:
            refusals.append(refusal)
            seen.append(log.seen_by("spectator"))
    if len(refusals) == len(logs):
        raise refusals[0]
    return seen


def _show_rolls(found: "Rolls") -> None:
    headers = ["Fight", ">#", ">Sec", "Fighter", "Roll", "Dice", ">Total", "Against", "Result", "Marks"]
    skipped = len(found.fights) == 1 and not found.labels
    terminal.console().print(
        terminal.table(headers[skipped:], (_row(found, one)[skipped:] for one in found.rolls))
    )
    terminal.say()


def _where(found: "Rolls", log: str) -> str:
    return found.labels.get(log, log[:8])


def _row(found: "Rolls", entry: "Entry") -> list[object]:
    roll = entry.roll
    against = "" if roll.target is None else f"{roll.target}{f' by {entry.to_beat}' if entry.to_beat else ''}"
    faces = " ".join(map(str, roll.faces or ()))
    return [
        *(_where(found, entry.fight), entry.seq, entry.second or "", entry.name, entry.detail or entry.kind),
        *(faces, roll.total, against, entry.result, ", ".join(entry.marks)),
    ]


def _show_summary(found: "Rolls") -> None:
    console = terminal.console()
    marked = (
        f"{sum(mark in one.marks for one in found.rolls):,} {mark}" for mark in ("undone", "typed", "free")
    )
    fights = f" in {len(found.fights):,} fights" if len(found.fights) > 1 else ""
    terminal.say(f"Rolls{fights}: {len(found.rolls):,} ({', '.join(marked)}).")
    for note in found.notes:
        terminal.say(note)
    overrides = "Rulings, undos, changes and abandoned fights" if found.labels else "Rulings and undos"
    console.print(f"\n{overrides}" + ("" if found.overrides else ": none."), style="bold")
    for one in found.overrides:
        where = f"{_where(found, one.fight)} #{one.seq}" if fights or found.labels else f"#{one.seq}"
        terminal.say(printable(f"  {where}  {'[undone] ' * one.undone}{one.text}"))
    if found.luck:
        console.print("\nLuck, on the success rolls that stood", style="bold")
        rows = ([one.name, one.rolls, one.made, one.expected, one.average, one.verdict] for one in found.luck)
        console.print(
            terminal.table(["Fighter", ">Rolls", ">Made", ">Expected", ">Average", "In short"], rows)
        )
        terminal.say("An average roll is 10.5, and lower is better.")
    for test in found.fairness:
        console.print(f"\nFairness of the {test.dice} dice", style="bold")
        terminal.say("Faces 1 to 6 came up " + ", ".join(map(str, test.faces)) + " times.")
        terminal.say(test.verdict)
