"""The protocol (Figure 3 of the paper), and the governor that enforces it.

`Talks` never changes: each message gives a new one. The referee keeps one for the whole table and
each agent one for its own seat; fed in the same order, they agree on what is signed.

A server gives no such order: an acceptance and a withdrawal can cross. The seat then keeps its
side of the deal, and charges the partner no breach.
"""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, Flag, auto
from typing import NamedTuple

from negotiation import meaning
from negotiation.argument import Stores
from negotiation.meaning import Agreement, Verdict
from negotiation.messages import Act, Deal, Do, Message, atoms
from negotiation.predicates import Names, Predicate
from planner.errors import InputError
from planner.orders import Order
from planner.position import Position

MAX_OPEN = 8
"""Proposals that one power may have open with one partner."""
MAX_MESSAGES = 300
"""Messages that one power may send in one phase."""


class ProtocolError(InputError):
    """A message that may not be sent now."""


class State(Flag):
    """Where one power stands with one partner."""

    IDLE = 0
    AWAITING = auto()
    """Its proposal awaits the partner's answer."""
    OWING = auto()
    """It owes the partner an answer."""


class Effect(Enum):
    PROPOSED = auto()
    ACCEPTED = auto()
    """By one recipient; others have still to answer."""
    SIGNED = auto()
    REJECTED = auto()
    WITHDRAWN = auto()
    NOTICE = auto()
    ARGUED = auto()
    """It leaves the proposals as they were."""
    VOID = auto()
    """It crossed with the message that closed its proposal. Nobody is at fault."""


class Proposal(NamedTuple):
    message: Message
    undecided: Names

    @property
    def agreement(self) -> Agreement:
        """What it becomes if everyone accepts."""
        return Agreement(self.message.deal, self.message.parties, self.message.phase)


