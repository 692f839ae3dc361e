"""Giving and cutting support."""

from planner.kernel.jit import inline
from planner.kernel.layout import Battle, Genes, Scene


@inline
def add_support(scene: Scene, orders: Genes, battle: Battle, supporter: int, amount: int) -> None:
    row = scene.rows[orders[supporter]]
    backed = battle.fates[row.target]
    defender = scene.units[scene.occupants[row.focus]]
    # No power helps to dislodge its own unit, except, in the engine, by a move that says VIA.
    counts = (defender.power != scene.units[supporter].power) | backed.via
    backed.strength += amount
    backed.force += amount * counts


@inline
def withdraw_support(scene: Scene, orders: Genes, battle: Battle, supporter: int) -> None:
    battle.fates[supporter].supporting = False
    add_support(scene, orders, battle, supporter, -1)


@inline
def attack_cuts(scene: Scene, orders: Genes, attacker: int, supporter: int) -> bool:
    """An attack cuts a foreign support, unless that support is aimed back at the attacker."""
    unit = scene.units[attacker]
    foreign = unit.power != scene.units[supporter].power
    cuts: bool = foreign & (scene.rows[orders[supporter]].focus != unit.province)
    return cuts


@inline
def count_supports(
    scene: Scene, orders: Genes, battle: Battle, mover_count: int, supporter_count: int
) -> None:
    """Add up the supports that match their target's order and survive the attacks over land."""
    fates = battle.fates
    for mover in battle.movers[:mover_count]:
        fate = fates[mover]
        victim = scene.occupants[fate.aim]
        if fates[victim].supporting & fate.moving & (not fate.afloat):
            fates[victim].supporting = not attack_cuts(scene, orders, mover, victim)
    for supporter in battle.supporters[:supporter_count]:
        row = scene.rows[orders[supporter]]
        given = fates[supporter].supporting & (fates[row.target].aim == row.focus)
        fates[supporter].supporting = given
        add_support(scene, orders, battle, supporter, int(given))
