"""The default model of one game: the population, then the player's traits, FAMTILE and habits.

Each part corrects the log-odds of those before it. The parts run as stages over a whole batch, which gives the same
as running them row by row, because no stage reads what a later one has learned.

Players' states are the rows of one uint8 array that the caller owns; `slots` (int32) picks a row for each decision.
A state's layout depends on the game's version alone, and a row of zeros is a player never seen.
"""

from collections.abc import Sequence
from copy import copy
from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array, Arrays
from playtell_core.models.forecast import Contributions, Forecast
from playtell_core.models.player import habits
from playtell_core.models.player.history import Situations
from playtell_core.models.player.ring import Recollection
from playtell_core.models.player.state import Stages
from playtell_core.models.population import blend
from playtell_core.models.population.examples import Examples, example_bytes
from playtell_core.models.population.network import Shape
from playtell_core.models.population.published import Population, maturity, prefixed
from playtell_core.models.population.weights import recorded
from playtell_core.models.quality import Scores
from playtell_core.models.traits.model import Source, TraitModel, chosen_options
from playtell_core.spec.decisions import Decisions
from playtell_core.spec.game import OTHER_ID, Game
from playtell_core.spec.schema import OTHER

_YOUTH = 50_000  # until the population has so many examples, every decision is one
_MATURE_SHARE, _MATURE_BYTES = 1 / 16, 40  # later, at most this share of them is, and so many bytes for each decision
_FAINTEST = -30.0  # log-odds
_NO_FLAGS, _NO_CONTEXTS = np.empty(0, np.bool_), np.empty(0, np.int32)


class Saved(NamedTuple):
    """Arrays that were stored, and the version of the game that they were made for."""

    arrays: Arrays
    game: Game


class Lesson(NamedTuple):
    forecast: Forecast  # made before each row was learned
    quality: Array  # float64[quality.SUMS], over all rows
    examples: Arrays | None  # for the population's trainer: a sample of the rows, naming no player
    scores: Scores


class _Pass(NamedTuple):
    """What the stages made of a batch."""

    forecast: Forecast
    situations: Situations
    parts: Array  # float32[blend.PARTS, options]
    population: Array  # log-odds
    expected: Array  # probabilities, after the traits
    famtile: Array  # log-odds
    mixing_slopes: Array
    relevance_slopes: Array


