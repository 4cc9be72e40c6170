import sys
import traceback
from queue import SimpleQueue

import pytest

from passado_events.errors import StoreError
from passado_events.stores import Command, open_store
from support.chains import SEED, chain
from support.require import missing

RECORDS = chain(6)


@pytest.fixture
def ford(postgres_url):
    with open_store(postgres_url.replace("postgresql:", "postgres:")) as store:
        store.create("ford", "The ford", SEED, RECORDS[:2], attachments={"token": b"t"})
    return postgres_url


@pytest.mark.parametrize("mode", ["fast", "immediate"])
def test_the_store_and_its_listener_recover_from_a_restart(postgres, ford, mode):
    heard = SimpleQueue()
    with open_store(ford) as busy, open_store(ford) as idle:
        idle.listen(heard.put)
        with postgres.stopped(mode), pytest.raises(StoreError, match=r"Cannot reach|went away"):
            busy.append("ford", 2, RECORDS[2:4])
        assert heard.get(timeout=20) is None
        idle.append("ford", 2, RECORDS[2:4])
        assert heard.get(timeout=20) == "ford"
        assert busy.read("ford") == RECORDS[:4]


def test_an_append_is_one_statement(ford, monkeypatch):
    import psycopg

    sent, execute = [], psycopg.Cursor.execute
    with open_store(ford) as store:
        monkeypatch.setattr(
            psycopg.Cursor, "execute", lambda *call, **how: sent.append(1) or execute(*call, **how)
        )
        store.append("ford", 2, RECORDS[2:], command=Command("a", "attack"))
    assert len(sent) == 1


def test_a_commit_is_waited_for_whatever_the_server_prefers(ford):
    with open_store(f"{ford}?options=-csynchronous_commit%3Doff") as store:
        assert store._rows("SHOW synchronous_commit") == [("on",)]


def test_a_read_only_server_can_be_read(ford):
    with open_store(f"{ford}?options=-cdefault_transaction_read_only%3Don") as store:
        assert store.read("ford") == RECORDS[:2]
        with pytest.raises(StoreError, match="read-only"):
            store.append("ford", 2, RECORDS[2:])


def test_a_role_that_may_only_read_can_read(postgres, ford):
    postgres.run("psql", ford, "-c", "CREATE ROLE reader LOGIN IN ROLE pg_read_all_data")
    with open_store(ford.replace("postgres@", "reader@")) as store:
        assert [fight.id for fight in store.fights()] == ["ford"]
        with pytest.raises(StoreError, match="Grant"):
            store.append("ford", 2, RECORDS[2:])


def test_a_full_disk_is_explained_and_the_command_is_not_half_stored(postgres, ford):
    fill_disk = """
    CREATE FUNCTION fill() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE disk_full; END';
    CREATE TRIGGER fill BEFORE INSERT ON passado_commands EXECUTE FUNCTION fill()"""
    postgres.run("psql", ford, "-c", fill_disk)
    with open_store(ford) as store:
        with pytest.raises(StoreError, match="disk is full"):
            store.append("ford", 2, RECORDS[2:], command=Command("a", "attack"))
        assert store.head("ford") == 2


def test_a_dump_restores_to_a_store_that_carries_on(postgres, ford):
    restored = postgres.new_database()
    postgres.run("pg_restore", "--dbname", restored, stdin=postgres.run("pg_dump", "--format=custom", ford))
    with open_store(restored) as store:
        store.append("ford", 2, RECORDS[2:])
        store.create("duel", "", SEED, chain(1, "duel"))
        assert (store.read("ford"), store.seed("ford"), store.get("ford", "token")) == (RECORDS, SEED, b"t")


def test_no_message_shows_the_password(postgres):
    server, secret = f"127.0.0.1:{postgres.port}", "swordfish"
    for url in (
        f"postgresql://postgres:{secret}@{server}/absent",
        f"postgresql://postgres@{server}/absent?password={secret}",
        f"postgresql://postgres:{secret}%zz@{server}/absent",
        f"postgresql://postgres:{secret}@{server}/absent?colour=red",
        f"postgresql://postgres:a@{secret}@{server}/absent",
        f"postgresql://127.0.0.1:{secret}/a@{server}/absent",
        f"postgresql://postgres:{secret}@[::1/absent",
        f"postgresql:/postgres:{secret}@{server}/absent",
        f"mysql://root:{secret}@{server}/absent",
        f"host=127.0.0.1 password={secret}",
    ):
        with pytest.raises(StoreError) as raised:
            open_store(url)
        assert secret not in "".join(traceback.format_exception(raised.value))
    with open_store(postgres.new_database().replace("@", f":{secret}@")) as store:
        assert secret not in repr(store) + store.name


def test_a_missing_driver_names_the_extra(monkeypatch):
    monkeypatch.setitem(sys.modules, "psycopg", None)
    monkeypatch.delitem(sys.modules, "passado_events.stores.postgres", raising=False)
    with pytest.raises(StoreError, match="postgres extra"):
        open_store("postgresql://127.0.0.1/fights")


@pytest.mark.parametrize(
    ("required", "outcome"),
    [
        ("", pytest.skip.Exception),
        ("browser", pytest.skip.Exception),
        ("browser, postgres", pytest.fail.Exception),
    ],
)
def test_a_missing_server_skips_unless_it_is_required(monkeypatch, required, outcome):
    monkeypatch.setenv("PASSADO_TEST_REQUIRE", required)
    with pytest.raises(BaseException, match="not installed") as raised:
        missing("postgres", "PostgreSQL is not installed")
    assert raised.type is outcome
