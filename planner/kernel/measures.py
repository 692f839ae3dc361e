"""The measures of plans and of sets of plans, from section 5 of the paper."""

from typing import NamedTuple

import numpy as np

from planner.kernel.jit import entry, inline
from planner.kernel.layout import FREE, Flags, Floats, Genes


@entry
def acceptance(gain: float, demand: float, spread: float) -> float:
    """P(commitment) of Def. 4: a partner signs when its own gain exceeds what it demands."""
    return float(1 / (1 + np.exp(min(30.0, (demand - gain) / spread))))


@entry
def execution_belief(unasked: float, accepts: float, trust: float) -> float:
    """Def. 4: the belief that a partner's orders are given, if we negotiate for them."""
    return unasked * (1 - accepts) + trust * accepts


@entry
def plan_value(gain: float, loss: float, accepts: float, trust: float) -> float:
    """Def. 1, against the best plan that needs nobody. A refusal costs nothing; a betrayal does."""
    signed = trust * gain - (1 - trust) * loss
    # A bad deal is no better for being unlikely to be accepted.
    return min(signed, accepts * signed)


@entry
def similarity(first: Genes, second: Genes) -> float:
    """Def. 5: the proportion of their basic plans that two plans share."""
    shared = total = 0
    for unit in range(len(first)):
        shared += (first[unit] == second[unit]) & (first[unit] != FREE)
        total += int(first[unit] != FREE) + int(second[unit] != FREE)
    return shared / (total - shared) if total else 1.0


@entry
def dispersion(plans: Genes) -> float:
    """Def. 6: one minus the mean similarity of all pairs."""
    total = 0.0
    for first in range(len(plans)):
        for second in range(first):
            total += similarity(plans[first], plans[second])
    return 1 - 2 * total / (len(plans) * (len(plans) - 1)) if len(plans) > 1 else 0.0


@entry
def popularity(plans: Genes, unit: int, order: int) -> float:
    """Def. 7: the proportion of the plans that give this order."""
    count = 0
    for index in range(len(plans)):
        count += plans[index, unit] == order
    return count / len(plans)


class Elitism(NamedTuple):
    own_units: Flags
    coherence: float
    diversity: float


@inline
def _coherence(plans: Genes, plan: Genes) -> float:
    """The mean popularity of a plan's orders."""
    total, size = 0.0, 1e-9
    for unit in range(len(plan)):
        if plan[unit] != FREE:
            total += popularity(plans, unit, plan[unit])
            size += 1
    return total / size


@inline
def _novelty(elite: Genes, plan: Genes, elitism: Elitism) -> float:
    """The dispersion that a plan adds, less its reliance on a request that is already popular."""
    likeness = reliance = 0.0
    for index in range(len(elite)):
        likeness += similarity(elite[index], plan) / len(elite)
    for unit in range(len(plan)):
        if plan[unit] != FREE and not elitism.own_units[unit]:
            reliance = max(reliance, popularity(elite, unit, plan[unit]))
    return 1 - likeness - reliance


@entry
def choose_elite(
    plans: Genes, merits: Floats, elitism: Elitism, elite: Genes, chosen: Genes
) -> None:
    """Fill `elite` and its indices `chosen`, one plan at a time. `merits` starts as the fitness."""
    for index in range(len(plans)):
        merits[index] += elitism.coherence * _coherence(plans, plans[index])
    for place in range(len(elite)):
        best = -1e30
        for index in range(len(plans)):
            if merits[index] + elitism.diversity <= best:
                continue
            novelty = _novelty(elite[:place], plans[index], elitism) if place else 0.0
            if merits[index] + elitism.diversity * novelty > best:
                best, chosen[place] = merits[index] + elitism.diversity * novelty, index
        merits[chosen[place]] = -1e35
        for unit in range(plans.shape[1]):
            elite[place, unit] = plans[chosen[place], unit]
