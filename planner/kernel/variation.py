"""Mutation, crossover and repair. Each leaves a plan feasible, and its orders consistent.

A mutation changes a whole manoeuvre: a move with its convoy, its supports and the units that must
make way. Changing single orders would rarely find a supported attack.
"""

from typing import NamedTuple

from planner.kernel.dice import Dice, below, chance, uniform
from planner.kernel.jit import entry, inline, routine
from planner.kernel.layout import CONVOY, FREE, MOVE, SUPPORT, Flags, Floats, Genes, Scene

SUPPORT_RATE = 0.25
FOREIGN_SUPPORT_RATE = 0.3
"""How often a support may back a unit outside the plan, on the strength of a forecast."""
RELEASE_RATE = 0.25
"""How often a mutation of a partner's unit drops the request instead."""
COOPERATION_RATE = 0.85
"""How often a unit in the way yields. The rest keeps self-bounces within reach."""
MAX_CHAIN = 4
TRIES = 8


class Scope(NamedTuple):
    """What a plan may say."""

    power: int
    allowed: Flags
    odds: Floats
    """For each row of the order table: whether it may be given, and how readily it is drawn."""
    dice: Dice


@inline
def _is_own(scene: Scene, scope: Scope, unit: int) -> bool:
    own: bool = scene.units[unit].power == scope.power
    return own


@inline
def _may_give(scene: Scene, scope: Scope, partner: int, order: int) -> bool:
    power = scene.units[scene.rows[order].unit].power
    may: bool = scope.allowed[order] and (power == scope.power or power == partner)
    return may


@inline
def _expected(plan: Genes, world: Genes, unit: int) -> int:
    order: int = world[unit] if plan[unit] == FREE else plan[unit]
    return order


@inline
def _draw(scope: Scope, first: int, end: int) -> int:
    """One of a range of rows, by their odds."""
    total = 0.0
    for order in range(first, end):
        total += scope.odds[order]
    total *= uniform(scope.dice)
    for order in range(first, end - 1):
        total -= scope.odds[order]
        if total < 0:
            return order
    return end - 1


@routine
def _lend_support(scene: Scene, scope: Scope, plan: Genes, world: Genes, unit: int) -> bool:
    """Have the unit back any order that the plan, or now and then the world, really gives."""
    own, found = scene.units[unit], 0.0
    outsiders = chance(scope.dice, FOREIGN_SUPPORT_RATE)
    for order in range(own.first_order + own.move_count + 1, own.end_order):
        row = scene.rows[order]
        if row.kind != SUPPORT or not scope.allowed[order]:
            continue
        matches = scene.rows[_expected(plan, world, row.target)].aim == row.focus
        if matches and (outsiders or plan[row.target] != FREE):
            found += scope.odds[order]
            if chance(scope.dice, scope.odds[order] / found):
                plan[unit] = order
    return found > 0


@routine
def _stand_down(scene: Scene, scope: Scope, plan: Genes, world: Genes, unit: int) -> None:
    """Replace an order that is forbidden or pointless: by a support, a hold, or what is left."""
    if not _is_own(scene, scope, unit):
        plan[unit] = FREE
    elif not _lend_support(scene, scope, plan, world, unit):
        for order in range(scene.units[unit].first_order, scene.units[unit].end_order):
            if scope.allowed[order]:
                plan[unit] = order
                return


@inline
def _has_convoy(scene: Scene, plan: Genes, world: Genes, order: int) -> bool:
    for route in range(scene.rows[order].first_route, scene.rows[order].end_route):
        manned = True
        for link in scene.routes[route]:
            manned &= _expected(plan, world, scene.rows[link].unit) == link
        if manned:
            return True
    return False


@routine
def mend(scene: Scene, scope: Scope, plan: Genes, world: Genes) -> None:
    """Replace forbidden orders, voyages with no convoy, and help for orders that are not given."""
    for unit, order in enumerate(plan):
        if order == FREE:
            continue
        stranded = scene.rows[order].via and not _has_convoy(scene, plan, world, order)
        if stranded or not scope.allowed[order]:
            _stand_down(scene, scope, plan, world, unit)
    for unit, order in enumerate(plan):
        if order == FREE or scene.rows[order].kind not in (SUPPORT, CONVOY):
            continue
        row = scene.rows[order]
        if plan[row.target] == FREE and row.kind == SUPPORT:
            continue
        if scene.rows[_expected(plan, world, row.target)].aim != row.focus:
            _stand_down(scene, scope, plan, world, unit)


@inline
def _book_convoy(
    scene: Scene, scope: Scope, partner: int, plan: Genes, world: Genes, order: int
) -> bool:
    row = scene.rows[order]
    route = scene.routes[row.first_route + below(scope.dice, row.end_route - row.first_route)]
    for link in route:
        if not _may_give(scene, scope, partner, link) and world[scene.rows[link].unit] != link:
            return False
    for link in route:
        if _may_give(scene, scope, partner, link):
            plan[scene.rows[link].unit] = link
    return True


