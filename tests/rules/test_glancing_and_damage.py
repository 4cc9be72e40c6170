import pytest

from passado_events import types as ev
from support.table import blade, brann, duel, landed, orc

STOUT = {"hp": 40}


def cutter(victim=None, **settings):
    """Brann cuts for 1d+3."""
    return duel(brann(weapons=[blade("1d+3 cut")]), victim or orc(armor={"dr": 1}), **settings)


def working(fight):
    applied = fight.latest(ev.DamageApplied)
    return fight.outcome, applied.damage, applied.dr, applied.injury


def test_an_attack_that_fails_by_1_glances_so_9_cutting_on_dr_1_is_injury_1():
    assert working(cutter().attack("brann", 15).take("orc", "brann damage 6")) == ("glancing", 4, 3, 1)


def test_an_attack_that_fails_by_2_misses():
    fight = cutter().attack("brann", 16)
    assert (fight.latest(ev.AttackRolled).result, fight.asked) == ("miss", ["orc maneuver"])


def test_a_glancing_attack_is_defended_with_nothing_to_beat():
    fight = cutter().attack("brann", 15).parry("orc", 12)
    assert (fight.latest(ev.DefenseRolled).to_beat, fight.outcome) == (0, "defended")


def test_a_defense_one_short_of_the_margin_makes_the_blow_glance():
    assert working(cutter().attack("brann", 11).parry("orc", 10, "brann damage 6")) == ("glancing", 4, 3, 1)
    assert working(cutter().attack("brann", 11).parry("orc", 11, "brann damage 2")) == ("hit", 5, 1, 6)


def test_two_glances_quarter_the_damage_and_multiply_dr_by_6():
    fight = duel(brann(weapons=[blade("1d+30 cr")]), orc(armor={"dr": 1})).attack("brann", 15)
    assert working(fight.parry("orc", 13, "brann damage 1")) == ("double_glancing", 7, 6, 1)


@pytest.mark.parametrize(("parry", "dodge"), [(13, 14), (15, 9), (13, 9)])
def test_of_two_defenses_the_better_result_counts(parry, dodge):
    fight = duel().choose("brann", "all-out-defense").attack("orc", 14).parry("brann", parry)
    assert working(fight.dodge("brann", dodge, "orc damage 3")) == ("glancing", 2, 0, 3)


@pytest.mark.parametrize("skill", [16, 20])
def test_a_natural_17_misses_and_never_glances(skill):
    fight = duel(brann(skills={"Broadsword": skill}), orc()).attack("brann", 17)
    assert (fight.latest(ev.AttackRolled).result, fight.asked) == ("miss", ["orc maneuver"])


@pytest.mark.parametrize(
    ("skill", "roll", "outcome"), [(15, 16, "glancing"), (16, 17, "hit"), (17, 18, "hit")]
)
def test_a_defense_of_17_or_18_never_glances(skill, roll, outcome):
    fight = cutter(orc(skills={"Dodge": skill}), critical_tables=False).attack("brann", 14)
    assert fight.dodge("orc", roll, "brann damage 1").outcome == outcome


def test_a_roll_of_5_glances_when_4_is_needed():
    assert cutter().attack("brann", 10).dodge("orc", 5, "brann damage 1").outcome == "glancing"


def test_with_glancing_off_a_miss_by_1_misses_and_a_defense_short_by_1_fails():
    assert cutter(glancing=False).attack("brann", 15).asked == ["orc maneuver"]
    assert cutter(glancing=False).attack("brann", 14).parry("orc", 13, "brann damage 1").outcome == "hit"


@pytest.mark.parametrize("glancing", [True, False])
@pytest.mark.parametrize(("mode", "location", "roll"), [(1, "head", 10), (1, "brain", 8), (2, "vitals", 12)])
def test_a_miss_by_1_that_hits_the_torso_lands_whole(mode, location, roll, glancing):
    fight = duel(brann(weapons=["thrusting broadsword"]), orc(), glancing=glancing)
    fight.attack("brann", roll, mode=mode, location=location).take("orc", "brann damage 1")
    attack = fight.latest(ev.AttackRolled)
    assert (attack.strayed, attack.to_beat, fight.outcome) == (True, 0, "hit")
    assert fight.latest(ev.InjuryTaken).location == "torso"


