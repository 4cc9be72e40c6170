"""The command under other shells, code pages and disks. What only Windows does is imitated."""

import csv
import errno
import json
import os
import subprocess
import sys
from pathlib import Path, PureWindowsPath

import pytest

from passado import terminal
from passado_events import files
from passado_events.stores import sqlite
from support.ports import free_port

NAME = "Ysolde d'Été 剣"
ENCOUNTER = """# Écrit à la main
[[fighter]]
name = "{}"
side = "Wardens"
st = 10
dx = 10
iq = 10
ht = 10
"""
ORC = "Orc\nST 12, DX 11, IQ 9, HT 12\n"


@pytest.fixture
def log(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    two = ENCOUNTER.format(NAME) + ENCOUNTER.format("Orc").replace("Wardens", "Raiders")
    Path("two.toml").write_text(two, "utf-8")
    assert cli("fight", "two.toml", "--seed", 1, "--log", "one.jsonl").code == 0
    return "one.jsonl"


def run(*arguments, env=None, **more):
    command = [sys.executable, "-m", "passado", *arguments]
    return subprocess.run(command, stderr=subprocess.PIPE, env=os.environ | (env or {}), **more)


def test_a_pipe_gets_utf_8_whatever_the_code_page(log):
    assert (
        NAME in run("replay", log, stdout=subprocess.PIPE, env={"PYTHONIOENCODING": "cp1252"}).stdout.decode()
    )


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no disk that is always full")
@pytest.mark.parametrize("command", ["verify", "export"])
def test_a_full_disk_is_not_a_failed_check(log, command):
    with open("/dev/full", "wb") as full:
        ran = run(command, log, stdout=full)
    assert ran.returncode == 2
    assert (
        ran.stderr.startswith(b"passado: Cannot write the output: the disk is full")
        and ran.stderr.count(b"\n") == 1
    )


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="there is no disk that is always full")
@pytest.mark.parametrize("wrong", ["nope", "--nope"])
def test_bad_input_exits_2_though_the_message_cannot_be_written(wrong):
    with open("/dev/full", "wb") as full:
        assert subprocess.run([sys.executable, "-m", "passado", "verify", wrong], stderr=full).returncode == 2


def test_a_dash_is_never_made_a_file_by_mistake(cli, log):
    for line in (
        f"export {log} --out", f"report {log} --out", f"rolls {log} --out", "import two.toml --out",
        "simulate two.toml --out", "campaign export any --out", "fight two.toml --log", "play two.toml --log",
        "new",
    ):  # fmt: skip
        ran = cli(*line.split(), "-")
        assert (ran.code, "standard output" in ran.err, os.path.exists("-")) == (2, True, False), line
    assert cli("export", log, "--out", "./-").code == 0 and Path("-").read_bytes() == Path(log).read_bytes()


def test_a_pattern_that_the_shell_left_is_expanded(cli, log):
    cli("fight", "two.toml", "--seed", 2, "--log", "two.jsonl")
    assert cli("rolls", "*.jsonl", "--json").json == cli("rolls", log, "two.jsonl", "--json").json
    assert cli("copy", "???.jsonl", "--to", "copies/").code == 0 and len(os.listdir("copies")) == 2
    Path("orc.txt").write_text(ORC)
    assert len(cli("import", "*.txt", "--json").json["fighters"]) == 1
    assert "Cannot read *.log" in cli("rolls", "*.log").err


