"""The movement adjudicator. It needs no recursion, because the rules can be applied in layers:

1. Supports are counted, less those cut over land.
2. Convoys are settled, and the armies that land cut theirs.
3. Attacks on units that stay, and head-to-head battles, depend on nothing else. They can dislodge
   a supporter or an opposing mover, which then stops counting.
4. Every other move arrives if its way is cleared. Assuming that it is, and passing each failure
   back along the chain of followers, leaves exactly the circular movements standing.

The hot loops combine conditions with `&` and `|`, as random orders defeat branch prediction.
"""

from planner.kernel.convoys import embark, settle_convoys
from planner.kernel.jit import entry, inline
from planner.kernel.layout import MOVE, SUPPORT, Battle, Flags, Genes, Scene
from planner.kernel.supports import count_supports, withdraw_support


@inline
def _read_orders(scene: Scene, orders: Genes, battle: Battle) -> tuple[int, int]:
    mover_count = supporter_count = 0
    for unit in range(len(orders)):
        row, fate = scene.rows[orders[unit]], battle.fates[unit]
        moving, supporting = row.kind == MOVE, row.kind == SUPPORT
        fate.aim, fate.moving, fate.supporting = row.aim, moving, supporting
        fate.strength = fate.force = 1
        fate.arrives = fate.via = fate.afloat = fate.in_doubt = fate.has_cut = False
        battle.movers[mover_count] = battle.supporters[supporter_count] = unit
        mover_count += moving
        supporter_count += supporting
    return mover_count, supporter_count


@inline
def _embark_armies(scene: Scene, orders: Genes, battle: Battle, movers: Genes) -> int:
    """Gather the armies that go by sea at the front of `movers`, and count them."""
    count = 0
    for index, mover in enumerate(movers):
        if scene.rows[orders[mover]].end_route and embark(scene, orders, battle, mover):
            movers[index], movers[count] = movers[count], mover
            count += 1
    return count


@inline
def _rank_contenders(battle: Battle, movers: Genes) -> None:
    for province in range(len(battle.contests)):
        contest = battle.contests[province]
        contest.leader = contest.best = contest.second = 0
    for mover in movers:
        fate = battle.fates[mover]
        contest, strength = battle.contests[fate.aim], fate.strength * fate.moving
        contest.leader = mover if strength > contest.best else contest.leader
        contest.second = max(contest.second, min(contest.best, strength))
        contest.best = max(contest.best, strength)


@inline
def _can_dislodge(scene: Scene, battle: Battle, attacker: int) -> bool:
    """The attacker beats its rivals and the defender, should the defender stay."""
    fate = battle.fates[attacker]
    defender = scene.occupants[fate.aim]
    hold = battle.fates[defender].strength if battle.fates[defender].aim == fate.aim else 1
    foreign = scene.units[defender].power != scene.units[attacker].power
    wins: bool = foreign & (fate.force > max(hold, battle.contests[fate.aim].second))
    return wins


@inline
def _fight(scene: Scene, orders: Genes, battle: Battle, movers: Genes) -> bool:
    """Decide each move as if those ahead of it all arrive. True if the strengths have changed."""
    upset = False
    for mover in movers:
        fate, origin = battle.fates[mover], scene.units[mover].province
        defender = scene.occupants[fate.aim]
        other = battle.fates[defender]
        fate.arrives = fate.moving & (fate.strength > battle.contests[fate.aim].second)
        head_on = other.moving & (other.aim == origin) & (not (fate.afloat | other.afloat))
        stays = (defender != len(orders)) & (not other.moving)
        if not fate.arrives & (stays | head_on):
            continue
        fate.arrives = _can_dislodge(scene, battle, mover)
        if head_on:
            fate.arrives &= fate.strength != other.strength and fate.force > other.force
            if fate.arrives:
                other.moving, upset = False, True
        elif fate.arrives and other.supporting:
            aimed_back = scene.rows[orders[defender]].focus == origin
            if aimed_back or not fate.via:
                withdraw_support(scene, orders, battle, defender)
                upset = True
    return upset


@inline
def _block_followers(scene: Scene, battle: Battle, movers: Genes) -> None:
    for mover in movers:
        blocked = mover
        while not battle.fates[blocked].arrives:
            contest = battle.contests[scene.units[blocked].province]
            blocked = contest.leader
            entering = (contest.best > 0) & battle.fates[blocked].arrives
            if not entering or _can_dislodge(scene, battle, blocked):
                break
            battle.fates[blocked].arrives = False


@inline
def adjudicate(scene: Scene, orders: Genes, battle: Battle) -> None:
    """Resolve one order per unit. `battle` then says who arrives and who is dislodged."""
    mover_count, supporter_count = _read_orders(scene, orders, battle)
    movers = battle.movers[:mover_count]
    sailing = _embark_armies(scene, orders, battle, movers)
    count_supports(scene, orders, battle, mover_count, supporter_count)
    if sailing:
        settle_convoys(scene, orders, battle, movers[:sailing])
    upset = True
    while upset:
        _rank_contenders(battle, movers)
        upset = _fight(scene, orders, battle, movers)
    _block_followers(scene, battle, movers)


@inline
def is_taken(battle: Battle, province: int) -> bool:
    """Some unit arrives in the province."""
    contest = battle.contests[province]
    taken: bool = (contest.best > 0) & battle.fates[contest.leader].arrives
    return taken


@inline
def is_dislodged(scene: Scene, battle: Battle, unit: int) -> bool:
    return (not battle.fates[unit].arrives) & is_taken(battle, scene.units[unit].province)


@inline
def final_node(scene: Scene, orders: Genes, battle: Battle, unit: int) -> int:
    moved, stayed = scene.rows[orders[unit]].node, scene.units[unit].node
    node: int = moved if battle.fates[unit].arrives else stayed
    return node


@entry
def adjudicate_all(
    scene: Scene, order_sets: Genes, battle: Battle, nodes: Genes, dislodged: Flags
) -> None:
    """For each set of orders, write where each unit ends up and whether it is dislodged."""
    for index in range(len(order_sets)):
        orders = order_sets[index]
        adjudicate(scene, orders, battle)
        for unit in range(len(orders)):
            nodes[index, unit] = final_node(scene, orders, battle, unit)
            dislodged[index, unit] = is_dislodged(scene, battle, unit)
