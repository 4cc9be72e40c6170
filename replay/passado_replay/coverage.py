"""Which rolls each witness cut, where the host might have thrown again, and what that means in words."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Literal, NamedTuple

from msgspec import Struct

from passado_events import signing
from passado_events import types as ev
from passado_events.errors import Illegal
from passado_events.text import listed, printable
from passado_projections.chronicle import Chronicle, of_type, seqs_of
from passado_projections.wording import count
from passado_replay.cut_check import check_cuts, is_machine_roll
from passado_replay.log import Log

Events = Sequence[ev.Event | None]
Cut = tuple[int, ev.DiceCut]  # with its seq

UNCUT_RECOVERY = "No witness cuts a recovery roll, so the host could have foreseen those."

_MOST_NAMED = 20
_WHOSE = "A cut means something only to the holder of the witness's key, since a host can invent witnesses."


class Coverage(Struct, frozen=True):
    """A roll is covered for a key if its cut holds that key's share, and nobody was missing."""

    key: str
    by: str | None  # whose token it last joined with. None if it never joined
    rolls: int  # all the machine rolls that this copy shows
    covered: int
    uncovered: list[int]  # their seqs or, for a whole campaign, their lines in its file


class Rethrow(Struct, frozen=True, omit_defaults=True):
    """A place where a host who disliked the dice could have had others."""

    seq: int
    kind: Literal["missing", "unanswered", "undo", "abandoned"]
    text: str
    log: str | None = None  # in a campaign: the id of the fight in which `seq` counts


def cut_by_you(mine: Coverage, *, is_final: bool) -> str:
    """The start of a sentence. `is_final` if the verdict is complete, and has no possible rethrow."""
    cut = f"{mine.covered:,} of {count(mine.rolls, 'roll')} {_was(mine.covered)} cut by your device"
    sure = "foresee or choose the dice" if is_final else "foresee them"
    return cut if mine.uncovered else f"{cut}, so the host could not {sure}"


def only_to_the_holder(key: str) -> str:
    return f"This is proof only to the holder of key {key[:8]}, since a host can invent witnesses."


def witness_key(typed: str | None) -> str | None:
    key = typed and typed.strip().lower()
    if key is not None and not signing.is_hex(key, 64):
        raise Illegal(f'"{printable(key[:80])}" is not a witness\'s key, which is 64 hex digits.')
    return key


def sender_names(events: Events) -> dict[str, str]:
    joined = of_type(events, ev.FighterJoined)
    players = {f"player:{one.fighter}": f"{one.sheet.name}'s player" for one in joined}
    return {"gm": "the GM", "spectator": "a spectator"} | players


def cuts_of_rolls(events: Events) -> dict[int, Cut | None]:
    """By the seq of each machine roll, the cut that went into it."""
    cut: Cut | None = None
    found = {}
    is_cut = any(of_type(events, ev.DiceCut))
    for seq in range(1, len(events) + 1) if is_cut else seqs_of(events, ev.HOLD_ROLLS):
        if type(event := events[seq - 1]) is ev.DiceCut:
            cut = seq, event
        elif is_machine_roll(event):
            found[seq] = cut
        elif cut and isinstance(event, ev.Input):
            cut = None
    return found


