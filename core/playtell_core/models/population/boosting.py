"""Fits the boosted trees with LightGBM, and reads them into the form that is served."""

import re
from collections.abc import Iterator

import numpy as np

from playtell_core.kernels import Array
from playtell_core.models.inputs import Inputs
from playtell_core.models.population.examples import Examples
from playtell_core.models.population.trees import BINS, LEAVES, Trees

_MOST_TREES, _MOST_ROUNDS, _MOST_GROUPS, _FEWEST_TAKEN = 256, 80, 8, 5
_REACH = 13  # the learning rate times the rounds
_RULED_OUT = -30.0
_CATEGORICAL, _DEFAULT_LEFT, _KNOWS_NAN = 1, 2, 8  # bits of a node's `decision_type`
_LISTS = re.compile(r"^(split_feature|threshold|decision_type|\w+_child|leaf_value|cat_\w+)=(.*)", re.MULTILINE)
_SETTINGS = {
    "objective": "multiclass",
    "num_leaves": LEAVES,
    "min_data_in_leaf": 10,
    "lambda_l2": 5,
    "feature_fraction": 0.5,
    "max_bin": BINS + 1,
    "min_data_in_bin": 1,
    "min_data_per_group": 10,
    "max_cat_to_onehot": 8,
    "force_col_wise": True,
    "deterministic": True,
    "num_threads": 1,
    "verbose": -1,
}


def fit(inputs: Inputs, examples: Examples) -> Trees:
    import lightgbm

    counts = np.bincount(examples.actions, minlength=examples.offsets.shape[1])
    groups, priors = _grouped(counts), np.log((counts + 0.5) / (counts + 0.5).sum())
    if (classes := int(groups.max()) + 1) < 2:
        return Trees.blank()
    kept = groups[examples.actions] >= 0
    odds = examples.offsets[kept] + priors
    odds = np.exp(odds - odds.max(axis=1, keepdims=True))
    starts = np.stack([odds[:, groups == group].sum(axis=1) for group in range(classes)], axis=1)
    edges, binned, middles = _binned(inputs, examples.values[kept])

    most = min(_MOST_ROUNDS, _MOST_TREES // classes)
    rounds, settings = (
        min(most, 10 + len(binned) // 20),
        _SETTINGS | {"num_class": classes, "learning_rate": _REACH / most},
    )
    data = lightgbm.Dataset(
        binned,
        groups[examples.actions[kept]],
        init_score=np.log(starts + np.exp(_RULED_OUT)),
        categorical_feature=np.flatnonzero(~inputs.numeric).tolist(),
    )
    grown = lightgbm.train(settings, data, rounds, keep_training_booster=True).model_to_string()

    leaves, found = np.zeros((classes, rounds, LEAVES), np.float32), list[tuple[int, int, int, int]]()
    for index, tree in enumerate(_trees(grown)):
        round_, group = divmod(index, classes)
        root = 0 if tree["left_child"] else ~0
        _read(tree, root, group * rounds + round_, 0, middles, leaves[group, round_], found)
    splits = np.array([split[:3] for split in found], np.uint16).reshape(-1, 3)
    used, splits[:, 1] = np.unique(splits[:, 1], return_inverse=True)
    rights = np.array([split[3] for split in found], np.uint64)
    return Trees(inputs.ids[used], edges[used], splits, rights, leaves, groups, priors.astype(np.float32))


def _grouped(counts: Array) -> Array:
    ranks = np.argsort(np.argsort(-counts, kind="stable"))
    common = np.count_nonzero(counts >= _FEWEST_TAKEN)
    return np.minimum(ranks, _MOST_GROUPS - 1) if common > _MOST_GROUPS else np.where(ranks < common, ranks, -1)


def _binned(inputs: Inputs, values: Array) -> tuple[Array, Array, list[int]]:
    """The bins' edges, the values' bins, and each input's median bin."""
    edges, binned = np.full((len(inputs), BINS), np.inf, np.float32), np.full(values.shape, np.nan, np.float32)
    middles = []
    for position, column in enumerate(values.T):
        known = ~np.isnan(column)
        ordered, cuts = np.sort(column[known]), np.arange(BINS - 2) + 0.5
        if inputs.numeric[position]:
            distinct = np.unique(ordered)
            above = np.arange(1, len(distinct))
            if len(distinct) >= BINS:
                above = np.searchsorted(distinct, ordered[np.arange(1, BINS - 1) * len(ordered) // (BINS - 1)])
                above = np.unique(above.clip(min=1))
            cuts = distinct[above - 1] / 2 + distinct[above] / 2
        edges[position, : len(cuts)] = cuts
        binned[known, position] = np.searchsorted(edges[position], column[known])
        middles.append(int(np.searchsorted(edges[position], ordered[len(ordered) // 2])) if len(ordered) else 0)
    return edges, binned, middles


def _trees(model: str) -> Iterator[dict[str, list[str]]]:
    """Each tree's lists, by node or by leaf. LightGBM writes this text several times faster than its JSON."""
    for tree in model.partition("end of trees")[0].split("\nTree=")[1:]:
        yield {name: values.split() for name, values in _LISTS.findall(tree)}


def _read(
    tree: dict[str, list[str]],
    node: int,
    number: int,
    first: int,
    middles: list[int],
    leaves: Array,
    splits: list[tuple[int, int, int, int]],
) -> int:
    """Numbers the leaves under a node from `first`, left to right, and returns the next free number."""
    if node < 0:
        leaves[first] = float(tree["leaf_value"][~node])
        return first + 1
    middle = _read(tree, int(tree["left_child"][node]), number, first, middles, leaves, splits)
    position, kind = int(tree["split_feature"][node]), int(tree["decision_type"][node])
    threshold = int(min(float(tree["threshold"][node]), BINS - 2))
    if kind & _CATEGORICAL:
        start, end = map(int, tree["cat_boundaries"][threshold : threshold + 2])
        lefts = sum(int(word) << 32 * nth for nth, word in enumerate(tree["cat_threshold"][start:end]))
    else:
        lefts = (2 << threshold) - 1
        # An input that was never unknown in training is taken to be typical.
        unknown_goes_left = bool(kind & _DEFAULT_LEFT) if kind & _KNOWS_NAN else lefts >> middles[position] & 1
        lefts |= unknown_goes_left << BINS - 1
    splits.append((number, position, 0xFFFF ^ (1 << middle) - (1 << first), lefts ^ (1 << BINS) - 1))
    return _read(tree, int(tree["right_child"][node]), number, middle, middles, leaves, splits)
