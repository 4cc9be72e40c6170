"""A GM and two players, each in a browser of his own, from `passado serve` to a verified log."""

import json
import re

from support.serving import Process

STAT_BLOCK = """Sela
ST 16; DX 14; IQ 11; HT 14
Skills: Broadsword-18; Shield-14
Gear: broadsword, medium shield, chainmail"""


def set_up(gm):
    gm.get_by_role("button", name="Trouble on the road").click()
    gm.get_by_role("combobox", name="Surprise").select_option("none")
    maren, bandits = gm.locator(".entrant").nth(0), gm.locator(".entrant").nth(1)
    maren.locator("summary").first.click()
    maren.get_by_label("Dice").select_option("table")
    bandits.locator("summary").first.click()
    bandits.get_by_label("Run by").select_option("gm")
    bandits.get_by_label("HP", exact=True).fill("2")
    bandits.get_by_label("HT", exact=True).fill("5")
    gm.get_by_role("button", name="Paste a stat block").click()
    gm.get_by_label("One stat block").fill(STAT_BLOCK)
    gm.get_by_role("button", name="Read it").click()
    sela = gm.locator(".entrant").nth(2)
    sela.locator("summary").first.click()
    sela.get_by_label("Side", exact=True).fill("Travelers")
    sela.get_by_label("Run by").select_option("player")
    gm.get_by_role("button", name="Open the fight").click()
    return [gm.get_by_label(f"Link: {name}", exact=True).input_value() for name in ("Maren", "Sela")]


class Group:
    def __init__(self, gm, maren, sela):
        self.gm, self.maren, self.sela = gm, maren, sela

    def asked(self):
        """The first question on the GM's screen, on the page of whoever should answer it."""
        card = self.gm.locator(".question").first
        about = "card => [card.dataset.question, card.dataset.kind, card.querySelector('h3').textContent]"
        self.question, kind, name = card.evaluate(about)
        self.page = {"Maren": self.maren, "Sela": self.sela}.get(name, self.gm)
        self.card = self.page.locator(f"[data-question='{self.question}']")
        return kind

    def answered(self):
        self.gm.locator(f"[data-question='{self.question}']").wait_for(state="detached")

    def play_until(self, wanted):
        while (kind := self.asked()) != wanted:
            assert kind != "close", f"the fight ended with no {wanted} question"
            self.card.locator(".answer").first.click()
            self.answered()


def test_a_gm_and_two_players_set_up_and_finish_a_fight_whose_log_verifies(visit, expect, cli, tmp_path):
    with Process(tmp_path / "fights.db", tmp_path / "server.log", key="") as server:
        gm = visit(re.search(r"http\S+", server.greeting)[0], width=1440)
        maren, sela = (visit(link, width=390) for link in set_up(gm))
        gm.get_by_role("link", name="Go to the GM’s screen").click()
        group = Group(gm, maren, sela)

        sela.get_by_label("Cut the dice with a phrase").fill("a heron in the reeds")
        sela.keyboard.press("Enter")
        expect(gm.locator("#story")).to_contain_text("a heron in the reeds")

        group.play_until("dice")
        group.card.get_by_role("textbox").fill("6 6 5")
        maren.keyboard.press("Enter")
        group.answered()

        # She misread her dice, so the GM takes the roll back.
        gm.get_by_role("button", name="Undo", exact=True).click()
        gm.get_by_role("dialog").get_by_label("Reason").fill("a cocked die")
        gm.keyboard.press("Enter")
        expect(sela.locator("#story")).to_contain_text("a cocked die")
        expect(gm.locator("#story")).to_contain_text("a cocked die")

        for page in (maren, gm):
            page.reload()
        assert group.asked() == "dice"
        group.card.get_by_role("textbox").fill("234")
        group.card.get_by_role("button", name="Enter roll").click()
        group.answered()
        group.play_until("maneuver")
        for _ in range(4):
            if group.asked() != "close":
                group.card.locator(".answer").first.click()
                group.answered()

        # The dice are sealed, so the rest may be long. All but Bandit 2 leave it to their orders.
        for page, opener in ((maren, "Change orders"), (sela, "Change orders"), (gm, "Bandit 1")):
            page.get_by_role("button", name=opener, exact=True).click()
            page.get_by_label("Run by orders").check()
            page.get_by_label("Typed dice").check()
            page.get_by_role("button", name="Give the orders").click()
            expect(page.get_by_role("dialog")).to_have_count(0)
        gm.reload()
        group.play_until("close")
        gm.get_by_role("button", name="Close the fight").click()
        expect(gm.get_by_role("dialog")).to_contain_text("All secrecy ends")
        gm.get_by_role("button", name="Close it").click()

        for page in (gm, maren, sela):
            expect(page.locator("#waiting")).to_contain_text("The fight is closed")
        receipt = maren.locator("#receipt").inner_text()
        with sela.expect_download() as download:
            sela.get_by_role("link", name="Download log").click()
        download.value.save_as(tmp_path / "fight.jsonl")
        with gm.expect_download() as download:
            gm.get_by_role("link", name="Download report").click()
        assert "a cocked die" in download.value.path().read_text("utf-8")
        assert gm.errors + maren.errors + sela.errors == []
        assert all(url.startswith(server.url) for page in (gm, maren, sela) for url in page.requested)

    verdict = json.loads(cli("verify", tmp_path / "fight.jsonl", "--receipt", receipt, "--json").out)
    assert (verdict["ok"], verdict["complete"], verdict["undos"]) == (True, True, 1)
    assert verdict["last_phrase_by"] == "player:sela"
    bodies = [json.loads(line)["body"] for line in (tmp_path / "fight.jsonl").read_text().splitlines()]
    typed = [(body["by"], body["faces"]) for body in bodies if body["type"] == "dice_entered"]
    assert typed == [("player:maren", [6, 6, 5]), ("player:maren", [2, 3, 4])]