@pytest.mark.parametrize(
    ("mode", "location", "roll"), [(2, "head", 10), (1, "vitals", 12), (1, "leg", 13), (1, "eyes", 6)]
)
def test_any_other_aimed_miss_by_1_glances_where_it_was_aimed(mode, location, roll):
    fight = duel(brann(weapons=["thrusting broadsword"]), orc(natural_dr=1))
    fight.attack("brann", roll, mode=mode, location=location).take("orc", "brann damage 1")
    assert (fight.outcome, fight.latest(ev.DamageApplied).location) == ("glancing", location)


def test_a_stray_blow_may_still_be_made_to_glance_and_never_comes_of_a_17():
    fight = duel().attack("brann", 10, location="head").parry("orc", 13, "brann damage 1")
    assert (fight.outcome, fight.latest(ev.InjuryTaken).location) == ("glancing", "torso")
    fight = duel(brann(skills={"Broadsword": 21}), orc()).attack("brann", 17, location="head")
    assert fight.latest(ev.AttackRolled).result == "miss"


@pytest.mark.parametrize(("mode", "injury"), [("1d cr", 3), ("1d cut", 4), ("1d imp", 6)])
def test_what_exceeds_dr_is_multiplied_by_its_type(mode, injury):
    assert landed(mode, "brann damage 5", victim=orc(armor={"dr": 2})).injury("orc") == injury


@pytest.mark.parametrize(("mode", "damage"), [("1d-4 cr", 0), ("1d-4 cut", 1), ("1d-4 imp", 1)])
def test_damage_is_raised_to_1_unless_it_is_crushing(mode, damage):
    fight = landed(mode, "brann damage 1")
    assert (fight.latest(ev.DamageRolled).damage, len(fight.all(ev.InjuryTaken))) == (damage, damage)


def test_glancing_may_bring_that_1_to_0():
    fight = duel(brann(weapons=[blade("1d-4 cut")]), orc()).attack("brann", 15).take("orc", "brann damage 1")
    assert working(fight) == ("glancing", 0, 0, 0)


@pytest.mark.parametrize(("die", "damage"), [(3, 6), (4, 7), (5, 7)])
def test_the_weapons_maximum_caps_the_maneuvers_add_too(die, damage):
    fight = duel(brann(st=13, weapons=["rapier"], skills={"Fencing": 14}), orc(**STOUT))
    fight.attack("brann", 10, maneuver="all-out:damage").take("orc", f"brann damage {die}")
    assert fight.latest(ev.DamageRolled).damage == damage


def test_dice_may_be_multiplied():
    assert landed("2dx3 imp", "brann damage 3", victim=orc(**STOUT)).injury("orc") == 18


def test_dr_is_armor_natural_dr_toughness_and_the_skull_and_all_of_it_is_tripled():
    victim = orc(armor={"dr": 3}, natural_dr=1, traits=["Toughness 2"])
    assert landed("1d cr", "brann damage 1", "brain", victim).latest(ev.DamageApplied).dr == 8
    assert working(cutter(victim).attack("brann", 15).take("orc", "brann damage 6")) == ("glancing", 4, 18, 0)


def test_armor_has_its_dr_for_each_type_and_part():
    victim = orc(armor={"torso": {"dr": {"cr": 1, "cut": 2, "imp": 3}}, "legs": {"dr": 4}})
    met = [landed(f"1d {kind}", "brann damage 1", victim=victim) for kind in ("cr", "cut", "imp")]
    met += [landed("1d cr", "brann damage 1", place, victim) for place in ("leg", "foot")]
    assert [fight.latest(ev.DamageApplied).dr for fight in met] == [1, 2, 3, 4, 0]


def test_damage_with_no_dice_needs_no_roll():
    fight = duel(brann(st=4), orc()).attack("brann", 6).take("orc")
    assert (fight.latest(ev.DamageRolled).roll, fight.latest(ev.DamageRolled).damage) == (None, 1)
