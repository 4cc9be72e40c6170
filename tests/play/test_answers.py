import pytest

from passado.play.words import Words, each
from passado_events import types as ev
from passado_events.errors import Illegal
from support.playing import duel, play

BRANN_IS_HIT_BY_3 = ("wait", "attack", "10")  # the orc's skill is 13


def test_a_defense_prompt_has_each_number_and_the_default(cli, tmp_path):
    played = play(cli, duel(tmp_path), *BRANN_IS_HIT_BY_3)
    # Parry 14 - 2, Block 13 and Dodge 14 - 4, each less the margin of 3.
    assert (
        "Brann: Orc swings at you and hits by 3. Parry needs 9 or less (38%), Block 10 (50%), Dodge 7 (16%). "
        "Retreating: 12, 13, 10.\n" in played.out
    )
    assert "[Enter] Block, retreating, needs 13 (84%)" in played.out


@pytest.mark.parametrize(
    ("typed", "option", "retreat", "target"),
    [
        ("parry", "parry", False, 12),
        ("parry retreat", "parry", True, 15),
        ("P R", "parry", True, 15),
        ("parry, no retreat", "parry", False, 12),
        ("brann block", "block", False, 13),
        ("no retreat", "block", False, 13),
        ("r", "block", True, 16),
        ("", "block", True, 16),
        ("d", "dodge", False, 10),
    ],
)
def test_a_typed_defense_gets_the_number_that_was_shown(cli, tmp_path, typed, option, retreat, target):
    played = play(cli, duel(tmp_path), *BRANN_IS_HIT_BY_3, typed, "8")
    choice = played.choice("defense")
    assert (choice.option, choice.parameters.retreat) == (option, retreat)
    assert played.events(ev.DefenseRolled)[0].roll.target == target


def test_the_request_for_a_defense_roll_counts_the_margin(cli, tmp_path):
    played = play(cli, duel(tmp_path), *BRANN_IS_HIT_BY_3, "parry")
    assert "roll 3d to defend, against 12, to be made by 3: 9 or less (38%)." in played.out


@pytest.mark.parametrize("slip", ["n", "no", "non"])
def test_going_undefended_must_be_typed_in_full(cli, tmp_path, slip):
    played = play(cli, duel(tmp_path), *BRANN_IS_HIT_BY_3, slip)
    assert "none" not in [choice.option for choice in played.events(ev.ChoiceMade)]


@pytest.mark.parametrize(
    ("typed", "option", "expected"),
    [
        ("committed skill orc 2 leg", "committed:skill", {"target": "orc-2", "location": "leg"}),
        ("com sk o2 legs", "committed:skill", {"target": "orc-2", "location": "leg"}),
        ("attack orc-3 thrust vitals bypass 2", "attack", {"mode": 2, "location": "vitals", "bypass": 2}),
        ("attack orc 1", "attack", {"target": "orc-1", "location": "torso", "bypass": 0}),
        ("a orc1 swing at the weapon arm", "attack", {"target": "orc-1", "mode": 1}),
        ("attack orc 1 with thrust at the sh arm", "attack", {"mode": 2, "location": "shield-arm"}),
        ("attack orc 1 with shield bash", "attack", {"weapon": "shield bash", "location": "torso"}),
        ("all-out attack double orc 2", "all-out:double", {"target": "orc-2"}),
        ("cautious skill two defenses", "cautious:skill", {"guard": "double"}),
        ("all out defence", "all-out-defense", {}),
        ("ready AK-98", "ready", {"weapon": "AK-98"}),
        ("kneel", "change-position", {"posture": "kneeling"}),
        ("brann feint orc 4", "feint", {"target": "orc-4"}),
    ],
)
def test_a_maneuver_may_be_typed_many_ways(cli, tmp_path, typed, option, expected):
    choice = play(cli, duel(tmp_path, dice="machine", count=5), "auto pick", typed).choice("maneuver")
    assert (choice.fighter, choice.option) == ("brann", option)
    assert {name: getattr(choice.parameters, name) for name in expected} == expected


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("attack orc", "could be Orc 1, Orc 2, Orc 3, Orc 4, Orc 5, Orc 6, Orc 7, Orc 8, Orc 9 or Orc 10"),
        ("attack orc 1 orc 2", "gives the target twice"),
        ("attack orc 1 vitlas", 'Did you mean "vitals"?'),
        ("attack orc 1 with shield", "or `bash` to strike with your own shield"),
        ("attack shi orc 1", "Say `shield arm`"),
        ("attack orc 1 wea", "Say `weapon arm`"),
        ("attack orc 1 with the foot", '"foot" follows `with`, and is not a weapon'),
        ("attack with o1", '"o1" follows `with`, and is not a weapon'),
        ("attack brann", "is on the same side"),
        ("attack orc 1 bypass 9", "from 0 to 3 sixths"),
        ("attack orc 1 crushing", 'has no "cr" blow'),
        ("orc 2 attack", "Nothing is asked of Orc 2 now"),
        ("atack", 'Did you mean "attack"?'),
        ("11", "No dice are asked for now"),
    ],
)
def test_a_bad_answer_explains_itself_and_is_asked_again(cli, tmp_path, typed, complaint):
    played = play(cli, duel(tmp_path, dice="machine", count=10), "auto pick", typed)
    assert complaint in played.err
    assert played.out.count("Brann (12/12): maneuver?") == 2
    assert {choice.kind for choice in played.events(ev.ChoiceMade)} == {"pick"}


