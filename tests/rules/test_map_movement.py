"""Steps, Moves, Wait, retreats, knockback and evading. Brann has Move 6, and the orc Move 5."""

import pytest

from passado_events import hexes, rulings
from passado_events import types as ev
from passado_events.errors import Illegal
from support.hexes import on_map, told, where
from support.table import blade, brann, duel, fighter, logs, orc


def far_apart(rows=None, at="C6", facing="n", **more):
    return on_map(brann(at=at, facing=facing, **more), orc(at="A1"), rows=rows)


def face_to_face(rows=None, ours=None, theirs=None, **settings):
    """Brann in C2 looks south at the orc in C3."""
    return on_map(brann(at="C2", **ours or {}), orc(at="C3", **theirs or {}), rows=rows, **settings)


def corridor(*others, ours=None, theirs=None):
    """One hex wide, running south from Brann in B1 to the orc in B3."""
    return on_map(brann(at="B1", **ours or {}), orc(at="B3", **theirs or {}), *others, rows=["#.#"] * 9)


def test_everyone_is_placed_with_no_path_facing_the_nearest_foe():
    fight = on_map(brann(at="C3"), orc(at="F4"))
    placed = [(one.fighter, one.hex, one.facing, one.path) for one in fight.all(ev.FighterMoved)]
    assert placed == [("brann", "C3", "se", ()), ("orc", "F4", "nw", ())]


@pytest.mark.parametrize("option", ["wait", "all-out-defense", "concentrate"])
def test_a_step_is_one_hex_in_any_direction_and_then_any_facing(option):
    assert "a step is one hex" in far_apart().refusal("brann", option, hex="C8")
    fight = far_apart().choose("brann", option, hex="C7", facing="sw")
    assert (where(fight, "brann"), fight.latest(ev.FighterMoved).path) == ("C7 sw", ("C7",))


def test_an_option_named_alone_moves_nobody_who_need_not_move():
    assert not [one for one in far_apart().wait("brann").last if type(one) is ev.FighterMoved]


def test_an_attack_steps_into_reach_and_no_farther():
    fight = on_map(brann(at="C2"), orc(at="C4")).attack("brann", 16)
    assert where(fight, "brann") == "C3 s"
    assert "3 hexes from C2" in on_map(brann(at="C2"), orc(at="C5")).refusal("brann", "attack")


def test_the_step_may_come_after_the_blow():
    fight = face_to_face().attack("brann", 16, hex="C1", after=True)
    assert [type(one) for one in fight.last if type(one) in (ev.AttackRolled, ev.FighterMoved)] == [
        ev.AttackRolled,
        ev.FighterMoved,
    ]
    assert where(fight, "brann") == "C1 s"


def test_change_position_has_no_step():
    assert "no step" in far_apart().refusal("brann", "change-position", posture="kneeling", hex="C5")


def move(fight, hex, facing=None):
    """The path, or None if the Move is refused."""
    given = ev.Parameters(hex=hex, facing=facing)
    choice = ev.ChoiceMade(
        by="gm",
        fighter="brann",
        question=fight.question("brann").question,
        kind="maneuver",
        option="move",
        parameters=given,
    )
    try:
        return fight.send(choice).latest(ev.FighterMoved, "brann").path
    except Illegal:
        return None


def lane(marks, facing="s", *others):
    """Brann stands in B1, at the head of a lane of those marks."""
    rows = [f"#{mark}##." for mark in "." + marks]
    return on_map(brann(at="B1", facing=facing), orc(at="E1"), *others, rows=rows)


@pytest.mark.parametrize(
    ("marks", "facing", "farthest"),
    [
        ("........", "s", 7),  # 6 hexes at 1
        ("........", "se", 7),  # turning into a front hex is free
        ("........", "ne", 6),  # 2 for the first, and then 4 more
        ("........", "n", 5),  # 2 to turn, and 4 hexes
        ("~~......", "s", 5),  # 2, 2, 1, 1
        ("oooo....", "s", 4),  # 2, 2, 2
    ],
)
def test_what_a_move_costs(marks, facing, farthest):
    assert move(lane(marks, facing), f"B{farthest + 1}") is None
    assert move(lane(marks, facing), f"B{farthest}") == tuple(f"B{row}" for row in range(2, farthest + 1))


def test_going_backward_costs_2_a_hex():
    assert move(lane("......", "n"), "B4", "n") == ("B2", "B3", "B4")
    assert move(lane("......", "n"), "B5", "n") is None


