"""Convoys: which armies sail, which routes are disrupted, and how paradoxes end.

Where rule books differ, these are the engine's choices; `docs/adjudication.md` lists them.
"""

from planner.kernel.jit import inline, routine
from planner.kernel.layout import CONVOY, HOLD, MOVE, SUPPORT, Battle, Genes, Scene
from planner.kernel.supports import attack_cuts, withdraw_support


@inline
def is_manned(scene: Scene, orders: Genes, route: int) -> bool:
    """Every fleet of the route has its convoy order."""
    manned = True
    for link in scene.routes[route]:
        manned &= orders[scene.rows[link].unit] == link
    return manned


@inline
def _passes(scene: Scene, route: int, fleet: int) -> bool:
    passes = False
    for link in scene.routes[route]:
        passes |= scene.rows[link].unit == fleet
    return passes


@inline
def embark(scene: Scene, orders: Genes, battle: Battle, army: int) -> bool:
    """Put an army to sea if it has a manned route and means to use it."""
    row, fate = scene.rows[orders[army]], battle.fates[army]
    manned, intends = False, row.via or not row.by_land
    for route in range(row.first_route, row.end_route):
        battle.open_routes[route] = is_manned(scene, orders, route)
        manned |= battle.open_routes[route]
        for link in scene.routes[route]:
            fleet = scene.rows[link].unit
            if orders[fleet] == link and scene.units[fleet].power == scene.units[army].power:
                intends = True
    fate.afloat = manned and intends
    fate.via = fate.afloat and row.via
    fate.moving = fate.afloat or row.by_land
    afloat: bool = fate.afloat
    return afloat


@inline
def _leans_on(scene: Scene, orders: Genes, start: int, fleet: int, against: bool) -> bool:
    """A chain of supports and convoys from province `start` ends for, or against, `fleet`."""
    sea, unit = scene.units[fleet].province, scene.occupants[start]
    for _ in range(len(orders)):
        if unit == len(orders):
            break
        row = scene.rows[orders[unit]]
        if row.kind in (HOLD, MOVE):
            break
        if row.kind == SUPPORT and row.focus == sea and (row.target != fleet) == against:
            return True
        unit = scene.occupants[row.focus]
    return False


@routine
def _is_disrupted(scene: Scene, orders: Genes, battle: Battle, fleet: int, shore: int) -> bool:
    fates, sea = battle.fates, scene.units[fleet].province
    best, tied, foreign = fates[fleet].strength, 1, False
    for unit in range(len(orders)):
        if fates[unit].moving and fates[unit].aim == sea and fates[unit].strength >= best:
            if fates[unit].strength > best:
                best, tied, foreign = fates[unit].strength, 0, False
            tied += 1
            foreign |= scene.units[unit].power != scene.units[fleet].power
    if not foreign:
        return False
    if _leans_on(scene, orders, shore, fleet, False):
        return True
    if fates[fleet].strength == best:
        return False
    # A beleaguered fleet holds, unless the army's landing could tip the balance around it.
    resident = scene.occupants[shore]
    if tied == 1 or resident == len(orders):
        return tied == 1
    row = scene.rows[orders[resident]]
    return row.kind in (MOVE, SUPPORT) and row.focus == sea


@routine
def _close_routes(scene: Scene, orders: Genes, battle: Battle, army: int) -> bool:
    """Close the army's routes through disrupted fleets. True if that leaves it no way to land."""
    row, fate = scene.rows[orders[army]], battle.fates[army]
    stranded = False
    for fleet in range(len(orders)):
        convoy = scene.rows[orders[fleet]]
        if convoy.kind != CONVOY or convoy.target != army or convoy.focus != row.aim:
            continue
        carries = False
        for route in range(row.first_route, row.end_route):
            carries |= _passes(scene, route, fleet) and is_manned(scene, orders, route)
        if not carries or not _is_disrupted(scene, orders, battle, fleet, row.aim):
            continue
        fate.afloat = overlooked = False
        for route in range(row.first_route, row.end_route):
            if battle.open_routes[route]:
                # The engine overlooks the route after each one it closes, until its next pass.
                overlooked = not overlooked and _passes(scene, route, fleet)
                battle.open_routes[route] = not overlooked
                fate.afloat |= not overlooked
        walks = row.by_land and not row.via and not _leans_on(scene, orders, row.aim, fleet, True)
        stranded |= not (fate.afloat or walks)
    return stranded


@routine
def _land(scene: Scene, orders: Genes, battle: Battle, army: int) -> None:
    """Cut the support at the army's shore, unless it concerns a fleet that the army needs."""
    row, fate = scene.rows[orders[army]], battle.fates[army]
    fate.has_cut = True
    victim = scene.occupants[row.aim]
    if not battle.fates[victim].supporting or not attack_cuts(scene, orders, army, victim):
        return
    concerned = scene.occupants[scene.rows[orders[victim]].focus]
    independent = not fate.afloat
    for route in range(row.first_route, row.end_route):
        independent |= battle.open_routes[route] and not _passes(scene, route, concerned)
    if independent:
        withdraw_support(scene, orders, battle, victim)


@routine
def settle_convoys(scene: Scene, orders: Genes, battle: Battle, armies: Genes) -> None:
    """Land the armies whose convoy is safe, since their attacks may save others; then the rest."""
    fates = battle.fates
    landed = True
    while landed:
        landed = False
        for army in armies:
            if _close_routes(scene, orders, battle, army):
                fates[army].in_doubt = True
        for army in armies:
            if not (fates[army].in_doubt or fates[army].has_cut):
                _land(scene, orders, battle, army)
                landed = True
        if landed:
            continue
        for army in armies:
            fates[army].moving = not _close_routes(scene, orders, battle, army)
        for army in armies:
            if fates[army].moving and fates[army].in_doubt and not fates[army].has_cut:
                fates[army].in_doubt = False
                _land(scene, orders, battle, army)
                landed = True
    for army in armies:
        fates[army].moving &= not fates[army].in_doubt
