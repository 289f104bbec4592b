"""A changed spec keeps what was learned."""

import numpy as np
import pytest

from playtell_core.models.default import Model, Saved
from tests.models.scenes import DUEL, Arena, duel_game, duels

FEATURES = DUEL["features"]
PATCHES = {
    "everything at once": {
        "actions": [{"name": "strike", "renamed_from": "attack"}, "defend", "flee", "parry"],
        "features": FEATURES | {"health": {"min": 0, "max": 200}, "mana": {"min": 0, "max": 9}},
    },
    "a much wider range": {"features": FEATURES | {"distance": {"min": -100, "max": 500}}},
    "a logarithmic scale": {"features": FEATURES | {"health": {"min": 0, "max": 100, "scale": "log"}}},
    "a new value and factor": {"features": FEATURES | {"weapon": ["axe", "sword", "bow"]}, "factors": {"cost": {}}},
    "a retired feature": {"features": {name: kind for name, kind in FEATURES.items() if name != "raining"}},
    "no templates": {"contexts": {}},
    "ten more features": {"features": FEATURES | {f"f{n}": {"min": 0, "max": 1} for n in range(10)}},
}
SWOLLEN = {"features": FEATURES | {f"f{n}": {"min": 0, "max": 1} for n in range(150)}}


@pytest.fixture(scope="module")
def trained():
    return Arena(duel_game()).train(duels(4000))


@pytest.mark.parametrize("patch", PATCHES)
def test_trained_players_are_predicted_as_well_on_the_old_decisions(trained, patch):
    rows, patched = duels(2000, seed=1), trained.under(duel_game(after=trained.game, **PATCHES[patch]))
    before = trained.accuracy(rows)
    before -= 0.01 * (patch == "a logarithmic scale")  # another scale redraws the players' bins
    assert patched.accuracy(rows) > before - 0.01 > 0.9
    assert patched.train(duels(250, seed=2)).accuracy(rows) > before - 0.015
    assert patched.model.observations(patched.states[0]) == 1063


def test_latest_decisions_are_recollected_after_a_patch(trained):
    patched = trained.under(duel_game(after=trained.game, **PATCHES["everything at once"]))
    before, after = trained.model.recollect(trained.states[0]), patched.model.recollect(patched.states[0])
    assert np.array_equal(after.features[-400:, :-1], before.features[-400:])
    assert np.isnan(after.features[:, -1]).all()
    assert np.array_equal(after.actions[-400:], before.actions[-400:])


def test_a_new_action_and_feature_are_learned(trained):
    patched = trained.under(duel_game(after=trained.game, **PATCHES["everything at once"]))
    rows = duels(2500, seed=3)
    for turn, row in enumerate(rows):
        row["features"]["mana"] = mana = hash((turn, 1)) % 10
        row["action"] = "parry" if mana > 6 else row["action"]
    assert patched.train(rows[:2000]).accuracy(rows[2000:]) > 0.9


@pytest.mark.parametrize("patch", [PATCHES["everything at once"], PATCHES["a retired feature"], SWOLLEN])
def test_examples_and_populations_of_any_age_are_understood(trained, patch):
    old, rows = trained.under(trained.game), duels(300, seed=4)
    new = trained.under(duel_game(after=trained.game, **patch))
    examples = [Saved(arena.learn(rows).examples, arena.game) for arena in (old, new)]
    for arena in (old, new):
        arena.trainer.learn(examples)
        assert arena.trainer.rows == 4600
    old.model, new.model = Model(old.game, new.population()), Model(new.game, old.population())
    assert min(old.accuracy(rows), new.accuracy(rows)) > 0.9
