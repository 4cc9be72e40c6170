"""`passado export`"""

from pathlib import Path
from typing import Annotated

import msgspec
import typer

from passado import terminal
from passado.cli.arguments import AsJson, LogName, ReaderName, StoreName, file_to_write
from passado_events.errors import Illegal


def command(
    log: LogName,
    reader: ReaderName = "gm",
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", parser=file_to_write, help="Write it to this file instead.")
    ] = None,
    store: StoreName = None,
    as_json: AsJson = False,
) -> None:
    """Print a log as JSON Lines, as one reader may see it."""
    from passado import storage
    from passado_events import logfile

    if out and as_json:
        raise Illegal("Choose one of --out and --json.")
    seen = storage.read_intact_log(log, store=store).seen_by(reader)
    if out:
        logfile.write_log(out, seen.records)
    elif as_json:
        terminal.say_json({"records": [msgspec.Raw(line) for line in seen.to_jsonl().splitlines()]})
    else:
        terminal.write(seen.to_jsonl())
