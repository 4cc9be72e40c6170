"""What every store must do."""

import threading
from concurrent.futures import ThreadPoolExecutor
from queue import SimpleQueue

import pytest

from passado_events import types as ev
from passado_events.errors import Conflict, ReusedCommand, StoreError, UnknownFight
from passado_events.sealing import redact
from passado_events.stores import Appending, Command, FightSummary, Label
from support.chains import AT, SEED, chain, opened, sealed, turns

RECORDS = chain(6)


def add(store, fight="ford", length=2, at=AT):
    store.create(fight, "The ford", SEED, chain(length, fight, at=at))


def race(attempt):
    """What each of 16 threads, let go together, got from `attempt`."""
    start = threading.Barrier(16)

    def run(n):
        start.wait()
        try:
            return attempt(n)
        except Conflict:
            return Conflict

    with ThreadPoolExecutor(16) as pool:
        return list(pool.map(run, range(16)))


def test_records_come_back_byte_for_byte_and_by_the_page(store):
    add(store)
    add(store, "duel")
    store.append("ford", 2, RECORDS[2:])
    assert (store.read("ford"), store.head("ford"), store.seed("ford")) == (RECORDS, 6, SEED)
    assert store.read("ford", after=2, limit=3) == RECORDS[2:5]
    assert (
        store.read("ford", after=6) == store.read("ford", after=10**30) == store.read("ford", limit=0) == []
    )
    assert store.head("duel") == 2


def test_a_redacted_copy_is_kept_without_a_seed_and_with_any_title(store):
    title = "Été\0 '; DROP TABLE passado_fights; -- %s ? 🗡"
    records = [RECORDS[0], redact(RECORDS[1])]
    store.create("ford", title, None, records)
    assert (store.read("ford"), store.seed("ford")) == (records, None)
    assert store.fights() == [FightSummary("ford", title, AT, 2, "", "open", None)]


def test_a_fight_cannot_be_created_twice(store):
    add(store)
    with pytest.raises(Conflict, match="already"):
        store.create("ford", "Another", b"x", RECORDS, attachments={"token": b"thief"})
    assert (store.head("ford"), store.seed("ford"), store.get("ford", "token")) == (2, SEED, None)


def test_an_append_from_the_wrong_position_writes_nothing(store):
    add(store)
    for position in (0, 1, 3):
        with pytest.raises(Conflict, match=f"at record 2, not {position}"):
            store.append("ford", position, RECORDS[position:], command=Command("a", "attack"))
    with pytest.raises(ValueError, match="record 4 was given where record 3 belongs"):
        store.append("ford", 2, RECORDS[3:])
    assert (store.read("ford"), store.recall("ford", Command("a", "attack"))) == (RECORDS[:2], None)


def test_an_unknown_fight_is_said_to_be_unknown_whatever_its_name(store):
    add(store)
    for fight in ("duel", "", "a\0b", "\udc80", "é" * 5000):
        for ask in (
            store.read,
            store.head,
            store.seed,
            store.find,
            lambda fight: store.append(fight, 0, RECORDS),
            lambda fight: store.put(fight, "key", b""),
            lambda fight: store.fights(before=fight),
        ):
            with pytest.raises(UnknownFight, match="no fight"):
                ask(fight)
        assert store.get(fight, "key") is store.recall(fight, Command("a", "b")) is None
    with pytest.raises(StoreError, match="ASCII"):
        store.create("a\0b", "", None, RECORDS)


def test_a_command_is_recalled_and_its_id_serves_no_other(store):
    opening, attack, wait = Command("open", b"\xff"), Command("\0é" * 5000, "attack"), Command("w", "wait")
    store.create("ford", "", SEED, RECORDS[:2], command=opening)
    store.append("ford", 2, RECORDS[2:5], command=attack)
    store.append("ford", 5, [], command=wait)
    assert [store.recall("ford", command) for command in (opening, attack, wait)] == [2, 5, 5]
    with pytest.raises(ReusedCommand):
        store.recall("ford", Command(attack.id, "feint"))
    with pytest.raises(Conflict, match="that id"):
        store.append("ford", 5, RECORDS[5:], command=attack)
    assert store.head("ford") == 5
    add(store, "duel")
    assert store.recall("duel", attack) is None


