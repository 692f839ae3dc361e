"""When a clause applies: the end of a pact, or a later turn."""

import re

from negotiation.english.clauses import Clause, pattern
from planner.orders import Phase

_COUNTS = {"one": 1, "two": 2, "three": 3, "four": 4, "five": 5, "couple": 2}
_DATE = pattern(
    r"(?:until|through|to|for|in|during)(?: end of| rest of)?(?: (?P<season>spring|fall)(?: of)?)?"
    r" (?P<letter>[sf])?(?P<year>\d{1,4})m?(?! years?| turns?)"
)
_SPAN = pattern(
    rf"for(?: next| first)?(?: (?P<count>\d\d?|{'|'.join(_COUNTS)})(?: of)?)?"
    r" (?P<unit>year|turn)s?"
)
_THIS_YEAR = pattern(
    r"(for |through )?(rest of |all )?this year|(for )?rest of year|all year"
    r"|(until|through) (end of (this )?year|fall|winter)"
)
_NEXT_YEAR = pattern(r"(until end of|through) next year")
_THIS_TURN = pattern(r"(for )?this (turn|spring|fall)")
_UNDATED = pattern(r"until further notice|for (now|time being|moment|while)|from now on")
_LATER = pattern(
    r"(next|following|another|future) (turn|year|spring|fall|move|time)|later|eventually|someday"
    r"|sometime|in future|afterwards?|down (line|road)|at some point"
)


def end_of(text: str, now: Phase) -> tuple[Phase | None, str]:
    """The last phase of a pact, if `text` states one, and the text without the statement."""
    end: Phase | None = None
    if found := _DATE.search(text):
        year = int(found["year"])
        year += now.year // 100 * 100 if year < min(100, now.year) else 0
        end = Phase(year, int((found["season"] or found["letter"] or "f")[0] == "f"), 0)
    elif found := _THIS_YEAR.search(text) or _NEXT_YEAR.search(text):
        end = Phase(now.year + (found.re is _NEXT_YEAR), 1, 0)
    elif found := _SPAN.search(text):
        count = _COUNTS.get(found["count"]) or max(1, int(found["count"] or 1))
        turns = count * (2 if found["unit"] == "year" else 1)
        end = Phase(*divmod(2 * now.year + now.season + turns - 1, 2), 0)
    elif found := _THIS_TURN.search(text):
        end = Phase(now.year, 1, 0) if "fall" in found[0] else now
    return end, _UNDATED.sub("", text.replace(found[0], "") if found else text)


def is_later(clause: Clause, now: Phase) -> bool:
    other_season = "spring" if now.is_fall else "fall"
    years = [int(word) for word in clause.words if re.fullmatch(r"\d{4}", word)]
    return (
        bool(_LATER.search(clause.text) or clause.links & {"once", "when", "after"})
        or other_season in clause.words
        or any(year > now.year for year in years)
    )
