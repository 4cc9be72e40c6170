import sqlite3
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing

import pytest

from passado import Conflict, Illegal, StoreError, load_campaign, load_fight, verify
from passado_events.signing import SignedReceipt
from passado_events.stores import open_store
from support.campaigning import BRANN, campaign, close, fighter, foes, fought, injury, ruled
from support.postgres import postgres, postgres_url  # noqa: F401


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, tmp_path):
    return request.getfixturevalue("postgres_url") if request.param == "postgres" else tmp_path / "fights.db"


@pytest.fixture
def store(address):
    with open_store(address) as store:
        yield store


def at_once(address, deed, count=4):
    def one(_):
        with load_campaign("the marches", store=address) as marches:
            try:
                return deed(marches)
            except Illegal as refusal:
                return refusal

    with ThreadPoolExecutor(count) as pool:
        return list(pool.map(one, range(count)))


def test_a_close_that_the_campaign_never_heard_of_is_recorded_once_by_whoever_looks_next(store, address):
    marches = campaign(store=store)
    fight = fought(marches, injury(4), seed=None)
    assert store.read(marches.id)[-1].body.count(b"fight_began") == 1
    assert at_once(address, lambda one: fighter(one).hp) == [6] * 4
    closings = [one for one in marches.log().own.events if one.type == "fight_closed"]
    assert [one.receipt for one in closings] == [str(fight.receipt)]
    assert verify(marches.log()).complete


def test_of_several_who_open_a_fight_at_once_one_does(store, address):
    marches = campaign(store=store)
    results = at_once(address, lambda one: one.open_fight(foes()).id)
    assert sum(isinstance(one, Illegal) for one in results) == 3
    assert [one.id for one in store.fights()] == [one.fight for one in marches.fights()] != []


def test_a_repeated_command_is_carried_out_once(store, address):
    marches = campaign(store=store)
    told = at_once(address, lambda one: one.rest("1h", command_id="once"))
    assert told == [told[0]] * 4
    assert marches.state().minutes == 60


def test_a_name_is_one_campaigns_and_a_campaign_is_no_fight(store):
    marches = campaign(store=store)
    with pytest.raises(Conflict, match="already a campaign"):
        campaign(store=store, name="the  MARCHES")
    assert (store.fights(), store.campaigns()) == ([], {marches.id: "The Marches"})
    signed = SignedReceipt.parse(marches.signed_receipt)
    assert signed.is_genuine and signed.host_key == store.host().key


@pytest.mark.parametrize("checkpoint", [None, b"junk", "old"])
def test_the_log_alone_gives_the_roster(store, checkpoint):
    marches = campaign(store=store)
    old = store.get(marches.id, "roster.1")
    fought(marches, injury(6, "leg"))
    marches.rest("1d")
    expected = marches.state()
    store.drop(marches.id, "roster.1")
    if checkpoint:
        store.put(marches.id, "roster.1", old if checkpoint == "old" else checkpoint)
    assert load_campaign(marches.id, store=store).state() == expected


def test_opening_reads_no_more_of_a_long_campaign_than_of_a_short_one(monkeypatch):
    store = open_store(":memory:")
    marches, read = campaign(store=store), store.read
    for _ in range(5):
        fought(marches)
    marches.rest("1m")
    records = []
    monkeypatch.setattr(
        store, "read", lambda *given, **more: records.extend(found := read(*given, **more)) or found
    )
    assert len(load_campaign(marches.name, store=store).fighters()) == 2
    assert len(records) == 1


def test_a_fight_that_cannot_be_stored_is_not_on_the_campaigns_record(tmp_path):
    with campaign(store=tmp_path / "fights.db") as marches:
        with closing(sqlite3.connect(tmp_path / "fights.db")) as db:
            db.execute(
                "CREATE TRIGGER full BEFORE INSERT ON passado_fights BEGIN SELECT RAISE(ABORT, 'no'); END"
            )
        with pytest.raises(StoreError):
            marches.open_fight(foes())
        assert marches.fights() == []


