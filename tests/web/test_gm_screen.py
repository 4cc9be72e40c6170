"""Answering, ruling and undoing from the GM's screen."""

import tomllib

import pytest

from support.pages import caught_up, focused, link, opened
from support.serving import DUEL, FORD, wait_until


def brann_to_move(question):
    return (question["fighter"], question["kind"]) == ("brann", "maneuver")


@pytest.fixture
def duel(served):
    """Brann (Broadsword 15) is to choose his first maneuver, with no modifier from Tactics or a lull."""
    encounter = tomllib.loads(DUEL) | {"rules": {"engagement": False, "pacing": False}}
    encounter["fighter"][0]["weapons"].append("dagger")
    table = opened(served, encounter, seed="1")
    while not brann_to_move(question := table.questions()[0]):
        calm = "all-out-defense" if question["kind"] == "maneuver" else question["options"][0]["id"]
        table.do("/answers", question=question["id"], option=calm)
    return table


def submit(page, name):
    dialog = page.get_by_role("dialog")
    dialog.get_by_role("button", name=name, exact=True).click()
    dialog.wait_for(state="hidden")


def test_by_keyboard_alone_the_numbers_follow_the_choice_and_enter_takes_the_default(duel, visit, expect):
    page = caught_up(visit(link(duel)), duel)
    expect(page.locator(".answer:visible")).to_have_count(2)
    expect(page.locator(".answer").first).to_contain_text("Attack: Ysolde 15 or less 95%")

    keys, composed = page.keyboard, page.locator(".question form .answer")
    keys.press("m")
    keys.type("Committed Attack (+2")
    expect(composed).to_contain_text("16 or less 98%")  # 17 always fails
    keys.press("Tab")
    keys.press("Tab")
    expect(page.locator(".question [name=mode]")).to_be_focused()
    assert page.locator(".question [name=mode]").locator("option").all_inner_texts() == [
        "1d+3 cut",
        "1d+1 imp",
    ]
    keys.press("Tab")
    keys.type("Head")
    expect(composed).to_contain_text("head 12 or less 74%")  # 15, +2, and -5 for the head
    expect(page.locator(".question [name=location]")).to_be_focused()
    keys.press("Enter")
    wait_until(lambda: duel.bodies("attack_rolled"))
    assert duel.bodies("attack_rolled")[0]["roll"]["target"] == 12

    for key in ("Enter", "2", "Enter"):
        caught_up(page, duel)
        question, made = duel.questions()[0], len(duel.bodies("choice_made"))
        expect(page.locator("[data-default]")).to_be_focused()
        keys.press(key)
        wait_until(lambda: len(duel.bodies("choice_made")) > made)  # noqa: B023
        assert (duel.bodies("choice_made")[made]["option"] == question["options"][0]["id"]) == (
            key == "Enter"
        )

    caught_up(page, duel)
    keys.press("u")
    keys.press("Enter")
    wait_until(lambda: duel.bodies("undo_made"))
    assert duel.questions()[0]["prompt"] == question["prompt"]
    expect(page.get_by_role("dialog")).to_have_count(0)
    expect(page.locator("[data-default]")).to_be_focused()
    assert page.errors == []


def test_a_blow_that_cannot_be_tried_says_why_and_another_weapon_brings_its_own_modes(duel, visit, expect):
    page = caught_up(visit(link(duel)), duel)
    card = page.locator(".question")
    card.get_by_text("Other maneuvers").click()
    card.locator("[name=weapon]").select_option("punch")
    expect(card.locator("form .answer")).to_contain_text("13 or less")  # DX
    expect(card.locator("[name=mode]")).to_have_count(0)
    card.locator("[name=weapon]").select_option("thrusting broadsword")
    card.locator("[name=location]").select_option("eyes")
    card.locator("[name=bypass]").select_option("3")
    expect(card.locator("form .fault")).to_contain_text("Brann cannot choose")
    expect(card.locator("form .answer")).to_be_disabled()


