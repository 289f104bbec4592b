"""Gaussian beliefs about a few weights. A belief is a covariance with the mean as its last row."""

from playtell_core.kernels import Array, inner_kernel


@inner_kernel
def solve(system: Array, size: int, width: int) -> None:
    """Gauss-Jordan in place: the columns from `size` up to `width` become the solutions."""
    for step in range(size):
        best = step
        for row in range(step + 1, size):
            if abs(system[row, step]) > abs(system[best, step]):
                best = row
        inverse = 1.0 / system[best, step]
        for column in range(step, width):
            system[best, column], system[step, column] = system[step, column], system[best, column] * inverse
        for row in range(size):
            if row != step:
                times = system[row, step]
                for column in range(step, width):
                    system[row, column] -= times * system[step, column]


@inner_kernel
def condition(belief: Array, seen: Array, system: Array) -> None:
    """Turns a prior into the posterior."""
    size = belief.shape[1]
    for i in range(size):
        system[i, 2 * size] = belief[size, i]
        for j in range(size):
            product = 1.0 if i == j else 0.0
            for k in range(size):
                product += belief[i, k] * seen[j, k]
            system[i, j], system[i, size + j] = product, belief[i, j]
            system[i, 2 * size] += belief[i, j] * seen[size, j]
    solve(system, size, 2 * size + 1)
    for i in range(size + 1):
        for j in range(size):
            belief[i, j] = system[j, size + i]


@inner_kernel
def inherit(belief: Array, inherited: Array, loadings: Array, system: Array) -> None:
    """Narrows the population's belief by other games' evidence on the traits: a precision, then a pull."""
    size, traits = loadings.shape
    for s in range(traits):
        for t in range(traits):
            system[s, t] = inherited[s * traits + t] + (1.0 if s == t else 0.0)
        for i in range(size):
            system[s, traits + i] = loadings[i, s]
    solve(system, traits, traits + size)
    for i in range(size):
        for t in range(traits):
            belief[size, i] += inherited[traits * traits + t] * system[t, traits + i]
            for j in range(size):
                belief[i, j] += loadings[j, t] * (system[t, traits + i] - loadings[i, t])


@inner_kernel
def variance(belief: Array, scatter: Array) -> float:
    """How much the doubt about the weights spreads the options' utilities."""
    total = 0.0
    for i in range(belief.shape[1]):
        for j in range(belief.shape[1]):
            total += belief[i, j] * scatter[i, j]
    return total if total > 0 else 0.0
