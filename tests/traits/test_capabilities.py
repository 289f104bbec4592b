import numpy as np
import pytest

from playtell_core.models.capabilities import Capabilities
from tests.encoding import batch_of, game_of
from tests.traits.scenes import option

GAME = game_of("{game: arena, actions: [sprint, walk, crawl]}")
USUAL = [0.7, 0.28, 0.02, 0]


class Player:
    def __init__(self):
        self.stage = Capabilities(GAME, at=8)
        self.states = np.zeros((1, 8 + self.stage.state_bytes), np.uint8)

    def play(self, rows, expected=USUAL):
        """The last row's corrected probabilities."""
        probabilities = np.tile(np.float32(expected), len(rows))
        verb = self.stage.learn if "action" in rows[0] else self.stage.predict
        verb(self.states, np.zeros(len(rows), np.int32), batch_of(GAME, rows).decisions, probabilities)
        return probabilities[-len(expected) :]

    def take(self, *actions):
        self.play([{"action": action} for action in actions])

    @property
    def held(self):
        return [GAME.actions.by_id[id_] for id_ in self.stage.held(self.states[0])]


def test_an_action_is_gained_lost_and_regained():
    player = Player()
    assert player.held == []
    player.take("sprint", "crawl", "fly")
    assert player.held == ["other", "sprint", "crawl"]
    player.take(*["walk"] * 12)
    assert player.held == ["other", "walk", "crawl"]
    assert player.play([{}])[0] < 0.1
    player.take("sprint")
    assert player.held == ["other", "sprint", "walk", "crawl"]
    assert player.play([{}]) == pytest.approx(USUAL, abs=0.001)


def test_an_action_that_is_not_offered_is_not_lost():
    player = Player()
    player.take("sprint")
    player.play([{"options": [option("walk"), option("crawl")], "action": "walk"}] * 500, [0.9, 0.1])
    assert "sprint" in player.held


def test_a_player_who_acts_as_expected_is_predicted_as_before():
    player, random = Player(), np.random.default_rng(0)
    taken = random.choice(3, 2000, p=USUAL[:3])
    chances = [player.play([{"action": ["sprint", "walk", "crawl"][action]}])[action] for action in taken]
    assert np.log(np.take(USUAL, taken) / chances).mean() < 0.001
    assert player.held == ["sprint", "walk", "crawl"]
