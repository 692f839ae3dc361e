"""Clauses that ask for or promise a support, a convoy, a move or a hold."""

from __future__ import annotations

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from negotiation.english.clauses import PLACE, POWER, Clause, is_place, pattern, vocabulary
from negotiation.english.terms import is_later
from negotiation.english.wishes import HEDGES, POLITE, REPORTS, Later, OrderWish, Scene, Term, Wish
from negotiation.messages import Dmz
from planner.orders import Action

_VERBS = {
    "support": Action.SUPPORT,
    "help": Action.SUPPORT,
    "convoy": Action.CONVOY,
    "move": Action.MOVE,
    "send": Action.MOVE,
    "attack": Action.MOVE,
    "hit": Action.MOVE,
    "tap": Action.MOVE,
    "hold": Action.HOLD,
}
_KINDS = {"army": "A", "fleet": "F", "unit": ""}
_SURE = vocabulary(
    "will would can could shall should do not be am are to able willing happy glad mind like love"
    " want need going promise agree offer propose down up for open interested in ok with fine ready"
    " prepared more than about then now instead even either give lend provide some help have get"
    " use appreciate your my were kind enough as so rather at least all of course guys"
)
_BETWEEN = _SURE | HEDGES | vocabulary("always sure plan planning intend")
"""What may stand between a subject and its verb in an offer."""
_WILLING = vocabulary("can could would will willing able mind want need like promise agree up open")
_AFTERWARDS = vocabulary(
    "this turn year spring fall now here again instead too as well then first for me you sure ok"
    " thanks in return exchange time right away today"
)
_ALONG = vocabulary("move going back by via convoy my your over up down straight right")
_FINITE = vocabulary("is will would was could might")
"""After "Kiel to Holland", these make it the subject of a remark."""
_REACH = 6
"""Words before its subject within which a clause can be denied or reported."""
_WHEN = pattern(r"this (turn|year|spring|fall)|right now")
_UNIT_SUBJECT = re.compile(
    rf"(?<!\S)(?:(?P<owner>my|your|{POWER}) )?(?:(?P<kind>army|fleet|unit) )?(?:in |at )?"
    rf"(?P<place>{PLACE})(?: (?P<kind_after>army|fleet|unit))?"
    r"(?: (?:will|can|could|should|would|do|to))?(?P<denial> not)?$"
)
_BENEFICIARY = pattern(r"(get|have|need|use|want|like|love|appreciate)( some| your| my)?$")
SUGGESTS = pattern(
    r"(how|what) about|what if|i (propose|suggest|promise|offer)|let us|(can|could|would|will) you"
    r"|(need|want|like) you to|why (do )?not"
)
_PREAMBLE = vocabulary(
    "i you we propose suggest promise offer that do would can could will shall should are want need"
    " like love to let us ok yes sure well hey hi hello now in return exchange what have confirm"
    " any chance is there way it possible for deal agreed great order play instead how about"
)


class _Subject(NamedTuple):
    power: str
    lead: Sequence[str]
    """The words before it."""
    between: Sequence[str]
    unit: str = ""
    kind: str = ""


class _Object(NamedTuple):
    """What follows the verb."""

    owner: str
    kind: str
    places: dict[str, str]
    """By role: `unit`, `to`, `in`, `from`, `with`."""
    rest: Sequence[str]
    via: bool
    stays: bool


