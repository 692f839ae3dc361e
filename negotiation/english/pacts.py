"""Clauses that offer a demilitarised zone, a bounce, a peace or an alliance."""

from collections.abc import Sequence

from negotiation.english.clauses import (
    PLACE,
    POWER,
    Clause,
    is_place,
    is_power,
    pattern,
    vocabulary,
)
from negotiation.english.terms import end_of, is_later
from negotiation.english.wishes import POLITE, REPORTS, Bounce, Later, Scene, Term, Wish
from negotiation.messages import Not
from negotiation.predicates import Alliance, Dmz, Names, Peace, Predicate
from planner.orders import Phase

_PLACES = rf"(?:(?:{PLACE}|it|that) ){{1,12}}"
_ZONE = pattern(
    rf"dmz|(keep|leave|make) {_PLACES}(as )?(empty|clear|open|free|neutral|vacant|unoccupied)"
    r"|(neutral|buffer) zone|(neither of us|nobody|no one|we( will| agree)?( to)? not( to)?)"
    r"( will)? move (to|in|there)"
)
_KEEP_OUT = pattern(rf"(stay|keep) (out|away|clear)( of| from)?|leave {_PLACES}alone|back off")
_PEACE = pattern(
    r"peace|truce|ceasefire|cease fire|non aggression|leave each other alone|stop fighting"
    r"|(not|stop)( to)? (attack|fight|fighting) (each other|one another)|(?<=let us )not fight"
)
_SPARING = pattern(
    rf"(not|stop)( to)? attack (?P<victim>me|you|{POWER})|leave (?P<left>me|you) alone"
)
_ALLIANCE = pattern(r"alliance|ally|team up|join forces|side with")
_COMMON_CAUSE = pattern(
    r"work(ing)? together|work with (me|you)|cooperate|gang up|unite|be friends"
)
_BARE_CAUSE = pattern(
    r"(let us|(shall|can|should) we|((do|would) you )?(want|like) to) (work together|be friends)"
)
"""With no enemy named, anything looser is mere goodwill."""
_ENEMIES = pattern(
    r"(against|anti|attack|fight|to stop|(move|going) after|take (on|out|down)|up on)"
    rf"(?P<enemies>( {POWER}){{1,16}})"
)
_ORIGIN = pattern(r"(from|with|using) @(\w+)")
_ONE_SIDED = pattern(r"(will|can|could) you|bounce you")
_LIFTED = pattern(r"(am|are|is) free (to move|of peace|of alliance)")
_INVITES = pattern(
    r"(how|what) about|let us|propose|suggest|offer|(can|could|shall|should|would|will) (we|you)"
    r"|we (can|could|should)|(you|i)( would)? (want|like|prefer|love)|interested|open to|up for"
    r"|down (for|to|with)|willing|happy|(you|to) agree|think (about|of)|feel about|do you say"
    r"|would be (good|great|nice|best|ideal|wise|beneficial|fine)|makes? sense|works"
    r"|(good|great|nice) idea"
    r"|is (fine|good|ok)|(good|ok|fine|cool) with|sounds? good|why (do )?not"
    r"|care (to|for)|fancy|in favour of|would benefit|agreed (on|to)"
    r"|not hurt|reasonable|hop(e|ing) (for|to)"
    r"|(i|we) will (keep|leave|stay|dmz)"
)
_PLAIN = vocabulary(
    "i you we us me our let how what about propose suggest offer that can could shall should would"
    " will do are am is be to want like love interested in on at of for open up down willing happy"
    " agree feel with good ok yes sure fine keep make have call declare set form sign establish"
    " arrange arranged planned do as zone pact treaty agreement deal between each other it there"
    " again then now start together sounds sound hey hi hello well promise instead stay remain"
    " care fancy from using"
)
_BYGONE = REPORTS | vocabulary(
    "broke broken break breaking violated violate violating happened through has been end"
    " ended ending cancel against without instead rather already chat talk discuss their if"
    " bounced arranged plan planning self"
)
_DISLIKES = vocabulary(
    "not no never was were has had over broken violated bad silly dumb stupid pointless him them"
)
_PURPOSES = vocabulary("to as that which until")
_FORECASTS = vocabulary("will would can could going might may probably likely get hope hoping")
_ASIDES = {False: {"if", "or", "("}, True: {"if", "or", "(", "and"}}
"""Links after which a pact that invites nobody is a passing mention: any pact, and a peace."""
_GAP = "_"
"""Stands in for the words that name the pact."""
_REACH, _VERDICT_LENGTH, _MOST_UNKNOWN = 12, 5, 3


def pact_wish(clause: Clause, scene: Scene) -> Wish | None:
    now = scene.position.phase
    until, text = end_of(clause.text, now)
    found = _pact(text, clause, scene, until)
    if not found:
        return None
    want, rest, is_exact = found
    words = POLITE.sub("", rest).split()
    if _is_not_on_offer(words, scene):
        return None
    others = [word for word in words if word != _GAP and not is_place(word) and not is_power(word)]
    unknown = set(others) - _PLAIN
    # Players talk of their alliance far more often than they offer one.
    is_loose = isinstance(want, Term) and isinstance(want.formula, Peace)
    if is_loose and (len(unknown) > _MOST_UNKNOWN or {"our", "this"}.intersection(others)):
        return None
    is_known = not unknown
    is_asked = clause.is_question and len(unknown) <= _MOST_UNKNOWN
    is_asked &= words[0] not in ("what", "when", "where", "who", "which", "are")
    is_invited = bool(_INVITES.search(text)) or is_asked
    is_short = is_known and not {"is", "are", "our", "have"}.intersection(others)
    if not (is_invited or is_short or _is_likely(want, others, len(unknown), clause)):
        return None
    if is_later(clause._replace(words=tuple(text.split())), now):
        return Wish(Later())
    is_plain = is_exact and is_known and (is_invited or is_short)
    return Wish(want, is_plain, stands_alone=is_invited or not clause.links & _ASIDES[is_loose])


