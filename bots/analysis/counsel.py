"""From what a user gives `gbdi advise` to the document that it answers with."""

import codecs
import os
import re
import sys
from contextlib import nullcontext
from dataclasses import replace
from pathlib import Path
from typing import Any

from bots.analysis.pages import drawn_terms
from bots.analysis.typed import MAX_CHARACTERS, read_position
from bots.lineup import find_power
from bots.replay import Episode, replay_to
from bots.saved import SavedGame, read_game
from gbdi_agent.advice import Advice, Word
from gbdi_agent.settings import PERSONALITIES, Settings
from gbdi_agent.trace import Grounds
from negotiation import l1
from negotiation.dialect import L1, Letter
from negotiation.english import English, describe_deal
from negotiation.messages import Act, Deal, Message
from negotiation.protocol import Talks
from planner.board import load_board
from planner.errors import InputError
from planner.names import gazetteer
from planner.position import Position

_SAVED_SUFFIXES = ".json", ".jsonl", ".gz"
_BARE_DEAL = re.compile(r"\s*(commit|agree)\s*\(", re.IGNORECASE)


def read_subject(source: str, map_name: str, number: int | None, phase: str | None) -> SavedGame:
    """`source` is a saved game, a typed position's file, `-`, or a typed position itself."""
    path = Path(source)
    is_file = os.path.exists(source)  # noqa: PTH110 (`Path.exists` fails on a very long name)
    if is_file and (path.is_dir() or path.suffix.lower() in _SAVED_SUFFIXES):
        return read_game(path, number)
    if not is_file and source != "-":
        if not any(map(str.isspace, source)) or path.suffix.lower() in (*_SAVED_SUFFIXES, ".txt"):
            raise InputError(f"no file {source}")
        return read_position(source, load_board(map_name), phase)
    try:
        with path.open("rb") if is_file else nullcontext(sys.stdin.buffer) as file:
            text = codecs.getreader("utf-8-sig")(file).read(chars=MAX_CHARACTERS + 1, size=4096)
    except UnicodeDecodeError:
        raise InputError(f"{source} is not UTF-8 text; save it as UTF-8") from None
    if text.lstrip().startswith("{"):
        if not is_file:
            raise InputError("give a saved game as a file, not on standard input")
        return read_game(path, number)
    try:
        return read_position(text, load_board(map_name), phase)
    except InputError as error:
        raise InputError(f"{source if is_file else 'standard input'}: {error}") from None


def history(game: SavedGame, phase: str | None, power: str) -> list[Episode]:
    """Up to the phase to advise on. If that is still to be played, its own deals stand too."""
    *past, present = replay_to(_binding(game, power), phase, viewer=power)
    if not present.position.is_alive(power):
        raise InputError(f"{power} has no units or centres in {present.position.phase}")
    if not present.is_played:
        present = replace(present, opening=Talks(present.position, present.closing.agreements))
    return [*past, present]


def _binding(game: SavedGame, power: str) -> SavedGame:
    """Reading press takes time, and a record lists the deals, so the idle talk can be skipped."""
    if not game.gbdi:
        return game
    marks = {f"{Act.WITHDRAW}(", *(each.deal for each in game.gbdi.deals if power in each.parties)}
    phases = [
        phase.model_copy(update={"messages": kept})
        for phase in game.phases
        for kept in [[m for m in phase.messages if any(mark in m.message for mark in marks)]]
    ]
    return game.model_copy(update={"phases": phases})


def settings_of(player: str) -> Settings:
    name = player.lower()
    if name in PERSONALITIES or name.endswith(".toml"):
        return Settings.load(PERSONALITIES.get(name, Path(player).expanduser()))
    if name != "gbdi":
        raise InputError(f"no adviser {player!r}: use gbdi, {', '.join(PERSONALITIES)} or a .toml")
    return Settings()


