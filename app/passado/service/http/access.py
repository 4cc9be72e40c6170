"""Who is calling: a bearer token or a cookie, to the operator or a holder in one fight or campaign."""

import hmac
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager
from functools import partial
from typing import Any, Literal
from urllib.parse import quote, urlsplit

from litestar import Request
from litestar.datastructures import State

from passado import tokens
from passado.campaign_journal import CampaignJournal
from passado.campaigns import Campaign
from passado.journal import Journal
from passado.service.host import Host
from passado.service.http.problems import Refusal, forbidden, over_limit
from passado_events.errors import UnknownCampaign, UnknownFight
from passado_events.secrecy import Reader

Role = Literal["operator", "gm", "player", "spectator"]
OPERATOR: tuple[Role, ...] = ("operator",)
GM: tuple[Role, ...] = ("gm",)
PLAYERS: tuple[Role, ...] = ("gm", "player")
READERS: tuple[Role, ...] = ("gm", "player", "spectator")

PAGE_HEADER = "X-Requested-With"
LONGEST_KEY = 255
LONGEST_QUERY = 8192
_NAMES: dict[str, str] = {
    "operator": "the operator's key",
    "gm": "the GM's token",
    "player": "a player's token",
    "spectator": "the spectators' token",
}


class Call(Request[Any, Any, State]):
    """A request that has been admitted."""

    @property
    def host(self) -> Host:
        host: Host = self.app.state.host
        return host

    @property
    def fight(self) -> str:
        return str(self.path_params["fight"])

    @property
    def campaign(self) -> str:
        return str(self.path_params["campaign"])

    def open_campaign(self, id: str | None = None) -> Campaign:
        """By default the one in the path. It costs a few small reads, so none is kept."""
        return Campaign(CampaignJournal.load(self.host.store, id or self.campaign))

    @property
    def holder(self) -> str:
        """A token's holder, or "operator". For the GM and players it is also what the log calls `by`."""
        return str(self.scope["state"]["holder"])

    @property
    def credential(self) -> str:
        return str(self.scope["state"]["credential"])

    @property
    def reader(self) -> Reader:
        return tokens.reader_of(self.holder)

    @property
    def command_id(self) -> str | None:
        """Each holder has idempotency keys of their own."""
        key = self.headers.get("idempotency-key")
        if key is not None and not 0 < len(key) <= LONGEST_KEY:
            raise Refusal(400, "bad_request", f"An Idempotency-Key is 1 to {LONGEST_KEY} characters.")
        return key and tokens.command_id(self.holder, key)

    @contextmanager
    def journal(self) -> Iterator[Journal]:
        """The engine's own state, secrets and all, for a route that queues with the fight's writes."""
        with self.host.writer.journal(self.fight) as journal:
            yield journal


def cookie_name(holder: str) -> str:
    """One for each holder, so that one browser can keep several pages of a fight open."""
    return "passado." + quote(holder.replace(":", ".", 1), safe="")


async def admit(call: Call, roles: Collection[Role], *, replaces_token: bool = False) -> None:
    """Runs before the body is read."""
    host, known = call.host, call.scope["state"]
    host.writer.last_request = time.monotonic()
    if len(call.scope["query_string"]) > LONGEST_QUERY:
        raise over_limit(f"A query may hold at most {LONGEST_QUERY:,} bytes.")
    credential, by_cookie = _credential(call)
    key = host.settings.key
    operators = tokens.operator_cookie(key) if by_cookie else key
    if hmac.compare_digest(tokens.digest(credential), tokens.digest(operators)):
        known["holder"], known["credential"] = "operator", key
        if "fight" in call.path_params and "operator" in roles:
            await host.doors.run(call.fight, partial(_check_is_a_fight, host, call.fight), share="known")
            known["fight"] = call.fight
        elif "campaign" in call.path_params:
            await host.doors.run(call.campaign, partial(_campaign_tokens, host, call.campaign), share="book")
    elif "campaign" in call.path_params:
        repeat = call.headers.get("idempotency-key") if replaces_token else None
        book = await host.doors.run(
            call.campaign, partial(_campaign_tokens, host, call.campaign), share="book"
        )
        known["holder"], known["credential"] = _holder(book, credential, repeat), credential
        if known["holder"] is None:
            raise _unknown("That is not a token of this campaign. It may have been replaced.")
    elif "fight" in call.path_params:
        repeat = call.headers.get("idempotency-key") if replaces_token else None
        book = await host.doors.run(call.fight, partial(_tokens, host, call.fight), share="tokens")
        holder = _holder(book, credential, repeat) or await holder_by_campaign(host, call.fight, credential)
        if holder is None:
            raise _unknown("That is not a token of this fight. It may have been replaced.")
        known["holder"], known["credential"], known["fight"] = holder, credential, call.fight
    else:
        raise _unknown("This route needs the operator's key, and that is not it.")
    if call.reader.role not in roles:
        needed = " or ".join(_NAMES[role] for role in roles)
        raise forbidden(f"This route needs {needed}, and that is {_NAMES[call.reader.role]}.")


def _tokens(host: Host, fight: str) -> tokens.FightTokens:
    book = tokens.TOKENS.get(host.store, fight)
    if book is None:
        host.store.head(fight)  # a fight from the command line, or no such fight?
    return book or tokens.FightTokens()


def _check_is_a_fight(host: Host, fight: str) -> None:
    if host.store.find(fight) != fight:
        raise UnknownFight


def _campaign_tokens(host: Host, campaign: str) -> tokens.FightTokens:
    book = tokens.CAMPAIGN_TOKENS.get(host.store, campaign)
    if book is None and campaign not in host.store.campaigns():
        raise UnknownCampaign
    return book or tokens.FightTokens()


def _holder(book: tokens.FightTokens, token: str, repeat: str | None) -> str | None:
    return book.holder_of(token) or (book.former_holder(token, repeat) if repeat else None)


async def holder_by_campaign(host: Host, fight: str, token: str) -> str | None:
    known = await host.doors.run(
        fight, partial(tokens.from_the_campaign, host.store, fight), share="campaign"
    )
    return known.get(tokens.digest(token))


def _credential(call: Call) -> tuple[str, bool]:
    if header := call.headers.get("authorization"):
        scheme, _, token = header.partition(" ")
        if scheme.lower() != "bearer" or not token.strip():
            raise _unknown("Write the header as Authorization: Bearer TOKEN.")
        return token.strip(), False
    holder = call.query_params.get("as")
    if not (cookie := holder and call.cookies.get(cookie_name(holder))):
        raise _unknown("This route needs a token: send Authorization: Bearer TOKEN.")
    if call.method not in ("GET", "HEAD") and not _is_from_our_page(call):
        detail = f"A write by cookie must come from this server's own pages, with an {PAGE_HEADER} header."
        raise Refusal(403, "cross_site", detail)
    return cookie, True


def _is_from_our_page(call: Call) -> bool:
    """SameSite is not enough: it takes every port of a host, and every sibling domain, for one site."""
    try:
        origin = urlsplit(call.headers.get("origin", "")).netloc.lower()
    except ValueError:
        return False
    return PAGE_HEADER in call.headers and origin != "" and origin == call.headers.get("host", "").lower()


def _unknown(detail: str) -> Refusal:
    return Refusal(401, "unauthorized", detail, {"WWW-Authenticate": "Bearer"})
