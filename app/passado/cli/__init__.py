"""The `passado` command."""

import atexit
import gc
import sys
from collections.abc import Sequence


def main(arguments: Sequence[str] | None = None) -> None:
    """Exits 0 when done, 1 when a check failed, 2 on bad input."""
    if arguments is None:
        arguments = sys.argv[1:]
        # Little of what a command imports becomes garbage, and looking for it is a sixth of a short run.
        gc.set_threshold(50_000)
        atexit.register(gc.freeze)
    from passado.cli.commands import run

    run(arguments)
