"""What the agent makes of what others assert: which claims it credits, and what follows."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from gbdi_agent.beliefs import Belief
from gbdi_agent.information import on_hearsay
from negotiation.argument import Assertion, Stores, accepted
from negotiation.messages import Claim, Topic
from planner.forecast import Forecast
from planner.kernel.layout import Genes
from planner.worlds import attacks, redrawn

Credits = Mapping[Claim, float]
"""Claims, each with the reliability of its best source."""

_UNSPOKEN = 0.01
"""What a denial loses for only being presumed."""
_SEEN = 0.06
"""What an accusation gains if everyone saw the attack."""


def credited(power: str, stores: Stores, beliefs: Mapping[str, Belief]) -> Credits:
    """The claims that stand against all others. The agent needs no telling about its own deals."""
    arguments = {
        each: beliefs[each.speaker].reliability + _SEEN * _is_borne_out(each.claim, beliefs)
        for each in stores.standing()
        if power in each.hearers and not _is_first_hand(power, each.claim)
    }
    accusations = [each.claim for each in arguments if is_accusation(each.claim)]
    for claim in accusations:
        denial = Assertion(claim.subject, (), claim.denial)
        arguments[denial] = beliefs[claim.subject].reliability - _UNSPOKEN
    standing = sorted(accepted(arguments), key=arguments.__getitem__)
    return {each.claim: beliefs[each.speaker].reliability for each in standing if each.hearers}


def is_accusation(claim: Claim) -> bool:
    return claim.topic is Topic.BETRAYED and claim.holds


def with_reports(beliefs: Mapping[str, Belief], credits: Credits) -> Mapping[str, Belief]:
    revised = dict(beliefs)
    for claim, reliability in credits.items():
        if is_accusation(claim):
            accused = revised[claim.subject]
            revised[claim.subject] = replace(accused, honour=accused.honour.accused(reliability))
    return revised


def forewarnings(power: str, credits: Credits) -> Credits:
    """The claims about who will attack the agent, and who will not."""
    return {c: r for c, r in credits.items() if c.topic is Topic.ATTACKS and c.object == power}


def forewarned(forecast: Forecast, warnings: Credits) -> Forecast:
    def revised(worlds: Genes) -> Genes:
        even = np.full(len(worlds), 1 / len(worlds))
        for claim, reliability in warnings.items():
            event = attacks(forecast.table, worlds, claim.subject, claim.object)
            chances = on_hearsay(even, even, event, float(claim.holds), reliability)
            worlds = redrawn(forecast.table, worlds, claim.subject, chances.astype(np.float32))
        return worlds

    return replace(forecast, worlds=revised(forecast.worlds), checks=revised(forecast.checks))


def _is_borne_out(claim: Claim, beliefs: Mapping[str, Belief]) -> bool:
    return is_accusation(claim) and claim.object in beliefs[claim.subject].victims


def _is_first_hand(power: str, claim: Claim) -> bool:
    is_party = claim.topic is Topic.BETRAYED and claim.object == power
    return is_party or (claim.subject == power and claim.topic is not Topic.OWES)
