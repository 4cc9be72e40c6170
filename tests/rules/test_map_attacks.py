"""Arcs, reach, lines of fire, and bouts and lulls on a map."""

import pytest

from passado_core.rules.hexes import meeting
from passado_events import rulings
from passado_events import types as ev
from passado_events.errors import Illegal
from support.hexes import on_map, told, where
from support.table import blade, brann, fighter, logs, orc

SKILLS = dict.fromkeys(("Fencing", "Staff", "Two-Handed Sword", "Spear", "Polearm", "Lance", "Bow"), 14)


def armed(weapon, distance, *others, rows=None, **more):
    """Brann in C1 looks south at the orc."""
    ours = brann(at="C1", st=14, weapons=[weapon], skills=SKILLS | {"Flail": 14}, **more)
    return on_map(ours, orc(at=f"C{1 + distance}"), *others, rows=rows)


def gob(at, side="Raiders", **more):
    return fighter("Gob", side, 4, at=at, **more)


@pytest.mark.parametrize(
    ("at", "arc"),
    [
        ("C2", "front"),
        ("D2", "front"),
        ("B2", "front"),
        ("D3", "weapon-side"),
        ("B3", "shield-side"),
        ("C4", "rear"),
    ],
)
def test_the_arc_comes_from_the_defenders_facing(at, arc):
    assert (
        on_map(brann(at=at), orc(at="C3", facing="n")).attack("brann", 16).latest(ev.AttackRolled).arc == arc
    )


def test_one_who_began_in_front_and_strikes_the_rear_makes_a_runaround():
    fight = on_map(brann(at="D2", facing="s"), orc(at="C3", facing="n"))
    fight.attack("brann", 9, maneuver="wild-swing", location="random", hex="C4")
    assert fight.latest(ev.AttackRolled).arc == "runaround"
    assert fight.parry("orc", 8).to_defend == (14, {"parry-weapon": -2, "side": -2})


@pytest.mark.parametrize(
    ("weapon", "mode", "reaches"),
    [
        ("broadsword", 1, [1]),
        ("dagger", 1, [1]),
        ("rapier", 1, [1, 2]),
        ("quarterstaff", 2, [1, 2]),
        ("greatsword", 1, [1, 2]),
        ("greatsword", 2, [2]),
        ("flail", 1, [1, 2]),
        ("great axe", 1, [1, 2]),
        ("maul", 1, [1, 2]),
        ("spear", 1, [1, 2]),
        ("glaive", 1, [2, 3]),
        ("glaive", 2, [1, 2, 3]),
        ("halberd", 2, [2, 3]),
        ("lance", 1, [4]),
        ({"name": "whip", "skill": "DX", "class": "other", "modes": ["1d cr"], "reach": [2, 5]}, 1, [2, 5]),
    ],
)
def test_each_weapons_reach(weapon, mode, reaches):
    def strikes(distance):
        try:
            return bool(armed(weapon, distance).attack("brann", 16, mode=mode, hex="C1"))
        except Illegal:
            return False

    assert [distance for distance in range(1, 6) if strikes(distance)] == reaches


def test_a_spear_in_one_hand_reaches_1():
    assert "the reach is 1" in armed("spear", 2, shield="small").refusal("brann", "attack", hex="C1")


def test_it_takes_a_ready_to_change_a_spears_reach_but_not_a_rapiers():
    def crowded(weapon):
        return armed(weapon, 2).attack("brann", 16).choose("orc", "all-out-defense", hex="C2")

    crowded("rapier").attack("brann", 16, hex="C1")
    fight = crowded("spear")
    assert "until a Ready" in fight.refusal("brann", "attack", hex="C1")
    fight.choose("brann", "ready").wait("orc").attack("brann", 16, hex="C1")


