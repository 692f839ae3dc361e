"""The subject before the verb of an order, and the units and places after it."""

import re
from collections.abc import Sequence
from typing import NamedTuple

from negotiation.english.clauses import PLACE, POWER, is_place, pattern, vocabulary
from negotiation.english.wishes import HEDGES, POLITE, REPORTS, Scene

SURE = vocabulary(
    "will would can could shall should do not be am are to able willing happy glad mind like love"
    " want need going promise agree offer propose down up for open interested in ok with fine ready"
    " prepared more than about then now instead even either give lend provide some help have get"
    " use appreciate your my were kind enough as so rather at least all of course guys count on"
    " comfortable free cool"
)
"""What may stand between a subject and its verb in a plain offer."""
_BETWEEN = SURE | HEDGES
_MODALS = vocabulary("can could would will")
_MOST_STRAYS = 2
"""Unknown words that a guess may pass over to reach the subject."""
_KINDS = {"army": "A", "fleet": "F", "unit": ""}
_UNIT_SUBJECT = re.compile(
    rf"(?<!\S)(?:(?P<owner>my|your|{POWER}) )?(?:(?P<kind>army|fleet|unit) )?(?:in |at )?"
    rf"(?P<place>{PLACE})(?: (?P<kind_after>army|fleet|unit))?"
    r"(?: (?:will|can|could|should|would|do|to|be|is|free|able|provide)){0,4}(?P<denial> not)?$"
)
_WHEN = pattern(r"this (turn|year|spring|fall)|right now")
_TOWARDS = vocabulary("to take taking get getting on against attack")
_ALONG = vocabulary("move going back by via convoy my your over up down out straight right")
_POINTING = vocabulary("there it that this")


class Subject(NamedTuple):
    power: str
    """Empty in a command."""
    lead: Sequence[str]
    """The words before it."""
    between: Sequence[str]
    unit: str = ""
    kind: str = ""


class Complement(NamedTuple):
    owner: str
    kind: str
    places: dict[str, str]
    """By role: `unit`, `to`, `in`, `from`, `with`. "There" leaves its place empty."""
    rest: Sequence[str]
    """The words that were not read."""
    via: bool
    stays: bool


def subject_of(words: Sequence[str], scene: Scene) -> Subject | None:
    """`words` are those before the verb."""
    if unit := _UNIT_SUBJECT.search(" ".join(words[-10:])):
        lead, place = words[: len(words) - len(unit[0].split())], unit["place"][1:4]
        owner = scene.holder(place)
        if scene.power(unit["owner"] or "") not in ("", owner):
            return None
        kind = _KINDS.get(unit["kind"] or unit["kind_after"], "")
        return Subject(owner, lead, ["not"] * bool(unit["denial"]), place, kind)
    start = _after_subject(words)
    # In "give me support", the pronoun is not the subject.
    if start > 1 and words[start - 2] in ("give", "lend", "offer"):
        words = [*words[: start - 1], *words[start:]]
        start = _after_subject(words)
    if start and (power := scene.power(words[start - 1])):
        return Subject(power, words[: start - 1], words[start:])
    is_bare = not POLITE.sub("", " ".join(words)).strip()
    if is_bare or {"ok", "yes", "sure", "hey"}.issuperset(words[:start]):
        return Subject("", words[:start], words[start:])
    return _distant_subject(words, scene)


def _after_subject(words: Sequence[str]) -> int:
    start = len(words)
    while start and (words[start - 1] in _BETWEEN or words[start - 1].endswith("ly")):
        start -= 1
    return start


def _distant_subject(words: Sequence[str], scene: Scene) -> Subject | None:
    """The "you" of "would you feel safe supporting me": a pronoun beside a modal verb."""
    index = max((i for i, word in enumerate(words) if word in ("i", "you")), default=None)
    if index is None or not _MODALS.intersection(words[max(0, index - 1) : index + 2]):
        return None
    between = words[index + 1 :]
    strays = [word for word in between if word not in SURE]
    is_barred = any(word in REPORTS or not word.isalpha() or word == "we" for word in strays)
    if is_barred or len(strays) > _MOST_STRAYS:
        return None
    return Subject(scene.power(words[index]), words[:index], between)


def complement_of(after: Sequence[str], scene: Scene) -> Complement:
    """`after` are the words after the verb."""
    words = _WHEN.sub("", " ".join(after)).split()
    owner = kind = previous = ""
    places: dict[str, str] = {}
    role, end = "unit", 0
    skipped: list[str] = []
    for word, following in zip(words, [*words[1:], ""], strict=False):
        if is_place(word):
            role = "to" if role == "unit" and "unit" in places else role
            if places.get(role):
                break
            places[role], role = word[1:], "unit"
        elif scene.power(word) and not places.get("to") and role != "with":
            owner = owner or scene.power(word)
        elif word in _KINDS:
            kind = kind if role in ("with", "from") else _KINDS[word]
        elif word in ("in", "at"):
            role = role if previous in _KINDS else "in"
        elif word in _TOWARDS:
            role = "in" if (previous, word) == ("hold", "on") else "to"
        elif word in ("from", "with", "using"):
            role = "from" if word == "from" else "with"
        elif word in _POINTING and following in _KINDS:
            skipped.append(word)
        elif word in _POINTING and (not places or (word == "there" and "to" not in places)):
            places.setdefault("in" if role == "in" else "to", "")
        elif word == "hold":
            role = "in"
        elif word not in _ALONG and (end or word not in ("for", "of")):
            if skipped or following != "to" or not owner or places:
                break
            skipped.append(word)
        previous, end = word, end + 1
    if previous == "in" and not places:
        places["to"] = ""
    used = words[:end]
    return Complement(
        owner, kind, places, [*words[end:], *skipped], "convoy" in used, "hold" in used
    )
