"""How every learner is judged: from empty, in file order, each row predicted and then learned."""

import json
import tempfile
from collections import Counter
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.accuracy.simulated import Observation
from playtell_cli.logs.checker import batches
from playtell_cli.logs.drafting import draft_games
from playtell_cli.logs.log import Log
from playtell_cli.logs.source import Source
from playtell_core.models.offline import Evaluation, Part
from playtell_core.models.quality import BINS, SMOOTHING
from playtell_core.spec.decisions import Decisions
from playtell_core.spec.encoding import Batch
from playtell_core.spec.game import Game

MOST_DECISIONS, NEWCOMER = 2000, 50  # of each player


class Recording(NamedTuple):
    """One game of a log, with its drafted spec."""

    game: Game
    batch: Batch
    nth: np.ndarray  # each row's place among its player's decisions, from 0

    def without(self, prefix: str) -> "Recording":
        """As if the log lacked the features whose names start so."""
        spec, decisions = self.game.spec, self.batch.decisions
        kept = {name: feature for name, feature in spec.features.items() if not name.startswith(prefix)}
        features = decisions.features[:, [self.game.features.names.ids[name] for name in kept]].copy(order="C")
        batch = self.batch._replace(decisions=decisions._replace(features=features))
        return Recording(Game.first(spec.model_copy(update={"features": kept})), batch, self.nth)


class Result(NamedTuple):
    """One entry for each row. All learners are scored on the action, since the peers know nothing of options."""

    hits: np.ndarray  # ties share the credit
    losses: np.ndarray
    confidences: np.ndarray

    @classmethod
    def of(cls, shares: np.ndarray, actions: np.ndarray) -> "Result":
        rows, confidences = np.arange(len(actions)), shares.max(axis=1)
        tops = shares >= confidences[:, None] - 1e-7
        smoothed = (1 - SMOOTHING) * shares[rows, actions] + SMOOTHING / np.count_nonzero(shares, axis=1)
        return cls(tops[rows, actions] / tops.sum(axis=1), -np.log(smoothed), confidences)

    @property
    def calibration_error(self) -> float:
        bins = np.minimum(self.confidences * BINS, BINS - 1).astype(int)
        return np.abs(np.bincount(bins, self.confidences - self.hits)).sum() / len(bins)


def read(path: Path, most: int = MOST_DECISIONS) -> list[Recording]:
    """Each player's first `most` decisions in each game."""
    log = Log(Source(path, game=None))
    games = draft_games(log, None)
    parts = [part for chunk in batches(log, games) for part in chunk]
    return [_joined(game, [batch for of, batch, _ in parts if of == name], most) for name, game in games.items()]


def record(name: str, observations: Iterable[Observation], most: int = MOST_DECISIONS) -> Recording:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, f"{name}.jsonl")
        path.write_text("".join(json.dumps(observation) + "\n" for observation in observations))
        return read(path, most)[0]


def playtell(recording: Recording) -> np.ndarray:
    """Each action's probability in each row."""
    game, batch, _ = recording
    decisions = batch.decisions
    (forecast,) = Evaluation([game]).play([Part(game.name, batch, np.arange(decisions.rows))])
    shares, rows = np.zeros((decisions.rows, len(game.actions))), np.arange(decisions.rows)
    np.add.at(shares, (rows.repeat(np.diff(decisions.starts)), decisions.option_actions), forecast.probabilities)
    return shares


def _joined(game: Game, parts: list[Batch], most: int) -> Recording:
    decisions = Decisions(*map(np.concatenate, zip(*(part.decisions for part in parts), strict=True)))
    counts = np.concatenate([[0], *(np.diff(part.decisions.starts) for part in parts)])
    players, seen, places = [player for part in parts for player in part.players], Counter[str](), []
    for player in players:
        places.append(seen[player])
        seen[player] += 1
    nth = np.array(places)
    kept = np.flatnonzero(nth < most)
    batch = parts[0]._replace(
        players=[players[row] for row in kept],
        decisions=decisions._replace(starts=counts.cumsum()).take(kept),
        outcomes=np.concatenate([part.outcomes for part in parts])[kept],
    )
    return Recording(game, batch, nth[kept])
