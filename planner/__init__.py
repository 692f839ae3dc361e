"""What could be done: maps, orders, adjudication, position value, forecasts and the plan search."""

from planner.orders import Action, Order, Phase
from planner.position import Position
from planner.resolution import resolve

__all__ = ["Action", "Order", "Phase", "Position", "resolve"]
