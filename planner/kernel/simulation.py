"""Playing a plan out in sampled worlds: adjudication, retreats and value (Def. 2)."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from planner.kernel.adjudicator import adjudicate, final_node, is_dislodged
from planner.kernel.jit import entry, inline, routine
from planner.kernel.layout import FREE, Battle, Floats, Genes, Scene
from planner.kernel.memo import Bits, Memo, mixed, recall, remember
from planner.kernel.value import Tally, Terrain, value_units

DROPPED = -1e30
NEVER_DROP = 1e9


class Simulator(NamedTuple):
    """All that one thread needs to simulate one movement phase."""

    scene: Scene
    battle: Battle
    terrain: Terrain
    tally: Tally
    orders: Genes
    powers: Genes
    nodes: Genes
    """The units that are left after the phase."""
    known: Memo
    """Shares, by the orders and by the position that led to them. Plans are tried again, and many
    changes of orders change no outcome."""
    share_bits: Bits
    outcomes: NDArray[np.int64]
    """One counter: the outcomes simulated so far, which is the unit of work."""

    @classmethod
    def of(cls, scene: Scene, terrain: Terrain, known: Memo) -> Simulator:
        orders, powers, nodes = np.zeros((3, len(scene.units) - 1), np.uint16)
        tally = Tally.for_terrain(terrain)
        return cls(
            scene,
            Battle.for_scene(scene),
            terrain,
            tally,
            orders,
            powers,
            nodes,
            known,
            tally.shares.view(np.uint32),
            np.zeros(1, np.int64),
        )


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
    def of(cls, worlds: Genes, weights: Floats) -> Race:
        pace, utilities = np.zeros((2, len(worlds)), np.float32)
        return cls(worlds, weights, pace, utilities, np.zeros_like(weights))


@inline
def _retreat(sim: Simulator, unit: int) -> int:
    """Where a dislodged unit would go, a foreign centre for choice; negative if nowhere."""
    scene, battle, terrain = sim.scene, sim.battle, sim.terrain
    own = scene.units[unit]
    attacker = battle.contests[own.province].leader
    choice = -1
    for index in range(terrain.geography.nodes[own.node].exit_count):
        node = terrain.geography.exits[own.node, index]
        province, centre = (
            terrain.geography.nodes[node].province,
            terrain.geography.nodes[node].centre,
        )
        resident = scene.occupants[province]
        vacant = resident == len(sim.orders) or battle.fates[resident].arrives
        barred = resident == attacker and not battle.fates[attacker].afloat
        if vacant and not barred and battle.contests[province].best == 0:
            if centre < len(terrain.owners) - 1 and terrain.owners[centre] != own.power:
                return int(node)
            choice = node if choice < 0 else choice
    return choice


@inline
def _play_out(sim: Simulator) -> tuple[int, np.uint64]:
    """Carry out `sim.orders`. Returns how many units are left, and a hash of their places."""
    scene, battle, orders = sim.scene, sim.battle, sim.orders
    adjudicate(scene, orders, battle)
    count, key = 0, np.uint64(1)
    for unit in range(len(orders)):
        node = final_node(scene, orders, battle, unit)
        if is_dislodged(scene, battle, unit):
            node = _retreat(sim, unit)
        sim.powers[count], sim.nodes[count] = scene.units[unit].power, node
        count += node >= 0
        key = mixed(key, node + 2)
    return count, key


@inline
def _simulate(sim: Simulator, plan: Genes, world: Genes) -> None:
    """Leaves the result in `sim.tally.shares`."""
    sim.outcomes[0] += 1
    orders_key = np.uint64(2**32)
    for unit in range(len(plan)):
        sim.orders[unit] = order = world[unit] if plan[unit] == FREE else plan[unit]
        orders_key = mixed(orders_key, order)
    if recall(sim.known, orders_key, sim.share_bits):
        return
    count, position_key = _play_out(sim)
    if not recall(sim.known, position_key, sim.share_bits):
        value_units(sim.terrain, sim.tally, sim.powers[:count], sim.nodes[:count])
        remember(sim.known, position_key, sim.share_bits)
    remember(sim.known, orders_key, sim.share_bits)


@routine
def utility(sim: Simulator, plan: Genes, race: Race, doubt: float) -> float:
    """The plan's mean utility; `DROPPED` once it is `doubt` standard errors off the pace."""
    count, shares = len(race.worlds), sim.tally.shares
    total = lead = squares = 0.0
    for power in range(len(race.shares)):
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
def set_pace(race: Race, slack: float) -> None:
    """Make the plan just tried, less `slack`, the one to keep up with."""
    for world in range(len(race.pace)):
        race.pace[world] = race.utilities[world] - slack


@entry
def play_out(sim: Simulator) -> int:
    """Carry out `sim.orders`. Returns how many of `sim.powers` and `sim.nodes` are left."""
    return _play_out(sim)[0]


@entry
def weigh_all(sim: Simulator, plans: Genes, race: Race, shares: Floats) -> None:
    """Write each power's mean share under each plan."""
    for index in range(len(plans)):
        utility(sim, plans[index], race, NEVER_DROP)
        for power in range(len(race.shares)):
            shares[index, power] = race.shares[power]