def test_export_and_rolls_write_their_own_files_and_replace_no_other(cli, log):
    assert cli("export", log, "--out", "copy.jsonl").code == 0
    assert Path("copy.jsonl").read_bytes() == Path(log).read_bytes()
    for _ in range(2):
        assert cli("rolls", log, "--csv", "--out", "rolls.csv").code == 0
    with open("rolls.csv", encoding="utf-8-sig", newline="") as saved:
        assert list(csv.reader(saved)) == list(csv.reader(cli("rolls", log, "--csv").out.splitlines()))
    before = Path("two.toml").read_bytes()
    for command in ("export", "rolls"):
        assert "not overwritten" in cli(command, log, "--out", "two.toml").err
    assert Path("two.toml").read_bytes() == before


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_import_adds_to_an_encounter_however_it_was_saved(cli, tmp_path, encoding):
    path, old = tmp_path / "ford.toml", ENCOUNTER.format("Éloïse").replace("\n", "\r\n").rstrip()
    path.write_bytes(old.encode(encoding))
    assert cli("import", "--side", "Raiders", "--out", path, stdin=ORC).code == 0
    assert [one["name"] for one in cli("cards", path, "--json").json["fighters"]] == ["Éloïse", "Orc"]
    assert path.read_bytes().startswith(old.encode()) and b"\n" not in path.read_bytes().replace(b"\r\n", b"")


def test_import_makes_a_file_and_leaves_alone_what_is_not_an_encounter(cli, log):
    assert cli("import", "--out", "new.toml", stdin=ORC).code == 0
    assert Path("new.toml").read_text("utf-8") == cli("import", stdin=ORC).out
    before = Path(log).read_bytes()
    assert (
        "not overwritten" in cli("import", "--out", log, stdin=ORC).err and Path(log).read_bytes() == before
    )


def test_json_holds_nothing_that_acts_on_a_terminal(capsys):
    terminal.say_json({"reason": (text := "\x9b2J \u202e é \x1b")})
    printed = capsys.readouterr().out
    assert json.loads(printed) == {"reason": text} and r"\u009b2J \u202e é \u001b" in printed


@pytest.mark.parametrize(
    ("word", "quoted"),
    [
        (r"C:\Users\Zoë\fights.db", r"C:\Users\Zoë\fights.db"),
        (r"C:\Ann's games\a&b.db", '"C:\\Ann\'s games\\a&b.db"'),
        (r"\\nas\c$\Ann's.db", r"'\\nas\c$\Ann''s.db'"),
    ],
)
def test_a_command_to_paste_is_quoted_for_windows(monkeypatch, word, quoted):
    with monkeypatch.context() as patched:
        patched.setattr(sys, "platform", "win32")
        line = terminal.command_line("passado", "--store", word)
    assert line == f"passado --store {quoted}"


def test_a_file_held_open_on_windows_is_not_called_read_only():
    error = PermissionError(errno.EACCES, "Access is denied")
    assert "read-only" in files.advice(error)
    error.winerror = 32
    assert "another program has it open" in files.advice(error)


def test_a_store_on_a_share_has_no_host_in_its_address(monkeypatch):
    monkeypatch.setattr(sqlite, "_is_writable", lambda file: True)
    assert sqlite._address(PureWindowsPath(r"\\nas\games\a b.db")) == "file:////nas/games/a%20b.db?mode=rw"
    assert sqlite._address(PureWindowsPath(r"C:\a.db")) == "file:///C:/a.db?mode=rw"


@pytest.mark.parametrize(
    ("scheme", "settings", "cause"),
    [
        ("tls", {}, "Name your certificates"),
        ("tls", {"tls.ca-file": "no.pem", "tls.client.cert": "no.pem"}, "cannot use the certificates"),
        ("tcp", {"require-encryption": True}, "must be a tls:// address"),
    ],
)
def test_a_scheduler_that_does_not_suit_the_certificates_is_refused_before_there_is_a_client(
    cli, examples, monkeypatch, scheme, settings, cause
):
    """A client that was half made hangs as the process ends."""
    distributed, dask = pytest.importorskip("distributed"), pytest.importorskip("dask")
    monkeypatch.delattr(distributed, "Client")
    with dask.config.set({f"distributed.comm.{key}": value for key, value in settings.items()}):
        ran = cli("simulate", examples / "duel.toml", "--scheduler", f"{scheme}://127.0.0.1:{free_port()}")
    assert ran.code == 2 and cause in ran.err
