"""Measures the reader on human press: `python -m tests.english.evaluation development|held-out`.

The press is from Peskov et al., "It Takes Two to Lie" (ACL 2020), under CC BY 4.0. The labels are
model-labelled; docs/english.md says how.
"""

import json
import random
import re
import sys
import tomllib
from collections import Counter
from fnmatch import fnmatchcase
from pathlib import Path

from negotiation.dialect import Letter, conjuncts
from negotiation.english import English
from negotiation.messages import Act, Do, Not
from negotiation.predicates import Alliance, Dmz
from negotiation.protocol import Talks
from planner import Position
from planner.board import load_board
from tests.helpers import human_games, shared_data

PARITY = {"development": 0, "held-out": 1}
SAMPLE_SIZE, KEYWORD_SAMPLE_SIZE, SAMPLE_SEED = 500, 200, 7
KEYWORDS = re.compile(r"dmz|demilitari|bounce|support (me|you)|(ally|alliance) against", re.I)


def letters_of(half):
    """Each message of six games by its id, with the position in which it was sent."""
    letters = {}
    for game in human_games("peskov.jsonl.gz"):
        for phase in game["phases"] if int(game["id"][-2:]) % 2 == PARITY[half] else ():
            if phase["messages"]:
                state = phase["state"] | {"name": phase["name"]}
                position = Position.from_state(load_board(game["map"]), state)
            for index, each in enumerate(phase["messages"]):
                letter = Letter(each["sender"], (each["recipient"],), each["message"])
                letters[f"{game['id']}/{phase['name']}/{index}"] = letter, position
    return letters


def press_ids(letters):
    lines = shared_data("press.jsonl").read_text("utf-8").splitlines()
    return [each["id"] for each in map(json.loads, lines) if each["id"] in letters]


def sample_ids(letters):
    """Messages of retreats and builds are left out, since no deal can come of them anyway."""
    usable = [k for k, (letter, at) in letters.items() if at.phase.is_movement and letter.text]
    return random.Random(SAMPLE_SEED).sample(usable, SAMPLE_SIZE)


def keyword_ids(letters):
    """The messages that mention a deal and are in neither of the other sets, in two lots."""
    others = {*press_ids(letters), *sample_ids(letters)}
    usable = [
        key
        for key, (letter, at) in letters.items()
        if at.phase.is_movement and KEYWORDS.search(letter.text) and key not in others
    ]
    first = random.Random(SAMPLE_SEED).sample(usable, KEYWORD_SAMPLE_SIZE)
    return first, [key for key in usable if key not in first]


def proposal_in(letter, position):
    """The proposal that the letter is taken for, if any, and whether it was without asking."""
    english, talks = English(), Talks(position)
    message = english.read(letter, talks).message
    readings = [message] if message else english.awaiting(*letter.recipients, letter.sender, talks)
    is_proposal = readings and readings[0].act is Act.PROPOSE
    return readings[0] if is_proposal else None, message is not None


def spelled(message, position):
    """Its terms, as the labels spell them."""
    terms = set()
    for clause in message.deal:
        for part in conjuncts(clause.formula):
            atom, denial = (part.part, "not ") if isinstance(part, Not) else (part, "")
            terms |= {denial + term for term in _terms(atom, clause.bound, position)}
    for place in {term[8:] for term in terms if term[3:8] == " out "}:
        if (both := {f"{power[:3]} out {place}" for power in message.parties}) <= terms:
            terms = terms - both | {f"dmz {place}"}
    return terms


def _terms(atom, bound, position):
    if isinstance(atom, Do):
        order = atom.order
        helped = position.unit_owners.get(order.target, "")[:3], order.target[2:5]
        words = atom.power[:3], order.province, order.action, *helped, order.enters
        return [" ".join(filter(None, words))]
    end = f" until {atom.until}" if atom.until else ""
    if isinstance(atom, Dmz):
        return [
            f"{power[:3]} out {place}{end}" for power in atom.powers for place in atom.provinces
        ]
    side = f"{bound[0][:3]} " if len(bound) == 1 else ""
    if isinstance(atom, Alliance):
        return [f"{side}alliance {enemy[:3]}{end}" for enemy in atom.against]
    return [f"{side}peace{end}"]


def is_within(terms, label):
    """Each term is labelled, or is the move that a labelled support or convoy helps."""
    named = {t for t in terms if any(fnmatchcase(t, each.lstrip("?")) for each in label)}
    helped = [t.split()[3:] for t in named if t.split()[2:3] in (["S"], ["C"])]
    return terms <= named | {f"{h[0]} {h[1]} - {h[2]}" for h in helped if len(h) == 3}


def is_complete(terms, label):
    return all(any(fnmatchcase(t, each) for t in terms) for each in label if each[0] != "?")


def outcomes(ids, letters, labels):
    """For each message: whether it is a concrete offer, the verdict, and whether the bot asked."""
    for key in ids:
        label = labels.get(key, [])
        message, is_direct = proposal_in(*letters[key])
        terms = spelled(message, letters[key][1]) if message else set()
        verdict = "right" if is_complete(terms, label) else "partial"
        verdict = "no deal" if not terms else verdict if is_within(terms, label) else "wrong"
        kind = "offer" if any(each[0] != "?" for each in label) else "other"
        yield key, kind, verdict, "" if not terms else "direct" if is_direct else "asked"


def labels_of(half):
    path = Path(__file__).parent / "labels" / f"{half}.toml"
    return {f"peskov-{key}": terms for key, terms in tomllib.loads(path.read_text("utf-8")).items()}


def main(half):
    letters, labels = letters_of(half), labels_of(half)
    sets = {"press.jsonl": press_ids(letters)}
    if half == "held-out":
        sets["random"] = sample_ids(letters)
        sets["keywords, first lot"], sets["keywords, second lot"] = keyword_ids(letters)
    for name, ids in sets.items():
        results = list(outcomes(ids, letters, labels))
        print(f"{name}: {len(ids)} messages")
        for outcome, count in sorted(Counter(result[1:] for result in results).items()):
            is_fault = outcome[1] != "right" and outcome[:2] != ("other", "no deal")
            faults = [key for key, *own in results if is_fault and tuple(own) == outcome]
            print(f"{count:5}", *outcome, *faults)


if __name__ == "__main__":
    main(sys.argv[1])
