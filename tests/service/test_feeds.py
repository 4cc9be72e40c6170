import json
import socket

from passado.service import running
from passado.service.reads.folds import BLOCK
from passado.service.streams.items import ItemBuilder
from support.serving import DUEL, FORD, serving, wait_until


def test_a_live_feed_has_every_record_once_and_ends_with_the_fight(server):
    table = server.open()
    feed = table.follow()
    assert feed.reply.headers["content-type"].startswith("text/event-stream")
    table.play()
    items, log = feed.finish(), table.log()
    assert [item["record"] for item in items] == log
    assert feed.ids == list(range(1, len(log) + 1))
    assert all(item["text"] for item in items) and not [line for line in feed.others if line[0] != ":"]
    assert [item["seq"] for item in items if item.get("last")] == [len(log)]


def test_a_feed_resumes_and_a_resume_past_the_close_gets_204(server):
    table = server.open(DUEL, seed="1")
    table.play()
    whole = table.follow().finish()
    assert table.follow(after=20).finish() == whole[20:]
    resumed = table.call("GET", "/feed?after=3", headers={"Last-Event-ID": "30"})
    assert resumed.text.startswith("id: 31\n")
    assert table.call("GET", "/feed", headers={"Last-Event-ID": str(len(whole))}).status_code == 204
    assert table.call("GET", "/feed", headers={"Last-Event-ID": "soon"}).status_code == 400


def test_the_items_alone_draw_the_board_at_every_record(server):
    table = server.open(FORD, seed="2")
    table.play(most=30)
    table.do("/undo")
    for name in table.get()["you"]["speaks_for"]:
        table.post("/orders", fighter=name, automatic=True)
    table.play()
    fighters, bouts, builder = {}, {}, ItemBuilder(None)
    for item, record in zip(table.follow().finish(), server.host.store.read(table.id), strict=True):
        if item["whole"]:
            fighters, bouts = {}, {}
        fighters |= {one["id"]: one for one in item["fighters"]}
        bouts |= {one["number"]: one for one in item["bouts"]}
        builder.tell(record)
        assert {name: (one["hp"], one["conditions"], one["foe"]) for name, one in fighters.items()} == {
            one.id: (one.hp, one.conditions, one.foe) for one in builder.board.fighters
        }
        assert {n: (one["fighters"], one["ends"]) for n, one in bouts.items() if one["fighters"]} == {
            one.number: (one.fighters, one.ends) for one in builder.board.bouts if one.fighters
        }
    assert list(fighters.values()) == table.get()["fighters"]


def test_an_undo_says_which_items_it_withdraws(server):
    table = server.open(DUEL, seed="1")
    before = len(table.log())
    table.play(most=1)
    after = len(table.log())
    table.do("/undo")
    assert table.follow().reach(after + 1)[after]["withdraws"] == {"first": before + 1, "last": after}


def test_cloudevents_wrap_the_same_items(ford):
    count = len(ford.log())
    events, items = (ford.follow("spectator", format=f).reach(count) for f in ("cloudevents", "passado"))
    assert [event["data"] for event in events] == items
    assert {(event["specversion"], event["source"]) for event in events} == {("1.0", ford.path)}
    assert [
        event["id"].removesuffix("-hidden") for event in sorted(events, key=lambda event: event["sequence"])
    ] == [str(seq) for seq in range(1, count + 1)]
    assert (events[0]["type"], events[0]["time"]) == (
        "passado.fight_opened",
        items[0]["record"]["body"]["at"],
    )
    assert {"time" in event for event in events if event["type"] == "passado.hidden"} == {False}


def test_a_revealed_record_has_a_cloudevents_id_of_its_own(ford):
    before = ford.follow("spectator", format="cloudevents").reach(len(ford.log()))[:]
    ford.do("/abandon")
    after = ford.follow("spectator", format="cloudevents").finish()
    was_hidden = [event["type"] == "passado.hidden" for event in before]
    seen = {event["id"] for event in before}
    assert any(was_hidden) and [event["id"] not in seen for event in after[: len(before)]] == was_hidden


def test_a_phrase_cannot_break_a_frame(ford):
    phrase = "a\n\nid: 99\r\ndata: {}\u2028b\x85c"
    ford.do("/phrases", phrase=phrase)
    count, feed = len(ford.log()), ford.follow()
    assert feed.reach(count)[-1]["record"]["body"]["phrase"] == phrase
    assert feed.ids == list(range(1, count + 1))


def test_a_view_is_encoded_once_however_many_follow_it(ford, monkeypatch):
    encoded, encode = [], ItemBuilder.encode
    monkeypatch.setattr(ItemBuilder, "encode", lambda *given: encoded.append(given[1].seq) or encode(*given))
    feeds = [ford.follow("spectator") for _ in range(5)]
    ford.do("/abandon")
    assert all([item["seq"] for item in feed.finish()] == encoded for feed in feeds)


def test_what_follows_any_record_is_sent_in_one_piece_wherever_it_falls(server):
    table = server.open(FORD, seed="2")
    table.play(most=60)
    head = table.get()["seq"]
    assert head > 3 * BLOCK
    with server.host.folds.fresh(table.id) as fold:
        for after in (*range(head), *range(0, head, 7)):  # as they are first made, and once they are kept
            sent = [json.loads(line)["seq"] for line in fold.items(None, after)]
            assert sent[:BLOCK] == list(range(after + 1, min(after + BLOCK, head) + 1))


def test_a_quiet_feed_has_heartbeats_and_one_who_leaves_is_forgotten(store):
    with serving(store, heartbeat=0.05) as server:
        table = server.open()
        with server.http.stream("GET", f"{table.path}/feed", headers=_as_gm(table)) as reply:
            assert ": heartbeat" in reply.iter_lines()
        wait_until(lambda: len(server.host.feeds) == 0)


def test_a_slow_reader_is_dropped_and_holds_nobody_up(store):
    listener = running.listen("127.0.0.1", 0)
    listener.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, 4096)
    with serving(store, listener=listener, heartbeat=0.1, stall=3.0) as server, socket.socket() as slow:
        table = server.open()
        slow.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
        slow.connect(listener.getsockname())
        token = table.tokens["gm"]
        slow.sendall(f"GET {table.path}/feed HTTP/1.0\r\nAuthorization: Bearer {token}\r\n\r\n".encode())
        quick = table.follow()
        wait_until(lambda: len(server.host.feeds) == 2)
        for _ in range(40):
            table.do("/rulings", ruling={"kind": "note"}, reason="x" * 2000)
        count = len(table.log())
        quick.reach(count)
        wait_until(lambda: len(server.host.feeds) == 1)
        got = slow.makefile("rb").read().rpartition(b"\n\n")[0]
        ids = [int(line[4:]) for line in got.split(b"\n") if line.startswith(b"id: ")]
        assert 0 < len(ids) < count
        resumed = table.follow(after=ids[-1])
        resumed.reach(count - len(ids))
        assert ids + resumed.ids == list(range(1, count + 1))


def _as_gm(table):
    return {"Authorization": f"Bearer {table.tokens['gm']}"}


def test_a_bad_request_names_only_its_own_fault_even_after_the_openapi_was_read(server, ford):
    assert server.operator("GET", "/v1/openapi.json").status_code == 200
    for reply, name in [
        (ford.call("GET", "/feed", headers={"Last-Event-ID": "soon"}), "Last-Event-ID"),
        (ford.call("GET", "/feed?after=-1"), "after"),
        (ford.post("/answers", question=3, option="begin"), "question"),
    ]:
        detail = reply.json()["detail"]
        assert name in detail and "fight" not in detail
