"""Learns the few weights that all players share, from slopes recorded before each decision was learned.

This is the online Newton step (Hazan, Agarwal and Kale 2007) with a prior and a fading memory. Each slope comes with
the point where it was taken, so it does no harm that it arrives late, or from many workers at once.
"""

from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array
from playtell_core.models.inputs import carried, positions_in

_SHORTEST_MEMORY, _LONGEST_MEMORY = 1_000, 20_000  # in examples


class Prior(NamedTuple):
    """One entry for each weight."""

    names: Array  # the same in every version of the game
    start: Array
    spread: Array | float
    low: Array | float
    high: Array | float
    shift: Array | float = 0.0  # what a weight gains on being carried into this version

    def carried(self, before: "Prior", weights: Array) -> Array:
        """Another version's weights, with the start for any that are new."""
        return (carried(weights, positions_in(before.names, self.names), self.start) + self.shift).astype(np.float32)


def as_float16(values: Array) -> Array:
    """Subnormals are rounded first: numpy's own cast is 40 times slower on them.

    >>> values = np.float32([1e-9, -3e-7, 6e-5, 0.1])
    >>> np.array_equal(as_float16(values), values.astype(np.float16))
    True
    """
    return np.where(np.abs(values) < 2.0**-14, np.rint(values * 2.0**24) * 2.0**-24, values).astype(np.float16)


def recorded(slopes: Array, weights: Array) -> Array:
    """float16[rows, weights + 1]: the slopes, and their product with the weights that they were taken at."""
    slopes = as_float16(slopes.clip(-30, 30))
    return np.column_stack([slopes, np.vecdot(slopes.astype(np.float32), weights).astype(np.float16)])


class Newton:
    def __init__(self, prior: Prior) -> None:
        self.prior, self._precision = prior, np.broadcast_to(1 / np.square(prior.spread), prior.start.shape)
        self.sums = np.zeros((len(prior.names), len(prior.names) + 1), np.float32)  # curvature, then its target

    def learn(self, records: Array, shares: Array, age: int) -> None:
        """`shares` say how much each record counts, and `age` how many examples the game has given since it changed."""
        records = records.astype(np.float32)
        records[:, -1] += 1
        self.sums *= np.exp(-len(records) / np.clip(age / 3, _SHORTEST_MEMORY, _LONGEST_MEMORY))
        self.sums += (records[:, :-1].T * shares) @ records

    def weights(self) -> Array:
        prior, precision = self.prior, self._precision
        weights = np.linalg.solve(self.sums[:, :-1] + np.diag(precision), self.sums[:, -1] + precision * prior.start)
        return weights.clip(prior.low, prior.high).astype(np.float32)

    def adopt(self, earlier: "Newton") -> None:
        """Takes over what was learned for another version of the game."""
        origins = positions_in(earlier.prior.names, self.prior.names)
        curvature = carried(carried(earlier.sums[:, :-1], origins), origins, axis=1)
        weights = self.prior.carried(earlier.prior, earlier.weights())
        target = np.vecdot(curvature, weights) + self._precision * (weights - self.prior.start)
        self.sums = np.column_stack([curvature, target]).astype(np.float32)
