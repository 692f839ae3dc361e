"""The bots of one game, as the server sees them: what they are told, and who is still thinking."""

import logging
import time
from collections import Counter
from dataclasses import replace

from bots.table.game import Game
from bots.table.setup import DEFAULT_PLAYER, Roster
from bots.table.worker import Deliver, Sit, Status
from bots.table.workers import Worker
from gbdi_agent.seat import Fluency, Input, Turn
from negotiation.dialect import EVERY_TERM

_LOG = logging.getLogger(__name__)


class Company:
    def __init__(self, game: Game, roster: Roster, worker: Worker) -> None:
        self._game, self._roster, self._worker = game, roster, worker
        self.is_seated = False
        self._told: Counter[str] = Counter()
        self._resting_after: dict[str, int | None] = {}

    def is_resting(self, power: str) -> bool:
        """It has dealt with all that it was told, and awaits nothing."""
        return self._resting_after.get(power) == self._told[power]

    def seat(self) -> None:
        """Start every bot from its stored memory."""
        game, previous = self._game, self._game.previous
        self.is_seated, self._told, self._resting_after = True, Counter(), {}
        for power in game.bots:
            holder, chair = game.setup.seats[power], game.chairs[power]
            if (label := holder.player) not in self._roster.labels:
                _LOG.warning("Game %d: no --player %s, so gbdi plays %s", game.number, label, power)
                label = DEFAULT_PLAYER
            factory = self._roster.factory(label)
            self._worker.ask(game.number, Sit(power, factory, holder.effort, chair.memory))
            # Stopped before it had learnt from the last phase, it goes through that phase's end.
            if previous and chair.memory_phase == str(previous.position.phase):
                now, talks = time.time(), previous.seen_by(power).talks
                self.deliver(power, Turn(previous.position, now, now, talks=talks))
        self.begin()
        fluencies = [Fluency(person, EVERY_TERM) for person in game.people]
        self._send([(power, each) for power in game.bots for each in fluencies])

    def begin(self) -> None:
        """Tell every bot of the current phase."""
        game, previous = self._game, self._game.previous
        turn = Turn(game.round.position, time.time(), game.progress.deadline)
        verdicts = []
        if previous:
            played = game.history[-1]
            orders, verdicts = previous.read(played["orders"]), previous.verdicts(played)
            turn = replace(turn, last_orders=orders, last_results=played["results"])
        inputs: list[tuple[str, Input]] = []
        for power in game.bots:
            own = [verdict for verdict in verdicts if power in verdict.agreement.parties]
            talks = game.round.seen_by(power).talks
            inputs.append((power, replace(turn, talks=talks, verdicts=own)))
        self._send(inputs)

    def deliver(self, power: str, item: Input, asker: str | None = None) -> None:
        self._send([(power, item)], asker)

    def note(self, status: Status) -> None:
        self._resting_after[status.power] = status.resting_after
        if status.phase:
            changes = {"memory": status.memory, "memory_phase": status.phase}
            self._game.update(status.power, votes_draw=status.wants_draw, **changes)

    def leave(self) -> None:
        self.is_seated = False
        self._worker.release(self._game.number)

    def _send(self, inputs: list[tuple[str, Input]], asker: str | None = None) -> None:
        if self.is_seated:
            self._told.update(power for power, _ in inputs)
            self._worker.ask(self._game.number, Deliver(inputs, asker))
