import pytest

from passado import DiceWanted, Illegal, verify
from support.campaigning import BRANN, ODO, campaign, condition, fighter, fought, injury, rolls_in

TYPIST = BRANN | {"dice": "table"}


def after(*rulings, party=(TYPIST, ODO), **how):
    marches = campaign(*party, **how)
    fought(marches, *rulings)
    return marches


def awake(marches):
    return "unconscious" not in fighter(marches).conditions


def test_rest_restores_a_point_of_fatigue_each_ten_minutes_however_it_is_split():
    marches = after({"kind": "fatigue", "fatigue": 6})
    left = []
    for time in ("9m", "1m", "25m", "5m", "8h"):
        marches.rest(time)
        left.append(fighter(marches).fatigue)
    assert left == [4, 5, 7, 8, 10]


def test_one_who_fainted_wakes_with_the_first_point_and_no_roll():
    marches = after({"kind": "fatigue", "fatigue": 10})
    marches.rest("9m")
    assert not awake(marches)
    assert rolls_in(marches, marches.rest("1m")) == []
    assert awake(marches)


def test_one_who_collapsed_is_up_again_with_a_second_point():
    marches = after({"kind": "fatigue", "fatigue": 9})
    assert fighter(marches).conditions == ("collapsed",)
    marches.rest("10m")
    assert fighter(marches).conditions == ()


@pytest.mark.parametrize(
    ("tech_level", "healed", "minutes"),
    [(1, 1, 30), (2, 2, 30), (3, 2, 30), (4, 3, 30), (5, 3, 20), (6, 4, 20), (7, 4, 20), (8, 5, 10)],
)
def test_first_aid_by_tech_level(tech_level, healed, minutes):
    marches = after(injury(8), tech_level=tech_level)
    marches.first_aid(dice={"odo": [12, 5]})
    assert (fighter(marches).hp, marches.state().minutes) == (2 + healed, minutes)


@pytest.mark.parametrize(
    ("wound", "dice", "change"),
    [(8, [12, 1], 1), (2, [12, 6], 2), (8, [4], 3), (8, [13], 1), (8, [18], -2)],
    ids=["at least 1", "at most the injury", "critical success", "failure", "critical failure"],
)
def test_what_first_aid_heals(wound, dice, change):
    marches = after(injury(wound))
    assert len(rolls_in(marches, marches.first_aid("brann", dice={"odo": dice}))) == len(dice)
    assert fighter(marches).hp == 10 - wound + change


def test_first_aid_is_once_a_fight_and_only_for_that_fights_injury():
    marches = after(injury(6))
    assert rolls_in(marches, marches.first_aid(bandage=True)) == []
    with pytest.raises(Illegal, match="once a fight"):
        marches.first_aid("brann")
    fought(marches, injury(1))
    marches.first_aid(dice={"odo": [3]})
    assert fighter(marches).hp == 10 - 6 + 1 - 1 + 1


def test_first_aid_defaults_to_iq_less_5_and_the_healer_does_not_rest():
    marches = after(
        injury(2), {"kind": "fatigue", "fatigue": 5}, {"kind": "fatigue", "fatigue": 5, "fighter": "odo"}
    )
    assert rolls_in(marches, marches.first_aid(healer="brann", dice={"brann": [6]})) == [("first-aid", 5, 6)]
    assert [one.fatigue for one in marches.fighters()] == [5, 8]


def test_typed_dice_run_on_from_one_patient_to_the_next():
    marches = after(injury(3), injury(4) | {"fighter": "odo"})
    marches.first_aid(dice={"odo": [10, 6, 10, 5]})
    assert [one.hp for one in marches.fighters()] == [7 + 2, 6 + 3]


def test_a_botch_that_passes_minus_hit_points_is_a_roll_to_live():
    marches = after(injury(19))
    marches.first_aid(dice={"odo": [18], "brann": [11]})
    assert fighter(marches).dead


