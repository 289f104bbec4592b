"""The weights of category factors' values. Each has a belief of its own, apart from the numbers' joint one."""

from playtell_core.kernels import Array, inner_kernel

_MEAN, _VARIANCE, _OFFERED, _TAKEN = range(4)  # of a category value


@inner_kernel
def weigh(belief: Array, x: Array, places: Array, values: Array, shares: Array, utilities: Array) -> float:
    """Fills `utilities` from the belief's means. Returns how much the doubt about category values spreads them."""
    doubt = 0.0
    for option in range(len(places)):
        utility = 0.0
        for i in range(x.shape[1]):
            utility += belief[x.shape[1], i] * x[option, i]
        for place in places[option]:
            if place >= 0:
                utility += values[_MEAN, place]
                doubt += values[_VARIANCE, place] * shares[option] * abs(1 - values[_OFFERED, place])
        utilities[option] = utility
    return doubt


@inner_kernel
def meet(places: Array, shares: Array, prior: Array, seen: Array, weight: float, values: Array) -> None:
    """For the values on offer: their share of the options, and the belief about them after `weight` times `seen`."""
    count = values.shape[1]
    for option in range(len(places)):
        for place in places[option]:
            if place >= 0:
                variance = 1 / (1 / prior[_VARIANCE, place] + weight * seen[count + place])
                values[_MEAN, place] = variance * (prior[_MEAN, place] / prior[_VARIANCE, place] + weight * seen[place])
                values[_VARIANCE, place], values[_OFFERED, place], values[_TAKEN, place] = variance, 0.0, 0.0
    for option in range(len(places)):
        for place in places[option]:
            if place >= 0:
                values[_OFFERED, place] += shares[option]


@inner_kernel
def absorb(seen: Array, places: Array, values: Array, taken: Array, softening: float) -> None:
    """Adds one decision's term for each category value on offer."""
    for option in range(len(places)):
        for place in places[option]:
            if place >= 0:
                values[_TAKEN, place] += taken[option]
    for option in range(len(places)):
        for place in places[option]:
            if place >= 0:
                offered = values[_OFFERED, place]
                slope = (values[_TAKEN, place] - offered) * softening
                curvature = offered * abs(1 - offered) * softening * softening
                seen[place] += slope + curvature * (values[_MEAN, place] + values[_VARIANCE, place] * slope)
                seen[values.shape[1] + place] += curvature
                values[_OFFERED, place] = values[_TAKEN, place] = 0.0
