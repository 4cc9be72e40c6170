"""Every example in the docs runs: each page's blocks in order, in a folder that holds a copy of examples/."""

import os
import re
import shutil
import subprocess
import sys
import tomllib
from pathlib import Path
from typing import get_args

import pytest

from passado import parse_encounter
from passado.cli.commands import COMMANDS
from passado_events.types import AnyEvent
from passado_projections.story.voice import TELLERS
from support.effort import many

ROOT = Path(__file__).parents[2]
MANUAL = sorted((ROOT / "docs").glob("*.md"))
PAGES = [*sorted(ROOT.glob("*.md")), *MANUAL]
BLOCK = re.compile(r"^```(\w*)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
each_page = pytest.mark.parametrize("page", PAGES, ids=lambda page: page.relative_to(ROOT).as_posix())


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def shortened(script):
    """Without the hundreds of fights that a simulation plays, and the thousand of `--impact`."""
    return re.sub(r"(passado simulate .*-n) \d+", r"\1 4", script).replace(" --impact", "")


@each_page
def test_every_example_runs(page, tmp_path, shell_path):
    shutil.copytree(ROOT / "examples", tmp_path / "examples")
    for language, code in BLOCK.findall(text_of(page)):
        if language == "toml":
            tomllib.loads(code) if code.startswith("# part") else parse_encounter(code, folder=tmp_path)
        elif language in ("sh", "python") and not code.startswith("#!"):
            script = code.replace("scripts/run", "passado").replace("scripts/test", ":")
            script = many(shortened(script), script)
            command = ["bash", "-euc", script] if language == "sh" else [sys.executable, "-c", code]
            ran = subprocess.run(
                command,
                cwd=tmp_path,
                env=os.environ | {"PATH": shell_path},
                stdin=subprocess.DEVNULL,
                capture_output=True,
                text=True,
                timeout=300,
            )
            assert ran.returncode == 0, f"{code}\n{ran.stderr}"


@each_page
def test_every_link_leads_somewhere(page):
    for target in re.findall(r"\]\((?!https?:)([^)]+)\)", BLOCK.sub("", text_of(page))):
        name, _, anchor = target.partition("#")
        linked = page.parent / name if name else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text("utf-8"), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", one.lower()).replace(" ", "-") for one in headings], (
                target
            )


@each_page
def test_no_page_holds_the_marks_of_a_merge(page):
    assert not re.search(r"^(<{7}|>{7}) ", text_of(page), re.MULTILINE)


def test_the_readme_and_the_contents_list_every_page():
    readme, contents = text_of("README.md"), text_of("docs/README.md")
    assert [page.name for page in MANUAL if f"(docs/{page.name})" not in readme] == []
    assert [page.name for page in MANUAL if f"({page.name})" not in contents] == ["README.md"]


def test_the_contents_list_every_command():
    assert [name for name in COMMANDS if f"`{name}`" not in text_of("docs/README.md")] == []


def test_the_readmes_fight_and_its_explanation_are_real_ones(cli, examples, tmp_path):
    excerpts = [code for language, code in BLOCK.findall(text_of("README.md")) if language == "text"]
    log = tmp_path / "duel.jsonl"
    printed = cli("fight", examples / "duel.toml", "--seed", 42, "--log", log), cli("explain", log, 66)
    for excerpt, whole in zip(excerpts, printed, strict=True):
        for piece in excerpt.split("...\n"):
            assert " ".join(piece.split()) in " ".join(whole.out.split())


def test_every_event_type_is_documented_and_can_be_told():
    page = text_of("docs/log.md")
    assert [kind for kind in get_args(AnyEvent) if f"`{kind.__struct_config__.tag}`" not in page] == []
    assert set(TELLERS) == set(get_args(AnyEvent))
