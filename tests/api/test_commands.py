import json
import os
import re
import subprocess
import sys

import pytest


def bodies(path):
    return [json.loads(line)["body"] for line in path.read_bytes().splitlines()]


@pytest.fixture
def duel(cli, examples, tmp_path):
    path = tmp_path / "duel.jsonl"
    return path, cli("fight", examples / "duel.toml", "--seed", 42, "--log", path, "--json").json


each_example = pytest.mark.parametrize(
    "name",
    [
        "ballroom",
        "brawl",
        "bridge",
        "bridge-map",
        "duel",
        "ford",
        "ford-map",
        "gunfight",
        "masters",
        "starter",
    ],
)


@each_example
def test_no_example_opens_with_a_warning(cli, examples, name):
    ran = cli("cards", examples / f"{name}.toml")
    assert (ran.code, ran.err) == (0, "") and "Notes" not in ran.out


@each_example
@pytest.mark.parametrize("seed", [["--seed", "42"], []], ids=["seeded", "sealed"])
def test_each_example_is_fought_stored_and_verified(cli, examples, name, seed):
    fought = cli("fight", examples / f"{name}.toml", *seed, "--json").json
    verdict = cli("verify", fought["fight"][:6], "--receipt", fought["receipt"], "--json").json
    assert verdict["ok"] and verdict["complete"]
    assert [(one["id"], one["status"]) for one in cli("list", "--json").json["fights"]] == [
        (fought["fight"], "closed")
    ]


def test_the_same_seed_gives_the_same_events_in_any_process_and_on_any_hash_seed(examples, tmp_path):
    logs = []
    for hash_seed in ("1", "2"):
        path = tmp_path / f"{hash_seed}.jsonl"
        command = [
            sys.executable,
            "-m",
            "passado",
            "fight",
            examples / "ford.toml",
            "--seed",
            "7",
            "--log",
            path,
        ]
        subprocess.run(
            command, env=os.environ | {"PYTHONHASHSEED": hash_seed}, check=True, capture_output=True
        )
        logs.append([body | {"at": None, "fight": None} for body in bodies(path)])
    assert logs[0] == logs[1]


def test_the_story_tells_every_attack_and_ends_with_the_state_and_receipt(cli, duel):
    path, fought = duel
    story = cli("replay", path).out
    for seq, body in enumerate(bodies(path), start=1):
        if body["type"] in ("attack_rolled", "defense_rolled"):
            assert re.search(rf"#{seq} .*: {body['roll']['total']} against {body['roll']['target']}", story)
    assert "\nExchange 1" in story
    assert story.endswith(f"Receipt: {fought['receipt']}\n")


def test_replay_shows_the_state_at_any_event(cli, duel):
    path, _ = duel
    left = {}
    for seq, body in enumerate(bodies(path), start=1):
        if body["type"] == "fighter_joined":
            left[body["fighter"]] = [body["sheet"]["hp"], body["sheet"]["st"]]
        elif body["type"] in ("injury_taken", "fatigue_spent"):
            left[body["fighter"]][0] -= body.get("injury", 0)
            left[body["fighter"]][1] -= body.get("fatigue", 0)
        elif seq % 20 != 1:
            continue
        shown = cli("replay", path, "--to", seq, "--json").json
        assert (shown["seq"], {one["id"]: [one["hp"], one["fatigue"]] for one in shown["fighters"]}) == (
            seq,
            left,
        )


@pytest.mark.parametrize("seq", [0, 99999])
def test_replay_to_no_such_event_is_bad_input(cli, duel, seq):
    ran = cli("replay", duel[0], "--to", seq)
    assert ran.code == 2
    assert "runs from 1 to" in ran.err


def test_replay_warns_of_an_altered_log_and_export_refuses_it(cli, duel):
    path, _ = duel
    path.write_bytes(path.read_bytes().replace(b'"name":"Brann"', b'"name":"Bran"'))
    replayed, exported = cli("replay", path), cli("export", path)
    assert (replayed.code, exported.code) == (1, 2)
    assert "altered" in replayed.err and "altered" in exported.err


def test_export_of_a_stored_fight_is_its_log_file(cli, duel):
    path, fought = duel
    assert cli("export", fought["fight"]).out == path.read_text("utf-8")


