"""Pages keep up with the fight, whatever becomes of the connection."""

from passado.service import running
from support.pages import caught_up, link, opened, with_pages
from support.serving import FORD, free_port


def test_pages_say_when_the_server_is_gone_and_carry_on_after_its_restart(visit, expect, tmp_path):
    port = free_port()
    with with_pages(tmp_path / "fights.db", listener=running.listen("127.0.0.1", port)) as served:
        table = opened(served, FORD)
        gm, pib = (caught_up(visit(link(table, who)), table) for who in ("gm", "pib"))
        pib.get_by_label("Cut the dice").fill("still here")
        expect(pib.locator("#offline")).to_be_empty()
    for page in (gm, pib):
        expect(page.locator("#offline")).to_contain_text("Offline")
    pib.keyboard.press("Enter")
    expect(pib.locator("#phrase .fault")).to_contain_text("cannot be reached")

    listener = running.listen("127.0.0.1", port)
    with with_pages(tmp_path / "fights.db", listener=listener, key="a new key") as served:
        pib.keyboard.press("Enter")
        expect(gm.locator("#story")).to_contain_text("still here")
        gm.get_by_role("button", name="Begin the fight").click()
        for page in (gm, pib):
            expect(page.locator("#story")).to_contain_text("Tactics")
            expect(page.locator("#offline")).to_be_empty()


def test_a_phone_that_loses_its_network_catches_up_on_one_stream(served, visit, expect):
    table = opened(served, FORD, seed="1")
    page = visit("about:blank")
    streams = set()
    page.on("request", lambda request: streams.add(request) if "/feed" in request.url else None)
    for ending in ("requestfinished", "requestfailed"):
        page.on(ending, lambda request: streams.discard(request))
    page.goto(link(table, "brann"))
    caught_up(page, table).context.set_offline(True)
    expect(page.locator("#offline")).to_contain_text("Offline")
    table.play(until=lambda question: question["fighter"] == "brann")
    page.context.set_offline(False)
    expect(page).to_have_title("Your move · Ambush at the ford · Passado")
    expect(page.locator("#offline")).to_be_empty()
    table.play(most=3)
    caught_up(page, table)
    assert len(streams) == 1


def test_a_tab_in_the_background_keeps_up_without_holding_a_connection(served, visit):
    table = opened(served, FORD)
    page = visit("about:blank")
    page.clock.install()
    page.add_init_script("Object.defineProperty(document, 'hidden', { value: true })")
    page.goto(link(table, "spectator"))
    caught_up(page, table)
    table.play(most=1)
    page.clock.fast_forward(5000)
    assert not [url for url in caught_up(page, table).requested if "/feed" in url]


def test_a_stream_that_goes_quiet_is_given_up(served, visit, expect):
    table = opened(served, FORD)
    page = visit("about:blank")
    page.clock.install()
    page.route("**/feed?*", lambda route: None, times=1)
    with page.expect_request("**/feed?*"):
        page.goto(link(table, "spectator"))
    table.play(most=1)
    expect(page.locator("#moment")).to_have_text("Before the first blow")
    page.clock.fast_forward(26_000)
    caught_up(page, table)


def test_a_ruling_whose_reply_is_lost_is_made_once(served, visit, expect):
    table = opened(served, FORD)
    page = caught_up(visit(link(table)), table)
    page.route("**/rulings?*", lambda route: (route.fetch(), route.abort()), times=1)
    page.keyboard.press("r")
    page.get_by_role("spinbutton", name="Modifier").fill("-2")
    page.keyboard.press("Enter")
    expect(page.get_by_role("dialog")).to_have_count(0)
    assert len([url for url in page.requested if "/rulings?" in url]) == 2
    assert len(table.bodies("ruling_made")) == 1
