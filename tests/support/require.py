"""Tests that need an outside program skip where it is absent, unless PASSADO_TEST_REQUIRE names it."""

import os

import pytest


def missing(program, reason):
    """Ends the test, as `program` (such as "postgres" or "browser") is not here."""
    required = [name.strip() for name in os.environ.get("PASSADO_TEST_REQUIRE", "").split(",")]
    if program in required:
        pytest.fail(f"{reason}, and PASSADO_TEST_REQUIRE asks for {program}", pytrace=False)
    pytest.skip(reason)
