"""Writes all that is kept of a release. It runs under that release's code."""

import argparse
import random
import shutil
import sys
from pathlib import Path
from tempfile import TemporaryDirectory

import passado
from passado_events.stores import open_store
from support import postgres
from support.corpus import archive, brawls, campaigns, samples
from support.corpus.choosing import choose
from support.corpus.scenes import scenes
from support.mutation import rule_tests
from support.random_play import seeds_from
from support.surface import surface

BRAWLS, CAMPAIGNS = 800, 200
DIRECTED = (
    brawls.strictly_witnessed,
    brawls.outlasting_its_keys,
    campaigns.long_convalescence,
    campaigns.every_tech_level,
    campaigns.rare_misfortunes,
)


def at_random(store):
    yield from (brawls.brawl(f"brawl-{number}", store) for number in range(BRAWLS))
    yield from (campaigns.random_campaign(f"campaign-{number}", store) for number in range(CAMPAIGNS))


def write_corpus(release, folder):
    with open_store(":memory:") as store, seeds_from(random.Random("corpus")):
        scripted, others = list(scenes(rule_tests())), list(filter(None, at_random(store)))
        directed = [play(play.__name__.replace("_", "-"), store) for play in DIRECTED]
        kept = choose(scripted, directed, others, folder)
        paused = (one.receipt for one in kept if one.sealed and not one.closed)
        samples.copy(store, [passado.Receipt.parse(one).fight for one in paused], folder / archive.STORE)
    archive.write(release, kept)
    archive.keep(release, archive.STORE, samples.settled(folder / archive.STORE))
    print(f"Kept {len(kept):,} of {len(scripted) + len(directed) + len(others):,} logs.")


def main():
    parser = argparse.ArgumentParser(prog="scripts/corpus freeze COMMIT", description=__doc__)
    parser.add_argument("release", type=Path, help="its folder in tests/released")
    given = parser.parse_args()
    if given.release.exists():
        parser.error(f"{given.release} exists, and a release's files are never made again")
    if postgres.find_programs() is None:
        sys.exit("PostgreSQL is not installed, and a release keeps a dump of its store.")
    with TemporaryDirectory() as name:
        folder = Path(name)
        (release := folder / "release").mkdir()  # so that a failure leaves nothing half written
        samples.write(release, folder)
        archive.keep(release, "surface.txt", "".join(f"{line}\n" for line in surface()).encode())
        write_corpus(release, folder)
        shutil.copytree(release, given.release)
    print(archive.summary(given.release))


if __name__ == "__main__":
    main()
