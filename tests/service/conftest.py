import pytest

from passado_core.dice import SealedDice
from support.postgres import postgres, postgres_url  # noqa: F401
from support.serving import FORD, serving


@pytest.fixture(autouse=True)
def same_sealed_dice(monkeypatch):
    """Or, now and then, a fighter whom a test needs would rout before the first blow."""
    monkeypatch.setattr("passado.fights.SealedDice", lambda _: SealedDice(b"the service's tests".ljust(32)))


@pytest.fixture(scope="session")
def server(tmp_path_factory):
    """Shared: each test opens fights of its own."""
    with serving(tmp_path_factory.mktemp("service") / "fights.db", sweep=0.05) as served:
        yield served


@pytest.fixture
def ford(server):
    """Sealed and screened, and not yet begun."""
    return server.open(FORD)


@pytest.fixture
def store(tmp_path):
    return tmp_path / "fights.db"
