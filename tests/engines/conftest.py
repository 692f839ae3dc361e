import logging
import os
from contextlib import ExitStack
from itertools import count
from pathlib import Path

import pytest

from tests.engines.fake_nego import DipGameTable
from tests.engines.fake_webdiplomacy import CurrentSite, OlderSite
from tests.engines.harness import Join, Proxy, start_gbdi
from tests.engines.servers import (
    DaidePort,
    DiplomacyServer,
    Parlance,
    cheapen_passwords,
    mend_rejoining,
)

TABLES = {
    "websocket": DiplomacyServer,
    "daide": DaidePort,
    "dipgame": DipGameTable,
    "webdiplomacy": CurrentSite,
    "older webdiplomacy": OlderSite,
}


class Stand:
    """Starts servers and seats for one test, and stops them all after it."""

    def __init__(self, folder, stack):
        self.folder, self._stack, self._numbers = folder, stack, count()

    def table(self, kind, units=None, centres=None, **options):
        table = TABLES[kind](self._new_folder(), **options)
        self._stack.callback(table.close)
        table.arrange(units, centres)
        return table

    def parlance(self, **options):
        programs = Path(os.environ.get("GBDI_PARLANCE", ""))
        if not (programs / "parlance-server").exists():
            pytest.skip(
                "GBDI_PARLANCE does not name the folder of Parlance's and Parang's programs"
            )
        server = Parlance(programs, self._new_folder(), **options)
        self._stack.callback(server.close)
        return server

    def join(self, table, player, power="ENGLAND", port=None, out=None, **options):
        return self.join_many(table, [(power, player)], port, out, **options)

    def join_many(self, table, seats, port=None, out=None, **options):
        """With `out` false, the seats use their default folders."""
        options = getattr(table, "options", {}) | options
        out = self._new_folder() if out is None else out or None
        join = Join(table.address(port), seats, out, **options)
        self._stack.callback(join.stop)
        return join

    def process(self, table, *arguments, **options):
        extra = [f"--{name}={value}" for name, value in getattr(table, "options", {}).items()]
        process = start_gbdi(table.address(), *extra, "--poll-seconds=0.05", *arguments, **options)
        self._stack.enter_context(process)
        self._stack.callback(process.kill)
        return process

    def proxy(self, table):
        proxy = Proxy(table.port)
        self._stack.callback(proxy.close)
        return proxy

    def _new_folder(self):
        return self.folder / str(next(self._numbers))


@pytest.fixture
def stand(tmp_path, monkeypatch):
    logging.getLogger("diplomacy").setLevel(logging.ERROR)
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "state"))
    cheapen_passwords(monkeypatch)
    mend_rejoining(monkeypatch)
    with ExitStack() as stack:
        yield Stand(tmp_path, stack)


@pytest.fixture(params=TABLES)
def kind(request):
    """Each engine in turn."""
    return request.param
