"""A page is a witness with nothing asked of its player, on a network where it has no secure context."""

import json
import sqlite3
import subprocess
import sys
import tomllib
from contextlib import closing
from pathlib import Path

import pytest

from passado.service import running
from passado_events import signing
from support.browser import HOME_NETWORK
from support.pages import audit, caught_up, link, opened, with_pages
from support.seats import PHONE, brann_to_move
from support.serving import DUEL, wait_until
from support.witnesses import close_cut

PATIENT = {"cut_wait": 30}  # so that a slow machine misses no cut


@pytest.fixture(scope="module")
def served(tmp_path_factory):
    with with_pages(tmp_path_factory.mktemp("witnessed") / "fights.db", **PATIENT) as served:
        yield served


def sealed(served, **more):
    """Brann is asked for a maneuver whatever the dice, since nobody can be surprised or hurt before that."""
    encounter = tomllib.loads(DUEL) | {"rules": {"engagement": False, "pacing": False}, "surprise": "none"}
    encounter["title"] = "Ærlig \U0001f3b2 “duel”"
    encounter["fighter"][0] |= {"run_by": "player", "dice": "machine"}
    return opened(served, encounter | more)


def at_home(table, who="brann", page=None):
    return link(table, who, page).replace("127.0.0.1", HOME_NETWORK)


def sit(visit, table, who="brann", **options):
    page = visit(at_home(table, who), **PHONE, **options)
    page.get_by_role("button", name="Cutting the dice", exact=True).wait_for()
    return page


def present(table):
    return [one["key"] for one in table.get()["witnesses"]["present"]]


def wait_for_brann(table):
    while not brann_to_move(question := table.questions()[0]):
        calm = "wait" if question["kind"] == "maneuver" else question["options"][0]["id"]
        table.do("/answers", question=question["id"], option=calm)
    return question["id"]


def attack(table):
    """The GM openly attacks for Brann, which needs a cut."""
    table.do("/answers", question=wait_for_brann(table), option="attack")


def rolls(table, *sources):
    return [one for one in table.log() if one.get("body", {}).get("roll", {}).get("source") in sources]


def set_hidden(page, hidden):
    page.evaluate(
        """(value) => {
          Object.defineProperty(document, "hidden", { value, configurable: true });
          document.dispatchEvent(new Event("visibilitychange"));
        }""",
        hidden,
    )


def until(page, condition):
    """Playwright handles a page's routed requests only while it is being called."""
    return wait_until(lambda: page.wait_for_timeout(10) or condition())


def evidence_in(download, table, alarm):
    evidence = json.loads(Path(download.value.path()).read_text("utf-8"))
    assert (evidence["passado_evidence"], evidence["fight"], evidence["alarm"]) == (1, table.id, alarm)
    assert evidence["receipts"]
    assert all(signing.SignedReceipt.parse(one).is_genuine for one in evidence["receipts"])
    assert "signature" in evidence["log"][-1]
    return evidence


def test_one_key_lasts_through_sleep_a_reload_a_second_tab_and_a_lost_request(served, visit, expect):
    table = sealed(served)
    page = sit(visit, table)
    assert page.evaluate("[isSecureContext, !!crypto.subtle, !!navigator.locks]") == [False] * 3
    [key] = present(table)
    set_hidden(page, True)
    wait_until(lambda: not present(table))
    set_hidden(page, False)
    wait_until(lambda: present(table))
    page.reload()
    wait_until(lambda: len(table.bodies("witness_joined")) == 3)
    tab = page.context.new_page()
    tab.goto(at_home(table))
    wait_for_brann(table)
    caught_up(tab, table).get_by_role("button", name="All-Out Defense").click(delay=450)
    wait_until(lambda: any(one["by"] == "player:brann" for one in table.bodies("choice_made")))
    tab.goto("about:blank")
    wait_until(lambda: len(table.bodies("witness_joined")) == 4)  # the tab left, and the other joined again
    question = wait_for_brann(table)
    page.route("**/cuts?*", lambda route: route.abort(), times=1)
    table.do("/answers", question=question, option="attack")
    until(page, lambda: not table.get()["witnesses"]["cutting"])
    assert {one["key"] for one in table.bodies("witness_joined")} == {key}
    assert [cut["missing"] for cut in table.bodies("dice_cut")] == [[]] * len(table.bodies("cut_asked"))
    page.get_by_role("button", name="Cutting the dice").click()
    dialog, count = page.get_by_role("dialog"), len(rolls(table, "chain"))
    assert count
    expect(dialog).to_contain_text(f"This device cut {count} of the {count} roll")
    expect(dialog).to_contain_text(key)
    assert f"witness={key}" in dialog.get_by_role("link", name="Check the log").get_attribute("href")
    assert not audit(page)
    expect(page.get_by_role("complementary", name="Alarm", include_hidden=True)).to_have_count(0)

    page.goto(dialog.get_by_role("link", name="Check the log").evaluate("link => link.href"))
    file = {"name": "mine.jsonl", "mimeType": "text/plain", "buffer": table.call("GET", "/log").content}
    page.locator("input[type=file]").set_input_files(file)
    expect(page.get_by_role("status").filter(has_text="mine.jsonl")).to_contain_text("cut by your device")


