"""Practical reasoning: forecasts, searches, and keeps the seat's orders up to date."""

import random
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

from gbdi_agent.appraisal import Appraiser
from gbdi_agent.intentions import intended_orders
from gbdi_agent.mind import Blackboard, Mind, Plans
from gbdi_agent.seat import Seat, Turn
from gbdi_agent.settings import work_of
from gbdi_agent.testimony import forewarned
from gbdi_agent.tracer import Tracer
from negotiation import meaning
from planner.crew import ALONE, Crew
from planner.forecast import Forecast
from planner.orders import Order
from planner.outlook import Outlook
from planner.placement import choose_placements
from planner.search import Search
from planner.value import Evaluator

SLICE = 4000
"""Outcomes simulated in one step, which bounds how long news goes unnoticed."""
# The parts of a phase's time by which each stage stops, if its work has not run out first.
_FORECAST_BY, _PLAN_BY, _SILENT_PLAN_BY, _JOINT_PLAN_BY = 0.25, 0.45, 0.8, 0.7


class Reasoner:
    def __init__(self, seat: Seat, blackboard: Blackboard, rng: random.Random) -> None:
        self._seat, self._blackboard, self._rng = seat, blackboard, rng
        self._trace = Tracer(seat, blackboard)
        self._work = work_of(seat.effort)
        self._turn: Turn | None = None
        self._steps: Iterator[bool] = iter(())
        self._orders: tuple[Order, ...] = ()
        self.search: Search | None = None

    def step(self) -> float | None:
        mind = self._blackboard.mind
        if mind.turn is not self._turn:
            self._turn, self._steps = mind.turn, self._think(mind)
        return 0.0 if next(self._steps, False) else None

    def _think(self, mind: Mind) -> Iterator[bool]:
        """One phase's thinking. Yields after each step, with whether it did anything."""
        position = mind.turn.position
        if not position.phase.is_movement:
            bounds = meaning.constraints(mind.talks.agreements, position, mind.power)
            evaluator = Evaluator(position, mind.weights, mind.settings.value)
            orders = choose_placements(position, mind.power, evaluator, mind.regard, bounds)
            self._seat.submit(orders, position.phase)
        elif position.units[mind.power]:
            threads = mind.settings.search.threads if self._seat.effort == "strong" else 1
            with ThreadPoolExecutor(threads) as pool:
                yield from self._plan(mind, Crew(threads, pool.map) if threads > 1 else ALONE)

    def _plan(self, mind: Mind, crew: Crew) -> Iterator[bool]:
        position, settings = mind.turn.position, mind.settings
        forecaster = mind.forecaster(self._work, self._seed())
        while not forecaster.is_done and self._is_before(mind, _FORECAST_BY):
            forecaster.step(crew)
            yield True
        forecast = forecaster.forecast()
        outlook = _outlook(mind, forecast)
        self.search = search = Search(outlook, settings.search, self._seed(), crew=crew)
        by = _PLAN_BY if settings.negotiation.enabled else _SILENT_PLAN_BY
        for _ in self._evolve(mind, search, self._work - forecaster.outcomes, by):
            self._seat.submit(search.best.orders, position.phase)
            yield True
        self._trace.searched(mind, search)
        self._publish(mind, search, 0, decide=True)
        yield True
        if settings.negotiation.enabled:
            yield from self._serve_talks(mind, forecast, search)

    def _serve_talks(self, planned: Mind, forecast: Forecast, search: Search) -> Iterator[bool]:
        """Adapt to each change of stance, and evolve joint plans when the negotiator wants more."""
        settings, exchange = planned.settings.negotiation, 0
        joint_search: Iterator[bool] | None = None
        while (mind := self._blackboard.mind).turn is planned.turn:
            bidding = self._blackboard.bidding
            if mind.stance != planned.stance:
                planned = mind
                search.reconsider(_outlook(mind, forecast, asking=True))
                search.run(SLICE // 2, alone=True)
                self._publish(mind, search, exchange, decide=True)
            elif joint_search:
                if not next(joint_search, False):
                    joint_search, exchange = None, exchange + 1
                    self._publish(planned, search, exchange, decide=False)
            elif bidding.turn is mind.turn and bidding.wanted_exchange > exchange:
                outlook, work = _outlook(mind, forecast, asking=True), 0.0
                if outlook.partners:
                    search.reconsider(outlook)
                    work = self._work * settings.search_work / settings.exchanges
                joint_search = self._evolve(mind, search, round(work), _JOINT_PLAN_BY)
            else:
                yield False
                continue
            yield True

    def _evolve(self, mind: Mind, search: Search, work: int, by: float) -> Iterator[bool]:
        limit = search.outcomes + work
        while search.outcomes < limit and self._is_before(mind, by):
            if not search.run(min(SLICE, limit - search.outcomes)):
                return
            yield True

    def _publish(self, mind: Mind, search: Search, exchange: int, decide: bool) -> None:
        joint = tuple(plan for plan in search.population if plan.requests)
        solo = tuple(search.hall_of_fame)
        plans = Plans(mind.turn, mind.stance, exchange, search.outlook, solo, joint, self._orders)
        if decide:
            self._orders = tuple(intended_orders(mind, plans, search, Appraiser(self._rng)))
            self._seat.submit(self._orders, mind.turn.position.phase)
            plans = plans._replace(orders=self._orders)
        self._trace.planned(mind, plans)
        self._blackboard.plans = plans

    def _is_before(self, mind: Mind, part: float) -> bool:
        return mind.turn.time_spent(self._seat.now()) < part

    def _seed(self) -> int:
        return self._rng.getrandbits(63)


def _outlook(mind: Mind, forecast: Forecast, asking: bool = False) -> Outlook:
    return mind.outlook(forewarned(forecast, mind.stance.warnings), mind.talks.agreements, asking)