def test_of_16_racing_writers_one_wins_whole(store):
    add(store)
    rivals = [sealed(turns(n + 1, f"orc-{n}"), after=RECORDS[1]) for n in range(16)]
    results = race(lambda n: store.append("ford", 2, rivals[n], command=Command(str(n), "")))
    assert results.count(Conflict) == 15
    assert store.read("ford", after=2) == rivals[results.index(None)]
    assert [store.recall("ford", Command(str(n), "")) is None for n in range(16)] == [
        result is Conflict for result in results
    ]


def test_16_copies_of_one_command_are_stored_once_and_all_recalled(store):
    command = Command("a", "attack")

    def send(_):
        try:
            store.append("ford", 2, RECORDS[2:], command=command)
        except Conflict:
            return store.recall("ford", command)
        return "stored"

    assert race(lambda _: add(store)).count(Conflict) == 15
    assert sorted(race(send), key=str) == [6] * 15 + ["stored"]


def test_a_prefix_is_text_and_must_name_one_fight(store):
    for fight in ("ab", "abc1", "abd2", "z%_", *(f"m{n}" for n in range(12))):
        add(store, fight)
    assert [store.find(prefix) for prefix in ("ab", "abc", "z", "z%")] == ["ab", "abc1", "z%_", "z%_"]
    with pytest.raises(UnknownFight, match="ab, abc1 or abd2"):
        store.find("a")
    with pytest.raises(UnknownFight, match="or others"):
        store.find("m")
    for pattern in ("%", "_", "a_c", "a*", "ABC"):
        with pytest.raises(UnknownFight, match="no fight"):
            store.find(pattern)


def test_fights_are_listed_newest_first_by_the_page(store):
    assert store.fights() == []
    for fight, day in (("b", 2), ("d", 3), ("c", 3), ("a", 1)):
        add(store, fight, at=f"2026-12-0{day}T20:00:00.000Z")
    assert [fight.id for fight in store.fights()] == ["c", "d", "b", "a"]
    assert [fight.id for fight in store.fights(limit=1)] == ["c"]
    assert [fight.id for fight in store.fights(limit=2, before="c")] == ["d", "b"]
    assert store.fights(before="a") == []


def test_a_summary_follows_the_ending_its_undoing_and_the_close(store):
    def ended(winner, final=False):
        return ev.FightEnded(winner=winner, cause="fought", final=final)

    def undo(to_seq):
        return ev.UndoMade(by="gm", to_seq=to_seq)

    ask = ev.QuestionAsked(question="q", kind="close", fighter=None)
    close = ev.ChoiceMade(
        by="gm", fighter=None, question="q", kind="close", option="close", parameters=ev.Parameters()
    )
    forged = ev.PhraseAdded(by="gm", phrase='"type":"seed_revealed"')
    stories = [
        ([forged], "open", None),
        ([ended("Watch"), ask], "ended", "Watch"),
        ([ended("Watch"), ask, *turns(50)], "ended", "Watch"),
        ([ended("Watch"), ask, undo(1), *turns(2)], "open", None),
        ([ended("Watch"), ask, *turns(1), undo(3)], "ended", "Watch"),
        ([ended("Watch"), ask, undo(1), undo(3)], "ended", "Watch"),
        ([ended("Watch"), ask, undo(1), ended("Raiders"), ask, close], "closed", "Raiders"),
        ([ended("Watch"), ask, ev.SeedRevealed(seed="00")], "closed", "Watch"),
        ([ended(None, final=True)], "closed", None),
    ]
    later = "2026-12-26T09:00:00.000Z"
    for n, (events, status, winner) in enumerate(stories):
        start = sealed([opened(str(n))])
        store.create(str(n), "Title", SEED, start)
        store.append(str(n), 1, sealed(events, after=start[0], at=later))
        assert store.fights(1) == [FightSummary(str(n), "Title", AT, len(events) + 1, later, status, winner)]


@pytest.mark.parametrize("kind", [ev.ChoiceMade, ev.UndoMade, ev.SeedRevealed])
def test_no_field_follows_the_type_where_a_store_expects_it_last(kind):
    assert max(kind.__struct_encode_fields__) < "type"