def _is_likely(want: Term | Bounce, others: Sequence[str], unknown: int, clause: Clause) -> bool:
    """Nothing invites the reader, but a zone or a bounce in a named place is worth asking about."""
    if not clause.places:
        return False
    if isinstance(want, Bounce):
        return unknown <= _MOST_UNKNOWN and not _FORECASTS.intersection(others)
    return "dmz" in clause.words and unknown <= 2 * _MOST_UNKNOWN


def _is_not_on_offer(words: Sequence[str], scene: Scene) -> bool:
    """The pact is reported, past, disliked, or between other powers."""
    end = max(i for i, word in enumerate([_GAP, *words]) if word == _GAP or is_place(word))
    head, tail = words[:end], words[end : end + _VERDICT_LENGTH]
    if tail and tail[0] in _PURPOSES:
        tail = []
    is_disliked = _DISLIKES.intersection(tail) and "hurt" not in tail
    head = head[-_REACH:]
    return bool(_BYGONE.intersection(head) or is_disliked or scene.names_outsider([*head, *tail]))


def _pact(
    text: str, clause: Clause, scene: Scene, until: Phase | None
) -> tuple[Term | Bounce, str, bool] | None:
    """The pact, the words that are not its own, and whether it needed no guess."""
    named = tuple(place[:3] for place in clause.places)
    refers_back = scene.topic and {"it", "there", "that"}.intersection(clause.words)
    places = named or ((scene.topic[:3],) if refers_back else ())
    zone_end = None if until == scene.position.phase else until
    pair = tuple(sorted((scene.sender, scene.reader)))
    enemies = _ENEMIES.search(text)
    foes = tuple(word[1:] for word in enemies["enemies"].split()) if enemies else ()
    bare = text.replace(enemies[0], "") if enemies else text

    def term(bound: Names, predicate: Predicate) -> Term:
        return Term(bound, Not(predicate) if _LIFTED.search(text) else predicate)

    if found := _LIFTED.search(text):
        doers = _doers(text[: found.start()].split(), scene) or pair
        friends = doers if len(doers) > 1 else pair
        pact = Alliance(friends, foes, until=until) if foes else Peace(friends, until=until)
        rest = bare.replace(found[0], _GAP)
        return term(doers, Dmz(doers, named, until=zone_end) if named else pact), rest, True
    if (found := _ZONE.search(text)) and places:
        leavers = _doers(text[: found.start()].split(), scene) if "leave" in found[0] else ()
        doers, is_exact = leavers or pair, bool(named) and len(leavers) != 1
        zone = Dmz(doers, places, until=zone_end)
        return term(doers, zone), text.replace(found[0], _GAP), is_exact
    if found := _KEEP_OUT.search(text):
        doers = _doers(text[: found.start()].split(), scene) or (scene.reader,)
        rest = text.replace(found[0], _GAP)
        if named or (places and text.endswith(("it", "there"))):
            return term(doers, Dmz(doers, places, until=zone_end)), rest, bool(named)
        is_warning = doers == (scene.reader,) and text.endswith(found[0])
        return (term(doers, Peace(pair, until=until)), rest, True) if is_warning else None
    if "bounce" in clause.words:
        rest = text.replace("bounce", _GAP).replace("arranged", "")
        is_hostile = "bounce me" in text or ("bounce you" in text and not clause.is_question)
        origins = tuple(found[2] for found in _ORIGIN.finditer(text))
        spots = [place for place in places if place not in origins]
        is_exact = bool(named) and len(spots) == 1 and not _ONE_SIDED.search(text)
        return (Bounce(spots[0], origins), rest, is_exact) if spots and not is_hostile else None
    if named:
        return None
    if found := _SPARING.search(text):
        doers = _doers(text[: found.start()].split(), scene) or (scene.reader,)
        friends = (*doers, scene.power(found["victim"] or found["left"]))
        is_sound = len(set(friends)) > 1 and set(friends) <= set(scene.parties)
        # Unless it is proposed in so many words, "I will not attack you" is about this turn.
        is_exact = scene.sender not in doers or bool(until) or "do not" in text
        rest = text.replace(found[0], _GAP)
        return (term(doers, Peace(friends, until=until)), rest, is_exact) if is_sound else None
    is_cause = foes or _BARE_CAUSE.fullmatch(text)
    found = _ALLIANCE.search(text) or (_COMMON_CAUSE.search(text) if is_cause else None)
    if not found and enemies and text[: enemies.start()] == "let us ":
        return term(pair, Alliance(pair, foes, until=until)), bare, False
    if found := found or _PEACE.search(text):
        doers = _doers(text[: found.start()].split(), scene)
        friends = doers if len(doers) > 1 and "side" not in found[0] else pair
        bound = doers if doers and "side" in found[0] else friends
        pact = Alliance(friends, foes, until=until) if foes else Peace(friends, until=until)
        is_exact = (found.re is _PEACE) != bool(foes)
        return term(bound, pact), bare.replace(found[0], _GAP), is_exact
    return None


def _doers(before: Sequence[str], scene: Scene) -> Names:
    """The last subject in `before`, which may be a list."""
    doers: list[str] = []
    for word in reversed(before):
        if word in ("we", "us"):
            return tuple(sorted((scene.sender, scene.reader)))
        if scene.power(word) and word not in ("my", "your"):
            doers.append(scene.power(word))
        elif doers:
            break
    return tuple(sorted(set(doers)))