def test_an_ally_or_a_body_adds_1_and_only_a_body_can_be_stood_on():
    def blocked():
        return lane("........", "s", fighter("Pal", "Wardens", 4, at="B3"))

    assert (move(blocked(), "B7"), move(blocked(), "B3")) == (None, None)
    assert move(blocked(), "B6")
    assert move(blocked().give("pal", "dead"), "B7") is None
    assert move(blocked().give("pal", "dead"), "B3") == ("B2", "B3")


def test_kneeling_adds_2_and_one_who_lies_moves_one_hex():
    assert move(lane("......").give("brann", "kneeling"), "B3")
    assert move(lane("......").give("brann", "kneeling"), "B4") is None
    assert move(lane("~.....").give("brann", "lying"), "B2")
    assert move(lane("......").give("brann", "lying"), "B3") is None


def test_one_hex_is_always_allowed():
    slow = on_map(brann(speed=1.5, at="B1", facing="n"), orc(speed=1, at="E1"), rows=["#.##.", "#~##."])
    assert move(slow, "B2") == ("B2",)


def test_the_last_turn_is_free_after_half_a_move_and_otherwise_one_hexside():
    assert move(lane("........"), "B4", "n")
    assert move(lane("........"), "B7", "se")
    assert move(lane("........"), "B7", "ne") is None


@pytest.mark.parametrize("mark", "#x")
def test_nobody_enters_a_wall_or_a_drop(mark):
    assert (move(lane(f".{mark}.."), "B3"), move(lane(f".{mark}.."), "B4")) == (None, None)


def test_a_move_toward_a_foe_goes_round_a_wall():
    fight = on_map(brann(at="A1", facing="s"), orc(at="C1"), rows=[".#.", ".#.", "..."])
    fight.choose("brann", "move")
    assert fight.latest(ev.FighterMoved).path == ("A2", "A3", "B3", "C3", "C2")


@pytest.mark.parametrize(("speed", "hexes"), [(5.5, 2), (6, 3), (9, 4)])
def test_an_all_out_attack_first_moves_2_hexes_or_half_of_move(speed, hexes):
    def apart(distance):
        return on_map(brann(speed, at="C1"), orc(at=f"C{1 + distance}"))

    assert (
        len(apart(hexes + 1).attack("brann", 16, maneuver="all-out:damage").latest(ev.FighterMoved).path)
        == hexes
    )
    assert apart(hexes + 2).refusal("brann", "all-out:damage")


def test_an_all_out_attack_never_turns_on_the_spot_or_backs():
    assert face_to_face(ours={"facing": "n"}, rows=["#####", "##.##", "##.##"]).refusal(
        "brann", "all-out:skill"
    )


@logs("wild")
@pytest.mark.parametrize(("skill", "target"), [(13, 8), (14, 9), (20, 9)])
def test_a_wild_swing_is_at_minus_5_and_9_at_most_and_strikes_behind(skill, target):
    fight = face_to_face(ours={"facing": "n", "skills": {"Broadsword": skill}})
    assert "in front" in fight.refusal("brann", "attack", facing="n")
    assert "cannot be aimed" in fight.refusal("brann", "wild-swing", location="head")
    rolled = fight.attack("brann", 12, maneuver="wild-swing", location="random").latest(ev.AttackRolled)
    assert (rolled.roll.target, rolled.location, where(fight, "brann")) == (target, "random", "C2 n")


def test_a_wild_swing_goes_with_a_whole_move():
    fight = on_map(brann(at="C1"), orc(at="C8")).attack("brann", 12, maneuver="wild-swing", location="random")
    assert where(fight, "brann") == "C7 s"


def test_one_who_waits_strikes_the_first_foe_to_come_within_reach_and_the_move_goes_on():
    fight = on_map(brann(at="C1", facing="s"), orc(at="C5", facing="n")).wait("brann")
    fight.choose("orc", "move", "brann attack 16", hex="D1", target="brann")
    kinds = [type(one) for one in fight.last if type(one) in (ev.FighterMoved, ev.AttackRolled)]
    assert kinds[:2] == [ev.FighterMoved, ev.AttackRolled]
    assert (fight.latest(ev.AttackRolled).maneuver, where(fight, "orc")[:2]) == ("wait", "D1")