@logs("through")
def test_a_blow_through_an_enemy_is_at_minus_4_through_an_ally_free_and_through_a_wall_impossible():
    assert armed("rapier", 2, gob("C2")).attack("brann", 16, target="orc").to_hit == (14, {"through": -4})
    assert armed("rapier", 2, gob("C2", "Wardens")).attack("brann", 16).to_hit == (14, {})
    assert "a wall" in armed("rapier", 2, rows=[".....", "..#..", "....."]).refusal(
        "brann", "attack", hex="C1"
    )


@logs("footing")
@pytest.mark.parametrize("mark", "~o")
def test_an_attack_from_bad_footing_is_at_minus_2_wherever_the_step_began(mark):
    rows = ["##.##", f"##{mark}##", "##.##"]
    assert armed("broadsword", 2, rows=rows).attack("brann", 16).to_hit == (14, {"footing": -2})


def shot(distance, *others, rows=None, then="", roll=16):
    fight = armed("short bow", distance, *others, rows=rows, encumbrance="none")
    return (
        fight.choose("brann", "aim", target="orc")
        .wait("orc", *(["gob"] if others else []))
        .attack("brann", roll, then, target="orc", range=distance)
    )


def test_the_range_is_the_distance_in_hexes():
    assert shot(7).to_hit == (14, {"range": -3, "aim": 1})
    assert "the range is 7" in armed("short bow", 7).refusal("brann", "attack", range=3)


@pytest.mark.parametrize(("ran", "yards"), [(6, 4), (7, 3 + 7)])
def test_a_target_who_moved_over_6_hexes_adds_them_to_the_range(ran, yards):
    archer = brann(at="C1", weapons=["short bow"], skills={"Bow": 20})
    fight = on_map(archer, orc(speed=8, at="C11")).choose("orc", "move", hex=f"C{11 - ran}")
    assert fight.attack("brann", 17, range=yards).latest(ev.AttackRolled).range == yards


@logs("in-the-way")
def test_a_standing_figure_in_the_line_is_minus_4_and_a_miss_then_attacks_it_at_9_at_most():
    fight = shot(4, gob("C3"), then="attack 12")
    meant, stray = fight.all(ev.AttackRolled)
    assert {one.rule: one.value for one in meant.roll.modifiers} == {"range": -2, "aim": 1, "in-the-way": -4}
    assert (stray.target, stray.roll.target, stray.range) == ("gob", 9, 2)
    assert "Brann's shot strays toward Gob" in told(fight)


def test_a_dodged_shot_tries_each_figure_nearest_first_until_one_is_hit():
    archer = brann(at="C1", weapons=["short bow"], skills={"Bow": 24})
    fight = on_map(archer, orc(at="C7"), gob("C5"), fighter("Pal", "Wardens", 3, at="C3"))
    fight.attack("brann", 12, target="orc", range=6).dodge("orc", 5, "brann attack 12, brann attack 9")
    assert [one.target for one in fight.all(ev.AttackRolled)] == ["orc", "pal", "gob"]
    assert fight.asked == ["gob defense"]


def test_one_who_kneels_is_not_in_the_way():
    fight = armed("short bow", 2, gob("C2")).give("gob", "kneeling")
    assert fight.attack("brann", 10, target="orc", range=2).to_hit == (14, {})


@logs("cover")
def test_low_cover_is_minus_3_only_to_one_just_behind_it():
    assert shot(3, rows=["...", "...", "..o", "..."]).to_hit == (14, {"range": -1, "aim": 1, "cover": -3})
    assert shot(3, rows=["...", "..o", "...", "..."]).to_hit == (14, {"range": -1, "aim": 1})


def test_only_a_wall_blocks_sight():
    assert shot(2, rows=["...", "..x", "..."]).to_hit == (14, {"aim": 1})
    assert "a wall" in armed("short bow", 2, rows=["#..", "###", "#.."]).refusal("brann", "attack", range=2)


