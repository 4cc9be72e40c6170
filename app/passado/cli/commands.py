"""The list of subcommands. Each is the function `command` in a module of this package."""

import sys
from collections.abc import Sequence
from importlib import import_module

import typer

from passado import terminal
from passado.cli import streams
from passado_events.errors import PassadoError

# Name to help panel. Only the one being run is imported, which keeps start-up short.
COMMANDS = {
    "new": "Prepare",
    "import": "Prepare",
    "cards": "Prepare",
    "odds": "Prepare",
    "simulate": "Prepare",
    "fight": "Fight",
    "play": "Fight",
    "campaign": "Fight",
    "witness": "Fight",
    "list": "Fight",
    "replay": "Settle a dispute",
    "verify": "Settle a dispute",
    "explain": "Settle a dispute",
    "whatif": "Settle a dispute",
    "rolls": "Settle a dispute",
    "report": "Settle a dispute",
    "export": "Share",
    "copy": "Share",
    "serve": "Share",
    "watch": "Share",
    "schema": "Share",
}


def build(names: Sequence[str] = tuple(COMMANDS)) -> typer.Typer:
    app = typer.Typer(no_args_is_help=True, pretty_exceptions_enable=False)
    app.callback()(_passado)
    for name in names:
        module = import_module(f"passado.cli.{name}_command")
        if isinstance(module.command, typer.Typer):  # it has subcommands
            app.add_typer(module.command, name=name, rich_help_panel=COMMANDS[name])
        else:
            app.command(name, rich_help_panel=COMMANDS[name])(module.command)
    return app


def _show_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version
        from importlib.util import find_spec

        rules = find_spec("passado_core.decide")
        build = "plain Python" if rules is None or str(rules.origin).endswith(".py") else "compiled"
        terminal.say(f"passado {version('passado')} ({build})")
        raise typer.Exit


def _passado(
    version: bool = typer.Option(
        False,
        "--version",
        callback=_show_version,
        help="Show the version, and whether its rules are compiled.",
    ),
) -> None:
    """GURPS Third Edition combat, with every roll logged, explained and checkable."""


def run(arguments: Sequence[str]) -> None:
    streams.prepare()
    wanted = [name for name in arguments[:1] if name in COMMANDS]
    try:
        with streams.minded():
            build(wanted or tuple(COMMANDS))(list(arguments), prog_name="passado")
    except PassadoError as error:
        streams.complain(f"passado: {error}")
        sys.exit(2)
