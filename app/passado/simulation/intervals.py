"""How far a count of fights can be trusted. Every interval is at 95%."""

from functools import lru_cache
from math import sqrt

from msgspec import Struct

_Z = 1.959964


class Estimate(Struct, frozen=True):
    value: float
    low: float
    high: float

    @property
    def is_clear(self) -> bool:
        """For a difference: whether luck alone is unlikely to have made it."""
        return self.low > 0 or self.high < 0


@lru_cache(maxsize=256)  # most of a crowd's fates have the same few counts
def share(count: int, fights: int) -> Estimate:
    """Wilson's interval, which stays honest when the count is none or all."""
    middle = (count + _Z**2 / 2) / (fights + _Z**2)
    reach = _Z * sqrt(count * (fights - count) / fights + _Z**2 / 4) / (fights + _Z**2)
    return Estimate(
        count / fights, middle - reach if count else 0.0, middle + reach if count < fights else 1.0
    )


def paired_change(gained: int, lost: int, fights: int) -> Estimate:
    """Agresti and Min's interval. Of pairs fought on the same dice, only those that end differently count."""
    value, padded = (gained - lost) / fights, fights + 2
    middle = (gained - lost) / padded
    reach = _Z * sqrt(gained + lost + 1 - (gained - lost) ** 2 / padded) / padded
    return Estimate(value, max(-1.0, min(value, middle - reach)), min(1.0, max(value, middle + reach)))


def mean(total: int, squares: int, fights: int) -> Estimate:
    """From the sum of the values and the sum of their squares."""
    value = total / fights
    reach = _Z * sqrt((squares * fights - total**2) / max(fights - 1, 1)) / fights
    return Estimate(value, value - reach, value + reach)


def percent(chance: float) -> str:
    """Never rounds something that happened to 0%, nor something that did not always happen to 100%."""
    if 0 < chance < 0.001:
        return "<0.1%"
    return ">99.9%" if 0.999 < chance < 1 else f"{chance:.1%}"


def percent_range(estimate: Estimate) -> str:
    return f"{percent(estimate.low)} to {percent(estimate.high)}"


def signed(value: float) -> str:
    return f"{round(value, 1) + 0.0:+.1f}"  # adding 0.0 turns -0.0 into 0.0


def points(change: float) -> str:
    return signed(100 * change)


def points_range(change: Estimate) -> str:
    return f"{points(change.low)} to {points(change.high)}"
