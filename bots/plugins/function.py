"""A function `(game, power) -> list[str]` as a player."""

import random
from collections.abc import Callable, Sequence
from typing import Any

from diplomacy import Game, GamePhaseData

from gbdi_agent.seat import Activity, Player, Seat, Turn
from planner.position import Position

OrderFunction = Callable[[Any, str], list[str]]


class FunctionPlayer(Player):
    """Keeps a `diplomacy.Game` of its own, with the history of orders and results."""

    def __init__(self, seat: Seat, function: OrderFunction) -> None:
        super().__init__(seat)
        self._function = function
        self._past: list[Any] = []
        self._position: Position | None = None
        self._game: Any = None
        self._owes_orders = False

    def observe(self, turn: Turn) -> None:
        if self._position:
            orders = {power: list(map(str, own)) for power, own in turn.last_orders.items()}
            results = {unit: list(own) for unit, own in turn.last_results.items()}
            state = engine_state(self._position)
            self._past.append(GamePhaseData(state["name"], state, orders, results, {}))
        self._position = turn.position
        self._owes_orders = bool(turn.position.legal_orders[self.seat.power])

    def activities(self) -> Sequence[Activity]:
        return (self._decide,)

    def _decide(self) -> None:
        if not self._owes_orders:
            return
        self._owes_orders, position = False, self.seat.turn.position
        game, self._game = self._game_at(position), None
        known = len(game.state_history)
        random.seed(f"{self.seat.seed} {position.phase}")
        orders = self._function(game, self.seat.power)
        # Replaying the history every phase would be quadratic, so an unplayed copy is used again.
        if len(game.state_history) == known and not game.is_game_done:
            self._game = game
        if not isinstance(orders, list | tuple):
            raise TypeError(f"the plug-in returned {type(orders).__name__}, not a list of orders")
        self.seat.submit(orders, position.phase)

    def _game_at(self, position: Position) -> Any:
        game = self._game or Game(map_name=position.board.name)
        for phase in self._past[len(game.state_history) :]:
            game.extend_phase_history(phase)
        game.clear_orders()
        game.clear_units()
        game.set_state(engine_state(position), clear_history=False)
        return game


def engine_state(position: Position) -> dict[str, Any]:
    """A position as `Game.set_state` takes it."""
    return {
        "name": str(position.phase),
        "units": {
            power: [*units, *(f"*{unit}" for unit in position.retreats[power])]
            for power, units in position.units.items()
        },
        "retreats": {
            power: {unit: list(places) for unit, places in own.items()}
            for power, own in position.retreats.items()
        },
        "centers": {power: list(own) for power, own in position.centres.items()},
    }