@pytest.mark.parametrize(
    ("top", "bottom", "value"), [("#", ".", 0), (".", "#", 0), ("#", "o", -3), ("o", ".", 0)]
)
def test_a_line_along_a_hexs_edge_takes_the_better_side(top, bottom, value):
    archer = brann(at="A2", weapons=["short bow"], skills={"Bow": 14})
    fight = on_map(archer, orc(at="C2"), rows=[f".{top}.", f".{bottom}."]).attack("brann", 16, range=2)
    assert fight.to_hit == (14, {"cover": value} if value else {})


def test_a_bout_begins_with_the_first_melee_attack_and_not_with_a_move_or_a_shot():
    fight = on_map(brann(at="C1"), orc(at="C8"), pacing=True).choose("brann", "move")
    assert not fight.state.bouts and not shot(3).state.bouts
    fight.choose("orc", "attack", "gm exchange 5, attack 16")
    assert [(one.fighters, one.ends) for one in fight.state.bouts.values()] == [(["orc", "brann"], 5)]


def in_a_lull(*others):
    """From second 3 to second 5, between Brann in C2 and the orc in C3. It is Brann's turn."""
    names = [one["name"].lower() for one in others]
    fight = on_map(brann(at="C2"), orc(at="C3"), *others, pacing=True)
    fight.choose("brann", "attack", "gm exchange 2, attack 16", target="orc").wait(
        "orc", *names, "brann", "orc", *names
    )
    return fight.choose("brann", "hold").choose("orc", "hold", "gm lull 3, brann lull 10, orc lull 10")


def test_in_a_lull_its_fighters_may_step_each_second_and_not_attack():
    fight = in_a_lull()
    assert "in a lull" in fight.refusal("brann", "attack")
    fight.choose("brann", "wait", hex="D2").wait("orc").choose("brann", "wait", hex="D3")
    assert (where(fight, "brann")[:2], fight.state.bouts[1].period) == ("D3", "lull")


def test_a_melee_attack_on_an_outsider_ends_a_lull():
    fight = in_a_lull(gob("C1")).choose("brann", "attack", "gm exchange 4, attack 16", target="gob")
    assert (fight.state.bouts[1].period, fight.state.bouts[1].fighters) == (
        "exchange",
        ["brann", "orc", "gob"],
    )


def test_a_melee_attack_by_an_outsider_ends_a_lull():
    fight = in_a_lull(gob("C1")).wait("brann", "orc").choose("gob", "attack", "gm exchange 4, attack 16")
    assert (fight.state.bouts[1].period, fight.state.bouts[1].fighters) == (
        "exchange",
        ["brann", "orc", "gob"],
    )


def test_a_move_named_alone_is_legal_beside_the_foe_and_leaves_a_lull():
    fight = in_a_lull().choose("brann", "move")
    assert (where(fight, "brann"), fight.state.bouts) == ("C2 s", {})


def test_one_who_moves_out_of_a_lull_is_at_truce_until_it_would_have_ended():
    fight = in_a_lull().choose("brann", "move", hex="D2")
    assert not fight.state.bouts
    for who in ("orc", "brann") * 2 + ("orc",):
        assert "left a lull" in fight.refusal(who, "attack")
        fight.wait(who)
    assert fight.state.second == 6
    fight.choose("brann", "attack", "gm exchange 4, attack 16")


@pytest.mark.parametrize(("idle_seconds", "suspended"), [(0, True), (1, False)])
def test_three_on_one_counts_this_second_and_the_last(idle_seconds, suspended):
    pals = fighter("Ann", "Wardens", 8, at="B2"), fighter("Bea", "Wardens", 7, at="D2")
    fight = on_map(*pals, brann(at="C2"), orc(at="C3"), pacing=True)
    fight.choose("ann", "attack", "gm exchange 12, attack 16").wait("bea", "brann", "orc")
    fight.wait(*["ann", "bea", "brann", "orc"] * idle_seconds, "ann").attack("bea", 16).attack("brann", 16)
    assert fight.wait("orc").state.bouts[1].crowded == suspended


