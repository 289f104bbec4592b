from random import Random

import numpy as np
import pytest

from playtell_core.models.published.delta import Delta, DeltaRule
from playtell_games import specs
from playtell_games.teamwork.anti_air import AntiAir
from playtell_games.teamwork.players import PAPERS_TRAITS, Player
from tests.encoding import batch_of, game_of
from tests.traits.scenes import option

PREDATOR_PREY = np.array([[-1, 1, 1], [0, 1, 1]])


def test_one_update_is_equation_four():
    rule = DeltaRule(PREDATOR_PREY, np.array([0.6, 0.0, 0.8]))
    assert not rule.learn(np.array([[0.0, 3.0], [4.0, 0.0]]), chosen=1)
    moved = np.array([0.6, 0.0, 0.8]) + 0.5 * np.array([-4, 1, 1]) / 5
    assert rule.weights == pytest.approx(moved / np.linalg.norm(moved))


@pytest.mark.parametrize(
    ("settings", "carried"), [({}, True), ({"transfer": False}, False), ({"rule": "baseline"}, False)]
)
def test_traits_reach_the_next_game_only_by_the_trait_rule(settings, carried):
    games, random = {name: specs.game(name) for name in ("anti-air", "predator-prey")}, Random(0)
    model = Delta(games, **settings)
    model.learn(
        "anti-air",
        ["p"] * 200,
        batch_of(games["anti-air"], Player("p", PAPERS_TRAITS).play(AntiAir(random), 200, random)).decisions,
    )
    row = {"options": [option("north", distance=5), option("south", distance=3)], "action": "south"}
    forecast = model.learn("predator-prey", ["p", "stranger"], batch_of(games["predator-prey"], [row] * 2).decisions)
    assert (forecast.probabilities[1] > 0.5) == carried
    assert forecast.probabilities[3] == 0.5


def test_a_game_without_factors_gets_even_chances_and_none_for_other():
    game = game_of("{game: bare, actions: [a, b]}")
    forecast = Delta([game]).learn("bare", ["p", "p"], batch_of(game, [{"action": "zz"}, {"action": "b"}]).decisions)
    assert forecast.probabilities.tolist() == [0.5, 0.5, 0] * 2
