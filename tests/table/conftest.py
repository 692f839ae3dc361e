import pytest

from tests.table.harness import PLAYERS, Server


@pytest.fixture(scope="package")
def running_server(tmp_path_factory):
    players = [f"--player={PLAYERS}:{name}" for name in ("invader", "Suitor", "Pest", "Worrier")]
    with Server(tmp_path_factory.mktemp("table"), *players) as server:
        yield server


@pytest.fixture
def server(running_server):
    """One server for all tests, cleared of its games after each."""
    yield running_server
    http, as_host = running_server.http, running_server.as_host
    for game in http.get("/api/games", headers=as_host).json():
        http.delete(f"/api/games/{game['number']}", headers=as_host)
