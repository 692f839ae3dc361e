"""The table under load: `python -m tests.table.load`. It prints figures and asserts none.

Ten games of six agents at quick effort start at once, with two-minute deadlines. Each has one
person, who gives an order twice a second and makes a bot an offer every five seconds. Half of the
people press Ready after 20 seconds of a movement phase; the others let the deadline come.
"""

import argparse
import random
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from negotiation.english.writing import POINTS
from negotiation.messages import Reason
from tests.table.harness import POWERS, Server

CLICK_SECONDS, OFFER_SECONDS, READY_SECONDS = 0.5, 5.0, 20.0


class Visitor:
    def __init__(self, server, number):
        self.power, self.is_prompt = POWERS[number % len(POWERS)], number % 2 == 0
        (self.client,) = server.seats("gbdi", **{self.power: "person"}, phase_seconds=120)
        self.rng = random.Random(number)
        self.clicks, self.answers = [], []
        self.brushed_off = 0
        self._asked = {}

    def play(self, seconds):
        client, end = self.client, time.monotonic() + seconds
        phase = began = next_offer = None
        while (now := time.monotonic()) < end and "ending" not in client.view["board"]:
            if client.phase != phase:
                phase, began, self._asked = client.phase, now, {}
                next_offer = now + self.rng.uniform(0, OFFER_SECONDS)
            moves = phase.endswith("M")
            if self.power not in client.view["standing"]["ready"]:
                self._click()
                if not moves or (self.is_prompt and now - began > READY_SECONDS):
                    client.post("ready", on=True, phase=phase)
                elif now > next_offer:
                    next_offer = now + OFFER_SECONDS
                    self._offer()
            with suppress(TimeoutError):
                while (left := now + CLICK_SECONDS - time.monotonic()) > 0:
                    self._receive(left)

    def _receive(self, *seconds):
        known = len(self.client.entries)
        self.client.receive(*seconds)
        for entry in self.client.entries[known:]:
            if entry["kind"] in ("accept", "reject") and entry["sender"] in self._asked:
                self.answers.append(time.monotonic() - self._asked.pop(entry["sender"]))
                is_early = self.client.view["standing"]["deadline"] - time.time() > 30
                self.brushed_off += is_early and POINTS[Reason.LATE] in entry["text"]

    def _click(self):
        """Timed from the request until the page would have drawn the order."""
        client, phase = self.client, self.client.phase
        fresh = sorted(set(client.view["board"]["legal"][self.power]) - set(client.own["orders"]))
        order, start = self.rng.choice(fresh or [""]), time.monotonic()
        response = client.post("orders", text=order)
        if order and response.is_success and not response.json()["refused"]:
            while order not in client.own["orders"] and client.phase == phase:
                self._receive()
            self.clicks.append(time.monotonic() - start)

    def _offer(self):
        """One order of the bot's, which it has to weigh."""
        legal = self.client.view["board"]["legal"]
        free = [p for p in POWERS if legal[p] and p != self.power and p not in self._asked]
        if free:
            bot, start = self.rng.choice(free), time.monotonic()
            term = {"kind": "order", "powers": [bot], "order": self.rng.choice(legal[bot])}
            if self.client.post("offer", to=bot, terms=[term]).is_success:
                self._asked[bot] = start


def describe(name, seconds):
    median, most, worst = 1000 * np.percentile(seconds, [50, 95, 100])
    return f"{len(seconds)} {name}: median {median:.0f} ms, 95% {most:.0f} ms, worst {worst:.0f} ms"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=10)
    parser.add_argument("--seconds", type=float, default=380)
    options = parser.parse_args()
    with TemporaryDirectory() as folder, Server(Path(folder), workers=2) as server:
        time.sleep(10)  # The workers load the kernel.
        visitors = [Visitor(server, number) for number in range(options.games)]
        with ThreadPoolExecutor(len(visitors)) as pool:
            list(pool.map(lambda visitor: visitor.play(options.seconds), visitors))
        print(describe("clicks", [each for visitor in visitors for each in visitor.clicks]))
        print(describe("answers", [each for visitor in visitors for each in visitor.answers]))
        phases = sum(len(visitor.client.history) for visitor in visitors)
        print(f"{sum(visitor.brushed_off for visitor in visitors)} early answers were 'too late'")
        print(f"{phases} phases, {server.log.count('missed deadline')} missed deadlines")
        print(*server.log.splitlines()[2:], sep="\n")


if __name__ == "__main__":
    main()
