"""A position: everything public about one phase of a game."""

from collections.abc import Mapping
from dataclasses import dataclass, fields
from functools import cached_property
from typing import Any

from planner import legal
from planner.board import Board, load_board, province_of
from planner.errors import InputError
from planner.orders import Order, Phase
from planner.table import OrderTable


@dataclass(frozen=True, eq=False)
class Position:
    board: Board
    phase: Phase
    units: Mapping[str, tuple[str, ...]]
    """Each power's undislodged units."""
    centres: Mapping[str, tuple[str, ...]]
    homes: Mapping[str, tuple[str, ...]]
    """Where each power may build, once it owns the centre."""
    retreats: Mapping[str, Mapping[str, tuple[str, ...]]]
    """Each power's dislodged units, with the places they may retreat to."""

    @classmethod
    def of(cls, game: Any) -> Position:
        """The current position of a `diplomacy.Game`."""
        if game.is_game_done:
            raise InputError("the game is over")
        state = game.get_state() | {"rules": game.rules}
        return cls.from_state(load_board(game.map_name), state)

    @property
    def is_opening(self) -> bool:
        return self.phase == Phase(self.board.first_year, 0, 0)

    @classmethod
    def from_state(cls, board: Board, state: Mapping[str, Any]) -> Position:
        """The position in a phase of the engine's saved-game layout."""
        rules = state.get("rules", board.engine_map.rules)
        anywhere = board.centres if "BUILD_ANY" in rules else None
        homes, retreats = state.get("homes", board.engine_map.homes), state.get("retreats", {})
        return cls(
            board,
            Phase.parse(state["name"]),
            units={p: tuple(u for u in state["units"][p] if u[0] != "*") for p in board.powers},
            centres={p: tuple(sorted(state["centers"][p])) for p in board.powers},
            homes={p: anywhere or tuple(sorted(homes[p])) for p in board.powers},
            retreats={
                p: {unit: tuple(sorted(set(ways))) for unit, ways in retreats.get(p, {}).items()}
                for p in board.powers
            },
        )

    def __getstate__(self) -> dict[str, Any]:
        return {field.name: getattr(self, field.name) for field in fields(self)}

    @cached_property
    def occupants(self) -> dict[str, str]:
        """The unit in each occupied province."""
        return {province_of(unit): unit for units in self.units.values() for unit in units}

    @cached_property
    def unit_owners(self) -> dict[str, str]:
        return {unit: power for power, units in self.units.items() for unit in units}

    @cached_property
    def routes(self) -> legal.Routes:
        """The chains of fleets that could carry each army to each shore."""
        return legal.convoy_routes(self)

    @cached_property
    def legal_orders(self) -> dict[str, tuple[Order, ...]]:
        """Every order that each power may give, unit by unit."""
        if self.phase.is_movement:
            return legal.movement_orders(self)
        make = legal.retreat_orders if self.phase.is_retreat else legal.adjustment_orders
        return {power: make(self, power) for power in self.board.powers}

    @cached_property
    def table(self) -> OrderTable:
        """The legal orders of a movement phase, as the kernel's arrays."""
        return OrderTable(self)

    def surplus(self, power: str) -> int:
        """Centres minus units: builds if positive, disbands if negative."""
        return len(self.centres[power]) - len(self.units[power])

    def is_alive(self, power: str) -> bool:
        return bool(self.units[power] or self.centres[power] or self.retreats[power])
