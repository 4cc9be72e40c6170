from fractions import Fraction

import pytest

from passado_core import armory
from support.typed import armor, damage, encounter, noted, refusal, sheet


@pytest.mark.parametrize(
    ("st", "thrust", "swing"),
    [
        (4, (0, 0), (0, 0)),
        (5, (1, -5), (1, -5)),
        (10, (1, -2), (1, 0)),
        (13, (1, 0), (2, -1)),
        (20, (2, -1), (3, 2)),
        (28, (3, -1), (5, 1)),
        (44, (4, 1), (7, -1)),
        (50, (5, 2), (8, -1)),
    ],
)
def test_damage_follows_st_and_takes_the_lower_column_between_two(st, thrust, swing):
    assert armory.basic_damage(st, swing=False) == thrust
    assert armory.basic_damage(st, swing=True) == swing


@pytest.mark.parametrize(
    ("pounds", "level"), [("20", 0), ("20.25", 1), ("40", 1), ("60", 2), ("61", 3), ("120", 3), ("121", 4)]
)
def test_a_load_exactly_at_a_limit_is_the_lighter_level(pounds, level):
    assert armory.encumbrance(10, Fraction(pounds)) == level


def test_gear_and_load_add_up_to_encumbrance():
    gear = {"weapons": ["axe"], "shield": "medium", "armor": "heavy leather"}  # 4 + 15 + 20
    assert sheet(**gear, load=9).encumbrance == 1
    assert sheet(**gear, load="9.5 lb").encumbrance == 2
    assert sheet(**gear, encumbrance="none").encumbrance == 0


def test_armor_on_one_part_weighs_its_share_of_the_suit():
    assert sheet(armor={"torso": "scale"}).encumbrance == 1  # 25 lb, over 24
    assert sheet(armor={"torso": "chainmail"}).encumbrance == 0  # 22.5 lb


def test_more_than_he_can_carry_is_extra_heavy_with_a_note():
    loaded = encounter(load=241)
    assert loaded.fighters[0].sheet.encumbrance == 4
    assert noted(loaded.notes, "241 lb")


def test_weapons_hold_dice_for_his_st_and_caps_as_numbers():
    saber, halberd, spear = sheet(weapons=["saber", "halberd", "spear"]).weapons[:3]
    assert damage(saber) == [(1, 2, "cut"), (1, 0, "imp")]
    assert [mode.max_damage for mode in saber.modes] == [None, 8]
    assert [mode.swing for mode in halberd.modes] == [True, True, False]
    assert (halberd.parry_class, halberd.two_handed, halberd.min_st) == ("polearm", True, 13)
    assert spear.modes[0].two_hand_adds == 1


def test_missile_weapons_have_ranges_in_yards_and_do_not_parry():
    bow, axe = sheet(st=11, weapons=["longbow", "throwing axe"]).weapons[:2]
    assert (bow.ranged.half_range, bow.ranged.max_range, bow.ranged.readies) == (165, 220, 2)
    assert (axe.ranged.half_range, axe.ranged.max_range, axe.ranged.thrown) == (11, 16, True)
    assert bow.two_handed and not bow.parries and not axe.parries


def test_a_boxer_punches_with_boxing_and_kicks_with_what_else_he_has():
    punch, kick = sheet(skills={"Boxing": 16, "Brawling": 13}).weapons
    assert (punch.skill, damage(punch)) == ("Boxing", [(1, 0, "cr")])  # 1d-1, -2, +3
    assert (kick.skill, damage(kick)) == ("Brawling", [(1, 0, "cr")])  # 1d-1, +1
    assert kick.kick and not kick.parries


def test_a_skill_below_dx_is_not_used_for_a_punch():
    punch = sheet(skills={"Karate": 11}).weapons[0]
    assert (punch.skill, damage(punch)) == ("DX", [(1, -3, "cr")])


def test_past_the_damage_table_only_plain_dice_will_do():
    assert "plain dice" in refusal(sheet, st=51, weapons=["maul"])
    assert "plain dice" in refusal(sheet, st=51)
    giant = sheet(st=51, weapons=[{"name": "tree", "skill": "DX", "modes": ["9d cr"]}])
    assert [weapon.name for weapon in giant.weapons] == ["tree"]


