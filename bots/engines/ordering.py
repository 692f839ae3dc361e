"""One phase's orders: the player's latest, and what the server is known to hold."""

import time
from collections.abc import Callable, Collection, Iterable, Sequence

from bots.engines.engine import Engine, Orders, Slate
from gbdi_agent.seat import Trouble, Turn
from planner.errors import InputError
from planner.orders import Order
from planner.reading import read_orders


class Ordering:
    def __init__(self, engine: Engine, turn: Turn, report: Callable[[Trouble, str], None]) -> None:
        self._engine, self._turn, self._report = engine, turn, report
        self._latest: tuple[Order, ...] | None = None
        self._mistakes: Sequence[InputError] = ()
        self._sent: tuple[Order, ...] | None = None
        self._confirmed: Slate | None = None
        self._next_draft = 0.0
        self._is_over = False
        self.has_ordered = False
        """The server has confirmed some orders for the phase."""

    @property
    def is_ready(self) -> bool:
        """As far as the server knows."""
        return bool(self._confirmed and self._confirmed.is_ready)

    def take(self, texts: Iterable[str]) -> None:
        orders, self._mistakes = read_orders(self._turn.position, self._engine.power, texts)
        self._latest = tuple(orders)

    def distrust_server(self) -> None:
        self._confirmed = None

    def until_due(self, is_ready: bool) -> float | None:
        """Seconds until the server should hear from the seat, if it has anything new to hear.

        A seat that is ready stays so while it reads press, until its orders change.
        """
        confirmed = self._confirmed
        if self._latest is None or self._is_over:
            return None
        if confirmed and confirmed.orders == self._latest and confirmed.is_ready >= is_ready:
            return None
        is_draft = confirmed and not is_ready and not confirmed.is_ready
        return max(0.0, self._next_draft - time.monotonic()) if is_draft else 0.0

    async def submit(self, is_ready: bool, promised: Collection[Order]) -> None:
        slate = Slate(self._turn.position, self._latest or (), is_ready, promised)
        mistakes, is_new = self._mistakes, slate.orders != self._sent or not self.has_ordered
        self._sent = slate.orders
        complaints = await self._engine.submit(slate)
        if complaints is None:
            self._confirmed, self._is_over = None, True
            return
        for problem in (*mistakes, *complaints) if is_new else ():
            self._report(Trouble.ILLEGAL_ORDER, str(problem))
        self._confirmed, self.has_ordered = slate, True
        due, deadline = time.monotonic() + self._engine.pace, self._turn.deadline
        self._next_draft = due if deadline is None else min(due, deadline)

    def completed(self, orders: Orders) -> Orders:
        """Where the server does not show the seat its own orders, they are those last sent."""
        phase = self._turn.position.phase
        own = {} if self._sent is None else {self._engine.power: list(map(str, self._sent))}
        return {**orders, phase: {**own, **orders.get(phase, {})}}

    def check(self, played: Iterable[Order]) -> None:
        """Only what was played shows orders that a server dropped, or took without a word."""
        shown = {order._replace(via=False) for order in played}
        lost = [order for order in self._sent or () if order._replace(via=False) not in shown]
        owed = self._turn.position.legal_orders[self._engine.power]
        if self._confirmed:
            for order in (order for order in lost if order.destination):
                self._report(Trouble.ILLEGAL_ORDER, f"{order} was not played")
        elif owed and not self.has_ordered and (lost or self._sent is None):
            self._report(Trouble.MISSED_DEADLINE, "no orders were confirmed")
