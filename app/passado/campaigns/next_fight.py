"""A campaign's next fight: the roster joins an encounter, and both logs record it."""

from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from typing import Any

from passado import fights
from passado.campaign_journal import RACES, CampaignJournal
from passado.campaigns.asking import member_named
from passado.campaigns.kept import ORDERS
from passado.journal import Journal
from passado_core.campaign import carrying
from passado_core.campaign.decide import check_may_fight
from passado_core.encounter import MOST_FIGHTERS, Encounter, Entrant, deployed
from passado_events import campaign as cv
from passado_events import types as ev
from passado_events.errors import Conflict, Illegal, UnknownFight
from passado_events.sheet import Orders
from passado_events.stores import Appending, Store


def entrants(journal: CampaignJournal) -> list[Entrant]:
    """The roster, for an encounter's orders, rules and surprise to name."""
    journal.refresh()
    return [carrying.entrant(one, Orders()) for one in journal.roster.members.values()]


def mustered(journal: CampaignJournal, encounter: Encounter, without: Sequence[str]) -> Encounter:
    """The next fight, as it would open now. Raises whatever forbids it."""
    roster = journal.roster
    left_out: Collection[str] = {member_named(roster, one).id for one in without}
    check_may_fight(roster, (one.id for one in roster.living() if one.id not in left_out))
    whole = carrying.mustered(roster, encounter, left_out, ORDERS.get(journal.store, journal.id) or {})
    if len(whole.fighters) > MOST_FIGHTERS:
        raise Illegal(f"That comes to {len(whole.fighters):,} fighters: the limit is {MOST_FIGHTERS:,}.")
    if len(sides := {one.side for one in whole.fighters}) < 2:
        dead = [note for note in whole.notes if note not in encounter.notes]
        raise Illegal(" ".join([f'A fight needs two sides, and everyone here is on "{sides.pop()}".', *dead]))
    return deployed(whole)


def begin_fight(
    journal: CampaignJournal, encounter: Encounter, without: Sequence[str], **how: Any
) -> Journal:
    """The campaign's record and the fight's first are one transaction. `how` is for `fights.create`."""
    fight = how.setdefault("fight", fights.new_id())
    for _ in range(RACES):
        journal.settle()
        whole, head = mustered(journal, encounter, without), journal.head.seq
        try:
            return fights.create(journal.store, whole, enter=_entering(journal, whole), **how)
        except Conflict:
            if journal.store.head(journal.id) == head or _exists(journal.store, fight):
                raise
    raise journal.too_busy()


def _entering(
    journal: CampaignJournal, whole: Encounter
) -> Callable[[str, ev.Seeded | ev.Sealed], Appending]:
    def enter(fight: str, dice: ev.Seeded | ev.Sealed) -> Appending:
        going = tuple(id for id in journal.roster.members if id not in whole.absent)
        began = cv.FightBegan(by="gm", fight=fight, title=whole.title, dice=dice, fighters=going)
        return Appending(journal.id, journal.head.seq, journal.decided(lambda _: [began], journal.fought)[1])

    return enter


def _exists(store: Store, fight: str) -> bool:
    with suppress(UnknownFight):
        return store.head(fight) > 0
    return False
