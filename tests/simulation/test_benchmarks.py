import runpy
import subprocess
import sys

import pytest


@pytest.fixture
def benchmarks(examples):
    return examples.parent / "benchmarks"


def test_the_two_sides_take_turns_to_go_first_and_the_warm_up_is_thrown_away(benchmarks, tmp_path):
    bench = runpy.run_path(benchmarks / "measuring.py")["Bench"](tmp_path, rounds=2, quick=False)
    clock = iter(range(6))
    assert bench.interleave(lambda: next(clock), lambda: next(clock)) == [(2, 3), (5, 4)]


def test_a_target_is_judged_by_the_median_ratio(benchmarks):
    measuring = runpy.run_path(benchmarks / "measuring.py")
    rounds = [(1, 1), (30, 10), (900, 100)]
    verdicts = [
        measuring["Result"]("", "", "", measuring["Target"](*target), rounds).is_met
        for target in (("at least", 3), ("at least", 4), ("at most", 3), ("at most", 2))
    ]
    assert verdicts == [True, False, True, False]


def test_measures_can_be_run_by_name(benchmarks):
    for peer in ("d20", "eventsourcing", "orjson"):
        pytest.importorskip(peer, reason="the bench extra is not installed")
    command = [sys.executable, benchmarks / "run.py", "--quick", "sqlite", "verify"]
    lines = subprocess.run(command, check=True, capture_output=True, text=True).stdout.splitlines()
    assert [line.split(" | ")[0] for line in lines[-3:]] == [
        "| Durable answers on SQLite, ford",
        "| Durable answers on SQLite, duel",
        "| Load and verify in full",
    ]
