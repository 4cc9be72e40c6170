"""A campaign in the browser: the GM's home, a player's one link, and the shelf."""

import json
import re
from urllib.parse import quote

from support.campaigning import BRANN, ODO, ORC, QUIET
from support.pages import HOSTILE, audit
from support.screens import LAPTOP, PHONE, drop, flaws
from support.seats import in_view
from support.serving import KEY, Table

FOES = {"title": "Orcs at dawn", "fighter": [ORC]} | QUIET


def press(page, name):
    page.get_by_role("button", name=name, exact=True).click()


def confirm(page, name):
    page.get_by_role("dialog").get_by_role("button", name=name, exact=True).click()


def card(page, name):
    return page.get_by_role("list", name="The party").get_by_role("listitem").filter(has_text=name)


def finish(fight, *rulings):
    for ruling in (*rulings, {"kind": "end", "winner": "Wardens"}):
        fight.do("/rulings", ruling=ruling)
    fight.do("/answers", **fight.default())


def test_from_a_new_campaign_to_its_second_fight_with_one_link(served, visit, expect):
    gm = visit(f"{served.url}/#key={quote(KEY)}", **LAPTOP)
    press(gm, "Start a campaign")
    gm.get_by_label("Name").fill(HOSTILE)
    party = json.dumps({"fighter": [BRANN | {"dice": "table"}, ODO]}).encode()
    gm.get_by_label("Character sheets").set_input_files(
        {"name": "party.json", "mimeType": "text/plain", "buffer": party}
    )
    confirm(gm, "Start")
    player = visit(gm.get_by_label("Link: Brann", exact=True).input_value(), **PHONE)
    expect(card(player, "Brann")).to_contain_text("Hit points 10/10")

    gm.get_by_role("link", name="Go to the campaign").click()
    gm.get_by_role("link", name="Next fight").click()
    expect(gm.get_by_role("status", name="Readiness")).to_contain_text("The party and 1 other, ready")
    gm.get_by_label("Odo").uncheck()
    press(gm, "Keep for later")
    gm.get_by_role("dialog").get_by_label("Name").fill("A lone brute")
    confirm(gm, "Keep")
    press(gm, "Open the fight")
    expect(player).to_have_url(re.compile(r"/fights/\w+/player/brann$"))
    first = player.url.split("/")[-3]
    issued = served.operator("POST", f"/v1/fights/{first}/tokens", json={"holders": ["spectator"]}).json()
    watching = Table(served, {"fight": first, "tokens": {"gm": None} | issued["tokens"]})
    assert [one["id"] for one in watching.get(who="spectator")["fighters"]] == ["brann", "fighter-1"]

    gm.wait_for_url("**/gm")
    post = """([path, body]) => fetch(path + "?as=gm", { method: "POST",
        headers: { "X-Requested-With": "test" }, body: JSON.stringify(body) })
        .then((reply) => reply.status)"""
    hurt = {"ruling": {"kind": "injury", "fighter": "brann", "injury": 4}}
    assert [
        gm.evaluate(post, [watching.path + path, body])
        for path, body in (("/rulings", hurt), ("/abandon", {}))
    ] == [200] * 2
    for page in (gm, player):
        page.get_by_role("link", name="Back to the campaign").click()
    press(gm, "Its wounds count")
    confirm(gm, "Confirm")
    expect(card(player, "Brann")).to_contain_text("Hit points 6/10")

    press(gm, "Rest")
    gm.get_by_label("How long").fill("1")
    gm.get_by_label("In", exact=True).select_option("days")
    confirm(gm, "Rest")
    expect(gm.get_by_role("dialog")).to_contain_text("Brann rolls HT for a day's rest, on 3d.")
    gm.get_by_label("The total").fill("9")
    confirm(gm, "Go on")
    expect(gm.get_by_role("dialog")).to_contain_text("Brann heals 1 (7/10 hit points).")
    confirm(gm, "Done")
    expect(gm.get_by_role("heading", level=1)).to_have_text(HOSTILE)
    assert flaws(gm) + flaws(player) == []

    gm.get_by_role("link", name="Set up: A lone brute").click()
    expect(gm.get_by_role("status", name="Readiness")).to_contain_text("ready")
    press(gm, "Open the fight")
    expect(player).to_have_url(re.compile(rf"/fights/(?!{first})\w+/player/brann$"))
    expect(player.locator(".desk")).to_contain_text("7/10")


