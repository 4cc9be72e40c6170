"""What `verify` finds."""

from collections.abc import Iterator
from typing import Literal

from msgspec import Struct

from passado_events.records import Fault
from passado_events.text import listed
from passado_replay.coverage import Coverage, Rethrow


class Finding(Struct, frozen=True, omit_defaults=True):
    """How one check came out."""

    status: Literal["passed", "failed", "not_checked"]
    message: str
    seq: int | None = None  # the first bad record; a receipt can say only that it is this one or an earlier
    log: str | None = None  # in a campaign: the id of the fight, or of the campaign, in which `seq` counts


class Checks(Struct, frozen=True):
    chain: Finding
    dice: Finding
    rules: Finding
    receipt: Finding


class TypedRolls(Struct, frozen=True):
    by: str
    rolls: int


class RollCounts(Struct, kw_only=True):
    checked: int = 0
    waiting: int = 0  # for the seed; hidden records may hold more
    typed: int = 0
    free: int = 0
    undone: int = 0
    typed_by: list[TypedRolls] = []


class SignedStory(Struct, frozen=True):
    source: str
    signed_receipt: str
    lines: list[str]  # what it says where the two part


class TwoStories(Struct, frozen=True):
    """Two things that the host signed, which cannot both be true."""

    seq: int
    exact: bool  # or else they part at `seq` or before
    stories: list[SignedStory]

    @property
    def where(self) -> str:
        return f"{'at' if self.exact else 'at or before'} #{self.seq}"


class Accusation(Struct, frozen=True):
    """What a witness's saved alarm comes to. `proved` is to anyone, from the file alone."""

    alarm: str
    seq: int
    proved: bool
    text: str


class FightVerdict(Struct, frozen=True, kw_only=True):
    """How one of a campaign's fights came out."""

    number: int
    fight: str
    title: str
    outcome: str
    status: Literal["complete", "ok so far", "failed", "missing"]
    witness: Coverage | None


class Verdict(Struct, frozen=True, kw_only=True):
    """`ok`: nothing failed. `complete`: the fight is closed, and chain, dice and rules were all checked."""

    fight: str
    records: int
    ok: bool
    complete: bool
    summary: str
    hidden: list[int]
    checks: Checks
    rolls: RollCounts
    rulings: int
    undos: int
    last_phrase_by: str | None
    receipt: str | None  # of this copy's last record
    signed_receipt: str | None  # likewise, if that record bears the host's signature
    names: dict[str, str] = {}  # in words, each sender in `typed_by` and `last_phrase_by`
    meaning: list[str] = []  # what is proved and to whom, in sentences that follow the summary
    witness: Coverage | None = None  # for the key that was asked about
    witnesses: list[str] = []  # every key that joined
    rethrows: list[Rethrow] = []
    two_stories: TwoStories | None = None
    accusation: Accusation | None = None  # if the file was a witness's evidence
    campaign: str | None = None  # its name. `fight` is then its id, and `hidden` counts lines of its file
    fights: list[FightVerdict] = []


def failed(fault: Fault) -> Finding:
    return Finding("failed", fault.message, fault.seq)


def remarks(verdict: Verdict) -> Iterator[str]:
    """What a reader should know that no check can vouch for."""
    rolls, names = verdict.rolls, verdict.names
    if rolls.typed:
        typists = listed(f"{names.get(one.by, one.by)} ({one.rolls})" for one in rolls.typed_by)
        yield f"Typed rolls, which nothing can check: {rolls.typed}, given by {typists}."
    if verdict.rulings:
        yield f"Rulings by the GM: {verdict.rulings}. Free rolls: {rolls.free}."
    if verdict.undos:
        yield f"Undos: {verdict.undos}. Rolls withdrawn by them: {rolls.undone}."
    if (by := verdict.last_phrase_by) is not None:
        yield f"The last phrase to cut the dice came from {names.get(by, by)}."
    if verdict.hidden:
        yield f"Hidden records: {listed((f'#{seq}' for seq in verdict.hidden), most=12)}."