def test_a_waiter_strikes_once_and_not_at_a_foe_who_was_in_reach_already():
    second = fighter("Gob", "Raiders", 4, at="E2")
    fight = on_map(brann(at="C1", facing="s"), orc(at="C5"), second).wait("brann")
    fight.choose("orc", "move", "brann attack 16").choose("gob", "move", hex="D1")
    assert len(fight.all(ev.AttackRolled)) == 1
    assert not face_to_face().wait("brann").choose("orc", "wait", hex="D2").all(ev.AttackRolled)


def test_a_blow_that_stuns_ends_the_move():
    fight = on_map(brann(at="B1", weapons=[blade("1d+2 cr", reach=[1, 2])]), orc(at="B6"), rows=["#.#"] * 6)
    fight.wait("brann").choose("orc", "move", "brann attack 10").take("orc", "brann damage 5, orc fall 10")
    assert (where(fight, "orc"), fight.asked) == ("B3 n", ["brann maneuver"])


@pytest.mark.parametrize(("reach", "first"), [([1], ["brann", "orc"]), ([1, 2], ["orc", "brann"])])
def test_the_longer_reach_strikes_first_and_the_waiter_if_they_are_equal(reach, first):
    fight = on_map(brann(at="C1"), orc(at="C3", weapons=[blade("1d cut", reach=reach)])).wait("brann")
    fight.choose("orc", "attack", ", ".join(f"{who} attack 16" for who in first), hex="C2")
    assert [one.fighter for one in fight.all(ev.AttackRolled)] == first


def test_a_retreat_goes_to_a_free_hex_farther_off_and_may_turn_one_hexside():
    fight = face_to_face().attack("brann", 14)
    assert "away from Brann" in fight.refusal("orc", "dodge", retreat=True, hex="D2")
    assert "one hexside" in fight.refusal("orc", "dodge", retreat=True, facing="se")
    assert where(fight.dodge("orc", 9, retreat=True, hex="D3", facing="nw"), "orc") == "D3 nw"
    assert where(face_to_face().attack("brann", 14).dodge("orc", 9, retreat=True), "orc") == "C4 n"


@pytest.mark.parametrize("rows", [[".....", ".....", ".#.#.", "..x.."], [".....", ".....", ".#.#."]])
def test_walls_drops_and_the_edge_leave_no_retreat(rows):
    assert "no free hex" in face_to_face(rows).attack("brann", 14).refusal("orc", "dodge", retreat=True)


def test_a_second_blow_is_lost_if_the_foe_has_retreated_out_of_reach():
    fight = face_to_face().attack("brann", 14, maneuver="all-out:double").dodge("orc", 9, retreat=True)
    assert fight.asked == ["orc maneuver"]


def knocked(damage, behind, then="", *others):
    rows = [f"#{mark}#" for mark in ".." + behind]
    club = blade(f"1d+{damage - 1} cr")
    fight = on_map(brann(at="B1", weapons=[club]), orc(at="B2", hp=90), *others, rows=rows)
    return fight.attack("brann", 10).take("orc", f"brann damage 1, {then}")


@pytest.mark.parametrize(
    ("damage", "behind", "ends"),
    [(8, "...", "B3"), (15, "...", "B3"), (16, "...", "B4"), (24, ".#.", "B3"), (24, "", "B2")],
)
def test_knockback_is_a_hex_for_each_full_8_until_something_stops_it(damage, behind, ends):
    assert where(knocked(damage, behind, "orc knockback 10"), "orc") == f"{ends} n"


def test_a_fighter_stops_knockback_and_7_damage_causes_none():
    assert (
        where(knocked(16, "...", "orc knockback 10", fighter("Gob", "Raiders", 4, at="B4")), "orc") == "B3 n"
    )
    assert where(knocked(7, "..."), "orc") == "B2 n"


def test_one_knocked_at_a_drop_rolls_dx_or_is_out():
    assert not knocked(16, ".x", "orc knockback 10, orc brink 12")["orc"].out
    fallen = knocked(16, ".x", "orc knockback 10, orc brink 13")
    assert (fallen.state.ended.winner, where(fallen, "orc")) == ("Wardens", "B3 n")


@logs("evade")
@pytest.mark.parametrize(
    ("facing", "posture", "value"),
    [("n", None, -5), ("n", "kneeling", -2), ("n", "lying", 5), ("se", None, -3), ("s", "kneeling", 3)],
)
def test_evading_is_dx_against_dx_by_the_foes_posture_and_arc(facing, posture, value):
    fight = corridor(theirs={"facing": facing})
    fight = fight.give("orc", posture) if posture else fight
    fight.choose("brann", "move", "evade 6, orc evade 13", hex="B5")
    assert fight.working(ev.ContestRolled, "brann") == (12, {"evade": value})
    assert fight.working(ev.ContestRolled, "orc") == (12, {})
    assert where(fight, "brann")[:2] == "B5"


