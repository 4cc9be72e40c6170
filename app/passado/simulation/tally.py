"""Counting fights. A tally holds whole numbers only, so any split into batches adds up alike."""

import gc
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Literal, NamedTuple

from msgspec import Struct, field

from passado.simulation import close_combat, spellcasting
from passado.simulation.fighting import Arena, seed_of, winner_of
from passado_core.encounter import Encounter
from passado_core.moments import moments_in, techniques_in
from passado_core.rules.course.turns import elapsed
from passado_events.conditions import HELPLESS
from passado_projections.state import Fighter, State

Fate = Literal["dead", "knocked_out", "blooded", "pinned", "yielded", "routed", "standing"]
Fact = tuple[Literal["won", "bereaved", "mattered", "used", "cast", Fate], str | None]
"""Something true of a fight, and of which side, house rule, deed or fighter. Nobody wins a draw."""


class Outcome(NamedTuple):
    """How a fight went for the party."""

    result: int  # 1 won, 0 drawn, -1 lost
    alive: int
    standing: int
    hp: int


class Ending(NamedTuple):
    winner: str | None
    standing: int  # of the party
    seconds: int


class Tally(Struct):
    """Its size depends on the encounter, and not on the number of fights."""

    fights: int = 0
    events: int = 0
    facts: Counter[Fact] = field(default_factory=Counter)
    moments: Counter[str] = field(default_factory=Counter)
    techniques: Counter[str] = field(default_factory=Counter)
    spells: Counter[str] = field(default_factory=Counter)
    shapes: Counter[Ending] = field(default_factory=Counter)
    first: dict[Ending, int] = {}  # the first fight of each shape
    extremes: list[tuple[Outcome, int]] = []  # the worst and the best fight

    # Against the same fight of the first variant.
    gained: Counter[Fact] = field(default_factory=Counter)
    lost: Counter[Fact] = field(default_factory=Counter)
    longer: int = 0
    longer_squared: int = 0

    def __add__(self, later: "Tally") -> "Tally":
        return Tally(
            fights=self.fights + later.fights,
            events=self.events + later.events,
            facts=self.facts + later.facts,
            moments=self.moments + later.moments,
            techniques=self.techniques + later.techniques,
            spells=self.spells + later.spells,
            shapes=self.shapes + later.shapes,
            first=later.first | self.first,
            extremes=_extremes(self.extremes + later.extremes),
            gained=self.gained + later.gained,
            lost=self.lost + later.lost,
            longer=self.longer + later.longer,
            longer_squared=self.longer_squared + later.longer_squared,
        )


class Batch(NamedTuple):
    variants: tuple[Encounter, ...]
    party: str
    seed: str
    numbers: range


def party_of(encounter: Encounter) -> str:
    """The side for which a fight is best or worst: the first player's, or else the first listed."""
    return min(encounter.fighters, key=lambda entrant: entrant.run_by != "player").side


@contextmanager
def _without_collecting() -> Iterator[None]:
    """A fight makes no cycles to collect, and a large one would be searched for them again and again."""
    was_on = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if was_on:
            gc.enable()


@_without_collecting()
def tally_batch(batch: Batch) -> list[Tally]:
    """One tally for each variant."""
    tallies = [Tally() for _ in batch.variants]
    arenas = [Arena(encounter) for encounter in batch.variants]
    for number in batch.numbers:
        usual: tuple[set[Fact], int] | None = None
        for arena, tally in zip(arenas, tallies, strict=True):
            state = arena.fight(seed_of(batch.seed, number))
            facts, seconds = _count(tally, state, batch.party, number), elapsed(state)
            if usual is None:
                usual = facts, seconds
                continue
            tally.gained.update(facts - usual[0])
            tally.lost.update(usual[0] - facts)
            tally.longer += seconds - usual[1]
            tally.longer_squared += (seconds - usual[1]) ** 2
    return tallies


def _count(tally: Tally, state: State, party: str, number: int) -> set[Fact]:
    winner, moments = winner_of(state), moments_in(state)
    facts: set[Fact] = {("mattered", rule) for rule in moments}
    facts.add(("won", winner))
    if techniques := techniques_in(state):
        facts.update(("used", one) for one in techniques)
        tally.techniques.update(techniques)
    if state.casters:
        spells = list(spellcasting.moments(state))
        facts.update(("cast", one) for one in spells)
        tally.spells.update(spells)
    alive = standing = hp = 0
    for fighter in state.fighters.values():
        fate = fate_of(state, fighter)
        facts.add((fate, fighter.id))
        if fate == "dead":
            facts.add(("bereaved", fighter.side))
        if fighter.side == party:
            alive += fate != "dead"
            standing += fate == "standing"
            hp += fighter.body.hp
    shape = Ending(winner, standing, elapsed(state))
    outcome = Outcome(0 if winner is None else 1 if winner == party else -1, alive, standing, hp)
    tally.fights += 1
    tally.events += state.seq
    tally.facts.update(facts)
    tally.moments.update(moments)
    tally.shapes[shape] += 1
    tally.first.setdefault(shape, number)
    if not (tally.extremes and tally.extremes[0][0] <= outcome <= tally.extremes[1][0]):
        tally.extremes = _extremes([*tally.extremes, (outcome, number)])
    return facts


def fate_of(state: State, fighter: Fighter) -> Fate:
    """The worst that befell. To collapse or sleep is to be knocked out; to flee or freeze is to rout."""
    if not fighter.beaten:
        return "standing"
    if "dead" in fighter.conditions:
        return "dead"
    had = fighter.conditions
    if "unconscious" in had or "collapsed" in had or not HELPLESS.isdisjoint(had):
        return "knocked_out"
    if "blooded" in had:
        return "blooded"
    if "surrendered" in had or "pinned" in had:
        return "pinned" if close_combat.was_pinned(state, fighter.id) else "yielded"
    return "routed"


def _extremes(fights: list[tuple[Outcome, int]]) -> list[tuple[Outcome, int]]:
    """Of equals, the earliest."""
    return [min(fights), max(fights, key=lambda one: (one[0], -one[1]))] if fights else []
