"""What witnesses prove of a whole campaign's dice, gathered from the verdict on each fight."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from msgspec.structs import replace

from passado_events import campaign as cv
from passado_events import types as ev
from passado_events.text import listed
from passado_projections.wording import count
from passado_replay.coverage import UNCUT_RECOVERY, Coverage, Rethrow, cut_by_you, only_to_the_holder
from passado_replay.verdict import Verdict

_MOST_NAMED = 12


class Fought(NamedTuple):
    number: int
    verdict: Verdict
    lines_before: int  # in the campaign's file


class CampaignCutting:
    """`own` is the campaign's own events, and `key` is the reader's own witness."""

    def __init__(self, own: Sequence[ev.Event], fights: Sequence[Fought], key: str | None) -> None:
        self._fights, self._key = fights, key
        self._recoveries = [
            seq
            for seq, one in enumerate(own, start=1)
            if isinstance(one, cv.RecoveryRolled) and one.roll.source != "entered"
        ]

    @property
    def rethrows(self) -> list[Rethrow]:
        verdicts = (fight.verdict for fight in self._fights)
        return [replace(one, log=verdict.fight) for verdict in verdicts for one in verdict.rethrows]

    @property
    def coverage(self) -> Coverage | None:
        if self._key is None:
            return None
        each = [(one.lines_before, one.verdict.witness) for one in self._fights if one.verdict.witness]
        uncovered = [*self._recoveries, *(before + seq for before, one in each for seq in one.uncovered)]
        covered = sum(one.covered for _, one in each)
        by = next((one.by for _, one in reversed(each) if one.by), None)
        return Coverage(self._key, by, covered + len(uncovered), covered, uncovered)

    def sentences(self, complete: bool) -> Iterator[str]:
        alone = [one for one in self._fights if not one.verdict.witnesses]
        witnessed = [one for one in self._fights if one.verdict.witnesses]
        if alone:
            yield f"There was no witness in {_named(alone)}, so the host could have foreseen those dice."
        if witnessed and (mine := self.coverage):
            yield from self._mine(mine, complete)
        elif witnessed:
            yield (
                f"Witnesses joined {_named(witnessed)}. A host can invent witnesses, "
                "so verify with --witness KEY to learn what that proves to you."
            )
        if witnessed and not complete:
            yield "This is provisional until the campaign's verdict is complete."
        if self._recoveries:
            yield UNCUT_RECOVERY
        if places := [
            f"#{one.seq} of fight {fight.number} ({one.kind})"
            for fight in self._fights
            for one in fight.verdict.rethrows
        ]:
            some = listed(places, most=_MOST_NAMED)
            yield f"Possible rethrows, where the host could have had other dice: {some}."

    def _mine(self, mine: Coverage, complete: bool) -> Iterator[str]:
        if mine.by is None:
            yield f"Your key, {mine.key[:8]}, joined no fight here: the host could have foreseen these dice."
            return
        said = cut_by_you(mine, is_final=complete and not self.rethrows)
        if some := [one for one in self._fights if one.verdict.witness and one.verdict.witness.uncovered]:
            rolls = count(len(mine.uncovered) - len(self._recoveries), "roll")
            said += f". The host could have foreseen {rolls} of {_named(some)}"
        yield f"{said}."
        yield only_to_the_holder(mine.key)


def _named(fights: Sequence[Fought]) -> str:
    numbers = listed([str(one.number) for one in fights], most=_MOST_NAMED)
    return f"{'fight' if len(fights) == 1 else 'fights'} {numbers}"
