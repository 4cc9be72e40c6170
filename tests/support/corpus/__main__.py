"""Writes or supplements a release's folder, or shows which branches of the rules the corpora reach."""

import argparse
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import coverage

from support.corpus import archive
from support.releases import ROOT, extracted, run_under
from support.trials import PINNED, corpus_tests


def show_coverage(releases, folder):
    print(*map(archive.summary, releases), sep="\n")
    measure = coverage.Coverage(None, branch=True, config_file=False, include=[str(one) for one in PINNED])
    with measure.collect():
        for release in releases:
            (folder / release.name).mkdir()
            for test in corpus_tests(archive.read(release), folder / release.name):
                test.run()
    measure.report(sorted(map(str, PINNED)), show_missing=True, skip_empty=True, precision=1)


def main():
    parser = argparse.ArgumentParser(prog="scripts/corpus", description=__doc__)
    commands = parser.add_subparsers(dest="command", required=True)
    covering = commands.add_parser("coverage", help="list the branches that no corpus reaches")
    covering.add_argument("releases", nargs="*", type=Path, help="their folders; by default, all")
    for name, module, help in (
        ("freeze", "freezing", "write all that is kept of a release, with the code of its commit"),
        ("supplement", "supplementing", "add the logs that pin what its corpus misses, with the same code"),
    ):
        writing = commands.add_parser(name, help=help)
        writing.set_defaults(module=f"support.corpus.{module}")
        writing.add_argument("commit")
        writing.add_argument("folder", type=Path, help="the release's, in tests/released")
    given = parser.parse_args()
    if given.command == "coverage":
        with TemporaryDirectory() as folder:
            return show_coverage(given.releases or archive.releases(), Path(folder))
    with extracted(given.commit) as release:
        return run_under(release, ROOT / "tests", given.module, given.folder.resolve())


if __name__ == "__main__":
    sys.exit(main())
