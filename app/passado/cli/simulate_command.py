"""`passado simulate`"""

import secrets
import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from passado import terminal
from passado.cli.arguments import AsJson, EncounterFile, file_to_write
from passado_events.errors import PassadoError

if TYPE_CHECKING:
    from passado.simulation.running import Simulation
    from passado.simulation.workers import Workers

INTERRUPTED = 130  # what shells expect after Ctrl-C
_REDRAW_SECONDS = 0.1


def command(
    encounter: EncounterFile,
    fights: Annotated[
        int, typer.Option("--fights", "-n", metavar="N", min=1, max=10**12, help="How many fights to run.")
    ] = 1000,
    seed: Annotated[
        str | None,
        typer.Option(
            metavar="TEXT", help="Fight i is `fight --seed TEXT/i`. Without it, one is made and shown."
        ),
    ] = None,
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=VALUES",
            help="Compare on the same seeds, such as orc.count=4..8 or rules.defense=margin,classic. "
            "May be repeated.",
        ),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", parser=file_to_write, help="Also write an HTML page of charts."),
    ] = None,
    workers: Annotated[
        int | None,
        typer.Option(metavar="W", min=1, max=1024, help="Processes to use. By default, all cores."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Send the fights to this Dask cluster.")
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Fight an encounter many times by orders, and show the chances."""
    from passado.simulation.running import simulate
    from passado.simulation.varying import variants
    from passado_events.text import printable

    compared = variants(encounter, vary or ())
    for note in dict.fromkeys(note for variant in compared for note in variant.encounter.notes):
        terminal.warn(f"note: {note}")
    if seed is not None and any("\ud800" <= letter <= "\udfff" for letter in seed):
        raise PassadoError(f'The seed "{printable(seed)}" is not valid text.')
    if out:
        from passado.simulation import page

        page.check_writable(out)
    with _crew(workers, scheduler) as crew, _progress(fights) as progress:
        simulation = simulate(
            compared, fights, secrets.token_hex(3) if seed is None else seed, crew, progress
        )
    if simulation.variants:
        commands = {
            named: terminal.command_line("passado", "fight", str(encounter), "--seed", named)
            for variant in simulation.variants
            for named in (variant.seeds.typical, variant.seeds.best, variant.seeds.worst)
        }
        _report(simulation, commands, as_json)
        if out:
            page.write(out, page.render(simulation, commands))
            terminal.warn(f"Wrote {out}")
    if simulation.interrupted or simulation.fault:
        done = simulation.variants[0].fights if simulation.variants else 0
        terminal.warn(f"Stopped after {done:,} of {fights:,} fights.")
        raise PassadoError(simulation.fault) if simulation.fault else typer.Exit(INTERRUPTED)


def _crew(workers: int | None, scheduler: str | None) -> "Workers":
    from passado.simulation.cluster import Cluster
    from passado.simulation.workers import Workers

    if scheduler is None:
        return Workers(workers)
    if workers is not None:
        raise PassadoError("Give --workers or --scheduler, not both: a cluster has its own workers.")
    return Cluster(scheduler)


@contextmanager
def _progress(fights: int) -> Iterator[Callable[[int], None]]:
    if not sys.stderr.isatty():
        yield lambda done: None
        return
    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TimeRemainingColumn

    columns = (
        "Fighting",
        BarColumn(),
        MofNCompleteColumn(),
        TimeRemainingColumn(),
        "Ctrl-C shows what is done",
    )
    # It has no thread of its own to draw it, since that would keep the workers from being forked.
    with Progress(
        *columns, console=Console(stderr=True), auto_refresh=False, transient=True, redirect_stdout=False
    ) as bar:
        task, drawn = bar.add_task("", total=fights), time.monotonic()

        def show(done: int) -> None:
            nonlocal drawn
            bar.update(task, completed=done)
            if time.monotonic() - drawn > _REDRAW_SECONDS:
                drawn = time.monotonic()
                bar.refresh()

        yield show


def _report(simulation: "Simulation", commands: dict[str, str], as_json: bool) -> None:
    import msgspec

    from passado.simulation import tables

    first = simulation.variants[0]
    if as_json:
        run = {"seed": simulation.seed, "party": simulation.party, "interrupted": simulation.interrupted}
        compared = {"variants": simulation.variants} if first.variant else {}
        terminal.say_json(run | msgspec.to_builtins(first) | compared)
        return
    console = terminal.console()
    for index, part in enumerate(tables.tell(simulation, commands)):
        if index:
            terminal.say()
        if isinstance(part, str):
            terminal.say(part)
        else:
            console.print(terminal.table(*part))
