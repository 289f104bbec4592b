"""Plays a log through the service's own models, in one process: each row is predicted and then learned.

Populations are trained and published after set numbers of rows, so the results depend on the log alone.
"""

from abc import ABC, abstractmethod
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from itertools import chain, count, repeat
from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array
from playtell_core.models import quality
from playtell_core.models.default import Model, Saved
from playtell_core.models.forecast import Forecast
from playtell_core.models.halves import learn_in_halves
from playtell_core.models.player.layout import Layout
from playtell_core.models.player.scoring import Scoring
from playtell_core.models.published.delta import Delta
from playtell_core.models.published.fam import Fam
from playtell_core.models.published.famtile import Famtile
from playtell_core.models.quality import Scores
from playtell_core.models.trainer import SAMPLED_PLAYERS, Trainer
from playtell_core.models.traits.model import Source, chosen_options, profile
from playtell_core.spec.decisions import Decisions
from playtell_core.spec.diagram import Diagram
from playtell_core.spec.encoding import Batch
from playtell_core.spec.game import Game

_SHORTEST_VERSION, _LONGEST_VERSION, _GROWTH = 16, 16_384, 0.02  # in decisions
_ARTMAPS = {"fam": Fam, "famtile": Famtile}
_MOST_ROWS = 4096  # in one call of a model, whose working arrays should stay in the processor's cache


class Part(NamedTuple):
    """One game's rows in a chunk of a log."""

    game: str
    batch: Batch
    positions: Array  # int64[rows]: the rows' places in the file


