"""`passado report`"""

import re
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from passado import terminal
from passado.cli.arguments import (
    AsJson,
    HeldReceipts,
    LogName,
    OtherLog,
    ReaderName,
    StoreName,
    WitnessKey,
    file_to_write,
)
from passado_events import files
from passado_events.errors import BadLog, Illegal, PassadoError
from passado_events.text import printable

if TYPE_CHECKING:
    from passado_replay.campaign.log import CampaignLog
    from passado_replay.log import Log

# A log or a store, even a damaged one, never starts as a page or a post does.
_A_DOCUMENT = re.compile(rb"(\xef\xbb\xbf)?\s*(<!doctype html|<html|# )", re.IGNORECASE)
_KEPT_SUFFIXES = (".jsonl", ".db", ".sqlite", ".sqlite3", "-wal", "-shm", "-journal")


def command(
    log: LogName,
    out: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", parser=file_to_write, help="Where to write it. By default, standard output."
        ),
    ] = None,
    markdown: Annotated[bool, typer.Option("--markdown", help="Markdown, for a forum post.")] = False,
    receipts: HeldReceipts = None,
    witness: WitnessKey = None,
    against: OtherLog = None,
    impact: Annotated[
        bool,
        typer.Option("--impact", help="Also draw each side's chance across the fight. It takes a while."),
    ] = False,
    reader: ReaderName = "gm",
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Write the checks and story of a fight or a campaign as one HTML file that needs no network."""
    from passado import storage, verifying
    from passado_replay import report
    from passado_replay.campaign import report as campaign_report
    from passado_replay.campaign.log import CampaignLog

    if impact and markdown:
        raise Illegal("--impact draws on the timeline, which Markdown does not have.")
    if as_json and out is None:
        raise Illegal("--json prints the verdict, so the report needs --out FILE.")
    if out is not None:
        _check_nothing_lost(out)
    seen, private = _view(storage.read_any(log, store=store), reader)
    other = None if against is None else _view(storage.read_any(against, store=store), reader)[0]
    verdict = verifying.verify(seen, receipts, witness=witness, against=other)
    if isinstance(seen, CampaignLog):
        if impact:
            raise Illegal(f"--impact is for one fight. Name it by its number, as in {log}#1.")
        text = (campaign_report.markdown if markdown else campaign_report.html)(seen, verdict)
    elif markdown:
        text = report.markdown(seen, verdict)
    elif impact and verdict.ok:
        from passado.simulation.impact import chances

        series, turning_points = chances(seen)
        text = report.html(seen, verdict, chances=series, turning_points=turning_points)
    else:
        text = report.html(seen, verdict)
    _write(out, text.encode())
    if private:
        terminal.warn(
            "warning: the fight is open, and this view has secrets. To share it, use --as spectator."
        )
    if out is not None:
        terminal.warn(f"Wrote {printable(str(out))}. {verdict.summary}")
    if as_json:
        terminal.say_json(verdict)
    if not verdict.ok:
        raise typer.Exit(1)


def _view(whole: "Log | CampaignLog", reader: str) -> tuple["Log | CampaignLog", bool]:
    """The reader's copy, and whether it holds anything that a spectator may not see."""
    try:
        seen = whole.seen_by(reader)
    except BadLog:
        return whole, False  # no story can be told from it, so the report has only the failed checks
    return seen, seen.seen_by("spectator").to_jsonl() != seen.to_jsonl()


def _check_nothing_lost(out: Path) -> None:
    start = files.start_to_replace(out)
    if start and (not _A_DOCUMENT.match(start) or out.suffix == ".toml"):
        raise files.kept(out, "it is not a report")
    if not files.is_stream(out) and out.resolve().name.lower().endswith(_KEPT_SUFFIXES):
        name = printable(str(out))
        raise PassadoError(f"{name} is a name for a log or a store. End a report's with .html or .md.")


def _write(out: Path | None, data: bytes) -> None:
    if out is None:
        terminal.write(data)
    else:
        files.write(out, data, _check_nothing_lost)
