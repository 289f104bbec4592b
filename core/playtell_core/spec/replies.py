"""Turns the model's probabilities back into the game's own words."""

from array import array
from typing import Any

import numpy as np

from playtell_core.kernels import Array, kernel
from playtell_core.spec.encoding import Batch
from playtell_core.spec.game import OTHER_ID, Game

_ID, _ACTION, _CONTEXT = range(3)


def prediction_columns(
    game: Game, batch: Batch, probabilities: Array, contexts: Array, observations: Array, stale: Array
) -> dict[str, Any]:
    """The fields of the wire's `PredictionColumns`. `game` is the version that the contexts' ids belong to.

    `observations` are int64, and `stale` is bool.
    """
    decisions, rows, options = batch.decisions, len(batch.players), len(probabilities)
    draws = array("d", [-1]) * rows
    for row, seed in batch.seeds.items():
        draws[row] = np.random.default_rng(seed).random()
    starts, picks = np.empty(rows + 1, np.int32), np.empty(rows, np.int32)
    named, shares = np.empty((3, options), np.int32), np.empty(options)
    offered = decisions.starts, decisions.option_actions, decisions.listed, batch.option_ids, batch.option_labels
    forecast = probabilities, contexts, np.frombuffer(draws)
    shown = _pick(*offered, len(batch.words), game.action_ranks, *forecast, starts, named, shares, picks)
    if batch.kept is not None:
        before = np.concatenate([[0], np.cumsum(batch.kept)])
        starts = starts[before]
        picks, observations, stale = (
            np.where(batch.kept, np.append(column, 0)[before[:-1]], blank).astype(column.dtype)
            for column, blank in ((picks, -1), (observations, 0), (stale, 0))
        )
    return {
        "words": [*batch.words, *game.contexts.by_id],
        "starts": starts.tobytes(),
        "ids": named[_ID, :shown].tobytes(),
        "actions": named[_ACTION, :shown].tobytes(),
        "contexts": named[_CONTEXT, :shown].tobytes(),
        "probabilities": shares[:shown].tobytes(),
        "picks": picks.tobytes(),
        "observations": observations.tobytes(),
        "stale": stale.tobytes(),
    }


@kernel
def _pick(
    starts: Array,
    actions: Array,
    listed: Array,
    ids: Array,
    labels: Array,
    words: int,
    ranks: Array,
    probabilities: Array,
    contexts: Array,
    draws: Array,
    shown_starts: Array,
    named: Array,
    shares: Array,
    picks: Array,
) -> int:
    """Hides an `other` that nobody has taken, and picks the likeliest option of the likeliest action, or draws.

    Fills in the last four, and counts the options shown.
    """
    shown, action_shares = np.empty(len(actions), np.int32), np.empty(words)
    shown_starts[0] = end = 0
    for row in range(len(listed)):
        first, total = end, 0.0
        for option in range(starts[row], starts[row + 1]):
            if listed[row] or actions[option] != OTHER_ID or probabilities[option] > 0:
                shown[end], action_shares[labels[option]] = option, 0
                named[_ID, end], named[_ACTION, end] = ids[option], labels[option]
                named[_CONTEXT, end] = words + contexts[option]
                total += probabilities[option]
                end += 1
        for at in range(first, end):
            shares[at] = probabilities[shown[at]] / total
            action_shares[labels[shown[at]]] += shares[at]
        pick, below = first, 0.0
        for at in range(first, end):
            option, best = shown[at], shown[pick]
            lead = action_shares[labels[option]] - action_shares[labels[best]]
            if draws[row] >= 0:
                better = below <= draws[row]
            elif labels[option] == labels[best]:
                better = shares[at] > shares[pick]
            else:
                better = lead > 1e-7 or (lead > -1e-7 and ranks[actions[option]] < ranks[actions[best]])
            if better:
                pick = at
            below += shares[at]
        shown_starts[row + 1], picks[row] = end, pick
    return end
