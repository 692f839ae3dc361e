"""The deal that a letter offers, put together from its clauses."""

from collections.abc import Iterator, Sequence
from itertools import groupby, islice, product
from typing import NamedTuple

from negotiation.english.clauses import Clause, Sentence, clauses_of, pattern
from negotiation.english.grounding import Way, ways_of
from negotiation.english.orders import SUGGESTS, also_helped, order_wish
from negotiation.english.pacts import pact_wish
from negotiation.english.terms import is_later
from negotiation.english.wishes import HEDGES, Bounce, Later, OrderWish, Scene, Term, Wish
from negotiation.messages import Agree, Commit, Deal, Do, Not, all_of
from negotiation.predicates import Dmz
from planner.orders import Action

MAX_WISHES = 24
MAX_CHOICES = 4
_MAX_COMBINATIONS = 500
_CONDITIONS = frozenset(("if", "unless", "but", "or", "provided", "once", "when", "after"))
_CONDITIONS |= {"though", "although", "otherwise"}
_RESERVATIONS = pattern(
    r"kidding|joking|joke|jk|not|only|unless|second thought|never mind|nevermind|scratch|as long"
    r"|in (return|exchange)|condition|assuming|depending|depends|however|but|if"
)
_COURTEOUS = pattern(
    r"if (you (want|like|wish|need|agree|are (ok|interested|willing|up for it))( it| to| that)?"
    r"|(that|it) (is (ok|fine|good|cool)|works|helps)( with you| for you)?|possible)(?= [,;]|$)"
)
_SAME = pattern(r"you (will |can )?do (same|too|likewise)|you (do|will) not( either)?")
_REPORTED = pattern(r"(asked|asking|asks|said|says|knows|not know|not sure)( me)?$")
_OFFERS = pattern(r"(can|could|would) you|i am (happy|willing) to")
_PROPOSES = pattern(r"i (propose|suggest)")


class Offer(NamedTuple):
    deals: list[Deal]
    """What it could mean, the likeliest first. They differ in what they ask of the sender."""
    is_plain: bool
    """Nothing in it was guessed, and nothing that could qualify it went unread."""
    obstacle: OrderWish | Bounce | Later | None = None
    """A part of it that no deal can hold."""


def offer_in(sentences: Sequence[Sentence], scene: Scene) -> Offer | None:
    wishes, is_plain = _wishes(sentences, scene)
    if not wishes:
        return None
    obstacle, options = None, []
    for want, *_ in wishes[:MAX_WISHES]:
        if not isinstance(want, Later) and (ways := ways_of(want, scene)):
            options.append(ways)
        elif not isinstance(want, Term):
            obstacle = obstacle or want
    by_own_part: dict[frozenset[Term], Way] = {}
    for ways_taken in islice(product(*options), _MAX_COMBINATIONS if options else 0):
        terms = _merged([term for way in ways_taken for term in way])
        if _is_coherent(terms, is_only_way=all(len(ways) == 1 for ways in options)):
            own = frozenset(term for term in terms if scene.sender in term.bound)
            by_own_part.setdefault(own, terms)
    choices = list(by_own_part.values())[:MAX_CHOICES]
    is_plain &= not obstacle and len(wishes) <= MAX_WISHES and len(choices) == 1
    is_plain &= not any(_adds_a_convoy(terms, wishes, scene) for terms in choices)
    return Offer([_deal(terms, scene) for terms in choices], is_plain, obstacle)


def _wishes(sentences: Sequence[Sentence], scene: Scene) -> tuple[list[Wish], bool]:
    """The wishes that make up the offer, and whether all of it is plain."""
    read = list(_read(sentences, scene))
    anchors = [wish for _, own in read for _, wish in own if wish and wish.stands_alone]
    goals = {_goal(wish) for wish in anchors} - {""}
    wishes: list[Wish] = []
    is_plain = True
    for sentence, own in read:
        found = [wish for _, wish in own if wish]
        is_exchange = _is_exchange(own, scene)
        if not (is_exchange or any(wish.stands_alone for wish in found)):
            wishes += [wish for wish in found if _goal(wish) in goals]
            is_plain &= not _RESERVATIONS.search(sentence.text)
            is_plain &= all(_goal(wish) in goals for wish in found)
            continue
        is_formal = bool(_PROPOSES.match(sentence.text))
        for index, (clause, wish) in enumerate(own):
            is_alternative = "or" in clause.links and any(earlier for _, earlier in own[:index])
            is_part = wish and (wish.stands_alone or wish.is_plain or _goal(wish) in goals)
            if wish and (is_part or is_exchange) and not is_alternative:
                wishes.append(wish)
            elif wish or (is_formal and index) or _qualifies(clause):
                is_plain = False
    return wishes, is_plain and all(wish.is_plain for wish in wishes)


