import shutil

import pytest

from passado import verify
from passado.play.verbs import VERBS
from passado_events import rulings
from passado_events import types as ev
from passado_events.sheet import Orders
from support.playing import duel, play


@pytest.mark.parametrize(
    ("typed", "ruling", "reason"),
    [
        ("mod -2 mud, and lots of it", rulings.Modify("brann", -2), "mud, and lots of it"),
        ("-2", rulings.Modify("brann", -2), ""),
        ("mod orc 2 +1 to damage lasting", rulings.Modify("orc-2", 1, "damage", True), ""),
        ("mod -1 orc 2 because attack from above", rulings.Modify("orc-2", -1), "attack from above"),
        ("mod +1 to orc 1", rulings.Modify("orc-1", 1), ""),
        ("roll 2d+1", rulings.FreeRoll(None, 2, None, 1), ""),
        ("roll brann dx-2 -- wet stones", rulings.FreeRoll("brann", 3, "DX", -2), "wet stones"),
        ("roll orc 2 12", rulings.FreeRoll("orc-2", 3, 12), ""),
        ("hurt orc 2 3 leg a caltrop", rulings.Injure("orc-2", 3, "leg"), "a caltrop"),
        ("hurt orc 2 1d6+1 fire", rulings.Injure("orc-2", "1d+1"), "fire"),
        ("tire raiders 1", rulings.Together(("orc-1", "orc-2"), rulings.Tire("Raiders", 1)), ""),
        ("drop all", rulings.Together(("brann", "orc-1", "orc-2"), rulings.Drop("")), ""),
        ("contest brann orc 2 st", rulings.Contest("brann", "ST", "orc-2"), ""),
        (
            "contest brann acro-2 vs orc 2 12 +1 then down a rug",
            rulings.Contest("brann", "Acrobatics", "orc-2", 12, -2, 1, "lying"),
            "a rug",
        ),
        ("break brann shield acid", rulings.Break("brann", "shield"), "acid"),
        ("give orc 1 shield from brann", rulings.Give("orc-1", "shield", "brann"), ""),
        ("give orc 1 a light club chair leg", rulings.Give("orc-1", "light club"), "chair leg"),
        ("tire brann 2", rulings.Tire("brann", 2), ""),
        ("set orc 1 blind for 2 turns sand", rulings.SetCondition("orc-1", "blind", True, 2), "sand"),
        ("arc orc 2 behind brann", rulings.SetArc("orc-2", "brann", "rear"), ""),
        ("hazard brann orc 2 1d+1 cut -2", rulings.Hazard(("brann", "orc-2"), 1, 1, "cut", -2), ""),
        ("hazard orcs 2d random", rulings.Hazard(("orc-1", "orc-2"), 2, location="random"), ""),
        ("improvise orc 1 -3 a stool", rulings.Improvise("orc-1", -3), "a stool"),
        ("leave orc 2 swept away", rulings.Leave("orc-2"), "swept away"),
        ("dilate 4", rulings.Dilate(4), ""),
        ("note it rains -- hard", rulings.Note(), "it rains -- hard"),
        ("end ward they yield", rulings.End("Wardens"), "they yield"),
        ("end draw", rulings.End(None), ""),
        ("hurt orc 2 3 left leg", rulings.Injure("orc-2", 3, "leg"), ""),
        ("hurt orc 2 3 In the Right Foot a nail", rulings.Injure("orc-2", 3, "foot"), "a nail"),
        ("hurt orc 2 3 to the shield arm", rulings.Injure("orc-2", 3, "shield-arm"), ""),
        ("hurt orc 2 3 at the foot of the stairs", rulings.Injure("orc-2", 3), "at the foot of the stairs"),
        (
            "hurt orc 2 3 a rock near the arm of a chair",
            rulings.Injure("orc-2", 3),
            "a rock near the arm of a chair",
        ),
        ("hurt orc 2 3 fell to the foot of it", rulings.Injure("orc-2", 3), "fell to the foot of it"),
        ("hurt orc 2 3 brann trips it", rulings.Injure("orc-2", 3), "brann trips it"),
        ("hurt orc 2 3 because left leg -2", rulings.Injure("orc-2", 3), "left leg -2"),
        ("hazard brann 1d left leg", rulings.Hazard(("brann",), 1, location="leg"), ""),
        ("hazard brann 1d at -2 leg cut", rulings.Hazard(("brann",), 1, 0, "cut", -2, location="leg"), ""),
        ("roll brann st vs. orc 2 dx", rulings.Contest("brann", "ST", "orc-2", "DX"), ""),
        ("roll brann st V orc 2 dx", rulings.Contest("brann", "ST", "orc-2", "DX"), ""),
        ("roll brann st vs.orc 2 with dx", rulings.Contest("brann", "ST", "orc-2", "DX"), ""),
        ("roll brann vs orc 2 st", rulings.Contest("brann", "ST", "orc-2"), ""),
        ("contest brann st vs. the orc 2", rulings.Contest("brann", "ST", "orc-2"), ""),
        ("contest brann st vs orc 2 for the door", rulings.Contest("brann", "ST", "orc-2"), "for the door"),
        ("hurt orc 2 3 left-leg", rulings.Injure("orc-2", 3, "leg"), ""),
        ("roll brann vs. dx", rulings.FreeRoll("brann", 3, "DX"), ""),
        ("roll brann st vs 12", rulings.FreeRoll("brann", 3, "ST"), "vs 12"),
        ("roll brann st vs dx", rulings.FreeRoll("brann", 3, "ST"), "vs dx"),
        ("mod brann -2 to hit", rulings.Modify("brann", -2, "attack"), ""),
        ("mod -2 on the next Defense mud", rulings.Modify("brann", -2, "defense"), "mud"),
        ("give orc 1 shield From brann", rulings.Give("orc-1", "shield", "brann"), ""),
    ],
)
def test_each_ruling_has_a_short_command_and_an_optional_reason(cli, tmp_path, typed, ruling, reason):
    played = play(cli, duel(tmp_path, dice="machine", count=2), typed)
    assert [(one.ruling, one.reason, one.by) for one in played.events(ev.RulingMade)] == [
        (ruling, reason, "gm")
    ]
    assert verify(played.log).ok


