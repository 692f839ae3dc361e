"""Saved games whose press and orders the test chooses."""

import json

from diplomacy import Game
from diplomacy.utils.export import to_saved_game_format
from typer.testing import CliRunner

from bots.cli import app
from negotiation import l1
from planner import Position

SEATS, SEED = "FRANCE=cautious, gbdi", 3
"""Of the `played` record."""
PEACE = "Agree([FRANCE, GERMANY], peace([FRANCE, GERMANY]))"
SIGNING = [f"propose(FRANCE, [GERMANY], {PEACE})", f"accept(GERMANY, [FRANCE], {PEACE})"]


def gbdi(*arguments):
    return CliRunner().invoke(app, list(map(str, arguments)), catch_exceptions=False)


def scripted(*phases, game=None):
    """An engine's saved game. A phase is its orders, and its press: L1 text or (from, to, text)."""
    game, letters = game or Game(), []
    for orders, press in phases:
        letters.append([letter for said in press for letter in _letters(said, game)])
        for power, own in orders.items():
            game.set_orders(power, own)
        game.process()
    saved = to_saved_game_format(game)
    for phase, own in zip(saved["phases"], letters, strict=False):
        phase["messages"] = own
    return saved


def _letters(said, game):
    if isinstance(said, str):
        message = l1.parse(said, Position.of(game))
        return [_letter(message.sender, recipient, said) for recipient in message.recipients]
    return [_letter(*said)]


def _letter(sender, recipient, text):
    return {"sender": sender, "recipient": recipient, "message": text}


def saved_as(path, document):
    path.write_text(json.dumps(document))
    return path
