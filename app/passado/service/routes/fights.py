"""Opening, listing, renaming and archiving fights, and their tokens."""

import secrets
from functools import partial
from typing import Annotated

from litestar import Response
from litestar.openapi import spec
from litestar.params import JSONBody, QueryParameter, RawBody
from msgspec import Meta, Struct

from passado import fights, storage, tokens
from passado.campaign_journal import CampaignJournal
from passado.campaigns.next_fight import begin_fight, entrants, mustered
from passado.encounter_format.values import LONGEST_NAME
from passado.encounters import parse_beside
from passado.limits import OverLimit
from passado.service.http.access import GM, OPERATOR, Call
from passado.service.http.problems import Refusal, forbidden
from passado.service.http.receipted import Done
from passado.service.http.routing import FIGHT, TEXT, route
from passado.service.reads import listing
from passado.service.writes import clocks
from passado.tokens import TOKENS, FightTokens, Tokens
from passado_core.encounter import Encounter
from passado_events.errors import Conflict, Illegal, ReusedCommand
from passado_events.records import plain_body
from passado_events.stores import Command
from passado_events.text import listed

ENCOUNTER = {
    "application/toml": TEXT,
    "application/json": spec.Schema(
        type=spec.OpenAPIType.OBJECT, description="`passado schema encounter` prints its JSON Schema."
    ),
}


class Opened(Done, kw_only=True):
    fight: str
    tokens: Tokens
    notes: tuple[str, ...]  # what reading the encounter converted, assumed or left out


class Fights(Struct):
    fights: list[listing.ListedFight]
    next: str | None  # give it as `before` for the next page


class Relabeling(Struct, forbid_unknown_fields=True):
    title: Annotated[str, Meta(max_length=LONGEST_NAME)] | None = None
    archived: bool | None = None


class Relabeled(Done, kw_only=True):
    title: str
    archived: bool


class Replacement(Struct, forbid_unknown_fields=True):
    holders: list[str] | None = None


class HeldTokens(Struct, forbid_unknown_fields=True):
    tokens: Annotated[list[str], Meta(max_length=1000)]


class Stale(Struct):
    stale: list[str]


class Issued(Done, kw_only=True):
    tokens: Tokens


InCampaign = Annotated[
    str | None, QueryParameter(description="A campaign's name or id, to make this its next fight.")
]
LeftOut = Annotated[list[str] | None, QueryParameter(description="Who on its roster stays out of the fight.")]


def campaign_named(request: Call, name: str | None, without: list[str] | None) -> CampaignJournal | None:
    if name is None and without:
        raise Illegal("`without` leaves out someone on a campaign's roster, so it needs `campaign`.")
    store = request.host.store
    return None if name is None else CampaignJournal.load(store, storage.find_campaign(store, name))


def within_limits(request: Call, encounter: Encounter) -> Encounter:
    if len(encounter.fighters) > (most := request.host.settings.limits.fighters):
        raise OverLimit(f"That is {len(encounter.fighters):,} fighters, and this server's limit is {most:,}.")
    return encounter


@route("POST", "/v1/fights", OPERATOR, status=201, takes=ENCOUNTER, repeatable=True)
def open_fight(
    request: Call,
    body: RawBody,
    seed: Annotated[
        str | None, QueryParameter(description="Makes the dice reproducible, and nothing secret.")
    ] = None,
    deadline: Annotated[
        float | None,
        QueryParameter(gt=0, le=clocks.LONGEST, description="Seconds for each question."),
    ] = None,
    campaign: InCampaign = None,
    without: LeftOut = None,
) -> Response[Opened]:
    """Open a fight from an encounter.

    The tokens are shown only here. The encounter cannot name a sheet file: import the sheet first.
    In a campaign it needs only the foes, and the campaign's tokens open it too."""
    store, home = request.host.store, campaign_named(request, campaign, without)
    encounter = within_limits(request, parse_beside(entrants(home) if home else (), body))
    # The key names the fight, so that the store itself lets only one of two repeats through.
    fight = tokens.digest(request.command_id)[:16] if request.command_id else fights.new_id()
    command = Command(
        "opening", ascii((tokens.digest(body), seed, deadline, *((home.id, without) if home else ())))
    )
    is_repeat = home is not None and store.recall(fight, command) is not None
    whole = (
        within_limits(request, mustered(home, encounter, without or ()))
        if home and not is_repeat
        else encounter
    )
    players = (f"player:{one.id}" for one in whole.fighters if one.run_by == "player")
    book = FightTokens()
    grant = book.grant(command, request.credential, ("gm", "spectator", *players))
    attachments = TOKENS.new(book)
    if deadline:
        attachments |= clocks.CLOCK.new(clocks.NO_CLOCK.limited_to(deadline))
    try:
        if is_repeat:  # its fighters are in this very fight, so the campaign would refuse it
            raise Conflict
        create = (
            partial(begin_fight, home, encounter, without or ())
            if home
            else partial(fights.create, store, encounter)
        )
        journal = create(seed=seed, attachments=attachments, fight=fight, command=command, plays_on=False)
        seq: int | None = journal.head.seq
        request.host.writer.keep(journal, wrote=True)
    except Conflict:
        book = TOKENS.get(store, fight) or FightTokens()
        earlier, seq = book.recall(command), store.recall(fight, command)
        if earlier is None or seq is None:
            raise ReusedCommand from None
        grant = earlier
    request.scope["state"]["fight"] = fight
    opened = Opened.at(store, fight, seq, fight=fight, tokens=shown(grant, request), notes=whole.notes)
    return Response(opened, headers={"Location": f"/v1/fights/{fight}"})


