"""Press reduced to sentences and clauses in a small vocabulary, which patterns can match.

A place becomes `@BUR` and a power `#FRANCE`. Contractions are opened, synonyms merged, and words
that change nothing dropped. Past tenses are left alone, so that no pattern takes them for offers.
"""

import re
from collections.abc import Iterator, Sequence
from itertools import takewhile
from typing import NamedTuple

from planner.board import Board
from planner.names import Gazetteer, Word, gazetteer

PLACE = r"@\S+"
POWER = r"#\S+"
GUESSED = "perhaps"
"""Put before a sentence with a misspelt name, which is then as unsure as any other hedged one."""
_MAX_GUESSES = 20
_LOOKAHEAD = 8


def vocabulary(text: str) -> frozenset[str]:
    return frozenset(text.split())


def pattern(expression: str) -> re.Pattern[str]:
    """Matches whole words. Patterns repeat nothing without bound, so none can blow up."""
    return re.compile(rf"(?<!\S)(?:{expression})(?!\S)")


_SYNONYMS = {
    "": "the an please pls plz just also still really definitely certainly totally absolutely"
    " gladly happily kindly simply very quite super pretty indeed honestly mutually mutual both"
    " \" ' * _ ~ ` [ ]",
    "support": "supports supporting sup supp suport",
    "convoy": "convoys convoying",
    "move": "moves moving go goes head heading push pushing enter enters entering",
    "hold": "holds holding",
    "send": "sending",
    "pull": "pulling",
    "hit": "hitting",
    "tap": "tapping",
    "cut": "cutting",
    "attack": "attacks attacking stab stabs stabbing backstab invade invades invading",
    "bounce": "bounces bouncing standoff",
    "dmz": "dmzs dmz'd dmzd dmzed dmz'ed dmzing dmz'ing dmz's demilitarize demilitarise"
    " demilitarized demilitarised demilitarizing demilitarising demilitarization",
    "stay": "stays staying",
    "keep": "keeps keeping",
    "leave": "leaves leaving",
    "want": "wants",
    "owe": "owes",
    "side": "sides",
    "ally": "allies allying",
    "do": "does",
    "to": "into onto toward towards",
    "against": "vs versus",
    "you": "u ya",
    "your": "ur",
    "yes": "yeah yea yep yup aye yah yess \U0001f44d",
    "no": "nope nah \U0001f44e",
    "ok": "okay k kk alright okey",
    "thanks": "thx ty cheers",
    "about": "bout",
    "favour": "favor",
    "fall": "autumn",
    "turn": "season round phase",
    "turns": "seasons rounds phases",
    "until": "till til untill",
    "aggression": "agression",
    "non aggression": "nonaggression",
    "and": "& +",
    "want to": "wanna",
    "going to": "gonna",
    "let us": "let's lets",
    "can not": "can't cant cannot",
    "will not": "won't wont",
    "do not": "dont doesn't doesnt",
    "i am": "im",
    "i will": "ill",
}
_MEANS = {word: meant for meant, words in _SYNONYMS.items() for word in words.split()}
_ENDINGS = {"n't": "not", "'ll": "will", "'d": "would", "'m": "am", "'re": "are", "'ve": "have"}
_ENDINGS |= {"'s": "is"}
_SUPPOSED = {"supported": "support", "convoyed": "convoy"}
"""In "if you supported me", the tense is only politeness."""
_ORDER_LETTERS = {"s": "support", "c": "convoy", "h": "hold"}
_UNIT_LETTERS = {"a": "army", "f": "fleet"}
_EVERYDAY = vocabulary(
    "and for can may not the you are was has had his her him our out all any but how who why yes"
    " now one two let get got new see say did too way off own end try use ask bit lot mad bad sea"
    " both nor east west eastern western north south mid na bs ns sup man ill far per red"
)
"""Some map has each as a name or an abbreviation, or could have."""
_BEFORE_A_PLACE = vocabulary("to into in from of dmz enter")
_BEFORE_A_GUESS = vocabulary("into dmz in")
_BEFORE_A_NAME = _BEFORE_A_PLACE | vocabulary("a f army fleet support")
_LINKS = vocabulary(
    ", ; : ( ) - and but or so if then because since while although though unless once when after"
    " provided otherwise plus"
)
_VERDICTS = vocabulary("would is could")
_PREDICATES = _VERDICTS | vocabulary("to support convoy hold move will can should do")
_NEW_SUBJECT = re.compile(r"(i|we) (will|can|could|would)|(will|can|could|would) you")
_EMPHATIC = vocabulary("definitely certainly absolutely gladly totally")
_GERUNDS = vocabulary(
    "supporting moving convoying holding heading pushing attacking pulling sending"
)
_TERM_STARTS = vocabulary("until through for against")


class Sentence(NamedTuple):
    text: str
    is_question: bool

    def without(self, phrase: re.Pattern[str]) -> Sentence:
        return self._replace(text=" ".join(phrase.sub(",", self.text).split()))


class Clause(NamedTuple):
    links: frozenset[str]
    """The conjunctions and marks that introduce it."""
    words: tuple[str, ...]
    is_question: bool

    @property
    def text(self) -> str:
        return " ".join(self.words)

    @property
    def places(self) -> list[str]:
        return [word[1:] for word in self.words if is_place(word)]


def is_place(word: str) -> bool:
    return word.startswith("@")


def is_power(word: str) -> bool:
    return word.startswith("#")


