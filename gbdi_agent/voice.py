"""Everything that the agent says in one phase passes through here."""

from collections.abc import Iterable
from dataclasses import replace

from gbdi_agent.mind import Mind
from gbdi_agent.seat import Seat
from negotiation.messages import Message
from negotiation.protocol import MAX_MESSAGES


class Voice:
    def __init__(self, seat: Seat) -> None:
        self._seat, self._said = seat, 0

    def is_free(self, mind: Mind) -> bool:
        """Only the host's order of messages says what is signed, so it waits to hear its own."""
        return self._said <= mind.echoes and self._said < MAX_MESSAGES

    def say(self, mind: Mind, messages: Iterable[Message]) -> bool:
        """Returns whether there was anything to say."""
        talks, listed = mind.talks, list(messages)
        for message in listed[: MAX_MESSAGES - self._said]:
            talks, _ = talks.after(message)  # The governor raises rather than let a fault out.
            self._said += 1
            self._seat.say(message)
        return bool(listed)


def plainly(mind: Mind, message: Message) -> Message:
    """The message without its backing or reason, unless every recipient can follow them."""
    return (
        message if all(map(mind.argues_with, message.recipients)) else replace(message, point=None)
    )
