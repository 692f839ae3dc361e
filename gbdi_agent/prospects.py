"""What lasting deals are worth after this phase, in centres.

The value network says which centres are likely to change hands, and to whom. A peace stops that
flow on one front, and lets both sides concentrate on their others; allies that press the same
power help each other.
"""

from collections.abc import Sequence
from functools import cached_property, lru_cache
from itertools import accumulate
from statistics import fmean

import numpy as np

from gbdi_agent.mind import Mind
from gbdi_agent.ties import Ties, ties_of
from negotiation.meaning import Agreement
from planner.geography import atlas_of
from planner.kernel.layout import Floats
from planner.position import Position
from planner.settings import ValueSettings
from planner.value import Evaluator, ownership, placed
from planner.weights import Weights

HORIZON = 4
"""Movement phases."""
_IDLE_FORCE = 1.0
"""Of a power's attention, this many centres' worth goes to no front."""
_TEAMWORK = 0.6
_NEIGHBOURLY_FRICTION = 0.06
"""The chance, beyond the years that the network sees, of losing a centre to the one next door."""
_FRIENDSHIP, _QUIET = 0.1, 0.03
"""What an ally and a peace are worth while they are too far away to matter."""


class Prospects:
    """For one stance. It remembers its answers."""

    def __init__(self, mind: Mind) -> None:
        self._mind, self._position = mind, mind.turn.position
        self._index = {power: index for index, power in enumerate(self._position.board.powers)}
        self._values: dict[tuple[str, Ties], float] = {}

    def worth(self, agreements: Sequence[Agreement], power: str | None = None) -> float:
        """Of these deals, to the agent or, as far as it can tell, to another power."""
        power, values = power or self._mind.power, []
        start = self._position.phase.next_movement
        for phase in accumulate(range(HORIZON - 1), lambda p, _: p.next_movement, initial=start):
            key = power, ties_of(power, agreements, phase)
            if key not in self._values:
                self._values[key] = self._value(*key)
            values.append(self._values[key])
        return fmean(values)

    def gain(self, extra: Agreement, power: str | None = None) -> float:
        """Of one more deal, beside those in force."""
        standing = self._mind.talks.agreements
        return self.worth([*standing, extra], power) - self.worth(standing, power)

    def pressure(self, attacker: str, victim: str) -> float:
        """The centres that one is expected to take from the other, if they are at war."""
        return float(self._free_flows[self._index[attacker], self._index[victim]])

    def goal(self) -> str:
        """The centre that the agent is likeliest to gain."""
        chances = self._open_chances(self._mind.ties)[self._index[self._mind.power]]
        return self._position.board.centres[int(chances.argmax())]

    @cached_property
    def _owners(self) -> Floats:
        """For each centre, a one under its owner; the neutrals come last."""
        owned = ownership(self._position)[0]
        return np.vstack([owned, ~owned.any(axis=0)]).T.astype(np.float32)

    @cached_property
    def _free_flows(self) -> Floats:
        return self._open_chances(Ties()) @ self._owners

    def _open_chances(self, ties: Ties) -> Floats:
        """That each power takes each centre of another's."""
        mind, index, owners = self._mind, self._index, self._owners.T
        chances = _chances(self._position, mind.weights) * (1 - owners[:-1])
        for claim, reliability in mind.stance.warnings.items():
            chances[index[claim.subject]] *= (
                1 + claim.holds * reliability * owners[index[mind.power]]
            )
        for power, victim in ties.truces:
            chances[index[power]] *= 1 - self._trust(power) * owners[index[victim]]
        for power, province in ties.zones:
            if (centre := self._position.board.centre_index.get(province)) is not None:
                chances[index[power], centre] *= 1 - self._trust(power)
        return chances

    def _value(self, power: str, ties: Ties) -> float:
        mind, settings, own = self._mind, self._mind.settings.desires, self._index[power]
        flows, allies = self._open_chances(ties) @ self._owners, sorted(ties.allies)
        focus = np.sqrt((_fronts(self._free_flows) + _IDLE_FORCE) / (_fronts(flows) + _IDLE_FORCE))
        won = flows * focus[:, None] / np.append(focus, 1)
        weights = np.eye(len(flows))[own]
        if power == mind.power:
            weights += [min(0.0, mind.regard.get(other, 0.0)) for other in self._index]
        for ally in allies:
            pair = [own, self._index[ally]]
            won[pair, :-1] *= 1 + _TEAMWORK * flows[pair[::-1], :-1].clip(max=1)
            weights[pair[1]] = settings.ally_regard * self._trust(ally)
        wars = flows[own, :-1].sum() + flows[:, own].sum()
        return float(
            (_balance(won) - _balance(self._free_flows)) @ weights
            + settings.ambition * min(1.0, wars)
            + _FRIENDSHIP * sum(map(self._trust, allies))
            + _QUIET * sum(victim == power for _, victim in ties.truces)
        )

    def _trust(self, power: str) -> float:
        return 1.0 if power == self._mind.power else self._mind.beliefs[power].trust


@lru_cache(maxsize=2)
def _chances(position: Position, weights: Weights) -> Floats:
    evaluator = Evaluator(position, weights, ValueSettings())
    soon = evaluator.trace(*placed(position.board, position.units)).chances
    later = _NEIGHBOURLY_FRICTION * ownership(position)[0] @ atlas_of(position.board).closeness
    return np.asarray(soon + later, np.float32)


def _fronts(flows: Floats) -> Floats:
    """The centres at stake for each power."""
    return np.asarray(flows.sum(axis=1) + flows.sum(axis=0)[:-1])


def _balance(flows: Floats) -> Floats:
    return np.asarray(flows.sum(axis=1) - flows.sum(axis=0)[:-1])
