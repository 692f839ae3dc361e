"""Rules that compare what a power did with what it said."""

from dataclasses import replace

from gbdi_agent.beliefs import Belief
from gbdi_agent.interpreter.events import Outcome, State
from gbdi_agent.trust import Kind, kind_of
from negotiation.meaning import Verdict
from negotiation.messages import Pressure, Topic
from negotiation.protocol import Effect
from planner.hindsight import gain_from
from planner.orders import Action, Order
from planner.prior import is_attack
from planner.value import Evaluator


def time_fades_evidence(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    return belief.faded() if state.mind.turn.position.phase.is_movement else belief


def conduct_shows_trust(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    """Each kind of commitment counts once a phase, so many small deals buy no more trust."""
    phase, honour = state.mind.turn.position.phase, belief.honour
    verdicts = [verdict for verdict in outcome.verdicts if verdict.power == other]
    broken = {kind_of(each.agreement, phase): each for each in verdicts if each.breaches}
    for kind, verdict in broken.items():
        honour = honour.broken(kind, _harm(state, outcome, verdict), belief.settings)
    for kind in sorted({kind_of(each.agreement, phase) for each in verdicts if not broken}):
        honour = honour.kept(kind, belief.settings)
    return replace(belief, honour=honour, betrayal=1.0 if broken else belief.betrayal)


def events_test_its_word(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    """Section 3.3: a claim about an attack is checked once the orders are known."""
    mind, honour = state.mind, belief.honour
    for claim in mind.talks.stores.of(other, mind.power):
        orders, table = outcome.orders.get(claim.subject), mind.turn.position.table
        if claim.topic is not Topic.ATTACKS or orders is None:
            continue
        if is_attack(table, orders, claim.object) == claim.holds:
            could_fail = table.front(claim.subject, claim.object).any()
            honour = honour.kept(Kind.WORD, belief.settings) if could_fail else honour
        elif claim.subject == other and not claim.holds:
            honour = honour.broken(Kind.WORD, 0.0, belief.settings)
        else:
            honour = honour.mistaken(belief.settings)
    return replace(belief, honour=honour)


def help_settles_debts(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    power, owners = state.mind.power, state.mind.turn.position.unit_owners
    given, received = (
        sum(owners.get(order.target) == receiver for order in outcome.orders.get(giver, ()))
        for giver, receiver in ((power, other), (other, power))
    )
    due = belief.rewards_due
    return replace(
        belief,
        help_given=belief.help_given + given,
        help_received=belief.help_received + received,
        rewards_due=max(0.0, due - given) if due > 0 else min(0.0, due + received),
    )


def rewards_fall_due(state: State, outcome: Outcome, other: str, belief: Belief) -> Belief:
    if any(verdict.breaches for verdict in outcome.verdicts if other in verdict.agreement.parties):
        return belief
    due = belief.rewards_due
    for said in state.history.press:
        is_signed = said.effect is Effect.SIGNED and other in said.message.parties
        proposal = state.history.proposal_for(said.message) if is_signed else None
        if proposal and proposal.message.point is Pressure.REWARD:
            due += (proposal.message.sender == state.mind.power) - (
                proposal.message.sender == other
            )
    return replace(belief, rewards_due=due)


def _harm(state: State, outcome: Outcome, verdict: Verdict) -> float:
    """The centres that a breach cost the agent."""
    mind, position = state.mind, state.mind.turn.position
    if not position.phase.is_movement:
        return 0.0
    given = [*orders for orders in outcome.orders.values()]
    due = [x.order if x.wanted else Order(x.order.unit, Action.HOLD) for x in verdict.breaches]
    evaluator = Evaluator(position, mind.weights, mind.settings.value)
    return gain_from(position, evaluator, mind.power, given, due)


RULES = (
    time_fades_evidence,
    conduct_shows_trust,
    events_test_its_word,
    help_settles_debts,
    rewards_fall_due,
)
