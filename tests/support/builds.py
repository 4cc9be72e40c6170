"""Plays the same seeded fights under plain and compiled rules, and compares their logs: FOLDER HOW-MANY"""

import os
import random
import subprocess
import sys
from hashlib import sha256
from itertools import islice
from pathlib import Path
from unittest import mock

from freezegun import freeze_time

from passado import fights, open_fight
from passado_core import decide
from support.random_play import play, random_encounter

EXAMPLES = [
    one for one in sorted((Path(__file__).parents[2] / "examples").glob("*.toml")) if one.stem != "our-table"
]


def log_of(number):
    """Examples by orders, and random encounters with random answers, typed dice, rulings and undos."""
    rng, seed = random.Random(number), str(number)
    by_orders = number % 4 == 0
    encounter = rng.choice(EXAMPLES) if by_orders else random_encounter(rng, most=6, typed=True)
    with open_fight(encounter, seed=seed, by_orders=by_orders, store=":memory:") as fight:
        if not by_orders:
            list(islice(play(fight, rng, meddling=0.1), 150))
        return fight.log().to_jsonl()


def write(count):
    print("plain" if decide.__file__.endswith(".py") else "compiled")
    with (
        freeze_time("2026-01-01"),
        mock.patch.object(fights, "new_id", lambda: "0" * 16),
    ):
        for number in range(count):
            print(sha256(log_of(number)).hexdigest())


def compare(folder, count):
    command, path = (
        [sys.executable, "-c", f"from support.builds import write; write({count})"],
        os.environ["PYTHONPATH"],
    )
    both = [
        subprocess.Popen(command, env=os.environ | {"PYTHONPATH": one}, stdout=subprocess.PIPE, text=True)
        for one in (path, os.pathsep.join([folder, path]))
    ]
    plain, compiled = (one.communicate()[0].split() for one in both)
    if any(one.returncode for one in both) or (plain.pop(0), compiled.pop(0)) != ("plain", "compiled"):
        sys.exit("The fights could not be played under both builds.")
    if differing := [n for n, pair in enumerate(zip(plain, compiled, strict=True)) if len(set(pair)) > 1]:
        sys.exit(f"The builds wrote different logs for these fights: {differing}")
    print(f"Both builds wrote the same bytes for {len(plain):,} fights.")


if __name__ == "__main__":
    compare(sys.argv[1], int(sys.argv[2]))
