"""The Bayesian conditional logit, one decision at a time.

A player's evidence is a Gaussian likelihood `exp(h·w − w·J·w / 2)` on the weights themselves, in the factors' own
units, so it outlives any population. Each decision adds the term that matches the posterior's first two moments
(assumed-density filtering). Kernels work on scaled factors, and convert as they read and write.
"""

import math

import numpy as np

from playtell_core.kernels import Array, inner_kernel, kernel
from playtell_core.models.traits import categories, gaussian
from playtell_core.models.traits.layout import DECISIONS, HEAD, PRECISIONS, PULLS, SQUARES, SURPRISE, VARIED

AVERAGE, INFORMED, ALONE = range(3)  # beliefs: the population's, the player's, and theirs without other games

MOST_PRECISE = 1e5  # a scaled J past this was gathered in quite other units, or from a wild first value

_MEMORY = 0.998  # per decision
_CHANGED = 8.0  # nats lost to the population's belief, in one run, after which a player has changed style
_SLIP = 2.5  # one decision loses at most this many
_KEPT_AFTER_CHANGE = 0.02
_LARGEST = 1e15  # its square must fit a float32
_WILD = 100.0  # times a factor's usual variance
_FURTHEST = 30.0  # scaled deviations are clamped to this
_FAINT = 0.1  # other games' evidence counts half where it explains this share of how players differ
_MOST_EXPLAINED = 0.65  # of a variance, by one decision


@inner_kernel
def _read(evidence: Array, scales: Array, squares: Array, units: Array, seen: Array) -> bool:
    """Fills `units` with 1 / scale, and `seen` with the scaled J and, as its last row, h. False if they are unusable.

    Where the population has no scale, the player's own decisions give one. `squares` are the factors' variances in
    the decision at hand, and are cut down if wild.
    """
    size, usable = len(scales), True
    for i in range(size):
        varied, total = evidence[HEAD + VARIED * size + i], evidence[HEAD + SQUARES * size + i]
        if varied > 2 and squares[i] > _WILD * total / varied:
            squares[i] = _WILD * total / varied
        scale = scales[i] if scales[i] > 0 else 2 * math.sqrt((total + squares[i]) / (varied + (squares[i] > 0)))
        units[i] = 1 / scale if scale > 1 / _LARGEST else 0.0
        usable &= evidence[HEAD + (PRECISIONS + i) * size + i] * units[i] * units[i] < MOST_PRECISE
    for i in range(size):
        seen[size, i] = evidence[HEAD + PULLS * size + i] * units[i]
        for j in range(size):
            seen[i, j] = evidence[HEAD + (PRECISIONS + i) * size + j] * units[i] * units[j]
    return usable


@inner_kernel
def _deviate(factors: Array, x: Array, squares: Array) -> None:
    """Each option's factors less the decision's mean, which also stands in for an unknown one."""
    for i in range(len(squares)):
        total, known = 0.0, 0
        for option in range(len(factors)):
            value = x[option, i] = factors[option, i]
            if not math.isnan(value):
                x[option, i] = value if abs(value) < _LARGEST else math.copysign(_LARGEST, value)
                total, known = total + x[option, i], known + 1
        squares[i] = 0.0
        for option in range(len(factors)):
            x[option, i] = 0.0 if math.isnan(x[option, i]) else x[option, i] - total / known
            squares[i] += x[option, i] * x[option, i] / len(factors)


@inner_kernel
def _softmax(offsets: Array, utilities: Array, shares: Array) -> None:
    top, total = -np.inf, 0.0
    for option in range(len(offsets)):
        if offsets[option] + utilities[option] > top:
            top = offsets[option] + utilities[option]
    for option in range(len(offsets)):
        shares[option] = math.exp(offsets[option] + utilities[option] - top)
        total += shares[option]
    for option in range(len(offsets)):
        shares[option] /= total


@inner_kernel
def _scatter(x: Array, shares: Array, options: int, scatter: Array) -> None:
    """The covariance of the options' factors and, as the last row, their mean."""
    size = x.shape[1]
    for i in range(size + 1):
        for j in range(size):
            scatter[i, j] = 0.0
    for option in range(options):
        for i in range(size):
            share = shares[option] * x[option, i]
            scatter[size, i] += share
            for j in range(size):
                scatter[i, j] += share * x[option, j]
    for i in range(size):
        for j in range(size):
            scatter[i, j] -= scatter[size, i] * scatter[size, j]