@pytest.mark.parametrize(
    ("typed", "complaint"),
    [
        ("hurt orc 2", "Say how much injury"),
        ("hurt orc 2 -3", "above 0"),
        ("hurt orc 2 3 legg", 'Did you mean "leg"?'),
        ("hurt orc 2 3 arm", "which arm"),
        ("hurt orc 2 3 right arm", "which arm"),
        ("hazard orc 2 1d to the arm", "which arm"),
        ("hurt orc 2 3 in the neck", "which location"),
        ("hurt orc 2 3 left legg", 'Did you mean "leg"?'),
        ("hurt orc 2 3 an arrow in the leg", "location straight after the damage"),
        ("hurt orc 2 3 an arrow in the left leg, from the top of the wall", "location straight after"),
        ("hazard orc 2 1d a stone to the head knocks it down", "location straight after"),
        ("hurt orc 2 3 cut leg", "location straight after the damage"),
        ("hurt orc 2 3 and orc 1", "a line of its own"),
        ("heal orc 2 3 fatigue", "`rest` gives back fatigue"),
        ("tire orc 2 3 hp", "`hurt` takes hit points"),
        ("roll brann st vs ocr 2 st", 'No fighter is called "ocr"'),
        ("roll orc 2 st against brannn st", 'Did you mean "brann"?'),
        ("roll brann st verses orc 2", "A contest is typed"),
        ("set brann blind 2 minutes", "in turns"),
        ("roll brann st vs", "Say which fighter"),
        ("roll brann st orc 2 st", "A contest is typed"),
        ("roll brann 3d vs orc 2", "A contest is typed"),
        ("roll brann st shove vs orc 2", "A contest is typed"),
        ("roll brann dx wet stones -2", "out of its place"),
        ("contest orc 2 dx vs brann acrobatcs", 'Did you mean "Acrobatics"?'),
        ("contest brann dx vs orc 2 ht sand then blind", "before the reason"),
        ("give orc 1 spear to brann", "out of its place"),
        ("leave orc 1, orc 2 swept away", "each fighter a line"),
        ("mod -2 brannn", 'Did you mean "Brann"?'),
        ("mod -2 attack for orc 2", "out of its place"),
        ("mod -2 to all attacks", "before the number"),
        ("mod brann -2 to parry", "Say `defense`"),
        ("mod brann -2 for 3 turns", "until you `lift` it"),
        ("lift brann attack", "give its number"),
        ("set brann blind sand for 2 turns", "straight after the condition"),
        ("undo to 4", "straight after `undo`"),
        ("hurt troll 3", 'No fighter is called "troll"'),
        ("mod brann 2", "with its sign"),
        ("mod brann -2 atack", 'Did you mean "attack"?'),
        ("set brann stuned", 'Did you mean "stunned"'),
        ("hazard brann troll 2d", 'No fighter is called "troll"'),
        ("join troll", "neither a file nor anyone here"),
        ("join orc for Raidrs", "in double quotes"),
        ("join Wolf: ST 10, DX 12, IQ 4, HT 12", "Say which side"),
        ("join name = Wolf", "not a TOML table"),
        ("orders brann target brann", "same side"),
        ("orders brann press sometimes", "always, never or when ahead"),
        ("undo", "no choice to undo"),
    ],
)
def test_a_bad_command_names_the_cause_and_changes_nothing(cli, tmp_path, typed, complaint):
    path = duel(tmp_path, dice="machine", count=2)
    played = play(cli, path, typed)
    assert complaint in played.err
    assert len(played.log) == len(play(cli, path).log)


