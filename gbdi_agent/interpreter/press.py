"""Rules that learn how a power bargains, from what is said."""

from dataclasses import replace

from gbdi_agent.beliefs import Belief
from gbdi_agent.history import Utterance
from gbdi_agent.information import bits
from gbdi_agent.interpreter.events import State
from gbdi_agent.legitimacy import helps
from gbdi_agent.ties import pact_of
from negotiation.messages import Act, Claim, Message, Pressure, Reason, Topic, orders_in
from negotiation.protocol import Effect

_SILENCE_FACTOR, _MUTE_FACTOR = 0.6, 0.25
_DELAY_RATE = 0.3
_WARMTH_LEFT = {Reason.LATE: 1.0, Reason.COMMITTED: 0.5}
_WARMTH_AFTER_REFUSAL = 0.15


def speech_shows_attention(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    if said.message.sender != other:
        return belief
    return replace(
        belief, answers=1.0, has_spoken=True, argues=belief.argues or said.message.argues
    )


def silence_shows_deafness(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    gave_up = said.effect is Effect.WITHDRAWN and said.message.sender == state.mind.power
    if gave_up and not state.history.has_spoken(other):
        factor = _SILENCE_FACTOR if belief.has_spoken else _MUTE_FACTOR
        return replace(belief, answers=belief.answers * factor)
    return belief


def answers_show_demand(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    """A refusal for any reason but the price says nothing about the price."""
    message, proposal = said.message, _own_proposal(state, said, other)
    if proposal is None:
        return belief
    belief = replace(
        belief, delay=belief.delay + _DELAY_RATE * (said.time - proposal.time - belief.delay)
    )
    is_plain = proposal.message.point is None and pact_of(message.deal) is None
    if not is_plain or message.point not in (None, Reason.COSTLY):
        return belief
    surprise = (message.act is Act.ACCEPT) - belief.accepts(state.offers[message.deal])
    return replace(
        belief, extra_demand=belief.extra_demand - belief.settings.demand_learning * surprise
    )


def answers_show_warmth(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    """Notice counts as a refusal; a proposal of its own, as an acceptance."""
    message, pact = said.message, pact_of(said.message.deal)
    if message.sender != other or pact is None or not message.act.bargains:
        return belief
    warmth = list(belief.warmth)
    if message.act is not Act.REJECT:
        warmth[pact] = 1.0
    elif isinstance(message.point, Reason):
        warmth[pact] *= _WARMTH_LEFT.get(message.point, _WARMTH_AFTER_REFUSAL)
    else:
        warmth[pact] *= _WARMTH_AFTER_REFUSAL
    return replace(belief, warmth=tuple(warmth))


def refusal_withholds_help(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    message, mind = said.message, state.mind
    is_grudged = said.effect is Effect.REJECTED and message.point in (None, Reason.COSTLY)
    if not (is_grudged and other in mind.ties.allies and _own_proposal(state, said, other)):
        return belief
    asked = helps(mind, message.deal, other, mind.power)
    return replace(belief, help_refused=belief.help_refused + asked)


def refusal_defies_a_threat(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    proposal = _own_proposal(state, said, other)
    was_threat = proposal is not None and proposal.message.point is Pressure.THREAT
    return (
        replace(belief, defiance=1.0) if was_threat and said.effect is Effect.REJECTED else belief
    )


def talk_reveals_orders(state: State, said: Utterance, other: str, belief: Belief) -> Belief:
    message, mind = said.message, state.mind
    if message.sender not in (other, mind.power):
        return belief
    revealed = float(_is_about_own_orders(message))
    if message.act in (Act.PROPOSE, Act.ACCEPT):
        revealed += bits(orders_in(message.deal, message.sender), mind.turn.position, mind.weights)
    sign = 1 if message.sender == mind.power else -1
    return replace(belief, bits_revealed=belief.bits_revealed + sign * revealed)


def _is_about_own_orders(message: Message) -> bool:
    claim = message.point
    if message.act is not Act.INFORM or not isinstance(claim, Claim):
        return False
    return claim.subject == message.sender and claim.topic in (Topic.ATTACKS, Topic.WANTS)


def _own_proposal(state: State, said: Utterance, other: str) -> Utterance | None:
    """The agent's proposal that the other power has just answered."""
    message = said.message
    is_answer = message.sender == other and said.effect in (Effect.SIGNED, Effect.REJECTED)
    return (
        state.history.proposal_for(message) if is_answer and message.deal in state.offers else None
    )


RULES = (
    speech_shows_attention,
    silence_shows_deafness,
    answers_show_demand,
    answers_show_warmth,
    refusal_withholds_help,
    refusal_defies_a_threat,
    talk_reveals_orders,
)