@inner_kernel
def _chance(offsets: Array, utilities: Array, chosen: Array, shares: Array) -> float:
    """Of what was chosen. Leaves every option's in `shares`."""
    _softmax(offsets, utilities, shares)
    total = 0.0
    for option in range(len(chosen)):
        total += shares[option] * chosen[option]
    return total


@inner_kernel
def _absorb(
    evidence: Array, belief: Array, scatter: Array, picked: Array, softening: float, units: Array, after: Array
) -> None:
    """Adds one decision's term for the numbers, given the factors that were `picked`."""
    size = len(units)
    explained = gaussian.variance(belief, scatter) * softening * softening
    firmness = softening * softening / (1 - (explained if explained < _MOST_EXPLAINED else _MOST_EXPLAINED))
    for i in range(size):
        after[i] = belief[size, i]
        for j in range(size):
            after[i] += belief[i, j] * (picked[j] - scatter[size, j]) * softening
    for i in range(size):
        if units[i] > 0:
            pull = (picked[i] - scatter[size, i]) * softening
            for j in range(size):
                if units[j] > 0:
                    pull += firmness * scatter[i, j] * after[j]
                    evidence[HEAD + (PRECISIONS + i) * size + j] += firmness * scatter[i, j] / (units[i] * units[j])
            evidence[HEAD + PULLS * size + i] += pull / units[i]


@inner_kernel
def _age(evidence: Array, squares: Array, lost: float) -> None:
    """Counts a decision and forgets a little, or nearly all once the population predicts the player better."""
    size = len(squares)
    surprise = evidence[SURPRISE] + (lost if lost < _SLIP else _SLIP)
    evidence[SURPRISE] = surprise if 0 < surprise < _CHANGED else 0.0
    evidence[DECISIONS] += 1
    for i in range(size):
        if squares[i] > 0:
            varied, total = HEAD + VARIED * size + i, HEAD + SQUARES * size + i
            evidence[varied], evidence[total] = evidence[varied] * _MEMORY + 1, evidence[total] * _MEMORY + squares[i]
    terms = evidence[HEAD + PULLS * size :]
    kept = np.float32(_MEMORY if surprise < _CHANGED else _KEPT_AFTER_CHANGE)
    for place in range(len(terms)):
        terms[place] *= kept


