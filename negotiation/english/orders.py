"""Clauses that ask for or promise a support, a convoy, a move or a hold."""

from collections.abc import Sequence
from dataclasses import replace

from negotiation.english.clauses import Clause, is_place, is_power, pattern, vocabulary
from negotiation.english.syntax import SURE, Complement, Subject, complement_of, subject_of
from negotiation.english.terms import is_later
from negotiation.english.wishes import POLITE, REPORTS, Later, OrderWish, Scene, Term, Wish
from negotiation.predicates import Dmz
from planner.orders import Action

SUGGESTS = pattern(
    r"(how|what) about|what if|i (propose|suggest|promise|offer)|let us|why (do )?not"
    r"|(can|could|would|will) you|(need|want|like) (you|i) to"
)
_STRIKES = vocabulary("attack hit tap poke bump cut bounce")
"""Their object is where the unit goes."""
_VERBS = dict.fromkeys(("move", "send", "pull", *_STRIKES), Action.MOVE) | {
    "support": Action.SUPPORT,
    "help": Action.SUPPORT,
    "convoy": Action.CONVOY,
    "hold": Action.HOLD,
}
_VAGUE_VERBS = "help", "bounce", "cut"
_MOST_VERBS = 3
_WILLING = vocabulary("can could would will willing able mind want need like promise agree up open")
_PREAMBLE = vocabulary(
    "i you we propose suggest promise offer that do would can could will shall should are want need"
    " like love to let us ok yes sure well hey hi hello now in return exchange what have confirm"
    " any chance is there way it possible for deal agreed great order play instead how about use"
    " actually"
)
_AFTERWARDS = vocabulary(
    "this turn year spring fall now here again instead too as well then first for me you sure ok"
    " thanks in return exchange time right away today"
)
_FINITE = vocabulary("is will would was could might")
"""After "Kiel to Holland", these make it the subject of a remark."""
_REACH = 6
"""Words before its subject within which a clause can be denied or reported."""
_BENEFICIARY = pattern(r"(get|have|need|use|want|like|love|appreciate|count on)( some| your| my)?$")
_PRONOUNS = vocabulary("me my you your")


def order_wish(clause: Clause, scene: Scene) -> Wish | None:
    """The wish of the clause's first verb that has one."""
    words = _with_verb(clause.words)
    verbs = [index for index, word in enumerate(words) if word in _VERBS][:_MOST_VERBS]
    wishes = (_wish_at(index, clause._replace(words=words), scene) for index in verbs)
    return next(filter(None, wishes), None)


def also_helped(clause: Clause, earlier: Wish, scene: Scene) -> Wish | None:
    """The second half of "support Paris to Burgundy and Brest to Picardy"."""
    first, words = earlier.want, clause.words
    if not isinstance(first, OrderWish) or first.is_literal or first.action is not Action.SUPPORT:
        return None
    is_route = len(words) == 3 and words[1] == "to" and len(clause.places) == 2
    if not (is_route and first.origin and clause.links == {"and"}):
        return None
    origin, destination = clause.places
    if scene.holder(origin[:3]) == first.power:
        return None
    second = OrderWish(Action.SUPPORT, first.power, origin=origin[:3], destination=destination)
    return Wish(second, False, earlier.stands_alone)


def _wish_at(index: int, clause: Clause, scene: Scene) -> Wish | None:
    verb, after = clause.words[index], clause.words[index + 1 :]
    subject = subject_of(clause.words[:index], scene)
    if not subject or (verb == "help" and after[:1] in (("support",), ("convoy",))):
        return None
    lead = POLITE.sub("", " ".join(subject.lead)).split()
    if REPORTS.intersection(lead[-_REACH:]) or scene.names_outsider(lead[-2:]):
        return None
    if verb == "bounce" and not (after and is_power(after[0]) and scene.names_outsider(after[:1])):
        return None
    # In "cut support in Rome" and "bounce Russia in Sweden", the next word is not what moves.
    skips = verb == "bounce" or (verb == "cut" and after[:1] == ("support",))
    tail = complement_of(after[skips:], scene)
    if tail.rest[:1] and tail.rest[0] in _FINITE and not subject.between:
        return None
    is_plain = _is_plain(verb, subject, lead, tail, clause)
    if _VERBS[verb] is Action.SUPPORT and _refers_back(verb, subject, tail, scene):
        tail, is_plain = tail._replace(places={"in": scene.topic}), False
    elif "" in tail.places.values():
        places = {role: place or scene.topic for role, place in tail.places.items()}
        tail, is_plain = tail._replace(places=places), False
    if _VERBS[verb] in (Action.SUPPORT, Action.CONVOY):
        order = _help(verb, subject, tail, scene, scene.actor if "and" in clause.links else "")
    else:
        order = _own_order(verb, subject, tail, scene, scene.actor if clause.links else "")
    if not order or order.power not in scene.parties:
        return None
    order = replace(order, is_literal=bool(subject.unit))
    stands_alone = _stands_alone(order, subject, clause, scene)
    if is_later(clause, scene.position.phase):
        return Wish(Later(), stands_alone=stands_alone)
    # A line of orders may be the sender's plan, or a forecast of the reader's.
    is_plain &= not subject.unit or clause.is_question or scene.is_suggesting
    is_plain &= bool(subject.power) or order.power != scene.sender
    wish = Wish(order, is_plain, stands_alone)
    return _denial(order, subject, scene, wish) if "not" in subject.between else wish


