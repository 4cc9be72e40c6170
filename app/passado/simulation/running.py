"""A simulation from start to finish."""

from collections.abc import Callable, Sequence

from msgspec import Struct

from passado.simulation.summary import Summary, summarize
from passado.simulation.tally import Batch, Tally, party_of, tally_batch
from passado.simulation.varying import Variant
from passado.simulation.workers import Workers, tapered
from passado_events.errors import PassadoError

_FIGHTERS_A_BATCH = 400  # a few tenths of a second: cheap to hand out, and quick to interrupt


class Simulation(Struct, frozen=True):
    title: str
    seed: str
    party: str
    variants: list[Summary]  # empty if it was stopped before any fight was done
    interrupted: bool = False  # by Ctrl-C
    fault: str | None = None  # what stopped it early, such as a lost cluster


def simulate(
    variants: Sequence[Variant],
    fights: int,
    seed: str,
    workers: Workers,
    progress: Callable[[int], None] = lambda done: None,
) -> Simulation:
    """If it is stopped early, the result is exactly that of asking for fewer fights."""
    encounters = tuple(variant.encounter for variant in variants)
    party = party_of(encounters[0])
    size = max(1, _FIGHTERS_A_BATCH // sum(len(encounter.fighters) for encounter in encounters))
    batches = (Batch(encounters, party, seed, some) for some in tapered(range(fights), size, workers.count))
    tallies, interrupted, fault = [Tally() for _ in variants], False, None
    try:
        for more in workers.map(tally_batch, batches):
            # One assignment, so that Ctrl-C never leaves a batch half counted.
            tallies = [tally + later for tally, later in zip(tallies, more, strict=True)]
            progress(tallies[0].fights)
    except KeyboardInterrupt:
        interrupted = True
    except PassadoError as error:
        fault = str(error)
    summaries = [
        summarize(variant, tally, seed, variants[0] if index else None)
        for index, (variant, tally) in enumerate(zip(variants, tallies, strict=True))
        if tally.fights
    ]
    return Simulation(encounters[0].title, seed, party, summaries, interrupted, fault)
