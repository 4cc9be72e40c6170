"""A `passado` for shell scripts that is forked from a Python with its modules already loaded.

Starting up is most of what the manual's commands cost. The thorough tests start each one afresh."""

import json
import os
import socket
import socketserver
import subprocess
import sys
import traceback
from contextlib import contextmanager, suppress
from pathlib import Path
from tempfile import TemporaryDirectory

_COMMAND = """#!/bin/sh
exec "{python}" -IS "{folder}/call.py" "$@"
"""
_CALL = """
import json, os, socket, sys
with socket.socket(socket.AF_UNIX) as server:
    server.connect(os.path.join(os.path.dirname(__file__), "socket"))
    socket.send_fds(server, [b"."], [0, 1, 2])
    server.sendall(json.dumps([sys.argv[1:], os.getcwd(), dict(os.environ)]).encode() + b"\\n")
    sys.exit(int(server.recv(8)))
"""


@contextmanager
def warm_command():
    """Gives a folder to put first on the PATH."""
    with TemporaryDirectory() as folder:
        Path(folder, "call.py").write_text(_CALL)
        Path(folder, "passado").write_text(_COMMAND.format(python=sys.executable, folder=folder))
        Path(folder, "passado").chmod(0o755)
        command = [sys.executable, "-P", __file__, os.path.join(folder, "socket")]
        with subprocess.Popen(command, stdin=subprocess.DEVNULL, stdout=subprocess.PIPE) as server:
            try:
                assert server.stdout.readline() == b"ready\n"
                yield folder
            finally:
                server.terminate()


class _Server(socketserver.ForkingMixIn, socketserver.UnixStreamServer):
    parent = os.getppid()

    def service_actions(self):
        super().service_actions()
        if os.getppid() != self.parent:
            sys.exit()


class _Run(socketserver.StreamRequestHandler):
    def handle(self):
        from passado.cli import main

        for number, stream in enumerate(socket.recv_fds(self.request, 1, 3)[1]):
            os.dup2(stream, number)
        sys.stdin, sys.stdout, sys.stderr = map(open, range(3), "rww")
        arguments, folder, environment = json.loads(self.rfile.readline())
        os.chdir(folder)
        os.environ.clear()
        os.environ.update(environment)
        code = 0
        try:
            main(arguments)
        except SystemExit as stopped:
            code = stopped.code or 0
        except Exception:
            code = 1
            traceback.print_exc()
        with suppress(OSError):
            sys.stderr.flush()
            sys.stdout.flush()
        self.wfile.write(str(code).encode())


if __name__ == "__main__":
    from passado import fights, parse_encounter, sheets, storage, verifying  # noqa: F401
    from passado.cli import commands
    from passado.examples import texts
    from passado_replay import explain, report  # noqa: F401

    commands.build()
    parse_encounter(texts()["duel"])
    with _Server(sys.argv[1], _Run) as listening:
        print("ready", flush=True)
        listening.serve_forever()
