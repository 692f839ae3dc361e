"""Trust (Debenham and Simoff, section 4): what a power does when it has committed itself.

For each kind of commitment, a distribution says whether it will be kept, broken harmlessly, or
broken with harm.
"""

import math
from dataclasses import dataclass, replace
from enum import IntEnum

import numpy as np

from gbdi_agent.information import Distribution, decayed, on_hearsay
from gbdi_agent.settings import BeliefSettings
from negotiation.meaning import Agreement
from negotiation.messages import Do, atoms
from planner.orders import Phase


class Kind(IntEnum):
    ORDER, PEACE, ZONE, WORD = range(4)


KEPT, HARMLESS, HARMFUL = range(3)

_SIMILARITY = np.array(
    [[1.0, 0.7, 0.7, 0.5], [0.7, 1.0, 0.9, 0.5], [0.7, 0.9, 1.0, 0.5], [0.3, 0.3, 0.3, 1.0]]
)
"""How far conduct in the row's kind of commitment carries to the column's."""
_EXCUSE = 0.25
"""A harmless breach counts as this much of a kept commitment."""
_WORST_BREACH_WEIGHT = 0.9
_REPORTED_TRUST = 0.4
"""The chance of keeping faith that a report of betrayal implies."""
_DISGRACE = 0.25
"""The part of the trust that can be regained by waiting, which each breach takes away."""


@dataclass(frozen=True)
class Honour:
    executions: tuple[tuple[float, ...], ...]
    """P(execution | commitment), for each kind."""
    repute: float
    """The chance of keeping faith toward which the distributions decay."""

    @classmethod
    def of_stranger(cls, settings: BeliefSettings) -> Honour:
        return cls((tuple(_limit(settings.trust).tolist()),) * len(Kind), settings.trust)

    def keeps(self, kind: Kind) -> float:
        return self.executions[kind][KEPT]

    def trust(self, kind: Kind) -> float:
        """As `keeps`, weighed by the harm that its breaches do."""
        return self.keeps(kind) + _EXCUSE * self.executions[kind][HARMLESS]

    def nearness_to_ideal(self, kind: Kind) -> float:
        """Eq. 5, clipped: one less the relative entropy from a partner that always keeps faith."""
        return max(0.0, 1 + math.log(max(1e-9, self.keeps(kind))))

    def kept(self, kind: Kind, settings: BeliefSettings) -> Honour:
        return self._observed(kind, [1, 0, 0], settings.kept_weight)

    def broken(self, kind: Kind, harm: float, settings: BeliefSettings) -> Honour:
        """`harm` is in centres. A whole one is as bad as it gets."""
        harm = min(1.0, max(0.0, harm))
        weight = min(_WORST_BREACH_WEIGHT, settings.breach_weight * (1 + harm))
        disgraced = replace(self, repute=self.repute * (1 - _DISGRACE * min(1.0, 2 * weight)))
        return disgraced._observed(kind, [0, 1 - harm, harm], weight)

    def mistaken(self, settings: BeliefSettings) -> Honour:
        """What it said of another power proved false. That is no breach of faith."""
        return self._observed(Kind.WORD, [0, 1, 0], settings.kept_weight)

    def accused(self, reliability: float) -> Honour:
        is_kept, limit = np.arange(3) == KEPT, _limit(self.repute)
        heard = [
            on_hearsay(row, limit, is_kept, min(row[KEPT], _REPORTED_TRUST), reliability)
            for row in np.array(self.executions)
        ]
        return self._with(np.array(heard))

    def faded(self, settings: BeliefSettings) -> Honour:
        """Eq. 4. The limit itself returns to a stranger's, more slowly, so trust can be rebuilt."""
        repute = self.repute + (1 - settings.memory) / 2 * (settings.trust - self.repute)
        executions = decayed(np.array(self.executions), _limit(self.repute), settings.memory)
        return replace(self, repute=repute)._with(executions)

    def _observed(self, kind: Kind, execution: list[float], weight: float) -> Honour:
        weights = weight * _SIMILARITY[kind, :, None]
        return self._with((1 - weights) * np.array(self.executions) + weights * execution)

    def _with(self, executions: Distribution) -> Honour:
        return replace(self, executions=tuple(map(tuple, executions.tolist())))


def kind_of(agreement: Agreement, phase: Phase) -> Kind:
    """The kind of the most specific commitment that a deal makes for a phase."""
    terms = [t for c in agreement.deal for t in atoms(c.formula) if agreement.binds(t, phase)]
    kinds = (
        Kind.ORDER if isinstance(term, Do) else Kind.PEACE if term.lasts_until_notice else Kind.ZONE
        for term in terms
    )
    return min(kinds, default=Kind.PEACE)


def _limit(repute: float) -> Distribution:
    return np.array([repute, (1 - repute) / 2, (1 - repute) / 2])
