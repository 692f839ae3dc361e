"""Press at one table. Bots speak the message tree, and people read and write it in English."""

import time
from collections.abc import Sequence
from contextlib import suppress

from bots.table.company import Company
from bots.table.game import Game
from bots.table.limits import MAX_TEXT, LimitError
from bots.table.terms import Term, deal_of, key_of
from gbdi_agent.seat import Echo, Said, Trouble
from negotiation import meaning
from negotiation.dialect import L1, Letter
from negotiation.english import English, describe_deal, replies, sentence
from negotiation.meaning import Verdict
from negotiation.messages import Act, Deal, Message, Reason
from negotiation.predicates import Names
from negotiation.protocol import MAX_MESSAGES, Effect, ProtocolError, Talks
from planner.errors import InputError

MAX_UNASKED = 3
"""Proposals from one bot to one person in a phase, beyond one for each that the person made."""
_LAST_WORD_SECONDS = 3.0
"""A bot needs a moment to change its orders, so nothing is signed with one any later."""
_LAPSED = "The offer has lapsed."
_UNANSWERED = "No answer came. This bot may not negotiate at all."
_TOO_LATE = "that offer is no longer open"


class Press:
    def __init__(self, game: Game, company: Company) -> None:
        self._game, self._company = game, company
        self._english = English()
        """What a person has yet to confirm binds nobody, and so is not stored."""

    def write(self, person: str, partner: str, text: str) -> list[Deal]:
        """A bot reads the words for a message. Between people words are only words, so any deals
        that they could mean are returned, for the writer to propose or not."""
        game, text = self._game, text.strip()
        self._check_letter(person, partner, text)
        letter, talks = Letter(person, (partner,), text), game.round.seen_by(person).talks
        if L1().recognises(text) and (formal := L1().read(letter, talks).message):
            self._speak(person, formal)
            return []
        self._post(letter)
        if partner in game.people:
            return _deals_in(letter, talks)
        try:
            self._read(letter, talks)
        except InputError as error:
            self._post(Letter(partner, (person,), replies.refusal(str(error))))
        return []

    def guesses(self, person: str, bot: str) -> Sequence[Message]:
        """The readings of its words that the bot has asked the person to confirm."""
        return self._english.awaiting(bot, person, self._game.round.talks)

    def propose(self, person: str, partner: str, terms: Sequence[Term], instead_of: str) -> None:
        """A counter-proposal also rejects the proposal whose key is `instead_of`."""
        talks = self._game.round.talks
        self._check_partner(person, partner)
        deal = deal_of(terms, tuple(sorted((person, partner))), talks.position)
        proposal = Message(Act.PROPOSE, person, (partner,), talks.position.phase, deal)
        self._check_speech(person, proposal)
        for countered, undecided in talks.open:
            if person in undecided and key_of(countered.deal, countered.parties) == instead_of:
                rejection = countered.answer(Act.REJECT, person)
                talks.after(rejection)[0].after(proposal)  # Both are said, or neither.
                self._speak(person, rejection)
        self._speak(person, proposal)

    def answer(self, person: str, key: str, act: Act) -> None:
        """Accept, reject, question or withdraw a proposal; or give notice on a deal."""
        talks = self._game.round.talks
        for each in (*(proposal.agreement for proposal in talks.open), *talks.agreements):
            if person in each.parties and key_of(each.deal, each.parties) == key:
                others = tuple(power for power in each.parties if power != person)
                deal = () if act is Act.WITHDRAW else each.deal
                return self._speak(person, Message(act, person, others, talks.position.phase, deal))
        raise InputError(_TOO_LATE)

    def hear(self, said: Said) -> None:
        power, message = said
        is_delivered = False
        try:
            if message.sender != power:
                raise ProtocolError(f"it cannot speak as {message.sender}")
            is_current = message.phase == self._game.round.position.phase
            is_delivered = is_current and not self._pesters(message) and self._relay(message)
        except ProtocolError as error:
            self._game.report(power, Trouble.VIOLATION, str(error))
        self._company.deliver(power, Echo(message, is_delivered))

    def close_unanswered(self) -> None:
        """Nobody is left waiting for a bot that has finished without answering. Nor does a bot
        wait for a person, once every person is ready."""
        game = self._game
        for message, undecided in game.round.talks.open:
            if mute := next(filter(self._company.is_resting, undecided), None):
                self._lapse(message, message.answer(Act.REJECT, mute), _UNANSWERED)
            elif message.sender in game.bots and game.are_people_ready:
                for person in [power for power in undecided if power in game.people][:1]:
                    self._lapse(message, message.answer(Act.REJECT, person, Reason.LATE))

    def withdraw_bots_offers(self) -> None:
        """A bot that is seated afresh does not know what it had proposed."""
        game = self._game
        for message, _ in game.round.talks.open:
            if message.sender in game.bots:
                withdrawal = Message(
                    Act.WITHDRAW, message.sender, message.recipients, message.phase
                )
                self._lapse(message, withdrawal)

    def announce(self, verdicts: Sequence[Verdict]) -> None:
        game = self._game
        for agreement, power, breaches in verdicts:
            key, kind = key_of(agreement.deal, agreement.parties), "broken" if breaches else "kept"
            for person, others in self._readers(agreement.parties):
                text = describe_deal(agreement.deal, game.round.position, person)
                game.add_entry(person, kind, power, others, text, key)

    def _check_partner(self, person: str, partner: str) -> None:
        if partner == person or partner not in self._game.chairs:
            raise InputError(f"{partner!r} is not another power in this game")

    def _check_letter(self, person: str, partner: str, text: str) -> None:
        game = self._game
        self._check_partner(person, partner)
        if not text:
            raise InputError("the message is empty")
        if len(text) > MAX_TEXT:
            raise InputError(f"a message is limited to {MAX_TEXT:,} characters")
        own = (game.progress.phase, person)
        if sum((e["phase"], e["sender"]) == own for e in game.entries[person]) >= MAX_MESSAGES:
            raise LimitError(f"over the limit of {MAX_MESSAGES} messages in a phase")

    def _check_speech(self, person: str, message: Message) -> None:
        game, deadline = self._game, self._game.progress.deadline
        if message.sender != person:
            raise InputError(f"you cannot speak as {message.sender}")
        is_late = deadline is not None and deadline - time.time() < _LAST_WORD_SECONDS
        binds = message.act in (Act.PROPOSE, Act.ACCEPT)
        if is_late and binds and set(message.parties) & set(game.bots):
            raise InputError("it is too late in the phase to sign a deal")
        if game.round.talks.after(message)[1] is Effect.VOID:
            raise InputError(_TOO_LATE)

    def _read(self, letter: Letter, talks: Talks) -> None:
        person, (bot,) = letter.sender, letter.recipients
        reading = self._english.read(letter, talks)
        texts = list(reading.replies)
        if reading.offers_draw:
            agrees = self._game.chairs[bot].votes_draw
            texts += self._english.write_draw(Act.ACCEPT if agrees else Act.REJECT)
        if message := reading.message:
            self._check_speech(person, message)
            self._relay(message, understood=" ".join(texts))
        elif texts:
            self._post(Letter(bot, (person,), " ".join(texts)))

    def _speak(self, person: str, message: Message) -> None:
        self._check_speech(person, message)
        self._relay(message)
        # A later "yes" must not confirm a guess from before this.
        for power in message.recipients:
            self._english.lose_thread(power, person, self._game.round.talks)

    def _pesters(self, message: Message) -> bool:
        """It is a bot's proposal to a person who has had enough of them, or has finished."""
        game, bot = self._game, message.sender
        people = [power for power in message.recipients if power in game.people]
        if message.act is not Act.PROPOSE or not people:
            return False
        proposals = [each for each in game.round.messages if each.act is Act.PROPOSE]

        def count(sender: str, recipient: str) -> int:
            return sum(p.sender == sender and recipient in p.recipients for p in proposals)

        return game.are_people_ready or any(
            count(bot, person) >= MAX_UNASKED + count(person, bot) for person in people
        )

    def _relay(self, message: Message, understood: str = "") -> bool:
        """A person who typed the message sees it as the bot says that it `understood` it."""
        game, before = self._game, self._game.round.talks
        _, effect = before.after(message)
        if effect is Effect.VOID:
            return False
        self._pass_on(message)
        if message.sender in game.bots:
            self._english.write(message, before)  # It keeps track of the bot's questions.
        kind = "notice" if effect is Effect.NOTICE else message.act.value
        key = key_of(message.deal, message.parties) if message.deal else ""
        for person, others in self._readers(message.parties):
            if understood and person == message.sender:
                offered = key if message.act is Act.PROPOSE else ""
                game.add_entry(person, "understood", others[0], others, understood, offered)
            else:
                text = sentence(message, before, person)
                game.add_entry(person, kind, message.sender, others, text, key)
            if effect is Effect.SIGNED:
                self._enter_promises(person)
        return True

    def _lapse(self, proposal: Message, closing: Message, text: str = _LAPSED) -> None:
        try:
            self._pass_on(closing)
        except ProtocolError:
            return  # Its sender is over the limit of messages, so the phase's end must close it.
        for person, others in self._readers(proposal.parties):
            self._game.add_entry(person, "lapsed", proposal.sender, others, text)

    def _pass_on(self, message: Message) -> None:
        self._game.add_message(message)
        is_awaited = message.act is Act.PROPOSE and message.sender in self._game.people
        for power in message.recipients:
            if power in self._game.bots:
                self._company.deliver(power, message, message.sender if is_awaited else None)

    def _post(self, letter: Letter) -> None:
        for person, others in self._readers((letter.sender, *letter.recipients)):
            self._game.add_entry(person, "text", letter.sender, others, letter.text)

    def _readers(self, parties: Names) -> list[tuple[str, list[str]]]:
        """The people among `parties`, each with the others."""
        people = [power for power in parties if power in self._game.people]
        return [(person, [other for other in parties if other != person]) for person in people]

    def _enter_promises(self, person: str) -> None:
        """Give promised orders to units that have none, so that nobody betrays by oversight."""
        game, talks = self._game, self._game.round.talks
        promised = meaning.constraints(game.deals_of(person), talks.position, person).required
        orders = game.orders_of(person)
        ordered = {order.unit for order in orders}
        mine = set(talks.position.units[person]) - ordered
        orders += {order.unit: order for order in sorted(promised) if order.unit in mine}.values()
        game.update(person, orders=list(map(str, orders)))
        if game.breaches(person):
            game.update(person, is_ready=False)


def _deals_in(letter: Letter, talks: Talks) -> list[Deal]:
    english = English()
    with suppress(InputError):
        sure = english.read(letter, talks).message
        readings = [sure] if sure else english.awaiting(letter.recipients[0], letter.sender, talks)
        return [message.deal for message in readings if message.act is Act.PROPOSE]
    return []
