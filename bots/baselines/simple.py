"""Players that do not think."""

from gbdi_agent.agent import safe_orders
from gbdi_agent.seat import Player, Turn
from planner.orders import Order


class HoldPlayer(Player):
    """Holds, never builds, and disbands what it must."""

    def observe(self, turn: Turn) -> None:
        self.seat.submit(safe_orders(turn.position, self.seat.power))


class RandomPlayer(Player):
    """Gives each unit, or each adjustment, a legal order drawn uniformly."""

    def observe(self, turn: Turn) -> None:
        position, power = turn.position, self.seat.power
        options: dict[str, list[Order]] = {}
        for order in position.legal_orders[power]:
            options.setdefault(order.province, []).append(order)
        orders = [self.seat.rng.choice(own) for own in options.values()]
        if position.phase.is_adjustment:
            orders = self.seat.rng.sample(orders, min(len(orders), abs(position.surplus(power))))
        self.seat.submit(orders)
