"""A game as a DAIDE server's messages describe it."""

from typing import Any

from bots.engines.engine import Ended, Stage
from negotiation.daide.expressions import Expression
from negotiation.daide.spelling import read_phase, spelling_of
from negotiation.dialect import DialectError
from planner.board import Board
from planner.orders import Phase
from planner.position import Position

_LIMITS = "MTL", "RTL", "BTL"
"""The time limit of each stage of a season."""
_GARBLED = "?"


def seconds_of(time: Any) -> int:
    """Long times come as seconds and hours, or as minus the hours."""
    seconds, hours = [*map(int, time), 0, 0][:2]
    return -3600 * seconds if seconds < 0 else seconds + 3600 * hours


class DaideGame:
    def __init__(self, board: Board) -> None:
        self.board, self.spelling = board, spelling_of(board)
        self.options: dict[str, Any] = {}
        self.position: Position | None = None
        self.winner: str | None = None
        self.is_over = False
        self._centres: dict[str, tuple[str, ...]] = dict.fromkeys(board.powers, ())
        self._orders: dict[Phase, dict[str, dict[str, None]]] = {}
        self._final: dict[str, int] = {}

    def take(self, message: Any) -> None:
        spelling = self.spelling
        match message:
            case ("HLO", _, _, tuple(options)):
                self.options = {name: values for name, *values in options}
            case ("SCO", *holdings):
                self._centres = dict.fromkeys(self.board.powers, ()) | {
                    spelling.read_power(power): tuple(sorted(map(spelling.read_place, centres)))
                    for power, *centres in holdings
                    if power != "UNO"
                }
            case ("NOW", turn, *units):
                self.position = self._position(read_phase(turn), units)
            case ("ORD", turn, order, *_):
                self._note_order(read_phase(turn), order)
            case ("SLO", (power,)):
                self.winner, self.is_over = spelling.read_power(power), True
            case ("DRW", *_):
                self.is_over = True
            case ("SMR", _, *players):
                self._final = {spelling.read_power(each[0]): int(each[3]) for each in players}
                self.is_over = True

    @property
    def time_limit(self) -> int:
        assert self.position
        return seconds_of(self.options.get(_LIMITS[self.position.phase.stage], ()))

    def stage(self, seconds: float) -> Stage:
        assert self.position
        early = seconds_of(self.options.get("PTL", ()))
        press = max(0, seconds - early) if seconds and early else None
        return Stage(self.position, seconds or None, self._past_orders(), press)

    def ended(self) -> Ended:
        centres = {power: len(own) for power, own in self._centres.items()} | self._final
        # The `diplomacy` server announces a solo only when nobody else is left.
        ended = Ended.with_centres(centres, self.board, self._past_orders())
        return ended._replace(winner=self.winner or ended.winner)

    def _note_order(self, phase: Phase, order: Any) -> None:
        try:
            power, text = self.spelling.read_order(order)
        except DialectError:
            # The `diplomacy` server leaves the destination out of a convoyed move.
            power, text = self.spelling.read_power(order[0][0]), _GARBLED
        self._orders.setdefault(phase, {}).setdefault(power, {})[text] = None

    def _past_orders(self) -> dict[Phase, dict[str, list[str]]]:
        return {
            phase: {power: list(own) for power, own in powers.items() if _GARBLED not in own}
            for phase, powers in sorted(self._orders.items())[-20:]
        }

    def _position(self, phase: Phase, listed: list[Expression]) -> Position:
        board, spelling = self.board, self.spelling
        units: dict[str, tuple[str, ...]] = dict.fromkeys(board.powers, ())
        retreats: dict[str, dict[str, tuple[str, ...]]] = {power: {} for power in board.powers}
        for entry in listed:
            power, unit = spelling.read_power(entry[0]), spelling.read_unit(entry)
            if unit not in board.node_index:
                raise DialectError(f"there can be no {unit} on this map")
            if isinstance(ways := entry[-1], tuple) and "MRT" in entry:
                retreats[power][unit] = tuple(sorted(map(spelling.read_place, ways)))
            else:
                units[power] += (unit,)
        homes = {power: tuple(sorted(board.engine_map.homes[power])) for power in board.powers}
        return Position(board, phase, units, self._centres, homes, retreats)