class Model:
    """
    >>> from playtell_core.spec.schema import Spec
    >>> model = Model(Game.first(Spec(game="duel", actions=["attack", "flee"])))
    >>> model.observations(np.zeros(model.state_bytes, np.uint8))
    0
    """

    def __init__(self, game: Game, population: Saved | None = None) -> None:
        self.game = game
        self._stages = stages = Stages(game)
        self._versions = {game.version: stages}
        self.state_bytes = stages.state_bytes
        self._take(population)

    def with_population(self, population: Saved | None) -> "Model":
        """Quicker than a new `Model`."""
        model = copy(self)
        model._take(population)
        return model

    def predict(self, states: Array, slots: Array, decisions: Decisions) -> Forecast:
        """Changes no state."""
        return self._play(states, slots, decisions, _NO_FLAGS, _NO_FLAGS).forecast

    def sample(self, rows: int) -> Array:
        """bool[rows]: which of the next decisions should become examples."""
        return self._draw.random(rows) < self._share

    def learn(self, states: Array, slots: Array, decisions: Decisions, taught: Array | None = None) -> Lesson:
        """Predicts and then learns each row in order. The `taught` rows, by default a `sample`, become examples."""
        chosen, taught = chosen_options(decisions), self.sample(decisions.rows) if taught is None else taught
        played = self._play(states, slots, decisions, chosen, taught)
        probabilities = played.forecast.probabilities
        population = blend.probabilities(played.population, decisions.starts)
        lift = self._lift(decisions, chosen, played)
        scores, sums = self._stages.scoring.learn(states, slots, decisions, chosen, probabilities, population, lift)
        examples = self._examples(decisions, chosen, played, np.flatnonzero(taught)) if taught.any() else None
        return Lesson(played.forecast, sums, examples, Scores(*scores.T))

    def catch_up(self, states: Array, slots: Array, decisions: Decisions) -> None:
        """Learns rows that a worker will also learn, and make examples of."""
        self.learn(states, slots, decisions, np.zeros(decisions.rows, np.bool_))

    def contributions(self, states: Array, slots: Array, decisions: Decisions) -> Contributions:
        """What `predict` gives, part by part. Habits are all the rest: leanings and capabilities too."""
        played = self._play(states, slots, decisions, _NO_FLAGS, _NO_FLAGS)
        traits = self._blend.weighed(played.parts, blend.OWN, blend.TRANSFER)
        probabilities, firsts = played.forecast.probabilities, decisions.starts[:-1]
        possible, rest = probabilities > 0, np.zeros_like(traits)
        rest[possible] = np.log(probabilities[possible]) - (played.population + traits + played.famtile)[possible]
        means = np.add.reduceat(rest, firsts) / np.add.reduceat(possible, firsts, dtype=np.float32)
        return Contributions(played.population, traits, played.famtile, rest - means.repeat(np.diff(decisions.starts)))

    def snapshot(self, state: Array) -> Array:
        """The bytes of one state that are worth keeping. The store compresses them with LZ4."""
        return state[: self._stages.kept_bytes]

    def restore(self, state: Array, snapshot: Array, written_under: Game) -> None:
        """Overwrites one state with a snapshot from this or an earlier version of the game."""
        if written_under.version == self.game.version:
            state[: self._stages.kept_bytes], state[self._stages.kept_bytes :] = snapshot, 0
        else:
            state[:] = 0
            self._stages.carry(state, self._stages_of(written_under), snapshot)

    def evidence(self, states: Array, slots: Array) -> Array:
        """float32[slots, width]: what this game alone has seen of the players' traits."""
        return self.traits.evidence(states, slots)

    def inherit(self, states: Array, slots: Array, sources: Sequence[Source]) -> None:
        """Replaces what these distinct players bring from other games. It is not part of a snapshot."""
        self.traits.inherit(states, slots, sources)

    def observations(self, state: Array) -> int:
        """How many of the player's decisions have been learned."""
        return self._stages.history.learned(state)

    def previous_context(self, state: Array, decisions: Decisions) -> int:
        """The context that the first row follows, or NO_CONTEXT."""
        return self._stages.history.previous_context(state, decisions)

    def quality(self, state: Array) -> Array:
        """float64[quality.SUMS] for one player, over about their last thousand decisions."""
        return self._stages.scoring.sums(state)

    def recollect(self, state: Array) -> Recollection:
        """The player's latest decisions: about 200 with 20 features, more with fewer."""
        return self._stages.ring.recollect(state)

    def capabilities(self, state: Array) -> Array:
        """The ids of the actions that the player has shown and not lost."""
        return self._stages.capabilities.held(state)

    def _take(self, population: Saved | None) -> None:
        game, stages = self.game, self._stages
        if population is None:
            self.traits, published = TraitModel(game, at=stages.traits_at), Population.blank(stages)
        else:
            self.traits, published = TraitModel(game, *population, stages.traits_at), Population.read(population.arrays)
            if population.game.version != game.version:
                published = published.reshaped(self._stages_of(population.game), stages)

        shape, self._weights = Shape(game, stages.inputs), published.weights
        self.action_counts = published.action_counts  # over all players; recent decisions count most
        forest = published.trees.served(stages.inputs.ids, len(game.actions))
        knows_other = bool(self.action_counts[OTHER_ID]) or OTHER in (action.name for action in game.spec.actions)
        self._blend = blend.Blend(published.network, shape, forest, self._weights["blend"], knows_other)
        self._relevances = np.exp(self._weights["relevance"])
        size = example_bytes(shape) + 2 * sum(map(len, self._weights.values()))
        self._share = max(min(_MATURE_SHARE, _MATURE_BYTES / size), (_YOUTH / max(published.age, 1)) ** 4)
        self._draw, self._stamp = np.random.default_rng(published.rows), (published.era, maturity(published.rows))

    def _play(self, states: Array, slots: Array, decisions: Decisions, chosen: Array, taught: Array) -> _Pass:
        """Learns too, unless `chosen` is empty."""
        stages, starts, actions, learning = self._stages, decisions.starts, decisions.option_actions, len(chosen) > 0
        contexts = stages.templates.interpret(stages.memories(states), slots, decisions, learn=learning)
        taken = np.maximum.reduceat(contexts * chosen, starts[:-1], dtype=np.int32) if learning else _NO_CONTEXTS
        situations = stages.history.play(states, slots, decisions, taken, self._stamp)
        parts, odds = self._blend.consult(situations, decisions)
        population = odds
        if self.traits.state_bytes:
            utilities = (self.traits.learn if learning else self.traits.predict)(states, slots, decisions, odds)
            parts[blend.AVERAGE :] = utilities.average, utilities.own_shift, utilities.shift - utilities.own_shift
            population = odds + self._blend.weighed(parts, blend.AVERAGE, blend.AVERAGE)
            odds = population + self._blend.weighed(parts, blend.OWN, blend.TRANSFER)
        expected = blend.probabilities(odds, starts) if learning else odds
        corrections = np.empty((habits.TRUST, len(odds)), np.float32)
        famtile, leanings = corrections[habits.FAMTILE], corrections[habits.LEANINGS]
        players = states, slots, situations
        relevance_slopes = stages.famtile.play(
            *players, self._relevances, starts, contexts, odds, expected, chosen, taken, taught, famtile
        )
        stages.leanings.play(*players, starts, actions, odds, chosen, leanings)
        probabilities, mixing_slopes = stages.habits.play(
            *players, self._weights["mixing"], starts, actions, odds, expected, corrections, chosen, decisions.actions
        )
        if learning:
            stages.capabilities.learn(states, slots, decisions, probabilities)
            stages.ring.learn(states, slots, decisions, situations, taken)
        else:
            stages.capabilities.predict(states, slots, decisions, probabilities)
        forecast = Forecast(probabilities, contexts)
        return _Pass(forecast, situations, parts, population, expected, famtile, mixing_slopes, relevance_slopes)

    def _lift(self, decisions: Decisions, chosen: Array, played: _Pass) -> Array:
        """The log-loss that other games' evidence saved in each row, or NaN where there was none."""
        lift, firsts = np.full(decisions.rows, np.nan, np.float32), decisions.starts[:-1]
        if self.traits.state_bytes and (transfer := played.parts[blend.TRANSFER]).any():
            informed = played.forecast.probabilities.astype(np.float64)
            alone = informed * np.exp(-self._blend.weighed(played.parts, blend.TRANSFER, blend.TRANSFER).clip(-30, 30))
            taken = np.add.reduceat(informed * chosen, firsts)
            without = np.add.reduceat(alone * chosen, firsts) / np.add.reduceat(alone, firsts)
            rows = np.logical_or.reduceat(transfer != 0, firsts) & (taken > 0)
            lift[rows] = np.log(taken[rows] / without[rows])
        return lift

    def _examples(self, decisions: Decisions, chosen: Array, played: _Pass, rows: Array) -> Arrays:
        starts, options = decisions.options_of(rows)
        owners = np.arange(len(rows)).repeat(np.diff(starts))
        actions, parts, expected = decisions.option_actions[options], played.parts[:, options], played.expected[options]
        # The network and the trees learn only what the number of options and the traits leave unexplained.
        unlisted = (actions == OTHER_ID) & ~decisions.listed[rows][owners]
        offsets = np.full((len(rows), len(self.game.actions)), -np.inf, np.float32)
        known = self._blend.weighed(parts, blend.CROWD, blend.TRANSFER) + blend.UNLISTED * unlisted
        np.logaddexp.at(offsets, (owners, actions), known)
        offsets -= offsets.max(axis=1, keepdims=True)
        offsets = offsets.clip(np.where(offsets > -np.inf, _FAINTEST, -np.inf)).astype(np.float16)
        seen, taken_actions = played.situations, decisions.actions[rows].astype(np.int16)
        examples = Examples(seen.values[rows], seen.tendencies[rows], offsets, taken_actions)._asdict()

        picked = expected * chosen[options]
        taken = np.add.reduceat(picked, starts[:-1])
        errors = np.divide(picked, taken[owners], out=expected.copy(), where=taken[owners] > 0) - expected
        slopes = {
            "blend": np.add.reduceat(parts * errors, starts[:-1], axis=1).T,
            "mixing": played.mixing_slopes[rows],
            "relevance": played.relevance_slopes[rows],
        }
        records = {name: recorded(slopes[name], weights) for name, weights in self._weights.items()}
        entropies = -np.add.reduceat(expected * np.log(expected.clip(min=1e-9)), starts[:-1])
        examples["surprises"] = (-np.log(taken.clip(min=1e-9)) - entropies).astype(np.float16)
        examples["maturity"] = np.array(self._stamp[1:])
        return examples | prefixed("slopes", records)

    def _stages_of(self, game: Game) -> Stages:
        if game.version not in self._versions:
            self._versions[game.version] = Stages(game)
        return self._versions[game.version]
