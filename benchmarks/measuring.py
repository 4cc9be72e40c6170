"""Taking turns. A machine's speed drifts, so only the ratio within a round means anything."""

import gc
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import median
from time import perf_counter
from typing import Literal, NamedTuple, Self


class Unavailable(Exception):
    """This machine cannot take the measure."""


class Target(NamedTuple):
    bound: Literal["at least", "at most"]
    ratio: float

    def is_met_by(self, ratio: float) -> bool:
        return ratio >= self.ratio if self.bound == "at least" else ratio <= self.ratio


@dataclass(frozen=True)
class Result:
    what: str
    against: str
    unit: str
    target: Target
    rounds: list[tuple[float, float]]  # ours, and what it is compared with

    @property
    def ratios(self) -> list[float]:
        return [ours / theirs for ours, theirs in self.rounds]

    @property
    def is_met(self) -> bool:
        return self.target.is_met_by(median(self.ratios))


@dataclass(frozen=True)
class Bench:
    folder: Path
    rounds: int
    quick: bool

    def size(self, full: int) -> int:
        return max(1, full // 10) if self.quick else full

    def longer(self, times: int) -> Self:
        """With that many times the rounds, unless quick, for a measure whose rounds are short or unsteady."""
        return self if self.quick else replace(self, rounds=times * self.rounds)

    def interleave(
        self, ours: Callable[[], float], theirs: Callable[[], float], *, warm: bool = True
    ) -> list[tuple[float, float]]:
        """Each goes first in turn, after one round that is thrown away."""
        rounds = []
        for number in range(-warm, self.rounds):
            if number % 2:
                other = theirs()
                rounds.append((ours(), other))
            else:
                rounds.append((ours(), theirs()))
        return rounds[warm:]


def seconds(work: Callable[[], object]) -> float:
    gc.collect()
    started = perf_counter()
    work()
    return perf_counter() - started


def rate(work: Callable[[], int]) -> float:
    """How many a second. `work` returns how many it did."""
    done: list[int] = []
    taken = seconds(lambda: done.append(work()))
    return done[0] / taken
