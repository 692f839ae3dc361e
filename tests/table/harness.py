"""A real `gbdi serve` process, and a seat driven as its page would drive it."""

import json
import re
import signal
import subprocess
import time
from contextlib import ExitStack
from pathlib import Path

import httpx
from websockets.sync.client import connect

from tests.helpers import GBDI

PATIENCE = 90
"""Seconds after which something awaited is taken never to come."""
SERVE = [*GBDI, "serve"]
PLAYERS = Path(__file__).with_name("players.py")
GOOD_OFFER = "DMZ in Tyrolia, and I will stay out of Trieste"
"""From Italy to Austria, who has every reason to take it."""
POWERS = ["AUSTRIA", "ENGLAND", "FRANCE", "GERMANY", "ITALY", "RUSSIA", "TURKEY"]


class Server:
    def __init__(self, folder, *options, workers=1):
        self.folder, self.port = folder, 0
        self._options = ["--out", str(folder), "--workers", str(workers), *options]
        self._log = folder / "log.txt"
        self.sockets = ExitStack()
        self.start()

    @property
    def log(self):
        return self._log.read_text()

    def start(self):
        with self._log.open("w") as log:
            command = [*SERVE, "--port", str(self.port), *self._options]
            self.process = subprocess.Popen(command, stderr=log)
        while not (link := re.search(r"/#(\S+)\n", self.log)):
            assert self.process.poll() is None, self.log
            time.sleep(0.05)
        self.secret, self.port = link[1], int(re.search(r"127\.0\.0\.1:(\d+)", self.log)[1])
        self.url = f"http://127.0.0.1:{self.port}"
        self.http = httpx.Client(base_url=self.url, timeout=PATIENCE, trust_env=False)
        self.as_host = {"Authorization": f"Bearer {self.secret}"}

    def kill(self):
        self.process.kill()
        self.process.wait()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.sockets.close()
        self.process.send_signal(signal.SIGINT)
        try:
            self.process.wait(PATIENCE)
        finally:
            self.kill()
        assert "Traceback" not in self.log, self.log

    def create(self, rest="hold", powers=POWERS, **named):
        """Names in capitals give powers their players, and the others are options."""
        players = dict.fromkeys(powers, rest) | {k: v for k, v in named.items() if k.isupper()}
        setup = {name: value for name, value in named.items() if not name.isupper()}
        setup["seats"] = {power: {"player": player} for power, player in players.items()}
        response = self.http.post("/api/games", json=setup, headers=self.as_host)
        assert response.is_success, response.text
        return response.json()

    def seats(self, *arguments, **named):
        """A new game's people, in the order of their powers."""
        tokens = self.create(*arguments, **named)["tokens"]
        return [Client(self, tokens[power]) for power in sorted(tokens)]


class Client:
    def __init__(self, server, token):
        self.server, self.token = server, token
        self.headers = {"Authorization": f"Bearer {token}"}
        self.connect()

    def connect(self):
        address = f"ws://127.0.0.1:{self.server.port}/api/seat/stream"
        socket = connect(address, proxy=None, max_queue=None, open_timeout=PATIENCE)
        self.socket = self.server.sockets.enter_context(socket)
        self.socket.send(self.token)
        self.view, self.history, self.entries, self.received = {}, [], [], []
        self.until(lambda: self.view)

    @property
    def phase(self):
        return self.view["board"]["phase"]

    @property
    def own(self):
        return self.view["own"]

    def said(self, kind, sender=None):
        return [e for e in self.entries if e["kind"] == kind and sender in (None, e["sender"])]

    def receive(self, seconds=PATIENCE):
        self.received.append(self.socket.recv(seconds))
        news = json.loads(self.received[-1])
        self.history += news.pop("history", [])
        self.entries += news.pop("entries", [])
        self.view |= news

    def until(self, condition):
        while not (result := condition()):
            self.receive()
        return result

    def post(self, action, **body):
        body = {"phase": self.phase} | body
        return self.server.http.post(f"/api/seat/{action}", json=body, headers=self.headers)

    def act(self, action, **body):
        response = self.post(action, **body)
        assert response.is_success, response.text
        return response.json()

    def refusal(self, action, **body):
        response = self.post(action, **body)
        assert response.is_client_error, response.text
        return response.json()["error"]

    def record(self):
        return self.server.http.get("/api/seat/record", headers=self.headers)


def finish_phase(*clients):
    count = len(clients[0].history)
    for client in clients:
        client.act("ready", on=True)
    for client in clients:
        client.until(lambda client=client: len(client.history) > count)
