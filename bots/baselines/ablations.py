"""The agent with its genetic search replaced, to measure what that search is worth."""

from abc import ABC, abstractmethod

import numpy as np

from gbdi_agent.agent import SILENT, Agent
from gbdi_agent.seat import Activity, Seat, Turn
from gbdi_agent.settings import work_of
from planner.forecast import Forecaster
from planner.kernel.dice import new_dice
from planner.kernel.layout import Genes
from planner.kernel.response import respond
from planner.kernel.simulation import Race
from planner.kernel.variation import Scope
from planner.outlook import Outlook


class _Ablated(Agent, ABC):
    """It has the beliefs of `silent`, and the same retreats and adjustments."""

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat, SILENT)

    def activities(self) -> tuple[Activity]:
        return (
            lambda: None if self.seat.turn.position.phase.is_movement else self.reasoner.step(),
        )

    def observe(self, turn: Turn) -> None:
        super().observe(turn)
        position, mind = turn.position, self.blackboard.mind
        if position.phase.is_movement and position.units[mind.power]:
            forecaster = mind.forecaster(work_of(self.seat.effort), self.seat.rng.getrandbits(63))
            genes = self._choose(forecaster)[position.table.units_of(mind.power)]
            self.seat.submit(position.table.decode(genes))

    @abstractmethod
    def _choose(self, forecaster: Forecaster) -> Genes: ...


class PriorPlayer(_Ablated):
    """Plays a plan drawn from the order prior, with no search."""

    def _choose(self, forecaster: Forecaster) -> Genes:
        return forecaster.latest


class ClimbingPlayer(_Ablated):
    """A hill-climb with the same forecast, worlds, mutation, early dropping and work."""

    def _choose(self, forecaster: Forecaster) -> Genes:
        forecast, power = forecaster.finish().forecast(), self.seat.power
        outlook, units = Outlook(forecast, power), forecast.table.units_of(power)
        plan = forecast.table.encode(forecast.table.decode(forecaster.latest[units]))
        dice = new_dice(self.seat.rng.getrandbits(63))
        scope = Scope(outlook.index, outlook.allowed, forecast.odds, dice)
        race, work = Race.of(forecast.worlds, outlook.weights), work_of(self.seat.effort)
        trial, left = np.empty_like(plan), work - forecaster.outcomes
        respond(forecast.simulator(), scope, race, units, plan, trial, left, SILENT.search.doubt)
        return plan
