"""Opponents that plan as well as `gbdi` does, and abuse its trust each in one way."""

import math
import random
from collections.abc import Sequence

from gbdi_agent.advocate import Advocate
from gbdi_agent.agent import SILENT, Agent
from gbdi_agent.legitimacy import helps
from gbdi_agent.logic import Logic, Option
from gbdi_agent.mind import Blackboard, Mind, Plans
from gbdi_agent.negotiator import Negotiator
from gbdi_agent.seat import Echo, Seat
from gbdi_agent.settings import Settings
from negotiation.messages import Act, Claim, Message, Point, Reason, Topic, orders_in
from negotiation.protocol import Proposal

_SELFISH = Settings().updated({"desires.ally_regard": 0.0})
_FAITHLESS = {"desires.breaks_deals": True, "desires.reputation": 0.0}
SLEEPER = Settings().updated(_FAITHLESS | {"desires.temptation": 1.5})
"""An honest ally until one stab is worth a centre and a half."""


class _Denier(Advocate):
    def knows(self, mind: Mind, plans: Plans, claim: Claim) -> bool | None:
        is_charge = claim.subject == mind.power and claim.topic in (Topic.ATTACKS, Topic.BETRAYED)
        return False if is_charge else super().knows(mind, plans, claim)


class _Signer(Negotiator):
    def __init__(self, seat: Seat, blackboard: Blackboard, rng: random.Random) -> None:
        super().__init__(seat, blackboard, rng)
        self.advocate = _Denier()

    def demand(self, mind: Mind, logic: Logic, proposal: Proposal) -> float:
        return -math.inf


class Liar(Agent):
    """Signs whatever it can, plays the best reply to what it was promised, and denies it."""

    negotiator_type = _Signer

    def __init__(self, seat: Seat) -> None:
        changes = _FAITHLESS | {"desires.temptation": 0.02, "desires.most_allies": 20}
        super().__init__(seat, _SELFISH.updated(changes))


class YesMan(Agent):
    """Accepts everything, and plays as if it had heard nothing."""

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat, SILENT)

    def listen(self, message: Message) -> None:
        if message.act is Act.PROPOSE:
            self.seat.say(message.answer(Act.ACCEPT, self.seat.power))

    def echo(self, echo: Echo) -> None:
        pass


class _Taker(Negotiator):
    def objection(self, mind: Mind, proposal: Proposal) -> Point | None:
        message = proposal.message
        is_helped = helps(mind, message.deal, message.sender, mind.power)
        is_asked = bool(orders_in(message.deal, mind.power)) and not is_helped
        if is_asked or helps(mind, message.deal, mind.power, message.sender):
            return Reason.COSTLY
        return super().objection(mind, proposal)

    def would_offer(self, mind: Mind, option: Option, beside: Sequence[Proposal]) -> bool:
        gives = helps(mind, option.offer.deal, mind.power, option.offer.partner)
        return not gives and super().would_offer(mind, option, beside)


class Freeloader(Agent):
    """Makes alliances and keeps its word, asks for help, and never gives any."""

    negotiator_type = _Taker

    def __init__(self, seat: Seat) -> None:
        super().__init__(seat, _SELFISH.updated({"negotiation.favour": 0.0}))
