"""The standalone verifier in docs/proof.md, as a reader would save and run it."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

from passado import open_fight, parse_encounter, verify
from passado_events import types as ev
from passado_events.logfile import parse_log
from passado_replay.log import Log
from support.forging import as_bytes, first, rehash, rows_of
from support.logs import random_log
from support.table import brann, orc

DOCS = Path(__file__).parents[2] / "docs"
(SCRIPT,) = re.findall(r"```python\n(.*?)```", (DOCS / "proof.md").read_text("utf-8"), re.DOTALL)


@pytest.fixture
def check(tmp_path):
    def run(rows, *receipt):
        (tmp_path / "log").write_bytes(as_bytes(rows))
        # -I -S: the standard library, and nothing that is installed.
        command = [sys.executable, "-I", "-S", "-c", SCRIPT, tmp_path / "log", *map(str, receipt)]
        ran = subprocess.run(command, capture_output=True, text=True, timeout=60)
        assert (ran.returncode == 0) == ran.stdout.startswith("OK")
        return ran.stdout + ran.stderr

    return run


@pytest.fixture(scope="module")
def log():
    """Sealed, with a phrase, a secret clock, a typed roll and an open roll."""
    fighters = [brann(dice="table", instinctive=True), orc(instinctive=True)]
    encounter = parse_encounter({"surprise": "none", "fighter": fighters})
    with open_fight(encounter, phrases=["été \u2028 🎲\n"], store=":memory:") as fight:
        for option in ("begin", "attack"):
            fight.answer(fight.questions()[0].id, option)
        fight.enter_dice(fight.questions()[0].id, [6, 5, 5])
        fight.rule({"kind": "roll", "dice": 100})
        fight.rule({"kind": "roll", "dice": 3})
        fight.abandon()
        return fight.log()


def test_it_is_under_80_lines():
    assert len(SCRIPT.splitlines()) < 80


def test_it_passes_a_closed_an_open_and_a_redacted_log_and_counts_what_it_could_not_check(check, log):
    assert f"1 typed, 0 waiting, 0 hidden\nReceipt: {log.receipt}" in check(rows_of(log), log.receipt)
    unclosed = log.up_to(len(log) - 1)
    assert "1 typed, 1 waiting, 0 hidden" in check(rows_of(unclosed))
    assert "1 typed, 0 waiting, 3 hidden" in check(rows_of(unclosed.seen_by("spectator")), unclosed.receipt)


@pytest.mark.parametrize("number", range(6))
def test_it_passes_random_fights_in_any_view(check, number):
    whole = random_log(number, finish=True, answers=40)
    for seen in (whole, whole.up_to(len(whole) - 1).seen_by("f0")):
        assert check(rows_of(seen), seen.receipt).startswith("OK")


def test_it_follows_the_keys_into_a_second_chain(check):
    encounter = parse_encounter({"fighter": [brann(), orc()], "rules": {"engagement": False}})
    with open_fight(encounter, store=":memory:") as fight:
        for _ in range(4100):
            fight.rule({"kind": "roll", "dice": 1})
        fight.abandon()
        log = fight.log()
    rows = rows_of(log)
    assert any(isinstance(event, ev.ChainExtended) for event in log.events) and check(rows).startswith("OK")
    extended = first(rows, "chain_extended")
    extended["body"]["anchor"] = "00" * 32
    assert check(rehash(rows, extended["seq"] - 1)).startswith(f"FAILED at record {extended['seq'] + 1}")


def turn_a_die(roll):
    roll["faces"][0] = roll["faces"][0] % 6 + 1
    roll["total"] = sum(roll["faces"])


@pytest.mark.parametrize(
    ("kind", "forge"),
    [
        ("free_rolled", lambda body: turn_a_die(body["roll"])),
        ("clock_set", lambda body: turn_a_die(body["roll"])),
        ("attack_rolled", lambda body: turn_a_die(body["roll"])),
        ("free_rolled", lambda body: body["roll"].update(total=101)),
        ("free_rolled", lambda body: body["roll"].update(n=2)),
        ("free_rolled", lambda body: body["roll"].update(key="00" * 32)),
        ("free_rolled", lambda body: body["roll"].update(source="entered")),
        ("free_rolled", lambda body: body["roll"].update(source="seed")),
    ],
)
def test_it_and_passado_catch_forged_dice_at_the_same_record(check, log, kind, forge):
    rows = rows_of(log)
    forged = first(rows, kind)
    forge(forged["body"])
    assert check(rows).startswith(f"FAILED at record {forged['seq']}: the chain")
    assert check(rehash(rows)).startswith(f"FAILED at record {forged['seq']}:")
    assert verify(Log(parse_log(as_bytes(rows)).records)).checks.dice.seq == forged["seq"]


def test_it_catches_a_dropped_record_another_seed_and_another_phrase(check, log):
    rows = rows_of(log)
    assert check(rows[:4] + rows[5:]).startswith("FAILED at record 5")
    for kind, change in (("seed_revealed", {"seed": "00" * 32}), ("phrase_added", {"phrase": "other"})):
        rows = rows_of(log)
        first(rows, kind)["body"] |= change
        assert check(rehash(rows)).startswith("FAILED")


def test_only_a_receipt_catches_a_cut_tail_or_a_careful_rewrite(check, log):
    rewritten = rows_of(log)
    first(rewritten, "ruling_made")["body"]["reason"] = "an afterthought"
    for rows in (rows_of(log)[:-3], rehash(rewritten)):
        assert check(rows).startswith("OK") and "receipt does not match" in check(rows, log.receipt)


def test_the_explanation_in_the_docs_is_a_real_one(cli, examples, tmp_path):
    (excerpt,) = re.findall(r"```text\n(.*?)```", (DOCS / "disputes.md").read_text("utf-8"), re.DOTALL)
    cli("fight", examples / "duel.toml", "--seed", 1, "--log", tmp_path / "duel.jsonl")
    assert " ".join(excerpt.split()) in " ".join(cli("explain", tmp_path / "duel.jsonl", 70).out.split())
