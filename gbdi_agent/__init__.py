"""What this player thinks: beliefs, desires, intentions, the LOGIC summary, and their threads."""

from gbdi_agent.agent import Agent, choose_orders
from gbdi_agent.seat import Player, Seat, Turn
from gbdi_agent.settings import Settings

__all__ = ["Agent", "Player", "Seat", "Settings", "Turn", "choose_orders"]