@kernel
def play(
    table: Array,
    at: int,
    inherited_at: int,
    slots: Array,
    starts: Array,
    factors: Array,
    all_places: Array,
    all_offsets: Array,
    all_situational: Array,
    all_chosen: Array,
    scales: Array,
    average: Array,
    loadings: Array,
    average_values: Array,
    all_utilities: Array,
) -> None:
    """Fills `all_utilities[belief, option]`, and learns each row after predicting it unless `all_chosen` is empty.

    Evidence is taken in against the situational offsets, and as if no other game existed, so it is this game's alone.
    """
    (size, traits), count = loadings.shape, average_values.shape[1]
    numbers_end, most = HEAD + size * (PRECISIONS + size), 0
    for row in range(len(slots)):
        if starts[row + 1] - starts[row] > most:
            most = starts[row + 1] - starts[row]
    x, per_option, per_column = np.empty((most, size)), np.empty((5, most)), np.empty((4, size))
    matrices, system = np.empty((3, size + 1, size)), np.empty((size + traits, 2 * size + traits + 1))
    shares, taken, values = per_option[3], per_option[4], np.empty((4, count))
    squares, units, picked, after = per_column[0], per_column[1], per_column[2], per_column[3]
    belief, seen, scatter = matrices[0], matrices[1], matrices[2]

    for row in range(len(slots)):
        first, last, slot = starts[row], starts[row + 1], slots[row]
        evidence, inherited = table[slot, at : at + numbers_end + 2 * count], table[slot, inherited_at:]
        offsets, places, options = all_offsets[first:last], all_places[first:last], last - first
        _deviate(factors[first:last], x, squares)
        usable = _read(evidence, scales, squares, units, seen)
        for option in range(options):
            taken[option] = 0.0
            for i in range(size):
                scaled = x[option, i] * units[i]
                x[option, i] = scaled if abs(scaled) < _FURTHEST else math.copysign(_FURTHEST, scaled)
        _softmax(offsets, taken, shares)
        _scatter(x, shares, options, scatter)
        differing, brings, softening, told = 1.0 + 1e-9, False, 1.0, 0.0
        for option in range(options):
            differing -= shares[option] * shares[option]
        for t in range(traits):
            brings |= inherited[t * traits + t] > 0

        for kind in range(3):
            # With nothing inherited, the last belief is the one before it.
            if kind != ALONE or brings:
                for i in range(size + 1):
                    for j in range(size):
                        belief[i, j] = average[i, j]
                if kind == INFORMED and brings:
                    gaussian.inherit(belief, inherited, loadings, system)
                    told = 1 - gaussian.variance(belief, scatter) / (gaussian.variance(average, scatter) + 1e-12)
                if kind != AVERAGE and usable and evidence[DECISIONS] > 0:
                    gaussian.condition(belief, seen, system)
            categories.meet(places, shares, average_values, evidence[numbers_end:], 1.0 * (kind != AVERAGE), values)
            doubt = gaussian.variance(belief, scatter) + categories.weigh(
                belief, x, places, values, shares, per_option[kind]
            )
            # MacKay's softening, by the mean variance of the difference between two options.
            softening = 1 / math.sqrt(1 + math.pi / 4 * doubt / differing)
            for option in range(options):
                per_option[kind, option] *= softening
                all_utilities[kind, first + option] = per_option[kind, option]
        # A faint link between games is mostly error in the loadings, so it would add more noise than knowledge.
        distrust = _FAINT * _FAINT / (_FAINT * _FAINT + told * told)
        for option in range(options):
            all_utilities[INFORMED, first + option] += distrust * (
                per_option[ALONE, option] - per_option[INFORMED, option]
            )

        if not len(all_chosen) or differing < 1e-8:
            continue
        chosen, offsets = all_chosen[first:last], all_situational[first:last]
        expected = _chance(offsets, per_option[AVERAGE], chosen, shares)
        likelihood = _chance(offsets, per_option[ALONE], chosen, shares)
        if not usable:
            for place in range(HEAD, numbers_end):
                evidence[place] = 0.0
        if likelihood > 0:
            # Where the game named only the action, its options act as one, with their mean factors.
            for option in range(options):
                taken[option] = shares[option] * chosen[option] / likelihood
            for i in range(size):
                picked[i] = 0.0
                for option in range(options):
                    picked[i] += taken[option] * x[option, i]
                for option in range(options):
                    if chosen[option]:
                        x[option, i] = picked[i]
            _scatter(x, shares, options, scatter)
            _absorb(evidence, belief, scatter, picked, softening, units, after)
            categories.meet(places, shares, average_values, evidence[numbers_end:], 1.0, values)
            categories.absorb(evidence[numbers_end:], places, values, taken, softening)
            _age(evidence, squares, math.log(expected / likelihood))


@kernel
def pool(table: Array, at: int, slots: Array, evidence: Array, scales: Array, residual: Array, loadings: Array) -> None:
    """Adds what each row of `evidence` says about the traits to its slot: a precision, then a pull.

    `residual` is the belief about the weights of a player whose traits are all 0.
    """
    size, traits = loadings.shape
    units, none = np.empty(size), np.empty(size)
    seen, system = np.empty((size + 1, size)), np.empty((size, size + traits + 1))
    for i in range(size):
        none[i] = 0.0
    for player in range(len(slots)):
        if evidence[player, DECISIONS] <= 0 or not _read(evidence[player], scales, none, units, seen):
            continue
        for i in range(size):
            system[i, size + traits] = seen[size, i]
            for j in range(size):
                system[i, size + traits] -= seen[i, j] * residual[size, j]
                system[i, j] = 1.0 if i == j else 0.0
                for k in range(size):
                    system[i, j] += seen[i, k] * residual[j, k]
            for t in range(traits):
                system[i, size + t] = 0.0
                for k in range(size):
                    system[i, size + t] += seen[i, k] * loadings[k, t]
        gaussian.solve(system, size, size + traits + 1)
        for s in range(traits + 1):
            for t in range(traits):
                total = 0.0
                for i in range(size):
                    total += loadings[i, t] * system[i, size + s]
                table[slots[player], at + s * traits + t] += total
