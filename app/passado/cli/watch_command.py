"""`passado watch`"""

import sys
from collections.abc import Iterable
from contextlib import suppress
from typing import TYPE_CHECKING, Annotated
from urllib.parse import quote

import typer

from passado import terminal
from passado.cli.arguments import StoreName
from passado_events.errors import PassadoError
from passado_events.text import printable

if TYPE_CHECKING:
    from passado.service.streams.items import Item


def command(
    fight: Annotated[
        str, typer.Argument(metavar="FIGHT", help="A stored fight's id, or its URL: .../v1/fights/ID.")
    ],
    server: Annotated[
        str | None, typer.Option(metavar="URL", help="The server that has the fight with that id.")
    ] = None,
    token: Annotated[
        str | None, typer.Option(envvar="PASSADO_TOKEN", help="With a server: a token of the fight.")
    ] = None,
    reader: Annotated[
        str | None,
        typer.Option("--as", metavar="READER", help="With a store: gm, a fighter, or by default spectator."),
    ] = None,
    after: Annotated[int, typer.Option(metavar="SEQ", min=0, help="Start after this record.")] = 0,
    store: StoreName = None,
) -> None:
    """Follow a fight as it is played, until it closes."""
    from passado import storage
    from passado.service.streams import following

    url = f"{server.rstrip('/')}/v1/fights/{quote(fight, safe='')}" if server else fight
    with suppress(KeyboardInterrupt):
        if not server and "://" not in url:
            with storage.using(store) as connected:
                found = storage.find_stored(connected, fight, or_file=False)
                _show(following.from_store(connected, found, reader or "spectator", after))
            return
        if not token or not (token.isascii() and token.isprintable()):
            raise PassadoError(
                "A server's feed needs one of the fight's tokens, in PASSADO_TOKEN or --token."
            )
        if reader:
            raise PassadoError("With a server the token decides what is seen, so leave out --as.")
        url = url.rstrip("/").removesuffix("/feed")
        _show(following.from_server(url, token.strip(), after, terminal.warn))


def _show(batches: "Iterable[list[Item]]") -> None:
    from passado.service.streams.items import lines
    from passado.terminal.story_layout import lay_out

    console, second = terminal.console(), 0
    for items in batches:
        if items and items[0].seq == 1:
            console.print(printable(items[0].text), style="bold underline")
        for line in lines(items):
            if line.heading:
                terminal.say()
                console.print(printable(line.text), style="bold")
            else:
                when = f"{line.second}s" if line.second != second else ""
                terminal.say(lay_out(when, line.seq, line.text, (4, 5)))
            second = 0 if line.heading else line.second
        sys.stdout.flush()