def _with_verb(words: tuple[str, ...]) -> tuple[str, ...]:
    """Takes "Paris to Burgundy" for a move."""
    if not any(word in _VERBS for word in words):
        for index in range(1, len(words) - 1):
            if words[index] == "to" and is_place(words[index - 1]) and is_place(words[index + 1]):
                return (*words[:index], "move", *words[index:])
    return words


def _is_plain(
    verb: str, subject: Subject, lead: Sequence[str], tail: Complement, clause: Clause
) -> bool:
    asks_about_a_plan = clause.is_question and {"am", "are"}.intersection(subject.between)
    return (
        _PREAMBLE.issuperset(lead)
        and SURE.issuperset(subject.between)
        and _AFTERWARDS.issuperset(tail.rest)
        and not (verb in _VAGUE_VERBS or asks_about_a_plan)
    )


def _refers_back(verb: str, subject: Subject, tail: Complement, scene: Scene) -> bool:
    """A bare "can you support me?" is about the place that the letter has just named."""
    is_bare = verb == "support" and not tail.places and not tail.rest
    is_offer = _WILLING.intersection([*subject.lead[-2:], *subject.between])
    return bool(is_bare and is_offer and tail.owner in scene.parties and not subject.unit)


def _help(
    verb: str, subject: Subject, tail: Complement, scene: Scene, actor: str
) -> OrderWish | None:
    action, places, power, owner = _VERBS[verb], tail.places, subject.power, tail.owner
    if not subject.unit and _BENEFICIARY.search(" ".join(subject.between)):
        owner = owner or power or scene.sender
        power = scene.partner_of(owner)
    origin, destination = places.get("unit", "")[:3], places.get("to", "")
    if spot := places.get("in", ""):
        is_held = scene.holder(spot[:3]) == (owner or scene.partner_of(power))
        if destination or (not origin and (tail.stays or is_held)):
            origin = spot[:3]
        else:
            destination = spot
    if not (destination or (origin and verb == "support")) or (verb == "help" and spot):
        return None
    owner = owner or scene.holder(origin)
    if not power:
        power = scene.partner_of(owner) if tail.owner in scene.parties else actor or scene.reader
    helper, either = subject.unit or places.get("with", "")[:3], places.get("from", "")[:3]
    owner = owner or ("" if origin or either else scene.partner_of(power))
    return OrderWish(action, power, helper, owner, origin, either, tail.kind, destination)


def _own_order(
    verb: str, subject: Subject, tail: Complement, scene: Scene, actor: str
) -> OrderWish | None:
    places, is_hold = dict(tail.places), verb == "hold"
    if "to" not in places and not is_hold:
        roles = ("unit", "in", "from") if verb == "cut" else ("unit", "in")
        role = next((r for r in roles[verb not in _STRIKES :] if r in places), "")
        places["to"] = places.pop(role, "")
    named = (places.get(role, "")[:3] for role in ("unit", "from", "with", "in"))
    unit, destination = subject.unit or next(filter(None, named), ""), places.get("to", "")
    power = subject.power or tail.owner or actor or scene.reader
    is_sound = bool(unit and not destination) if is_hold else bool(destination)
    if not is_sound or tail.owner not in ("", power):
        return None
    kind = subject.kind or tail.kind
    return OrderWish(_VERBS[verb], power, unit, kind=kind, destination=destination, via=tail.via)


def _stands_alone(order: OrderWish, subject: Subject, clause: Clause, scene: Scene) -> bool:
    is_asked = order.power == scene.reader
    before = [*subject.lead, "you" if is_asked else "i", *subject.between]
    is_forecast = before[-3:] == ["will", "you", "be"] and order.action is Action.MOVE
    if "unless" in clause.links or subject.lead[-1:] == ("let",) or is_forecast:
        return False
    is_of_a_unit = subject.unit and subject.lead[-1:] not in (("would",), ("could",), ("can",))
    if SUGGESTS.search(" ".join(subject.lead if is_of_a_unit or not subject.power else before)):
        return True
    if "and" in clause.links and not subject.power and scene.is_offering:
        return True
    is_supposed, is_willing = "if" in clause.links, bool(_WILLING.intersection(before))
    is_command = is_asked and (not subject.power or subject.lead in (("have",), ("use",)))
    is_command &= {"do", "not", "now", "then", "maybe"}.issuperset(subject.between)
    if order.action in (Action.MOVE, Action.HOLD):
        is_polite = is_asked and is_supposed and is_willing and (subject.unit or not subject.lead)
        is_first = not clause.is_question and (not clause.links or bool(subject.lead))
        return bool(is_polite or (is_command and is_first))
    if order.owner == order.power or order.owner not in ("", *scene.parties):
        return is_command or (is_asked and is_supposed and is_willing)
    if order.action is Action.CONVOY and not _PRONOUNS.intersection(clause.words[1:]):
        return is_command or bool(order.origin)
    if is_asked:
        # "Are you supporting me into Rome?" asks about a plan.
        return is_willing or not {"are", "plan"}.intersection(before)
    return not is_supposed or is_willing


def _denial(order: OrderWish, subject: Subject, scene: Scene, wish: Wish) -> Wish | None:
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
