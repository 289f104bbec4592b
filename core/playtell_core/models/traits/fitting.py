"""Fits a game's population from a sample of its players' evidence."""

from collections.abc import Sequence

import numpy as np

from playtell_core.kernels import Array, Arrays
from playtell_core.models.traits.layout import DECISIONS, Layout
from playtell_core.models.traits.logit import MOST_PRECISE
from playtell_core.models.traits.model import Source, beliefs
from playtell_core.models.traits.population import FEW_PLAYERS, START_VALUE_VARIANCE, Population
from playtell_core.spec.game import Game

_ROUNDS = 25
_WORK = 3e8  # players × columns³ × rounds; a wide game is fitted on fewer players, in fewer rounds
_MEAN_PLAYERS = 2.0  # the start mean counts for this many
_VARIANCES = 1e-3, 1e3  # the least and most in any direction
_OUTLIER = 100.0  # times the median player's mean square

_SIZE_DOUBT = 0.6  # prior standard deviation of a trait's loadings, as a multiple of the declared ones
_ENTRY_DOUBT = 0.25  # and of one declared influence by itself, as a correlation
_MOST_ENTRIES = 128  # with more influences than this, only each trait's size is learned
_CONTRARY = -0.5  # learned loadings below this multiple of the declared ones contradict them
_WITNESSES = 10  # players that another game must share with this one to have a vote


def fit(game: Game, evidence: Array, sources: Sequence[Source]) -> Arrays:
    """What `TraitModel` takes as `fitted`, under keys that start with `traits.`. Empty with nothing to fit."""
    layout = Layout(game)
    if not layout.width:
        return {}
    sample = np.flatnonzero(evidence[:, DECISIONS] > 0)[: int(_WORK / 6 / max(layout.columns, 1) ** 3)]
    if not len(sample):
        return {}
    varied, squares, pulls, precisions, value_pulls, value_precisions, _ = layout.parts(evidence[sample])
    scales = _scales(varied.astype(np.float64), squares)
    units = np.divide(1, scales, out=np.zeros_like(scales), where=scales > 0)
    pulls, precisions = pulls * units, precisions * np.outer(units, units)
    unusable = (np.linalg.diagonal(precisions) >= MOST_PRECISE).any(axis=1)
    pulls[unusable], precisions[unusable] = 0, 0
    start = Population.start(layout)
    mean, covariance = _spread(pulls, precisions, start.covariance)
    value_means, value_variances = _value_spread(value_pulls, value_precisions, layout)
    population = Population(
        np.array(float(len(sample))),
        scales,
        mean,
        covariance,
        start.reading,
        start.writing,
        value_means,
        value_variances,
    ).as_declared(layout)
    if layout.traits and sources:
        traits = beliefs(sources, layout.traits, len(evidence))[0][sample]
        reading = _learned_loadings(population, layout, traits, pulls, precisions)
        writing = _written_loadings(population, reading, _outvoted(layout, sources))
        population = population._replace(reading=reading, writing=writing)
    return population.arrays()


def _scales(varied: Array, squares: Array) -> Array:
    """Twice each factor's RMS deviation in the decisions where it varied. One player's wild values cannot set it."""
    means = squares / np.maximum(varied, 1)
    for column in means.T:
        if column.any():
            np.minimum(column, _OUTLIER * np.quantile(column[column > 0], 0.5, method="lower"), out=column)
    return 2 * np.sqrt((varied * means).sum(axis=0) / np.maximum(varied.sum(axis=0), 1))


def _marginal(pulls: Array, precisions: Array, covariance: Array) -> tuple[Array, Array]:
    """Each player's evidence on the population's mean, once their own departure from it is integrated out."""
    damping = np.linalg.inv(np.eye(len(covariance)) + precisions @ covariance)
    return np.matvec(damping, pulls), damping @ precisions


