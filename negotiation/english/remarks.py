"""Everything in a letter but its deal: answers, claims, reasons, pressure and set phrases."""

import re
from collections.abc import Sequence
from enum import Enum, auto
from typing import NamedTuple

from negotiation.english.clauses import (
    PLACE,
    POWER,
    Clause,
    Sentence,
    clauses_of,
    is_power,
    pattern,
    vocabulary,
)
from negotiation.english.wishes import HEDGES, Scene
from negotiation.messages import Act, Claim, Pressure, Reason, Topic


class Cue(Enum):
    YES = auto()
    ACCEPT = auto()
    """A yes that can only be about an offer."""
    NO = auto()
    WHY = auto()
    CHALLENGE = auto()
    RETRACT = auto()
    WITHDRAW = auto()
    NOTICE = auto()
    DRAW = auto()
    GREETING = auto()
    PLEASANTRY = auto()


_IT = r"( (it|that|this|(your |my |that |this |our )?(last )?(offer|proposal|deal|plan)))?"
_YES = (
    r"yes|y|sure( thing)?|ok|deal|done|agreed|i agree|fine( by me| with me)?|of course|correct"
    r"|(that is )?right|exactly|will do|can do|no problem|why not|you (got it|bet|are on)|i am in"
    r"|count me in|(that |it |this )?(sounds?|looks?) (good|great|fine|fair|like plan)( to me)?"
    r"|(that |it |this )?works( for me)?|let us do (it|that|this)|(it is|you have|we have) deal"
    r"|(that|it) is (fine|ok|good)( by me| with me)?|i (can|will) do (it|that)|confirm(ed)?|perfect"
    r"|happy to|good (idea|plan)|all right"
)
_PACT = r"(deal|agreement|alliance|peace|truce|pact|treaty)"
_CUES = {
    Cue.ACCEPT: rf"(i )?accept(ed)?{_IT}",
    Cue.YES: rf"({_YES})( ({_YES}|thanks)){{0,2}}",
    Cue.NO: r"(sorry )?(no|n|(of course )?not|never|no way|no deal"
    r"|not (now|this (time|turn)|interested|chance)"
    rf"|(i )?(will |must |have to )?(pass|decline|refuse|reject){_IT}|i would rather not|wrong"
    r"|i (can|will) not( do (it|that)| agree( to that)?)?|i do not (think so|agree|accept)"
    r"|no can do|i am afraid not|(that|it) (do|will) not work( for me)?|not what i meant"
    r"|neither|none( of them)?)( thanks| thank you| sorry)?",
    Cue.WHY: r"why( not| is that| that| so| should i| would i| do you want (it|that|this))?"
    r"|what for|how come|what is (it|that) for|what is in it for (me|you)|to what end|explain",
    Cue.CHALLENGE: r"says who|who (says|said|told you)( so| that)?|how do you know( that)?"
    r"|prove it|what makes you (say|think)( so| that)?|i do not believe (you|it|that)|are you sure"
    r"|(any |what )?(proof|evidence)|where did you hear (that|it)|i doubt (it|that)",
    Cue.RETRACT: r"i take (it|that) back|i take back what i said|i was (wrong|mistaken)"
    r"|i retract( that| it)?|forget (what )?i said( that)?|i lied",
    Cue.WITHDRAW: rf"(i )?(withdraw|cancel|scratch|forget|ignore|disregard){_IT}|never ?mind{_IT}"
    r"|(my )?offer is (off|withdrawn)( table)?|i( have)? changed my mind",
    Cue.NOTICE: rf"(our |this |that )?{_PACT} (is (over|off|finished|ended|done|at end)|ends)"
    rf"( now| here)?|i( am| will| hereby| want to)? (end|ending|cancel|cancelling|canceling|leave"
    rf"|call off|calling off)( our| this| that)? {_PACT}|i( am)? (give|giving)( you)? notice"
    rf"|no more {_PACT}|we are no longer (ally|allied|at peace)",
    Cue.DRAW: r"((how|what) about |let us |(shall|should|can|could) we |i (propose|offer|suggest) "
    r"|(do you |would you )?(want|like|accept|fancy) (to )?|(will|would|can) you |time for )?"
    r"(all )?(agree (to|on) |vote (for )?|call it |settle for |take )?draw( now| game| this)?",
    Cue.GREETING: r"(hi|hello|hey|greetings|good (morning|evening|day))( there)?",
    Cue.PLEASANTRY: r"thanks|thank you( much)?|great|good|nice|cool|awesome|excellent|sorry|well"
    r"|watch out|beware|careful|fyi|heads up|listen|look|so|after all"
    r"|good luck|friend|my friend|mate|buddy|then|haha|lol|oh|hmm|actually|understood|got it",
}
_PATTERNS = {cue: pattern(expression) for cue, expression in _CUES.items()}
_HARM = r"(attack|come (for|after)|crush|destroy|declare war|treat you as enemy|be your enemy)"
_PRESSURES = {
    Pressure.THREAT: pattern(
        r"(or( else)?|otherwise|if (you (refuse|do not)|not))( ,)? "
        rf"(i( will| am going to| will have to)? {_HARM}( on)?( you)?|(it|this) (is|means) \S?war"
        r"|you will (regret it|be sorry)|face consequences)|or else$"
    ),
    Pressure.REWARD: pattern(
        r"(do (this|that|it) and |and )?i (will|would) (owe you( one| favour| big)?"
        r"|return favour|pay you back|make it up to you|make it worth your while)"
        r"( later| next turn| next year)?"
    ),
}
_REASONS = {
    Reason.COMMITTED: pattern(
        r"(another|other) (deal|plans|commitments?)|already (promised|agreed)"
    ),
    Reason.DISTRUST: pattern(r"(do|can) not trust you"),
    Reason.LENGTHY: pattern(r"too long"),
    Reason.LATE: pattern(r"too late"),
    Reason.COSTLY: pattern(
        r"costs? me|too (costly|expensive|risky)|not worth|nothing in it for me"
    ),
}
_WHO = rf"(?P<subject>i|you|{POWER})"
_WHOM = rf"(?P<object>me|you|{POWER})"
_HELPER = r"(?:am|are|is|will|do|have|has|did)"
_TOPICS = {
    Topic.ATTACKS: r"(?:(?:going|about|planning|plans?|intends?|preparing|want) (?:to|on) )?"
    rf"(?:attack|(?:come|coming) (?:for|after|at)|(?:move|turn|turning) (?:against|on)) {_WHOM}",
    Topic.BETRAYED: r"(?:betrayed|stabbed|backstabbed|lied to|(?:broke|broken)"
    rf"(?: \S+)? (?:deal|promise|word) (?:with|to)) {_WHOM}",
    Topic.OWES: rf"owe {_WHOM}(?: one| favour)?",
    Topic.WANTS: r"(?:want|after|going for|(?:going|plans?|planning|want) to take)"
    rf" (?P<object>{PLACE})",
    Topic.LEADS: r"(?:(?:close|about|going) to|near|nearing|going for) (?:solo|win|winning)"
    r"|winning|running away with (?:it|game)",
}
_CLAIMS = {
    topic: pattern(
        rf"(?:(?P<asking>{_HELPER}) )?{_WHO}(?: {_HELPER})?(?P<denial> not| never)? (?:{predicate})"
        r"(?: this turn| now| too| again| soon)?"
    )
    for topic, predicate in _TOPICS.items()
}
_FRAMES = {
    Act.CHALLENGE: pattern(r"(what makes you (say|think)|how do you know|who (says|said))( that)?"),
    Act.RETRACT: pattern(r"(i (take back|retract)( what i said)? )?that"),
    Act.QUESTION: pattern(r"(do you (know|think)|is it true)( that)?"),
    Act.INFORM: pattern(r"(all|beware|careful|watch out|fyi|remember|i (know|promise))( that)?|"),
}
_TENTATIVE = HEDGES | vocabulary("i heard that it looks like believe am sure suspect word is")


