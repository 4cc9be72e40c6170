"""`passado export`"""

from passado.cli import terminal
from passado.cli.arguments import LogName, ReaderName, StoreName


def command(log: LogName, reader: ReaderName = "gm", store: StoreName = None) -> None:
    """Print a log as JSON Lines, as one reader may see it."""
    from passado import storage

    terminal.write(storage.read_intact_log(log, store=store).seen_by(reader).to_jsonl())
