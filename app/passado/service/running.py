"""Serving the application on a socket, and stopping cleanly."""

import gc
import signal
import socket
import sys
from collections.abc import Callable
from contextlib import suppress

import uvicorn
from litestar import Litestar

from passado.service.logs import log
from passado_events.errors import PassadoError

_BACKLOG = 4096
_GRACE_SECONDS = 5
_DEAD_PEER_MS = 60_000


def listen(host: str, port: int) -> socket.socket:
    listener = None
    try:
        family, kind, protocol, _, address = socket.getaddrinfo(host, port, type=socket.SOCK_STREAM)[0]
        listener = socket.socket(family, kind, protocol)
        if sys.platform != "win32":  # on Windows, this option would let two servers take one port
            listener.setsockopt(socket.SOL_SOCKET, socket.SO_REUSEADDR, 1)
        if hasattr(socket, "TCP_USER_TIMEOUT"):  # frees the socket of a dropped reader who never wakes
            listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_USER_TIMEOUT, _DEAD_PEER_MS)
        listener.bind(address)
        listener.listen(_BACKLOG)
    except (OSError, UnicodeError) as error:
        if listener:
            listener.close()
        cause = getattr(error, "strerror", None) or error
        raise PassadoError(
            f"Cannot listen on {host}, port {port}: {cause}. Choose another with --host or --port."
        ) from None
    return listener


class Server(uvicorn.Server):
    def __init__(self, app: Litestar, ready: Callable[[], None] = lambda: None) -> None:
        config = uvicorn.Config(
            app,
            lifespan="on",
            ws="none",
            log_config=None,
            access_log=False,
            server_header=False,
            backlog=_BACKLOG,
            timeout_keep_alive=65,
            timeout_graceful_shutdown=_GRACE_SECONDS,
        )
        super().__init__(config)
        self._app, self._ready = app, ready

    async def startup(self, sockets: list[socket.socket] | None = None) -> None:
        await super().startup(sockets)
        if self.started:
            gc.freeze()  # or each full collection walks all of Litestar, and holds up every feed
            gc.set_threshold(5_000)  # and one walks every open feed, so they are made rare
            self._ready()

    async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
        self._app.state.host.feeds.end_all()
        await super().shutdown(sockets)


def run(app: Litestar, listener: socket.socket, ready: Callable[[], None]) -> None:
    """Serves until SIGTERM or Ctrl-C. Requests under way are finished first."""
    _allow_many_sockets()
    # The loop gives up the interpreter at each write, and would wait 5 ms for a busy thread to give it back.
    sys.setswitchinterval(0.0005)
    server = Server(app, ready)
    for stop in (signal.SIGINT, signal.SIGTERM):  # uvicorn raises the signal again once it has stopped
        signal.signal(stop, lambda *_: setattr(server, "should_exit", True))
    server.run([listener])
    log.info("stopped")


def _allow_many_sockets() -> None:
    with suppress(ImportError, ValueError, OSError):
        import resource

        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = 10_240 if hard == resource.RLIM_INFINITY else hard
        resource.setrlimit(resource.RLIMIT_NOFILE, (max(soft, wanted), hard))
