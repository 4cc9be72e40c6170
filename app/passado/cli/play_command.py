"""`passado play`"""

import os
import shlex
from typing import TYPE_CHECKING, Annotated

import typer

from passado.cli import terminal
from passado.cli.arguments import LogFile, SeedText, StoreName

if TYPE_CHECKING:
    from passado.play.sitting import Sitting

_Source = Annotated[
    str,
    typer.Argument(
        metavar="ENCOUNTER|FIGHT", help="An encounter file to begin; or a fight's id or log file, to resume."
    ),
]


def command(source: _Source, seed: SeedText = None, log: LogFile = None, store: StoreName = None) -> None:
    """Run a fight at the table, with typed dice, rulings and undo."""
    from passado import storage
    from passado.play import looking, loop
    from passado.play.log_copy import LogCopy
    from passado.play.opening import open_or_resume
    from passado.play.sitting import Sitting

    with storage.using(store) as connected:
        fight, resumed, log = open_or_resume(source, connected, seed, log)
        sitting = Sitting(fight, LogCopy(log) if log else None)
        try:
            if resumed and fight.closed:
                sitting.listen()
                terminal.say(f"Fight {fight.id} is closed, so there is nothing left to play.")
            else:
                loop.play(sitting, resumed=resumed)
        finally:
            written = sitting.copy is None or sitting.copy.update(sitting.log().records, final=True)
        terminal.say()
        if fight.closed:
            looking.status(sitting)
        _take_leave(sitting, store)
    if not written:
        raise typer.Exit(2)


def _take_leave(sitting: "Sitting", store: str | None) -> None:
    fight, where = sitting.fight, _store_flag(sitting, store)
    if fight.closed:
        terminal.say("\nThe fight is closed and its seed revealed, so all secrecy has ended.")
    else:
        terminal.say("Paused. Every answer so far is stored.")
    sitting.show_receipt()
    if store == ":memory:":
        terminal.warn("note: this store was only in memory, and is now gone.")
    elif fight.closed:
        terminal.say(f"Check it with: {shlex.join(['passado', 'verify', fight.id, *where])}")
    else:
        log = ["--log", os.path.abspath(sitting.copy.path)] if sitting.copy else []
        terminal.say(f"Resume with: {shlex.join(['passado', 'play', fight.id, *where, *log])}")


def _store_flag(sitting: "Sitting", store: str | None) -> list[str]:
    """A store's own name holds no password."""
    if not store:
        return []
    if "://" not in store:
        return ["--store", os.path.abspath(os.path.expanduser(store))]
    return [] if store == os.environ.get("PASSADO_STORE") else ["--store", sitting.journal.store.name]