def test_the_same_seeded_command_can_be_run_again_but_another_fights_log_is_kept(
    cli, duel, examples, tmp_path
):
    path, fought = duel
    before = path.read_bytes()
    for store in ([], ["--store", tmp_path / "other.db"]):
        assert (
            cli("fight", examples / "duel.toml", "--seed", 42, "--log", path, "--json", *store).json == fought
        )
        assert cli("verify", fought["fight"], *store).code == 0
    assert cli("fight", examples / "duel.toml", "--seed", 43, "--log", path).code == 2
    assert path.read_bytes() == before
    assert len(cli("list", "--json").json["fights"]) == 1


@pytest.mark.parametrize("name", ["nosuchfight", "missing.jsonl"])
def test_a_log_that_is_nowhere_is_bad_input(cli, name):
    ran = cli("verify", name)
    assert ran.code == 2
    assert name in ran.err


def test_a_fight_needs_two_sides(cli, examples, tmp_path):
    (tmp_path / "one.toml").write_text((examples / "duel.toml").read_text().replace("Challengers", "Wardens"))
    ran = cli("fight", tmp_path / "one.toml")
    assert ran.code == 2
    assert "two sides" in ran.err


def test_hostile_names_stay_text_in_the_terminal(cli, examples, tmp_path):
    text = (examples / "duel.toml").read_text().replace('"Brann"', r'"[bold]B\u001b[2J :smile:"')
    (tmp_path / "odd.toml").write_text(text.replace("A matter of honor", r"\u001b]0;title\u0007"))
    for ran in (
        cli("fight", tmp_path / "odd.toml", "--seed", 1),
        cli("odds", tmp_path / "odd.toml", "bold", "ys"),
    ):
        assert r"[bold]B\x1b[2J :smile:" in ran.out
        assert "\x1b" not in ran.out
    assert "\x1b" not in cli("list").out


def test_new_writes_an_encounter_that_fights_and_never_overwrites(cli, tmp_path):
    path = tmp_path / "mine.toml"
    assert cli("new", path).code == cli("fight", path).code == 0
    path.write_text("mine")
    assert cli("new", path, "--example", "ford").code == 2
    assert path.read_text() == "mine"


@pytest.mark.parametrize(
    "command", [["verify"], ["export"], ["replay"], ["rolls", "--json"]], ids=lambda words: words[0]
)
def test_a_reader_who_leaves_early_is_taken_for_neither_a_pass_nor_a_failed_check(duel, command):
    reading, writing = os.pipe()
    os.close(reading)
    with open(writing, "wb") as pipe:
        ran = subprocess.run(
            [sys.executable, "-m", "passado", *command, duel[0]], stdout=pipe, stderr=subprocess.PIPE
        )
    assert (ran.returncode, ran.stderr) == (141, b"")


def test_a_command_runs_with_standard_output_closed(duel):
    closing = ["sh", "-c", '"$@" >&-', "sh"]
    ran = subprocess.run([*closing, sys.executable, "-m", "passado", "replay", duel[0]], capture_output=True)
    assert (ran.returncode, ran.stderr) == (0, b"")


def test_export_and_report_print_one_object_when_asked_for_json(cli, duel, tmp_path):
    path, page = duel[0], tmp_path / "duel.html"
    records = [json.loads(line) for line in path.read_bytes().splitlines()]
    assert cli("export", path, "--json").json == {"records": records}
    assert cli("report", path, "--out", page, "--json").json == cli("verify", path, "--json").json
    assert page.read_text("utf-8").lower().startswith("<!doctype html")
    refused = cli("report", path, "--json")
    assert (refused.code, refused.out) == (2, "") and "--out" in refused.err


def test_verifying_the_file_of_one_fight_imports_no_store_campaign_or_encounter_reader(duel):
    script = "import sys, passado; assert passado.verify(sys.argv[1]).complete; print(*sys.modules)"
    loaded = subprocess.check_output([sys.executable, "-c", script, duel[0]], text=True).split()
    assert "passado_core.decide" in loaded
    assert [name for name in loaded if re.search("stores|sqlite|campaign|pydantic", name)] == []
