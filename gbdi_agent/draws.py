"""When a game has stalled, and a draw is the best that is left."""

from collections.abc import Mapping

Tallies = Mapping[int, Mapping[str, int]]
"""Each power's centres at the start of each year."""


def is_draw_best(tallies: Tallies, power: str, years: int) -> bool:
    """For `years`, no power has passed its earlier best, and `power` is no better off than it was.

    Comparing with the best, not with the year before, sees through centres that only change hands.
    """
    now = max(tallies, default=0)
    earlier = [tally for year, tally in tallies.items() if year <= now - years]
    recent = [tally for year, tally in tallies.items() if year > now - years]
    if now - years not in tallies:
        return False
    has_stalled = all(
        tally[name] <= max(old[name] for old in earlier[-years:])
        for tally in recent
        for name in tally
    )
    return has_stalled and tallies[now][power] <= tallies[now - years][power]
