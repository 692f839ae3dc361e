"""Scoring batches of plans under one outlook."""

import numpy as np

from planner.kernel.generation import PARTNER, SCORE, Judge, score_all
from planner.kernel.layout import FREE, Genes, Records
from planner.kernel.simulation import DROPPED, NEVER_DROP, Race, Simulator
from planner.outlook import Outlook
from planner.settings import SearchSettings


class Scorer:
    """It remembers the best plan that it has scored, as the pace for the next ones."""

    def __init__(self, sim: Simulator, outlook: Outlook, settings: SearchSettings) -> None:
        self._sim, self._race = sim, Race.of(outlook.worlds, outlook.weights)
        table = outlook.forecast.table
        powers = table.position.board.powers
        partners = np.ones(len(powers), PARTNER)
        no_plan = np.full((1, len(table.units)), FREE, np.uint16)
        if outlook.partners:
            shares = outlook.shares(sim, no_plan, outlook.worlds)[0]
            for name, appetite in outlook.partners.items():
                index, trust = powers.index(name), outlook.trust.get(name, 1.0)
                feelings = outlook.goodwill(name), outlook.sympathy.get(name, 0.0)
                worth = outlook.centre_worth[index]
                partners[index] = trust, *appetite, shares[index], worth, *feelings
        self._judge = Judge(
            outlook.index,
            partners,
            np.array([DROPPED], np.float32),
            settings.doubt,
            settings.slack,
            outlook.confidence_weight,
            settings.size_cost,
            no_plan[0],
        )

    @property
    def baseline(self) -> float:
        """The utility of the best plan that needs nobody."""
        return float(self._judge.baseline[0])

    def score(self, plans: Genes, may_drop: bool = True) -> Records:
        scores = np.empty(len(plans), SCORE)
        judge = self._judge if may_drop else self._judge._replace(doubt=NEVER_DROP)
        score_all(self._sim, plans, self._race, judge, scores)
        return scores
