"""Rules that learn how a power plays, from its orders."""

from dataclasses import replace

import numpy as np

from gbdi_agent.beliefs import Belief
from gbdi_agent.interpreter.events import Outcome, State
from planner.orders import Action
from planner.prior import normalised, order_prior, victims
from planner.weights import HUMAN, SEARCHING

_IDLENESS_RATE = 0.6
_ORDER_EVIDENCE = 0.5
"""A power's orders are not independent, so each counts for less than one observation."""
_HOSTILITY_MEMORY = 0.8
_MAX_LOG = 2.0


def holding_shows_absence(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    position = state.mind.turn.position
    if not position.phase.is_movement or not position.units[other]:
        return belief
    if any(order.action is not Action.HOLD for order in outcome.orders.get(other, ())):
        return replace(belief, idleness=0.0)
    # A lone unit that holds may well mean to.
    rate = _IDLENESS_RATE * len(position.units[other]) / (len(position.units[other]) + 1)
    return replace(belief, idleness=belief.idleness + rate * (1 - belief.idleness))


def orders_show_style(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    """Weigh the orders under each of the prior's two styles, and see whom they fell on."""
    position = state.mind.turn.position
    if not position.phase.is_movement or not outcome.orders.get(other):
        return belief
    table, settings = position.table, belief.settings
    prior, attacks = order_prior(table, state.mind.weights), victims(table)
    given = [table.index[order] for order in outcome.orders[other] if order in table.index]
    own = table.scene.units["power"][table.scene.rows["unit"]] == position.board.powers.index(other)

    ratios = np.log(prior[HUMAN, given] / prior[SEARCHING, given]).clip(-_MAX_LOG, _MAX_LOG)
    evidence = settings.memory * belief.human_evidence + _ORDER_EVIDENCE * ratios.sum()
    hostility = np.array(belief.hostility or (0.0,) * attacks.shape[1])
    odds = normalised(table, prior.mean(axis=0) * np.exp(attacks @ hostility))
    expected = odds[own] @ attacks[own]
    surprise = (attacks[given].sum(axis=0) - expected) / np.sqrt(1 + expected)
    hostility = _HOSTILITY_MEMORY * hostility + settings.hostility_learning * surprise
    return replace(
        belief,
        human_evidence=float(np.clip(evidence, -2 * _MAX_LOG, 2 * _MAX_LOG)),
        hostility=tuple(hostility.clip(-_MAX_LOG, _MAX_LOG).tolist()),
    )


RULES = holding_shows_absence, orders_show_style
