import io
import sys
from dataclasses import dataclass
from pathlib import Path

import msgspec
import pytest
from hypothesis import settings

from passado.cli import main

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(autouse=True)
def own_store(tmp_path, monkeypatch):
    """No test touches the user's fights."""
    monkeypatch.setenv("PASSADO_STORE", str(tmp_path / "fights.db"))


@pytest.fixture(scope="session")
def examples():
    return Path(__file__).parent.parent / "examples"


@dataclass
class Ran:
    code: int
    out: str
    err: str

    @property
    def json(self):
        return msgspec.json.decode(self.out)


@pytest.fixture
def cli(capsys, monkeypatch):
    """Runs `passado` in this process: cli("verify", path, "--json").json"""

    def run(*arguments, stdin=""):
        data = stdin if isinstance(stdin, bytes) else stdin.encode()
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data), encoding="utf-8"))
        capsys.readouterr()
        code = 0
        try:
            main([str(argument) for argument in arguments])
        except SystemExit as stopped:
            code = stopped.code or 0
        return Ran(code, *capsys.readouterr())

    return run