def _read(
    sentences: Sequence[Sentence], scene: Scene
) -> Iterator[tuple[Sentence, list[tuple[Clause, Wish | None]]]]:
    for sentence in (each.without(_COURTEOUS) for each in sentences):
        own: list[tuple[Clause, Wish | None]] = []
        scene, is_put_off = scene._replace(actor=""), False
        for clause in clauses_of(sentence):
            if SUGGESTS.search(clause.text):
                scene = scene._replace(is_suggesting=True)
            is_put_off &= not clause.links & {"but", "so"}
            wish = _wish(clause, own[-1] if own else None, scene)
            own.append((clause, wish._replace(want=Later()) if wish and is_put_off else wish))
            # "Next turn, ..." puts off what follows it.
            is_put_off |= not wish and not clause.places and is_later(clause, scene.position.phase)
            scene = scene._replace(
                is_offering=bool(_OFFERS.search(clause.text)),
                topic=[scene.topic, *clause.places][-1],
                actor=next(filter(None, map(scene.power, clause.words)), scene.actor),
            )
        # What is inside the brackets of "not all of this happens (...)" is not on offer.
        yield sentence, [] if "not all of" in sentence.text else own


def _wish(clause: Clause, before: tuple[Clause, Wish | None] | None, scene: Scene) -> Wish | None:
    if before:
        earlier, wish = before
        if clause.links <= {"if", ":"} and _REPORTED.search(earlier.text):
            return None
        if _SAME.fullmatch(clause.text):
            return _returned(wish, scene)
        if wish and (continued := also_helped(clause, wish, scene)):
            return continued
    return pact_wish(clause, scene) or order_wish(clause, scene)


def _returned(wish: Wish | None, scene: Scene) -> Wish | None:
    """The reader's side of "I will stay out if you do the same"."""
    if not (wish and isinstance(wish.want, Term) and isinstance(zone := wish.want.formula, Dmz)):
        return None
    return Wish(Term((scene.reader,), Dmz((scene.reader,), zone.provinces, until=zone.until)))


def _is_exchange(own: Sequence[tuple[Clause, Wish | None]], scene: Scene) -> bool:
    """One side's order is the condition for the other's."""
    wants = [wish.want for _, wish in own if wish]
    sides = {want.power for want in wants if isinstance(want, OrderWish)}
    sides |= {power for want in wants if isinstance(want, Term) for power in want.bound}
    is_conditional = any(wish and "if" in clause.links for clause, wish in own)
    return is_conditional and {scene.sender, scene.reader} <= sides


def _goal(wish: Wish) -> str:
    return wish.want.destination[:3] if isinstance(wish.want, OrderWish) else ""


def _qualifies(clause: Clause) -> bool:
    """Though unread, it may be a condition on the offer or a part of it."""
    return bool(
        clause.links & _CONDITIONS
        or "and" in clause.links
        or clause.places
        or HEDGES.intersection(clause.words)
        or _RESERVATIONS.search(clause.text)
    )


def _merged(terms: Sequence[Term]) -> Way:
    """Without repeats, nor one side's promise to stay out of a zone that binds both."""
    zones = [term.formula for term in terms if isinstance(term.formula, Dmz)]

    def is_covered(zone: Dmz) -> bool:
        return any(
            set(zone.powers) < set(other.powers)
            and set(zone.provinces) <= set(other.provinces)
            and zone.until == other.until
            for other in zones
        )

    kept = (t for t in terms if not (isinstance(t.formula, Dmz) and is_covered(t.formula)))
    return tuple(dict.fromkeys(kept))


def _is_coherent(terms: Way, is_only_way: bool) -> bool:
    """No unit has two orders, nothing required is ruled out, and no power bounces itself unless
    the words leave no other way."""
    formulas = [term.formula for term in terms]
    required = [formula for formula in formulas if isinstance(formula, Do)]
    is_single = len({do.order.unit for do in required}) == len(required)
    moves = [(do.power, do.order.enters) for do in required if do.order.action is Action.MOVE]
    is_single &= is_only_way or len(set(moves)) == len(moves)
    return is_single and not any(Not(do) in formulas for do in required)


def _adds_a_convoy(terms: Way, wishes: Sequence[Wish], scene: Scene) -> bool:
    """It has the sender's fleets convoy, though the sender offered no convoy."""

    def is_own_convoy(power: str, action: Action) -> bool:
        return (power, action) == (scene.sender, Action.CONVOY)

    orders = (term.formula for term in terms if isinstance(term.formula, Do))
    wants = (wish.want for wish in wishes if isinstance(wish.want, OrderWish))
    return any(is_own_convoy(do.power, do.order.action) for do in orders) and not any(
        is_own_convoy(want.power, want.action) for want in wants
    )


def _deal(terms: Way, scene: Scene) -> Deal:
    """An `Agree` if some term is mutual and none would bind more powers in one; else `Commit`s."""

    def named(term: Term) -> set[str]:
        atom = term.formula.part if isinstance(term.formula, Not) else term.formula
        return set(getattr(atom, "powers", term.bound))

    if any(len(t.bound) > 1 for t in terms) and all(named(t) == set(t.bound) for t in terms):
        return (Agree(scene.parties, all_of(*(term.formula for term in terms))),)
    debts = [(power, term.formula) for term in terms for power in term.bound]
    return tuple(
        Commit(
            power,
            tuple(other for other in scene.parties if other != power),
            all_of(*(formula for _, formula in run)),
        )
        for power, run in groupby(debts, key=lambda debt: debt[0])
    )
