"""How much the seeded random tests do. `scripts/test-thorough` asks for more than CI has time for."""

import os

THOROUGH = os.environ.get("PASSADO_TEST_THOROUGH") == "1"


def many(quick, thorough):
    return thorough if THOROUGH else quick
