"""The properties of Bosse et al., appendix A, and a few that Diplomacy adds.

A property takes a `Negotiation`, and yields each case that it applies to: whether it holds there,
and then the moves concerned. A user's own properties are written in just the same way.
"""

from collections.abc import Iterator
from itertools import pairwise

from bots.analysis.bargaining import Move, Negotiation
from negotiation.messages import Act

Cases = Iterator[tuple[bool, *tuple[Move, ...]]]

SAME = 0.005
"""Gains that differ by no more centres than this are equal."""
NEAR = 0.1
"""The paper's ε, in centres."""


def bid_alternation(talks: Negotiation) -> Cases:
    """The two powers bid in turn."""
    for earlier, later in talks.steps:
        yield later.sender != earlier.sender, earlier, later


def stop_criterion(talks: Negotiation) -> Cases:
    """A power accepts a bid that is worth as much to it as its own last one."""
    for own, received in talks.steps:
        if _should_stop(own, received):
            yield _is_accepted(talks, received), own, received


def negotiation_continuation(talks: Negotiation) -> Cases:
    """A power that does not accept a bid, and has no reason to stop, makes one of its own."""
    for own, received in pairwise([None, *talks.bids]):
        if received and not (_is_accepted(talks, received) or _should_stop(own, received)):
            later = (move for move in talks.after(received) if move.act is Act.PROPOSE)
            yield any(bid.sender == received.recipient for bid in later), *_put(talks, received)


def global_concession(talks: Negotiation) -> Cases:
    """Each of a power's bids is worth less to it than the one before."""
    for earlier, later in talks.own_steps:
        yield _change(earlier, later, later.sender) < -SAME, earlier, later


def strict_progression(talks: Negotiation) -> Cases:
    """Each of a power's bids is worth more to its partner than the one before."""
    for earlier, later in talks.own_steps:
        yield _change(earlier, later, later.recipient) > SAME, earlier, later


def configuration_differs(talks: Negotiation) -> Cases:
    """A power does not make the same bid twice running."""
    for earlier, later in talks.own_steps:
        yield later.deal != earlier.deal, earlier, later


def configuration_variation(talks: Negotiation) -> Cases:
    """A power changes the terms of its bid, but not what they are worth to it."""
    for earlier, later in talks.own_steps:
        is_level = abs(_change(earlier, later, later.sender)) <= SAME
        yield is_level and later.deal != earlier.deal, earlier, later


def strict_pareto_monotony(talks: Negotiation) -> Cases:
    """Each bid is better for both powers than the one before."""
    for earlier, later in talks.steps:
        yield strictly_dominates(later, earlier), earlier, later


def weak_pareto_monotony(talks: Negotiation) -> Cases:
    """No bid is worse for either power than the one before."""
    for earlier, later in talks.steps:
        yield weakly_dominates(later, earlier), earlier, later


def better_social_welfare(talks: Negotiation) -> Cases:
    """Each bid has a greater sum of gains than the one before."""
    for earlier, later in talks.steps:
        yield welfare(later) > welfare(earlier) + SAME, earlier, later


def better_equitability(talks: Negotiation) -> Cases:
    """Each bid divides the gains more evenly than the one before."""
    for earlier, later in talks.steps:
        yield inequity(later) < inequity(earlier) - SAME, earlier, later


def undominated_agreement(talks: Negotiation) -> Cases:
    """No bid that was passed over is better for both powers than the agreement."""
    for agreement in talks.agreements:
        earlier = (bid for bid in talks.bids if bid.number < agreement.number)
        passed = (bid for bid in earlier if not _is_accepted(talks, bid))
        better = [bid for bid in passed if strictly_dominates(bid, agreement)]
        moves = [*better, *talks.signing(agreement)]
        yield not better, *moves


def equitability(talks: Negotiation) -> Cases:
    """The two gains from an agreement are within 0.1 centres of each other."""
    for agreement in talks.agreements:
        yield inequity(agreement) <= NEAR, *talks.signing(agreement)


def pareto_efficiency(talks: Negotiation) -> Cases:
    """An agreement is within 0.1 centres of the Pareto frontier."""
    for agreement in talks.agreements:
        yield talks.frontier.distance(talks.point(agreement)) <= NEAR, *talks.signing(agreement)


def nash_efficiency(talks: Negotiation) -> Cases:
    """An agreement is within 0.1 centres of the Nash point."""
    for agreement in talks.agreements:
        if (distance := talks.frontier.nash_distance(talks.point(agreement))) is not None:
            yield distance <= NEAR, *talks.signing(agreement)


def individual_rationality(talks: Negotiation) -> Cases:
    """An agreement leaves neither power worse off than no deal would."""
    for agreement in talks.agreements:
        yield min(agreement.gains.values()) >= -SAME, *talks.signing(agreement)


def bids_answered(talks: Negotiation) -> Cases:
    """Every bid is accepted or rejected."""
    for bid in talks.bids:
        answer = talks.answer(bid)
        yield answer is not None and answer.sender == bid.recipient, *_put(talks, bid)


def agreements_kept(talks: Negotiation) -> Cases:
    """No agreement is broken."""
    for agreement in talks.agreements:
        yield agreement.deal not in talks.broken, *talks.signing(agreement)


PROPERTIES = (
    bid_alternation,
    stop_criterion,
    negotiation_continuation,
    global_concession,
    strict_progression,
    configuration_differs,
    configuration_variation,
    strict_pareto_monotony,
    weak_pareto_monotony,
    better_social_welfare,
    better_equitability,
    undominated_agreement,
    equitability,
    pareto_efficiency,
    nash_efficiency,
    individual_rationality,
    bids_answered,
    agreements_kept,
)


def strictly_dominates(first: Move, second: Move) -> bool:
    return all(_change(second, first, power) > SAME for power in first.gains)


def weakly_dominates(first: Move, second: Move) -> bool:
    return all(_change(second, first, power) >= -SAME for power in first.gains)


def welfare(move: Move) -> float:
    return sum(move.gains.values())


def inequity(move: Move) -> float:
    return max(move.gains.values()) - min(move.gains.values())


def _change(earlier: Move, later: Move, power: str) -> float:
    return later.gains[power] - earlier.gains[power]


def _should_stop(own: Move | None, received: Move) -> bool:
    if own is None or own.sender != received.recipient:
        return False
    return _change(own, received, own.sender) >= -SAME


def _is_accepted(talks: Negotiation, bid: Move) -> bool:
    answer = talks.answer(bid)
    return answer is not None and answer.act is Act.ACCEPT


def _put(talks: Negotiation, bid: Move) -> list[Move]:
    """The bid, and whatever closed it."""
    return [move for move in (bid, talks.answer(bid)) if move]
