import pytest

from passado_events import types as ev
from support.table import blade, brann, duel, logs, orc


def armor_met(victim, sixths, die, **settings):
    fight = duel(brann(skills={"Broadsword": 20}, weapons=[blade("1d cr")]), victim, **settings)
    fight.attack("brann", 10, bypass=sixths).take("orc", f"brann armor {die}, brann damage 1")
    return fight.latest(ev.DamageApplied).dr


@logs("bypass", "bypass-plate")
def test_each_sixth_costs_2_and_a_plate_harness_2_more():
    def cost(armor, bypass):
        return duel(brann(), orc(armor=armor)).attack("brann", 6, bypass=bypass).to_hit[1]

    assert [cost("scale", sixths) for sixths in (1, 2, 3)] == [{"bypass": -2}, {"bypass": -4}, {"bypass": -6}]
    assert cost("plate", 1) == {"bypass": -2, "bypass-plate": -2}
    assert cost("heavy plate", 3) == {"bypass": -6, "bypass-plate": -2}
    assert cost("half plate", 1) == {"bypass": -2}
    assert duel(brann(), orc(armor="plate")).attack("brann", 6, location="leg").to_hit[1] == {"location": -2}


@pytest.mark.parametrize("sixths", [-1, 4])
def test_he_buys_at_most_three_sixths(sixths):
    assert "from 0 to 3 sixths" in duel().refusal("brann", "attack", bypass=sixths)


@pytest.mark.parametrize(("bypass", "die", "dr"), [(1, 1, 2), (1, 2, 5), (3, 3, 2), (3, 4, 5)])
def test_a_roll_within_the_sixths_bought_halves_dr_5_to_2(bypass, die, dr):
    assert armor_met(orc(armor={"dr": 5}), bypass, die) == dr


@pytest.mark.parametrize(
    ("coverage", "bypass", "die", "dr"),
    [(4, 0, 2, 0), (4, 0, 3, 5), (4, 1, 3, 0), (4, 1, 4, 5), (5, 0, 1, 0), (5, 0, 2, 5), (1, 3, 6, 0)],
)
def test_partial_armor_is_missed_altogether_or_counts_whole(coverage, bypass, die, dr):
    assert armor_met(orc(armor={"dr": 5, "coverage": coverage}), bypass, die) == dr


def test_only_worn_armor_is_bypassed():
    hide = {"natural_dr": 4, "traits": ["Toughness 2"]}
    assert armor_met(orc(armor={"dr": 4}, **hide), 1, 1) == 8
    fight = duel(brann(), orc(**hide)).attack("brann", 10, bypass=1).take("orc", "brann damage 1")
    assert fight.latest(ev.DamageApplied).dr == 6


def test_no_die_is_rolled_for_a_blow_that_does_not_land():
    fight = duel(brann(), orc(armor="scale")).attack("brann", 12, bypass=1).parry("orc", 10)
    assert (fight.outcome, fight.all(ev.ArmorRolled)) == ("defended", [])


def test_with_bypass_off_none_is_bought_but_partial_armor_is_still_partial():
    assert "without bypassing armor" in duel(bypass=False).refusal("brann", "attack", bypass=1)
    assert armor_met(orc(armor={"dr": 5, "coverage": 3}), 0, 3, bypass=False) == 0
