"""Trains one game's population model from the examples that learning players leaves behind."""

from collections.abc import Sequence
from functools import cache

import numpy as np
from threadpoolctl import ThreadpoolController

from playtell_core.kernels import Array, Arrays
from playtell_core.models.default import Saved
from playtell_core.models.inputs import Inputs, resized
from playtell_core.models.player.state import Stages
from playtell_core.models.population import boosting
from playtell_core.models.population.change import Watch
from playtell_core.models.population.descent import BATCH, Descent
from playtell_core.models.population.examples import Examples, Replay
from playtell_core.models.population.network import Shape
from playtell_core.models.population.published import Population, maturity, prefixed, priors, under
from playtell_core.models.population.trees import Trees
from playtell_core.models.population.weights import Newton
from playtell_core.models.traits import fitting
from playtell_core.models.traits.model import Source, TraitModel
from playtell_core.spec.game import Game

SAMPLED_PLAYERS = 1000  # for `fit_traits`
_MOST_REPLAYS, _FEWEST_REPLAYS, _REPLAYED = 32, 4, 300_000  # each example is replayed _REPLAYED / age times
_MOST_WORK = 45_000_000  # in one call: replayed examples times the table's rows
_FIRST_REVIEW, _FIRST_TREES, _LONGEST_REVIEW = 32, 80, 40_000
_LEAST_GROWTH, _DOUBLING_AGE = 0.3, 20_000  # between reviews: later ones cost more, and gain less
_DECAY, _EARLY_DECAY, _HEAD_START = 1600, 55, 3000  # weight decay falls with the examples, at first with their root
_RECENCY = 1.25  # the power that tilts replay towards new examples
_COUNTS_MEMORY = 50_000


