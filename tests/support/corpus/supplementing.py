"""Adds to a corpus the logs and refusals that pin what it misses. It runs under that release's code."""

import argparse
import random
from pathlib import Path
from tempfile import TemporaryDirectory, mkdtemp
from unittest.mock import patch

from msgspec.structs import replace

from passado_events.stores import open_store
from support import witnesses
from support.corpus import archive, brawls, campaigns, checks, drills
from support.corpus.choosing import cover, is_refused
from support.corpus.scenes import scenes
from support.corpus.sickbeds import sickbeds
from support.corpus.sieve import Sieve, every_change
from support.mutation import rule_tests
from support.random_play import seeds_from
from support.table import ScriptedDice
from support.trials import PINNED, Tracer, corpus_tests

AT_RANDOM = {brawls.brawl: 300, brawls.march: 400, campaigns.random_campaign: 150}


def tested():
    return [replace(one, name=f"more-{one.name}") for one in scenes(rule_tests())]


def drilled(store):
    with patch.object(ScriptedDice, "throw", drills.throw):
        return [
            *(replace(one, name=f"drill-{one.name}") for one in scenes(drills.drills())),
            *sickbeds(store),
        ]


def at_random(store):
    # Witnesses are no part of the rules, and the checkout's stand-ins for them may not fit the release.
    with seeds_from(random.Random("more")), patch.object(witnesses, "come_or_go"):
        return [
            play(f"more-{play.__name__}-{n}", store) for play, many in AT_RANDOM.items() for n in range(many)
        ]


def candidates(entries, known, folder):
    """The tests of new logs and of positions. A paused fight is left out, since it is slow to play on."""
    closed = [confirmed(entry, folder) for entry in entries if entry and entry.closed]
    digests = {test.arguments["entry"].digest for test in known}
    return [
        one for one in tests_of([closed], folder) if one.slow or one.arguments["entry"].digest not in digests
    ]


def confirmed(entry, folder):
    for position in entry.positions:
        with checks.at(entry, entry.unpack(folder), position) as fight:
            position.refused = [one for one in position.refused if is_refused(fight, one)]
            if fight.receipt.seq != position.seq:
                position.refused = []
    return replace(entry, positions=[one for one in entry.positions if one.refused])


def tests_of(corpora, folder):
    tests = [test for entries in corpora for test in corpus_tests(entries, Path(mkdtemp(dir=folder)))]
    return sorted(tests, key=lambda test: (test.slow, test.arguments["entry"].records))


def branches(tests):
    tracer, pinned = Tracer(), set(map(str, PINNED))
    return [{arc for arc in tracer.run(test.run) if arc[0] in pinned} for test in tests]


def with_new_branches(tests, known):
    old = Tracer().run(lambda: [test.run() for test in known])
    shown = {number: arcs - old for number, arcs in enumerate(branches(tests))}
    return [tests[number] for number in cover(shown, lambda number: tests[number].arguments["entry"].records)]


def entries_of(tests):
    """Each with only the positions that those tests stand on."""
    kept = {}
    for test in tests:
        entry, position = test.arguments["entry"], test.arguments.get("position")
        positions = kept.setdefault(entry.name, replace(entry, positions=[])).positions
        if position and position not in positions:
            positions.append(position)
    return [kept[name] for name in sorted(kept)]


def main():
    parser = argparse.ArgumentParser(prog="scripts/corpus supplement COMMIT", description=__doc__)
    parser.add_argument("release", type=Path, help="its folder in tests/released")
    release = parser.parse_args().release
    if release not in archive.releases():
        parser.error(f"{release} is not the folder of a release")
    if archive.has_supplement(release):
        parser.error(f"{release} has a supplement, and a release's files are never made again")
    with TemporaryDirectory() as name, open_store(":memory:") as store:
        folder = Path(name)
        known = tests_of(map(archive.read, archive.releases()), folder)
        new = candidates([*tested(), *drilled(store), *at_random(store)], known, folder)
        kept = with_new_branches(new, known)
        changes, sieve = every_change(), Sieve()
        for tests, staggered in ((known, False), (list(kept), False), (new, False), (new, True)):
            noticed = sieve.sift(tests, changes, staggered=staggered)
            changes = [one for one in changes if one not in noticed]
            kept += noticed.values() if tests is new else ()
        archive.write(release, entries_of(kept), archive.SUPPLEMENT)
    print("# Still not noticed:", *changes, archive.summary(release), sep="\n")


if __name__ == "__main__":
    main()