class Cutting(NamedTuple):
    """How one fight's dice were cut. Nothing from record `unsound` on is believed."""

    seeded: bool
    joined: Mapping[str, str]  # each key, and whose token it used
    rolls: Mapping[int, Cut | None]
    rethrows: list[Rethrow]
    names: Mapping[str, str]
    unsound: int | None

    @classmethod
    def of(cls, events: Events, unsound: int | None) -> "Cutting":
        seeded = bool(events) and isinstance(getattr(events[0], "dice", None), ev.Seeded)
        joined = {event.key: event.by for event in of_type(events, ev.WitnessJoined)}
        rethrows = list(_rethrows(events))
        return cls(seeded, joined, cuts_of_rolls(events), rethrows, sender_names(events), unsound)

    @classmethod
    def checked(cls, log: Log) -> "Cutting":
        """For what does not verify the whole log: the shares and their signatures are checked even so."""
        fault = check_cuts(log.records, log.events)
        return cls.of(log.events, fault.seq if fault else None)

    def cutters(self, seq: int) -> list[str]:
        """The keys for which the roll at `seq` is covered."""
        cut = self.rolls[seq]
        if cut is None or cut[1].missing or seq >= (self.unsound or seq + 1):
            return []
        return [one.key for one in cut[1].shares]

    def coverage(self, key: str) -> Coverage:
        uncovered = [seq for seq in self.rolls if key not in self.cutters(seq)]
        rolls = len(self.rolls)
        return Coverage(key, self.joined.get(key), rolls, rolls - len(uncovered), uncovered)

    def _who(self, key: str) -> str:
        by = self.joined.get(key, "")
        return f"witness {key[:8]} ({self.names.get(by, by)})"

    def sentences(self, key: str | None, complete: bool) -> Iterator[str]:
        """What is proved of the dice, and to whom. `key` is the reader's own witness."""
        if self.seeded:
            yield "The seed was public from the start: the host could have foreseen these dice, like anyone."
        elif not self.joined:
            yield "There was no witness, so the host could have foreseen these dice."
        elif self.unsound:
            yield f"No roll from #{self.unsound} on counts as cut by a witness, since the log fails there."
        elif not self.rolls:
            yield "No machine roll is on show yet."
        else:
            yield from self._mine(key, complete) if key else self._anyones()
            if not complete:
                yield "This is provisional until the fight is closed and its whole log is verified."
        if self.joined and self.rethrows:
            some = " ".join(f"#{one.seq}: {one.text}" for one in self.rethrows[:_MOST_NAMED])
            if rest := self.rethrows[_MOST_NAMED:]:
                some += f" Also {listed(f'#{one.seq}' for one in rest)}."
            yield f"Possible rethrows, where the host could have had other dice. {some}"
        elif self.rethrows:
            yield f"Possible rethrows: {listed(f'#{one.seq} ({one.kind})' for one in self.rethrows)}."

    def _mine(self, key: str, complete: bool) -> Iterator[str]:
        mine = self.coverage(key)
        if mine.by is None:
            yield f"Your key, {key[:8]}, never joined this fight: the host could have foreseen these dice."
            return
        cut = cut_by_you(mine, is_final=complete and not self.rethrows)
        if not mine.uncovered:
            yield f"{cut}."
        else:
            these = "this one was" if len(mine.uncovered) == 1 else f"these {len(mine.uncovered):,} were"
            seqs = listed([f"#{seq}" for seq in mine.uncovered], most=_MOST_NAMED)
            them = "it" if len(mine.uncovered) == 1 else "them"
            spoilt = any(one and one[1].missing for one in map(self.rolls.get, mine.uncovered))
            why = " A cut counts only if no witness was missing from it." if spoilt else ""
            yield f"{cut}; {these} not: {seqs}. The host could have foreseen {them}.{why}"
        yield only_to_the_holder(key)

    def _anyones(self) -> Iterator[str]:
        shown = list(self.joined)[:16]
        each = (f"{self.coverage(key).covered:,} by {self._who(key)}" for key in shown)
        more = f", and there are {len(self.joined) - 16:,} more keys" if len(self.joined) > 16 else ""
        yield f"Of {count(len(self.rolls), 'machine roll')}, witnesses cut: {'; '.join(each)}{more}."
        if bare := sum(not self.cutters(seq) for seq in self.rolls):
            yield f"The host could have foreseen {count(bare, 'roll')}, with no cut or a witness missing."
        yield (
            "A host can invent witnesses, so a count means something only to the holder of that key. "
            "Verify the log with --witness KEY to learn what it proves to you."
        )

    def of_rolls(self, seqs: Iterable[int], key: str | None) -> Iterator[str]:
        """The same, for the machine rolls among some records."""
        rolls, alike = [seq for seq in seqs if seq in self.rolls], defaultdict[str, list[str]](list)
        for seq in rolls:
            alike[self._of_roll(seq, key)].append(f"#{seq}")
        yield from (f"{', '.join(named)}: {text}" for text, named in alike.items())
        if not key and any(map(self.cutters, rolls)):
            yield _WHOSE

    def _of_roll(self, seq: int, key: str | None) -> str:
        cut, cutters = self.rolls[seq], self.cutters(seq)
        if cut is None or not (cut[1].shares or cut[1].missing):
            why = "The seed was public" if self.seeded else "No witness cut them"
            return f"{why}, so the host could have foreseen these dice."
        if cut[1].missing:
            return f"A witness was missing from the cut at #{cut[0]}, so the host could have thrown again."
        if not cutters:
            return (
                f"The log breaks the steps of a cut at #{self.unsound}, so no witness vouches for these dice."
            )
        if key in cutters:
            return f"Your device cut these dice at #{cut[0]}, so you know the host could not foresee them."
        if key:
            return (
                f"Your device had no share in the cut at #{cut[0]}: the host could have foreseen these dice."
            )
        return f"These dice were cut at #{cut[0]} by {listed(map(self._who, cutters))}."


def _was(number: int) -> str:
    return "was" if number == 1 else "were"


def _rethrows(events: Events) -> Iterator[Rethrow]:
    withdrawn: dict[int, list[ev.Event | None]] = {}
    chronicle = Chronicle.of(events)
    for seq, undo in chronicle.undone_by.items():
        if chronicle.was_replaced(seq):  # Luck is a rule, and no choice of the host's
            continue
        if events[seq - 1] is None or getattr(events[seq - 1], "roll", None):
            withdrawn.setdefault(undo, []).append(events[seq - 1])
    for seq in sorted({*withdrawn, *seqs_of(events, {ev.DiceCut, ev.CutAsked, ev.FightAbandoned})}):
        kind = type(event := events[seq - 1])
        if type(event) is ev.DiceCut and event.missing:
            keys = listed(key[:8] for key in event.missing)
            yield Rethrow(seq, "missing", f"witness {keys} {_was(len(event.missing))} called missing.")
        elif kind is ev.CutAsked and (seq == len(events) or type(events[seq]) is not ev.DiceCut):
            yield Rethrow(seq, "unanswered", "a cut was asked for, and the log does not answer it.")
        elif kind is ev.FightAbandoned:
            yield Rethrow(seq, "abandoned", "the fight was abandoned.")
        elif seq in withdrawn:
            rolls = sum(one is not None for one in withdrawn[seq])
            what = count(rolls, "roll") if rolls else "hidden records, which may hold rolls"
            yield Rethrow(seq, "undo", f"an undo took back {what}.")
