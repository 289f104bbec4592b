"""Runs the network and the trees over a batch, and blends them with the traits."""

import numpy as np

from playtell_core.kernels import Array, kernel
from playtell_core.models.memory import bare, scratch
from playtell_core.models.odds import softmax
from playtell_core.models.player.history import Situations
from playtell_core.models.population.network import NARROW, WIDE, Network, Shape, forward, odds_of, select
from playtell_core.models.population.trees import Forest, consult
from playtell_core.models.population.weights import Prior
from playtell_core.spec.decisions import Decisions
from playtell_core.spec.game import OTHER_ID

# The parts of an option's log-odds. TREES is how they differ from the network. CROWD is the logarithm of the number of
# options that share the action: a weight of -1 would make that number no evidence. The last three are the traits'.
NETWORK, TREES, CROWD, AVERAGE, OWN, TRANSFER = range(6)
PARTS = 6
PRIOR = Prior(
    names=np.arange(PARTS),
    start=np.array([0.9, 0.4, 0.0, 1.0, 1.0, 1.0]),
    spread=np.array([0.2, 0.3, 0.5, 0.2, 0.2, 0.3]),
    low=np.array([0.0, 0.0, -1.0, 0.0, 0.0, 0.0]),
    high=np.array([2.0, 2.0, 1.0, 2.0, 2.0, 1.5]),
)
UNLISTED = np.float32(-5)  # added for an `other` that the game did not offer


class Blend:
    def __init__(self, network: Network, shape: Shape, forest: Forest, weights: Array, knows_other: bool) -> None:
        self._plan, self._weights = (network, shape.places, shape.scales, forest, weights, knows_other), weights

    def consult(self, situations: Situations, decisions: Decisions) -> tuple[Array, Array]:
        """float32[PARTS, options], with zeros for the traits' parts, and the options' log-odds so far."""
        options = len(decisions.option_actions)
        parts, odds = np.zeros((PARTS, options), np.float32), np.empty(options, np.float32)
        seen = situations.values, situations.tendencies, situations.took_other
        _consult(*self._plan, *seen, decisions.starts, decisions.option_actions, decisions.listed, parts, odds)
        return parts, odds

    def weighed(self, parts: Array, first: int, last: int) -> Array:
        """The sum of the parts from `first` to `last`, by their weights."""
        return np.add.reduce(parts[first : last + 1] * self._weights[first : last + 1, None])


def probabilities(odds: Array, starts: Array) -> Array:
    result = np.empty(len(odds), np.float32)
    _probabilities(odds, starts, result)
    return result


@bare
@kernel
def _consult(
    network: Network,
    places: Array,
    scales: Array,
    forest: Forest,
    weights: Array,
    other_is_known: bool,
    values: Array,
    tendencies: Array,
    took_other: Array,
    starts: Array,
    option_actions: Array,
    listed: Array,
    parts: Array,
    odds: Array,
) -> None:
    kinds, most = len(network.output), len(network.table) + 4
    rows, shares = scratch(most, np.uint32), scratch(most, np.float32)
    wide, narrow = scratch(WIDE, np.float32), scratch(NARROW, np.float32)
    alive, sums = scratch(forest.masks.shape[2], np.uint16), scratch(len(forest.leaves), np.float32)
    offered, copies = scratch(kinds, np.uint8), scratch(kinds, np.int32)
    for row in range(len(values)):
        for action in range(kinds):
            offered[action], copies[action] = False, 0
        for option in range(starts[row], starts[row + 1]):
            offered[option_actions[option]] = True
            copies[option_actions[option]] += 1
        selected = select(places, scales, network.knots, values[row], tendencies[row], offered, rows, shares)
        forward(network, rows, shares, selected, wide, narrow)
        consult(forest, values[row], alive, sums)
        for option in range(starts[row], starts[row + 1]):
            action = int(option_actions[option])
            learned, group = odds_of(network, narrow, action), forest.groups[action]
            parts[NETWORK, option] = learned
            parts[TREES, option] = (
                forest.priors[action] + (sums[group] if group >= 0 else 0) - learned if len(sums) else 0
            )
            parts[CROWD, option] = np.log(np.float32(copies[action])) if copies[action] > 1 else 0
            odds[option] = 0
            for part in range(AVERAGE):
                odds[option] += weights[part] * parts[part, option]
            if action == OTHER_ID and not listed[row]:
                odds[option] += UNLISTED if other_is_known or took_other[row] else -np.inf


@bare
@kernel
def _probabilities(odds: Array, starts: Array, result: Array) -> None:
    for row in range(len(starts) - 1):
        softmax(odds[starts[row] : starts[row + 1]], result[starts[row] : starts[row + 1]])