def test_a_live_update_neither_takes_focus_nor_loses_it(duel, visit, expect):
    page = caught_up(visit(link(duel)), duel)

    def hurt():
        duel.do("/rulings", ruling={"kind": "fatigue", "fighter": "ysolde", "fatigue": 1})
        caught_up(page, duel)

    page.keyboard.press("m")
    location = page.locator(".question [name=location]")
    location.select_option("head")
    location.focus()
    duel.do("/rulings", ruling={"kind": "modifier", "fighter": "brann", "value": -1})
    expect(page.locator(".question form .answer")).to_contain_text("head 9 or less")  # 15, -5 and -1
    expect(location).to_be_focused()

    page.get_by_role("button", name="Ysolde", exact=True).focus()
    hurt()
    expect(page.locator("[data-fighter=ysolde]")).to_contain_text("Fatigue 10/11")
    assert focused(page) == "fighter:ysolde"

    page.keyboard.press("s")
    page.keyboard.press("ArrowUp")
    line = focused(page)
    duel.play(most=2)
    assert focused(caught_up(page, duel)) == line

    page.keyboard.press("r")
    reason = page.get_by_label("Reason, which everyone sees")
    reason.fill("half a thou")
    duel.play(most=2)
    hurt()
    expect(reason).to_be_focused()
    expect(reason).to_have_value("half a thou")
    page.keyboard.press("Escape")
    assert focused(page) == line


def test_a_press_meant_for_a_question_that_another_has_answered_does_not_answer_the_next(duel, visit):
    page = caught_up(visit(link(duel)), duel)
    page.keyboard.press("q")
    press_as_it_changes = """() => new MutationObserver((_, watcher) => {
        watcher.disconnect();
        document.activeElement.click();
    }).observe(document.getElementById("asked"), { childList: true })"""
    page.evaluate(press_as_it_changes)
    duel.play(most=1)
    caught_up(page, duel).locator(".question:not([aria-disabled])").wait_for()
    assert not [url for url in page.requested if "/answers?" in url]
    assert page.evaluate("'default' in document.activeElement.dataset")


RULINGS = [
    ({"value": -2, "on": "attack", "lasting": True}, {"kind": "modifier", "fighter": "brann"}),
    ({}, {"kind": "lift"}),
    ({"fighter": "ysolde", "against": "DX", "modifier": 1}, {"kind": "roll"}),
    ({"against": 12}, {"kind": "roll"}),
    ({"injury": 2, "location": "leg"}, {"kind": "injury", "fighter": "brann"}),
    ({"fighter": "brann", "points": 1}, {"kind": "healing"}),
    ({"fighter": "ysolde", "fatigue": 3}, {"kind": "fatigue"}),
    ({"fighter": "ysolde", "condition": "kneeling", "turns": 2}, {"kind": "condition"}),
    ({"fighter": "brann", "target": "ysolde", "arc": "rear"}, {"kind": "arc"}),
    ({"fighter": "ysolde", "penalty": -3}, {"kind": "improvised_shield"}),
    ({"seconds": 4}, {"kind": "dilation"}),
    ({}, {"kind": "note"}),
    ({"dice": 2, "adds": -1, "type": "cut"}, {"kind": "hazard", "fighters": ["ysolde"]}),
    ({"fighter": "wolf"}, {"kind": "leave"}),
    ({"winner": "Wardens"}, {"kind": "end"}),
]


def test_every_kind_of_ruling_reaches_the_log_as_it_was_filled_in(duel, visit, expect):
    wolf = {"name": "Wolf", "side": "Challengers", "st": 9, "dx": 5, "iq": 4, "ht": 5}
    duel.do("/fighters", fighters=wolf)
    page = caught_up(visit(link(duel)), duel)
    kinds = page.locator("#ruling [name=kind]")
    assert kinds.locator("option").count() == len({rest["kind"] for _, rest in RULINGS})
    for typed, rest in RULINGS:
        page.keyboard.press("r")
        kinds.select_option(rest["kind"])
        part = page.locator(f"#ruling [data-for={rest['kind']}]")
        part.evaluate(
            """(part, typed) => Object.entries(typed).forEach(([name, value]) =>
                part.elements[name][value === true ? "checked" : "value"] = value)""",
            typed,
        )
        if rest["kind"] == "hazard":
            part.get_by_label("Ysolde").check()
        if rest["kind"] == "lift":
            expect(page.locator("[data-fighter=brann]")).to_contain_text("-2 on every attack roll")
            rest = rest | {"ruling": duel.get()["modifiers"][0]["seq"]}
        page.get_by_label("Reason, which everyone sees").fill("because")
        page.keyboard.press("Enter")
        expect(page.get_by_role("dialog")).to_have_count(0)
        made = duel.bodies("ruling_made")[-1]
        assert (made["ruling"], made["reason"]) == (typed | rest, "because")
    expect(page.locator("#moment")).to_have_text("Victory to Wardens")
    assert page.errors == []


