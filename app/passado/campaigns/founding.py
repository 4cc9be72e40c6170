"""A new campaign: its first roster, its rules, and the finished fight that it may follow on from."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from passado import copying, fights
from passado.caller_input import checked
from passado.campaign_journal import CampaignJournal
from passado.campaigns import recruits
from passado.campaigns.kept import ORDERS
from passado.campaigns.recruits import Offer, Recruit
from passado_core.encounter import Entrant
from passado_core.rules.revisions import rulebook
from passado_events import campaign as cv
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.options import Options
from passado_events.stores import Command, Store
from passado_events.text import listed, printable
from passado_projections.state import State
from passado_replay.dice_check import known_seed

TECH_LEVEL = 3
LONGEST_NAME = 100

Rules = Options | Mapping[str, object] | str | Path
"""A [rules] table, or the path of a file that holds one."""


def options_in(rules: Rules, roster: Sequence[Entrant]) -> Options:
    from passado.encounters import read_rules

    options = rules if isinstance(rules, Options) else read_rules(rules, roster)
    rulebook(ev.RULES_REVISION, options)  # refuses house rules that cannot be played
    return options


def found(
    store: Store,
    name: str,
    offers: Sequence[Offer],
    notes: list[str],
    *,
    rules: Rules | None = None,
    tech_level: int = TECH_LEVEL,
    seed: str | None = None,
    id: str | None = None,
    attachments: Mapping[str, bytes] | None = None,
    command: Command | None = None,
) -> CampaignJournal:
    """Adds to `notes` who was left out, and what reading the files assumed."""
    name, level = _checked_name(name), checked(cv.TechLevel, tech_level, "The tech level")
    finished = [one for one in offers if one.log]
    if len(finished) > 1:
        raise Illegal("A campaign can follow on from only one finished fight.")
    chosen = _chosen(offers, notes)
    own = next((one.options for one in offers if one.options != Options()), Options())
    party = [Entrant(id=one.fighter, side=one.side, sheet=one.sheet) for one, *_ in chosen]
    dice = fights.new_dice(seed)
    opened = cv.CampaignOpened(
        by="gm",
        format=ev.FORMAT,
        rules_revision=ev.RULES_REVISION,
        campaign=id or fights.new_id(),
        title=name,
        options=options_in(own if rules is None else rules, party),
        tech_level=level,
        dice=dice.scheme(),
        host_key=store.host().key,
    )
    inputs = [*(_adopted(store, one) for one in finished), *(one.enlisted for one in chosen)]
    orders = ORDERS.new({one.enlisted.fighter: one.orders for one in chosen})

    def fought(_: str) -> State:
        assert finished[0].fought
        return finished[0].fought

    return CampaignJournal.create(
        store, dice, opened, inputs, fought, {**orders, **(attachments or {})}, command
    )


def _checked_name(typed: object) -> str:
    name = " ".join(checked(str, typed, "The name").split())
    if not 0 < len(name) <= LONGEST_NAME or printable(name) != name:
        raise Illegal(
            f"A campaign's name is 1 to {LONGEST_NAME} characters, none of them a control character."
        )
    return name


def _chosen(offers: Sequence[Offer], notes: list[str]) -> list[Recruit]:
    """Of two with one id, the first counts: the same party is often in several files."""
    everyone: dict[str, Recruit] = {}
    for offer in offers:
        notes += offer.notes
        for one in offer.recruits:
            if everyone.setdefault(one.enlisted.fighter, one).enlisted.sheet != one.enlisted.sheet:
                notes.append(f"{one.enlisted.sheet.name} is given twice, and the first is used.")
    if not everyone:
        raise Illegal("A campaign needs at least one living fighter.")
    chosen = [one for one in everyone.values() if one.enlisted.run_by == "player"] or [*everyone.values()]
    if others := [one.enlisted.sheet.name for one in everyone.values() if one not in chosen]:
        notes.append(f"Not run by a player, and so not on the roster: {listed(others, most=8)}.")
    side = next((one.enlisted.side for one in chosen if not one.from_a_sheet), recruits.PARTY)
    return [recruits.in_the_party(one, side) for one in chosen]


def _adopted(store: Store, offer: Offer) -> cv.FightAdopted:
    """The fight is copied into the store, since every export will hold it."""
    log, fought = offer.log, offer.fought
    assert log and fought and fought.ended
    copying.to_store(copying.Original(log, known_seed(log.events), {}), store)
    return cv.FightAdopted(
        by="gm",
        fight=log.fight,
        title=fought.opened.title,
        receipt=str(log.receipt),
        winner=fought.ended.winner,
    )