@pytest.mark.parametrize(("total", "conditions"), [(10, ()), (12, ("unconscious",)), (13, ("dead",))])
def test_one_who_outlives_a_botch_only_by_being_hard_to_kill_falls_unconscious(total, conditions):
    marches = after(injury(19), party=(TYPIST | {"traits": ["Hard to Kill 2"]}, ODO))
    marches.first_aid(dice={"odo": [18], "brann": [total]})
    assert fighter(marches).conditions == conditions


def test_each_full_day_is_a_roll_that_heals_1_and_a_fight_starts_the_day_again():
    marches = after(injury(4))
    assert rolls_in(marches, marches.rest("23h")) == []
    lines = marches.rest("2d1h", dice={"brann": [10, 11, 3]})
    assert [target for _, target, _ in rolls_in(marches, lines)] == [10, 10, 10]
    assert fighter(marches).hp == 8
    marches.rest("23h")
    fought(marches)
    assert rolls_in(marches, marches.rest("23h")) == []


@pytest.mark.parametrize(
    ("skill", "hired", "target"), [(11, False, 10), (12, False, 11), (11, True, 11), (12, True, 11)]
)
def test_a_physician_of_12_adds_1(skill, hired, target):
    marches = after(injury(4), party=(BRANN, ODO | {"skills": {"Physician": skill}}))
    assert rolls_in(marches, marches.rest("1d", physician=hired))[0][1] == target


def test_above_0_hit_points_waking_is_a_roll_each_hour():
    marches = after(injury(3), condition("unconscious"))
    assert rolls_in(marches, marches.rest("2h59m", dice={"brann": [11, 12]})) == [
        ("waking", 10, 11),
        ("waking", 10, 12),
    ]
    assert not awake(marches)
    marches.rest("1m", dice={"brann": [10]})
    assert awake(marches)


@pytest.mark.parametrize(("hp", "left", "hours"), [(10, 0, 1), (10, -1, 1), (10, -9, 9), (20, -15, 12)])
def test_at_0_or_less_waking_takes_an_hour_a_point(hp, left, hours):
    marches = after(injury(hp - left), condition("unconscious"), party=(TYPIST | {"hp": hp}, ODO))
    marches.rest(hours * 60 - 1)
    assert not awake(marches)
    assert rolls_in(marches, marches.rest("1m")) == []
    assert awake(marches)


@pytest.mark.parametrize("total", [10, 11])
def test_at_minus_hit_points_it_is_one_roll_after_12_hours_and_then_the_gm_is_asked(total):
    marches = after(injury(20), condition("unconscious"))
    assert rolls_in(marches, marches.rest("11h59m")) == []
    assert rolls_in(marches, marches.rest("11h", dice={"brann": [total]})) == [("survival", 10, total)]
    assert (awake(marches), fighter(marches).awaits_gm) == (total == 10, total == 11)


def test_the_gms_answer_ends_the_question():
    marches = after(injury(20), condition("unconscious"))
    marches.rest("12h", dice={"brann": [17]})
    marches.change("brann", "The abbot's prayers", lose=["unconscious"])
    assert (awake(marches), fighter(marches).awaits_gm) == (True, False)


def test_a_crippling_whose_roll_is_made_lasts_until_fully_healed():
    marches = after(injury(6, "leg"))
    wound = 10 - fighter(marches).hp
    marches.rest(f"{wound - 1}d", dice={"brann": [10] * wound})
    assert fighter(marches).plight == "crippled in the leg until fully healed"
    marches.rest("1d", dice={"brann": [10]})
    assert fighter(marches).plight == "unhurt"


@pytest.mark.parametrize("total", [11, 13])
def test_failure_by_up_to_3_lasts_a_die_of_months(total):
    marches = after(injury(6, "leg"))
    marches.rest("59d", dice={"brann": [total, 2]})
    assert (fighter(marches).hp, fighter(marches).plight) == (10, "crippled in the leg for another 1 day")
    marches.rest("1d")
    assert fighter(marches).conditions == ()