def test_an_exact_name_wins_and_an_ambiguous_prefix_lists_the_candidates(cli, tmp_path):
    dan = 'join name = "Dan", side = "Raiders", st = 10, dx = 10, iq = 10, ht = 10'
    played = play(
        cli, duel(tmp_path, dice="machine", foe="Daniel"), dan, "hurt dan 1", "hurt dani 2", "hurt da 3"
    )
    assert (played.fighters["dan"].hp, played.fighters["daniel"].hp) == (9, 35)
    assert '"da" could be Daniel or Dan.' in played.err


def test_orc_1_among_ten_orcs_is_orc_1(cli, tmp_path):
    played = play(cli, duel(tmp_path, dice="machine", count=10), "hurt orc 1 2", "hurt orc 10 3")
    assert {id: one.injury for id, one in played.fighters.items() if one.injury} == {"orc-1": 2, "orc-10": 3}


def test_a_name_that_looks_like_a_sum_stays_a_name(cli, tmp_path):
    played = play(cli, duel(tmp_path, foe="Orc-2"), "mod Orc-2 -1", "attack Orc-2")
    (ruling,) = [event.ruling for event in played.events(ev.RulingMade)]
    assert (ruling.fighter, ruling.value) == ("orc-2", -1)
    assert played.choice("maneuver").parameters.target == "orc-2"


def test_a_signed_number_is_never_part_of_a_name():
    words = Words("orc -2")
    assert (words.take(each(["orc", "orc-2"])), str(words)) == ("orc", "-2")
    with pytest.raises(Illegal, match="could be orc-1 or orc-2"):
        Words("orc -2").take(each(["orc-1", "orc-2"]))


def test_a_name_in_any_script_can_be_typed(cli, tmp_path):
    played = play(cli, duel(tmp_path, foe="Волк"), "hurt волк 2")
    assert played.fighters["fighter-2"].hp == 35


def test_three_typed_rolls_are_used_in_order_and_19_is_refused(cli, tmp_path):
    played = play(cli, duel(tmp_path), "auto orc", "attack swing", "9 16 3", "19")
    assert [event.total for event in played.events(ev.DiceEntered)] == [9, 16, 3]
    rolls = [played.events(kind)[0].roll for kind in (ev.AttackRolled, ev.DefenseRolled, ev.DamageRolled)]
    assert [(roll.source, roll.total) for roll in rolls] == [("entered", 9), ("entered", 16), ("entered", 3)]
    assert "3d cannot roll 19" in played.err
    assert (played.questions[0].kind, played.questions[0].dice) == ("dice", 3)