def test_a_page_and_the_command_cut_every_roll_of_one_fight(served, visit, expect, cli, tmp_path):
    table = sealed(served, rules={"max_seconds": 4}, surprise="partial")
    page = sit(visit, table)
    command = [sys.executable, "-m", "passado", "witness", link(table, "spectator"), "--memory", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL) as process:
        try:
            keys = wait_until(lambda: len(keys := present(table)) == 2 and keys)
            page.get_by_label("Cut the dice with a phrase").fill("owls")
            page.get_by_role("button", name="Add", exact=True).click()
            wait_until(lambda: table.bodies("phrase_added"))
            table.do("/orders", fighter=[one["id"] for one in table.get()["fighters"]], automatic=True)
            wait_until(lambda: table.play() or table.get()["closed"])
            assert process.wait(30) == 0
        finally:
            process.kill()
    (path := tmp_path / "fight.jsonl").write_bytes(table.call("GET", "/log").content)
    count = len(rolls(table, "chain", "seed"))
    assert count
    for key in keys:
        verdict = cli("verify", path, "--witness", key, "--json").json
        assert (verdict["complete"], verdict["witness"]["rolls"], verdict["witness"]["covered"]) == (
            True,
            count,
            count,
        )
    page.get_by_role("button", name="Witnesses").click()  # and not "Alarm raised"
    with page.expect_popup() as checker:
        page.get_by_role("link", name="Check the log").click()
    expect(checker.value.get_by_role("status").first).to_contain_text(f"{count} of {count} rolls were cut")


def test_storage_that_is_cleared_or_refused_means_a_new_key(served, visit, expect):
    table = sealed(served)
    page = sit(visit, table, "spectator")
    [first] = present(table)
    origin = page.evaluate("location.origin")
    page.context.new_cdp_session(page).send(
        "Storage.clearDataForOrigin", {"origin": origin, "storageTypes": "indexeddb"}
    )
    table.do("/phrases", phrase="news")
    [second] = wait_until(lambda: first not in (keys := present(table)) and keys)
    page.add_init_script("indexedDB.open = () => { throw new DOMException('no', 'SecurityError'); }")
    page.reload()
    [third] = wait_until(lambda: second not in (keys := present(table)) and keys)
    attack(table)
    table.questions()
    assert [one["key"] for one in table.bodies("dice_cut")[-1]["shares"]] == [third]
    page.get_by_role("button", name="Cutting the dice").click()
    expect(page.get_by_role("dialog")).to_contain_text("This browser keeps nothing")


def test_a_choice_in_the_players_name_is_an_alarm_unless_their_other_device_sent_it(served, visit, expect):
    table = sealed(served)
    page = sit(visit, table)
    alarm = page.get_by_role("complementary", name="Alarm")
    with page.expect_download() as download:
        table.do("/answers", "brann", question=wait_for_brann(table), option="wait")
    expect(alarm).to_contain_text("A choice was made in your name")
    expect(page).to_have_title("Alarm · Ærlig \U0001f3b2 “duel” · Passado")
    evidence = evidence_in(download, table, "choice-not-sent")
    assert evidence["log"][evidence["seq"] - 1]["body"]["by"] == "player:brann"
    assert not audit(page)
    alarm.get_by_role("button", name="I sent it another way").click()
    expect(alarm).to_be_hidden()

    other, anchor = signing.Signer(bytes(32)), "ab" * 32
    signature = other.sign(signing.presence("join", table.id, anchor))
    question = wait_for_brann(table)
    table.do("/witnesses", "brann", key=other.key, anchor=anchor, signature=signature)
    table.do("/answers", "brann", question=question, option="wait")
    expect(alarm).to_contain_text("Was that you?")
    alarm.get_by_role("button", name="Yes").click()
    expect(alarm).to_be_hidden()
    table.do("/answers", "brann", question=wait_for_brann(table), option="wait")
    page.reload()
    expect(caught_up(page, table).get_by_role("button", name="Cutting the dice")).to_be_visible()
    expect(alarm).to_be_hidden()


