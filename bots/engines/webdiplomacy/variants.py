"""Positions and orders, between the site's numbers and the engine's names."""

from collections.abc import Iterable
from typing import Any

from diplomacy.integration.webdiplomacy_net.utils import CACHE

from bots.engines.engine import Slate
from bots.engines.webdiplomacy.routes import Page, SiteOrder, Snapshot
from negotiation.daide.spelling import best_route
from planner.board import load_board, province_of
from planner.errors import MapError
from planner.orders import Action, Order, Phase
from planner.position import Position

STAGES = "Diplomacy", "Retreats", "Builds"
_FORMS = {
    "Hold": "{at} H",
    "Move": "{at} - {to}",
    "Support hold": "{at} S {to}",
    "Support move": "{at} S {source} - {to}",
    "Convoy": "{at} C {source} - {to}",
    "Retreat": "{at} R {to}",
    "Disband": "{at} D",
    "Destroy": "{site} D",
    "Build Army": "A {site} B",
    "Build Fleet": "F {site} B",
}


class Variant:
    def __init__(self, number: int) -> None:
        if number not in CACHE["ix_to_map"]:
            raise MapError(f"variant {number} is unknown: only Classic, FvA and GvI can be played")
        self.board = load_board(CACHE["ix_to_map"][number])
        self.powers: dict[int, str] = dict(enumerate(CACHE[number]["powers"][1:], 1))
        self.countries = {power: country for country, power in self.powers.items()}
        self._places: dict[int, str] = CACHE[number]["ix_to_loc"]
        self._ids: dict[str, int] = CACHE[number]["loc_to_ix"]

    def read_phase(self, turn: int, name: str) -> Phase:
        stage = STAGES.index(name)
        return Phase(self.board.first_year + turn // 2, 2 if stage == 2 else turn % 2, stage)

    def write_phase(self, phase: Phase) -> dict[str, Any]:
        turn = 2 * (phase.year - self.board.first_year) + phase.movement.season
        return {"turn": turn, "phase": STAGES[phase.stage]}

    def position(self, snapshot: Snapshot) -> Position:
        board, places, now = self.board, self._places, (snapshot.turn, snapshot.phase)
        page = {(each.turn, each.phase): each for each in snapshot.pages}[now]
        placed = [
            (self.powers[u.country], f"{u.kind[0]} {places[u.territory]}", u) for u in page.units
        ]
        barred = {province_of(unit) for _, unit, each in placed if not each.retreating}
        barred |= {places[territory][:3] for territory in snapshot.standoffs}
        units: dict[str, tuple[str, ...]] = dict.fromkeys(board.powers, ())
        retreats: dict[str, dict[str, tuple[str, ...]]] = {power: {} for power in board.powers}
        for power, unit, each in placed:
            if each.retreating:
                origin = snapshot.attacked_from.get(self._ids[province_of(unit)], 0)
                shut = barred | {places.get(origin, "")[:3]}
                retreats[power][unit] = tuple(to for to in board.steps[unit] if to[:3] not in shut)
            else:
                units[power] += (unit,)
        owners = {places[each.territory]: self.powers.get(each.country) for each in page.centers}
        centres = {p: tuple(c for c in board.centres if owners.get(c) == p) for p in board.powers}
        homes = {power: tuple(sorted(board.engine_map.homes[power])) for power in board.powers}
        return Position(board, self.read_phase(*now), units, centres, homes, retreats)

    def read_orders(self, page: Page) -> dict[str, list[str]]:
        return {
            power: self.spell(order for order in page.orders if order.country == country)
            for country, power in self.powers.items()
        }

    def spell(self, orders: Iterable[SiteOrder]) -> list[str]:
        """Without the kinds of the units, which the site does not always give."""
        return [
            _FORMS[order.type].format(
                at=self._places.get(order.territory),
                to=self._places.get(order.to),
                source=self._places.get(order.source),
                site=self._places.get(order.to or order.territory),
            )
            + " VIA" * (order.via and order.type == "Move")
            for order in orders
            if order.type in _FORMS
        ]

    def write_orders(self, slate: Slate, power: str) -> list[dict[str, Any]]:
        position = slate.position
        orders = [self._write_order(order, slate) for order in slate.orders]
        sites = {order.province for order in position.legal_orders[power]}
        if position.phase.is_adjustment and len(orders) < min(position.surplus(power), len(sites)):
            orders.append(_entry("Wait", None))
        return orders

    def _write_order(self, order: Order, slate: Slate) -> dict[str, Any]:
        ids, position = self._ids, slate.position
        at, to = ids[order.unit[2:]], ids.get(order.destination)
        helped = ids.get(province_of(order.target))
        match order.action:
            case Action.HOLD:
                return _entry("Hold", at)
            case Action.MOVE:
                return _entry("Move", at, to, via=order.via) | self._convoy_path(order, slate)
            case Action.SUPPORT if to is None:
                return _entry("Support hold", at, helped)
            case Action.SUPPORT | Action.CONVOY:
                kind = "Convoy" if order.action is Action.CONVOY else "Support move"
                return _entry(kind, at, to, helped) | self._convoy_path(order, slate)
            case Action.RETREAT:
                return _entry("Retreat", at, to)
            case Action.BUILD:
                return _entry("Build Army" if order.unit[0] == "A" else "Build Fleet", at, at)
        if position.phase.is_retreat:
            return _entry("Disband", at)
        # A removal names the province: with a coast, the site drops it.
        return _entry("Destroy", ids[order.province], ids[order.province])

    def _convoy_path(self, order: Order, slate: Slate) -> dict[str, list[int]]:
        """The site checks a route that includes a convoying fleet and avoids a supporting one."""
        army, shore = order.target or order.unit, order.enters
        chains = slate.position.routes.get((army, shore), [])
        if order.target:
            is_link = order.action is Action.CONVOY
            chains = [chain for chain in chains if (order.province in chain) == is_link]
        if not chains or not (order.via or order.target):
            return {}
        seas = best_route(chains, army, shore, (*slate.expected, *slate.orders))
        return {"convoyPath": [self._ids[place] for place in (province_of(army), *seas)]}


def _entry(
    kind: str, at: int | None, to: int | None = None, source: int | None = None, via: bool = False
) -> dict[str, Any]:
    places = {"terrID": at, "toTerrID": to, "fromTerrID": source}
    return {"type": kind, **places, "viaConvoy": "Yes" if via else "No"}