def test_a_sleeping_foe_is_stepped_over_like_a_body():
    def sleeping():
        return corridor(fighter("Gob", "Raiders", 4, at="B9")).give("orc", "asleep")

    assert (move(sleeping(), "B7"), move(sleeping(), "B6")) == (None, ("B2", "B3", "B4", "B5", "B6"))


def test_one_who_only_ties_the_evasion_is_stopped_short():
    fight = corridor().choose("brann", "move", "evade 7, orc evade 12", hex="B5")
    assert (where(fight, "brann"), fight.asked) == ("B2 s", ["orc maneuver"])


@pytest.mark.parametrize(("option", "deed"), [("slam", "slam 16, gob slam 5"), ("wild-swing", "attack 15")])
def test_a_bout_begins_only_if_the_evasion_on_the_way_to_it_succeeds(option, deed):
    def charge(rolls):
        aim = {"location": "random"} if option == "wild-swing" else {}
        fight = corridor(fighter("Gob", "Raiders", 4, at="B5"))
        return fight.choose("brann", option, rolls, target="gob", hex="B4", **aim)

    assert not charge("evade 12, orc evade 8").all(ev.BoutJoined)
    joined = charge(f"evade 5, orc evade 13, {deed}").all(ev.BoutJoined)
    assert [one.fighter for one in joined] == ["brann", "gob"]


def test_one_whom_a_waiter_stops_draws_nobody_else_into_a_bout():
    gob = fighter("Gob", "Raiders", 7, at="D3", facing="nw")
    fight = on_map(brann(at="C2", facing="s"), orc(at="C4"), gob).wait("gob")
    fight.choose("brann", "attack", "gob attack 10", target="orc", hex="C3")
    fight.take("brann", "gob damage 5, fall 8")
    assert "stunned" in fight.conditions("brann")
    assert {one.fighter for one in fight.all(ev.BoutJoined)} == {"brann", "gob"}


def test_a_grapple_enters_the_foes_hex_and_keeps_its_arc():
    fight = face_to_face(ours={"weapons": []}, theirs={"facing": "s"})
    fight.choose("brann", "grapple", "grapple 5, orc grapple 12")
    assert (where(fight, "brann"), "close" in fight.conditions("orc")) == ("C3 s", True)
    assert fight.choose("orc", "do-nothing").attack("brann", 16).latest(ev.AttackRolled).arc == "rear"


def test_a_holder_retreats_only_by_choice_since_it_lets_go():
    def punched():
        fight = face_to_face(ours={"weapons": []}, theirs={"weapons": []})
        return fight.choose("brann", "grapple", "grapple 5, orc grapple 12").attack("orc", 6)

    assert not punched().plan("brann")[1].retreat
    fight = punched().dodge("brann", 5, retreat=True)
    assert not {"grappled", "close"} & set(fight.conditions("orc"))


def test_a_wrestler_stays_within_a_step_of_the_foe():
    for skills, retreats in (({"Wrestling": 15}, False), ({"Brawling": 15}, True)):
        fight = face_to_face(theirs={"weapons": [], "skills": skills}).attack("brann", 14)
        assert bool(fight.plan("orc")[1].retreat) == retreats


def test_a_retreat_cannot_pull_a_grabbed_weapon_free():
    fight = face_to_face(ours={"weapons": []}).choose(
        "brann", "grab-weapon", "grab-weapon 5, orc grab-weapon 12"
    )
    fight.choose("orc", "do-nothing").attack("brann", 8)
    assert "Brann has a hold on Orc" in fight.refusal("orc", "dodge", retreat=True)


def test_a_punch_or_a_failed_grapple_stays_in_the_next_hex():
    for fight in (
        face_to_face(ours={"weapons": []}).attack("brann", 16),
        face_to_face(ours={"weapons": []}).choose("brann", "grapple", "grapple 16, orc grapple 5"),
    ):
        assert (where(fight, "brann"), fight.state.close) == ("C2 s", [])


def test_one_who_breaks_free_steps_out_of_the_hex():
    fight = face_to_face(ours={"weapons": []}).choose("brann", "grapple", "grapple 5, orc grapple 12")
    fight.choose("orc", "break-free", "break-free 5, brann break-free 15")
    assert (where(fight, "orc"), fight.state.close) == ("C4 n", [])


