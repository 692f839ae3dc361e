"""Running `gbdi join`, in this process or its own, and players that do as a test says."""

import asyncio
import json
import os
import socket
import subprocess
import sys
import threading
import time
from contextlib import suppress
from pathlib import Path

from bots import cli
from bots.engines.addresses import Directory
from bots.engines.joining import Request, join_all
from bots.engines.sitting import Terms
from bots.local.referee import Entrant
from bots.players import BUILT_IN, factory_for
from gbdi_agent.agent import safe_orders
from gbdi_agent.seat import Player
from negotiation.messages import Act, Do, atoms

PATIENCE = 120
BRISK = str(Path(__file__).with_name("brisk.toml"))
SECRETS = {"GBDI_PASSWORD": "pass-word-7", "GBDI_API_KEY": "api-key-7"}
GBDI = [sys.executable, "-c", "from tests.engines.harness import main; main()"]


def wait_for(condition):
    give_up = time.monotonic() + PATIENCE
    while not (value := condition()):
        assert time.monotonic() < give_up, "waited in vain"
        time.sleep(0.01)
    return value


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


class Join:
    """Seats held by a thread of this process. A player is a name or a factory."""

    def __init__(self, address, seats, out, until=None, secrets=SECRETS, **options):
        directory = Directory(poll_seconds=0.05, _secrets=dict(secrets), **options)
        requests = [
            Request(venue, power, Terms(venue.address, _entrant(player), "quick", 1, until, 30))
            for venue in directory.venues_at(address)
            for power, player in seats
        ]
        self.out, self.notes = out, []
        self._loop = asyncio.new_event_loop()
        self._task = self._loop.create_task(join_all(requests, out, self.notes.append))
        self._thread = threading.Thread(target=self._run, daemon=True)
        self._thread.start()

    def _run(self):
        self._loop.run_until_complete(asyncio.wait([self._task]))
        self._loop.run_until_complete(asyncio.sleep(0.01))
        self._loop.close()

    def reports(self):
        self._thread.join(PATIENCE)
        assert self._task.done(), self.notes
        return self._task.result()

    def report(self):
        (report,) = self.reports()
        return report

    def record(self):
        return json.loads((self.out / "game.json").read_text())

    def stop(self):
        with suppress(RuntimeError):
            self._loop.call_soon_threadsafe(self._task.cancel)
        self._thread.join(PATIENCE)


def _entrant(player):
    return Entrant(player, factory_for(player)) if isinstance(player, str) else Entrant("-", player)


def start_gbdi(*arguments, secrets=SECRETS):
    return subprocess.Popen(
        [*GBDI, "join", *map(str, arguments), "--effort", "quick", "--json"],
        cwd=Path(__file__).parents[2],
        env=os.environ | secrets,
        stdin=subprocess.DEVNULL,
        stdout=subprocess.PIPE,
        stderr=subprocess.PIPE,
        text=True,
    )


def reports_of(process):
    output, errors = process.communicate(timeout=PATIENCE)
    assert process.returncode == 0, errors
    return json.loads(output)["seats"]


class Scripted(Player):
    """Gives the orders and says the things listed for each phase, and keeps what it is told."""

    def __init__(self, orders=(), press=()):
        self.orders, self.press = dict(orders), dict(press)
        self.turns, self.heard, self.echoes, self.fluency = [], [], [], {}
        self.draws = False

    def __call__(self, seat):
        self.seat = seat
        return self

    def observe(self, turn):
        phase = str(turn.position.phase)
        self.seat.submit(self.orders.get(phase, safe_orders(turn.position, self.seat.power)))
        self.turns.append(turn)
        for text in self.press.get(phase, ()):
            self.seat.say(text)

    def listen(self, message):
        self.heard.append(message)

    def echo(self, echo):
        self.echoes.append(echo)

    def learn(self, fluency):
        self.fluency[fluency.power] = fluency.terms

    def wants_draw(self):
        return self.draws


class Agreeable(Scripted):
    """Accepts everything, and gives the orders that it has promised."""

    def listen(self, message):
        super().listen(message)
        if message.act is Act.PROPOSE:
            self.seat.say(message.answer(Act.ACCEPT, self.seat.power))
        asked = [atom for clause in message.deal for atom in atoms(clause.formula)]
        own = [x.order for x in asked if isinstance(x, Do) and x.power == self.seat.power]
        if own and message.act is not Act.REJECT:
            self.seat.submit(own)


class Asker(Agreeable):
    """England, which asks France for a support until it has an answer."""

    def activities(self):
        self._asks_at = 0
        return (self._ask,)

    def _ask(self):
        if not self.heard and self.seat.now() >= self._asks_at:
            self._asks_at = self.seat.now() + 1
            move, support = "Do(ENGLAND, A RUH - BEL)", "Do(FRANCE, A PIC S A RUH - BEL)"
            if any(echo.delivered for echo in self.echoes):
                self.seat.say("withdraw(ENGLAND, FRANCE)")
            deal = f"Commit(ENGLAND, FRANCE, {move}) Commit(FRANCE, ENGLAND, {support})"
            self.seat.say(f"propose(ENGLAND, FRANCE, {deal})")
        return None if self.heard else 0.1


def main():
    """The `gbdi` command, with two more players."""
    BUILT_IN.update(asker=Asker(), obliging=Agreeable())
    cli.main()


class Proxy:
    """Passes connections on to a port on loopback, and can cut them."""

    def __init__(self, port):
        self.target, self._lines, self.carried = port, [], bytearray()
        self._listener = socket.create_server(("127.0.0.1", 0))
        self.port = self._listener.getsockname()[1]
        threading.Thread(target=self._accept, daemon=True).start()

    def cut(self):
        """Returns whether there was a connection to cut."""
        lines, self._lines = self._lines, []
        return sum(map(_shut, lines)) > 0

    def close(self):
        _shut(self._listener)
        self._listener.close()
        self.cut()

    def _accept(self):
        with suppress(OSError):
            while True:
                near = self._listener.accept()[0]
                far = socket.create_connection(("127.0.0.1", self.target))
                self._lines += near, far
                for ends in (near, far), (far, near):
                    ends[0].setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
                    threading.Thread(target=self._pump, args=ends, daemon=True).start()

    def _pump(self, source, sink):
        with source, suppress(OSError):
            while data := source.recv(65536):
                sink.sendall(data)
                self.carried += data
        _shut(sink)


def _shut(line):
    with suppress(OSError):
        line.shutdown(socket.SHUT_RDWR)
        return True
    return False
