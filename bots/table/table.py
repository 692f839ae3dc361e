"""One game in play: its orders, its clock, and when each phase and the game itself end."""

import asyncio
import re
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from bots.table.company import Company
from bots.table.game import Ending, Game
from bots.table.limits import Allowance
from bots.table.press import Press
from bots.table.rounds import Round
from bots.table.setup import Roster
from bots.table.worker import Report, Status
from bots.table.workers import Worker
from gbdi_agent.seat import Fault, Noted, Said, Submitted, Trouble
from planner.errors import InputError
from planner.reading import read_orders

RESUME_SECONDS = 120.0
"""The least time left when a stopped server resumes a phase, or a whole phase if that is less."""
BOT_SECONDS = 600.0
"""How long bots may keep people waiting, where no deadline comes sooner."""


class Table:
    """All of it runs on the event loop, so each change is whole before the next begins."""

    def __init__(self, game: Game, roster: Roster, worker: Worker) -> None:
        self.game = game
        self.company = Company(game, roster, worker)
        self.press = Press(game, self.company)
        self.allowances = {person: Allowance() for person in game.people}
        self.watchers: dict[asyncio.Event, str] = {}
        """Each open page's person, by the event that tells it of a change."""
        self.is_closed = False
        self._timer: asyncio.TimerHandle | None = None
        self._people_ready_at: float | None = None
        if not game.progress.ending:
            worker.tenants[game.number] = self
            self.reseat()

    @contextmanager
    def changing(self) -> Iterator[None]:
        """Commit a change with all that follows from it, and tell the pages."""
        with self.game.store.transaction():
            yield
            if not self.game.progress.ending:
                self._move_on()
        self._set_timer()
        self._stir_watchers()

    @contextmanager
    def acting(self, phase: str) -> Iterator[None]:
        """As `changing`, for a person who was looking at `phase`."""
        if self.game.progress.ending:
            raise InputError("the game is over")
        if phase != self.game.progress.phase:
            raise InputError(
                f"that was meant for {phase}, and it is now {self.game.progress.phase}"
            )
        with self.changing():
            yield

    def arrive(self, person: str) -> None:
        with self.changing():
            self.game.update(person, has_arrived=True)

    def order(self, person: str, text: str, cancelled: Sequence[str]) -> dict[str, str]:
        """Give the orders in `text` in place of their units' last ones, and cancel some provinces'.

        Returns each line that was not taken, with the reason.
        """
        game, position = self.game, self.game.round.position
        orders = {o.province: o for o in game.orders_of(person) if o.province not in cancelled}
        most, refused = abs(position.surplus(person)), {}
        for line in filter(None, map(str.strip, re.split(r"[\n;,]", text))):
            read, errors = read_orders(position, person, [line])
            merged = orders | {order.province: order for order in read}
            if errors:
                refused[line] = str(errors[0])
            elif position.phase.is_adjustment and len(merged) > most:
                refused[line] = f"you have only {most} to order this winter; clear another first"
            else:
                orders = merged
        game.update(person, orders=list(map(str, orders.values())))
        return refused

    def take(self, report: Report) -> None:
        if isinstance(report, Noted):
            # No page shows it, so none is told.
            with self.game.store.transaction():
                self.game.add_note(report)
            return
        with self.changing():
            if isinstance(report, Status):
                self.company.note(report)
            elif isinstance(report, Said):
                self.press.hear(report)
            elif isinstance(report, Fault):
                self.game.report(*report)
            elif isinstance(report, Submitted) and report.phase == self.game.round.position.phase:
                self.game.update(report.power, orders=list(report.orders))

    def reseat(self) -> None:
        """Take the game up after the server, or its bots' process, has been away."""
        game, seconds = self.game, self.game.setup.phase_seconds
        self.company.is_seated, self._people_ready_at = False, None
        with self.changing():
            if game.progress.deadline and seconds:
                soonest = time.time() + min(seconds, RESUME_SECONDS)
                game.update_progress(deadline=max(game.progress.deadline, soonest))
            self.press.withdraw_bots_offers()

    def close(self) -> None:
        self.is_closed = True
        self.company.leave()
        self._set_timer()
        self._stir_watchers()

    def _move_on(self) -> None:
        game = self.game
        if not game.progress.has_started:
            # The clock waits for everyone to open their link.
            absent = any(not game.chairs[person].has_arrived for person in game.people)
            if absent and game.setup.phase_seconds:
                return
            self._start_clock()
        if not self.company.is_seated:
            self.company.seat()
        while not game.progress.ending:
            if game.are_people_ready:
                self._people_ready_at = self._people_ready_at or time.time()
            else:
                self._people_ready_at = None
            self.press.close_unanswered()
            if self._is_drawn():
                self._end(Ending(cause="draw", winner=None, state=game.round.state))
            elif self._is_phase_over():
                self._play()
            else:
                return

    def _is_drawn(self) -> bool:
        alive = filter(self.game.round.position.is_alive, self.game.chairs)
        return all(self.game.chairs[power].votes_draw for power in alive)

    def _is_phase_over(self) -> bool:
        if (due := self._due()) and time.time() >= due:
            return True
        return self.game.are_people_ready and all(map(self.company.is_resting, self.game.bots))

    def _due(self) -> float | None:
        patience = self._people_ready_at and self._people_ready_at + BOT_SECONDS
        return min(filter(None, (self.game.progress.deadline, patience)), default=None)

    def _play(self) -> None:
        game, current = self.game, self.game.round
        self._check_bots()
        outcome = current.play({power: chair.orders or () for power, chair in game.chairs.items()})
        verdicts = current.verdicts(outcome.played)
        self.press.announce(verdicts)
        game.add_played(outcome.played)
        if outcome.winner:
            self._end(Ending(cause="solo", winner=outcome.winner, state=outcome.state))
        elif not outcome.position or outcome.position.phase.year > (game.setup.until or 0):
            self._end(Ending(cause="last year", winner=None, state=outcome.state))
        else:
            game.begin(Round(outcome.state, current.talks.advance(outcome.position, verdicts)))
            self._start_clock()
            self.company.begin()

    def _check_bots(self) -> None:
        game = self.game
        awaiting = {proposal.message.sender for proposal in game.round.talks.open}
        for power in filter(game.owes_orders, game.bots):
            orders = game.chairs[power].orders
            if orders is None:
                game.report(power, Trouble.MISSED_DEADLINE, "no orders came")
            elif not self.company.is_resting(power) and power not in awaiting:
                game.report(power, Trouble.MISSED_DEADLINE, "it was still thinking")
            for error in read_orders(game.round.position, power, orders or ())[1]:
                game.report(power, Trouble.ILLEGAL_ORDER, str(error))

    def _start_clock(self) -> None:
        seconds, self._people_ready_at = self.game.setup.phase_seconds, None
        self.game.update_progress(has_started=True, deadline=seconds and time.time() + seconds)

    def _end(self, ending: Ending) -> None:
        self.game.update_progress(ending=ending, deadline=None)
        self._people_ready_at = None
        self.company.leave()

    def _set_timer(self) -> None:
        if self._timer:
            self._timer.cancel()
        if not self.is_closed and (due := self._due()):
            self._timer = asyncio.get_running_loop().call_later(due - time.time(), self._tick)

    def _tick(self) -> None:
        with self.changing():
            pass

    def _stir_watchers(self) -> None:
        for changed in self.watchers:
            changed.set()