class _Roster:
    """Players' states, in the order that the players came."""

    def __init__(self, state_bytes: int) -> None:
        self.slots = defaultdict[str, int](count().__next__)
        self.states = np.zeros((0, state_bytes), np.uint8)

    def seat(self, players: Sequence[str]) -> Array:
        slots = self.slots
        seats = np.fromiter(map(slots.__getitem__, players), np.int32, len(players))
        if len(slots) > len(self.states):
            self.states.resize((len(slots) * 5 // 4, self.states.shape[1]), refcheck=False)
        return seats


class _Run(ABC):
    """One game's part in an evaluation."""

    def __init__(self, game: Game) -> None:
        self.game, self.diagram, self.tallies = game, Diagram(game), Counter[str]()
        self.left, self.played, self.sums = _SHORTEST_VERSION, 0, np.zeros(quality.SUMS)  # `left` until a version
        self.linked = False  # whether it shares traits with another game

    def play(self, batch: Batch) -> tuple[Forecast, Scores]:
        forecast, scores, sums = self.learn(batch.players, self.diagram.expect(batch.decisions))
        self.tallies.update(self.diagram.tally(batch))
        self.sums += sums
        self.played, self.left = self.played + len(batch.players), self.left - len(batch.players)
        if not self.left:
            self.left = int(np.clip(_GROWTH * self.played, _SHORTEST_VERSION, _LONGEST_VERSION))
            self.publish()
        return forecast, scores

    @abstractmethod
    def learn(self, players: list[str], decisions: Decisions) -> tuple[Forecast, Scores, Array]: ...

    def publish(self) -> None:
        self.diagram.use_tallies(self.tallies)


class _DefaultRun(_Run):
    def __init__(self, game: Game) -> None:
        super().__init__(game)
        self.model, self.trainer = Model(game), Trainer(game)
        self.roster, self.examples = _Roster(self.model.state_bytes), list[Saved]()
        self.relatives: list[_DefaultRun] = []

    def learn(self, players: list[str], decisions: Decisions) -> tuple[Forecast, Scores, Array]:
        slots = self.roster.seat(players)
        if self.relatives:
            distinct = list(dict.fromkeys(players))
            sources = [other.source(distinct) for other in self.relatives]
            self.model.inherit(self.roster.states, self.roster.seat(distinct), sources)
        lesson = learn_in_halves(self.model, self.roster.states, slots, decisions)
        if lesson.examples:
            self.examples.append(Saved(lesson.examples, self.game))
        return lesson.forecast, lesson.scores, lesson.quality

    def publish(self) -> None:
        super().publish()
        self.trainer.learn(self.examples)
        self.examples.clear()
        if self.model.traits.state_bytes:
            players = list(self.roster.slots)[:: -(-len(self.roster.slots) // SAMPLED_PLAYERS)]
            self.trainer.fit_traits(self.source(players).evidence, [other.source(players) for other in self.relatives])
        self.model = self.model.with_population(Saved(self.trainer.population(), self.game))

    def source(self, players: Sequence[str]) -> Source:
        slots = np.array([self.roster.slots.get(player, -1) for player in players], np.int32)
        known = np.flatnonzero(slots >= 0).astype(np.int32)
        return Source(self.model.traits, known, self.model.evidence(self.roster.states, slots[known]))


class _PublishedRun(_Run):
    """Of one of the papers' models, which stands as its own population."""

    def __init__(self, game: Game, model: Fam | Delta) -> None:
        super().__init__(game)
        layout = Layout()
        self.model, self.scoring = model, Scoring(game, layout)
        self.roster = _Roster(layout.size)

    def learn(self, players: list[str], decisions: Decisions) -> tuple[Forecast, Scores, Array]:
        forecast, slots = self.model.learn(self.game.name, players, decisions), self.roster.seat(players)
        given, lift = forecast.probabilities.astype(np.float32), np.full(decisions.rows, np.nan, np.float32)
        chosen = chosen_options(decisions)
        scores, sums = self.scoring.learn(self.roster.states, slots, decisions, chosen, given, given, lift)
        return forecast, Scores(*scores.T), sums


class Evaluation:
    def __init__(
        self,
        games: Mapping[str, Game] | Sequence[Game],
        model: str = "default",
        transfer: bool = True,
        vigilance: float = 0.0,
    ) -> None:
        """`model` is default, fam, famtile or delta."""
        games = list(games.values() if isinstance(games, Mapping) else games)
        self.last_scores: list[Scores] = []  # for each part of the latest chunk
        self._defaults = [_DefaultRun(game) for game in games if model == "default"]
        runs: Sequence[_Run] = self._defaults
        if model != "default":
            published = Delta(games, transfer) if model == "delta" else _ARTMAPS[model](games, vigilance)
            runs = [_PublishedRun(game, published) for game in games]
        self._runs = {run.game.name: run for run in runs}
        sharing = [run for run in runs if transfer and run.game.spec.traits]
        for run in sharing:
            space = run.game.spec.id_space
            relatives = [other for other in sharing if other is not run and other.game.spec.id_space == space]
            run.linked = bool(relatives)
            if isinstance(run, _DefaultRun):
                run.relatives = [other for other in self._defaults if other in relatives]

    def play(self, parts: Sequence[Part]) -> list[Forecast]:
        """One chunk of the log, with a part for each game in it."""
        forecasts, scores = [], []
        for part in parts:
            options = len(part.batch.decisions.option_actions)
            forecasts.append(Forecast(np.empty(options, np.float32), np.empty(options, np.int32)))
            scores.append(np.empty((quality.SCORES, len(part.positions)), np.float32))
        for index, first, last in self._stretches(parts):
            run, batch = self._runs[parts[index].game], _cut(parts[index].batch, first, last)
            forecast, scores[index][:, first:last] = run.play(batch)
            start, end = parts[index].batch.decisions.starts[[first, last]]
            forecasts[index].probabilities[start:end], forecasts[index].contexts[start:end] = forecast
        self.last_scores = [Scores(*columns) for columns in scores]
        return forecasts

    def quality(self, game: str) -> Array:
        """Undiscounted sums, for `quality.summary`."""
        return self._runs[game].sums.copy()

    def profile(self, player: str) -> dict[str, tuple[float, float]]:
        """The mean and standard deviation of each of the player's traits, by the default model."""
        return profile([run.source([player]) for run in self._defaults])

    def _stretches(self, parts: Sequence[Part]) -> Iterator[tuple[int, int, int]]:
        """A part and a range of its rows, to be played before the next is asked for."""
        runs = [self._runs[part.game] for part in parts]
        alone = [(index, len(parts[index].positions)) for index, run in enumerate(runs) if not run.linked]
        done = [0] * len(parts)
        for index, rows in chain(alone, _turns(parts, runs)):
            last = done[index] + rows
            while done[index] < last:
                first, done[index] = done[index], min(last, done[index] + min(_MOST_ROWS, runs[index].left))
                yield index, first, done[index]


def _turns(parts: Sequence[Part], runs: Sequence[_Run]) -> Iterator[tuple[int, int]]:
    """A part and how many of its rows come next, for the games that share traits.

    Their rows are gathered until a player changes game or a version is due, which gives the same as the file's order.
    """
    linked = [index for index, run in enumerate(runs) if run.linked]
    rows = [zip(parts[index].positions.tolist(), repeat(index), parts[index].batch.players) for index in linked]
    gathered, playing = Counter[int](), dict[str, int]()
    for _, index, player in sorted(chain(*rows)):
        if playing.setdefault(player, index) != index:
            yield from gathered.items()
            gathered, playing = Counter(), {player: index}
        gathered[index] += 1
        if gathered[index] == runs[index].left:
            due = index, gathered.pop(index)
            yield from (*gathered.items(), due)
            gathered, playing = Counter(), {}
    yield from gathered.items()


def _cut(batch: Batch, first: int, last: int) -> Batch:
    decisions = batch.decisions
    options = slice(decisions.starts[first], decisions.starts[last])
    return batch._replace(
        players=batch.players[first:last],
        decisions=decisions.take(np.arange(first, last)),
        outcomes=batch.outcomes[first:last],
        option_ids=batch.option_ids[options],
        option_labels=batch.option_labels[options],
    )
