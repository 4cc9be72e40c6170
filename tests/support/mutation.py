"""Makes one small change at a time to the rules, and lists the changes that no test notices."""

import argparse
import ast
import random
import sys
from collections import Counter
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

import pytest

from support.corpus import archive
from support.mutants import Mutant, figures, mutants, variants
from support.trials import CORE, RULES, Test, Trials, corpus_tests

RULE_TESTS = Path(__file__).resolve().parents[1] / "rules"


def rule_tests():
    """Those that take no fixtures, as nearly all do. A plain call costs far less than pytest's."""
    tests = []

    class Collector:
        def pytest_runtestloop(self, session):
            for item in session.items:
                arguments = item.callspec.params if hasattr(item, "callspec") else {}
                module = ".".join(item.path.relative_to(RULE_TESTS.parent).with_suffix("").parts)
                if arguments.keys() >= set(item.fixturenames):
                    tests.append(Test(module, item.originalname, arguments))
            return True

    if pytest.main(["-qq", "-s", "--noconftest", "--assert=plain", str(RULE_TESTS)], [Collector()]):
        sys.exit("tests/rules could not be collected.")
    return tests


def try_file(path):
    """In a process of its own: how many of the file's mutants are killed, and which are not."""
    trials, changes, wanted = try_file.using
    trials.import_all_but(path)
    unchanged = Mutant(str(path), range(1, 10_000), ast.parse(path.read_bytes()), "")
    some = sorted(trials.reached_by(unchanged))[::20]
    assert trials.killer(unchanged, some) is None, f"{path.name} fails unchanged"
    killed, unnoticed, unreached = 0, [], []
    for mutant in mutants(path, changes):
        told = f"{path.relative_to(CORE)}:{mutant.told}"
        if (path, mutant.told) not in wanted:
            continue
        if not (reaching := trials.reached_by(mutant)):
            unreached.append(told)
        elif trials.killer(mutant, reaching) is None:
            unnoticed.append(told)
        else:
            killed += 1
    return killed, unnoticed, unreached


def survey(trials, paths, changes, sample, seed):
    """Prints what survives, and how many mutants were killed, unnoticed and unreached."""
    every = ((path, mutant) for path in paths for mutant in mutants(path, changes))
    wanted = [(path, mutant.told) for path, mutant in every if not sample or trials.reached_by(mutant)]
    if sample:
        print(f"# A sample of the {len(wanted)} that are reached")
        wanted = random.Random(seed).sample(wanted, min(sample, len(wanted)))
    try_file.using = trials, changes, set(wanted)  # inherited, since compiled code cannot be sent
    paths = sorted({path for path, _ in wanted})
    print("# Reached, and not noticed:", flush=True)
    score, unreached = Counter(), []
    with get_context("fork").Pool(maxtasksperchild=1) as pool:
        for killed, unnoticed, more in pool.imap(try_file, paths):
            score.update(killed=killed, unnoticed=len(unnoticed))
            unreached += more
            print(*(f"{told}\n" for told in unnoticed), sep="", end="", flush=True)
    print("# Never reached by a test:", *unreached or ["none"], sep="\n")
    print(f"# {score['killed']} killed, {score['unnoticed']} unnoticed, {len(unreached)} unreached")


def main():
    parser = argparse.ArgumentParser(prog="scripts/mutate", description=__doc__)
    parser.add_argument("files", nargs="*", type=lambda name: Path(name).resolve(), help="by default, all")
    parser.add_argument(
        "--released", action="store_true", help="change only figures, and test with the released corpora"
    )
    parser.add_argument("--only", metavar="VERSION", help="with --released: that release's corpus alone")
    parser.add_argument("--sample", type=int, metavar="N", help="try only N of the changes that tests reach")
    parser.add_argument("--seed", type=int, default=0, help="which sample to take")
    given = parser.parse_args()
    if not (releases := [one for one in archive.releases() if given.only in (None, one.name)]):
        parser.error(f"there is no release {given.only} in {archive.RELEASED}")
    if unknown := [str(path) for path in given.files if not (path.is_file() and path.is_relative_to(CORE))]:
        parser.error(f"not a file in {CORE}: {', '.join(unknown)}")
    with TemporaryDirectory() as folder:
        if given.released:
            trials = Trials([test for one in releases for test in released_tests(one, Path(folder))])
        else:
            trials = Trials(rule_tests())
        survey(
            trials, given.files or RULES, figures if given.released else variants, given.sample, given.seed
        )


def released_tests(release, folder):
    (folder / release.name).mkdir()
    return corpus_tests(archive.read(release), folder / release.name)


if __name__ == "__main__":
    main()
