"""Work that may be spread over cores. The caller owns the threads; the planner only splits."""

from collections.abc import Callable, Iterable
from typing import Any, NamedTuple


class Crew(NamedTuple):
    size: int = 1
    """Into how many parts a generation is split. Results depend on this, but not on `map`."""
    map: Callable[..., Iterable[Any]] = map


ALONE = Crew()