def test_what_a_ruling_does_can_be_ruled_away(cli, tmp_path):
    done = ("hurt orc 5", "tire orc 3", "set orc down", "mod all -2 lasting")
    played = play(
        cli, duel(tmp_path), *done, "heal orc 2", "rest orc 1", "clear orc down", "lift brann", "status"
    )
    orc = played.fighters["orc"]
    assert (orc.hp, orc.fatigue, orc.conditions) == (34, 10, [])
    assert [one.modifier.fighter for one in played.board.modifiers] == ["orc"]
    status = played.out.partition("> status")[2]
    assert "34/37" in status and "10/12" in status and "-2 on every roll of Orc's until lifted" in status


def test_a_rulings_effect_is_told_once(cli, tmp_path):
    played = play(cli, duel(tmp_path), "set orc stunned", "tire orc 2", "rest orc 1")
    for effect in ("Orc is stunned", "Orc loses 2 fatigue", "Orc regains 1 fatigue"):
        assert played.out.count(effect) == 1


def test_a_short_name_after_a_modifier_is_not_taken_for_its_reason(cli, tmp_path):
    played = play(cli, duel(tmp_path, foe="Ysolde d'Été"), "mod -2 ysolde mud")
    assert [(one.ruling.fighter, one.reason) for one in played.events(ev.RulingMade)] == [
        ("ysolde-d-ete", "mud")
    ]


def test_a_forgotten_modifier_reaches_the_roll_being_asked_for(cli, tmp_path):
    played = play(cli, duel(tmp_path), "attack", "mod -2 mud", "11")
    assert played.events(ev.AttackRolled)[0].roll.target == 12


WARDED = """
surprise = "none"
rules = { engagement = false }
spell = [{ name = "Ward", roll = false, seconds = 0, modifiers = { dr = 1 } }]
fighter = [
    { name = "Brann", side = "A", st = 10, dx = 14, iq = 10, ht = 10, spells = { Ward = true } },
    { name = "Orc", side = "B", st = 10, dx = 10, iq = 10, ht = 10 },
]
"""


