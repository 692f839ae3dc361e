"""A remote game as one seat saw it, in the record that a local game leaves."""

from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from bots.engines.engine import Orders, printable
from bots.local.engine import RULES, game_at, results_of
from bots.local.referee import GameResult, News
from bots.record import Incident, Record
from gbdi_agent.seat import Trouble
from negotiation.meaning import Verdict
from negotiation.messages import Message
from negotiation.protocol import Talks
from planner.orders import Order, Phase
from planner.position import Position
from planner.reading import read_orders


class Outcome(NamedTuple):
    """How a phase went, as far as the server shows."""

    orders: dict[str, list[Order]]
    results: dict[str, list[str]]
    unseen: frozenset[str]
    verdicts: Sequence[Verdict] = ()


class Chronicle:
    def __init__(
        self, position: Position, about: Mapping[str, Any], path: Path, tell: Callable[[News], None]
    ) -> None:
        header = {"id": f"gbdi-{about['seed']}", "map": position.board.name, "rules": RULES}
        self.record = Record(header, about, path)
        self._tell = tell
        self._show(position)

    def begin(self, talks: Talks) -> None:
        self._show(talks.position)
        for agreement in talks.agreements:
            self.record.add_deal(agreement)
        self._tell(talks.position)
        self.save()

    def add_message(self, message: Message, before: Talks, after: Talks) -> None:
        self.record.add_message(message)
        for agreement in after.agreements[len(before.agreements) :]:
            self.record.add_deal(agreement)
            self._tell(agreement)

    def report(self, power: str, trouble: Trouble, detail: str) -> None:
        incident = Incident(str(self._phase), power, trouble, printable(detail))
        if self.record.incidents.admit(incident):
            self._tell(incident)

    def settle(self, talks: Talks, orders: Orders, until: Phase | None) -> Outcome:
        """Record the phase of `talks`, and those before `until` that passed while nobody looked."""
        position = talks.position
        outcome = self._replay(position, orders)
        verdicts = [v for v in talks.verdicts(outcome.orders) if v.power not in outcome.unseen]
        self.record.add_verdicts(position.phase, verdicts)
        is_complete = not outcome.unseen
        while is_complete and not self._game.is_game_done:
            position = Position.of(self._game)
            if position.phase not in orders or (until and position.phase >= until):
                break
            is_complete = not self._replay(position, orders).unseen
        return outcome._replace(verdicts=verdicts)

    def save(self) -> None:
        self.record.save(self._game.get_phase_data())

    def finish(self, centres: Mapping[str, int], winner: str | None) -> GameResult:
        record = self.record
        result = GameResult(str(self._phase), dict(centres), winner, record.deals, record.incidents)
        record.save(self._game.get_phase_data(), result.summary())
        return result

    def show_final(self, position: Position) -> None:
        self._game = game_at(position)

    def _show(self, position: Position) -> None:
        self._phase, self._game = position.phase, game_at(position)

    def _replay(self, position: Position, orders: Orders) -> Outcome:
        """Servers word results in their own ways, so the engine works them out again."""
        game = self._game = game_at(position)
        shown = orders.get(position.phase, {})
        given = {power: read_orders(position, power, own)[0] for power, own in shown.items()}
        unseen = frozenset(p for p, own in position.legal_orders.items() if own and p not in shown)
        for power, own in given.items():
            game.set_orders(power, list(map(str, own)), expand=False)
        played = game.get_phase_data() if unseen else game.process()
        self.record.add_phase(played, None)
        results = results_of(played)
        return Outcome({p: given.get(p, []) for p in position.board.powers}, results, unseen)
