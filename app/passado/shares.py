"""The shares of the cut under way, kept beside the log until they go into it.

Every change is a compare-and-swap, and an overdue cut is marked closed before it is logged. So with any
number of processes, no share that was taken is left out."""

import math
import os
import time
from collections.abc import Callable, Iterable, Sequence
from functools import partial
from typing import Protocol, Self

import msgspec
from msgspec import Struct

from passado_core import witnessing
from passado_events import types as ev
from passado_events.errors import Illegal, PassadoError
from passado_events.records import Record
from passado_events.signing import Signer, check_hex
from passado_events.stores import Store
from passado_projections.state import State, Witnesses

SHARES = "shares"  # an attachment, by which a server also finds the fights that may be in a cut
WAIT = 2.0  # seconds
LONGEST_WAIT = 60.0
_POLL = 0.005  # seconds between looks at a cut under way

Offer = tuple[int, ev.Share]  # with the seq of the cut_asked that it answers


class LateShare(Illegal):
    """A share for a cut that is not under way."""


class Journal(Protocol):
    """What is needed here of a fight's journal, which waits on this module in its turn."""

    store: Store
    fight: str
    state: State

    def record(self, seq: int | None) -> Record: ...

    def signer(self) -> Signer: ...

    def catch_up(self) -> bool: ...

    def log_cut(self, cut: ev.DiceCut, records: int) -> None: ...


def wait_setting(text: str | None = None) -> float:
    """How long a cut waits for its witnesses: as given, or else by PASSADO_CUT_WAIT."""
    if not (text := text or os.environ.get("PASSADO_CUT_WAIT")):
        return WAIT
    try:
        seconds = float(text)
    except ValueError:
        seconds = math.nan
    if not 0 < seconds <= LONGEST_WAIT:
        raise PassadoError(
            f"The wait for a cut (--cut-wait or PASSADO_CUT_WAIT) must be a number of seconds above 0 "
            f"and at most {LONGEST_WAIT:g}, not {text[:40]!r}."
        )
    return seconds


class Tally(Struct, frozen=True):
    seq: int  # of the cut_asked
    shares: tuple[ev.Share, ...] = ()
    closed: bool = False

    @classmethod
    def of(cls, stored: bytes | None) -> Self:
        return msgspec.json.decode(stored, type=cls) if stored else cls(0)

    def plus(self, shares: Iterable[ev.Share]) -> "Tally":
        known = {one.key for one in self.shares}
        new = (one for one in shares if one.key not in known)
        return self if self.closed else Tally(self.seq, (*self.shares, *new))

    def replaces(self, stored: bytes | None, journal: Journal) -> bool:
        """Stores this, unless someone else has changed what was read."""
        return journal.store.put(journal.fight, SHARES, msgspec.json.encode(self), expected=stored)

    def as_cut(self, witnesses: Witnesses) -> ev.DiceCut:
        given = {one.key: one for one in self.shares}
        return ev.DiceCut(
            shares=tuple(given[key] for key in witnesses.present if key in given),
            missing=tuple(key for key in witnesses.present if key not in given),
        )


def take(journal: Journal, given: Sequence[Offer], records: int) -> dict[Offer, Illegal]:
    """Stores the sound ones in one transaction, and says why each other is refused.

    The last share closes the cut, and orders then play about that many records."""
    refused = _refusals(given, partial(_check_share, journal))
    sound = [one for one in given if one not in refused]
    seq = journal.state.witnesses.asked or 0
    new = {share.key: share for at, share in sound if at == seq}
    while new and (read := _tally(journal, seq)):
        stored, before = read
        tally, witnesses = before.plus(new.values()), journal.state.witnesses
        if tally.closed or len(tally.shares) == len(witnesses.present):
            journal.log_cut(tally.as_cut(witnesses), records)
        elif (tally == before or tally.replaces(stored, journal)) and not journal.catch_up():
            break
    return refused | _refusals(sound, partial(_check_not_left_out, journal))


def await_shares(journal: Journal) -> None:
    """Until the log moves on, or the wait for a cut is over."""
    due = time.monotonic() + wait_setting()
    while not journal.catch_up() and time.monotonic() < due:
        time.sleep(_POLL)


def close_cut(journal: Journal, seq: int, records: int) -> None:
    """Logs that cut with the shares that have come, if it is still under way."""
    while read := _tally(journal, seq):
        stored, tally = read
        if tally.closed or Tally(seq, tally.shares, True).replaces(stored, journal):
            journal.log_cut(tally.as_cut(journal.state.witnesses), records)


def _tally(journal: Journal, seq: int) -> tuple[bytes | None, Tally] | None:
    """As stored and as it counts for that cut. None once the cut is over."""
    if journal.state.witnesses.asked != seq:
        return None
    tally = Tally.of(stored := journal.store.get(journal.fight, SHARES))
    if tally.seq > seq and journal.catch_up():
        return None
    return stored, tally if tally.seq == seq else Tally(seq)


def _refusals(offers: Iterable[Offer], check: Callable[[int, ev.Share], None]) -> dict[Offer, Illegal]:
    found = {}
    for offer in offers:
        try:
            check(*offer)
        except Illegal as refusal:
            found[offer] = refusal
    return found


def _check_share(journal: Journal, seq: int, share: ev.Share) -> None:
    state = journal.state
    check_hex(key=share.key, share=share.share, signature=share.signature)
    if not (0 < seq <= state.seq and type(state.log.events[seq - 1]) is ev.CutAsked):
        raise LateShare(f"Record {seq} of this fight is not a cut_asked.")
    journal.signer()  # raises if this store cannot sign the share's acknowledgment
    if state.witnesses.asked == seq:
        witnessing.check_share(state.witnesses, share)
    witnessing.check_share_signed(journal.fight, seq, journal.record(seq).hash, share)


def _check_not_left_out(journal: Journal, seq: int, share: ev.Share) -> None:
    for cut in journal.state.log.events[seq : seq + 1]:
        assert isinstance(cut, ev.DiceCut)
        if not any((one.key, one.share) == (share.key, share.share) for one in cut.shares):
            raise LateShare(f"The cut at record {seq} was closed without this share. Join again.")
