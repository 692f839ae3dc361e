"""A quick best response, from which the forecast is built."""

from planner.kernel.dice import below
from planner.kernel.jit import entry
from planner.kernel.layout import Genes
from planner.kernel.simulation import NEVER_DROP, Race, Simulator, set_pace, utility
from planner.kernel.variation import Scope, copy, mend, mutate, same


@entry
def respond(
    sim: Simulator,
    scope: Scope,
    race: Race,
    units: Genes,
    plan: Genes,
    trial: Genes,
    work: int,
    doubt: float,
) -> None:
    """Climb from `plan` for about `work` outcomes."""
    limit = sim.outcomes[0] + work
    best = utility(sim, plan, race, NEVER_DROP)
    set_pace(race, 0.0)
    for _ in range(work):
        if sim.outcomes[0] >= limit:
            return
        copy(plan, trial)
        world = race.worlds[below(scope.dice, len(race.worlds))]
        mutate(sim.scene, scope, scope.power, trial, world, units[below(scope.dice, len(units))])
        mend(sim.scene, scope, trial, world)
        if same(trial, plan):
            continue
        result = utility(sim, trial, race, doubt)
        if result >= best:
            best = result
            copy(trial, plan)
            set_pace(race, 0.0)
