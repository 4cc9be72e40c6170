"""From the first link to an open fight: the form, files, links, stored fights and replay."""

import json
from urllib.parse import quote

import pytest
import segno

import passado
from support import gcs
from support.pages import opened
from support.serving import DUEL, FORD, KEY


@pytest.fixture
def home(served, visit):
    return visit(f"{served.url}/#key={quote(KEY)}")


def drop(page, name, text):
    make = """([name, text]) => {
        const held = new DataTransfer();
        held.items.add(new File([text], name));
        return held;
    }"""
    page.locator("main:visible").dispatch_event(
        "drop", {"dataTransfer": page.evaluate_handle(make, [name, text])}
    )


def log_of_the_fight_on(page):
    page.wait_for_url("**/fights/**")
    path = "/v1/fights/" + page.url.split("/")[-2] + "/log?as=gm"
    return [
        json.loads(line)["body"]
        for line in page.evaluate("path => fetch(path).then(r => r.text())", path).splitlines()
    ]


def test_the_form_makes_six_orcs_and_shows_their_card(home, expect):
    home.get_by_role("button", name="Start with an empty form").click()
    orc = home.locator(".entrant").nth(1)
    orc.locator("summary").first.click()
    orc.get_by_label("Name", exact=True).fill("orc x6")
    orc.get_by_label("ST", exact=True).fill("20")
    orc.get_by_label("Skills").fill("Axe/Mace 14, Shield 12")
    orc.get_by_label("Armory").select_option("axe")
    orc.get_by_role("button", name="Add weapon").click()
    expect(orc.get_by_label("Name", exact=True)).to_have_value("orc")
    orc.get_by_role("combobox", name="Shield").select_option("small")
    home.get_by_role("combobox", name="Defense", exact=True).select_option("classic")
    home.get_by_label("Glancing blows").uncheck()
    # Classic defenses: Move 5, half of 14 and half of 12, each with the shield's PD of 2.
    expect(orc.locator(".figures")).to_contain_text("Dodge 7 Parry 9 Block 8")

    orc.get_by_label("Weapons").fill("axe, hachet")
    expect(home.locator("#standing")).to_contain_text('Did you mean "hatchet"?')
    orc.get_by_label("Weapons").fill("axe")
    home.reload()
    expect(home.locator("#standing")).to_have_text("7 fighters on 2 sides, ready.")
    home.get_by_role("button", name="Open the fight").click()
    opening, *rest = log_of_the_fight_on(home)
    assert (opening["options"]["defense"], opening["options"]["glancing"]) == ("classic", False)
    joined = [body["fighter"] for body in rest if body["type"] == "fighter_joined"]
    assert joined == ["fighter-1", *(f"orc-{number}" for number in range(1, 7))]


def test_a_dropped_encounter_keeps_what_the_form_cannot_spell(home, expect, examples, tmp_path):
    text = (examples / "starter.toml").read_text() + FORD[FORD.index("[[fighter]]") :]
    drop(home, "road.toml", text)
    for place, label, typed in ((1, "Weapons", "dagger, hanger"), (2, "Skills", "Broadsword 17")):
        home.locator(".entrant > summary").nth(place).click()
        home.locator(".entrant").nth(place).get_by_label(label).fill(typed)
    drop(home, "hero.gcs", gcs.gcs(name="Hero"))
    expect(home.locator(".entrant")).to_have_count(9)
    home.locator(".entrant > summary").first.click()
    home.get_by_role("button", name="Remove this fighter").first.click()
    with home.expect_download() as download:
        home.get_by_role("button", name="Save as a file").click()
    download.value.save_as(tmp_path / "saved.json")

    given = {one.id: one.sheet for one in passado.parse_encounter(text).fighters}
    saved = {one.id: one.sheet for one in passado.load_encounter(tmp_path / "saved.json").fighters}
    assert (given.keys() - saved.keys(), len(saved.keys() - given.keys())) == ({"maren"}, 1)
    assert saved["bandit-1"].weapons[0].name == "dagger"
    assert saved["bandit-1"].weapons[1] == given["bandit-1"].weapons[0]
    assert (saved["brann"].armor, saved["brann"].skills[0].level) == (given["brann"].armor, 17)
    assert saved["ogre"] == given["ogre"]
    assert home.errors == []


