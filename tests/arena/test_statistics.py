import numpy as np
import pytest
from scipy import stats

from bots.arena.statistics import Contest, Estimate, SequentialTest, compare

pytestmark = pytest.mark.filterwarnings("ignore:Precision loss")

CONTEST = Contest(("a", "b"))
STRENGTHS = np.array([0.4, 0.8, 1.5, 0.7, 0.5, 1.0, 2.0])


def simulated_shares(rng, rotations, solo_rate, edge=1.0):
    """Shares by game and seat, with unequal powers, seated as in a match. Seat 0 has the edge."""
    orders = [rng.permutation(7) for _ in range(rotations)]
    powers = np.array([(order + step) % 7 for order in orders for step in range(7)])
    weights = rng.gamma(STRENGTHS[powers]) * np.array([edge, *[1] * 6])
    solos = rng.random((len(weights), 1)) < solo_rate
    weights = np.where(solos, weights == weights.max(axis=1, keepdims=True), weights)
    return weights / weights.sum(axis=1, keepdims=True)


def fixed(shares, seats):
    return compare(CONTEST, shares[:, :seats], shares[:, seats:]).significant


def sequential(shares, seats):
    """The number of games after which the test stops, or None."""
    test = SequentialTest(seats, 7 - seats)
    for number, game in enumerate(shares.tolist(), 1):
        test.add(game[:seats], game[seats:])
        if number % 7 == 0 and test.look() <= CONTEST.level:
            return number
    return None


@pytest.mark.parametrize(("seats", "solo_rate"), [(1, 0.0), (1, 1.0), (3, 0.3)])
def test_equal_players_differ_no_more_often_than_the_level(seats, solo_rate):
    rng = np.random.default_rng(seats)
    claims = [fixed(simulated_shares(rng, 4, solo_rate), seats) for _ in range(400)]
    assert np.mean(claims) <= CONTEST.level


def test_the_level_holds_exactly_among_solos_where_a_t_test_does_not():
    games, ours, t_alone = 28, 0.0, 0.0
    for wins in range(games + 1):
        shares = np.eye(7)[[0] * wins + [1] * (games - wins)]
        chance = stats.binom.pmf(wins, games, 1 / 7)
        ours += chance * fixed(shares, 1)
        t_alone += chance * (stats.ttest_1samp(shares[:, 0], 1 / 7).pvalue <= CONTEST.level)
    assert ours <= CONTEST.level < t_alone


@pytest.mark.parametrize(("seats", "solo_rate"), [(1, 1.0), (3, 0.3)])
def test_the_level_holds_over_forty_looks_where_a_t_test_does_not(seats, solo_rate):
    rng = np.random.default_rng(seats)
    matches = np.array([simulated_shares(rng, 40, solo_rate) for _ in range(400)])
    assert np.mean([bool(sequential(shares, seats)) for shares in matches]) <= CONTEST.level
    gaps = matches[..., :seats].mean(axis=2) - matches[..., seats:].mean(axis=2)
    peeks = [stats.ttest_1samp(gaps[:, :end], 0, axis=1).pvalue for end in range(21, 281, 7)]
    assert np.mean(np.min(peeks, axis=0) <= CONTEST.level) > CONTEST.level


def test_a_stronger_player_is_found_by_both_tests():
    rng = np.random.default_rng(0)
    matches = [simulated_shares(rng, 20, 0.3, edge=3) for _ in range(20)]
    assert np.mean([fixed(shares, 1) for shares in matches]) >= 0.9
    assert np.median([sequential(shares, 1) or 140 for shares in matches]) < 100


def test_the_difference_is_paired_by_game():
    luck = np.random.default_rng(0).uniform(0, 0.4, (30, 1))
    lead = np.linspace(0.01, 0.03, 30)[:, None]
    comparison = compare(CONTEST, luck, luck + lead)
    assert comparison.difference == pytest.approx(-0.02)
    assert comparison.difference_se == pytest.approx(stats.sem(lead)[0])
    assert str(comparison).startswith("b is significantly ahead of a: 0.020 ± 0.001")


def test_a_few_equal_games_prove_nothing():
    comparison = compare(CONTEST, [[0.3]] * 3, [[0.1]] * 3)
    assert comparison.p == pytest.approx(0.25, abs=0.03)
    assert str(comparison).startswith("No significant difference between a and b")


def test_one_game_has_no_standard_error():
    assert Estimate.of([0.2]) == (0.2, None)
