"""How much the table takes from its visitors."""

import math
import time
from collections import deque

from planner.errors import InputError

MAX_GAMES_IN_PLAY = 30
MAX_GAMES = 500
MAX_REQUEST_BYTES = 20_000
MAX_REQUEST_TEXT = 4000
"""Characters in any field, such as typed orders."""
MAX_TEXT = 1000
"""Characters in one message."""
MAX_TERMS = 20
"""In a deal built by clicking, and provinces in one of its zones."""
MESSAGES_A_MINUTE = 30
REQUESTS_A_MINUTE = 600
MAX_STREAMS = 8
"""Pages open on one seat."""


class LimitError(InputError):
    """Too much, or too fast."""


class Rate:
    def __init__(self, most: int, what: str) -> None:
        self._what = what
        self._times: deque[float] = deque(maxlen=most)

    def count(self) -> None:
        """Count one more, unless that would be too many in a minute."""
        times, now = self._times, time.monotonic()
        if len(times) == times.maxlen and (wait := times[0] + 60 - now) > 0:
            limit = f"{times.maxlen} {self._what} a minute"
            raise LimitError(f"over the limit of {limit}; try again in {math.ceil(wait)} s")
        times.append(now)


class Allowance:
    """One seat's rates."""

    def __init__(self) -> None:
        self.requests = Rate(REQUESTS_A_MINUTE, "requests")
        self.messages = Rate(MESSAGES_A_MINUTE, "messages")
