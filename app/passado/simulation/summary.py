"""What a tally comes to: chances with their intervals, lengths, and fights worth opening."""

from collections import Counter
from collections.abc import Iterator
from functools import lru_cache
from itertools import accumulate, groupby
from typing import get_args

from msgspec import Struct

from passado.simulation import close_combat, intervals
from passado.simulation.fighting import seed_of
from passado.simulation.intervals import Estimate
from passado.simulation.tally import Ending, Fact, Fate, Tally
from passado.simulation.varying import Variant
from passado_core.encounter import Encounter, Entrant
from passado_core.moments import watched
from passado_core.rules.revisions import phrases
from passado_events.text import listed, slug
from passado_projections.wording import spaced

_RARE = ("blooded", "pinned", "yielded")


class Chance(Estimate, frozen=True, omit_defaults=True):
    """From 0 to 1. `change` is from the first variant, on the same seeds."""

    change: Estimate | None = None


class Side(Struct, frozen=True):
    side: str
    wins: Chance
    any_dead: Chance


class FighterFates(Struct, frozen=True):
    id: str
    name: str
    side: str
    dead: Chance
    knocked_out: Chance
    routed: Chance
    standing: Chance
    blooded: Chance
    pinned: Chance
    yielded: Chance


class Seconds(Struct, frozen=True, omit_defaults=True):
    mean: Estimate
    median: int
    usual: tuple[int, int]  # a tenth of the fights are shorter, and a tenth longer
    counts: list[tuple[int, int]]  # each length, and how many fights had it
    change: Estimate | None = None


class RuleUse(Struct, frozen=True):
    rule: str
    moment: str
    fights: Chance  # that it happens at least once
    per_fight: float


class AssumedOrders(Struct, frozen=True):
    fighters: list[str]
    who: str
    orders: str


class Seeds(Struct, frozen=True):
    typical: str
    best: str
    worst: str


class Summary(Struct, frozen=True, kw_only=True, omit_defaults=True):
    variant: str = ""
    fights: int
    wins: dict[str, int]
    draws: int
    events: int
    sides: list[Side]
    drawn: Chance
    fighters: list[FighterFates]
    seconds: Seconds
    house_rules: list[RuleUse]
    close_combat: list[RuleUse]  # only the techniques that were used
    spells: list[RuleUse]  # likewise
    orders: list[AssumedOrders]
    seeds: Seeds

    @property
    def fates(self) -> dict[Fate, str]:
        """Those worth a column, with their headings."""
        return {
            fate: fate.replace("_", " ").capitalize()
            for fate in get_args(Fate)
            if fate not in _RARE or any(getattr(one, fate).value for one in self.fighters)
        }


@lru_cache(maxsize=256)  # in a battle, many fighters meet a fate equally often
def _chance(times: int, fights: int, changes: tuple[int, int] | None) -> Chance:
    share = intervals.share(times, fights)
    change = intervals.paired_change(*changes, fights) if changes else None
    return Chance(share.value, share.low, share.high, change)


def summarize(variant: Variant, tally: Tally, seed: str, against: Variant | None = None) -> Summary:
    encounter, fights = variant.encounter, tally.fights
    sides = dict.fromkeys(entrant.side for entrant in encounter.fighters)
    in_both = {entrant.id for entrant in against.encounter.fighters} if against else set()
    every_fate = get_args(Fate)

    def chance(fact: Fact, compared: bool = against is not None) -> Chance:
        changes = (tally.gained[fact], tally.lost[fact]) if compared else None
        return _chance(tally.facts.get(fact, 0), fights, changes)

    def fates(one: Entrant) -> FighterFates:
        chances = {fate: chance((fate, one.id), one.id in in_both) for fate in every_fate}
        return FighterFates(one.id, one.sheet.name, one.side, **chances)

    (_, worst), (_, best) = tally.extremes
    return Summary(
        variant=variant.label,
        fights=fights,
        wins={side: tally.facts["won", side] for side in sides},
        draws=tally.facts["won", None],
        events=tally.events,
        sides=[Side(side, chance(("won", side)), chance(("bereaved", side))) for side in sides],
        drawn=chance(("won", None)),
        fighters=[fates(entrant) for entrant in encounter.fighters],
        seconds=_seconds(tally, against is not None),
        house_rules=[
            RuleUse(name, moment, chance(("mattered", name)), tally.moments[name] / fights)
            for name, moment in watched(encounter.options).items()
        ],
        close_combat=[
            RuleUse(name, moment, chance(("used", name)), tally.techniques[name] / fights)
            for name, moment in close_combat.SUCCESSES.items()
            if tally.techniques[name]
        ],
        spells=[
            RuleUse(slug(moment), moment, chance(("cast", moment)), times / fights)
            for moment, times in sorted(tally.spells.items())
        ],
        orders=list(_assumed(encounter)),
        seeds=Seeds(*(seed_of(seed, number) for number in (_typical(tally), best, worst))),
    )