def test_a_share_that_was_acknowledged_and_left_out_is_an_alarm(tmp_path, visit, expect):
    with with_pages(tmp_path / "fights.db", **PATIENT) as served:
        table = sealed(served)
        page = sit(visit, table)
        question = wait_for_brann(table)

        def sign_and_drop(route):
            said, writer = route.request.post_data_json, served.host.writer
            with writer.journal(table.id) as journal:
                host, link = journal.signer(), journal.head.hash
                close_cut(journal, said["seq"])
            word = signing.acknowledgment(table.id, said["seq"], link, said["key"], said["share"])
            route.fulfill(json={"signature": host.sign(word)})

        page.route("**/cuts?*", sign_and_drop, times=1)
        with page.expect_download() as download:
            table.do("/answers", question=question, option="attack")
        expect(page.get_by_role("alert").filter(has_text="left your share out")).to_be_visible()
        evidence = evidence_in(download, table, "share-left-out")
        assert evidence["acknowledgment"]["hash"] == evidence["log"][evidence["seq"] - 1]["hash"]
        assert evidence["log"][evidence["seq"]]["body"]["missing"] == [evidence["key"]]


def test_a_restart_is_no_alarm_but_another_log_is(tmp_path, visit, expect):
    store, copy = tmp_path / "fights.db", tmp_path / "copy.db"
    listener = running.listen("127.0.0.1", 0)
    port = listener.getsockname()[1]
    with with_pages(store, listener=listener, **PATIENT) as served:
        table = sealed(served)
        page = sit(visit, table, "spectator")
        with closing(sqlite3.connect(store)) as source, closing(sqlite3.connect(copy)) as target:
            source.backup(target)
    with with_pages(store, listener=running.listen("127.0.0.1", port), **PATIENT) as served:
        attack(table := table.at(served))
        table.questions()
        assert not any(cut["missing"] for cut in table.bodies("dice_cut"))
        expect(caught_up(page, table).get_by_role("button", name="Cutting the dice")).to_be_visible()
        shown = len(table.log())
    with with_pages(copy) as served:
        while len(table.at(served).log()) < shown:
            table.at(served).do("/rulings", ruling={"kind": "note"}, reason="another story")
    with (
        page.expect_download() as download,
        with_pages(copy, listener=running.listen("127.0.0.1", port)) as served,
    ):
        expect(page.get_by_role("alert").filter(has_text="The host has changed the log")).to_be_visible()
        evidence = evidence_in(download, table, "fork")
    kept = [signing.SignedReceipt.parse(one) for one in evidence["receipts"]]
    hashes = {one["seq"]: one["hash"] for one in evidence["log"]}
    assert any(hashes.get(one.seq, one.hash) != one.hash for one in kept)


def test_the_gm_sees_why_the_table_waits_and_lets_the_barred_back(tmp_path, visit, expect):
    with with_pages(tmp_path / "fights.db", cut_wait=0.01) as served:
        table = sealed(served, witnessed="required", surprise="partial")
        page = visit(at_home(table, "gm"))
        table.play(most=1)
        expect(page.locator("#waiting")).to_contain_text("rolls no dice without a witness")
        idle = signing.Signer(bytes(32))
        for anchor in ("aa" * 32, "bb" * 32, "cc" * 32):
            signature = idle.sign(signing.presence("join", table.id, anchor))
            table.do("/witnesses", "brann", key=idle.key, anchor=anchor, signature=signature)
            wait_until(lambda: not present(table))
        page.get_by_role("button", name="0 witnessing, 1 barred").click()
        page.get_by_role("button", name="Let back Brann").click()
        expect(page.get_by_role("dialog")).to_contain_text("Nobody is witnessing")
        overlay = visit(at_home(table, "spectator", "overlay"))
        with overlay.expect_request("**/updates?*") as request:
            overlay.reload()
        assert "records_after" not in request.value.url
        assert len(table.bodies("witness_joined")) == 3
