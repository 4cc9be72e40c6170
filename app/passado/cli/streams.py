"""The command's standard streams, made to behave alike on every system."""

import errno
import io
import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TextIO

from passado import terminal
from passado_events.errors import PassadoError
from passado_events.files import advice

_READER_LEFT = 141  # as a shell reports SIGPIPE
_CANNOT_WRITE = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG, errno.EIO, errno.EBADF)


def prepare() -> None:
    """Files and pipes get UTF-8, where Windows would give them its old code page."""
    if sys.stdout is None:  # it was closed before we started
        sys.stdout = open(os.devnull, "w")  # noqa: SIM115
    if sys.stderr is None:  # or `print` would put our warnings among the output
        sys.stderr = open(os.devnull, "w")  # noqa: SIM115
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding=None if stream.isatty() else "utf-8", errors="backslashreplace")


def complain(text: str) -> None:
    """The exit code must say what went wrong even when this cannot."""
    try:
        terminal.warn(text)
        sys.stderr.flush()
    except OSError:
        _give_up(sys.stderr)


def _give_up(stream: TextIO) -> None:
    """Or Python would try again as it exits, and change the exit code."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())


@contextmanager
def minded() -> Iterator[None]:
    """If output is lost, Python, Typer and Rich all exit 1, which here says that a check failed."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (OSError, SystemExit) as stop:
        error = stop if isinstance(stop, OSError) else stop.__context__
        if not isinstance(error, OSError) or error.filename:
            raise
        left = error.errno == errno.EPIPE or (sys.platform == "win32" and error.errno == errno.EINVAL)
        if not (left or (error is stop and error.errno in _CANNOT_WRITE)):
            raise
        _give_up(sys.stdout)
        if left:
            sys.exit(_READER_LEFT)
        raise PassadoError(f"Cannot write the output: {advice(error)}") from None
