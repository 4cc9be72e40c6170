import json
import tomllib

import jsonschema_rs
import pytest

from passado_events.stores import open_store
from support.serving import DUEL, FORD, serving


@pytest.fixture
def fought(cli, examples, tmp_path):
    log = tmp_path / "duel.jsonl"
    return cli("fight", examples / "duel.toml", "--log", log, "--json").json["fight"], log


@pytest.fixture(params=["sqlite", "postgres"])
def other(request, tmp_path):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else tmp_path / "other.db"


def test_a_paused_fight_goes_on_in_another_store_with_its_tokens(cli, store, other):
    with serving(store) as server:
        table = server.open(FORD, deadline=3600)
        table.play(most=3)
        assert cli("copy", table.id[:8], "--to", other).code == 0
        earlier = len(table.log())
        table.call("PUT", "/deadline", json={"seconds": None})
        table.play(most=3)
        log, asked = table.log(), table.questions()
    (copied,) = cli("copy", "--all", "--to", other, "--json").json["copied"]
    assert (copied["records"], copied["added"], copied["note"]) == (len(log), len(log) - earlier, None)
    with serving(other) as server:
        table = table.at(server)
        assert (table.log(), table.questions()) == (log, asked)
        table.play(most=3)
        table.do("/abandon")
        assert table.get("/verify", "brann")["complete"]
    assert "further on" in cli("copy", table.id, "--to", other).out


def test_an_unrevealed_seed_never_reaches_a_log_file(cli, store, tmp_path):
    with serving(store) as server:
        table = server.open(FORD)
        table.play(most=5)
        seed = server.host.store.seed(table.id).hex()
        assert "cannot go on" in cli("copy", table.id, "--to", f"{tmp_path}/logs/").out
        file = tmp_path / "logs" / f"{table.id}.jsonl"
        assert seed not in file.read_text() and cli("verify", file).code == 0
        assert "not played" in cli("copy", file, "--to", tmp_path / "other.db").out
        table.do("/abandon")
    assert "brought up to date" in cli("copy", table.id, "--to", file).out
    assert seed in file.read_text()


def test_a_log_comes_back_from_a_store_byte_for_byte(cli, fought, other, tmp_path):
    fight, log = fought
    assert cli("copy", log, "--to", other).code == 0
    assert "nothing new" in cli("copy", log, "--to", other).out
    cli("copy", fight, "--store", other, "--to", tmp_path / "back.jsonl")
    assert (tmp_path / "back.jsonl").read_bytes() == log.read_bytes()


def test_a_log_that_fails_its_checks_is_not_copied_and_the_rest_are(cli, fought, tmp_path):
    fight, log = fought
    forged = tmp_path / "forged.jsonl"
    forged.write_bytes(log.read_bytes().replace(b'"st":12', b'"st":18'))
    ran = cli("copy", forged, log, "--to", tmp_path / "other.db")
    assert ran.code == 1 and "Record 2" in ran.err
    assert cli("verify", fight, "--store", tmp_path / "other.db").code == 0


def test_a_copy_that_went_another_way_is_left_alone(cli, store, tmp_path):
    other = tmp_path / "other.db"
    with serving(store) as server:
        table = server.open(DUEL)
        cli("copy", table.id, "--to", other)
        table.do("/phrases", phrase="here")
        table.play(most=2)
    with serving(other) as server:
        table.at(server).do("/phrases", phrase="there")
        count = len(table.at(server).log())
    ran = cli("copy", table.id, "--to", other)
    assert ran.code == 2 and f"another way at record {count}" in ran.err
    with open_store(other) as kept:
        assert kept.head(table.id) == count


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (["copy", "--to", "x.db"], "--all"),
        (["copy", "a", "b", "--to", "x.jsonl"], "holds one fight"),
        (["copy", "nothing", "--to", "x.db"], "no fight"),
        (["watch", "http://127.0.0.1:1/v1/fights/x"], "PASSADO_TOKEN"),
    ],
)
def test_bad_input_is_explained(cli, arguments, words, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    ran = cli(*arguments)
    assert ran.code == 2 and words in ran.err and not list(tmp_path.glob("x.*"))


def test_the_schemas_accept_real_logs_and_encounters_and_refuse_wrong_ones(cli, fought):
    both = cli("schema").json
    assert both["events"] == cli("schema", "events").json
    events, encounter = (jsonschema_rs.validator_for(both[name]) for name in ("events", "encounter"))
    for line in fought[1].read_text().splitlines():
        events.validate(json.loads(line)["body"])
    encounter.validate(tomllib.loads(FORD))
    assert not events.is_valid({"type": "undo_made", "by": "gm"})
    assert not encounter.is_valid({"fighter": [{"name": "Brann"}]})
