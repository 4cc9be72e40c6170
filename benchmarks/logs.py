"""Writing, loading and verifying logs."""

import compileall
import subprocess
import sys
from collections.abc import Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path

import peers
import workloads
from measuring import Bench, Result, Target, Unavailable, rate, seconds

import passado
from passado.journal import Journal
from passado_events.records import plain_body
from passado_events.stores import Store, open_store


def sqlite(bench: Bench) -> Iterator[Result]:
    with (
        open_store(bench.folder / "ours.db") as store,
        closing(peers.on_sqlite(bench.folder / "theirs.db")) as peer,
    ):
        yield from _answers(bench.longer(7), "SQLite", store, peer, Target("at least", 1.1))


def postgres(bench: Bench) -> Iterator[Result]:
    sys.path.append(str(workloads.ROOT / "tests"))
    from support.postgres import Cluster, find_programs

    if (programs := find_programs()) is None:
        raise Unavailable("PostgreSQL is not installed")
    with (
        closing(Cluster(programs, fsync=True)) as cluster,
        open_store(cluster.new_database()) as store,
        closing(peers.on_postgres(cluster.new_database())) as peer,
    ):
        yield from _answers(bench.longer(3), "PostgreSQL", store, peer, Target("at least", 1.7))


def _answers(bench: Bench, where: str, store: Store, peer: peers.Fights, target: Target) -> Iterator[Result]:
    for name in ("ford", "duel"):
        scripts = list(workloads.scripts(name, bench.size(1000)))
        rounds = bench.interleave(partial(_we_answer, store, scripts), partial(_they_answer, peer, scripts))
        yield Result(f"Durable answers on {where}, {name}", "eventsourcing", "answers/s", target, rounds)


def _we_answer(store: Store, scripts: list[workloads.Script]) -> float:
    fights = [passado.Fight(workloads.open_sealed(store, one.encounter, one.seed)) for one in scripts]

    def answer() -> int:
        for fight, script in zip(fights, scripts, strict=True):
            for question, option, parameters, _ in script.answers:
                fight.answer(question, option, parameters)
            assert fight.closed
        return sum(len(script.answers) for script in scripts)

    return rate(answer)


def _they_answer(peer: peers.Fights, scripts: list[workloads.Script]) -> float:
    fights = [peer.open_fight() for _ in scripts]

    def answer() -> int:
        for fight, script in zip(fights, scripts, strict=True):
            for one in script.answers:
                peer.record(fight, one.bodies)
        return sum(len(script.answers) for script in scripts)

    return rate(answer)


def load(bench: Bench) -> Iterator[Result]:
    with _long_fight(bench, "load") as (store, fight, their_load):
        rounds = bench.longer(3).interleave(lambda: rate(lambda: _load(store, fight)), their_load)
    yield Result(
        "Load, check the chain and fold", "eventsourcing's load", "events/s", Target("at least", 5), rounds
    )


def verify(bench: Bench) -> Iterator[Result]:
    with _long_fight(bench, "verify") as (store, fight, their_load):
        rounds = bench.interleave(lambda: rate(lambda: _verify(store, fight)), their_load)
    yield Result(
        "Load and verify in full", "eventsourcing's load", "events/s", Target("at least", 1.6), rounds
    )


@contextmanager
def _long_fight(bench: Bench, name: str) -> Iterator[tuple[Store, str, partial[float]]]:
    with (
        open_store(bench.folder / f"{name}-ours.db") as store,
        closing(peers.on_sqlite(bench.folder / f"{name}-theirs.db")) as peer,
    ):
        fight, records = workloads.store_long_fight(store, bench.size(10_000))
        theirs = peer.open_fight()
        peer.record(theirs, map(plain_body, records))
        yield store, fight, partial(rate, lambda: peer.repository.get(theirs.id).events)


def _load(store: Store, fight: str) -> int:
    return Journal.load(store, fight).state.seq


def _verify(store: Store, fight: str) -> int:
    verdict = passado.verify(fight, store=store)
    assert verdict.complete, verdict.summary
    return verdict.records


def scaling(bench: Bench) -> Iterator[Result]:
    few, target = bench.size(10_000), Target("at most", 12)
    with open_store(bench.folder / "scaling.db") as store:
        fights = {events: workloads.store_long_fight(store, events)[0] for events in (few, 10 * few)}
        for what, work in {
            "Fight": workloads.long_fight,
            "Load": lambda events: _load(store, fights[events]),
            "Verify": lambda events: _verify(store, fights[events]),
        }.items():
            rounds = bench.interleave(
                partial(seconds, partial(work, 10 * few)), partial(seconds, partial(work, few)), warm=False
            )
            yield Result(f"{what} {10 * few:,} events", f"{few:,} events", "s", target, rounds)


def startup(bench: Bench) -> Iterator[Result]:
    log = bench.folder / "duel.jsonl"
    with open_store(":memory:") as store:
        fight = passado.Fight(workloads.open_sealed(store, workloads.example("duel"), bytes(32)))
        while not fight.closed:
            fight.answer(fight.questions()[0].id)
        log.write_bytes(fight.log().to_jsonl())

    for root in ("app", "core", "events", "projections", "replay"):
        compileall.compile_dir(workloads.ROOT / root, quiet=1)  # as pip does for the peers

    def timed(*arguments: str | Path) -> float:
        return seconds(lambda: subprocess.run([sys.executable, *arguments], check=True, capture_output=True))

    rounds = bench.longer(3).interleave(
        lambda: timed("-m", "passado", "verify", log),
        lambda: timed("-c", "import pydantic, msgspec, typer, rich.console"),
    )
    yield Result("`passado verify` on a duel", "importing its libraries", "s", Target("at most", 2), rounds)


def refusals(bench: Bench) -> Iterator[Result]:
    sys.path.append(str(workloads.ROOT / "tests"))
    from support.excess import EXCESSES

    def refuse(command: str, path: Path) -> None:
        ran = subprocess.run([sys.executable, "-m", "passado", command, path], capture_output=True)
        assert ran.returncode == 2, ran.stderr

    def slowest() -> float:
        taken = []
        for command, name, content, _ in EXCESSES.values():
            (bench.folder / name).write_bytes(content())
            taken.append(seconds(partial(refuse, command, bench.folder / name)))
        return max(taken)

    rounds = bench.interleave(slowest, lambda: 1.0, warm=False)
    yield Result("Slowest refusal of a file past a limit", "one second", "s", Target("at most", 1), rounds)