def test_two_daggers_are_told_apart():
    assert [w.name for w in sheet(weapons=["dagger", "Dagger"]).weapons] == [
        "dagger",
        "dagger 2",
        "punch",
        "kick",
    ]


def test_an_armory_weapon_can_be_changed_or_renamed():
    fine, heirloom = sheet(weapons=[{"name": "axe", "fine": True}, {"name": "Biter", "like": "axe"}]).weapons[
        :2
    ]
    assert fine.sturdy and fine.unbalanced
    assert (heirloom.name, damage(heirloom), heirloom.sturdy) == ("Biter", [(1, 4, "cut")], False)


def test_a_custom_weapon_takes_nothing_from_an_armory_weapon_of_its_name():
    axe = sheet(
        weapons=[{"name": "axe", "skill": "axe/mace", "modes": ["sw cut", "1d imp", "2d cr"]}]
    ).weapons[0]
    assert (axe.skill, axe.unbalanced, axe.min_st) == ("Axe/Mace", False, 0)
    assert [mode.swing for mode in axe.modes] == [True, False, True]


def test_a_custom_bow_has_its_own_figures():
    ranged = {"ss": 14, "acc": 3, "half_range": "x20", "max_range": 300, "readies": 3}
    custom = {
        "name": "horn bow",
        "skill": "Bow",
        "modes": ["thr+3 imp"],
        "max_damage": "1d+4",
        "ranged": ranged,
    }
    bow = sheet(weapons=[custom]).weapons[0]
    assert (bow.ranged.snap_shot, bow.ranged.half_range, bow.ranged.max_range) == (14, 240, 300)
    assert bow.modes[0].max_damage == 10


def test_a_bite_does_not_parry():
    bite = sheet(weapons=[{"name": "bite", "skill": "DX", "modes": ["1d cut"]}]).weapons[0]
    assert (bite.parry_class, bite.parries) == ("unarmed", False)


def test_a_weapon_skill_with_no_default_must_be_known():
    whip = {"name": "whip", "skill": "whip", "modes": ["sw-2 cr"]}
    assert "no default" in refusal(sheet, weapons=[whip])
    assert sheet(weapons=[whip], skills={"Whip": 12}).weapons[0].skill == "Whip"


def test_chainmail_is_weaker_against_impaling():
    mail = sheet(armor="chainmail").armor[0]
    assert (mail.cr, mail.cut, mail.imp, mail.pd, mail.pd_imp) == (4, 4, 2, 3, 1)


def test_a_location_overrides_the_suit_and_a_bare_one_has_no_entry():
    worn = sheet(armor={"material": "scale", "head": "none", "arms": {"dr": {"cr": 1, "cut": 2, "imp": 3}}})
    assert armor(worn) == dict.fromkeys(("torso", "hands", "legs", "feet"), (4, 4, 4)) | {"arms": (1, 2, 3)}


@pytest.mark.parametrize(
    ("worn", "harness"),
    [
        ("plate", True),
        ("heavy plate", True),
        ("half plate", False),
        ({"torso": "plate"}, False),
        ({"dr": 1, "plate": True}, True),
        ({"torso": "scale", "plate": True}, True),
        ({"material": "plate", "plate": False}, False),
    ],
)
def test_only_a_whole_suit_of_plate_is_a_harness_unless_the_file_says_so(worn, harness):
    assert sheet(armor=worn).plate is harness


def test_only_an_improvised_shield_has_a_penalty():
    assert sheet(shield="improvised").shield.penalty == -2
    assert sheet(shield={"kind": "improvised", "penalty": -1}).shield.penalty == -1
    assert (sheet(shield="large").shield.pierced_by, sheet(shield="force").shield.hits) == (9, None)
    assert "only an improvised" in refusal(sheet, shield={"kind": "small", "penalty": -1})


def test_a_shield_with_a_two_handed_weapon_gets_a_note():
    assert noted(encounter(weapons=["greatsword"], shield="small").notes, "no Block")
