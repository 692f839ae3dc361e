"""What a set of commitments is worth: the criteria of Def. 8, over plans that fit them."""

import random
from collections.abc import Sequence
from math import prod

import numpy as np

from gbdi_agent.mind import Mind, Plans
from negotiation.meaning import Agreement
from negotiation.satisfaction import Criteria, owa
from planner.outlook import Outlook
from planner.plans import Plan, stack
from planner.search import Search

_ADAPTATION_WORLDS = 24
"""Outcomes spent on adapting the plans to a deal, for each world of the search."""
_ADAPTATION_OFFSPRING = 40


class Appraiser:
    """Values changes to the commitments, and counts the work that takes."""

    def __init__(self, rng: random.Random) -> None:
        self._rng = rng
        self.outcomes = 0

    def adapt(
        self,
        mind: Mind,
        plans: Plans,
        outlook: Outlook,
        hint: Plan | None = None,
        thorough: bool = False,
    ) -> Search:
        """Put the best plans under other constraints, and briefly optimise the units affected."""
        table = outlook.forecast.table
        changed = table.scene.rows["unit"][outlook.allowed != plans.outlook.allowed]
        settings = mind.settings.search.model_copy(update={"offspring": _ADAPTATION_OFFSPRING})
        start = stack([hint, *plans.solo[:3]] if hint else plans.solo[:4])
        focus = np.asarray(table.contacts[changed].any(axis=0) | thorough)
        search = Search(outlook, settings, self._rng.getrandbits(63), start, focus)
        search.run(_ADAPTATION_WORLDS * len(outlook.worlds) * (2 if thorough else 1))
        return search

    def criteria(
        self,
        mind: Mind,
        plans: Plans,
        outlook: Outlook,
        agreements: Sequence[Agreement],
        hint: Plan | None,
    ) -> Criteria:
        """This phase's utility, confidence and independence, with `agreements` in force."""
        search = self.adapt(mind, plans, outlook, hint)
        utilities = [utility for _, utility in search.finalists(3)]
        self.outcomes += search.outcomes
        partners = {party for each in agreements for party in each.parties} - {mind.power}
        every = (*plans.solo, *plans.joint)
        return Criteria(
            owa(utilities, mind.settings.negotiation.optimism),
            prod(mind.beliefs[partner].trust for partner in sorted(partners)),
            sum(plan.fits(outlook.allowed) for plan in every) / len(every),
        )