def test_a_fight_that_failed_to_be_created_leaves_no_place_for_another_to_take(store):
    add(store, "campaign")
    late = Appending("campaign", 1, RECORDS[1:2])
    with pytest.raises(Conflict):
        store.create("ford", "The ford", SEED, RECORDS[:2], along=late)
    add(store, "duel")
    with pytest.raises(UnknownFight):
        store.append("ford", 2, RECORDS[2:])
    add(store)
    store.append("ford", 2, RECORDS[2:])
    assert [store.head(one) for one in ("campaign", "duel", "ford")] == [2, 2, 6]


def test_attachments_are_set_compared_listed_and_dropped(store):
    store.create("ford", "", SEED, RECORDS, attachments={"token": b"\0a", "clé\0": b""})
    add(store, "duel")
    assert [store.get("ford", key) for key in ("token", "clé\0", "other")] == [b"\0a", b"", None]
    assert not store.put("ford", "token", b"b", expected=None)
    assert not store.put("ford", "token", b"b", expected=b"wrong")
    assert not store.put("duel", "token", b"b", expected=b"\0a")
    assert store.put("ford", "token", b"b", expected=b"\0a")
    assert store.put("duel", "token", b"c", expected=None)
    assert store.put("duel", "token", b"d")
    assert store.attached("token") == [("ford", b"b"), ("duel", b"d")]
    assert not store.drop("ford", "token", expected=b"wrong")
    assert store.drop("ford", "token")
    assert not store.drop("ford", "token")
    assert store.attached("token") == [("duel", b"d")]


def test_a_fight_is_renamed_and_archived_and_back_with_its_log_untouched(store):
    for fight in "abc":
        add(store, fight)

    def listed(**which):
        return [(one.id, one.title, one.archived) for one in store.fights(**which)]

    store.relabel("b", new_title="Le gué\0'")
    store.relabel("b", archived=True)
    store.relabel("b")
    assert (store.label("a"), store.label("b")) == (Label(), Label("Le gué\0'", archived=True))
    assert listed(limit=2) == [("c", "The ford", False), ("a", "The ford", False)]
    assert listed(archived=True) == listed(archived=None, before="c", limit=1) == [("b", "Le gué\0'", True)]
    store.relabel("b", new_title="", archived=False)
    assert listed()[1] == ("b", "The ford", False)
    assert store.read("b") == chain(2, "b")
    with pytest.raises(UnknownFight):
        store.relabel("d", archived=True)


def test_of_16_servers_one_takes_a_lease_and_one_takes_it_over(store):
    add(store)
    taken = race(lambda n: store.put("ford", "lease", b"%d" % n, expected=None))
    assert taken.count(True) == 1
    holder = b"%d" % taken.index(True)
    assert race(lambda n: store.put("ford", "lease", b"next %d" % n, expected=holder)).count(True) == 1


def test_a_listener_hears_of_each_append_until_it_stops(store):
    heard, witness = SimpleQueue(), SimpleQueue()
    stop = store.listen(lambda fight: heard.put((fight, store.head(fight))))
    add(store)
    assert heard.get(timeout=20) == ("ford", 2)
    store.append("ford", 2, RECORDS[2:4])
    assert heard.get(timeout=20) == ("ford", 4)
    stop()
    store.listen(witness.put)
    store.append("ford", 4, RECORDS[4:])
    assert witness.get(timeout=20) == "ford"
    assert heard.empty()


def test_a_callback_that_fails_is_reported_and_called_again(store, monkeypatch):
    reported = SimpleQueue()
    monkeypatch.setattr(threading, "excepthook", lambda failure: reported.put(failure.exc_value.args))
    store.listen({}.__getitem__)
    for fight in ("ford", "duel"):
        add(store, fight)
        assert reported.get(timeout=20) == (fight,)


def test_a_closed_store_says_so_and_leaves_no_thread(store):
    before = set(threading.enumerate())
    store.listen(print)
    store.close()
    assert set(threading.enumerate()) <= before
    with pytest.raises(StoreError, match="closed"):
        store.fights()
