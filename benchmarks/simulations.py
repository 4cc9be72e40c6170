"""Simulating. Every figure includes the tallying and the summary."""

import os
import subprocess
import sys
from collections.abc import Iterator
from functools import partial

import workloads
from measuring import Bench, Result, Target, Unavailable, rate

from passado.simulation import running
from passado.simulation.varying import Variant
from passado.simulation.workers import Workers, cores
from passado_core.encounter import Encounter

# A child's peak starts from its parent's size, so a small process stands between.
_PEAK = (
    "import resource, subprocess, sys; subprocess.run(sys.argv[1:], check=True, stdout=subprocess.DEVNULL); "
    "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
)


def events_a_second(encounter: Encounter, fights: int, workers: int = 1) -> float:
    """Starting and stopping the workers counts too."""

    def work() -> int:
        with Workers(workers) as crew:
            simulation = running.simulate([Variant("", encounter)], fights, "bench", crew)
        if simulation.interrupted:
            raise KeyboardInterrupt
        return simulation.variants[0].events

    return rate(work)


def simulate(bench: Bench) -> Iterator[Result]:
    import d20

    def roll() -> int:
        rolls = bench.size(40_000)
        for _ in range(rolls):
            d20.roll("3d6")
        return rolls

    for name, fights in (("ford", 60), ("duel", 300)):
        ours = partial(events_a_second, workloads.example(name), bench.size(fights))
        rounds = bench.interleave(ours, partial(rate, roll))
        yield Result(
            f"Simulate on one core, {name}", "d20 rolling 3d6", "events/s", Target("at least", 2.5), rounds
        )


def workers(bench: Bench) -> Iterator[Result]:
    if cores() < 2:
        raise Unavailable("there is only one core")
    ford = partial(events_a_second, workloads.example("ford"), bench.size(1000))
    spent = []

    def by_two() -> float:
        before = os.times()
        events = ford(2)
        after = os.times()
        spent.append((sum(after[2:4]) - sum(before[2:4]), after.elapsed - before.elapsed))
        return events

    # Virtual cores slow each other by an amount that drifts. That moves the first ratio, and not the second.
    rounds = bench.longer(3).interleave(by_two, partial(ford, 1), warm=False)
    yield Result("Simulate with two workers", "one worker", "events/s", Target("at least", 1.6), rounds)
    if sys.platform != "win32":  # which does not count children's time
        yield Result(
            "Those workers' processor time", "the time that passed", "s", Target("at least", 1.9), spent
        )


def crowd(bench: Bench) -> Iterator[Result]:
    hundreds, ford = workloads.crowd(), workloads.example("ford")
    rounds = bench.longer(3).interleave(
        lambda: 1e6 / events_a_second(hundreds, bench.size(2)),
        lambda: 1e6 / events_a_second(ford, bench.size(60)),
        warm=False,
    )
    yield Result("Simulate 100 against 100", "the ford", "µs an event", Target("at most", 2), rounds)


def memory(bench: Bench) -> Iterator[Result]:
    if sys.platform == "win32":
        raise Unavailable("Windows has no getrusage")

    def peak(fights: int) -> float:
        """Of the largest process, parent or worker."""
        command = [sys.executable, "-m", "passado", "simulate", workloads.EXAMPLES / "duel.toml"]
        command += ["-n", str(fights), "--seed", "bench", "--workers", "2", "--json"]
        size = int(subprocess.check_output([sys.executable, "-c", _PEAK, *command]))
        return size / (2**20 if sys.platform == "darwin" else 2**10)

    few = 150 if bench.quick else 1000
    rounds = [(peak(10 * few), peak(few))]  # memory does not drift, so one round will do
    yield Result(f"Peak memory, {10 * few:,} duels", f"{few:,} duels", "MB", Target("at most", 1.1), rounds)