def test_a_wrong_key_or_a_file_that_is_no_use_gets_a_plain_answer(served, visit, expect):
    page = visit(served.url)
    for key, said in (("ключ", "not a key"), ("guess", "that is not it")):
        page.get_by_label("Operator’s key").fill(key)
        page.keyboard.press("Enter")
        expect(page.locator("#locked .fault")).to_contain_text(said)
    page.get_by_label("Operator’s key").fill(KEY)
    page.keyboard.press("Enter")
    drop(page, "ford.toml", FORD.replace("st = 13", "st = "))
    expect(page.locator("#notice")).to_contain_text("line 9")


def test_links_say_when_phones_cannot_reach_them_and_can_be_replaced(served, home, visit, expect):
    home.get_by_role("button", name="Ambush at the ford").click()
    home.get_by_role("button", name="Open the fight").click()
    field = home.get_by_label("Link: Brann", exact=True)
    brann = visit(old := field.input_value())
    expect(brann.locator("#own")).to_contain_text("Brann")
    expect(home.locator("#reach")).to_contain_text("only on this computer")
    expect(home.locator("#reach")).to_contain_text("--host 0.0.0.0")

    home.get_by_label("Address that players use").fill("table.example")
    expect(field).to_have_value(shared := old.replace("127.0.0.1", "table.example"))
    home.get_by_label("QR code: Brann").click()
    rows = segno.make_qr(shared).matrix
    squares = (f"M{x} {y}h1v1h-1z" for y, row in enumerate(rows) for x, dark in enumerate(row) if dark)
    expect(home.locator("#code path")).to_have_attribute("d", "".join(squares))
    home.keyboard.press("Escape")

    home.evaluate("delete Navigator.prototype.clipboard")  # as on plain HTTP
    home.get_by_label("Copy: Brann").click()
    home.get_by_label("Address that players use").fill("")
    home.keyboard.press("ControlOrMeta+v")
    expect(home.get_by_label("Address that players use")).to_have_value(shared)
    home.get_by_label("Address that players use").fill("")

    home.get_by_label("New link: Brann").click()
    home.get_by_role("button", name="Make a new link").click()
    expect(brann.locator("#locked")).to_contain_text("Ask your GM for a new one")
    expect(brann.locator("#locked")).to_be_visible()
    expect(field).not_to_have_value(old)
    brann.goto(field.input_value())
    expect(brann.locator("#own")).to_be_visible()


def test_a_paused_fight_is_reopened_without_disturbing_its_players(served, visit, expect):
    table = opened(served, FORD.replace("Ambush at the ford", "Last week"))
    table.play(most=3)
    page = visit(f"{served.url}/#key={quote(KEY)}")
    page.get_by_label("Reopen: Last week").click()
    page.get_by_role("button", name="Take over").click()
    expect(page.locator(".question")).to_have_count(1)
    assert (table.call("GET", "", "gm").status_code, table.call("GET", "", "brann").status_code) == (401, 200)
    page.get_by_role("link", name="Fights").click()
    page.get_by_label("Reopen: Last week").click()
    expect(page.locator("#title")).to_have_text("Last week")


def test_a_dropped_log_shows_its_verdict_and_can_be_scrubbed(home, expect):
    with passado.open_fight(
        passado.parse_encounter(DUEL), seed="42", by_orders=True, store=":memory:"
    ) as fight:
        log = fight.log().to_jsonl().decode()
    home.get_by_role("link", name="Replay a log").click()
    home.wait_for_url("**/replay")
    drop(home, "duel.jsonl", log)
    report = home.frame_locator("#report")
    expect(report.locator(".verdict")).to_have_class("verdict passed")
    report.get_by_label("Line of the story").fill("0")
    expect(report.locator(".roster")).to_contain_text("HP 12/12")
    expect(report.locator(".roster")).to_contain_text("HP 11/11")
    expect(report.locator(".verdict")).to_have_css("border-top-width", "3px")
    assert home.errors == []

    drop(home, "edited.jsonl", log.replace("A matter of honor", "A matter of money"))
    expect(report.locator(".verdict")).to_have_class("verdict failed")
    drop(home, "shopping.txt", "eggs, milk")
    expect(home.locator("#log .fault")).not_to_be_empty()
    expect(home.locator("#report")).to_be_hidden()