def test_a_worse_failure_is_for_good():
    marches = after(injury(6, "leg"))
    marches.rest("365d", dice={"brann": [14]})
    assert fighter(marches).plight == "crippled in the leg for good"


def test_the_machine_rolls_for_a_crippling_as_the_fight_closes_and_only_once():
    marches = after(injury(6, "leg"), party=(BRANN, ODO))
    fought(marches)
    marches.rest("1m")
    assert [getattr(one, "check", None) for one in marches.log().own.events].count("crippling") == 1


def test_asking_for_dice_stores_nothing_until_all_are_given():
    marches = after(injury(4))
    before = marches.state().receipt
    with pytest.raises(DiceWanted, match="Brann rolls HT for a day's rest, on 3d"):
        marches.rest("2d", dice={"brann": [9]}, ask=True)
    with pytest.raises(Illegal, match="cannot come to 2"):
        marches.rest("2d", dice={"brann": [2]})
    assert marches.state().receipt == before
    marches.rest("2d", dice={"brann": [9, None]}, ask=True)
    sources = [one.roll.source for one in marches.log().own.events if one.type == "recovery_rolled"]
    assert sources == ["entered", "chain"]
    assert {one.by: one.rolls for one in verify(marches.log()).rolls.typed_by}["gm"] == 1


@pytest.mark.parametrize(
    "time", ["", "8", "0m", "-1h", "1.5h", "366d", "8 fortnights", "9" * 5000 + "d", None]
)
def test_a_time_that_cannot_be_read_is_refused(time):
    with pytest.raises(Illegal):
        campaign().rest(time)


def test_the_chain_of_keys_is_extended_when_it_runs_out():
    giants = [ODO | {"name": "Giant", "count": 12, "ht": 1, "hp": 1000, "injury": 999}]
    marches = campaign(*giants)
    marches.rest("342d")
    log = marches.log()
    assert [one.type for one in log.own.events].count("chain_extended") == 1
    assert (verify(log).complete, verify(log).rolls.checked) == (True, 12 * 342)


def with_a_healer(*rulings):
    return after(*rulings, party=(BRANN, ODO | {"spells": {"Major Healing": 15}}))


@pytest.mark.parametrize(("total", "healed", "spent"), [(15, 6, 2), (4, 6, 0), (16, 0, 1), (18, 0, 2)])
def test_a_healing_spell_costs_and_heals_as_in_a_fight(total, healed, spent):
    marches = with_a_healer(injury(8))
    marches.cast("odo", "major", "brann", energy=3, dice={"odo": [total]})
    assert (fighter(marches).hp, fighter(marches, "odo").fatigue) == (2 + healed, 10 - spent)


def test_each_repeat_that_day_is_at_minus_3_in_a_fight_too():
    marches = with_a_healer(injury(9))

    def target():
        return rolls_in(marches, marches.cast("odo", "major", "brann", energy=1, dice={"odo": [6]}))[0][1]

    assert [target(), target()] == [15, 12]
    assert [one.sheet.healings for one in fought(marches).log().events if one.type == "fighter_joined"] == [
        2,
        0,
        0,
    ]
    marches.rest("23h")
    assert target() == 9
    marches.rest("1h")
    assert target() == 15
    assert verify(marches.log()).complete


def test_a_caster_suffers_for_their_own_wounds_and_for_paying_in_blood_and_may_faint():
    marches = with_a_healer(
        injury(4) | {"fighter": "odo"}, {"kind": "fatigue", "fatigue": 8, "fighter": "odo"}
    )
    with pytest.raises(Illegal, match="costs 3, and Odo has 2 fatigue"):
        marches.cast("odo", "major", "odo", energy=4)
    lines = marches.cast("odo", "major", "odo", energy=4, hp=1, dice={"odo": [10]})
    odo = fighter(marches, "odo")
    assert (rolls_in(marches, lines), odo.hp, odo.conditions) == ([("casting", 10, 10)], 10, ("unconscious",))
    marches.rest("10m")
    assert fighter(marches, "odo").conditions == ()
