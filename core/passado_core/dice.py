"""Machine dice. Each roll is a function of a key, its number, the phrases and the witnesses' shares."""

from functools import lru_cache
from hashlib import sha256
from typing import Protocol

import msgspec

from passado_events import types as ev
from passado_events.hashing import Hmac, KeptHmac
from passado_events.rolls import Roll
from passado_projections.state import Transcript

CHAIN_LENGTH = 4096
_STRETCH = 64

# Bytes over 251 are skipped, so that each face is as likely as any other.
_FAIR = 252
_FACE = bytes(byte % 6 + 1 for byte in range(256))
_UNFAIR = bytes(range(_FAIR, 256))


def as_thrown(roll: Roll) -> Roll:
    """The dice alone, without what they were rolled against."""
    return Roll(roll.source, roll.total, roll.n, roll.key, roll.faces)


class Dice(Protocol):
    """Where machine dice come from. The counters are in the log, so a refused command uses none."""

    def throw(self, log: Transcript, count: int, secret: bool, fighter: str | None, purpose: str) -> Roll: ...

    def anchor(self, chain: int) -> str: ...

    def reveal(self) -> str: ...


def seed_from(text: str) -> bytes:
    return sha256(text.encode(errors="surrogateescape")).digest()


def cut(phrases: tuple[str, ...]) -> str:
    """After a cut by witnesses, their shares follow the phrases."""
    return sha256(msgspec.json.encode(phrases)).hexdigest()


@lru_cache(maxsize=64)
def _cut(phrases: tuple[str, ...]) -> bytes:
    return cut(phrases).encode()


_UNCUT = _cut(())


def faces(key: bytes, n: int, phrases: tuple[str, ...], count: int) -> tuple[int, ...]:
    return _faces(Hmac(key), n, _cut(phrases), count)


def _faces(hmac: Hmac, n: int, mixed: bytes, count: int) -> tuple[int, ...]:
    digest = hmac.of(b"roll:%d:0:%s" % (n, mixed))
    if count == 3 and digest[0] < _FAIR and digest[1] < _FAIR and digest[2] < _FAIR:  # most rolls, quickly
        return digest[0] % 6 + 1, digest[1] % 6 + 1, digest[2] % 6 + 1
    found, block = digest.translate(_FACE, _UNFAIR), 1
    while len(found) < count:
        found += hmac.of(b"roll:%d:%d:%s" % (n, block, mixed)).translate(_FACE, _UNFAIR)
        block += 1
    return tuple(found[:count])


class SeededDice:
    """Reproducible, and not secret."""

    def __init__(self, seed: bytes) -> None:
        self.seed = seed
        self._hmac = KeptHmac(seed)

    def scheme(self) -> ev.Seeded | ev.Sealed:
        return ev.Seeded(self.seed.hex())

    def throw(self, log: Transcript, count: int, secret: bool, fighter: str | None, purpose: str) -> Roll:
        n = log.seed_rolls + 1
        mixed = _cut(log.phrases + log.shares) if log.phrases or log.shares else _UNCUT
        shown = _faces(self._hmac, n, mixed, count)
        total = sum(face for face in shown)  # so written, it is compiled to a loop
        return Roll("seed", total, n, None, shown)

    def anchor(self, chain: int) -> str:
        return _key(self.seed, chain, 0).hex()

    def reveal(self) -> str:
        return self.seed.hex()


class SealedDice(SeededDice):
    """Open rolls publish the next key of a hash chain; secret ones wait for the seed."""

    def scheme(self) -> ev.Sealed:
        return ev.Sealed(sha256(self.seed).hexdigest(), self.anchor(0))

    def throw(self, log: Transcript, count: int, secret: bool, fighter: str | None, purpose: str) -> Roll:
        if secret:
            return super().throw(log, count, secret, fighter, purpose)
        n = log.chain_rolls + 1
        key = self.key(n)
        shown = faces(key, n, log.phrases + log.shares, count)
        return Roll("chain", sum(shown), n, key.hex(), shown)

    def key(self, n: int) -> bytes:
        chain, place = divmod(n - 1, CHAIN_LENGTH)
        return _key(self.seed, chain, place + 1)


def dice_for(scheme: ev.Seeded | ev.Sealed, seed: bytes) -> SeededDice:
    return SealedDice(seed) if isinstance(scheme, ev.Sealed) else SeededDice(seed)


def _key(seed: bytes, chain: int, place: int) -> bytes:
    stretch, step = divmod(CHAIN_LENGTH - place, _STRETCH)
    start = _waymarks(seed, chain)[32 * stretch : 32 * stretch + 32]
    return _walk(start)[32 * step : 32 * step + 32]


@lru_cache(maxsize=1024)
def _waymarks(seed: bytes, chain: int) -> bytes:
    """Every 64th key, from the last down to the anchor: 2 KB a fight, where a whole chain is 128."""
    marks = [Hmac(seed).of(b"chain:%d" % chain)]
    for _ in range(CHAIN_LENGTH // _STRETCH):
        key = marks[-1]
        for _ in range(_STRETCH):
            key = sha256(key).digest()
        marks.append(key)
    return b"".join(marks)


@lru_cache(maxsize=1024)
def _walk(key: bytes) -> bytes:
    """The keys from one waymark down to the next, end to end."""
    keys = [key]
    for _ in range(_STRETCH - 1):
        keys.append(sha256(keys[-1]).digest())
    return b"".join(keys)