class Statement(NamedTuple):
    act: Act
    claim: Claim
    is_plain: bool


class Remarks(NamedTuple):
    cues: list[Cue]
    """In the order said, without pleasantries."""
    statement: Statement | None
    pressure: Pressure | None
    reason: Reason | None
    is_complete: bool
    """The letter holds nothing else."""
    greets: bool
    rest: list[Sentence]
    """The letter without its pressure and its claim."""

    @property
    def appeal(self) -> Claim | None:
        """A claim that is plainly made, and so can back a proposal or a refusal."""
        said = self.statement
        return said.claim if said and said.act is Act.INFORM and said.is_plain else None


def remarks_in(sentences: Sequence[Sentence], scene: Scene) -> Remarks:
    pressure = next(
        (kind for kind, said in _PRESSURES.items() if any(said.search(s.text) for s in sentences)),
        None,
    )
    cues, rest = [], []
    statement, reason, is_complete = None, None, True
    for whole in sentences:
        sentence = whole.without(_PRESSURES[pressure]) if pressure else whole
        clauses = clauses_of(sentence)
        found = [_statement(clause, scene) for clause in clauses]
        for clause, claimed in zip(clauses, found, strict=True):
            grounds = next((r for r, said in _REASONS.items() if said.search(clause.text)), None)
            if cue := None if claimed else _cue(clause, scene):
                cues.append(cue)
            statement, reason = statement or claimed, reason or grounds
            is_condition = bool(clause.links & {"if", "unless", "or"})
            is_complete &= bool(cue or claimed or grounds) and not is_condition
        rest += [] if len(clauses) == 1 and found[0] and not _spares(found[0]) else [sentence]
    said: list[Cue] = [cue for cue in cues if cue not in (Cue.PLEASANTRY, Cue.GREETING)]
    return Remarks(said, statement, pressure, reason, is_complete, Cue.GREETING in cues, rest)


