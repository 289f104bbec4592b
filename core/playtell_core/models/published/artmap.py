"""Fuzzy ARTMAP with fast learning and match tracking (Carpenter, Grossberg, Markuzon, Reynolds and Rosen 1992).

ARTb has one category for each label, so an array of labels stands for it and for the map field.
"""

from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array, inner_kernel, kernel

ALPHA = 0.001
EPSILON = 0.00001
NONE = -1
_ANY_LABEL = np.empty((0, 0), np.bool_)
_ROUNDING = 1e-9
_BLOCK = 32  # categories are scored in whole blocks, since a remainder is not vectorised
_OUT = np.float32(np.inf)
_OUT_BITS = _OUT.view(np.int32)


class _Categories(NamedTuple):
    weights: Array  # float32[inputs, capacity]: a column each, so that one instruction scores several
    sizes: Array  # float64[capacity], |w|
    reciprocals: Array  # float32[capacity], 1 / (α + |w|); infinite where there is no category yet
    labels: Array  # int32[capacity]


class FuzzyArtmap:
    """Patterns are float32[rows, fields] from 0 to 1. NaN is unknown, and fits any category.

    >>> network = FuzzyArtmap(fields=1)
    >>> network.fit(np.float32([[0.1], [0.9], [0.2]]), np.int32([7, 3, 7])).tolist()
    [0, 1, 0]
    >>> network.predict(np.float32([[0.3], [0.8]])).tolist()
    [7, 3]
    """

    def __init__(self, fields: int, vigilance: float = 0.0) -> None:
        self.vigilance = float(vigilance)  # the baseline, for learning; predicting has none
        self.count = 0
        self._fields = fields
        self._categories = self._room_for(0)

    @property
    def weights(self) -> Array:
        """float32[categories, 2 × fields]: each box's lower corner, then the complement of its upper one."""
        return self._categories.weights[: 2 * self._fields, : self.count].T

    def fit(self, patterns: Array, labels: Array) -> Array:
        """Learns the rows in order, and returns the category that each joined."""
        return self._learn(patterns, labels, _ANY_LABEL)[0]

    def predict_and_fit(self, patterns: Array, labels: Array, allowed: Array) -> Array:
        """Learns the rows in order, and returns the label predicted for each just before."""
        return self._learn(patterns, labels, allowed)[1]

    def predict(self, patterns: Array, allowed: Array = _ANY_LABEL) -> Array:
        """Each row's label among those `allowed` (bool[rows, labels]), or NONE if no category has one."""
        return _predict(self._categories, self.count, self._checked(patterns), allowed)

    def _learn(self, patterns: Array, labels: Array, allowed: Array) -> tuple[Array, Array]:
        if len(labels) != len(patterns):
            raise ValueError(f"expected {len(patterns)} labels, got {len(labels)}")
        if self.count + len(labels) > len(self._categories.labels):
            known, self._categories = self._categories, self._room_for(2 * self.count + len(labels))
            for old, new in zip(known, self._categories, strict=True):
                new[..., : self.count] = old[..., : self.count]
        self.count, joined, predicted = _learn(
            self._categories, self.count, self._checked(patterns), labels.astype(np.int32), allowed, self.vigilance
        )
        return joined, predicted

    def _room_for(self, capacity: int) -> _Categories:
        inputs = 2 * (self._fields + self._fields % 2)  # `_score` takes four at a time
        capacity = (-(-capacity // _BLOCK) | 1) * _BLOCK  # an odd number of blocks, or rows collide in the cache
        return _Categories(
            _aligned_zeros(inputs * capacity).reshape(inputs, capacity),
            np.zeros(capacity),
            np.full(capacity, _OUT),
            np.zeros(capacity, np.int32),
        )

    def _checked(self, patterns: Array) -> Array:
        if patterns.shape[1:] != (self._fields,):
            raise ValueError(f"expected rows of {self._fields} fields, got the shape {patterns.shape}")
        return np.ascontiguousarray(patterns, np.float32)


def _aligned_zeros(length: int) -> Array:
    """float32s that start on a cache line, so that no vector load straddles two."""
    memory = np.zeros(length + 16, np.float32)
    return memory[-memory.ctypes.data % 64 // 4 :][:length]


@inner_kernel
def _score(categories: _Categories, count: int, pattern: Array, coded: Array, lost: Array, misfits: Array) -> None:
    """Complement-codes the pattern, and gives each category `lost` = |w| − |I∧w| and its misfit, 1 − choice.

    Both are small for every contender, so float32 can rank them where it could not rank choices near 1.
    """
    for field in range(len(pattern)):
        known = not np.isnan(pattern[field])
        coded[field] = pattern[field] if known else 1
        coded[len(pattern) + field] = 1 - pattern[field] if known else 1
    w, zero, end = categories.weights, np.float32(0), count + -count % _BLOCK
    for j in range(end):
        lost[j] = 0
    for at in range(0, len(coded), 4):
        a, b, c, d = coded[at], coded[at + 1], coded[at + 2], coded[at + 3]
        for j in range(end):
            first = max(zero, w[at, j] - a) + max(zero, w[at + 1, j] - b)
            lost[j] += first + max(zero, w[at + 2, j] - c) + max(zero, w[at + 3, j] - d)
    for j in range(end):
        misfits[j] = (np.float32(ALPHA) + lost[j]) * categories.reciprocals[j]


@inner_kernel
def _best(misfits: Array, count: int) -> int:
    """The oldest category of least misfit, or NONE if all are out. Positive floats sort as their bits do."""
    bits, end = misfits.view(np.int32), count + -count % _BLOCK
    least, best = _OUT_BITS, np.int32(end)
    for j in range(end):
        least = min(least, bits[j])
    for j in range(end):
        best = min(best, np.int32(j) if bits[j] == least else np.int32(end))
    return NONE if least == _OUT_BITS else int(best)


@inner_kernel
def _likeliest_label(labels: Array, count: int, misfits: Array, allowed: Array, row: int) -> int:
    best = _best(misfits, count)
    if best != NONE and len(allowed) and not allowed[row, labels[best]]:
        best = NONE
        for j in range(count):
            if allowed[row, labels[j]] and (best == NONE or misfits[j] < misfits[best]):
                best = j
    return NONE if best == NONE else labels[best]


@inner_kernel
def _resonating(
    categories: _Categories, count: int, lost: Array, misfits: Array, label: int, fields: int, vigilance: float
) -> int:
    """The best category that passes vigilance. One with the wrong label raises vigilance just past its own match."""
    sizes, least = categories.sizes, vigilance * fields - _ROUNDING
    while True:
        for j in range(count + -count % _BLOCK):
            misfits[j] = misfits[j] if sizes[j] - lost[j] >= least else _OUT
        winner = _best(misfits, count)
        if winner == NONE or categories.labels[winner] == label:
            return winner
        least = sizes[winner] - lost[winner] + EPSILON * max(fields, 1)


@kernel
def _learn(
    categories: _Categories, count: int, patterns: Array, labels: Array, allowed: Array, vigilance: float
) -> tuple[int, Array, Array]:
    weights, (rows, fields) = categories.weights, patterns.shape
    coded, lost, misfits = _scratch(categories)
    joined, predicted = np.empty(rows, np.int32), np.empty(len(allowed), np.int32)
    for row in range(rows):
        _score(categories, count, patterns[row], coded, lost, misfits)
        if len(allowed):
            predicted[row] = _likeliest_label(categories.labels, count, misfits, allowed, row)
        winner = _resonating(categories, count, lost, misfits, labels[row], fields, vigilance)
        fresh, size = winner == NONE, 0.0
        if fresh:
            winner, count = count, count + 1
        for at in range(len(coded)):
            weights[at, winner] = coded[at] if fresh else min(weights[at, winner], coded[at])
            size += weights[at, winner]
        categories.sizes[winner], categories.reciprocals[winner] = size, 1 / (ALPHA + size)
        categories.labels[winner], joined[row] = labels[row], winner
    return count, joined, predicted


@kernel
def _predict(categories: _Categories, count: int, patterns: Array, allowed: Array) -> Array:
    coded, lost, misfits = _scratch(categories)
    predicted = np.empty(len(patterns), np.int32)
    for row in range(len(patterns)):
        _score(categories, count, patterns[row], coded, lost, misfits)
        predicted[row] = _likeliest_label(categories.labels, count, misfits, allowed, row)
    return predicted


@inner_kernel
def _scratch(categories: _Categories) -> tuple[Array, Array, Array]:
    inputs, capacity = categories.weights.shape
    return np.zeros(inputs, np.float32), np.empty(capacity, np.float32), np.empty(capacity, np.float32)
