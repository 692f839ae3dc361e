"""A map's places and powers as people name them: found in text, and spelled out."""

import re
import unicodedata
from collections.abc import Sequence
from difflib import get_close_matches
from functools import cache
from typing import NamedTuple

from planner.board import Board

_TOKEN = re.compile(r"[^\W_]+(?:'[^\W_]+)*|\n|\S")
_PLAIN_MARKS = str.maketrans("\u2018\u2019\u2013\u2014\u2192", "''-->")
_COASTS = {"NC": "north", "SC": "south", "EC": "east", "WC": "west"}
_COAST = re.compile(r"(?:on |the |[/(-] )*([nsew])(?:c|(?:orth|outh|ast|est)(?:ern)? coast) (\) )?")
_LONGEST_COAST = 6
_LEAST_LIKENESS = 0.8
_BODIES_OF_WATER = "sea", "ocean", "bight"
_SMALL_WORDS = "of", "the", "and", "de"
_SHORT_FORMS = {
    "eastern": "east",
    "western": "west",
    "mediterranean": "med",
    "petersburg": "pete",
    "st": "saint",
}


class Word(NamedTuple):
    """A word, a mark, or a name of several words. A name may be both a place's and a power's."""

    text: str
    """In lower case, without accents."""
    place: str = ""
    """As the engine spells it, with the coast if one was named."""
    power: str = ""
    is_capitalised: bool = False


class Gazetteer:
    def __init__(self, board: Board) -> None:
        engine_map = board.engine_map
        self._board = board
        self._titles = {code: _title(name) for name, code in engine_map.loc_name.items()}
        self._powers = {
            _key(name): power
            for power in board.powers
            for name in (power, self.power(power), engine_map.own_word[power])
        }
        # The engine keeps its aliases with `\` for "of", and with each way to write a coast.
        aliases = {n.replace("\\", "of"): code for n, code in engine_map.aliases.items()}
        self._coasts = {n.replace(" ", ""): code for n, code in aliases.items() if "/" in code}
        titled = [(_key(title), code) for code, title in self._titles.items()]
        names = [(form, code) for key, code in titled for form in _short_forms(key)]
        names += [(_key(name), code) for name, code in (aliases | engine_map.unclear).items()]
        names += [*titled, *((_key(code), code) for code in board.provinces)]
        self._places = {key: code for key, code in names if key and code in board.province_index}
        self._spellings = {
            key[0]: code for key, code in self._places.items() if len(key) == 1 and len(key[0]) > 4
        }
        self._longest = max(map(len, (*self._places, *self._powers)))

    def words(self, text: str) -> list[Word]:
        """`text` in words and marks. The longest name wins."""
        tokens = list(_TOKEN.finditer(_unaccented(text)))
        words, start = [], 0
        while start < len(tokens):
            word, start = self._word_at(tokens, start)
            words.append(word)
        return words

    def place(self, location: str) -> str:
        """`SPA/NC` is "Spain (north coast)", and `NTH` is "the North Sea"."""
        province, _, coast = location.partition("/")
        title = self._titles.get(province, province)
        is_water = province in self._board.seas - self._board.shores
        article = "the " if is_water and not title.startswith(("Lake ", "The ")) else ""
        return article + title + (f" ({_COASTS.get(coast, coast)} coast)" if coast else "")

    def power(self, power: str) -> str:
        return _title(self._board.engine_map.pow_name.get(power, power).replace("-", " "))

    def nearest_place(self, word: str) -> str:
        """The one province whose name `word` begins or misspells; else empty."""
        begun = {code for name, code in self._spellings.items() if name.startswith(word)}
        close = get_close_matches(word, self._spellings, n=1, cutoff=_LEAST_LIKENESS)
        return begun.pop() if len(begun) == 1 else self._spellings[close[0]] if close else ""

    def _word_at(self, tokens: Sequence[re.Match[str]], start: int) -> tuple[Word, int]:
        first = tokens[start][0]
        word, end = Word(first.lower()), start + 1
        key: tuple[str, ...] = ()
        for index in range(start, min(len(tokens), start + 2 * self._longest)):
            if key and _joins_a_name(tokens, index):
                continue
            key += (tokens[index][0].lower(),)
            name = key if key in self._places else (*key[:-1], key[-1].removesuffix("'s"))
            if name in self._places or name in self._powers:
                word = Word(" ".join(key), self._places.get(name, ""), self._powers.get(name, ""))
                end = index + 1
        if word.place:
            word, end = self._with_coast(word, tokens, end)
        return word._replace(is_capitalised=first[0].isupper()), end

    def _with_coast(
        self, word: Word, tokens: Sequence[re.Match[str]], start: int
    ) -> tuple[Word, int]:
        following = "".join(f"{token[0].lower()} " for token in tokens[start:][:_LONGEST_COAST])
        if not (coast := _COAST.match(following)):
            return word, start
        location = f"{word.place}/{coast[1].upper()}C"
        is_stray_bracket = bool(coast[2]) and "(" not in coast[0]
        end = start + coast[0].count(" ") - is_stray_bracket
        return word._replace(place=self._coasts.get(location, location), power=""), end


@cache
def gazetteer(board: Board) -> Gazetteer:
    return Gazetteer(board)


def _joins_a_name(tokens: Sequence[re.Match[str]], index: int) -> bool:
    """The hyphen of "Mid-Atlantic", or the stop of "St. Petersburg"."""
    before, mark = tokens[index - 1], tokens[index]
    is_abbreviation = mark[0] == "." and len(before[0]) <= 2
    return before.end() == mark.start() and (is_abbreviation or mark[0] in "-+")


def _unaccented(text: str) -> str:
    letters = unicodedata.normalize("NFD", text.translate(_PLAIN_MARKS))
    return "".join(letter for letter in letters if not unicodedata.combining(letter))


def _key(name: str) -> tuple[str, ...]:
    return tuple(t for t in _TOKEN.findall(_unaccented(name).lower()) if t not in "-+.")


def _short_forms(key: tuple[str, ...]) -> list[tuple[str, ...]]:
    """Such as "east med" and "mid atlantic"."""
    forms: list[tuple[str, ...]] = [()]
    for part in key:
        choices = dict.fromkeys((part, _SHORT_FORMS.get(part, part)))
        forms = [(*form, choice) for form in forms[:8] for choice in choices]
    return forms + [form[:-1] for form in forms if len(form) > 2 and form[-1] in _BODIES_OF_WATER]


def _title(name: str) -> str:
    first, *rest = name.replace("+", " ").lower().split() or [""]
    parts = [_capitalised(first), *(p if p in _SMALL_WORDS else _capitalised(p) for p in rest)]
    return " ".join(parts)


def _capitalised(word: str) -> str:
    return "-".join(part.capitalize() for part in word.split("-"))
