"""Installs from a wheel, an sdist and a git URL, outside the checkout: see `scripts/test-installs`."""

import json
import os
import re
import shutil
import subprocess
import sys
import urllib.request
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PYTHONS = os.environ.get("PASSADO_TEST_PYTHONS", "").split()
SERVER_SECONDS = 60


def run(*command, **options):
    ran = subprocess.run(command, capture_output=True, text=True, **options)
    assert ran.returncode == 0, ran.stderr[-2000:]
    return ran.stdout


@pytest.fixture(scope="module")
def sources(tmp_path_factory):
    """All three are of the last commit."""
    folder = tmp_path_factory.mktemp("built")
    run("git", "clone", "--quiet", ROOT, folder / "clone")
    run(sys.executable, "-m", "build", "--outdir", folder, folder / "clone")
    return {
        "wheel": next(folder.glob("*.whl")),
        "sdist": next(folder.glob("*.tar.gz")),
        "git": f"git+{ROOT.as_uri()}",
    }


@pytest.mark.skipif(not PYTHONS, reason="slow: run scripts/test-installs")
@pytest.mark.parametrize("source", ["wheel", "sdist", "git"])
@pytest.mark.parametrize("python", PYTHONS or ["python3"])
def test_an_installed_passado_fights_verifies_and_serves(python, source, sources, tmp_path):
    run(python, "-m", "venv", tmp_path / "venv")
    run(tmp_path / "venv/bin/pip", "install", "--quiet", sources[source])
    passado = tmp_path / "venv/bin/passado"
    run(passado, "new", "mine.toml", cwd=tmp_path)
    assert "Receipt:" in run(passado, "fight", "mine.toml", "--log", "mine.jsonl", cwd=tmp_path)
    assert json.loads(run(passado, "verify", "mine.jsonl", "--json", cwd=tmp_path))["complete"]
    run(passado, "report", "mine.jsonl", "--out", "report.html", cwd=tmp_path)
    run(passado, "simulate", "mine.toml", "-n", "20", "--out", "chances.html", cwd=tmp_path)

    command = ["timeout", str(SERVER_SECONDS), passado, "serve", "--port", "0"]
    with subprocess.Popen(
        command, cwd=tmp_path, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True
    ) as server:
        try:
            address, key = re.search(r"(http://127.0.0.1:\d+)/#key=(\S+)", server.stdout.readline()).groups()
            direct = urllib.request.build_opener(urllib.request.ProxyHandler({}))
            direct.addheaders = [("Authorization", f"Bearer {key}")]
            assert b"Ambush at the ford" in direct.open(f"{address}/v1/examples").read()
            assets = re.findall(
                r'(?:src|href)="(/[^"]+\.(?:js|css)[^"]*)"', direct.open(address).read().decode()
            )
            assert assets
            assert all(direct.open(address + asset).read() for asset in assets)
        finally:
            server.terminate()
    shutil.rmtree(tmp_path / "venv")