def order_wish(clause: Clause, scene: Scene, topic: str, actor: str) -> Wish | None:
    """`topic` is the place that "there" would mean, and `actor` the last clause's subject."""
    words = _with_verb(clause.words)
    index = _verb_index(words)
    if index is None or not (subject := _subject(words[:index], scene)):
        return None
    action, tail = (
        _VERBS[words[index]],
        _object(_WHEN.sub("", " ".join(words[index + 1 :])).split(), scene),
    )
    lead = POLITE.sub("", " ".join(subject.lead)).split()
    if REPORTS.intersection(lead[-_REACH:]) or scene.names_outsider(lead[-2:]):
        return None
    is_plain = _PREAMBLE.issuperset(lead) and _AFTERWARDS.issuperset(tail.rest)
    is_plain &= words[index] != "help" and _SURE.issuperset(subject.between)
    is_plain &= not (clause.is_question and {"am", "are"}.intersection(subject.between))
    if tail.places.get("to") == "" or (action is Action.SUPPORT and tail.places.get("in") == ""):
        tail.places["to" if "to" in tail.places else "in"], is_plain = topic, False
    if action in (Action.SUPPORT, Action.CONVOY):
        order = _help(action, subject, tail, scene, actor if "and" in clause.links else "")
    else:
        order = _own_order(words[index], subject, tail, scene, actor if clause.links else "")
    if not order or order.power not in scene.parties:
        return None
    if words[index] == "help" and "to" not in tail.places:
        return None
    stands_alone = _stands_alone(order, subject, clause, scene)
    if is_later(clause, scene.position.phase):
        return Wish(Later(), stands_alone=stands_alone)
    if tail.rest[:1] and tail.rest[0] in _FINITE and not subject.between:
        return None
    # A line of orders may be the sender's plan, or a forecast of the reader's.
    is_plain &= not subject.unit or clause.is_question or scene.is_suggesting
    is_plain &= bool(subject.power) or order.power != scene.sender
    if "not" in subject.between:
        return _denial(order, subject, scene, Wish(order, is_plain, stands_alone))
    return Wish(order, is_plain, stands_alone)


def _with_verb(words: tuple[str, ...]) -> tuple[str, ...]:
    """Takes "Paris to Burgundy" for a move."""
    if not any(word in _VERBS for word in words):
        for index in range(1, len(words) - 1):
            if words[index] == "to" and is_place(words[index - 1]) and is_place(words[index + 1]):
                return (*words[:index], "move", *words[index:])
    return words


def _verb_index(words: Sequence[str]) -> int | None:
    verbs = [index for index, word in enumerate(words) if word in _VERBS]
    if len(verbs) > 1 and words[verbs[0]] == "help" and words[verbs[1]] in ("support", "convoy"):
        return verbs[1]
    return verbs[0] if verbs else None


def _subject(words: Sequence[str], scene: Scene) -> _Subject | None:
    text = " ".join(words[-8:])
    if unit := _UNIT_SUBJECT.search(text):
        lead, place = words[: len(words) - len(unit[0].split())], unit["place"][1:4]
        position = scene.position
        owner = position.unit_owners.get(position.occupants.get(place, ""), "")
        if scene.power(unit["owner"] or "") not in ("", owner):
            return None
        kind = _KINDS.get(unit["kind"] or unit["kind_after"], "")
        lead = [word for word in lead if word not in ("use", "have")]
        return _Subject(owner, lead, ["not"] * bool(unit["denial"]), place, kind)
    start = len(words)
    while start and (words[start - 1] in _BETWEEN or words[start - 1].endswith("ly")):
        start -= 1
    # In "give me support", the pronoun is not the subject.
    if start > 1 and words[start - 2] in ("give", "lend", "offer"):
        return _subject([*words[: start - 1], *words[start:]], scene)
    if start and (power := scene.power(words[start - 1])):
        return _Subject(power, words[: start - 1], words[start:])
    lead = POLITE.sub("", " ".join(words)).split()
    is_bare = not lead or {"ok", "yes", "sure", "hey"}.issuperset(words[:start])
    return _Subject("", words[:start], words[start:]) if is_bare else None


def _object(words: Sequence[str], scene: Scene) -> _Object:
    """A role with an empty place is one that refers back: "support me there"."""
    owner = kind = ""
    places: dict[str, str] = {}
    role, previous, end = "unit", "", 0
    for word in words:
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
        elif word in ("to", "take", "taking", "get", "getting", "on", "against", "attack"):
            role = "in" if (previous, word) == ("hold", "on") else "to"
        elif word in ("from", "with", "using"):
            role = "from" if word == "from" else "with"
        elif word in ("there", "it"):
            places.setdefault("in" if role == "in" else "to", "")
        elif word == "hold":
            role = "in"
        elif word not in _ALONG and (end or word not in ("for", "of")):
            break
        previous, end = word, end + 1
    if previous == "in" and end == len(words) and not places:
        places["to"] = ""
    used = words[:end]
    return _Object(owner, kind, places, words[end:], "convoy" in used, "hold" in used)