class Trainer:
    """Deterministic: the work that it does depends on the examples alone, never on a clock."""

    def __init__(self, game: Game, checkpoint: Saved | None = None) -> None:
        self.game = game
        self.rows = 0  # examples taken in, over all restarts
        self._watch = Watch()
        self._owed = self._steps = 0
        self._review_at, self._counts = _FIRST_REVIEW, np.zeros(len(game.actions))
        earlier = (
            Trainer(checkpoint.game, checkpoint) if checkpoint and checkpoint.game.version != game.version else None
        )
        self._stages: Stages = Stages(game)
        self._shape = Shape(game, self._stages.inputs)
        self._replay, self._descent = Replay(self._shape), Descent(self._shape)
        shared = priors(self._stages, earlier._stages if earlier else None)
        self._weights = {name: Newton(prior) for name, prior in shared.items()}
        self._trees, self._traits = Trees.blank(), Arrays()
        if earlier:
            self._adopt(earlier)
        elif checkpoint:
            self._resume(checkpoint.arrays)

    def learn(self, examples: Sequence[Saved]) -> None:
        """Takes in a backlog of examples and trains. The work for one call is bounded, however long the backlog."""
        if not examples:
            return
        new = Examples(*map(np.concatenate, zip(*map(self._read, examples), strict=True)))
        self._replay.add(new)
        self.rows += len(new.actions)
        before, self._watch = (
            self._watch,
            self._watch.after(np.concatenate([each.arrays["surprises"] for each in examples])),
        )
        if self._watch.age < before.age + len(new.actions):
            self._review_at, self._trees = 2 * _FIRST_TREES, Trees.blank()
        faded = self._counts * np.exp(-len(new.actions) / _COUNTS_MEMORY)
        self._counts = faded + np.bincount(new.actions, minlength=len(faded))
        with _threads().limit(limits=1):
            self._weigh([arrays for arrays, game in examples if game.version == self.game.version])
            if self._watch.age >= self._review_at:
                self._review()
            self._descend(len(new.actions))

    def fit_traits(self, evidence: Array, sources: Sequence[Source]) -> None:
        """From a sample of distinct players: their evidence in this game, and in others."""
        with _threads().limit(limits=1):
            self._traits = fitting.fit(self.game, evidence, sources) or self._traits

    def population(self) -> Arrays:
        """What `Model` needs."""
        with _threads().limit(limits=1):
            weights = {name: newton.weights() for name, newton in self._weights.items()}
        published = Population(self._descent.network(), self._trees, weights, self._counts, self.rows, self._watch.age)
        return published.arrays() | self._traits

    def checkpoint(self) -> Arrays:
        """What another trainer needs to carry on."""
        progress = self.rows, self._owed, self._steps, self._review_at
        return {
            "progress": np.array(progress, np.int64),
            "action_counts": self._counts,
            "watch": np.array(self._watch, np.float64),
            **prefixed("descent", {"knots": self._descent.knots, "vectors": self._descent.vectors.copy()}),
            **prefixed("replay", self._replay.all()._asdict()),
            **prefixed("weights", {name: newton.sums.copy() for name, newton in self._weights.items()}),
            **prefixed("trees", self._trees._asdict()),
            **self._traits,
        }

    def _resume(self, arrays: Arrays) -> None:
        self.rows, self._owed, self._steps, self._review_at = arrays["progress"].tolist()
        age, usual, excess, suspects = arrays["watch"].tolist()
        self._watch = Watch(int(age), usual, excess, int(suspects))
        self._counts = arrays["action_counts"]
        descent = under("descent", arrays)
        self._descent.knots, self._descent.vectors = descent["knots"], descent["vectors"]
        self._replay.add(Examples(**under("replay", arrays)))
        for name, sums in under("weights", arrays).items():
            self._weights[name].sums = sums
        self._trees, self._traits = Trees(**under("trees", arrays)), prefixed("traits", under("traits", arrays))

    def _adopt(self, earlier: "Trainer") -> None:
        self.rows, self._watch, self._steps = earlier.rows, earlier._watch, earlier._steps
        self._review_at, self._trees = earlier._review_at, earlier._trees
        self._counts = resized(earlier._counts, len(self._counts))
        self._descent.adopt(earlier._descent)
        self._replay.add(earlier._replay.all().reshaped(earlier._shape, self._shape))
        for name, newton in self._weights.items():
            newton.adopt(earlier._weights[name])
        if earlier._traits:
            self._traits = TraitModel(self.game, earlier._traits, earlier.game).population.arrays()

    def _read(self, saved: Saved) -> Examples:
        examples = Examples(*(saved.arrays[name] for name in Examples._fields))
        if saved.game.version == self.game.version:
            return examples
        return examples.reshaped(Shape(saved.game, Inputs(saved.game)), self._shape)

    def _weigh(self, examples: list[Arrays]) -> None:
        """Slopes that were taken under a much younger population say little about the weights for this one."""
        if examples:
            gaps = maturity(self.rows) - np.concatenate(
                [each["maturity"].repeat(len(each["surprises"])) for each in examples]
            )
            shares = np.exp(-3 * gaps.clip(min=0) / 1000, dtype=np.float32)
            for name, newton in self._weights.items():
                newton.learn(np.concatenate([each[f"slopes.{name}"] for each in examples]), shares, self._watch.age)

    def _current(self) -> int:
        """How many examples to train on: those since the game changed, and a few from before, in case it did not."""
        return min(self._replay.held, self._watch.age * 9 // 8)

    def _review(self) -> None:
        """Moves the knots to where the data now is, and refits the trees."""
        held = self._replay.at(np.arange(self._current()))
        self._descent.adopt(self._descent, _knots(held.values, self._descent.knots))
        if len(held.actions) >= _FIRST_TREES:
            self._trees = boosting.fit(self._shape.inputs, held)
        growth = np.clip(self._watch.age / _DOUBLING_AGE, _LEAST_GROWTH, 1)
        self._review_at = self._watch.age + min(int(growth * self._watch.age), _LONGEST_REVIEW)

    def _descend(self, new: int) -> None:
        replays = np.clip(_REPLAYED / max(self._watch.age, 1), _FEWEST_REPLAYS, _MOST_REPLAYS)
        self._owed = min(self._owed + int(new * replays), _MOST_WORK // max(self._shape.rows, 300))
        if steps := self._owed // BATCH:
            draw = np.random.default_rng(self.rows)
            ages = (self._current() * draw.random(steps * BATCH) ** _RECENCY).astype(np.int64)
            fresh = min(new, len(ages), self._replay.held)
            ages[:fresh] = np.arange(fresh)
            known = min(self.rows, self._watch.age + _HEAD_START, 100_000)
            decay = min(_DECAY / known, _EARLY_DECAY / known**0.5)
            self._descent.train(self._replay.at(draw.permutation(ages)), self._steps, decay)
            self._owed, self._steps = self._owed - steps * BATCH, self._steps + steps


def _knots(values: Array, knots: Array) -> Array:
    """Quantiles of a mixture of the values and their distinct ones, so that a common value cannot take them all."""
    knots = knots.copy()
    for position, column in enumerate(values.T):
        known = column[~np.isnan(column)]
        if len(distinct := np.unique(known)) > 1:
            mixture = np.sort(np.concatenate([known, distinct.repeat(len(known) // len(distinct))]))
            knots[position] = mixture[np.linspace(0, len(mixture) - 1, knots.shape[1]).astype(np.int64)]
    return knots


@cache
def _threads() -> ThreadpoolController:
    return ThreadpoolController()