@routine
def _send(scene: Scene, scope: Scope, partner: int, plan: Genes, world: Genes, unit: int) -> int:
    """Give the unit a hold or a move, with its convoy. Returns the order, or `FREE` on failure."""
    own = scene.units[unit]
    for _ in range(TRIES):
        order = _draw(scope, own.first_order, own.first_order + own.move_count + 1)
        if not scope.allowed[order] or order == plan[unit]:
            continue
        if not scene.rows[order].via or _book_convoy(scene, scope, partner, plan, world, order):
            plan[unit] = order
            return order
    return FREE


@routine
def _rally(scene: Scene, scope: Scope, partner: int, plan: Genes, order: int, zeal: float) -> None:
    """Enlist supporters: those that backed this unit or would bounce it, and others by zeal."""
    row = scene.rows[order]
    for support in scene.backers[row.first_backer : row.end_backer]:
        if not _may_give(scene, scope, partner, support):
            continue
        helper, eagerness = scene.rows[support].unit, zeal
        if plan[helper] != FREE:
            current = scene.rows[plan[helper]]
            if current.target == row.unit:
                eagerness = 0.0 if current.kind == CONVOY else 0.5
            elif current.kind == MOVE and current.aim == row.aim:
                eagerness = COOPERATION_RATE
        if chance(scope.dice, eagerness):
            plan[helper] = support


@routine
def mutate(scene: Scene, scope: Scope, partner: int, plan: Genes, world: Genes, unit: int) -> None:
    """Start a new manoeuvre from `unit`, with the help of own units and those of `partner`."""
    dice = scope.dice
    if plan[unit] != FREE and not _is_own(scene, scope, unit) and chance(dice, RELEASE_RATE):
        plan[unit] = FREE
        return
    if chance(dice, SUPPORT_RATE) and _lend_support(scene, scope, plan, world, unit):
        return
    zeal = max(0.0, 2 * uniform(dice) - 0.9)
    for _ in range(MAX_CHAIN):
        order = _send(scene, scope, partner, plan, world, unit)
        if order == FREE:
            return
        _rally(scene, scope, partner, plan, order, zeal)
        ahead = scene.occupants[scene.rows[order].aim]
        if ahead == unit or ahead == len(plan) or plan[ahead] == FREE:
            return
        in_way = scene.rows[plan[ahead]].kind != MOVE
        if not in_way or not chance(dice, COOPERATION_RATE):
            return
        unit, zeal = ahead, 0.0


@inline
def _adopt(scene: Scene, scope: Scope, plan: Genes, world: Genes, order: int) -> bool:
    """Give an order, and the own unit that it helps the order to match, unless that is too late."""
    row = scene.rows[order]
    if row.via and not _book_convoy(scene, scope, scope.power, plan, world, order):
        return False
    if row.target != row.unit and _is_own(scene, scope, row.target):
        helped = scene.units[row.target]
        if plan[row.target] == FREE:
            for own in range(helped.first_order, helped.first_order + helped.move_count + 1):
                fits = scene.rows[own].aim == row.focus and plan[row.target] == FREE
                if fits and scene.rows[own].kind == MOVE:
                    via = scene.rows[own].via
                    if not via or _book_convoy(scene, scope, scope.power, plan, world, own):
                        plan[row.target] = own
        stays = plan[row.target] == FREE and helped.province == row.focus
        if not stays and (
            plan[row.target] == FREE or scene.rows[plan[row.target]].aim != row.focus
        ):
            return False
    if plan[row.unit] == FREE:
        plan[row.unit] = order
    return True


@entry
def imagine(scene: Scene, scope: Scope, units: Genes, holding: Genes, plans: Genes) -> None:
    """Fill each of the empty `plans` with orders drawn by their odds, that fit together."""
    for index in range(len(plans)):
        plan, start = plans[index], below(scope.dice, len(units))
        for step in range(len(units)):
            unit = units[(start + step) % len(units)]
            own = scene.units[unit]
            for _ in range(TRIES):
                if plan[unit] == FREE:
                    _adopt(
                        scene, scope, plan, holding, _draw(scope, own.first_order, own.end_order)
                    )
            if plan[unit] == FREE:
                plan[unit] = own.first_order
        mend(scene, scope, plan, holding)


@routine
def cross(contacts: Flags, dice: Dice, plan: Genes, donor: Genes) -> None:
    """Take the donor's orders on one front: around a unit on which the two plans differ."""
    centre = found = 0
    for unit in range(len(plan)):
        if plan[unit] != donor[unit]:
            found += 1
            centre = unit if below(dice, found) == 0 else centre
    for unit in range(len(plan)):
        if contacts[centre, unit]:
            plan[unit] = donor[unit]


@inline
def copy(source: Genes, target: Genes) -> None:
    for unit in range(len(source)):
        target[unit] = source[unit]


@inline
def same(first: Genes, second: Genes) -> bool:
    equal = True
    for unit in range(len(first)):
        equal &= first[unit] == second[unit]
    return equal


@entry
def mend_all(scene: Scene, scope: Scope, plans: Genes, worlds: Genes) -> None:
    for index in range(len(plans)):
        mend(scene, scope, plans[index], worlds[index % len(worlds)])
