"""The host, as a witness reaches it. Nothing that it sends is believed here."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Annotated, Any
from urllib.parse import unquote

import httpx
import msgspec
from httpx_sse import EventSource
from msgspec import Meta, Raw, Struct

from passado.service import outbound
from passado_events.errors import BadLog, PassadoError
from passado_events.logfile import MAX_FILE_BYTES, parse_log
from passado_events.records import Record
from passado_events.text import printable
from passado_replay.log import Log

_LINK = re.compile(
    r"(https?://[^\s?#]+?)(?:/v1)?/(fights|campaigns)/([\w-]{1,64})(?:/player/([\w-]+))?(?:/[\w/-]*)?"
    r"(?:\?[^#]*)?#(?:.*&)?token=([^&\s]+).*",
    re.ASCII,
)
_PATIENCE = httpx.Timeout(75, connect=5)  # longer than the longest wait for a cut, and several heartbeats


class Unreachable(PassadoError):
    """Worth trying again."""


class Refused(PassadoError):
    def __init__(self, status: int, detail: str) -> None:
        super().__init__(f"The server refused: {printable(detail[:300])}")
        self.status = status


class _Item(Struct):
    record: Raw


class _Fight(Struct):
    # It goes into an address and a file's name.
    fight: Annotated[str, Meta(pattern=r"\A[A-Za-z0-9_-]{1,64}\Z")]
    abandoned: bool = False


class _Fighter(Struct):
    id: str
    fight: str | None = None


class _Campaign(Struct):
    fighters: list[_Fighter]
    open: list[_Fight]


class Host:
    def __init__(self, link: str) -> None:
        found = _LINK.fullmatch(link.strip())
        token = unquote(found[5]) if found else ""
        if not found or not (token.isascii() and token.isprintable()):
            raise PassadoError(
                "That is not a link to a fight or a campaign. Copy all of a player's or spectator's link, "
                "and put it in quotes: 'http://HOST/fights/ID/PAGE#token=...'."
            )
        self.server, kind, self.fight, fighter, _ = found.groups()
        self._url = f"{self.server}/v1/{kind}/{self.fight}"
        headers = {"Authorization": f"Bearer {token}"}
        self._http = outbound.client(httpx.Client, headers=headers, timeout=_PATIENCE)
        if kind == "campaigns":
            try:
                self.fight = self._fight_under_way(fighter)
            except BaseException:
                self.close()
                raise
            self._url = f"{self.server}/v1/fights/{self.fight}"

    def _fight_under_way(self, fighter: str | None) -> str:
        """Of a campaign: the player's own, or else the one that began last."""
        with self._call("") as reply:
            campaign = msgspec.json.decode(_read(reply), type=_Campaign)
        fights = [one.fight for one in campaign.open if not one.abandoned]
        own = {one.fight for one in campaign.fighters if one.id == fighter}
        if not fights:
            raise PassadoError("That campaign has no fight under way. Run this again when one is opened.")
        return next((one for one in fights if one in own), fights[-1])

    def close(self) -> None:
        self._http.close()

    @contextmanager
    def _call(self, route: str, body: object = None) -> Iterator[httpx.Response]:
        try:
            with self._http.stream("POST" if body else "GET", self._url + route, json=body) as reply:
                if reply.status_code == 429 or reply.status_code >= 500:
                    raise Unreachable(f"{self.server} answered HTTP {reply.status_code}.")
                if not reply.is_success:
                    detail = f"HTTP {reply.status_code}."
                    with suppress(LookupError, TypeError, ValueError, msgspec.DecodeError):
                        detail = str(msgspec.json.decode(_read(reply))["detail"])
                    raise Refused(reply.status_code, detail)
                yield reply
        except (httpx.RequestError, httpx.InvalidURL) as error:
            raise Unreachable(f"Cannot reach {self.server} ({outbound.cause(error)}).") from None
        except (msgspec.DecodeError, BadLog, RecursionError):
            raise Unreachable(f"{self.server} does not answer as Passado does.") from None

    def ask(self, route: str, body: object = None) -> dict[str, Any]:
        with self._call(route, body) as reply:
            return msgspec.json.decode(_read(reply), type=dict[str, Any])

    def log(self) -> Log:
        with self._call("/log") as reply:
            file = parse_log(_read(reply))
            if file.damage:
                raise BadLog(file.damage.message)
            return Log(file.records)

    def feed(self, after: int) -> Iterator[Record]:
        with self._call(f"/feed?after={after}") as reply:
            for event in EventSource(reply).iter_sse():
                if event.data:
                    yield from parse_log(bytes(msgspec.json.decode(event.data, type=_Item).record)).records


def _read(reply: httpx.Response) -> bytes:
    data = bytearray()
    for piece in reply.iter_bytes():
        data += piece
        if len(data) > MAX_FILE_BYTES:
            raise BadLog("It is too large.")
    return bytes(data)