def _spread(pulls: Array, precisions: Array, start: Array) -> tuple[Array, Array]:
    """The mean and covariance of the weights, by EM."""
    players, columns = pulls.shape
    mean, covariance = np.zeros(columns), start
    # Most correlations among many factors are noise, until there are many more players than factors.
    correlated = np.where(np.eye(columns), 1, 1 - columns / (columns + 8 * players))
    for _ in range(min(_ROUNDS, int(_WORK / players / max(columns, 1) ** 3))):
        slopes, curvatures = _marginal(pulls, precisions, covariance)
        curvature = curvatures.sum(axis=0)
        mean = np.linalg.solve(curvature + _MEAN_PLAYERS * np.linalg.inv(covariance), slopes.sum(axis=0))
        slopes -= curvatures @ mean
        scatter = players * covariance + covariance @ (slopes.T @ slopes - curvature) @ covariance
        covariance = (correlated * (scatter + scatter.T) / 2 + FEW_PLAYERS * start) / (players + FEW_PLAYERS)
        # A choice that was thought impossible leaves a pull with no precision, on which the variance would run away.
        variances, axes = np.linalg.eigh(covariance)
        covariance = (axes * variances.clip(*_VARIANCES)) @ axes.T
    return mean, covariance


def _value_spread(pulls: Array, precisions: Array, layout: Layout) -> tuple[Array, Array]:
    """The same for category values, with one variance for all the values of a factor."""
    players, values = np.nonzero(precisions > 1e-4)
    every = max(1, len(values) // 600_000)
    players, values = players[players % every == 0], values[players % every == 0]
    pulls, precisions = pulls[players, values], precisions[players, values]
    factors = np.searchsorted(layout.value_starts, np.arange(layout.values), "right") - 1
    means, variances = np.zeros(layout.values), np.full(layout.values, START_VALUE_VARIANCE)
    for _ in range(_ROUNDS // 2 if len(values) else 0):
        damping = 1 / (1 + precisions * variances[values])
        curvatures = damping * precisions
        curvature = np.bincount(values, curvatures, layout.values)
        means = np.bincount(values, damping * pulls, layout.values) / (curvature + 1 / START_VALUE_VARIANCE)
        squares = np.bincount(values, (damping * pulls - curvatures * means[values]) ** 2, layout.values)
        # MacKay's update: unlike EM, it is not slowed by the many values that a player has barely met.
        spread = np.bincount(factors, squares * variances**2) + FEW_PLAYERS * START_VALUE_VARIANCE
        variances = (spread / (np.bincount(factors, curvature * variances) + FEW_PLAYERS))[factors]
    return means, variances


def _learned_loadings(population: Population, layout: Layout, traits: Array, pulls: Array, precisions: Array) -> Array:
    """Regresses the weights on the traits that other games see, with the declared loadings as the prior.

    It may resize or reverse a trait, and change a declared influence, but adds no influence of its own.
    """
    declared, covariance = population.reading, population.covariance
    columns, owners = np.nonzero(layout.influences)
    if len(columns) > _MOST_ENTRIES:
        columns, owners = columns[:0], owners[:0]
    entries = np.diag(np.diag(np.linalg.inv(covariance)) ** -0.5)[:, columns]
    changes = np.hstack([_SIZE_DOUBT * declared, _ENTRY_DOUBT * entries])
    owners = np.concatenate([np.arange(len(layout.traits)), owners])
    slopes, curvatures = _marginal(pulls, precisions, covariance)
    slopes -= np.matvec(curvatures, population.mean + traits @ declared.T)
    design = changes * traits[:, None, owners]
    normal = np.tensordot(design, curvatures @ design, ([0, 1], [0, 1])) + np.eye(len(owners))
    amounts = np.linalg.solve(normal, np.tensordot(slopes, design))
    return population.within_covariance(declared + (changes * amounts) @ np.eye(len(layout.traits))[owners])


def _written_loadings(population: Population, learned: Array, outvoted: Array) -> Array:
    """The learned loadings where they are stronger than the declared ones, and otherwise halfway between.

    Data gives only the product of two games' sizes. A large one shows that both are large, but a small one does not
    say which game is at fault. For the same reason only a majority may reverse a trait's meaning.
    """
    declared = population.writing
    gauge = np.linalg.solve(population.covariance, declared)
    agreement = (learned * gauge).sum(axis=0) / (declared * gauge).sum(axis=0)
    reversed_ = outvoted & (agreement < _CONTRARY)
    believed = learned * (reversed_ | (agreement > 0))
    halfway = (believed + np.where(reversed_, -declared, declared)) / 2
    return population.within_covariance(np.where(agreement > 1, learned, halfway))


def _outvoted(layout: Layout, sources: Sequence[Source]) -> Array:
    voters = [model for model, players, _ in sources if model.game.spec.share_traits and len(players) >= _WITNESSES]
    return np.array([sum(trait in model.layout.traits for model in voters) >= 2 for trait in layout.traits])