def test_one_who_has_stepped_away_has_no_step_left_for_a_grapple():
    fight = face_to_face(ours={"weapons": []}).choose("brann", "grapple", "grapple 5, orc grapple 12")
    assert "no step left" in fight.choose("orc", "do-nothing").choose("brann", "step-away").refusal(
        "brann", "grapple"
    )


@pytest.mark.parametrize(("at", "bonus"), [("C2", {}), ("C3", {"run": 2}), ("C7", {"run": 2})])
def test_a_slam_runs_into_the_foes_hex_and_gains_2_from_over_one_hex(at, bonus):
    fight = on_map(brann(at="C1"), orc(at=at))
    fight.choose("brann", "slam", "slam 5, orc slam 12, knockdown 9, orc knockdown 15")
    assert (fight.working(ev.ContestRolled, "brann"), where(fight, "brann")) == ((10, bonus), f"{at} s")
    assert on_map(brann(at="C1"), orc(at="C8")).refusal("brann", "slam")


def test_flight_is_by_the_edge_and_logs_no_hex_beyond_it():
    fight = on_map(brann(at="B9", facing="n"), orc(at="B10"), rows=["#.#"] * 10 + ["###"]).choose(
        "brann", "flee"
    )
    assert (where(fight, "brann"), fight.state.ended) == ("B3 n", None)
    fight.wait("orc").choose("brann", "flee")
    assert (where(fight, "brann"), fight.conditions("brann")) == ("B1 n", {"fled"})


@pytest.mark.parametrize(
    ("way_out", "facing", "has_fled"),
    [("~.~", "n", True), ("~~~", "n", False), (".~.", "s", False), ("...", "s", True)],
)
def test_flight_needs_a_point_of_move_left_after_bad_footing_and_turning(way_out, facing, has_fled):
    """Of Brann's 6, three hexes cost 3, each "~" 1 more, and turning about 2 more."""
    rows = [f"#{mark}#" for mark in way_out + ".."] + ["###"]
    fight = on_map(brann(at="B4", facing=facing), orc(at="B5"), rows=rows).choose("brann", "flee")
    assert (where(fight, "brann")[:2], "fled" in fight.conditions("brann")) == ("B1", has_fled)
    assert has_fled or "fled" in fight.wait("orc").choose("brann", "flee").conditions("brann")


def test_the_gm_puts_anyone_in_any_free_hex():
    fight = face_to_face(["....#"] * 3).rule(rulings.Put("orc", "A1", "s"))
    assert (where(fight, "orc"), fight.latest(ev.FighterMoved).path) == ("A1 s", ())
    for hex, why in (("E1", "E1 is a wall"), ("C2", "Brann is in C2"), ("A4", "runs from A1 to E3")):
        with pytest.raises(Illegal, match=why):
            fight.rule(rulings.Put("orc", hex))


def test_an_undone_move_puts_the_fighter_back():
    fight = on_map(brann(at="C1"), orc(at="C9")).choose("brann", "move")
    fight.undo(fight.latest(ev.ChoiceMade))
    assert move(fight, "C2") == ("C2",)


def test_with_no_map_nobody_has_a_hex():
    assert "no map" in duel().refusal("brann", "wait", hex="C3")
    with pytest.raises(Illegal, match="no map"):
        duel().rule(rulings.Put("orc", "A1"))


def routed(at, foe_at, rows):
    """The orc's nerve has gone, and a friend far off keeps the fight open."""
    fight = on_map(brann(at=foe_at), orc(at=at), fighter("Gob", "Raiders", 4, at="A1"), rows=rows)
    return fight.give("orc", "routed")


def test_the_routed_run_directly_away_though_an_edge_is_nearer_and_have_fled_only_beyond_it():
    fight = routed("B3", "B2", ["..."] * 24)
    for hex in ("B6", "B11", "B16", "B21"):  # turning about costs the first Move 2
        fight.wait("brann", "gob")
        assert (where(fight, "orc"), fight.conditions("orc")) == (f"{hex} s", {"routed"})
    fight.wait("brann", "gob")
    assert (where(fight, "orc"), fight.conditions("orc")) == ("B24 s", {"fled"})


def test_the_routed_cower_in_a_dead_end_with_their_back_to_the_foe():
    fight = routed("B3", "B2", ["..#", "#.#", "#.#", "#.#", "###"]).wait(*["brann", "gob"] * 4)
    assert (where(fight, "orc"), fight.conditions("orc")) == ("B4 s", {"routed"})