def read_offer(text: str, talks: Talks, power: str, partner: str | None) -> Message:
    """The deal as a proposal to `power`: from L1, a bare L1 deal, or `partner`'s English."""
    position = talks.position
    if not position.phase.is_movement or not position.units[power]:
        raise InputError(f"{power} has nothing to negotiate in {position.phase}")
    partner = partner and find_power(partner, position.board.powers)
    if partner == power:
        raise InputError("--with names the other power, which makes the offer")
    if L1().recognises(text):
        message = l1.parse(text, position)
        deal, parties = message.deal, set(message.parties)
    elif _BARE_DEAL.match(text):
        deal = _bare_deal(text, position)
        parties = {party for clause in deal for party in clause.parties}
    else:
        message = _from_english(text, talks, power, partner)
        deal, parties = message.deal, set(message.parties)
    if power not in parties or len(parties) < 2:
        raise InputError(f"the deal must be between {power} and another power")
    sender = partner if partner in parties else min(parties - {power})
    offer = Message(Act.PROPOSE, sender, tuple(parties - {sender}), position.phase, deal)
    talks.after(offer)  # The governor explains a deal that is impossible.
    return offer


def _bare_deal(text: str, position: Position) -> Deal:
    envelope = "propose(ANYONE, ANYONE, "
    try:
        return l1.parse(f"{envelope}{text})", position).deal
    except l1.L1Error as error:
        problem = str(error).rpartition(" at character")[0]
        raise l1.L1Error(problem, min(len(text), error.offset - len(envelope))) from None


def _from_english(text: str, talks: Talks, power: str, partner: str | None) -> Message:
    if not partner:
        raise InputError("for a deal in English, name the power whose words they are with --with")
    english = English()
    reading = english.read(Letter(partner, (power,), text), talks)
    meant = [reading.message] if reading.message else english.awaiting(power, partner, talks)
    if len(meant) != 1 or meant[0].act is not Act.PROPOSE:
        raise InputError(" ".join(["cannot read that as one offer.", *reading.replies]))
    return meant[0]


def counsel(episode: Episode, power: str, advice: Advice, offer: Message | None) -> dict[str, Any]:
    position, thought = episode.position, advice.thought
    names = gazetteer(position.board)
    document: dict[str, Any] = {
        "map": position.board.name,
        "phase": str(position.phase),
        "power": power,
        "units": [*position.units[power], *(f"*{unit}" for unit in position.retreats[power])],
        "centres": position.centres[power],
        "absent": [other for other in position.board.powers if not position.is_alive(other)],
        "standing": [_deal(each.deal, position, power) for each in episode.opening.agreements],
        "orders": advice.orders,
        "alternatives": [
            {
                "orders": plan.orders,
                "changes": [order for order in plan.orders if order not in advice.orders],
                "cost": round(thought.plans[0].utility - plan.utility, 3),
            }
            for plan in thought.plans[1:]
        ],
        "threats": [
            threat._asdict() | {"english": f"{names.power(threat.power)} attacks {place}"}
            for threat in thought.threats
            for place in [names.place(threat.province)]
        ],
        "proposals": [_word(w, position, power) for w in advice.words if _is(w, Act.PROPOSE)],
        "notices": [_word(w, position, power) for w in advice.words if _is(w, Act.REJECT)],
        "offer": None,
    }
    if offer and (stakes := advice.stakes):
        answer = advice.answer
        document["offer"] = _word(Word(offer, answer and answer.grounds), position, power) | {
            "answer": answer and answer.message.act,
            "if_kept": round(stakes.if_kept, 3),
            "if_broken": stakes.if_broken and round(stakes.if_broken, 3),
            "tempting": stakes.is_tempting,
            "orders": list(map(str, stakes.orders)),
            "betrayal": [
                {"power": position.unit_owners[order.unit], "order": str(order), "wanted": True}
                for order in stakes.betrayal
            ],
        }
    return document


def _is(word: Word, act: Act) -> bool:
    return word.message.act is act


def _word(word: Word, position: Position, power: str) -> dict[str, Any]:
    message, grounds = word
    partners = [party for party in message.parties if party != power]
    reasons = (grounds or Grounds(reason="")).model_dump()
    return {"partners": partners, **_deal(message.deal, position, power), **reasons}


def _deal(deal: Deal, position: Position, power: str) -> dict[str, Any]:
    english = describe_deal(deal, position, power)
    return {"deal": l1.render_deal(deal), "english": english, "terms": drawn_terms(deal)}
