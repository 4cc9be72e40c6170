"""Arguments that several commands share."""

import glob
import os
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

from passado_events.errors import Illegal


def file_to_write(name: str) -> Path:
    """Whoever types `-` wants standard output, and not a file of that name."""
    if name == "-":
        raise typer.BadParameter('"-" does not mean standard output here. Name a file.')
    return Path(name)


EncounterFile = Annotated[Path, typer.Argument(metavar="ENCOUNTER", help="An encounter file, TOML or JSON.")]
LogName = Annotated[
    str, typer.Argument(metavar="LOG", help="A log file, or a stored fight's id or the start of it.")
]
StoreName = Annotated[
    str | None,
    typer.Option(
        "--store",
        envvar="PASSADO_STORE",
        help="Where fights are kept: a SQLite file or a postgresql:// URL. By default, in your data folder.",
    ),
]
ReaderName = Annotated[
    str, typer.Option("--as", metavar="READER", help="gm, spectator, or a fighter for that player's view.")
]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]
SeedText = Annotated[
    str | None,
    typer.Option("--seed", metavar="TEXT", help="Make the dice reproducible. Without it they are sealed."),
]
HeldReceipts = Annotated[
    list[str] | None,
    typer.Option(
        "--receipt", metavar="R", help="A receipt, short or signed, to hold the log to. Repeatable."
    ),
]
OtherLog = Annotated[
    str | None, typer.Option("--against", metavar="LOG", help="Someone else's copy of the log, to compare.")
]
WitnessKey = Annotated[
    str | None, typer.Option("--witness", metavar="KEY", help="Your witness's key: say which rolls it cut.")
]
LogFile = Annotated[
    Path | None,
    typer.Option("--log", metavar="FILE", parser=file_to_write, help="Also write the log to a file."),
]
CampaignName = Annotated[
    str | None, typer.Option("--campaign", metavar="NAME", help="Make it this campaign's next fight.")
]
LeftOut = Annotated[
    list[str] | None,
    typer.Option("--without", metavar="FIGHTER", help="Leave out one of the campaign's roster. Repeatable."),
]


def check_left_out(campaign: str | None, without: list[str] | None) -> None:
    if without and campaign is None:
        raise Illegal("--without leaves out someone on a campaign's roster, so it needs --campaign.")


def expanded(names: Iterable[str]) -> list[str]:
    """With each pattern such as *.jsonl replaced by its files, since Windows' shells leave that to us."""
    found = []
    for name in names:
        is_pattern = ("*" in name or "?" in name) and not os.path.exists(name)
        found += (sorted(glob.glob(name.replace("[", "[[]"))) if is_pattern else []) or [name]
    return found
