"""Graded beliefs about another power. Those about its orders are the planner's forecast."""

from dataclasses import dataclass, replace

import numpy as np

from gbdi_agent.settings import BeliefSettings
from gbdi_agent.ties import Pact
from gbdi_agent.trust import Honour, Kind
from planner.kernel.measures import acceptance
from planner.orders import Order
from planner.outlook import Appetite
from planner.styles import Style, Way, ways_of_stranger

_HOPE_OF_A_FIRST_WORD = 0.5
_GRUDGE_MEMORY = 0.85


@dataclass(frozen=True)
class Belief:
    settings: BeliefSettings
    honour: Honour

    # How it bargains.
    has_spoken: bool = False
    argues: bool = False
    answers: float = 1.0
    """The belief that it will answer a proposal at all."""
    delay: float = 0.0
    """The seconds that it takes to."""
    extra_demand: float = 0.0
    """How much more than a stranger it must gain before it signs."""
    warmth: tuple[float, ...] = (1.0,) * len(Pact)
    """The belief that it is open to each kind of lasting deal."""

    # What has passed between it and the agent, the older counting for less.
    help_received: float = 0.0
    help_given: float = 0.0
    """Supports and convoys."""
    help_refused: float = 0.0
    """Those that it would not give."""
    rewards_due: float = 0.0
    """Favours promised to it, less those that it has promised."""
    bits_revealed: float = 0.0
    """What it has been told of the agent's orders, less what it has told of its own."""
    betrayal: float = 0.0
    """One in the phase after it broke a deal."""
    defiance: float = 0.0
    """One in the phase in which it ignored a threat."""

    # How it plays.
    ways: tuple[float, ...] = (0.0,) * len(Way)
    """How many of its orders each way of playing has explained."""
    habits: tuple[Order, ...] = ()
    """Its orders in the last two movement phases."""
    victims: tuple[str, ...] = ()
    """Those that it attacked in the last one."""
    hostility: tuple[float, ...] = ()
    """For each power, the log of how much more than usual it attacks that power."""

    @classmethod
    def of_stranger(cls, settings: BeliefSettings) -> Belief:
        return cls(settings, Honour.of_stranger(settings))

    def style(self, unsearched: float) -> Style:
        """`unsearched` is the part of a stranger's plans that is taken to come from no search."""
        evidence = self.ways + self.settings.style_doubt * np.array(ways_of_stranger(unsearched))
        return Style(tuple((evidence / evidence.sum()).tolist()), self.habits, self.hostility)

    @property
    def trust(self) -> float:
        """In its deals, of whichever kind it is worst at keeping."""
        return min(map(self.honour.trust, (Kind.ORDER, Kind.PEACE, Kind.ZONE)))

    @property
    def reliability(self) -> float:
        """Of what it says."""
        return self.honour.keeps(Kind.WORD)

    @property
    def appetite(self) -> Appetite:
        return Appetite(self.settings.demand + self.extra_demand, self.settings.demand_spread)

    def accepts(self, gain: float) -> float:
        """The belief that, if it answers, it signs a deal that gains it this many centres."""
        return acceptance(gain, *self.appetite)

    def faded(self) -> Belief:
        """One movement phase later, a little nearer to the belief about a stranger."""
        memory = self.settings.memory
        attention = 1.0 if self.has_spoken else _HOPE_OF_A_FIRST_WORD
        return replace(
            self,
            honour=self.honour.faded(self.settings),
            answers=attention + memory * (self.answers - attention),
            extra_demand=self.extra_demand * memory,
            warmth=tuple(1 + memory * (each - 1) for each in self.warmth),
            help_received=self.help_received * memory,
            help_given=self.help_given * memory,
            help_refused=self.help_refused * memory,
            # Only the agent's own promises never lapse.
            rewards_due=max(self.rewards_due, self.rewards_due * memory),
            bits_revealed=self.bits_revealed * _GRUDGE_MEMORY,
            betrayal=self.betrayal * _GRUDGE_MEMORY,
            defiance=self.defiance * _GRUDGE_MEMORY**2,
        )