def test_first_aid_a_change_and_a_captive(served, visit, expect):
    marches = served.found("Between fights", {"fighter": [BRANN, ODO]})
    finish(
        served.open(json.dumps(FOES), campaign=marches.id, seed="1"),
        *({"kind": "injury", "fighter": id, "injury": 3} for id in ("brann", "orc")),
    )
    gm = visit(f"{served.url}/#key={quote(KEY)}", **PHONE)
    expect(card(gm, "Brann")).to_contain_text("7/10")
    gm.get_by_role("link", name="Go to the campaign").click()
    press(gm, "First aid")
    gm.get_by_label("Healer").select_option(label="Only bandage: 1, with no roll")
    confirm(gm, "Give first aid")
    confirm(gm, "Done")
    expect(gm.get_by_role("button", name="First aid")).to_have_count(0)

    press(gm, "Change: Brann")
    gm.get_by_label("Hit points, of 10").fill("9")
    gm.get_by_text("Gear and skills").click()
    gm.get_by_label("New weapon").select_option("spear")
    gm.get_by_label("The reason").fill("A potion and a spear")
    confirm(gm, "Change")
    expect(card(gm, "Brann")).to_contain_text(re.compile("9/10.*spear"))

    press(gm, "Add a fighter")
    gm.get_by_label("From").select_option(label="1. Orcs at dawn")
    gm.get_by_role("checkbox", name="Orc").check()
    confirm(gm, "Add")
    expect(card(gm, "Orc")).to_contain_text("7/10")
    press(gm, "Verify")
    expect(gm.get_by_text("OK and complete: the campaign and its 1 fight")).to_be_visible()
    expect(gm.get_by_text("Only a later receipt can show")).to_be_visible()

    gm.goto(f"{served.url}/replay")
    drop(gm, "all.jsonl", marches.call("GET", "/log").text)
    expect(gm.frame_locator("iframe").get_by_text("A potion and a spear").first).to_be_visible()


def test_a_spell_new_rules_and_a_retirement_on_a_phone(served, visit, expect):
    marches = served.found(
        "A healer", {"fighter": [BRANN, ODO | {"spells": {"Minor Healing": 12}, "dice": "table"}]}
    )
    finish(
        served.open(json.dumps(FOES), campaign=marches.id, seed="1"),
        {"kind": "injury", "fighter": "brann", "injury": 3},
    )
    marches.call("PUT", "/shelf", json={"name": "Orcs", "encounter": FOES})
    gm = visit(f"{served.url}/campaigns/{marches.id}#key={quote(KEY)}", **PHONE)

    def send(name):
        assert in_view(gm.get_by_role("dialog").get_by_role("button", name=name, exact=True)) and not audit(
            gm
        )
        confirm(gm, name)

    press(gm, "Healing spell")
    gm.get_by_label("Energy").select_option("2")
    send("Cast")
    gm.get_by_label("The total").fill("12")
    send("Go on")
    expect(gm.get_by_role("dialog")).to_contain_text("Brann heals 2 from the spell (9/10 hit points).")
    send("Done")

    press(gm, "Change the rules")
    gm.get_by_label("Tech level").fill("5")
    rules = {"name": "table.toml", "mimeType": "text/plain", "buffer": b"[rules]\nglancing = false\n"}
    gm.get_by_label("Replace the rules").set_input_files(rules)
    gm.get_by_label("The reason").fill("A new age")
    send("Change")
    expect(gm.get_by_text("TL5. House rules: glancing = false.")).to_be_visible()

    press(gm, "Change: Odo")
    gm.get_by_text("At the table").click()
    confirm(gm, "Take off the roster…")
    gm.get_by_label("The reason").fill("Gone north")
    send("Take off")
    expect(card(gm, "Odo")).to_have_count(0)

    press(gm, "Discard: Orcs")
    send("Discard")
    expect(gm.get_by_role("link", name="Set up: Orcs")).to_have_count(0)