def test_a_record_of_a_close_that_fails_is_made_later(store, monkeypatch):
    marches = campaign(store=store)
    close(ruled(marches.open_fight(foes(), seed="1"), injury(4)))

    def fail(*_, **__):
        raise StoreError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(store, "append", fail)
        assert (fighter(marches).hp, len(marches.state().open)) == (10, 1)
    assert (fighter(marches).hp, marches.state().open) == (6, [])


def test_a_copy_in_another_store_plays_on_and_one_from_a_file_can_be_read(cli, address, tmp_path):
    with campaign(BRANN | {"orders": {"press": "never"}}, store=tmp_path / "first.db") as marches:
        fought(marches, injury(4))
        live = marches.open_fight(foes())
    assert cli("copy", "--all", "--store", tmp_path / "first.db", "--to", address).code == 0
    with load_campaign("The Marches", store=address) as moved, load_fight(live.id, store=address) as fight:
        fight.abandon()
        moved.rule_on_wounds(True)
        moved.rest("1d")
        assert [one.orders.press for one in fought(moved).log().events if one.type == "orders_given"] == [
            "never",
            None,
        ]
        verdict = verify(moved.log(), str(live.receipt))
        assert verdict.complete, verdict.checks
    assert cli("copy", "The Marches", "--store", address, "--to", tmp_path / "all.jsonl").code == 0
    assert cli("copy", tmp_path / "all.jsonl", "--to", tmp_path / "last.db").code == 0
    assert cli("verify", "The Marches", "--store", tmp_path / "last.db", "--json").json["complete"]
    assert (
        "read but not added to"
        in cli("campaign", "rest", "The Marches", "1h", "--store", tmp_path / "last.db").err
    )


def test_a_campaign_that_is_refused_leaves_none_of_its_fights_in_the_other_store(cli, tmp_path):
    for name in ("a.db", "b.db"):
        with campaign(store=tmp_path / name) as marches:
            kept = fought(marches).id
    ran = cli("copy", "The Marches", "--store", tmp_path / "a.db", "--to", tmp_path / "b.db")
    assert ran.code == 2 and "already a campaign" in ran.err
    with open_store(tmp_path / "b.db") as store:
        assert [one.id for one in store.fights()] == [kept]


def test_a_copy_counts_the_records_of_the_fights_too(cli, tmp_path):
    with campaign(store=tmp_path / "a.db") as marches:
        fought(marches)
        lines = marches.log().to_jsonl().count(b"\n")
    for place in ("b.db", "b.jsonl"):
        ran = cli("copy", "The Marches", "--store", tmp_path / "a.db", "--to", tmp_path / place, "--json")
        assert ran.json["copied"][0]["records"] == lines


def test_a_stored_fight_is_resumed_watched_and_copied_by_its_number_in_the_campaign(cli, tmp_path):
    store = ("--store", tmp_path / "a.db")
    with campaign(store=store[1]) as marches:
        fought(marches)
        fought(marches)
        second = marches.log().fight(2).fight
    for command in (("watch",), ("play",), ("copy", "--to", tmp_path / "b.db", "--json")):
        by_number = cli(*command, "The Marches#2", *store)
        assert by_number.code == 0, by_number.err
        if command[0] == "copy":
            assert [one["fight"] for one in by_number.json["copied"]] == [second]
        else:
            assert by_number.out == cli(*command, second, *store).out
        assert "no fight 3" in cli(*command, "The Marches#3", *store).err
    assert "as in The Marches#1" in cli("watch", "The Marches", *store).err


def test_a_command_for_one_fight_says_when_it_is_given_a_campaign(cli, tmp_path):
    store, file = ("--store", tmp_path / "a.db"), tmp_path / "all.jsonl"
    with campaign(store=store[1]) as marches:
        fought(marches)
        file.write_bytes(marches.log().to_jsonl())
    assert "as in The Marches#1" in cli("export", "The Marches", *store).err
    assert "holds a whole campaign" in cli("export", "The Marches#1", "--out", file, *store).err