@pytest.mark.parametrize("typed", ["3 4 4", "3,4,4", "3+4+4", "344"])
def test_dice_may_be_typed_as_faces(cli, tmp_path, typed):
    roll = play(cli, duel(tmp_path), f"attack; {typed}").events(ev.AttackRolled)[0].roll
    assert (roll.faces, roll.total) == ((3, 4, 4), 11)


@pytest.mark.parametrize("typed", ["3 4", "3 4 7", "3 4 4 5"])
def test_mistyped_faces_are_not_taken_for_lucky_totals(cli, tmp_path, typed):
    played = play(cli, duel(tmp_path), "attack", typed)
    assert "3d shows 3 faces" in played.err
    assert not played.events(ev.DiceEntered)


def test_a_total_that_nobody_asked_for_is_not_kept_for_later(cli, tmp_path):
    played = play(cli, duel(tmp_path), "attack", "16 9", "attack")
    assert "Not used: 9." in played.err
    assert [event.total for event in played.events(ev.DiceEntered)] == [16]


@pytest.mark.parametrize("typed", ["machine", "m", ""])
def test_one_roll_may_be_handed_to_the_machine(cli, tmp_path, typed):
    played = play(cli, duel(tmp_path), "attack", typed)
    assert played.choice("dice").option == "machine"
    assert played.events(ev.AttackRolled)[0].roll.source == "seed"


def test_every_line_that_options_offers_is_accepted(cli, tmp_path):
    path = duel(tmp_path)
    for before in ((), BRANN_IS_HIT_BY_3):
        table = play(cli, path, *before, "options").out.partition("─\n")[2]
        offered = [line.split("   ")[0] for line in table.splitlines() if "   " in line]
        assert len(offered) >= 8
        played = play(cli, path, *before, *(line for typed in offered for line in (typed, "undo")))
        assert played.err == ""
        assert len(played.events(ev.UndoMade)) == len(offered)


def at_the_first_press(cli, path, flags):
    """Nobody strikes, and the first exchange lasts 2d seconds."""
    played = play(cli, path, "auto dice", "orders all all-out defense", flags=flags)
    while played.questions[0].kind != "press":
        kind = played.questions[0].kind
        played = play(cli, played.id, "feint" if kind == "maneuver" else "", flags=())
    return played


@pytest.mark.parametrize("typed", ["orc hold", "orc: no", "hold orc", "raiders hold"])
def test_any_of_several_open_questions_is_answered_by_naming_the_fighter(cli, tmp_path, typed):
    played = at_the_first_press(cli, duel(tmp_path, rules=""), ("--seed", "1"))
    assert [question.fighter for question in played.questions] == ["brann", "orc"]
    assert "Still to answer: Orc." in played.out
    played = play(cli, played.id, typed, flags=())
    assert (played.choice("press").fighter, played.choice("press").option) == ("orc", "hold")
    assert [question.fighter for question in played.questions] == ["brann"]


def test_a_receipt_is_shown_as_a_lull_begins(cli, tmp_path):
    played = at_the_first_press(cli, duel(tmp_path, rules=""), ("--seed", "1"))
    played = play(cli, played.id, "all hold", flags=())
    assert len(played.events(ev.LullBegan)) == 1
    assert "Receipt: " in played.out.partition("> all hold")[2].partition("[Enter]")[0]


def test_rivals_do_not_see_each_others_answer_on_pressing(cli, tmp_path):
    played = at_the_first_press(cli, duel(tmp_path, top="rulings = false", rules=""), ())
    played = play(cli, played.id, "brann yes", flags=())
    assert (played.choice("press").by, played.choice("press").option) == ("player:brann", "press")
    assert "> (hidden)" in played.out
    for secret in ("yes", "[Enter] Press", "clock:", "ends with second"):
        assert secret not in played.out


def test_an_attack_past_16_shows_its_skill(cli, tmp_path):
    played = play(cli, duel(tmp_path), "options")
    assert "16 (98%, skill 18)" in played.out  # Broadsword 14, and 4 for All-Out Attack
