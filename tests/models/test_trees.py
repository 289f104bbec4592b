"""The served form of the trees against LightGBM's own predictions."""

import lightgbm
import numpy as np
import pytest

from playtell_core.models.inputs import Inputs
from playtell_core.models.player.history import Situations
from playtell_core.models.population import blend, boosting
from playtell_core.models.population.examples import Examples
from playtell_core.models.population.network import Network, Shape
from tests.models.scenes import Arena, duel_game, duels


def test_the_masks_give_what_lightgbm_would(monkeypatch):
    game, rows = duel_game(), duels(1500, noise=0.2)
    for row in rows[::7]:
        row["features"] |= {"health": None, "weapon": None}
    arena, inputs, train, fitted = Arena(game), Inputs(game), lightgbm.train, []

    def kept(settings, data, *arguments, **options):
        binned = data.data
        fitted.append((booster := train(settings, data, *arguments, **options)).predict(binned, raw_score=True))
        return booster

    monkeypatch.setattr(lightgbm, "train", kept)
    taught = arena.learn(rows).examples
    examples = Examples(*(taught[name] for name in Examples._fields))
    trees, shape = boosting.fit(inputs, examples), Shape(game, inputs)
    served = blend.Blend(
        Network.blank(shape), shape, trees.served(inputs.ids, 4), np.ones(blend.PARTS, np.float32), False
    )
    situations = Situations(examples.values, None, None, examples.tendencies, None, np.zeros(len(rows), bool), None)
    parts, _ = served.consult(situations, arena.arguments(rows)[2])
    expected = fitted[0][:, trees.groups[1:]] + trees.priors[1:]
    assert parts[blend.TREES].reshape(-1, 4)[:, :3] == pytest.approx(expected, abs=1e-4)
