"""A seat's correspondence: who speaks which dialect, what each understands, and the limits."""

from collections import Counter
from contextlib import suppress
from typing import Any

from bots.engines.engine import Engine
from gbdi_agent.seat import Fluency
from negotiation.dialect import L1, Dialect, DialectError, Letter, Reading, Term
from negotiation.english import English
from negotiation.meaning import Agreement
from negotiation.messages import Act, Deal, Message
from negotiation.predicates import Names
from negotiation.protocol import MAX_MESSAGES, Talks

MAX_COURTESIES = 20
"""Replies to one power in one phase that the player had no part in, such as `HUH`."""


def text_dialects(opens_in_english: bool) -> tuple[Dialect, ...]:
    """For a server whose press is free text, the one to open in first."""
    return (English(), L1()) if opens_in_english else (L1(), English())


class Correspondence:
    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._spoken: dict[str, Dialect] = {}
        self._understood: dict[str, frozenset[Term]] = {}
        self._wordings: dict[tuple[Deal, Names], str] = {}
        self._received: Counter[str] = Counter()
        self._courtesies: Counter[str] = Counter()

    def begin(self, talks: Talks) -> None:
        self._received.clear()
        self._courtesies.clear()
        standing = {(each.deal, each.parties) for each in talks.agreements}
        self._wordings = {key: text for key, text in self._wordings.items() if key in standing}

    def fluency(self, power: str) -> Fluency:
        if not self._engine.dialects:
            return Fluency(power, frozenset())
        dialect = self.dialect_of(power)
        understood = self._understood.get(power, dialect.terms)
        return Fluency(power, understood & (dialect.terms | dialect.advanced_terms))

    def is_flooding(self, power: str) -> bool:
        """Its letters go unread for the rest of the phase."""
        return self._received[power] > MAX_MESSAGES

    def dialect_of(self, power: str) -> Dialect:
        return self._spoken.get(power) or self._engine.dialect_of(power)

    def read(self, letter: Letter, talks: Talks) -> Reading:
        """Raises an `InputError` on press that is refused."""
        sender = letter.sender
        self._received[sender] += 1
        if self.is_flooding(sender):
            raise DialectError(f"over the limit of {MAX_MESSAGES} messages in a phase")
        formal_first = sorted(self._engine.dialects, key=lambda each: not each.is_formal)
        dialect = next((each for each in formal_first if each.recognises(letter.text)), None)
        if dialect is None:
            return Reading()
        reading = dialect.read(letter, talks)
        message = reading.message
        if message and (message.sender != sender or self._engine.power not in message.recipients):
            raise DialectError("its message names another sender or other recipients")
        self._adopt(sender, dialect, is_business=message is not None)
        if message and message.act is Act.PROPOSE:
            self._wordings[message.deal, message.parties] = letter.text
        if reading.knows is not None:
            self._understood[sender] = reading.knows
        if reading.lacks:
            self._understood[sender] = self.fluency(sender).terms - reading.lacks
        return reading

    def _adopt(self, power: str, dialect: Dialect, is_business: bool) -> None:
        """A program's greeting in plain words does not change the dialect that it has used."""
        spoken = self._spoken.get(power)
        if spoken is None or dialect.is_formal or is_business:
            if self.dialect_of(power) is not dialect:
                self._understood.pop(power, None)
            self._spoken[power] = dialect

    def write(self, message: Message, talks: Talks) -> list[Letter]:
        """The letters that say `message` to each recipient in its own dialect."""
        if not self._engine.dialects:
            raise DialectError("this game has no press")
        readers: dict[Dialect, Names] = {}
        for power in message.recipients:
            dialect = self.dialect_of(power)
            readers[dialect] = (*readers.get(dialect, ()), power)
        is_answer = message.act in (Act.ACCEPT, Act.REJECT)
        wording = self._wordings.get((message.deal, message.parties), "") if is_answer else ""
        return [
            Letter(message.sender, recipients, text)
            for dialect, recipients in readers.items()
            for text in (
                dialect.answer(message, talks, wording)
                if dialect.recognises(wording)
                else dialect.write(message, talks)
            )
        ]

    def courtesies(self, recipient: str, texts: list[str]) -> list[Letter]:
        """Rationed, so that two programs cannot keep each other answering for ever."""
        self._courtesies[recipient] += len(texts)
        allowed = texts if self._courtesies[recipient] <= MAX_COURTESIES else []
        return [Letter(self._engine.power, (recipient,), text) for text in allowed]

    def replies(self, recipient: str, texts: list[str], talks: Talks) -> list[Letter]:
        """As `courtesies`, for texts that the recipient's next letter may be an answer to."""
        letters = self.courtesies(recipient, texts)
        if texts and not letters:
            self.lose_thread(recipient, talks)
        return letters

    def lose_thread(self, power: str, talks: Talks) -> None:
        """Its next letter is not to be taken for an answer to the seat's last."""
        for dialect in self._engine.dialects:
            dialect.lose_thread(self._engine.power, power, talks)

    def refusal(self, proposal: Message, talks: Talks) -> list[Letter]:
        """The answer to a proposal that the governor keeps from the player."""
        with suppress(DialectError):
            letters = self.write(proposal.answer(Act.REJECT, self._engine.power), talks)
            texts = [letter.text for letter in letters if proposal.sender in letter.recipients]
            return self.courtesies(proposal.sender, texts)
        return []

    def expiries(self, agreement: Agreement, talks: Talks) -> list[Letter]:
        power = self._engine.power
        return [
            Letter(power, (partner,), text)
            for partner in agreement.parties
            if partner != power and talks.position.is_alive(partner)
            for text in self.dialect_of(partner).write_expiry(agreement.deal, talks)
        ]

    def dump(self) -> dict[str, Any]:
        return {
            "spoken": {power: dialect.name for power, dialect in self._spoken.items()},
            "understood": {power: sorted(terms) for power, terms in self._understood.items()},
        }

    def load(self, spoken: dict[str, str], understood: dict[str, list[Term]]) -> None:
        dialects = {dialect.name: dialect for dialect in self._engine.dialects}
        self._spoken = {power: dialects[name] for power, name in spoken.items() if name in dialects}
        self._understood = {power: frozenset(terms) for power, terms in understood.items()}