@dataclass(frozen=True)
class Talks:
    position: Position
    agreements: tuple[Agreement, ...] = ()
    open: tuple[Proposal, ...] = ()
    lapsed: frozenset[tuple[Deal, Names]] = frozenset()
    """Proposals that were rejected or withdrawn in this phase."""
    proposers: frozenset[tuple[str, str]] = frozenset()
    sent: Mapping[str, int] = field(default_factory=dict)
    witness: str | None = None
    """The power in whose order the messages come, if they do not come in a referee's."""
    withdrawn: tuple[Proposal, ...] = ()
    """The witness's proposals whose acceptance could still be on its way."""
    doubtful: frozenset[tuple[Deal, Names]] = frozenset()
    """Agreements that the witness's partners may not know to be signed."""
    stores: Stores = field(default_factory=Stores)

    def state(self, power: str, partner: str) -> State:
        state = State.IDLE
        for message, undecided in self.open:
            if message.sender == power and partner in undecided:
                state |= State.AWAITING
            if message.sender == partner and power in undecided:
                state |= State.OWING
        return state

    def after(self, message: Message) -> tuple[Talks, Effect]:
        """The governor: the talks once `message` is sent, or a `ProtocolError`."""
        self._check_envelope(message)
        count = self.sent.get(message.sender, 0) + 1
        try:
            stores = self.stores.after(message, self.position.board)
        except InputError as error:
            raise ProtocolError(str(error)) from None
        talks = replace(self, sent={**self.sent, message.sender: count}, stores=stores)
        if not message.act.bargains:
            return talks, talks._argue(message)
        if message.act is Act.PROPOSE:
            return talks._propose(message), Effect.PROPOSED
        return talks._withdraw(message) if message.act is Act.WITHDRAW else talks._answer(message)

    def verdicts(self, orders: Mapping[str, Sequence[Order]]) -> list[Verdict]:
        return [
            verdict
            for verdict in meaning.judge(self.agreements, self.position, orders)
            if not verdict.breaches
            or verdict.power == self.witness
            or (verdict.agreement.deal, verdict.agreement.parties) not in self.doubtful
        ]

    def doubting(self, agreements: Sequence[Agreement]) -> Talks:
        return replace(self, doubtful=self.doubtful | {(a.deal, a.parties) for a in agreements})

    def unsent(self, message: Message) -> Talks:
        """The talks if `message` cannot be sent: a proposal that it would answer is dropped."""
        is_answer = message.act in (Act.ACCEPT, Act.REJECT)
        return self._lapse(self._answered_by(message) if is_answer else [])

    def recognised(self, answer: Message, gist: Callable[[Deal], object]) -> Message:
        """The answer with the deal that it is about, in a dialect that keeps only a deal's gist."""
        known = [each.agreement for each in (*self.open, *self.withdrawn)] + list(self.agreements)
        deals = [each.deal for each in known if each.parties == answer.parties]
        deals += [deal for deal, parties in self.lapsed if parties == answer.parties]
        wanted = gist(answer.deal)
        return replace(answer, deal=next((d for d in deals if gist(d) == wanted), answer.deal))

    def advance(self, position: Position, verdicts: Sequence[Verdict]) -> Talks:
        """The next phase. Open proposals expire, and so does any deal that was broken."""
        broken = {verdict.agreement for verdict in verdicts if verdict.breaches}
        standing = (
            agreement
            for agreement in self.agreements
            if agreement not in broken
            and agreement.lasts_into(position.phase)
            and sum(map(position.is_alive, agreement.parties)) > 1
        )
        # A deal that is signed again replaces the earlier copy, or copies would pile up.
        latest = {(each.deal, each.parties): each for each in standing}
        talks = Talks(
            position,
            tuple(sorted(latest.values(), key=self.agreements.index)),
            witness=self.witness,
        )
        return talks.doubting([a for a in talks.agreements if (a.deal, a.parties) in self.doubtful])

    def _check_envelope(self, message: Message) -> None:
        phase = self.position.phase
        if message.phase != phase:
            raise ProtocolError(f"a message for {message.phase} is stale in {phase}")
        if not phase.is_movement:
            raise ProtocolError("there is no negotiation in retreats and adjustments")
        if not message.recipients or message.sender in message.recipients:
            raise ProtocolError("a message must be addressed to other powers")
        for power in message.parties:
            if power not in self.position.units or not self.position.is_alive(power):
                raise ProtocolError(f"{power} is not a power in play")
        if self.sent.get(message.sender, 0) >= MAX_MESSAGES:
            raise ProtocolError(f"over the limit of {MAX_MESSAGES} messages in a phase")

    def _argue(self, message: Message) -> Effect:
        if message.act is not Act.WHY:
            if message.deal:
                raise ProtocolError(f"{message.act} is about a claim, not a deal")
            return Effect.ARGUED
        subject = message.deal, message.parties
        known = [*self.agreements, *(each.agreement for each in self.open)]
        if subject in self.lapsed or any((a.deal, a.parties) == subject for a in known):
            return Effect.ARGUED
        raise ProtocolError("a question about nothing: no such deal was put among these powers")

    def _propose(self, message: Message) -> Talks:
        proposal = Proposal(message, message.recipients)
        check_deal(proposal.agreement, self.position)
        own = [other for other, _ in self.open if other.sender == message.sender]
        if any((o.deal, o.recipients) == (message.deal, message.recipients) for o in own):
            raise ProtocolError("that proposal is already open")
        if any(sum(p in other.recipients for other in own) >= MAX_OPEN for p in message.recipients):
            raise ProtocolError(f"over the limit of {MAX_OPEN} open proposals to one power")
        return replace(
            self,
            open=(*self.open, proposal),
            lapsed=self.lapsed - {(message.deal, message.parties)},
            withdrawn=tuple(each for each in self.withdrawn if each.message != message),
            proposers=self.proposers | {(message.sender, power) for power in message.recipients},
        )

    def _withdraw(self, message: Message) -> tuple[Talks, Effect]:
        withdrawn = [
            proposal
            for proposal in self.open
            if proposal.message.sender == message.sender
            and set(proposal.message.recipients) <= set(message.recipients)
        ]
        if withdrawn:
            own = withdrawn if message.sender == self.witness else []
            talks = replace(self, withdrawn=(*self.withdrawn, *own))
            return talks._lapse(withdrawn), Effect.WITHDRAWN
        if any((message.sender, power) in self.proposers for power in message.recipients):
            may_have_crossed = self.witness in message.recipients
            crossed = [
                each
                for each in self.agreements
                if may_have_crossed
                and (each.signed, each.parties) == (message.phase, message.parties)
            ]
            return self.doubting(crossed[-1:]), Effect.VOID
        raise ProtocolError("a withdrawal of nothing")

    def _answer(self, message: Message) -> tuple[Talks, Effect]:
        subject = message.deal, message.parties
        for proposal in self._answered_by(message):
            if message.act is Act.ACCEPT:
                return self._accept(proposal, message.sender)
            return self._lapse([proposal]), Effect.REJECTED
        for proposal in self.withdrawn:
            if (proposal.message.deal, proposal.message.parties) == subject:
                return self._answer_late(proposal, message)
        if subject in self.lapsed:
            return self, Effect.VOID
        standing = [a for a in self.agreements if (a.deal, a.parties) == subject]
        if message.act is Act.REJECT and any(a.is_open_ended or a.notice for a in standing):
            ended = (
                replace(a, notice=message.phase) if a in standing else a for a in self.agreements
            )
            return replace(self, agreements=tuple(ended)), Effect.NOTICE
        raise ProtocolError("an answer to nothing: no such proposal is open among these powers")

    def _answered_by(self, answer: Message) -> list[Proposal]:
        return [
            proposal
            for proposal in self.open
            if (proposal.message.deal, proposal.message.parties) == (answer.deal, answer.parties)
            and answer.sender in proposal.undecided
        ]

    def _answer_late(self, proposal: Proposal, answer: Message) -> tuple[Talks, Effect]:
        """An acceptance of a withdrawn proposal signs it, unless the witness has since pledged
        the same units elsewhere."""
        witness = proposal.message.sender
        talks = replace(self, withdrawn=tuple(each for each in self.withdrawn if each != proposal))
        pledged = [each.agreement for each in self.open if witness not in each.undecided]
        every = [*self.agreements, *pledged, proposal.agreement]
        can_keep = meaning.constraints(every, self.position, witness).are_satisfiable
        signs = answer.act is Act.ACCEPT and proposal.undecided == (answer.sender,)
        if signs and can_keep(self.position.table):
            return talks.doubting([proposal.agreement])._accept(proposal, answer.sender)
        return talks, Effect.VOID

    def _accept(self, proposal: Proposal, power: str) -> tuple[Talks, Effect]:
        others = tuple(other for other in self.open if other is not proposal)
        undecided = tuple(name for name in proposal.undecided if name != power)
        if undecided:
            waiting = Proposal(proposal.message, undecided)
            return replace(self, open=(*others, waiting)), Effect.ACCEPTED
        signed = tuple(dict.fromkeys((*self.agreements, proposal.agreement)))
        return replace(self, open=others, agreements=signed), Effect.SIGNED

    def _lapse(self, closed: list[Proposal]) -> Talks:
        return replace(
            self,
            open=tuple(proposal for proposal in self.open if proposal not in closed),
            lapsed=self.lapsed | {(message.deal, message.parties) for message, _ in closed},
        )