def test_every_example_in_the_help_is_accepted(cli, examples, tmp_path, monkeypatch):
    shutil.copytree(examples, tmp_path / "examples")
    monkeypatch.chdir(tmp_path)
    before = {
        "mod": "begin",
        "heal": "hurt brann 3",
        "rest": "tire odo 2",
        "lift": "mod brann -1",
        "clear": "set ogre stunned",
        "pickup": "drop all",
    }
    for verb in VERBS.values():
        lines = [before.get(verb.name, "note ready"), *verb.examples]
        if verb.name in ("undo", "lift", "explain"):  # each needs something to act on
            start = ["mod brann -1 lasting"] * (200 if verb.name == "explain" else 1)
            lines = [line for example in reversed(verb.examples) for line in (*start, example)]
        if verb.name == "luck":  # and this, a use of it that is not yet declared
            lines = [
                line for example in verb.examples for line in ("grant brann luck", example, "undo", "undo")
            ]
        encounter = (
            "examples/ford-map.toml" if verb.name in ("map", "place", "join") else "examples/ford.toml"
        )
        if verb.name == "map":  # at a maneuver
            lines = ["auto all pick", "begin", *verb.examples]
        if verb.name == "dispel":
            encounter, lines = "ward.toml", ["ward", *verb.examples]
            (tmp_path / encounter).write_text(WARDED)
        played = play(
            cli, encounter, f"help {verb.name}", *lines, flags=("--seed", "1") * (verb.name == "dispel")
        )
        assert verb.usage in played.out
        assert [line for line in played.err.splitlines() if not line.startswith("note: ")] == [], verb.name


def test_more_of_someone_arrive_unhurt_with_his_sheet_and_orders(cli, tmp_path):
    lines = ("hurt orc 2 5", "orders orcs press never", "auto orcs defense", "join orc x2 because a horn")
    played = play(cli, duel(tmp_path, dice="machine", count=2), *lines)
    assert list(played.fighters) == ["brann", "orc-1", "orc-2", "orc-3", "orc-4"]
    new = played.fighters["orc-4"]
    assert (new.name, new.side, new.hp) == ("Orc 4", "Raiders", 37)
    assert (new.orders.press, new.automatic) == ("never", ("defense",))
    assert '"a horn". Orc 3 joins, for Raiders. Orc 4 joins, for Raiders.' in played.out
    assert verify(played.log).ok


def test_arrivals_come_from_a_file_a_sheet_or_the_keyboard(cli, tmp_path):
    (tmp_path / "a wolf.txt").write_text("Wolf\nST 9, DX 14, IQ 4, HT 12\n")
    (tmp_path / "pack.toml").write_text('[[fighter]]\nsheet = "a wolf.txt"\nname = "Cub"\nside = "raiders"\n')
    played = play(
        cli,
        duel(tmp_path, dice="machine"),
        f"join {tmp_path / 'a wolf.txt'} x2 for raid",
        f"join {tmp_path / 'pack.toml'}",
        'join Monk for "The Abbey": ST 11, DX 11, IQ 9, HT 10; Staff-12',
        "join brann for raiders",
    )
    assert [(one.id, one.side, one.fatigue) for one in played.board.fighters[2:]] == [
        ("wolf-1", "Raiders", 9),
        ("wolf-2", "Raiders", 9),
        ("cub", "Raiders", 9),
        ("monk", "The Abbey", 11),
        ("brann-2", "Raiders", 13),
    ]


def test_an_arrival_before_the_first_second_is_named(cli, tmp_path):
    assert "Orc 2 joins, for Raiders." in play(cli, duel(tmp_path), "join orc", flags=()).out


def test_new_orders_are_merged_with_those_standing(cli, tmp_path):
    path = duel(tmp_path)
    played = play(cli, path, "orders brann committed damage", "orders brann defense dodge then block leg orc")
    assert played.fighters["brann"].orders == Orders(
        maneuver="committed:damage", defense=("dodge", "block"), press="always", target="orc", location="leg"
    )
    assert "[Enter] Committed Attack (+1 damage): Orc, leg" in played.out
    assert play(cli, path, "orders brann press none stall when hurt").fighters["brann"].orders == Orders(
        stall="when hurt"
    )
    assert play(cli, path, "orders brann clear").fighters["brann"].orders == Orders()


@pytest.mark.parametrize(
    ("lines", "brann", "orcs"),
    [
        (["auto raiders"], (), ev.CHOICES),
        (["auto orcs defense", "auto press"], ("press",), ("defense", "press")),
        (["auto orc 1 and orc 2", "manual orcs maneuver"], (), ("pick", "defense", "press", "edge")),
        (["auto defense", "auto brann dice", "manual raiders"], ("defense", "dice"), ()),
        (["auto raiders", "undo"], (), ()),
    ],
)
def test_auto_and_manual_take_a_fighter_a_side_or_a_kind_of_question(cli, tmp_path, lines, brann, orcs):
    played = play(cli, duel(tmp_path, dice="machine", count=2), *lines)
    assert [one.automatic for one in played.board.fighters] == [brann, orcs, orcs]


