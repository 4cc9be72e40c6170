"""Simulating pauses the garbage collector, which belongs to the whole program."""

import gc

import pytest

import passado
from passado.simulation.tally import Batch, tally_batch


@pytest.mark.parametrize("on", [True, False])
def test_the_collector_is_left_as_it_was_found(examples, on):
    (gc.enable if on else gc.disable)()
    try:
        tally_batch(
            Batch(
                variants=[passado.load_encounter(examples / "duel.toml")],
                numbers=range(3),
                seed="1",
                party="",
            )
        )
        assert gc.isenabled() is on
    finally:
        gc.enable()
