"""Playing a plan out in sampled worlds: adjudication, retreats and value (Def. 2)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.kernel.adjudicator import adjudicate, final_node, is_dislodged
from planner.kernel.jit import entry, inline, routine
from planner.kernel.layout import FREE, Battle, Floats, Genes, Scene
from planner.kernel.value import Tally, Terrain, clear, divide, place

DROPPED = -1e30
NEVER_DROP = 1e9


class Simulator(NamedTuple):
    """All that one thread needs to simulate one movement phase."""

    scene: Scene
    battle: Battle
    terrain: Terrain
    tally: Tally
    orders: Genes
    outcomes: NDArray[np.int64]
    """One counter: the outcomes simulated so far, which is the unit of work."""

    @classmethod
    def of(cls, scene: Scene, terrain: Terrain) -> "Simulator":
        orders = np.zeros(len(scene.units) - 1, np.uint16)
        tally = Tally.for_terrain(terrain)
        return cls(scene, Battle.for_scene(scene), terrain, tally, orders, np.zeros(1, np.int64))


class Race(NamedTuple):
    """The worlds in which a plan is tried, and the pace that it must keep in them."""

    worlds: Genes
    weights: Floats
    """Utility per unit of each power's share."""
    pace: Floats
    """The utility of the plan to beat, in each world."""
    utilities: Floats
    """Result: the plan's utility in each world."""
    shares: Floats
    """Result: each power's mean share."""

    @classmethod
    def of(cls, worlds: Genes, weights: Floats) -> "Race":
        pace, utilities = np.zeros((2, len(worlds)), np.float32)
        return cls(worlds, weights, pace, utilities, np.zeros_like(weights))


@inline
def _retreat(sim: Simulator, unit: int) -> int:
    """Where a dislodged unit would go, a foreign centre for choice; negative if nowhere."""
    scene, battle, terrain = sim.scene, sim.battle, sim.terrain
    own = scene.units[unit]
    attacker = battle.contests[own.province].leader
    choice = -1
    for index in range(terrain.nodes[own.node].exit_count):
        node = terrain.exits[own.node, index]
        province, centre = terrain.nodes[node].province, terrain.nodes[node].centre
        resident = scene.occupants[province]
        vacant = resident == len(sim.orders) or battle.fates[resident].arrives
        barred = resident == attacker and not battle.fates[attacker].afloat
        if vacant and not barred and battle.contests[province].best == 0:
            if centre < len(terrain.build_pull) and terrain.owners[centre] != own.power:
                return int(node)
            choice = node if choice < 0 else choice
    return choice


@inline
def _simulate(sim: Simulator, plan: Genes, world: Genes) -> None:
    scene, battle, orders = sim.scene, sim.battle, sim.orders
    for unit in range(len(orders)):
        orders[unit] = world[unit] if plan[unit] == FREE else plan[unit]
    adjudicate(scene, orders, battle)
    clear(sim.terrain, sim.tally)
    for unit in range(len(orders)):
        node = final_node(scene, orders, battle, unit)
        if is_dislodged(scene, battle, unit):
            node = _retreat(sim, unit)
        if node >= 0:
            place(sim.terrain, sim.tally, scene.units[unit].power, node)
    divide(sim.terrain, sim.tally)
    sim.outcomes[0] += 1


@routine
def utility(sim: Simulator, plan: Genes, race: Race, doubt: float) -> float:
    """The plan's mean utility; `DROPPED` once it is `doubt` standard errors off the pace."""
    count, shares = len(race.worlds), sim.tally.shares
    total = lead = squares = 0.0
    for power in range(len(shares)):
        race.shares[power] = 0
    for world in range(count):
        _simulate(sim, plan, race.worlds[world])
        result = 0.0
        for power in range(len(shares)):
            result += race.weights[power] * shares[power]
            race.shares[power] += shares[power] / count
        race.utilities[world] = result
        total += result
        lead += result - race.pace[world]
        squares += (result - race.pace[world]) ** 2
        if lead < -doubt * np.sqrt(squares):
            return DROPPED
    return total / count


@inline
def set_pace(race: Race) -> None:
    """Make the plan just tried the one to beat."""
    for world in range(len(race.pace)):
        race.pace[world] = race.utilities[world]


@entry
def weigh_all(sim: Simulator, plans: Genes, race: Race, shares: Floats) -> None:
    """Write each power's mean share under each plan."""
    for index in range(len(plans)):
        utility(sim, plans[index], race, NEVER_DROP)
        for power in range(len(race.shares)):
            shares[index, power] = race.shares[power]
