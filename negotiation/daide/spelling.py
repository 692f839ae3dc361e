"""Powers, places, phases and orders, between the engine's spelling and DAIDE's."""

from collections.abc import Collection, Iterable, Mapping
from functools import cache

from negotiation.daide.expressions import Expression, Token, render
from negotiation.dialect import DialectError
from planner.board import Board
from planner.orders import Action, Order, Phase
from planner.position import Position

_OTHER_NAMES = {"ENG": "ECH", "BOT": "GOB", "LYO": "GOL"}
_SEASONS = {"SPR": (0, 0), "SUM": (0, 1), "FAL": (1, 0), "AUT": (1, 1), "WIN": (2, 2)}
_KINDS = {"AMY": "A", "FLT": "F"}
COASTS = {token: token[:2] for token in ("NCS", "NEC", "ECS", "SEC", "SCS", "SWC", "WCS", "NWC")}
_VERBS = {"HLD": "H", "MTO": "-", "CTO": "-", "SUP": "S", "CVY": "C", "RTO": "R", "BLD": "B"}
_VERBS |= {"DSB": "D", "REM": "D"}


def read_phase(turn: Token | Expression) -> Phase:
    match turn:
        case (str(season), int(year)) if season in _SEASONS:
            return Phase(year, *_SEASONS[season])
    raise DialectError(f"{render((turn,))} is not a turn")


def write_phase(phase: Phase) -> Expression:
    return _key_of(_SEASONS, (phase.season, phase.stage)), phase.year


def phases_between(first: Phase, end: Phase) -> list[Phase]:
    """Every phase that there could have been from `first` on, before `end`."""
    years = range(first.year, end.year + 1)
    every = (Phase(year, *season) for year in years for season in _SEASONS.values())
    return [phase for phase in every if first <= phase < end]


class Spelling:
    def __init__(self, board: Board) -> None:
        self._powers = {power[:3]: power for power in board.powers}
        aliases = board.engine_map.aliases
        renamed = {
            name: token for name, token in _OTHER_NAMES.items() if aliases.get(token) == name
        }
        self._province_tokens = {name: renamed.get(name, name) for name in board.provinces}
        self._provinces = {name: name for name in board.provinces}
        self._provinces |= {token: name for name, token in renamed.items()}

    def read_power(self, token: Token | Expression) -> str:
        return _look_up(self._powers, token, "a power")

    def write_powers(self, *powers: str) -> Expression:
        return tuple(power[:3] for power in powers)

    def read_place(self, place: Token | Expression) -> str:
        match place:
            case (province, coast):
                name = _look_up(self._provinces, province, "a province")
                return f"{name}/{_look_up(COASTS, coast, 'a coast')}"
        return _look_up(self._provinces, place, "a province")

    def write_place(self, place: str) -> Token | Expression:
        if place[:3] not in self._province_tokens:
            raise DialectError(f"{place} is not a province")
        province = self._province_tokens[place[:3]]
        return (province, _key_of(COASTS, place[4:])) if "/" in place else province

    def read_unit(self, unit: Token | Expression) -> str:
        match unit:
            case (_, kind, place, *_):
                return f"{_look_up(_KINDS, kind, 'a kind of unit')} {self.read_place(place)}"
        raise DialectError(f"{render((unit,))} is not a unit")

    def write_unit(self, power: str, unit: str) -> Expression:
        return power[:3], _key_of(_KINDS, unit[0]), self.write_place(unit[2:])

    def read_order(self, order: Token | Expression) -> tuple[str, str]:
        """The power that gives the order, and the order in the engine's spelling."""
        match order:
            case (power, "WVE"):
                return self.read_power(power), "WAIVE"
            case ((power, *_) as unit, verb, *rest):
                words = [self.read_unit(unit), _look_up(_VERBS, verb, "an order")]
            case _:
                raise DialectError(f"{render((order,))} is not an order")
        match verb, rest:
            case "HLD" | "BLD" | "DSB" | "REM", []:
                pass
            case "MTO" | "RTO", [place]:
                words.append(self.read_place(place))
            case "CTO", [place, *_]:
                words += self.read_place(place), "VIA"
            case "SUP", [target]:
                words.append(self.read_unit(target))
            case "SUP" | "CVY", [target, "MTO" | "CTO", place]:
                words += self.read_unit(target), "-", self.read_place(place)[:3]
            case _:
                raise DialectError(f"{render((order,))} is not an order")
        return self.read_power(power), " ".join(words)

    def write_order(
        self, position: Position, power: str, order: Order, alongside: Collection[Order] = ()
    ) -> Expression:
        """DAIDE names a convoy's route, so the orders expected `alongside` choose among them."""
        unit = self.write_unit(power, order.unit)
        place = (self.write_place(order.destination),) if order.destination else ()
        if order.via:
            trip = order.unit, order.enters
            route = map(self.write_place, best_route(position.routes[trip], *trip, alongside))
            return unit, "CTO", *place, "VIA", tuple(route)
        if order.action is Action.DISBAND:
            return unit, "DSB" if position.phase.is_retreat else "REM"
        verb = _key_of(_VERBS, order.action.value)
        if not order.target:
            return unit, verb, *place
        target = self.write_unit(position.unit_owners[order.target], order.target)
        travel = ("CTO" if order.action is Action.CONVOY else "MTO", *place) if place else ()
        return unit, verb, target, *travel


@cache
def spelling_of(board: Board) -> Spelling:
    return Spelling(board)


def best_route(
    chains: Iterable[tuple[str, ...]], army: str, shore: str, alongside: Collection[Order]
) -> tuple[str, ...]:
    """The chain with the fewest fleets busy otherwise, then the fewest not known to help."""
    helps = {o.province: o == Order(o.unit, Action.CONVOY, army, shore) for o in alongside}
    return min(
        chains,
        key=lambda seas: (
            sum(not helps.get(sea, True) for sea in seas),
            sum(sea not in helps for sea in seas),
        ),
    )


def _look_up(names: Mapping[str, str], token: Token | Expression, kind: str) -> str:
    if not isinstance(token, str) or token not in names:
        raise DialectError(f"{render((token,))[:40]} is not {kind}")
    return names[token]


def _key_of(mapping: Mapping[str, object], value: object) -> str:
    return next(key for key, each in mapping.items() if each == value)
