"""`passado new`"""

from pathlib import Path
from typing import Annotated

import typer

from passado import terminal
from passado.cli.arguments import file_to_write
from passado_events.errors import PassadoError
from passado_events.text import listed, near_miss


def command(
    file: Annotated[Path, typer.Argument(help="Where to write it.")] = Path("encounter.toml"),
    example: Annotated[
        str, typer.Option(metavar="NAME", help="Such as duel, ford, brawl, bridge or bridge-map.")
    ] = "starter",
) -> None:
    """Write a commented encounter to start from, or one of the examples."""
    from passado import examples
    from passado_events import files

    texts = examples.texts()
    if example not in texts:
        raise PassadoError(
            f'There is no example "{example}".{near_miss(example, texts)} Choose from {listed(texts, "or")}.'
        )
    files.write(file_to_write(str(file)), texts[example].encode(), _check_absent)
    terminal.warn(f"Wrote {file}. Edit it, then try: {terminal.command_line('passado', 'fight', str(file))}")


def _check_absent(file: Path) -> None:
    if file.is_file():
        raise PassadoError(f"{file} already exists, and is left as it is. Name another file.")
