"""One published version of a game's population model."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array, Arrays
from playtell_core.models.inputs import resized
from playtell_core.models.player.habits import GENERAL
from playtell_core.models.player.state import Stages
from playtell_core.models.population import blend
from playtell_core.models.population.network import Network, Shape
from playtell_core.models.population.trees import Trees
from playtell_core.models.population.weights import Prior, as_float16

_SETTLED = 1024  # examples


def priors(stages: Stages, before: Stages | None = None) -> dict[str, Prior]:
    """The shared weights: of the population's and the traits' parts, of the personal parts, and of FAMTILE's inputs."""
    spreads = np.where(stages.habits.names < GENERAL, 0.3, 0.1)  # the tables of one input each are many and alike
    widening = stages.inputs.widening(before.inputs) if before else 1.0  # shortens distances along an input
    return {
        "blend": blend.PRIOR,
        "mixing": Prior(stages.habits.names, stages.habits.start(), spreads, -2.0, 2.0),
        "relevance": Prior(stages.inputs.ids, stages.famtile.start(), 0.7, -5.0, 5.0, np.log(widening)),
    }


def maturity(rows: int) -> int:
    """From 0, in thousandths. It rises as the errors of a population with so many examples can be expected to fall."""
    return round(6000 * (16 ** (-1 / 3) - (16 + rows) ** (-1 / 3)))


def prefixed(prefix: str, arrays: Mapping[str, Array]) -> Arrays:
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under(prefix: str, arrays: Arrays) -> Arrays:
    """Copies, since stored arrays can be read-only, and kernels would be compiled again for those."""
    return {key.removeprefix(f"{prefix}."): np.array(arrays[key]) for key in arrays if key.startswith(f"{prefix}.")}


class Population(NamedTuple):
    network: Network
    trees: Trees
    weights: Arrays  # named as in `priors`
    action_counts: Array  # fading
    rows: int = 0  # examples that it has learned
    age: int = 0  # those since the game last changed

    @classmethod
    def blank(cls, stages: Stages) -> "Population":
        weights = {name: prior.start.astype(np.float32) for name, prior in priors(stages).items()}
        return cls(
            Network.blank(Shape(stages.game, stages.inputs)), Trees.blank(), weights, np.zeros(len(stages.game.actions))
        )

    @classmethod
    def read(cls, arrays: Arrays) -> "Population":
        network = Network(**{name: layer.astype(np.float32) for name, layer in under("network", arrays).items()})
        trees, weights = Trees(**under("trees", arrays)), under("weights", arrays)
        return cls(network, trees, weights, arrays["action_counts"], *arrays["progress"].tolist())

    @property
    def era(self) -> int:
        """Moves on while the population is relearning a game that has changed."""
        return 32 * (self.rows - self.age) + int(2 * np.log2(min(self.age, _SETTLED))) if self.age < self.rows else 0

    def arrays(self) -> Arrays:
        network = self.network._replace(table=as_float16(self.network.table))
        return {
            "progress": np.array([self.rows, self.age], np.int64),
            "action_counts": self.action_counts,
            **prefixed("network", network._asdict()),
            **prefixed("trees", self.trees._asdict()),
            **prefixed("weights", self.weights),
        }

    def reshaped(self, before: Stages, stages: Stages) -> "Population":
        """For another version of the game."""
        network = self.network.reshaped(Shape(before.game, before.inputs), Shape(stages.game, stages.inputs))
        earlier = priors(before)
        weights = {
            name: prior.carried(earlier[name], self.weights[name]) for name, prior in priors(stages, before).items()
        }
        counts = resized(self.action_counts, len(stages.game.actions))
        return self._replace(network=network, weights=weights, action_counts=counts)
