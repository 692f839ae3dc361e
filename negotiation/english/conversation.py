"""One phase's conversation with one power: what its letters refer to, and what awaits its word."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace

from negotiation.dialect import Reading, conjuncts
from negotiation.english import replies
from negotiation.english.clauses import Sentence, is_place, vocabulary
from negotiation.english.offers import MAX_CHOICES, Offer, offer_in
from negotiation.english.remarks import Cue, Remarks, remarks_in
from negotiation.english.wishes import Scene
from negotiation.english.writing import sentence
from negotiation.meaning import Agreement
from negotiation.messages import (
    Act,
    Claim,
    Deal,
    Do,
    Formula,
    Message,
    Point,
    Pressure,
    Topic,
    atoms,
)
from negotiation.protocol import Effect, ProtocolError, Talks

MAX_HINTS = 2
"""Letters in a phase that are told that they were not understood."""
_ORDINALS = ("1 first", "2 second two", "3 third three", "4 fourth four")
_NUMBERS = {word: index for index, words in enumerate(_ORDINALS) for word in words.split()}
_AROUND_A_CHOICE = vocabulary(
    "yes ok i mean meant one option number from with using use my your army fleet unit in , ( ) -"
)
_NO_OFFER = "that offer is no longer open"
_ASKING = Act.WHY, Act.QUESTION, Act.CHALLENGE


@dataclass(frozen=True)
class _Sense:
    """What a letter may mean: one of `choices`, or nothing but what `remark` says."""

    choices: Sequence[Message] = ()
    is_plain: bool = True
    remark: str = ""


@dataclass
class Conversation:
    reader: str
    sender: str
    _awaiting: Sequence[Message] = ()
    """Readings that the sender has been asked to confirm."""
    _passed_over: set[Message] = field(default_factory=set)
    """The proposals that the sender has since written about something else."""
    _question: Claim | None = None
    """What the reader has just asked."""
    _last: Message | None = None
    _hints: int = 0

    def note_question(self, claim: Claim) -> None:
        self._question = claim

    def lose_thread(self, talks: Talks) -> None:
        self._awaiting, self._question = (), None
        self._passed_over.update(self._on_offer(talks), self._just_withdrawn(talks))

    def read(self, text: str, sentences: Sequence[Sentence], scene: Scene, talks: Talks) -> Reading:
        remarks = remarks_in(sentences, scene)
        sense = self._confirmation(sentences, remarks, talks) or self._sense(remarks, scene, talks)
        choices, problem = _allowed(sense.choices if sense else (), talks)
        is_asking = sense and sense.is_plain and choices and choices[0].act in _ASKING
        if not is_asking:
            self.lose_thread(talks)
        self._awaiting = ()
        if sense is None:
            return self._otherwise(remarks)
        said = [sense.remark] if sense.remark else []
        if not choices:
            return Reading(replies=tuple(said or [replies.refusal(problem)]))
        is_verbatim = sentence(choices[0], talks, self.reader) == text
        if is_verbatim or (sense.is_plain and len(sense.choices) == 1):
            self._last = choices[0]
            echo = () if is_verbatim else (replies.understood(choices[0], talks, self.reader),)
            return Reading(choices[0], echo)
        self._awaiting = choices[-MAX_CHOICES:]
        question = replies.question(self._awaiting, talks, self.reader)
        return Reading(replies=(" ".join([*said, question]),))

    @property
    def awaiting(self) -> Sequence[Message]:
        return self._awaiting

    def _otherwise(self, remarks: Remarks) -> Reading:
        if Cue.DRAW in remarks.cues:
            return Reading(offers_draw=True)
        if (remarks.is_complete and not remarks.greets) or self._hints >= MAX_HINTS:
            return Reading()
        self._hints += 1
        return Reading(replies=(replies.GREETING if remarks.greets else replies.HINT,))

    def _confirmation(
        self, sentences: Sequence[Sentence], remarks: Remarks, talks: Talks
    ) -> _Sense | None:
        """The answer to "do you mean ...?", if the letter is one."""
        if not self._awaiting:
            return None
        if chosen := _chosen(self._awaiting, sentences):
            return _Sense(chosen)
        cue = remarks.cues[0] if remarks.cues else None
        if not remarks.is_complete or remarks.statement or remarks.pressure:
            return None
        if cue in (Cue.NO, Cue.WITHDRAW, Cue.RETRACT):
            return _Sense(remark=replies.DROPPED)
        if set(remarks.cues) != {Cue.YES}:
            return None
        # Whatever the reader has put since then may be what the yes is for.
        newer = [each for each in self._on_offer(talks) if each not in self._passed_over]
        return _Sense([*self._awaiting, *self._assents(newer, talks)])

    def _sense(self, remarks: Remarks, scene: Scene, talks: Talks) -> _Sense | None:
        offer, statement = offer_in(remarks.rest, scene), remarks.statement
        is_only_a_claim = statement and remarks.is_complete
        if offer and not is_only_a_claim:
            return self._offered(offer, remarks, scene, talks)
        for cue in remarks.cues:
            if sense := self._cued(cue, remarks, talks):
                return sense
        if statement:
            message = self._message(statement.act, talks, scene.parties, point=statement.claim)
            is_whole = remarks.is_complete or statement.act in _ASKING
            return _Sense([message], statement.is_plain and is_whole)
        if remarks.pressure is Pressure.REWARD and remarks.is_complete:
            debt = Claim(Topic.OWES, self.sender, self.reader)
            return _Sense([self._message(Act.INFORM, talks, point=debt)])
        return None

    def _offered(self, offer: Offer, remarks: Remarks, scene: Scene, talks: Talks) -> _Sense:
        is_stuck = offer.obstacle is not None or not offer.deals
        remark = replies.obstacle(offer.obstacle, scene) if is_stuck else ""
        agrees = bool({Cue.YES, Cue.ACCEPT}.intersection(remarks.cues))
        for proposal in reversed(self._on_offer(talks)):
            offered, readings = _promises(proposal.deal), list(map(_promises, offer.deals))
            if offered in readings or (agrees and any(own <= offered for own in readings)):
                # To repeat a part of an offer is not plainly to take the rest.
                is_plain = offer.is_plain and offered in readings
                return _Sense([proposal.answer(Act.ACCEPT, self.sender)], is_plain, remark)
        point = remarks.pressure or remarks.appeal
        proposals = [
            self._message(Act.PROPOSE, talks, scene.parties, d, point) for d in offer.deals
        ]
        return _Sense(proposals, offer.is_plain, remark)

    def _cued(self, cue: Cue, remarks: Remarks, talks: Talks) -> _Sense | None:
        on_offer, heard = self._on_offer(talks), talks.stores.of(self.reader, self.sender)
        match cue:
            case Cue.YES | Cue.ACCEPT:
                return self._yes(cue, remarks, talks)
            case Cue.NO if self._question and not on_offer:
                denial = self._message(Act.INFORM, talks, point=self._question.denial)
                return _Sense([denial], remarks.is_complete)
            case Cue.NO if on_offer:
                point = remarks.reason or (remarks.appeal if remarks.is_complete else None)
                refusal = on_offer[-1].answer(Act.REJECT, self.sender, point)
                return _Sense([refusal], not self._question and Cue.YES not in remarks.cues)
            case Cue.WHY if subject := self._last_deal(talks):
                return _Sense([replace(subject, act=Act.WHY, point=None)])
            case Cue.WHY | Cue.CHALLENGE if heard and not remarks.statement:
                return _Sense([self._message(Act.CHALLENGE, talks, point=heard[-1])])
            case Cue.WHY | Cue.CHALLENGE if remarks.is_complete and not remarks.statement:
                return _Sense(remark=replies.refusal("I have put nothing to you this turn"))
            case Cue.RETRACT | Cue.WITHDRAW if not remarks.statement:
                return self._taken_back(cue, talks)
            case Cue.NOTICE:
                return self._notice(remarks, talks)
        return None

    def _yes(self, cue: Cue, remarks: Remarks, talks: Talks) -> _Sense | None:
        # The yes may have crossed with the withdrawal of the offer that it is for.
        on_offer, crossed = self._on_offer(talks), self._just_withdrawn(talks)
        if not (choices := self._assents([*crossed, *on_offer], talks)):
            return _Sense(remark=replies.refusal(_NO_OFFER)) if cue is Cue.ACCEPT else None
        is_current = cue is Cue.ACCEPT or not self._passed_over.intersection(on_offer)
        is_whole = remarks.is_complete and set(remarks.cues) <= {Cue.YES, Cue.ACCEPT}
        is_whole &= not (remarks.reason or remarks.pressure or remarks.statement)
        return _Sense(choices, is_whole and is_current and not crossed)

    def _assents(self, proposals: Sequence[Message], talks: Talks) -> list[Message]:
        answers = [proposal.answer(Act.ACCEPT, self.sender) for proposal in proposals]
        if self._question:
            answers.append(self._message(Act.INFORM, talks, point=self._question))
        return answers

    def _taken_back(self, cue: Cue, talks: Talks) -> _Sense | None:
        claims = talks.stores.of(self.sender, self.reader)
        own = [m for m, _ in talks.open if m.sender == self.sender and self.reader in m.recipients]
        just_proposed = self._last is not None and self._last.act is Act.PROPOSE
        if own and (cue is Cue.WITHDRAW or just_proposed or not claims):
            return _Sense([self._message(Act.WITHDRAW, talks, own[-1].parties)])
        if claims:
            return _Sense([self._message(Act.RETRACT, talks, point=claims[-1])])
        if on_offer := self._on_offer(talks):
            return _Sense([on_offer[-1].answer(Act.REJECT, self.sender)])
        notice = self._standing(talks)
        return _Sense(notice, is_plain=False) if notice else None

    def _notice(self, remarks: Remarks, talks: Talks) -> _Sense:
        point = remarks.reason or remarks.appeal
        if choices := [replace(each, point=point) for each in self._standing(talks)]:
            return _Sense(choices, remarks.is_complete)
        return _Sense(remark=replies.refusal("we have no deal that lasts until notice"))

    def _standing(self, talks: Talks) -> list[Message]:
        """Notice on each deal between the two that it could end."""
        return [
            self._message(Act.REJECT, talks, each.parties, each.deal)
            for each in self._between(talks)
            if each.is_open_ended
        ]

    def _last_deal(self, talks: Talks) -> Message | None:
        """What "why?" is about: an offer in hand, one that was turned down, or notice."""
        if on_offer := self._on_offer(talks):
            return on_offer[-1].answer(Act.WHY, self.sender)
        if (last := self._last) and (last.deal, last.parties) in talks.lapsed:
            return last
        ending = (each for each in self._between(talks) if each.notice == talks.position.phase)
        return next((self._message(Act.WHY, talks, a.parties, a.deal) for a in ending), None)

    def _between(self, talks: Talks) -> list[Agreement]:
        return [each for each in talks.agreements if {self.sender, self.reader} <= {*each.parties}]

    def _on_offer(self, talks: Talks) -> list[Message]:
        """The proposals between the two that await the sender's answer."""
        return [m for m, left in talks.open if self.sender in left and self.reader in m.parties]

    def _just_withdrawn(self, talks: Talks) -> list[Message]:
        withdrawn = (message for message, left in talks.withdrawn if self.sender in left)
        return [message for message in withdrawn if message not in self._passed_over]

    def _message(
        self,
        act: Act,
        talks: Talks,
        parties: Sequence[str] = (),
        deal: Deal = (),
        point: Point | None = None,
    ) -> Message:
        others = tuple(power for power in parties if power != self.sender) or (self.reader,)
        return Message(act, self.sender, others, talks.position.phase, deal, point)


