"""English as a dialect of press."""

from collections.abc import Sequence
from dataclasses import replace

from negotiation.dialect import EVERY_TERM, Dialect, DialectError, Letter, Reading
from negotiation.english import replies
from negotiation.english.clauses import sentences_of
from negotiation.english.conversation import Conversation
from negotiation.english.remarks import remarks_in
from negotiation.english.wishes import Scene
from negotiation.english.writing import sentence
from negotiation.l1 import MAX_LENGTH
from negotiation.messages import Act, Claim, Message
from negotiation.predicates import Names
from negotiation.protocol import Talks
from planner.board import Board
from planner.names import gazetteer
from planner.orders import Phase


class English(Dialect):
    """It remembers the conversations of the current phase, so a game needs one of its own."""

    name = "English"
    terms = EVERY_TERM
    is_formal = False

    def __init__(self) -> None:
        self._phase: Phase | None = None
        self._conversations: dict[tuple[str, str], Conversation] = {}

    def recognises(self, text: str) -> bool:
        """Any words will do, so the formal dialects are to be tried first."""
        return bool(text.strip())

    def read(self, letter: Letter, talks: Talks) -> Reading:
        """The letter is read for its first recipient."""
        if len(letter.text) > MAX_LENGTH:
            raise DialectError(f"text passes the limit of {MAX_LENGTH} characters")
        text, position, reader = letter.text.strip(), talks.position, letter.recipients[0]
        if replies.is_automatic(text):
            return Reading()
        addressed, body = _addressed(text, reader, position.board)
        parties = tuple(sorted({letter.sender, *letter.recipients, *addressed}))
        scene = Scene(position, letter.sender, reader, parties)
        conversation = self._conversation(reader, letter.sender, talks)
        if answer := _quoted_answer(text, scene, talks):
            conversation.lose_thread(talks)
            return Reading(answer)
        return conversation.read(text, sentences_of(body, position.board), scene, talks)

    def awaiting(self, reader: str, sender: str, talks: Talks) -> Sequence[Message]:
        """The readings of `sender`'s last letter that it has been asked to confirm."""
        return self._conversation(reader, sender, talks).awaiting

    def write(self, message: Message, talks: Talks) -> list[str]:
        if message.act is Act.QUESTION and isinstance(message.point, Claim):
            for power in message.recipients:
                self._conversation(message.sender, power, talks).note_question(message.point)
        return [sentence(message, talks, "")]

    def write_draw(self, act: Act) -> list[str]:
        return [replies.DRAW_ANSWERS.get(act, "I propose a draw.")]

    def lose_thread(self, reader: str, sender: str, talks: Talks) -> None:
        self._conversation(reader, sender, talks).lose_thread(talks)

    def _conversation(self, reader: str, sender: str, talks: Talks) -> Conversation:
        if talks.position.phase != self._phase:
            self._phase, self._conversations = talks.position.phase, {}
        return self._conversations.setdefault((reader, sender), Conversation(reader, sender))


def _addressed(text: str, reader: str, board: Board) -> tuple[Names, str]:
    """The powers in a heading such as "To France and Italy:", and the text after it."""
    heading, colon, body = text.partition(":")
    if not (colon and heading.startswith("To ")):
        return (), text
    words = [word for word in gazetteer(board).words(heading)[1:] if word.text not in (",", "and")]
    powers = tuple(reader if word.text == "you" else word.power for word in words)
    return (powers, body) if all(powers) and reader in powers else ((), text)


def _quoted_answer(text: str, scene: Scene, talks: Talks) -> Message | None:
    """An answer that repeats a known deal word for word, as this dialect writes one.

    The deal may name orders of a past phase, or be of a form that is not otherwise read.
    """
    proposals = (each.agreement for each in (*talks.open, *talks.withdrawn))
    known = [(each.deal, each.parties) for each in (*proposals, *talks.agreements)]
    others = tuple(power for power in scene.parties if power != scene.sender)
    for deal in (deal for deal, parties in (*known, *talks.lapsed) if parties == scene.parties):
        for act in (Act.ACCEPT, Act.REJECT, Act.WHY):
            message = Message(act, scene.sender, others, talks.position.phase, deal)
            for wording in {sentence(message, talks, reader) for reader in ("", scene.reader)}:
                if text == wording:
                    return message
                if act is Act.REJECT and text.startswith(wording):
                    rest = sentences_of(text.removeprefix(wording), scene.position.board)
                    remarks = remarks_in(rest, scene)
                    return replace(message, point=remarks.reason or remarks.appeal)
    return None
