"""What the bot says by itself about a letter: what it understood, or why it did not."""

from collections.abc import Sequence

from negotiation.english.wishes import Bounce, Later, OrderWish, Scene
from negotiation.english.writing import Voice, is_notice
from negotiation.messages import Act, Claim, Message, Pressure
from negotiation.protocol import Talks
from planner.names import gazetteer
from planner.orders import Action

_UNDERSTOOD = "Understood: you "
_CHECK = "Just to be sure: do you "
_CHOICE = "Which do you mean? Answer with its number, or say no."
_REFUSAL = "I cannot act on that: "
DROPPED = "Then I misread you, and nothing comes of it."
_SCOPE = "I understand offers of a support, a convoy, a bounce, a DMZ, a peace or an alliance."
HINT = f"I did not follow that. {_SCOPE}"
GREETING = f"Hello! {_SCOPE}"
DRAW_ANSWERS = {
    Act.ACCEPT: "I am voting for a draw too.",
    Act.REJECT: "I am not ready for a draw.",
}
_OPENINGS = _UNDERSTOOD, _CHECK, _CHOICE, _REFUSAL, DROPPED, HINT, GREETING, *DRAW_ANSWERS.values()
_DOINGS = {
    Act.PROPOSE: "propose that {}",
    Act.ACCEPT: "agree that {}",
    Act.REJECT: "turn down the offer that {}",
    Act.WITHDRAW: "withdraw your offer",
    Act.WHY: "ask about the purpose of the deal that {}",
    Act.INFORM: "say that {}",
    Act.QUESTION: "ask whether {}",
    Act.CHALLENGE: "ask why I say that {}",
    Act.RETRACT: "take back that {}",
}
_PRESSURES = {
    Pressure.REWARD: ", and offer a favour in return",
    Pressure.THREAT: ", and threaten to be my enemy otherwise",
}


def is_automatic(text: str) -> bool:
    """It is one of these replies. None is ever answered, so two bots cannot go on for ever."""
    return text.lstrip().startswith(_OPENINGS)


def understood(message: Message, talks: Talks, reader: str) -> str:
    return f"{_UNDERSTOOD}{_doing(message, talks, reader)}."


def question(choices: Sequence[Message], talks: Talks, reader: str) -> str:
    doings = [_doing(message, talks, reader) for message in choices]
    if len(doings) == 1:
        return f"{_CHECK}{doings[0]}? Say yes or no."
    return " ".join([_CHOICE, *(f"({n}) You {doing}." for n, doing in enumerate(doings, 1))])


def refusal(problem: str) -> str:
    return f"{_REFUSAL}{problem}."


def obstacle(want: OrderWish | Bounce | Later | None, scene: Scene) -> str:
    """Why a wish cannot be part of a deal."""
    if want is None:
        return refusal("it would give a unit two orders")
    if isinstance(want, Later):
        return refusal("a deal can name orders only for this turn")
    place = gazetteer(scene.position.board).place
    if isinstance(want, Bounce):
        return refusal(f"we cannot both move to {place(want.place)}")
    voice = Voice(scene.position, scene.reader, scene.sender)
    whose = {"me": "mine", "you": "yours"}.get(name := voice.object(want.power), name)
    where = f" in {place(want.unit)}" if want.unit else ""
    doing = want.action.name.lower()
    if want.action in (Action.SUPPORT, Action.CONVOY):
        helped = voice.object(want.owner) if want.owner else "a unit"
        doing += f" {place(want.origin) if want.origin else helped}"
    to = f" to {place(want.destination)}" if want.destination else ""
    return refusal(f"no unit of {whose}{where} can {doing}{to}")


def _doing(message: Message, talks: Talks, reader: str) -> str:
    voice, point = Voice(talks.position, reader, message.sender), message.point
    if isinstance(point, Claim) and not message.deal:
        return _DOINGS[message.act].format(voice.claim(point))
    frame = "give notice on our deal that {}" if is_notice(message, talks) else _DOINGS[message.act]
    backing = _PRESSURES[point] if isinstance(point, Pressure) else ""
    if isinstance(point, Claim):
        backing = f", because {voice.claim(point)}"
    return frame.format(voice.deal(message.deal)) + backing
