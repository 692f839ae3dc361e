"""The local referee: seats the players, governs their press, and has the engine process orders."""

import random
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple

from bots.local.engine import game_at, game_in, results_of, winner_of
from bots.local.pace import LockstepPace, ThreadedPace
from bots.local.reenactment import Past
from bots.players import Factory
from bots.record import Incident, Record, SignedDeal
from gbdi_agent.seat import Echo, Fault, Noted, Output, Said, Seat, Submitted, Trouble, Turn
from negotiation.meaning import Agreement
from negotiation.protocol import Effect, ProtocolError, Talks
from planner.board import load_board
from planner.errors import InputError
from planner.orders import Order
from planner.position import Position
from planner.reading import read_orders

DEFAULT_YEARS = 15


class Entrant(NamedTuple):
    name: str
    factory: Factory


@dataclass(frozen=True)
class GameSpec:
    map: str
    seats: Mapping[str, Entrant]
    effort: str = "quick"
    seed: int = 0
    until: int | None = None
    """The last year played."""
    phase_seconds: float | None = None
    """With a time limit the game is threaded; without, it is in lockstep and reproducible."""


@dataclass(frozen=True)
class GameResult:
    last_phase: str
    centres: dict[str, int]
    winner: str | None
    deals: list[SignedDeal]
    incidents: list[Incident]

    @property
    def shares(self) -> dict[str, float]:
        """The sum-of-squares score; a solo takes everything."""
        if self.winner:
            return {power: float(power == self.winner) for power in self.centres}
        total = sum(count**2 for count in self.centres.values()) or 1
        return {power: count**2 / total for power, count in self.centres.items()}

    def commitments(self, power: str) -> list[bool]:
        """Whether the power kept each deal, in each phase in which one asked something of it."""
        verdicts = [*deal.verdicts for deal in self.deals]
        return [verdict["kept"] for verdict in verdicts if verdict["power"] == power]

    def summary(self) -> dict[str, Any]:
        return {
            "last_phase": self.last_phase,
            "winner": self.winner,
            "centres": self.centres,
            "shares": self.shares,
        }


News = Position | Agreement | Incident
"""What a spectator is told: each new phase, each signed deal, and each fault."""


def seed_for(power: str, game_seed: int) -> int:
    return random.Random(f"{game_seed} {power}").getrandbits(63)


def play_game(
    spec: GameSpec,
    record: Path | None = None,
    tell: Callable[[News], None] = lambda news: None,
    past: Past | None = None,
) -> GameResult:
    """Play one game, or go on from its `past`, writing it to the file `record` as it goes."""
    return _Referee(spec, record, tell, past).play()


class _Referee:
    def __init__(
        self, spec: GameSpec, path: Path | None, tell: Callable[[News], None], past: Past | None
    ) -> None:
        self._spec, self._tell, self._is_traced = spec, tell, path is not None
        if past:
            game = game_at(past.talks.position, past.game.rules)
        else:
            game = game_in(load_board(spec.map))
        self._game, self._past = game, past
        self._talks = past.talks if past else Talks(Position.of(game))
        self._first_phase = first = self._position.phase
        if spec.until is not None and spec.until < first.year:
            raise InputError(f"the game cannot end in {spec.until}: it starts in {first.year}")
        seconds = spec.phase_seconds
        self._pace = LockstepPace() if seconds is None else ThreadedPace(seconds)
        self._submitted: dict[str, tuple[str, ...]] = {}
        about = vars(spec) | {"seats": {power: seat.name for power, seat in spec.seats.items()}}
        header = {"id": f"gbdi-{spec.seed}", "map": about.pop("map"), "rules": game.rules}
        self._record = Record(header, about | ({"from": past.source} if past else {}), path)
        for agreement in self._talks.agreements:
            self._record.add_deal(agreement)

    @property
    def _position(self) -> Position:
        return self._talks.position

    def play(self) -> GameResult:
        spec, pace = self._spec, self._pace
        turns = dict.fromkeys(spec.seats, Turn(self._position))
        try:
            for power, entrant in spec.seats.items():
                seed = seed_for(power, spec.seed)
                seat = Seat(power, seed, spec.effort, pace.now, pace.outputs.put, self._is_traced)
                player = entrant.factory(seat)
                if self._past:
                    turns[power] = self._past.brief(player)
                pace.seat(player)
            last_phase = self._play_phases(turns)
        finally:
            pace.close()
        game, record = self._game, self._record
        centres = {power: len(game.powers[power].centers) for power in self._position.board.powers}
        result = GameResult(last_phase, centres, winner_of(game), record.deals, record.incidents)
        record.save(game.get_phase_data(), result.summary())
        return result

    def _play_phases(self, turns: Mapping[str, Turn]) -> str:
        game, pace, until = self._game, self._pace, self._spec.until
        while True:
            position = self._position
            self._tell(position)
            start, deadline = pace.now(), pace.deadline()
            self._submitted = {}
            for power, turn in turns.items():
                pace.deliver(power, replace(turn, start=start, deadline=deadline))
            pace.run(self._handle, deadline)
            orders = {power: self._final_orders(power) for power in position.board.powers}
            verdicts = self._talks.verdicts(orders)
            self._record.add_verdicts(position.phase, verdicts)
            played = game.process()
            results = results_of(played)
            self._record.add_phase(played, game.get_phase_data())
            if game.is_game_done:
                return str(position.phase)
            following = Position.of(game)
            if until is not None and following.phase.year > until:
                return str(position.phase)
            self._talks = self._talks.advance(following, verdicts)
            turns = dict.fromkeys(turns, Turn(following, last_orders=orders, last_results=results))

    def _handle(self, output: Output) -> None:
        if isinstance(output, Fault):
            self._report(*output)
        elif isinstance(output, Noted):
            self._record.add_note(output)
        elif isinstance(output, Submitted):
            if output.phase == self._position.phase:
                self._submitted[output.power] = output.orders
        else:
            self._pace.deliver(output.power, Echo(output.message, self._relay(output)))

    def _relay(self, said: Said) -> bool:
        power, message = said
        if message.phase < self._first_phase and self._past:
            return False  # Said while it was shown the past, which is no fault.
        before = self._talks.agreements
        try:
            if message.sender != power:
                raise ProtocolError(f"it cannot speak as {message.sender}")
            self._talks, effect = self._talks.after(message)
        except ProtocolError as error:
            self._report(power, Trouble.VIOLATION, str(error))
            return False
        if effect is Effect.VOID:
            return False
        self._record.add_message(message)
        for agreement in self._talks.agreements[len(before) :]:
            self._record.add_deal(agreement)
            self._tell(agreement)
        for recipient in message.recipients:
            self._pace.deliver(recipient, message)
        return True

    def _final_orders(self, power: str) -> list[Order]:
        position, game = self._position, self._game
        if not position.legal_orders[power]:
            return []
        is_excused = self._record.incidents.count_for(str(position.phase), power)
        if power not in self._submitted and not is_excused:
            self._report(power, Trouble.MISSED_DEADLINE, "no orders came")
        orders, errors = read_orders(position, power, self._submitted.get(power, ()))
        game.error = []
        game.set_orders(power, list(map(str, orders)), expand=False)
        for error in errors + game.error:
            self._report(power, Trouble.ILLEGAL_ORDER, str(error))
        return orders

    def _report(self, power: str, trouble: Trouble, detail: str) -> None:
        incident = Incident(str(self._position.phase), power, trouble, detail)
        if self._record.incidents.admit(incident):
            self._tell(incident)
