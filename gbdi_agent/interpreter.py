"""The interpreter: rules of the form `State(σ) AND Message(μ) THEN Update(B(φ))`.

Each rule looks at one event and one other power, and returns the belief about that power.
"""  # noqa: RUF002

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from gbdi_agent.beliefs import Belief
from gbdi_agent.history import History, Utterance
from negotiation.meaning import Verdict
from negotiation.messages import Act, Deal
from negotiation.protocol import Effect
from planner.orders import Action, Order
from planner.prior import normalised, order_prior, victims
from planner.weights import HUMAN, SEARCHING, Weights

_SILENCE_FACTOR = 0.4
_DELAY_RATE = 0.3
_IDLENESS_RATE = 0.6
_ORDER_EVIDENCE = 0.5
"""A power's orders are not independent, so each counts for less than one observation."""
_HOSTILITY_MEMORY = 0.8
_MAX_LOG = 2.0


class State(NamedTuple):
    power: str
    history: History
    offers: Mapping[Deal, float]
    """What the agent thought each of its proposals was worth to the partner."""


class Outcome(NamedTuple):
    """The end of a phase."""

    orders: Mapping[str, Sequence[Order]]
    verdicts: Sequence[Verdict]
    weights: Weights


def speech_shows_attention(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    return replace(belief, answers=1.0) if said.message.sender == other else belief


def silence_shows_deafness(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    gave_up = said.effect is Effect.WITHDRAWN and said.message.sender == state.power
    if gave_up and not state.history.has_spoken(other):
        return replace(belief, answers=belief.answers * _SILENCE_FACTOR)
    return belief


def answers_show_demand(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    message = said.message
    is_answer = message.sender == other and message.act in (Act.ACCEPT, Act.REJECT)
    proposal = state.history.proposal_for(message) if is_answer else None
    if proposal is None or message.deal not in state.offers:
        return belief
    surprise = (message.act is Act.ACCEPT) - belief.accepts(state.offers[message.deal])
    return replace(
        belief,
        extra_demand=belief.extra_demand - belief.settings.demand_learning * surprise,
        delay=belief.delay + _DELAY_RATE * (said.time - proposal.time - belief.delay),
    )


def time_fades_evidence(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    position = state.history.previous_position
    return belief.faded() if position and position.phase.is_movement else belief


def conduct_shows_trust(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    broke = [bool(verdict.breaches) for verdict in outcome.verdicts if verdict.power == other]
    return replace(
        belief, kept=belief.kept + broke.count(False), broken=belief.broken + broke.count(True)
    )


def holding_shows_absence(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    position = state.history.previous_position
    if not position or not position.phase.is_movement or not position.units[other]:
        return belief
    if any(order.action is not Action.HOLD for order in outcome.orders.get(other, ())):
        return replace(belief, idleness=0.0)
    # A lone unit that holds may well mean to.
    rate = _IDLENESS_RATE * len(position.units[other]) / (len(position.units[other]) + 1)
    return replace(belief, idleness=belief.idleness + rate * (1 - belief.idleness))


def orders_show_style(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    """Weigh the orders under each of the prior's two styles, and see whom they fell on."""
    position = state.history.previous_position
    if not position or not position.phase.is_movement or not outcome.orders.get(other):
        return belief
    table, settings = position.table, belief.settings
    prior, attacks = order_prior(table, outcome.weights), victims(table)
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


PRESS_RULES = speech_shows_attention, silence_shows_deafness, answers_show_demand
OUTCOME_RULES = time_fades_evidence, conduct_shows_trust, holding_shows_absence, orders_show_style


def interpret(
    state: State, event: Utterance | Outcome, beliefs: Mapping[str, Belief]
) -> dict[str, Belief]:
    updated = dict(beliefs)
    for other in beliefs:
        if isinstance(event, Outcome):
            for outcome_rule in OUTCOME_RULES:
                updated[other] = outcome_rule(state, event, other, updated[other])
        elif other in event.message.parties:
            for press_rule in PRESS_RULES:
                updated[other] = press_rule(state, event, other, updated[other])
    return updated
