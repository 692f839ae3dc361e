"""Playing settings against a field of opponents, all in the same games."""

import random
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from statistics import fmean

from bots.arena.executor import Failure
from bots.arena.identity import digest
from bots.arena.match import Match
from bots.arena.runner import Runner, shares_of
from bots.arena.tuning.probe import Convergence, Probe, measure
from bots.lineup import Lineup
from bots.players import factory_for
from gbdi_agent.agent import Agent
from gbdi_agent.settings import Settings
from planner.board import load_board
from planner.errors import InputError

CANDIDATE = "candidate"


def seats_against(opponents: str, map_name: str) -> str:
    """The candidate takes the seats left over; against a player with no count, the lesser half."""
    powers = load_board(map_name).powers
    if not opponents.strip(", "):
        raise InputError("--opponents names no player")
    with suppress(InputError):
        Lineup.parse(seats := f"{CANDIDATE}, {opponents}", powers)
        return seats
    try:
        Lineup.parse(seats := f"{len(powers) // 2} {CANDIDATE}, {opponents}", powers)
    except InputError as error:
        raise InputError(f"--opponents must leave the candidate a seat: {error}") from None
    return seats


def settings_of(player: str) -> Settings:
    factory = factory_for(player)
    if factory is Agent:
        return Settings()
    if isinstance(factory, partial) and factory.func is Agent:
        settings: Settings = factory.keywords["settings"]
        return settings
    raise InputError(f"{player} has no settings to tune: use silent, gbdi or a .toml file")


class Testbed:
    """One series of games. Another name gives other seeds."""

    def __init__(self, name: str, match: Match, runner: Runner) -> None:
        self._name, self._runner = name, runner
        self._match = replace(match, seed=random.Random(f"{match.seed} {name}").getrandbits(63))
        self.failures: dict[str, str] = {}

    def shares(self, candidates: Sequence[Settings], numbers: range) -> list[list[float | None]]:
        """Each candidate's share per seat in each of these games; None where the game failed."""
        distinct = {digest(settings): self._seating(settings) for settings in candidates}
        tasks = {
            (name, number): match.task(number, f"{self._name} {name} game")
            for number in numbers
            for name, match in distinct.items()
        }
        shares = {}
        for key, outcome in zip(tasks, self._runner.outcomes(tasks.values()), strict=True):
            if isinstance(outcome, Failure):
                self.failures[tasks[key].key] = outcome.reason
            else:
                shares[key] = fmean(shares_of(outcome, CANDIDATE))
        return [[shares.get((name, n)) for n in numbers] for name in map(digest, candidates)]

    def convergence(
        self, candidates: Sequence[Settings], searches: int
    ) -> list[Convergence | None]:
        match, store = self._match, self._runner.store
        probes = [Probe(match.map, match.map_file, match.effort, s, searches) for s in candidates]

        def key(probe: Probe) -> str:
            return f"probe {digest(probe.settings)} of {searches}"

        missing = {key(probe): probe for probe in probes if not store.get(key(probe))}
        for probe, result in self._runner.executor.run(measure, missing.values()):
            if isinstance(result, Failure):
                self.failures[key(probe)] = result.reason
            else:
                store.put(key(probe), result._asdict())
        return [Convergence(**found) if (found := store.get(key(p))) else None for p in probes]

    def _seating(self, settings: Settings) -> Match:
        factories = dict(self._match.factories)
        factories[CANDIDATE] = partial(Agent, settings=settings)
        return replace(self._match, factories=factories)