def _allowed(choices: Sequence[Message], talks: Talks) -> tuple[list[Message], str]:
    """Those that the governor would pass, and its objection to another."""
    allowed, problem = [], ""
    for message in dict.fromkeys(choices):
        try:
            if talks.after(message)[1] is Effect.VOID:
                raise ProtocolError(_NO_OFFER)
            allowed.append(message)
        except ProtocolError as error:
            problem = str(error)
    return allowed, problem


def _chosen(choices: Sequence[Message], sentences: Sequence[Sentence]) -> list[Message]:
    """The choices that a bare "2" or "from Paris" picks."""
    words = [w for each in sentences for w in each.text.split() if w not in _AROUND_A_CHOICE]
    if len(words) != 1 or any(each.is_question for each in sentences):
        return []
    if words[0] in _NUMBERS:
        return list(choices[_NUMBERS[words[0]] :][:1])
    return [
        message
        for message in choices
        if len(choices) > 1 and is_place(words[0])
        for _, part in _promises(message.deal)
        if isinstance(part, Do) and part.order.province == words[0][1:4]
    ]


def _promises(deal: Deal) -> set[tuple[str, Formula]]:
    """Who promises what, however the deal is put together."""
    return {
        (power, part)
        for clause in deal
        for part in conjuncts(clause.formula)
        for atom in atoms(part)
        for power in ((atom.power,) if isinstance(atom, Do) else atom.powers)
        if power in clause.bound
    }
