import random

import pytest

from passado.simulation import intervals


def test_a_share_has_wilsons_interval():
    # Worked by hand from z = 1.96: (50 + 1.92 ± 1.96 × sqrt(25 + 0.96)) / 103.84.
    found = intervals.share(50, 100)
    assert (found.value, found.low, found.high) == pytest.approx((0.5, 0.4038, 0.5962), abs=1e-4)


def test_what_never_happened_in_a_few_fights_is_not_called_impossible():
    found = intervals.share(0, 10)
    assert (found.low, found.high) == (0, pytest.approx(3.8415 / 13.8415, abs=1e-4))
    assert intervals.share(10, 10).high == 1


def test_a_paired_interval_holds_the_true_change_nineteen_times_in_twenty():
    rng, held = random.Random(1), 0
    for _ in range(1000):
        pairs = rng.choices(["gained", "lost", "same"], [0.15, 0.05, 0.8], k=200)
        change = intervals.paired_change(pairs.count("gained"), pairs.count("lost"), 200)
        held += change.low <= 0.1 <= change.high
    assert 930 <= held <= 970


def test_a_mean_is_within_about_two_standard_errors():
    values = [2, 4, 4, 4, 5, 5, 7, 9]  # their variance is 32/7
    found = intervals.mean(sum(values), sum(value**2 for value in values), 8)
    assert (found.value, found.high) == pytest.approx((5, 5 + 1.96 * (32 / 7 / 8) ** 0.5), abs=1e-3)


def test_a_rare_thing_is_never_rounded_to_never_or_always():
    shown = [intervals.percent(chance) for chance in (0, 0.0001, 0.5, 0.9999, 1)]
    assert shown == ["0.0%", "<0.1%", "50.0%", ">99.9%", "100.0%"]
    assert intervals.points(-0.0001) == "+0.0"
