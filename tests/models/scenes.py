"""Games, rows and a small stand-in for the service's loops."""

import random

import numpy as np

from playtell_core.models.default import Model, Saved
from playtell_core.models.offline import Evaluation, Part
from playtell_core.models.trainer import Trainer
from tests.encoding import batch_of, game_of

DUEL = {
    "game": "duel",
    "actions": ["attack", "defend", "flee"],
    "features": {
        "health": {"min": 0, "max": 100},
        "distance": {"min": 0, "max": 50},
        "weapon": ["sword", "bow"],
        "raining": "bool",
    },
    "contexts": {"rout": {"action": "flee", "attributes": {"health": {"near": 0}}}},
}


def duel_game(after=None, **changes):
    return game_of(DUEL | changes, after)


def duels(count, players=4, seed=0, noise=0.0):
    """Each player flees below a health of their own, and otherwise attacks within their weapon's reach."""
    draw, rows = random.Random(seed), []
    for turn in range(count):
        player, health, distance = turn % players, draw.randint(0, 100), draw.randint(0, 50)
        weapon = draw.choice(["sword", "bow"])
        action = "attack" if distance < {"sword": 15, "bow": 35}[weapon] else "defend"
        action = "flee" if health < 20 + 10 * (player % 4) else action
        action = draw.choice(DUEL["actions"]) if draw.random() < noise else action
        features = {"health": health, "distance": distance, "weapon": weapon, "raining": draw.random() < 0.5}
        rows.append({"player": f"p{player}", "features": features, "action": action})
    return rows


def asked(rows):
    return [{key: value for key, value in row.items() if key not in ("action", "choice")} for row in rows]


def evaluated(game, rows, chunk=16_000):
    """The evaluation, every option's probability, and each row's hit."""
    evaluation, probabilities, hits = Evaluation([game]), [], []
    for first in range(0, len(rows), chunk):
        some = rows[first : first + chunk]
        (forecast,) = evaluation.play([Part(game.name, batch_of(game, some), first + np.arange(len(some)))])
        probabilities.append(forecast.probabilities)
        hits.append(evaluation.last_scores[0].model_hit)
    return evaluation, np.concatenate(probabilities), np.concatenate(hits)


class Arena:
    """Players p0 to p15 of one game."""

    def __init__(self, game, population=None):
        self.game, self.model, self.trainer = game, Model(game, population), Trainer(game)
        self.states = np.zeros((16, self.model.state_bytes), np.uint8)

    def arguments(self, rows):
        batch = batch_of(self.game, rows)
        return self.states, np.array([int(player[1:]) for player in batch.players], np.int32), batch.decisions

    def learn(self, rows):
        return self.model.learn(*self.arguments(rows))

    def train(self, rows, every=250):
        for first in range(0, len(rows), every):
            self.trainer.learn([Saved(self.learn(rows[first : first + every]).examples, self.game)])
            self.model = Model(self.game, self.population())
        return self

    def population(self):
        return Saved(self.trainer.population(), self.game)

    def predict(self, rows):
        """[rows, options], for rows with equally many options."""
        return self.model.predict(*self.arguments(asked(rows))).probabilities.reshape(len(rows), -1)

    def accuracy(self, rows):
        return np.mean(self.predict(rows).argmax(axis=1) == batch_of(self.game, rows).decisions.choices)

    def under(self, game):
        """The same players, population and trainer, restored under another version of the game."""
        arena = Arena(game, self.population())
        arena.trainer = Trainer(game, Saved(self.trainer.checkpoint(), self.game))
        for old, new in zip(self.states, arena.states, strict=True):
            arena.model.restore(new, self.model.snapshot(old).copy(), self.game)
        return arena