def _seconds(tally: Tally, compared: bool) -> Seconds:
    counts = _by(tally.shapes, "seconds")
    total, squares = (sum(seconds**power * count for seconds, count in counts.items()) for power in (1, 2))
    return Seconds(
        mean=intervals.mean(total, squares, tally.fights),
        median=_quantile(counts, 0.5),
        usual=(_quantile(counts, 0.1), _quantile(counts, 0.9)),
        counts=sorted(counts.items()),
        change=intervals.mean(tally.longer, tally.longer_squared, tally.fights) if compared else None,
    )


def _typical(tally: Tally) -> int:
    """It has the commonest winner; of those fights, the median losses; and of those, the median length."""
    winners = dict.fromkeys(shape.winner for shape in sorted(tally.first, key=tally.first.__getitem__))
    winner = max(winners, key=lambda side: tally.facts["won", side])
    shapes = {shape: count for shape, count in tally.shapes.items() if shape.winner == winner}
    standing = _quantile(_by(shapes, "standing"), 0.5)
    shapes = {shape: count for shape, count in shapes.items() if shape.standing == standing}
    return tally.first[Ending(winner, standing, _quantile(_by(shapes, "seconds"), 0.5))]


def _by(shapes: dict[Ending, int], measure: str) -> Counter[int]:
    counts: Counter[int] = Counter()
    for shape, count in shapes.items():
        counts[getattr(shape, measure)] += count
    return counts


def _quantile(counts: Counter[int], share: float) -> int:
    values = sorted(counts)
    reached = accumulate(counts[value] for value in values)
    wanted = share * counts.total()
    return next(value for value, so_far in zip(values, reached, strict=True) if so_far >= wanted)


def _assumed(encounter: Encounter) -> Iterator[AssumedOrders]:
    names = {entrant.id: entrant.sheet.name for entrant in encounter.fighters}
    for (_, orders), group in groupby(encounter.fighters, lambda entrant: (entrant.side, entrant.orders)):
        ids = [entrant.id for entrant in group]
        told = [
            orders.maneuver and phrases()["maneuver", orders.maneuver].label,
            orders.target and f"goes for {names[orders.target]}",
            orders.location and _aim(orders.location),
            orders.defense and f"defends by {', else '.join(orders.defense)}",
            orders.press and _habit("presses", orders.press),
            orders.stall and _habit("stalls", orders.stall),
            orders.yields and _habit("yields", orders.yields),
            orders.flee and _habit("flees", orders.flee),
        ]
        yield AssumedOrders(
            ids, _who([names[id] for id in ids]), "; ".join(filter(None, told)) or "no orders"
        )


def _aim(location: str) -> str:
    return "strikes at random" if location == "random" else f"aims at the {spaced(location)}"


def _habit(verb: str, when: str) -> str:
    return f"{when} {verb}" if when in ("always", "never") else f"{verb} {when}"


def _who(names: list[str]) -> str:
    """Such as "Brann and Orc 1 to 5"."""
    runs = [list(run) for _, run in groupby(names, lambda name: name.rstrip("0123456789"))]
    return listed(
        name for run in runs for name in (run if len(run) < 3 else [f"{run[0]} to {run[-1].split()[-1]}"])
    )
