"""Plans (section 5 of the paper) and the constraints that they must meet."""

import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from deap import base

from planner.kernel.layout import FREE, Flags, Genes
from planner.orders import Order, Phase
from planner.table import OrderTable

_SURVIVAL_SCALE = 0.1
"""The utility, in centres, that makes a plan e times as likely to survive by chance."""


class BasicPlan(NamedTuple):
    power: str
    order: Order
    phase: Phase


def is_part_of(part: Iterable[BasicPlan], whole: Iterable[BasicPlan]) -> bool:
    return set(part) <= set(whole)


def is_feasible(orders: Iterable[Order]) -> bool:
    """No unit has two different orders."""
    distinct = set(orders)
    return len(distinct) == len({order.province for order in distinct})


@dataclass(frozen=True)
class Constraints:
    """Orders that must be given, and orders that must not, by whichever powers own the units."""

    required: frozenset[Order] = frozenset()
    forbidden: frozenset[Order] = frozenset()

    def __or__(self, other: Constraints) -> Constraints:
        return Constraints(self.required | other.required, self.forbidden | other.forbidden)

    def permit(self, orders: Iterable[Order]) -> bool:
        """These orders could be part of a plan that meets the constraints."""
        given = set(orders)
        return self.forbidden.isdisjoint(given) and is_feasible(given | self.required)

    def are_satisfiable(self, table: OrderTable) -> bool:
        return self.permit(self.required) and bool(_has_order(table, self._mask(table)).all())

    def allowed(self, table: OrderTable) -> Flags:
        """For each row of the table. A unit that would be left with no order may hold."""
        mask = self._mask(table)
        mask[table.all_holding()[~_has_order(table, mask)]] = True
        return mask

    def _mask(self, table: OrderTable) -> Flags:
        mask = np.ones(len(table.orders), np.bool_)
        required = [table.index[order] for order in self.required]
        for unit in table.scene.units[table.scene.rows["unit"][required]]:
            mask[unit["first_order"] : unit["end_order"]] = False
        mask[required] = True
        mask[[table.index[order] for order in self.forbidden]] = False
        return mask


def _has_order(table: OrderTable, mask: Flags) -> Flags:
    has: Flags = np.logical_or.reduceat(mask, table.all_holding())
    return has


class Fitness(base.Fitness):  # type: ignore[misc]
    weights = (1.0,)


class Plan:
    """A scored joint plan: an order for each own unit, and for any others that it asks for help.

    It is DEAP's individual, and never changes, so threads can share it.
    """

    __slots__ = ("confidence", "fitness", "key", "merit", "requests", "table", "utility", "value")

    def __init__(self, table: OrderTable, key: bytes, score: Sequence[float], origin: float):
        self.table, self.key = table, key
        self.utility, self.value, self.confidence, self.merit, self.requests = score
        # Proportional selection needs a positive fitness, in which only differences in merit count.
        exponent = min(500.0, max(-500.0, (self.merit - origin) / _SURVIVAL_SCALE))
        self.fitness = Fitness()
        self.fitness.wvalues = (math.exp(exponent),)

    def __deepcopy__(self, memo: object) -> Plan:
        return self

    @property
    def genes(self) -> Genes:
        return np.frombuffer(self.key, np.uint16)

    def fits(self, allowed: Flags) -> bool:
        return bool(allowed[self.genes[self.genes != FREE]].all())

    @property
    def orders(self) -> list[Order]:
        return self.table.decode(self.genes)

    @property
    def basic_plans(self) -> tuple[BasicPlan, ...]:
        position = self.table.position
        return tuple(
            BasicPlan(position.unit_owners[order.unit], order, position.phase)
            for order in self.orders
        )


def stack(plans: Sequence[Plan]) -> Genes:
    """The genes of several plans, one to a row."""
    joined = bytearray().join([plan.key for plan in plans])
    return np.frombuffer(joined, np.uint16).reshape(len(plans), -1)
