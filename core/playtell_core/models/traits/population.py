"""How the weights on a game's factors are spread over its players."""

from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array, Arrays
from playtell_core.models.traits.layout import Layout

START_SPREAD = 2.0  # the standard deviation of a weight, before any player is known
START_VALUE_VARIANCE = 1.0
START_ACTION_VARIANCE = 0.5  # small, so that a factor that goes with an action gets most of the credit
SHARED = 0.5  # how much of the variance along a declared influence is taken to come from the trait
MOST_SHARED = 0.95
FEW_PLAYERS = 4.0  # the start values count for this many


class Population(NamedTuple):
    """A player's weights are `mean + loadings @ traits + residual`, on factors divided by `scales`."""

    players: Array  # float64[]: how many it was fitted on
    scales: Array  # [columns]; 0 where no player has seen the factor vary
    mean: Array  # [columns]
    covariance: Array  # [columns, columns]
    reading: Array  # [columns, traits]: the loadings through which other games' evidence comes in
    writing: Array  # [columns, traits]: the loadings through which this game's evidence goes out
    value_means: Array  # [values]
    value_variances: Array  # [values]

    @classmethod
    def start(cls, layout: Layout) -> "Population":
        loadings = START_SPREAD * np.sqrt(SHARED) * layout.influences
        residuals = np.where(layout.influences.any(axis=1), 1 - SHARED, 1) * START_SPREAD**2
        residuals[len(layout.numbers) :] = START_ACTION_VARIANCE
        covariance = loadings @ loadings.T + np.diag(residuals)
        none, variances = np.zeros(layout.columns), np.full(layout.values, START_VALUE_VARIANCE)
        return cls(np.zeros(()), none, none.copy(), covariance, loadings, loadings, np.zeros(layout.values), variances)

    @classmethod
    def restored(cls, arrays: Arrays, layout: Layout, earlier: Layout) -> "Population":
        """From arrays fitted under this or an earlier version of the game."""
        old = cls(*(np.array(arrays[f"traits.{name}"], np.float64, order="C") for name in cls._fields))
        new = cls.start(layout)._replace(players=old.players)
        here, there = layout.values_from(earlier)
        new.value_means[here], new.value_variances[here] = old.value_means[there], old.value_variances[there]
        here, there = layout.columns_from(earlier)
        new.scales[here], new.mean[here] = old.scales[there], old.mean[there]
        new.covariance[here], new.covariance[:, here] = 0, 0
        new.covariance[np.ix_(here, here)] = old.covariance[np.ix_(there, there)]
        same_traits = layout.traits == earlier.traits and np.array_equal(layout.influences, earlier.influences)
        if same_traits and len(here) == layout.columns:
            return new._replace(reading=old.reading, writing=old.writing)
        return new.as_declared(layout)

    def arrays(self) -> Arrays:
        return {f"traits.{name}": array for name, array in zip(self._fields, self, strict=True)}

    def as_declared(self, layout: Layout) -> "Population":
        """With the loadings that the spec's influences imply for this covariance."""
        directions = layout.influences / np.sqrt(np.diag(self.covariance))[:, None]
        sizes, axes = np.linalg.eigh(directions.T @ self.covariance @ directions)
        told_apart = sizes > 1e-9 * sizes.max(initial=0)
        inverse_root = (axes[:, told_apart] / np.sqrt(sizes[told_apart])) @ axes[:, told_apart].T
        fitted = np.sqrt(SHARED) * self.covariance @ directions @ inverse_root
        start, trust = Population.start(layout), self.players / (self.players + FEW_PLAYERS)
        stretch = np.sqrt(np.diag(self.covariance) / np.diag(start.covariance))[:, None]
        loadings = self.within_covariance(trust * fitted + (1 - trust) * stretch * start.reading)
        return self._replace(reading=loadings, writing=loadings)

    def within_covariance(self, loadings: Array) -> Array:
        """The nearest loadings that leave every direction some residual."""
        root = np.linalg.cholesky(self.covariance)
        left, sizes, right = np.linalg.svd(np.linalg.solve(root, loadings), full_matrices=False)
        return root @ (left * np.minimum(sizes, np.sqrt(MOST_SHARED))) @ right