def test_sides_that_cannot_reach_each_other_draw():
    fight = on_map(brann(at="A1"), orc(at="E1"), rows=["..x..", "..x.."]).wait(*["brann", "orc"] * 10)
    assert (fight.state.ended.winner, fight.state.ended.cause) == (None, "cut-off")


def test_a_late_arrival_stands_beside_their_side():
    fight = on_map(brann(at="C2"), orc(at="H8")).join(fighter("Gob", "Raiders", 4))
    assert where(fight, "gob") == "H7 nw"


def test_a_shield_bash_reaches_the_shield_side_and_not_the_other():
    def facing_north(foe_at):
        return on_map(brann(at="C3", facing="n", shield="medium", skills={"Shield": 12}), orc(at=foe_at))

    fight = facing_north("B3").attack("brann", 16, weapon="shield bash", facing="n")
    assert (fight.latest(ev.AttackRolled).weapon, where(fight, "brann")) == ("shield bash", "C3 n")
    assert "not be in front" in facing_north("B3").refusal("brann", "attack", weapon="broadsword", facing="n")
    assert facing_north("D3").refusal("brann", "attack", weapon="shield bash", facing="n")


def test_an_arc_that_the_gm_rules_holds_on_a_map_too():
    fight = on_map(brann(at="C2"), orc(at="C3")).rule(rulings.SetArc("brann", "orc", "rear"))
    assert fight.attack("brann", 16).latest(ev.AttackRolled).arc == "rear"


def test_each_shot_of_a_turn_is_at_the_range_to_which_the_last_knocked_its_target():
    gunner = brann(at="C1", weapons=["heavy pistol"], skills={"Guns": 16})
    fight = on_map(gunner, orc(at="C4", hp=60)).attack("brann", 10, range=3, shots=2)
    fight.take("orc", "brann damage 8, orc knockback 10, brann attack 16")
    assert [one.range for one in fight.all(ev.AttackRolled)] == [3, 4]
    assert fight.to_hit[1]["range"] == -2


def test_a_miss_does_not_stray_down_the_line_from_where_the_shooter_steps_afterward():
    fight = armed("short bow", 5, gob("D2")).attack("brann", 16, target="orc", range=5, hex="D1", after=True)
    assert (len(fight.all(ev.AttackRolled)), where(fight, "brann")[:2]) == (1, "D1")


def test_one_whom_the_gm_puts_behind_a_foe_has_not_run_around():
    fight = on_map(brann(at="C2"), orc(at="C3", facing="n")).rule(rulings.Put("brann", "C4"))
    assert fight.attack("brann", 16).latest(ev.AttackRolled).arc == "rear"


def test_all_out_defense_is_open_in_a_lull_since_an_outsider_may_strike():
    fight = in_a_lull()
    assert fight.plan("brann")[0] == "wait"
    assert fight.choose("brann", "all-out-defense", hex="D2").state.bouts[1].period == "lull"


def test_a_friends_stray_blow_does_not_count_toward_three_on_one():
    pal = fighter("Pal", "Wardens", 5.5, at="C4")
    fight = on_map(brann(at="C2", weapons=[]), pal, orc(at="C3"))
    fight.choose("brann", "grapple", "grapple 5, orc grapple 12").attack("pal", 16, "attack 16")
    assert fight.latest(ev.AttackRolled).target == "brann"
    assert meeting.besetting(fight.state, fight["brann"]) == []


def test_nobody_is_knocked_back_by_their_own_weapon():
    fight = on_map(brann(at="C2", hp=99, weapons=[blade("1d+9 cr")]), orc(at="C3"))
    fight.attack("brann", 18, "critical-miss 5, own-limb 4, damage 3, knockback 9")
    assert (fight.injury("brann"), where(fight, "brann")) == (12, "C2 s")