def test_a_refused_ruling_keeps_its_form_and_abandoning_warns_of_secrecy(duel, visit, expect):
    page = caught_up(visit(link(duel)), duel)
    dialog = page.get_by_role("dialog")
    page.get_by_role("button", name="Ruling").click()
    dialog.get_by_label("Kind").select_option("healing")
    dialog.get_by_role("spinbutton", name="Hit points").fill("3")
    page.keyboard.press("Enter")
    expect(dialog.get_by_role("alert")).to_have_text("Brann is not hurt.")
    expect(dialog.get_by_role("spinbutton", name="Hit points")).to_have_value("3")
    page.keyboard.press("Escape")

    page.get_by_role("button", name="Time limit").click()
    dialog.get_by_label("Seconds").fill("3600")
    submit(page, "Set it")
    expect(page.locator(".question")).to_contain_text("Orders will answer at")

    page.get_by_role("button", name="Abandon").click()
    expect(dialog).to_contain_text("All secrecy ends")
    expect(dialog.get_by_role("button", name="Cancel")).to_be_focused()
    submit(page, "Abandon it")
    expect(page.locator("#moment")).to_have_text("No winner · closed")
    expect(page.get_by_role("button", name="Undo")).to_have_count(0)


def test_a_line_of_the_story_opens_its_working_and_can_be_undone(duel, visit, expect):
    duel.do("/answers", question=duel.questions()[0]["id"], option="attack", parameters={"location": "leg"})
    duel.play(most=4)
    page = caught_up(visit(link(duel)), duel)
    line = page.locator("#story button", has_text="leg").first
    line.click()
    expect(page.get_by_role("dialog").locator(".sum").first).to_contain_text("15Broadsword")
    page.get_by_role("button", name="Undo back to here").click()
    submit(page, "Undo")
    expect(line).to_contain_text("Undone: ")
    assert brann_to_move(duel.questions()[0])
    assert page.errors == []


def test_late_arrivals_come_from_the_form_or_a_stat_block_and_a_player_gets_a_link(served, visit, expect):
    table = opened(served, FORD)
    page = caught_up(visit(link(table)), table)
    dialog = page.get_by_role("dialog")
    page.keyboard.press("a")
    dialog.get_by_label("Name").fill("Goblin x2")
    dialog.get_by_label("Side", exact=True).fill("Raiders")
    submit(page, "Bring him in")
    page.keyboard.press("a")
    dialog.get_by_label("From").first.select_option("text")
    dialog.get_by_label("The text").fill("Grel\nST 13; DX 11; IQ 9; HT 12")
    dialog.get_by_label("Side, for a stat block").fill("Raiders")
    submit(page, "Bring him in")
    page.keyboard.press("a")
    dialog.get_by_label("Name").fill("Tam")
    dialog.get_by_label("Side", exact=True).fill("Wardens")
    dialog.get_by_label("Run by").select_option("player")
    submit(page, "Bring him in")
    arrived = [(one["name"], one["side"]) for one in table.get()["fighters"][10:]]
    assert arrived == [
        ("Goblin 1", "Raiders"),
        ("Goblin 2", "Raiders"),
        ("Grel", "Raiders"),
        ("Tam", "Wardens"),
    ]

    page.get_by_role("link", name="Links").click()
    tam = visit(page.get_by_label("Link: Tam", exact=True).input_value())
    expect(tam.locator("#own")).to_contain_text("Tam")
    tam.get_by_role("button", name="Change orders").click()
    tam.get_by_label("Defenses, in order").select_option("dodge, parry, block")
    tam.get_by_role("combobox", name="Foe").select_option("ogre")
    tam.get_by_role("checkbox", name="Defenses").check()
    submit(tam, "Give the orders")
    given = table.bodies("orders_given")[-1]
    assert given["orders"] == {"defense": ["dodge", "parry", "block"], "target": "ogre"}
    assert (given["by"], given["automatic"]) == ("player:tam", ["defense"])
    expect(tam.locator("#standing")).to_contain_text("go for Ogre")


def test_typed_dice_are_a_total_or_faces(duel, visit):
    read = "async ([text, count]) => (await import('/static/answers.js')).readDice(text, count)"
    page = visit(link(duel))
    for text, count, dice in [
        ("11", 3, 11), (" 3 4,4 ", 3, [3, 4, 4]), ("344", 3, [3, 4, 4]), ("11", 2, 11), ("13", 2, [1, 3]),
        ("7", 1, 7), ("-3", 3, None), ("ten", 3, None),
    ]:  # fmt: skip
        assert page.evaluate(read, [text, count]) == dice, text
