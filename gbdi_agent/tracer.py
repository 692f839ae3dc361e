"""Turns the agent's state into the notes of `trace.py`, for a host that wants them.

It only reads: it draws no random numbers, and simulates on memory of its own, so that none of its
work is counted. A traced game is therefore the same game as an untraced one.
"""

from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from gbdi_agent.desires import criteria_weights
from gbdi_agent.seat import Noted, Seat
from gbdi_agent.trace import Candidate, Generation, Grounds, Standing, Thought, Threat
from gbdi_agent.trust import Kind
from negotiation import l1
from negotiation.meaning import Agreement
from negotiation.messages import Claim, Message, Point, Reason, Topic
from negotiation.splitting import gain_to
from planner.board import province_of
from planner.orders import Action
from planner.outlook import Outlook
from planner.plans import Plan, stack
from planner.search import Search

if TYPE_CHECKING:
    from gbdi_agent.logic import Logic
    from gbdi_agent.mind import Blackboard, Mind, Plans

_PLANS, _JOINT_PLANS, _THREATS, _GENERATIONS = 4, 2, 5, 12
"""How many of each a note keeps."""
_LEAST_THREAT = 0.1
_OBJECTIONS: dict[str, str] = {
    Reason.COSTLY: "it no longer serves",
    Reason.COMMITTED: "it clashes with a signed deal",
    Reason.DISTRUST: "it does not trust the partner",
    Reason.LENGTHY: "the term is too long",
    Reason.LATE: "there was no time left to weigh it",
    Topic.LEADS: "the partner is nearing a solo",
    Topic.OWES: "the partner returns no favours",
}


@dataclass(frozen=True)
class Tracer:
    seat: Seat
    blackboard: Blackboard

    def searched(self, mind: Mind, search: Search) -> None:
        """The phase's first search has ended."""
        if not self.seat.is_traced:
            return
        beliefs = {
            other: {
                "trust": each.trust,
                "honour": min(map(each.honour.nearness_to_ideal, Kind)),
                "reliability": each.reliability,
                "answers": each.answers,
                "demand": each.appetite.demand,
            }
            for other, each in mind.beliefs.items()
            if mind.turn.position.is_alive(other)
        }
        desires = criteria_weights(mind.settings.desires, 0.0)._asdict() | dict(mind.regard)
        threats, progress = _threats(search.outlook), _progress(search)
        self._note(
            mind, Thought(beliefs=beliefs, threats=threats, desires=desires, search=progress)
        )

    def planned(self, mind: Mind, plans: Plans) -> None:
        if self.seat.is_traced:
            solo = sorted(_candidates(plans.outlook, plans.solo), key=lambda each: -each.utility)
            best = sorted(plans.joint, key=lambda plan: -plan.merit)[:_JOINT_PLANS]
            joint = _candidates(plans.outlook, best)
            self._note(mind, Thought(plans=tuple(solo[:_PLANS]), joint_plans=tuple(joint)))

    def intends(self, mind: Mind, degrees: Mapping[Agreement, float]) -> None:
        if self.seat.is_traced and degrees:
            named = {l1.render_deal(each.deal): degree for each, degree in degrees.items()}
            self._note(mind, Thought(intentions=named))

    def summarised(self, mind: Mind, partner: str, logic: Logic) -> Logic:
        """Returns `logic`."""
        if self.seat.is_traced:
            standing = Standing(
                may_sign=logic.legitimacy.may_sign,
                worth_asking=logic.legitimacy.worth_asking,
                relationship=logic.legitimacy.relationship,
                options=len(logic.options),
                goal=logic.goal - logic.independence,
                independence=logic.independence,
                commitments=len(logic.commitments),
            )
            self._note(mind, Thought(logic={partner: standing}))
        return logic

    def explained(
        self,
        message: Message,
        reason: str,
        gain: float | None = None,
        aspiration: float | None = None,
        partner_gain: float | None = None,
    ) -> Message:
        """Call this before saying `message`, which it returns. Gains are over having no deal."""
        if self.seat.is_traced:
            plans = self.blackboard.plans
            if partner_gain is None and gain is not None and plans and message.deal:
                partner_gain = _partner_gain(plans.outlook, message)
            grounds = Grounds(
                reason=reason, gain=gain, partner_gain=partner_gain, aspiration=aspiration
            )
            self.seat.emit(Noted(self.seat.power, message.phase, grounds, message))
        return message

    def objected(self, message: Message, point: Point) -> Message:
        """As `explained`, for a rejection or a notice that needed no sums."""
        return self.explained(
            message, _OBJECTIONS[point.topic if isinstance(point, Claim) else point]
        )

    def _note(self, mind: Mind, thought: Thought) -> None:
        self.seat.emit(Noted(self.seat.power, mind.turn.position.phase, thought))


def _candidates(outlook: Outlook, plans: Sequence[Plan]) -> list[Candidate]:
    """Valued in worlds that they were not bred in, as the final choice is."""
    if not plans:
        return []
    shares = outlook.shares(outlook.forecast.simulator(), stack(plans), outlook.checks)
    return [
        Candidate(tuple(map(str, plan.orders)), utility, plan.confidence)
        for plan, utility in zip(plans, (shares @ outlook.weights).tolist(), strict=True)
    ]


def _progress(search: Search) -> tuple[Generation, ...]:
    log = search.logbook
    picks = np.unique(np.geomspace(1, len(log), _GENERATIONS).round().astype(int)) - 1
    return tuple(
        Generation(log[pick]["outcomes"], log[pick]["utility"], log[pick]["dispersion"])
        for pick in picks.tolist()
    )


def _threats(outlook: Outlook) -> tuple[Threat, ...]:
    table, power = outlook.forecast.table, outlook.power
    position = table.position
    held = {*position.centres[power], *map(province_of, position.units[power])}
    attacks: Counter[tuple[str, str]] = Counter()
    for world in outlook.checks:
        moves = [order for order in table.decode(world) if order.action is Action.MOVE]
        seen = {(position.unit_owners[m.unit], m.enters) for m in moves if m.enters in held}
        attacks.update(sorted(attack for attack in seen if attack[0] != power))
    chances = [
        Threat(*attack, count / len(outlook.checks)) for attack, count in attacks.most_common()
    ]
    return tuple(threat for threat in chances[:_THREATS] if threat.chance >= _LEAST_THREAT)


def _partner_gain(outlook: Outlook, message: Message) -> float:
    """For the recipient that gains least in this phase."""
    agreement = Agreement(message.deal, message.parties, message.phase)
    sim = outlook.forecast.simulator()
    return min(gain_to(partner, agreement, outlook, sim) for partner in message.recipients)