def test_a_slam_pays_for_bad_footing_in_the_foes_hex():
    def running_at(row):
        rows = [f"#{'~' if number == row else '.'}#" for number in range(1, 9)]
        return on_map(brann(at="B1"), orc(at=f"B{row}"), rows=rows)

    assert running_at(7).refusal("brann", "slam")
    assert running_at(6).choose("brann", "slam", "slam 16, orc slam 5")


def test_a_slam_pays_for_a_body_in_the_foes_hex():
    fight = on_map(brann(at="B1"), orc(at="B8"), fighter("Gob", "Raiders", 4, at="B7"), rows=["#.#"] * 8)
    assert fight.give("gob", "dead").rule(rulings.Put("orc", "B7")).refusal("brann", "slam")


def test_luck_on_a_typed_evasion_lets_the_move_go_on():
    fight = corridor(ours={"dice": "table", "traits": ["Luck"]}).choose("brann", "move", hex="B5")
    fight.send(ev.LuckDeclared(by="gm", fighter="brann", on="next"))
    fight.enter("brann", 15).enter("brann", 5).enter("brann", 12, "orc evade 13")
    assert (where(fight, "brann")[:2], fight.asked) == ("B5", ["orc maneuver"])


def test_luck_after_a_waiters_miss_takes_the_move_back_to_where_it_was_halted():
    fight = on_map(brann(at="C1", facing="s", traits=["Luck"]), orc(at="C5", facing="n")).wait("brann")
    fight.choose("orc", "move", "brann attack 16", hex="D1")
    halted_at = fight.all(ev.FighterMoved, "orc")[1].hex
    fight.send(ev.LuckDeclared(by="gm", fighter="brann", on="last"), rolls="brann attack 10, brann attack 15")
    assert (hexes.name(fight["orc"].place.hex), fight.asked) == (halted_at, ["orc defense"])
    fight.parry("orc", 5)
    assert (where(fight, "orc")[:2], fight.asked) == ("D1", ["brann maneuver"])


def test_friends_left_in_one_hex_by_a_close_combat_step_apart():
    pal, gob = fighter("Pal", "Wardens", 5.5, at="C4", weapons=[]), fighter("Gob", "Raiders", 4, at="H9")
    fight = on_map(brann(at="C2", weapons=[]), pal, orc(at="C3"), gob)
    for who in ("brann", "pal"):
        fight.choose(who, "grapple", "grapple 5, orc grapple 14", target="orc")
    fight.give("orc", "dead").wait("gob", "brann", "pal")
    assert (where(fight, "brann")[:2], where(fight, "pal")[:2]) == ("C2", "C3")


def test_one_who_is_felled_while_evading_goes_no_farther():
    fight = on_map(brann(at="B2", dice="table"), orc(at="B3"), rows=["#.#"] * 9)
    fight.choose("brann", "move", hex="B5").give("brann", "lying")
    assert (where(fight, "brann"), fight.asked) == ("B2 s", ["orc maneuver"])


def test_half_an_evasion_is_forgotten_when_the_gm_moves_the_foe_aside():
    gob = fighter("Gob", "Raiders", 4, at="B5")
    fight = corridor(gob, theirs={"dice": "table"}).choose("brann", "slam", "evade 5", target="gob", hex="B4")
    fight.rule(rulings.Put("orc", "B9"), "brann slam 16, gob slam 5")
    assert (where(fight, "brann"), fight.latest(ev.TechniqueResolved).success) == ("B4 s", False)


def test_the_story_does_not_say_toward_of_a_move_to_a_named_hex():
    def moving(**given):
        return told(on_map(brann(at="C4", facing="n"), orc(at="C9")).choose("brann", "move", **given))

    assert "toward Orc" in moving()
    assert "Brann moves 3 hexes, to C1" in moving(hex="C1")


def test_the_story_names_an_evasion_and_has_the_routed_run_only_as_far_as_they_do():
    assert "Evading: Brann 7 against 7" in told(
        corridor().choose("brann", "move", "evade 7, orc evade 12", hex="B5")
    )
    cornered = routed("B3", "B2", ["..#", "#.#", "#.#", "#.#", "###"]).wait(*["brann", "gob"] * 2)
    assert told(cornered).endswith("Orc runs 1 hex, to B4, facing s. Orc tries to get away.")
