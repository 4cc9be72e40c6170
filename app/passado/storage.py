"""Finding the store, and finding a log in a file or a store."""

import os
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import TypeVar

from passado import receipts
from passado_events import logfile
from passado_events.errors import BadLog, PassadoError, UnknownCampaign, UnknownFight
from passado_events.records import plain_body
from passado_events.stores import Store, open_store
from passado_events.text import listed, name_key, printable
from passado_replay.campaign.log import CampaignLog, OwnLog
from passado_replay.files import any_in, log_in
from passado_replay.log import Log

StoreLike = Store | str | Path | None
Chained = TypeVar("Chained", bound=Log | CampaignLog)
_Owner = TypeVar("_Owner")
_NUMBERED = re.compile(r"([^#]+)#([0-9]{1,6})")  # a campaign, and one of its fights


def connect(store: StoreLike) -> Store:
    """None is PASSADO_STORE or, without that, SQLite in the user's data folder."""
    return store if isinstance(store, Store) else open_store(store or os.environ.get("PASSADO_STORE") or None)


@contextmanager
def using(store: StoreLike) -> Iterator[Store]:
    """Closes the store afterwards only if it was opened here."""
    connected = connect(store)
    try:
        yield connected
    finally:
        if connected is not store:
            connected.close()


def handed_to(
    owner: Callable[..., _Owner], store: StoreLike, journal_in: Callable[[Store], object]
) -> _Owner:
    """A fight or a campaign. A store that is opened here is its to close, or is closed if this fails."""
    connected = connect(store)
    try:
        return owner(journal_in(connected), owns_store=connected is not store)
    except BaseException:
        if connected is not store:
            connected.close()
        raise


def names_a_file(name: str) -> bool:
    return os.path.exists(name) or "." in name or os.sep in name


def read_log(source: str | Path, *, store: StoreLike = None) -> Log:
    """A log file, the log in saved evidence, or a stored fight by its id or a unique prefix.

    FILE#2 is the second fight in a campaign's file."""
    name = str(source)
    numbered = None if os.path.exists(name) else _NUMBERED.fullmatch(name)
    if numbered and isinstance(whole := read_any(numbered[1], store=store), CampaignLog):
        return whole.fight(int(numbered[2]))
    if isinstance(source, Path) or names_a_file(name):
        return one_fight(log_in(logfile.read_bytes(source), name), name)
    with using(store) as connected:
        return stored_log(connected, find_stored(connected, name))


def one_fight(log: Log, name: str) -> Log:
    if log.opens_a_campaign:
        raise BadLog(f"{name} holds a whole campaign. Name one of its fights by its number, as in {name}#1.")
    return log


def read_any(source: str | Path, *, store: StoreLike = None) -> Log | CampaignLog:
    """As `read_log`, or else a campaign's file, or a stored campaign by its name or id."""
    name = str(source)
    if os.path.isfile(name):
        return any_in(logfile.read_bytes(source), name)
    is_in_a_file = name.endswith(".jsonl") or os.path.isfile(name.rpartition("#")[0])
    if isinstance(source, str) and not is_in_a_file and not os.path.isdir(os.path.dirname(name)):
        with using(store) as connected, suppress(UnknownCampaign):
            return stored_campaign(connected, find_campaign(connected, name))
    if os.path.exists(name):  # a pipe, say
        return any_in(logfile.read_bytes(source), name)
    return read_log(source, store=store)


def find_campaign(store: Store, name: str) -> str:
    """The id of the campaign with that name or id."""
    stored = store.campaigns()
    for id, title in stored.items():
        if name == id or name_key(name[:1000]) == name_key(title):
            return id
    others = f"There are: {listed(stored.values())}." if stored else "`passado campaign new` starts one."
    raise UnknownCampaign(f'There is no campaign "{printable(name[:80])}" in {store.name}. {others}')


def stored_campaign(store: Store, campaign: str) -> CampaignLog:
    """Any fight that has closed is first recorded in it, as by whoever else looks at a campaign."""
    from passado.campaign_journal import CampaignJournal  # a command on one fight need not load it

    with suppress(PassadoError):  # one that is damaged is read as it is, for `verify` to name the fault
        CampaignJournal.load(store, campaign)
    own, *fights = logs_of_campaign(store, campaign)
    return CampaignLog(OwnLog(own.records), fights)


def logs_of_campaign(store: Store, campaign: str) -> Iterator[Log]:
    """Its own log is read first, so that no fight is older than what that says of it."""
    yield (own := stored_log(store, campaign))
    for body in map(plain_body, own.records):
        if body.get("type") in ("fight_adopted", "fight_began"):
            with suppress(UnknownFight):  # for `verify` to miss
                yield stored_log(store, str(body.get("fight")))


def stored_log(store: Store, fight: str) -> Log:
    return Log(receipts.signed(store, fight, store.read(fight)))


def find_stored(store: Store, name: str, *, or_file: bool = True) -> str:
    """The id of a stored fight, by a prefix or as CAMPAIGN#2. With `or_file`, a file would have done too."""
    try:
        return store.find(name)
    except UnknownFight as error:
        with suppress(UnknownCampaign):
            if numbered := _NUMBERED.fullmatch(name):
                return stored_campaign(store, find_campaign(store, numbered[1])).fight(int(numbered[2])).fight
            find_campaign(store, name)
            raise UnknownFight(
                f'"{printable(name[:80])}" is a campaign. Name one of its fights by its number, as in '
                f"{printable(name[:80])}#1. `passado campaign export` writes the whole of it."
            ) from None
        nor = " Nor is there a file of that name." if or_file else ""
        raise UnknownFight(f"{error}{nor} `passado list` shows the fights.") from None


def read_intact_log(source: str | Path, *, store: StoreLike = None) -> Log:
    """For a command that would mislead if it worked from a broken chain."""
    return intact(read_log(source, store=store), source)


def intact(log: Chained, source: str | Path) -> Chained:
    if fault := log.fault():
        raise BadLog(f"{source} is damaged or altered. {fault.message} `passado verify` checks the rest.")
    return log