HIT_FOR_6 = ("attack thrust; 9", "none", "1")  # thrust 1d+2 impaling, doubled, on no armor


def test_after_a_hit_for_6_and_an_undo_every_number_is_as_before(cli, tmp_path):
    path = duel(tmp_path)
    assert play(cli, path, *HIT_FOR_6).fighters["orc"].hp == 31
    before, after = play(cli, path, *HIT_FOR_6[:2]), play(cli, path, *HIT_FOR_6, "undo wrong die")
    assert after.board.fighters == before.board.fighters
    assert after.questions[0].prompt == before.questions[0].prompt
    assert [event.injury for event in after.events(ev.InjuryTaken)] == [6]
    assert [event.reason for event in after.events(ev.UndoMade)] == ["wrong die"]
    assert verify(after.log).ok


def test_an_undo_goes_back_to_any_choice_on_the_list(cli, tmp_path):
    played = play(cli, duel(tmp_path), *HIT_FOR_6, "undo list")
    seq = played.log.events.index(played.events(ev.ChoiceMade)[0]) + 1
    assert f"#{seq:<4}  Brann: Attack, Orc." in played.out
    played = play(cli, played.id, f"undo #{seq}", "story", flags=())
    assert [(one.kind, one.fighter) for one in played.questions] == [("maneuver", "brann")]
    assert "[undone] Brann thrusts at Orc" in played.out


def test_the_killing_blow_can_be_undone(cli, tmp_path):
    played = play(cli, duel(tmp_path), "hurt orc 300", "undo")
    assert "All secrecy ends" in played.out
    assert (played.board.ended, played.fighters["orc"].hp) == (False, 37)


def test_explain_shows_where_a_number_came_from(cli, tmp_path):
    played = play(cli, duel(tmp_path), "mod -2 mud", "attack; 11")
    seq = played.log.events.index(played.events(ev.AttackRolled)[0]) + 1
    explained = play(cli, played.id, f"explain {seq}", flags=()).out.partition("> explain")[2]
    assert "Broadsword" in explained and "mud" in explained


def test_rivals_get_no_rulings_and_no_undo(cli, tmp_path):
    overrides = [verb.examples[0] for verb in VERBS.values() if verb.effect == "overrides"]
    played = play(cli, duel(tmp_path, top="rulings = false"), "wait", *overrides, "undo list")
    assert played.err.count("rulings = false") == len(overrides) + 1
    assert not played.events(ev.RulingMade | ev.UndoMade)


def test_a_shared_terminal_and_its_log_file_show_only_what_a_spectator_sees(cli, tmp_path):
    path = duel(tmp_path, top='rulings = false\nview = "screened"', rules="", dice="machine")
    file = tmp_path / "fight.jsonl"
    lines = ("", "orders", "feint", "options", "status", "feint", "story", "explain 5")
    played = play(cli, path, *lines, flags=("--log", file))
    assert "Orc: choose a maneuver." in played.out
    for secret in ("/37", "against 13", "clock:", "ends with second", "always", "(84%)"):
        assert secret not in played.out
    assert file.read_bytes() == played.log.seen_by("spectator").to_jsonl() != played.log.to_jsonl()
    played = play(cli, file, "abandon", flags=())
    assert file.read_bytes() == played.log.to_jsonl()


def test_phrases_are_signed_and_come_before_the_first_roll(cli, tmp_path):
    lines = (
        "phrase Brann: salt",
        "phrase Aunt May: iron",
        "phrase at 10:30",
        "",
        "attack",
        "",
        "phrase late",
    )
    played = play(cli, duel(tmp_path), *lines, flags=())
    assert [(one.by, one.phrase) for one in played.events(ev.PhraseAdded)] == [
        ("player:brann", "salt"),
        ("Aunt May", "iron"),
        ("gm", "at 10:30"),
    ]
    assert played.out.index("Receipt: ") < played.out.index("> phrase")
    assert "before the first roll" in played.err


def test_the_manual_lists_every_command(examples):
    page = (examples.parent / "docs" / "playing.md").read_text("utf-8")
    assert [name for name in VERBS if f"`{name}" not in page] == []
