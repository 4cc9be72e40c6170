"""A release's folder, and how its corpus is kept: one line of JSON a fight or campaign, compressed."""

import gzip
import hmac
import json
import lzma
import re
from functools import lru_cache
from hashlib import sha256
from pathlib import Path

from msgspec import Struct
from msgspec.json import decode, encode

RELEASED = Path(__file__).resolve().parents[2] / "released"
FIGHTS = "corpus.jsonl"
SUPPLEMENT = "supplement.jsonl"  # more of the corpus, if the release has any
STORE = "corpus.db"  # the sealed fights that are paused, since only a store holds their seeds
CHAIN = 4096  # keys

_KEY_NUMBER = re.compile(r'"key":"#(\d+)"')


class Refusal(Struct, omit_defaults=True):
    method: str  # of Fight, or of Campaign
    arguments: list
    by: str | None
    error: str
    message: str  # for whoever reads a failure; wording may change
    keywords: dict = {}


class Position(Struct):
    """What the release listed and refused when the log had `seq` records."""

    seq: int
    listed: dict  # empty if it was not noted
    refused: list[Refusal]


class Entry(Struct, omit_defaults=True):
    """Salts, hashes and the keys of dice do not compress, so they are worked out again from the seed."""

    name: str
    seed: str
    sealed: bool
    closed: bool
    receipt: str
    digest: str  # of the log as the release wrote it, which vouches for what is worked out
    bodies: list[str]
    hidden: dict[str, list[int]]  # by reader, the records kept back before the seed was revealed, if known
    positions: list[Position]
    signature: str | None = None  # the host's, on the last record
    fights: "list[Entry] | None" = None  # if it is a campaign

    def lines(self):
        seed, previous, lines = bytes.fromhex(self.seed), bytes(32), []
        for seq, kept in enumerate(self.bodies, 1):
            body = _KEY_NUMBER.sub(lambda found: f'"key":"{key_of(seed, int(found[1]))}"', kept)
            salt = hmac.digest(seed, b"salt:%d" % seq, "sha256")[:16]
            previous = sha256(previous + sha256(salt + body.encode()).digest()).digest()
            lines.append(f'{{"seq":{seq},"body":{body},"salt":"{salt.hex()}","hash":"{previous.hex()}"}}\n')
        if self.signature:
            lines[-1] = f'{lines[-1][:-2]},"signature":"{self.signature}"}}\n'
        assert sha256("".join(lines).encode()).hexdigest() == self.digest, f"{self.name} was altered"
        return lines + [line for fight in self.fights or () for line in fight.lines()]

    def unpack(self, folder):
        path = folder / f"{self.name}.jsonl"
        path.write_bytes("".join(self.lines()).encode())
        return path

    def events(self):
        return [json.loads(body) for one in (self, *(self.fights or ())) for body in one.bodies]

    @property
    def records(self):
        return len(self.bodies) + sum(fight.records for fight in self.fights or ())


def key_of(seed, n):
    """Of the nth open roll of a sealed log."""
    chain, place = divmod(n - 1, CHAIN)
    return _chain(seed, chain)[-1 - place].hex()


@lru_cache(maxsize=4)
def _chain(seed, number):
    keys = [hmac.digest(seed, b"chain:%d" % number, "sha256")]
    while len(keys) < CHAIN:
        keys.append(sha256(keys[-1]).digest())
    return keys


def releases():
    return sorted(path.parent for path in RELEASED.glob("*/logs.json"))


def contents(release, name):
    """Of one of a release's files, which may be kept compressed."""
    for suffix, expand in ((".xz", lzma.decompress), (".gz", gzip.decompress)):
        if (path := release / (name.removesuffix(suffix) + suffix)).exists():
            return expand(path.read_bytes())
    return (release / name).read_bytes()


def unpacked(release, name, folder):
    path = folder / name.removesuffix(".gz")
    path.write_bytes(contents(release, name))
    return path


def keep(release, name, data):
    (release / f"{name}.xz").write_bytes(lzma.compress(data, preset=9 | lzma.PRESET_EXTREME))


def read(release):
    names = [FIGHTS, SUPPLEMENT] if has_supplement(release) else [FIGHTS]
    return [decode(line, type=Entry) for name in names for line in contents(release, name).splitlines()]


def has_supplement(release):
    return (release / f"{SUPPLEMENT}.xz").exists()


def write(release, entries, name=FIGHTS):
    keep(release, name, b"".join(encode(entry) + b"\n" for entry in entries))


def logs(release):
    """By file name, what is known of each exported log."""
    return json.loads(contents(release, "logs.json"))


def surface(release):
    return contents(release, "surface.txt").decode()


def summary(release):
    entries = read(release)
    fights = [one for one in entries if one.fights is None]
    positions = [position for one in entries for position in one.positions]
    size = sum(path.stat().st_size for path in release.iterdir() if path.is_file())
    return (
        f"{release.name}: {len(fights):,} fights, {sum(one.sealed for one in fights)} of them sealed and "
        f"{sum(not one.closed for one in fights)} paused; {len(entries) - len(fights)} campaigns; "
        f"{sum(one.records for one in entries):,} records; {len(positions)} positions, with "
        f"{sum(len(one.refused) for one in positions)} refused commands; a folder of {size / 1e6:.2f} MB."
    )
