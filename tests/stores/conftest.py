import pytest

from passado_events.stores import open_store
from support.postgres import postgres, postgres_url  # noqa: F401


def _address(request, tmp_path):
    if request.param == "postgres":
        return request.getfixturevalue("postgres_url")
    return ":memory:" if request.param == "memory" else str(tmp_path / "fights.db")


@pytest.fixture(params=["memory", "sqlite", "postgres"])
def store(request, tmp_path):
    with open_store(_address(request, tmp_path)) as store:
        yield store


@pytest.fixture(params=["sqlite", "postgres"])
def address(request, tmp_path):
    """Of a store that can be opened more than once."""
    return _address(request, tmp_path)