def sentences_of(text: str, board: Board) -> list[Sentence]:
    names = gazetteer(board)
    sentences, guesses_left = [], _MAX_GUESSES
    words: list[Word] = []
    for word in [*names.words(text), Word(".")]:
        if word.text not in (".", "!", "?", "\n", "\u2026"):
            words.append(word)
            continue
        for index in _unknown_names(words)[:guesses_left]:
            guesses_left -= 1
            if place := names.nearest_place(words[index].text):
                words[index] = Word(GUESSED, place)
        if tokens := _with_order_signs(list(_tokens(words, names))):
            plain = " ".join(tokens).replace(" as well as ", " and ")
            sentences.append(Sentence(plain, word.text == "?"))
        words = []
    return sentences


def clauses_of(sentence: Sentence) -> list[Clause]:
    tokens = sentence.text.split()
    clauses = []
    links: set[str] = set()
    words: list[str] = []
    for index, token in enumerate([*tokens, ";"]):
        if token not in _LINKS:
            # "If you move to Rome I will support you" has no mark between its clauses.
            is_consequence = "if" in links and len(words) > 2
            if is_consequence and _NEW_SUBJECT.fullmatch(" ".join(tokens[index : index + 2])):
                clauses.append(Clause(frozenset(links), tuple(words), sentence.is_question))
                links, words = {"then"}, []
            words.append(token)
        elif words and not _continues(words, tokens[index : index + _LOOKAHEAD]):
            clauses.append(Clause(frozenset(links), tuple(words), sentence.is_question))
            links, words = {token}, []
        elif not words:
            links.add(token)
    return clauses


def _continues(words: Sequence[str], ahead: Sequence[str]) -> bool:
    """The link at the head of `ahead` joins the items of a list, or a pact to its places."""
    if not ahead or ahead[0] not in (",", "and", ":", "(", "-"):
        return False
    rest = ahead[2:] if ahead[1:2] == ["and"] else ahead[1:]
    following, beyond = [*rest, "", ""][:2]
    if is_place(following):
        is_zoned = "dmz" in takewhile(lambda word: word not in _LINKS, rest)
        is_zoned |= "dmz" in words and beyond in _VERDICTS
        is_subject = beyond in _PREDICATES and not is_zoned
        return (is_place(words[-1]) or words[-1] == "dmz") and not is_subject
    subject = words[words.index("that") + 1 :] if "that" in words else words
    if all(word in ("you", "i") or is_power(word) for word in subject) and ahead[0] != ":":
        is_listed = ahead[0] == "and" or beyond in (",", "and")
        return is_listed and (following in ("you", "i") or is_power(following))
    if is_power(following):
        return is_power(words[-1]) and len(rest) == len(ahead) - 1
    return ahead[0] == "," and following in _TERM_STARTS


def _unknown_names(words: Sequence[Word]) -> list[int]:
    return [
        index
        for index, word in enumerate(words)
        if index and len(word.text) > 3 and word.text.isalpha() and not (word.place or word.power)
        if word.text not in _EVERYDAY and word.text not in _MEANS
        if words[index - 1].text in _BEFORE_A_GUESS
        or (word.is_capitalised and words[index - 1].text in _BEFORE_A_NAME)
    ]


def _tokens(words: Sequence[Word], names: Gazetteer) -> Iterator[str]:
    if any(word.text == GUESSED and word.place for word in words):
        yield from (GUESSED, ",")
    if len(words) == 1 and words[0].text in _EMPHATIC:
        yield "yes"
    if words and words[0].text in _GERUNDS:
        yield from ("i", "am")
    for index, word in enumerate(words):
        before = [each.text for each in words[max(0, index - 2) : index]]
        if _names_a_place(word, before, names):
            yield f"@{word.place}"
        elif word.power:
            yield f"#{word.power}"
        elif word.text in _SUPPOSED and before[:1] == ["if"]:
            yield _SUPPOSED[word.text]
        elif word.text in _MEANS:
            yield from _MEANS[word.text].split()
        elif ending := next(filter(word.text.endswith, _ENDINGS), ""):
            yield from (word.text.removesuffix(ending), _ENDINGS[ending])
        elif word.text.isascii() and word.text not in "@#":
            yield word.text


def _names_a_place(word: Word, before: list[str], names: Gazetteer) -> bool:
    previous = before[-1] if before else ""
    if not word.place or (word.power and previous not in _BEFORE_A_PLACE):
        return False
    if word.text == "war":
        is_conflict = before in (["go", "to"], ["going", "to"]) or previous in ("at", "a", "of")
        return not is_conflict and (word.is_capitalised or previous in _BEFORE_A_PLACE)
    if word.text in _EVERYDAY:
        is_full_name = word.is_capitalised and names.place(word.place).lower() == word.text
        return is_full_name or previous in ("into", "dmz")
    return True


def _with_order_signs(tokens: Sequence[str]) -> list[str]:
    """Spell out the letters and arrows of "A Mun S Par -> Bur", and drop the article "a"."""
    result: list[str] = []
    for index, token in enumerate(tokens):
        after_place = bool(result) and is_place(result[-1])
        following = next((t for t in tokens[index + 1 : index + 4] if t not in "->="), "")
        if token in _UNIT_LETTERS:
            result += [_UNIT_LETTERS[token]] * (is_place(following) and "dmz" not in tokens)
        elif token in _ORDER_LETTERS and after_place:
            result.append(_ORDER_LETTERS[token])
        elif token in "->=" and is_place(following) and (after_place or result[-1:] == ["to"]):
            result += ["to"] * after_place
        elif token == "/" and after_place:
            result.append("and")
        elif token != "-" or result[-1:] not in (["non"], ["anti"], ["cease"]):
            result.append(token)
    return result