def check_deal(agreement: Agreement, position: Position) -> None:
    """Refuse a deal that speaks for a third power, or that could not be carried out."""
    if not agreement.deal:
        raise ProtocolError("a proposal needs a deal")
    for clause in agreement.deal:
        if outsiders := sorted(set(clause.parties) - set(agreement.parties)):
            raise ProtocolError(f"{outsiders[0]} is named in the deal but is not a party to it")
        for atom in atoms(clause.formula):
            if isinstance(atom, Do):
                _check_order(atom, clause.bound, position)
            else:
                _check_predicate(atom, clause.parties, position)
    try:
        needs = [meaning.constraints([agreement], position, power) for power in agreement.parties]
    except InputError as error:
        raise ProtocolError(str(error)) from None
    if not all(own.permit(own.required) for own in needs):
        raise ProtocolError("the deal contradicts itself")


def _check_order(do: Do, bound: Names, position: Position) -> None:
    if do.power not in bound or position.unit_owners.get(do.order.unit, do.power) != do.power:
        raise ProtocolError(f"{do.order} is a commitment for another power's unit")
    if do.order not in position.table.index:
        raise ProtocolError(f"{do.order} is an impossible order")


def _check_predicate(predicate: Predicate, parties: Names, position: Position) -> None:
    if outsiders := sorted(set(predicate.powers) - set(parties)):
        raise ProtocolError(f"the deal commits {outsiders[0]}, which is a third power")
    if predicate.until and predicate.until < position.phase:
        raise ProtocolError(f"{predicate.until} has passed")
    if fault := next(predicate.faults(parties, position), None):
        raise ProtocolError(fault)
