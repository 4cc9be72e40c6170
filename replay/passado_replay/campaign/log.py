"""A campaign and its fights, read-only."""

from collections.abc import Sequence
from functools import cached_property
from typing import Self

from passado_events import campaign as cv
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.records import Fault, Record, check_version, plain_body
from passado_events.secrecy import SPECTATOR, Reader, player
from passado_events.text import find
from passado_projections import views
from passado_projections.campaign.story import Annalist
from passado_replay.log import Log, making_sense


class OwnLog(Log):
    """The campaign's own records. Its id stands where a fight's would, in receipts and signatures."""

    @property
    def fight(self) -> str:
        campaign = plain_body(self.records[0]).get("campaign")
        return campaign if isinstance(campaign, str) else ""

    @cached_property
    def events(self) -> tuple[ev.Event, ...]:
        check_version(self.records)
        return tuple(map(cv.decode, self.records))


class CampaignLog:
    """Reading one checks nothing: see `verify`."""

    def __init__(self, own: OwnLog, fights: Sequence[Log]) -> None:
        self.own, self.fights = own, tuple(fights)

    @classmethod
    def of(cls, file: Log) -> Self:
        """A campaign's file has its own records and then each fight's, all counting from 1."""
        parts: list[list[Record]] = [[]]
        for record in file.records:
            before = parts[-1][-1].seq if parts[-1] else 0
            if before and (record.seq == 1 or (record.seq == 2 and before > 3)):  # its first line may be lost
                parts.append([])
            parts[-1].append(record)
        damage = file.damage and Fault(len(parts[-1]) + 1, file.damage.message)
        own, *fights = [(part, damage if part is parts[-1] else None) for part in parts]
        return cls(OwnLog(*own), [Log(*one) for one in fights])

    @property
    def title(self) -> str:
        return str(plain_body(self.own.records[0]).get("title", ""))

    @cached_property
    def annals(self) -> Annalist:
        return annals_of(self.own.events)

    @property
    def hidden(self) -> int:
        """How many records this copy hides."""
        return sum(record.hidden for log in self.fights for record in log.records)

    def fault(self) -> Fault | None:
        """The first break in a hash chain, or in the file."""
        for log in (self.own, *self.fights):
            if fault := log.fault():
                where = "the campaign's own log" if log is self.own else f"fight {log.fight[:16]}"
                return Fault(fault.seq, f"In {where}: {fault.message}")
        return None

    def fight(self, number: int) -> Log:
        """From 1."""
        if not 1 <= number <= len(self.fights):
            raise Illegal(f"There is no fight {number}: this campaign has {len(self.fights)}.")
        return self.fights[number - 1]

    def log_of(self, id: str) -> Log | None:
        """The campaign's own log or a fight's."""
        return next((log for log in (self.own, *self.fights) if log.fight == id), None)

    def seen_by(self, reader: str) -> "CampaignLog":
        """The copy for "gm", "spectator" or a fighter's player."""
        if reader.casefold() in ("gm", "spectator"):
            return self.as_seen_by(Reader(reader.casefold()))
        try:
            return self.as_seen_by(player(find(reader.removeprefix("player:"), self.annals.names)))
        except Illegal as error:
            raise Illegal(f"{error} A reader may also be gm or spectator.") from None

    def as_seen_by(self, reader: Reader) -> "CampaignLog":
        """Only a fight that is still open has secrets. A player is a spectator of those that they missed."""
        bodies = map(plain_body, self.own.records if reader.fighter else ())
        theirs = {
            str(one.get("fight"))
            for one in bodies
            if one.get("type") == "fight_began" and reader.fighter in one.get("fighters", ())
        }
        readers = (SPECTATOR if reader.fighter and one.fight not in theirs else reader for one in self.fights)
        return CampaignLog(self.own, list(map(_seen_by, self.fights, readers)))

    def to_jsonl(self) -> bytes:
        return b"".join(log.to_jsonl() for log in (self.own, *self.fights))


def annals_of(events: Sequence[ev.Event]) -> Annalist:
    with making_sense():
        assert isinstance(events[0], cv.CampaignOpened)
        annals = Annalist(events[0])
        annals.tell(events[1:])
    return annals


def _seen_by(log: Log, reader: Reader) -> Log:
    if plain_body(log.records[-1]).get("type") == "seed_revealed":
        return log
    return Log(views.seen_by(reader, log.records, log.events), log.damage)
