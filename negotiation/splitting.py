"""Splitting a joint plan into one deal for each partner (section 6 of the paper)."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from negotiation import meaning
from negotiation.meaning import Agreement
from negotiation.messages import Claim, Commit, Deal, Do, Pressure, all_of
from planner.kernel.simulation import Simulator
from planner.orders import Order
from planner.outlook import Outlook
from planner.plans import Plan

_NEGLIGIBLE = 0.004
"""An own order that is worth fewer centres than this to the partner stays free, and secret."""


class Offer(NamedTuple):
    partner: str
    deal: Deal
    partner_gain: float
    """What the partner should gain by it, in its own centres."""
    backing: Claim | Pressure | None = None


def split(plan: Plan, outlook: Outlook, sim: Simulator) -> list[Offer]:
    """Each deal asks a partner for its orders in the plan, and offers those that matter to it."""
    orders: dict[str, list[Order]] = {}
    for power, order, _ in plan.basic_plans:
        orders.setdefault(power, []).append(order)
    own = orders.pop(outlook.power)
    return [_offer(outlook, sim, partner, own, asked) for partner, asked in orders.items()]


def _offer(
    outlook: Outlook, sim: Simulator, partner: str, own: list[Order], asked: list[Order]
) -> Offer:
    table = outlook.forecast.table
    front = table.front(outlook.power, partner)
    near = [order for order in own if front[table.unit_index[order.unit]]]

    def worth(*plans: list[Order]) -> list[float]:
        shares = outlook.shares(sim, np.stack([table.encode(p) for p in plans]), outlook.worlds)
        centres: list[float] = (shares @ outlook.weights_of(partner)).tolist()
        return centres

    whole, *without = worth(asked + near, *(asked + [o for o in near if o != x] for x in near))
    helped, helpers = {order.target for order in asked}, {order.unit for order in asked}
    offered = [
        order
        for order, lacking in zip(near, without, strict=True)
        if whole - lacking > _NEGLIGIBLE or order.unit in helped or order.target in helpers
    ]
    with_deal, with_none = worth(asked + offered, [])
    deal = exchange(outlook.power, offered, partner, asked)
    return Offer(partner, deal, with_deal - with_none)


def exchange(power: str, offered: Sequence[Order], partner: str, asked: Sequence[Order]) -> Deal:
    return tuple(
        Commit(debtor, (creditor,), all_of(*(Do(debtor, order) for order in orders)))
        for debtor, creditor, orders in [(power, partner, offered), (partner, power, asked)]
        if orders
    )


def gain_to(partner: str, agreement: Agreement, outlook: Outlook, sim: Simulator) -> float:
    """What a deal is worth to a partner in this phase, if it is kept and nothing else changes."""
    forecast = outlook.forecast
    terms = meaning.constraints([agreement], forecast.table.position, outlook.power)
    kept = Outlook(forecast, outlook.power, constraints=outlook.constraints | terms).worlds
    no_plan = forecast.table.encode([])[None]
    after, before = (outlook.shares(sim, no_plan, worlds)[0] for worlds in (kept, outlook.worlds))
    return float((after - before) @ outlook.weights_of(partner))
