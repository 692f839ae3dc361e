"""One generation of the genetic search: a batch of children bred, and a batch of plans scored."""

from typing import NamedTuple

import numpy as np

from planner.kernel.dice import below, chance
from planner.kernel.jit import entry, inline, routine
from planner.kernel.layout import FREE, Flags, Floats, Genes, Records, Scene, record
from planner.kernel.measures import acceptance, execution_belief, plan_value
from planner.kernel.simulation import DROPPED, NEVER_DROP, Race, Simulator, set_pace, utility
from planner.kernel.variation import TRIES, Scope, copy, cross, mend, mutate, same

NEW_PARTNER_RATE = 0.05
SECOND_MUTATION_RATE = 0.25

SCORE = record(
    utility=np.float64,
    value=np.float64,
    confidence=np.float64,
    fitness=np.float64,
    requests=np.int64,
)
PARTNER = record(
    trust=np.float32,
    demand=np.float32,  # the gain, in its own centres, at which it signs half of the time
    spread=np.float32,
    baseline=np.float32,  # its share with no deal
    centre_worth=np.float32,
    goodwill=np.float32,  # what the planning power makes of a centre that the partner gains
    sympathy=np.float32,  # and the reverse
)


class Breeding(NamedTuple):
    partners: Genes
    """The powers that plans may ask for help; just the planning power if there are none."""
    fronts: Genes
    """For each of those, the units from which a mutation may start."""
    front_sizes: Genes
    contacts: Flags
    crossover: float
    mutation: float


class Judge(NamedTuple):
    """How utilities become values, and values fitness."""

    power: int
    partners: Records
    baseline: Floats
    """One number: the utility of the best plan that needs nobody."""
    doubt: float
    slack: float
    confidence_weight: float
    size_cost: float
    own_part: Genes


@inline
def _choose_partner(scene: Scene, scope: Scope, breeding: Breeding, plan: Genes) -> int:
    """Mostly stay with a partner that the plan already has."""
    partner: int = breeding.partners[below(scope.dice, len(breeding.partners))]
    if not chance(scope.dice, NEW_PARTNER_RATE):
        for unit in range(len(plan)):
            power = scene.units[unit].power
            if plan[unit] != FREE and power != scope.power and breeding.front_sizes[power]:
                partner = power
    return partner


@entry
def breed(
    scene: Scene, scope: Scope, breeding: Breeding, parents: Genes, worlds: Genes, children: Genes
) -> int:
    """Write new plans, each different from its parent, into `children`. Returns how many."""
    dice, count = scope.dice, 0
    for _ in range(TRIES * len(children)):
        child, parent = children[count], parents[below(dice, len(parents))]
        world = worlds[below(dice, len(worlds))]
        copy(parent, child)
        if chance(dice, breeding.crossover):
            cross(breeding.contacts, dice, child, parents[below(dice, len(parents))])
        if chance(dice, breeding.mutation):
            partner = _choose_partner(scene, scope, breeding, child)
            for _ in range(1 + chance(dice, SECOND_MUTATION_RATE)):
                unit = breeding.fronts[partner, below(dice, breeding.front_sizes[partner])]
                mutate(scene, scope, partner, child, world, unit)
        mend(scene, scope, child, world)
        fresh = not same(child, parent)
        for sibling in range(count):
            fresh = fresh and not same(child, children[sibling])
        count += fresh
        if count == len(children):
            break
    return count


@inline
def _requests(scene: Scene, plan: Genes, power: int) -> int:
    count = 0
    for unit in range(len(plan)):
        count += (plan[unit] != FREE) & (scene.units[unit].power == power)
    return count


@inline
def _given_unasked(scene: Scene, plan: Genes, worlds: Genes, power: int) -> float:
    """The proportion of worlds in which the power gives all its orders of the plan anyway."""
    count = 0
    for world in range(len(worlds)):
        given = True
        for unit in range(len(plan)):
            if plan[unit] != FREE and scene.units[unit].power == power:
                given &= worlds[world, unit] == plan[unit]
        count += given
    return count / len(worlds)


@routine
def _score_joint(sim: Simulator, plan: Genes, race: Race, judge: Judge, score: Records) -> None:
    """Defs. 1 and 3, for the plan just simulated. A partner's orders stand or fall together."""
    scene, accepts, trust = sim.scene, 1.0, 1.0
    baseline = float(judge.baseline[0])
    gain, loss = score.utility - baseline, 0.0
    for power in range(len(judge.partners)):
        if power != judge.power and _requests(scene, plan, power):
            partner = judge.partners[power]
            own = (race.shares[power] - partner.baseline) / partner.centre_worth
            # `gain` includes goodwill towards the partner, which must not be counted twice.
            its_gain = own + partner.sympathy * (gain - partner.goodwill * own)
            signs = acceptance(float(its_gain), float(partner.demand), float(partner.spread))
            unasked = _given_unasked(scene, plan, race.worlds, power)
            score.confidence *= execution_belief(unasked, signs, float(partner.trust))
            accepts, trust = accepts * signs, trust * partner.trust
    if gain * accepts > judge.size_cost:
        for unit in range(len(plan)):
            judge.own_part[unit] = plan[unit] if scene.units[unit].power == judge.power else FREE
        loss = baseline - utility(sim, judge.own_part, race, NEVER_DROP)
    score.value = baseline + plan_value(gain, loss, accepts, trust)


@entry
def score_all(sim: Simulator, plans: Genes, race: Race, judge: Judge, scores: Records) -> None:
    """Score a batch of plans. Those that fell behind the best get a fitness of `DROPPED`."""
    for index in range(len(plans)):
        plan, score = plans[index], scores[index]
        score.fitness = score.value = score.utility = utility(sim, plan, race, judge.doubt)
        if score.utility == DROPPED:
            continue
        score.confidence, score.requests = 1.0, 0
        for power in range(len(judge.partners)):
            score.requests += _requests(sim.scene, plan, power) * (power != judge.power)
        if score.requests:
            _score_joint(sim, plan, race, judge, score)
        elif score.utility > judge.baseline[0]:
            judge.baseline[0] = score.utility
            set_pace(race, judge.slack)
        unsure = judge.confidence_weight * (1 - score.confidence)
        score.fitness = score.value - unsure - judge.size_cost * score.requests