def _help(
    action: Action, subject: _Subject, tail: _Object, scene: Scene, actor: str
) -> OrderWish | None:
    places, position = tail.places, scene.position
    power, owner = subject.power, tail.owner
    if not subject.unit and _BENEFICIARY.search(" ".join(subject.between)):
        owner = owner or power or scene.sender
        power = scene.partner_of(owner)
    origin, destination = places.get("unit", "")[:3], places.get("to", "")
    if spot := places.get("in", ""):
        holder = position.unit_owners.get(position.occupants.get(spot[:3], ""))
        is_there = not origin and (tail.stays or holder == (owner or scene.partner_of(power)))
        if destination or is_there:
            origin = spot[:3]
        else:
            destination = spot
    if not (destination or (origin and action is Action.SUPPORT)):
        return None
    owner = owner or position.unit_owners.get(position.occupants.get(origin, ""), "")
    if not power:
        power = scene.partner_of(owner) if tail.owner in scene.parties else actor or scene.reader
    helper, either = subject.unit or places.get("with", "")[:3], places.get("from", "")[:3]
    owner = owner or ("" if origin or either else scene.partner_of(power))
    order = OrderWish(action, power, helper, owner, origin, either, tail.kind, destination)
    return replace(order, is_literal=bool(subject.unit))


def _own_order(
    verb: str, subject: _Subject, tail: _Object, scene: Scene, actor: str
) -> OrderWish | None:
    places = dict(tail.places)
    if verb in ("attack", "hit", "tap") and "to" not in places:
        places["to"] = places.pop("unit", "")
    if verb == "move" and "to" not in places and "in" in places:
        places["to"] = places.pop("in")
    named = (places.get(role, "")[:3] for role in ("unit", "from", "with", "in"))
    unit, destination = subject.unit or next(filter(None, named), ""), places.get("to", "")
    is_hold = verb == "hold"
    if not (unit if is_hold else destination) or (is_hold and destination):
        return None
    power = subject.power or tail.owner or actor or scene.reader
    if tail.owner not in ("", power):
        return None
    kind = subject.kind or tail.kind
    order = OrderWish(_VERBS[verb], power, unit, kind=kind, destination=destination, via=tail.via)
    return replace(order, is_literal=bool(subject.unit))


def _stands_alone(order: OrderWish, subject: _Subject, clause: Clause, scene: Scene) -> bool:
    before = [*subject.lead, "you" if order.power == scene.reader else "i", *subject.between]
    if "unless" in clause.links or subject.lead[-1:] == ("let",):
        return False
    if before[-3:] == ["will", "you", "be"] and order.action is Action.MOVE:
        return False
    if SUGGESTS.search(" ".join(subject.lead if subject.unit or not subject.power else before)):
        return True
    is_supposed, is_willing = "if" in clause.links, bool(_WILLING.intersection(before))
    is_command = not subject.power and order.power == scene.reader
    is_command &= {"do", "not", "now", "then", "maybe"}.issuperset(subject.between)
    if order.action in (Action.MOVE, Action.HOLD):
        is_direct = bool(subject.unit) or not subject.lead
        is_polite = is_supposed and is_willing and is_direct and order.power == scene.reader
        return is_polite or (is_command and not clause.is_question and not clause.links)
    if order.owner == order.power or order.owner not in ("", *scene.parties):
        return is_command
    if order.action is Action.CONVOY and not {"me", "my", "you", "your"}.intersection(
        clause.words[1:]
    ):
        return is_command or bool(order.origin)
    if order.power == scene.reader:
        # "Are you supporting me into Rome?" asks about a plan.
        return is_willing or not {"are", "plan"}.intersection(before)
    return not is_supposed or is_willing


def _denial(order: OrderWish, subject: _Subject, scene: Scene, wish: Wish) -> Wish | None:
    """A promise or a request not to act. "I cannot support you" is neither."""
    if subject.unit:
        return wish._replace(want=replace(order, holds=False))
    if {"can", "could", "able"}.intersection(subject.between):
        return None
    is_own = order.power == scene.sender
    if order.action is not Action.MOVE:
        is_against_sender = not is_own and order.owner not in scene.parties
        return wish._replace(want=replace(order, holds=False)) if is_against_sender else None
    stands_alone = wish.stands_alone or (is_own and "promise" in subject.between)
    if order.unit:
        return Wish(replace(order, holds=False), wish.is_plain, stands_alone)
    # A zone also rules out supports into it, which is more than was said.
    zone = Term((order.power,), Dmz((order.power,), (order.destination[:3],)))
    return Wish(zone, wish.is_plain and not is_own, stands_alone)
