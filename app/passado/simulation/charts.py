"""The geometry of the page's charts, in percent, so that they stretch while their text does not."""

from collections.abc import Iterable
from itertools import count
from math import ceil
from typing import NamedTuple

from passado.simulation.intervals import Estimate
from passado.simulation.summary import Seconds

_MOST_COLUMNS = 40


class Column(NamedTuple):
    x: float
    width: float
    height: float
    title: str
    is_usual: bool


class Histogram(NamedTuple):
    columns: list[Column]
    ticks: list[tuple[float, str]]
    median: float


def histogram(seconds: Seconds) -> Histogram:
    """The longest hundredth of the fights share the last column, so that one draw cannot flatten the rest."""
    fights = sum(number for _, number in seconds.counts)
    last, left = 0, fights
    for length, number in seconds.counts:
        last, left = length, left - number
        if left <= fights // 100:
            break
    span = _round_step((last + 1) / _MOST_COLUMNS)
    heights = [0] * (last // span + 1)
    for length, number in seconds.counts:
        heights[min(length, last) // span] += number
    width, columns = 100 / len(heights), []
    for place, number in enumerate(heights):
        low, high = place * span, (place + 1) * span - 1
        lengths = f"{low} or more" if left and high >= last else f"{low} to {high}" if span > 1 else str(low)
        is_usual = high >= seconds.usual[0] and low <= seconds.usual[1]
        title = f"{lengths} seconds: {number:,} of {fights:,} fights"
        columns.append(
            Column((place + 0.08) * width, 0.84 * width, 100 * number / max(heights), title, is_usual)
        )

    def x(length: int) -> float:
        return (length + 0.5) / span * width

    ticks = [(x(length), str(length)) for length in range(0, last + 1, _round_step(last / 6))]
    return Histogram(columns, ticks, x(seconds.median))


def reach(changes: Iterable[Estimate | None]) -> float:
    """How far each side of zero an axis must run to hold these changes of chance: a round number."""
    widest = max((max(-change.low, change.high) for change in changes if change), default=0)
    return max(ceil(widest * 10), 1) / 10


def _round_step(least: float) -> int:
    steps: Iterable[int] = (digit * 10**power for power in count() for digit in (1, 2, 5))
    return next(step for step in steps if step >= least)