def _spares(statement: Statement) -> bool:
    """It may be the promise of a peace."""
    return statement.claim.topic is Topic.ATTACKS and not statement.claim.holds


def _cue(clause: Clause, scene: Scene) -> Cue | None:
    words = [word for word in clause.words if not (is_power(word) and word[1:] in scene.parties)]
    if not words:
        return Cue.PLEASANTRY
    cues = [cue for cue, said in _PATTERNS.items() if said.fullmatch(" ".join(words))]
    if clause.is_question:
        # "Deal?" and "our alliance is over?" ask; they do not answer or declare.
        cues = [cue for cue in cues if cue in (Cue.WHY, Cue.CHALLENGE, Cue.DRAW, Cue.PLEASANTRY)]
    return cues[0] if cues else None


def _statement(clause: Clause, scene: Scene) -> Statement | None:
    if clause.links & {"if", "unless", "when", "once", "or"}:
        return None
    for topic, said in _CLAIMS.items():
        if (found := said.search(clause.text)) and found.end() == len(clause.text):
            claim = _claim(topic, found, scene)
            lead = clause.text[: found.start()].strip()
            act = next((act for act, frame in _FRAMES.items() if frame.fullmatch(lead)), None)
            if claim.subject == claim.object or not (act or _TENTATIVE.issuperset(lead.split())):
                return None
            if act in (None, Act.INFORM) and (found["asking"] or clause.is_question):
                is_request = found["asking"] == "will" and claim.subject == scene.reader
                is_about_sender = claim.object == scene.sender
                return Statement(Act.QUESTION, claim, is_about_sender or not is_request)
            # These are terms of a deal, or commands.
            if re.match(r"you attack|\S+ do not attack", found[0]):
                return None
            return Statement(act or Act.INFORM, claim, act is not None)
    return None


def _claim(topic: Topic, found: re.Match[str], scene: Scene) -> Claim:
    about = found.groupdict().get("object", "")
    about = about[1:4] if topic is Topic.WANTS else scene.power(about)
    return Claim(topic, scene.power(found["subject"]), about, holds=not found["denial"])
