import json
import random

import numpy as np
import pytest
from typer.testing import CliRunner

from bots.cli import app
from bots.local.referee import play_game
from bots.training import fitting
from bots.training.examples import order_examples, stacked, value_examples
from bots.training.games import Bout, play_bout
from planner import Position
from planner.board import load_board
from planner.errors import InputError
from planner.geography import atlas_of
from planner.prior import order_prior
from planner.settings import ValueSettings
from planner.value import Evaluator
from planner.weights import SEARCHING, SHIPPED, load_weights
from tests.helpers import spec_for

BOARD = load_board("standard")
ATLAS = atlas_of(BOARD)


@pytest.fixture(scope="module")
def game():
    players = dict.fromkeys(BOARD.powers, load_weights())
    return play_bout(Bout(0, "standard", players, years=5, work=2000, seed=0))[0]


def test_the_kernel_computes_the_network_that_is_trained(game):
    states = [phase["state"] for phase in game["phases"] if not phase["name"].endswith("R")]
    examples = list(value_examples(BOARD, game, load_weights(), 0.0))[::-1]
    assert len(examples) > 6
    parts, network_alone = fitting.value_parts(load_weights()), ValueSettings(held_weight=0.0)
    for example, before, after in zip(examples, states, states[1:], strict=False):
        centres = np.exp(fitting.owner_log_odds(parts, ATLAS, stacked([example])))[0, :-1].sum(1)
        evaluator = Evaluator(Position.from_state(BOARD, before), load_weights(), network_alone)
        evaluator.shares(Position.from_state(BOARD, before).units)  # Nothing of it may linger.
        shares = evaluator.shares(Position.from_state(BOARD, after).units)
        assert shares == pytest.approx(centres**2 / (centres**2).sum(), abs=1e-3)


def test_the_planner_computes_the_prior_that_is_trained(game):
    opening = {"phases": game["phases"][:2]}
    examples = list(order_examples(BOARD, opening, SEARCHING, 1, random.Random(0)))
    (batch,), weights = fitting.order_batches(examples), load_weights()
    layers = weights.prior_first, weights.prior_second, weights.prior_output
    prior = order_prior(Position.from_state(BOARD, game["phases"][0]["state"]).table, weights)
    trained = np.exp(fitting.order_log_odds(layers, batch))[: prior.shape[1]]
    assert trained == pytest.approx(prior[SEARCHING], abs=5e-3)


def test_fitting_learns(game):
    rng, values = np.random.default_rng(0), list(value_examples(BOARD, game, load_weights(), 0.0))
    orders = list(order_examples(BOARD, game, SEARCHING, 4, random.Random(0)))
    start = fitting.untrained(rng)
    fitted = fitting.fit_prior(fitting.fit_value(start, ATLAS, values, 150, rng), orders, 60, rng)
    assert fitting.value_loss(fitted, ATLAS, values) < 0.7 * fitting.value_loss(
        start, ATLAS, values
    )
    assert fitting.prior_accuracy(fitted, orders) > fitting.prior_accuracy(start, orders) + 0.2


def test_training_for_a_map_resumes_and_gives_a_player(tmp_path):
    def train(generations):
        options = "--map standard_france_austria --games 3 --match-games 2 --years 4 --work 300"
        arguments = [*options.split(), "--generations", str(generations), "--out", str(tmp_path)]
        result = CliRunner().invoke(app, ["train", *arguments, "--workers", "1", "--json"])
        return json.loads(result.stdout)["generations"]

    first = train(1)
    stamp = (tmp_path / "generation-1.npz").stat().st_mtime_ns
    second = train(2)
    assert second[:2] == first
    assert (tmp_path / "generation-1.npz").stat().st_mtime_ns == stamp
    assert all(report["kept"] == (report["lead"] > 0) for report in second[1:])
    seats = f"{tmp_path / 'player.toml'}, hold"
    assert play_game(spec_for(seats, "standard_france_austria", until=1901)).incidents == []


@pytest.mark.parametrize("line", ["{", "[]", '{"phases": [{"name": "S1901M"}]}'])
def test_a_damaged_saved_game_is_explained(tmp_path, line):
    (saved := tmp_path / "games.jsonl").write_text(line)
    result = CliRunner().invoke(app, ["train", str(saved), "--out", str(tmp_path / "out")])
    assert result.exit_code == 2
    assert "saved game" in result.stderr


def test_unusable_weights_are_explained(tmp_path):
    (tmp_path / "cut.npz").write_bytes(SHIPPED.read_bytes()[:1000])
    np.savez(tmp_path / "newer.npz", format=2)
    for name, problem in (
        ("cut.npz", "not a usable"),
        ("newer.npz", "format 2"),
        ("no.npz", "cannot read"),
    ):
        with pytest.raises(InputError, match=problem):
            load_weights(tmp_path / name)