@route("GET", "/v1/fights", OPERATOR)
def list_fights(
    request: Call,
    limit: Annotated[int, QueryParameter(ge=1, le=500)] = 50,
    before: Annotated[str | None, QueryParameter(description="The last page's `next`.")] = None,
    archived: Annotated[bool, QueryParameter(description="List the archived fights instead.")] = False,
) -> Fights:
    """The stored fights, newest first, a page at a time."""
    store = request.host.store
    found = store.fights(limit + 1, before, archived=archived)
    page = [listing.describe(store, one) for one in found[:limit]]
    return Fights(page, found[limit - 1].id if len(found) > limit else None)


@route("PATCH", FIGHT, ("operator", "gm"))
def relabel_fight(request: Call, data: JSONBody[Relabeling]) -> Relabeled:
    """Rename or archive a fight, or take that back.

    This changes only how the fight is listed, and not its log. What is left out stays as it is, and an empty
    `title` brings back the one that the fight was opened with."""
    store, fight = request.host.store, request.fight
    store.relabel(fight, new_title=data.title and data.title.strip(), archived=data.archived)
    request.host.announce(fight)
    label = store.label(fight)
    title = label.new_title or plain_body(store.read(fight, limit=1)[0]).get("title", "")
    return Relabeled.at(store, fight, title=title, archived=label.archived)


@route("POST", f"{FIGHT}/tokens", ("operator", "gm", "player"), repeatable=True, replaces_token=True)
def replace_tokens(request: Call, data: JSONBody[Replacement | None] = None) -> Issued:
    """Replace tokens, or issue them for a paused fight.

    `holders` are gm, spectator or player:FIGHTER, and by default all that the caller may replace. Their old
    tokens, cookies and feeds stop working. Players may replace only their own. With rulings = false the GM
    may not replace a player's."""
    store = request.host.store
    with request.journal() as journal:
        everyone, allowed = tokens.holders(journal.state), tokens.replaceable(journal.state, request.holder)
        seq = journal.head.seq
    asked = data.holders if data else None
    for holder in asked or ():
        if holder not in everyone:
            raise Illegal(f'"{holder[:80]}" holds no token. Choose from {listed(everyone, "or")}.')
        if holder not in allowed:
            raise forbidden(f"{request.holder} may not replace the token of {holder}.")
    command = Command(request.command_id or secrets.token_hex(), ascii(asked))
    chosen = allowed if asked is None else dict.fromkeys(asked)
    grant = tokens.issue(store, request.fight, command, request.credential, chosen, seq)
    request.host.announce(request.fight)
    return Issued.at(store, request.fight, grant.seq, tokens=shown(grant, request))


@route("POST", f"{FIGHT}/tokens/check", GM)
def check_tokens(request: Call, data: JSONBody[HeldTokens]) -> Stale:
    """Which of these tokens no longer open this fight. Nothing is changed."""
    book = TOKENS.get(request.host.store, request.fight) or FightTokens()
    return Stale([token for token in data.tokens if book.holder_of(token) is None])


def shown(grant: tokens.Grant, request: Call) -> Tokens:
    if not grant.was_made_with(request.credential):
        where = f", in fight {fight}," if (fight := request.scope["state"].get("fight")) else ""
        raise Refusal(
            409,
            "credential_changed",
            f"That was already done{where} under a key or token that "
            "has since changed. Its tokens cannot be shown again: replace them.",
        )
    return tokens.laid_out(grant.tokens(request.credential))
