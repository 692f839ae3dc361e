"""A finished game as the record that `gbdi play` writes: all of it, or one seat's share."""

import asyncio
from concurrent.futures import ThreadPoolExecutor
from itertools import zip_longest
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

from diplomacy import GamePhaseData

from bots.local.engine import RULES
from bots.local.referee import GameResult
from bots.record import Record
from bots.table.game import Game
from bots.table.notes import Note
from bots.table.rounds import Round
from negotiation.messages import Message
from planner.errors import InputError

_WRITER = ThreadPoolExecutor(1)
"""Writing a record reads all its press again. Several at once would slow everyone's clicks."""


def result_of(game: Game) -> GameResult:
    ending = game.progress.ending
    assert ending
    centres = {power: len(own) for power, own in ending.state["centers"].items()}
    return GameResult(game.progress.phase, centres, ending.winner, [], [])


async def record_of(game: Game, person: str | None) -> bytes:
    """With a `person`, it has only that person's press and deals, and no bot's thoughts."""
    if not game.progress.ending:
        raise InputError("the record can be downloaded once the game is over")
    rounds, notes = game.stored_rounds(), [] if person else game.stored_notes()
    return await asyncio.wrap_future(_WRITER.submit(_write, game, rounds, notes, person))


def _write(
    game: Game,
    rounds: list[tuple[dict[str, Any], list[str]]],
    notes: list[list[Any]],
    person: str | None,
) -> bytes:
    setup, ending = game.setup, game.progress.ending
    assert ending
    header = {"id": f"gbdi-table-{game.number}", "map": setup.map, "rules": RULES}
    about = {
        "seats": {power: holder.player for power, holder in setup.seats.items()},
        "efforts": {power: setup.seats[power].effort for power in setup.bots},
        "until": setup.until,
        "phase_seconds": setup.phase_seconds,
        "conversations": {p: own for p, own in game.entries.items() if person in (p, None)},
    }
    with TemporaryDirectory() as folder:
        path = Path(folder) / "game.json"
        record = Record(header, about, path)
        record.incidents += [] if person else game.incidents
        for stored, played, own in zip_longest(rounds, game.history, notes[: len(rounds)]):
            whole = Round.load(*stored)
            seen = whole.seen_by(person) if person else whole
            _add_press(record, seen, list(map(Note.model_validate, own or ())))
            for agreement in seen.talks.agreements:
                record.add_deal(agreement)
            if played:
                verdicts = [
                    v for v in whole.verdicts(played) if v.agreement in seen.talks.agreements
                ]
                record.add_verdicts(seen.position.phase, verdicts)
                record.add_phase(GamePhaseData.from_dict(played), None)
        last = GamePhaseData(ending.state["name"], ending.state, {}, {}, {})
        record.save(last, result_of(game).summary())
        return path.read_bytes()


def _add_press(record: Record, seen: Round, notes: list[Note]) -> None:
    """Each note goes in before the message that it explains."""
    events: list[tuple[int, Note | Message]] = [(note.after, note) for note in notes]
    events += enumerate(seen.messages)
    for _, event in sorted(events, key=lambda event: event[0]):
        if isinstance(event, Note):
            record.add_note(event.noted(seen.position))
        else:
            record.add_message(event)
