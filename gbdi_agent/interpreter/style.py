"""Rules that learn how a power plays, from its orders."""

from dataclasses import replace
from itertools import compress

import numpy as np

from gbdi_agent.beliefs import Belief
from gbdi_agent.interpreter.events import Outcome, State
from planner.orders import Action
from planner.prior import normalised, order_prior, victims
from planner.styles import Style, Way, unsearched_odds

_HOSTILITY_MEMORY = 0.8
_MAX_LOG = 2.0
_IDLENESS_GROWTH, _MOST_IDLENESS = 3, 200
"""Absence is not a mixture: each idle phase in a row counts for more, and any order ends it."""
_LEAST_WAY = 0.02
"""A way that has not been seen keeps enough of a chance to be recognised."""


def orders_show_its_ways(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    """One step of expectation-maximisation: each order is shared among the ways that explain it."""
    mind, position = state.mind, state.mind.turn.position
    if not position.phase.is_movement or not position.units[other]:
        return belief
    table, style = position.table, belief.style(mind.settings.forecast.unsearched)
    orders = tuple(order for order in outcome.orders.get(other, ()) if order in table.index)
    given = table.as_given(orders)[table.units_of(other)]
    if state.forecast:
        chances = state.forecast.expectations[:, given]
    else:
        # The phase passed without a search, so the prior stands in for one.
        styles = [style if power == other else Style() for power in position.board.powers]
        odds = unsearched_odds(table, mind.weights, styles)
        chances = odds[[*range(Way.SEARCH), Way.INSTINCT]][:, given]
    shares = chances * (np.array(style.ways)[:, None] + _LEAST_WAY)
    # Only a power that orders nothing else is absent, and a lone unit that holds may mean to.
    is_idle = all(order.action is Action.HOLD for order in orders)
    shares[Way.IDLE] = is_idle * (len(given) - 1)
    ways = belief.settings.memory * np.array(belief.ways) + (shares / shares.sum(axis=0)).sum(
        axis=1
    )
    ways[Way.IDLE] = is_idle * min(_MOST_IDLENESS, _IDLENESS_GROWTH * ways[Way.IDLE])
    return replace(
        belief, ways=tuple(ways.tolist()), habits=(*orders, *belief.habits)[: 2 * len(given)]
    )


def attacks_show_hostility(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    position = state.mind.turn.position
    if not position.phase.is_movement or not outcome.orders.get(other):
        return belief
    table = position.table
    prior, attacks = order_prior(table, state.mind.weights), victims(table)
    given = [table.index[order] for order in outcome.orders[other] if order in table.index]
    own = table.scene.units["power"][table.scene.rows["unit"]] == position.board.powers.index(other)
    hostility = np.array(belief.hostility or (0.0,) * attacks.shape[1])
    odds = normalised(table, prior.mean(axis=0) * np.exp(attacks @ hostility))
    expected = odds[own] @ attacks[own]
    surprise = (attacks[given].sum(axis=0) - expected) / np.sqrt(1 + expected)
    hostility = _HOSTILITY_MEMORY * hostility + belief.settings.hostility_learning * surprise
    return replace(
        belief,
        hostility=tuple(hostility.clip(-_MAX_LOG, _MAX_LOG).tolist()),
        victims=tuple(compress(position.board.powers, attacks[given].sum(axis=0))),
    )


RULES = orders_show_its_ways, attacks_show_hostility
