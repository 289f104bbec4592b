"""What the default model promises, whatever it has learned."""

import random

import lz4.block
import numpy as np
import pytest

from playtell_core.models import quality
from playtell_core.models.default import Saved
from playtell_core.models.halves import learn_in_halves
from playtell_core.models.offline import Evaluation, Part
from playtell_core.spec.decisions import NO_CONTEXT
from tests.encoding import batch_of, game_of
from tests.models.scenes import DUEL, Arena, asked, duel_game, duels, evaluated


@pytest.fixture(scope="module")
def trained():
    return Arena(duel_game(factors={"cost": {"traits": {"greed": -1}}})).train(duels(1500, noise=0.1))


@pytest.fixture
def arena(trained):
    return trained.under(trained.game)


def with_options(rows, seed=0):
    draw = random.Random(seed)
    actions = ["attack", "attack", "attack", "defend", "flee"]
    return [
        row
        | {"options": [{"action": a, "id": str(n), "factors": {"cost": draw.random()}} for n, a in enumerate(actions)]}
        for row in rows
    ]


def test_no_prediction_depends_on_its_own_action_or_a_later_one():
    game, rows = duel_game(), duels(700, noise=0.2)
    _, before, _ = evaluated(game, rows)
    for first in (0, 15, 16, 451):
        other = {"attack": "flee", "flee": "defend", "defend": "attack"}
        _, after, _ = evaluated(game, rows[:first] + [row | {"action": other[row["action"]]} for row in rows[first:]])
        options = 4 * (first + 1)
        assert np.array_equal(before[:options], after[:options])
        assert not np.allclose(before[options:], after[options:], atol=0.01)


def test_evaluation_does_not_depend_on_the_size_of_chunks():
    game, rows = duel_game(), duels(500, noise=0.2)
    assert np.array_equal(evaluated(game, rows)[1], evaluated(game, rows, chunk=37)[1])


@pytest.mark.parametrize("age", [1500, 60_000])
def test_two_cores_learn_the_same_as_one(trained, age):
    population = Saved(trained.trainer.population() | {"progress": np.array([age, age])}, trained.game)
    one, two = Arena(trained.game, population), Arena(trained.game, population)
    rows = with_options(duels(600, players=7, noise=0.2))
    whole, merged = one.learn(rows), learn_in_halves(two.model, *two.arguments(rows))
    assert np.array_equal(one.states, two.states)
    np.testing.assert_equal(merged._replace(quality=None), whole._replace(quality=None))
    assert merged.quality == pytest.approx(whole.quality)


def test_games_that_share_traits_are_evaluated_as_if_row_by_row():
    games = [duel_game(game=name, factors={"cost": {"traits": {"greed": -1}}}) for name in ("one", "two")]
    rows, draw = with_options(duels(150, players=16)), random.Random(0)
    owners = np.array([draw.random() < 0.3 for _ in rows])

    def played(chunk, transfer=True):
        evaluation, shares = Evaluation(games, transfer=transfer), np.empty((len(rows), 5))
        for places in np.split(np.arange(len(rows)), len(rows) // chunk):
            mine = [(game, places[owners[places] == index]) for index, game in enumerate(games)]
            parts = [Part(game.name, batch_of(game, [rows[row] for row in at]), at) for game, at in mine if len(at)]
            for part, forecast in zip(parts, evaluation.play(parts), strict=True):
                shares[part.positions] = forecast.probabilities.reshape(-1, 5)
        return shares

    assert played(150) == pytest.approx(played(1), abs=1e-5)
    assert played(150) != pytest.approx(played(150, transfer=False), abs=1e-3)


def test_learning_a_batch_is_predicting_and_learning_each_row_in_turn(arena):
    rows, twin = with_options(duels(40, seed=1, noise=0.3)), arena.under(arena.game)
    together = arena.learn(rows).forecast.probabilities.reshape(len(rows), -1)
    for row, expected in zip(rows, together, strict=True):
        assert twin.predict([row])[0] == pytest.approx(expected, abs=1e-6)
        twin.learn([row])
    assert np.array_equal(arena.states, twin.states)


def test_predicting_changes_no_state(arena):
    before = arena.states.copy()
    arena.predict(duels(1000, players=16, seed=2))
    assert np.array_equal(arena.states, before)


def test_the_order_of_options_changes_no_probability(arena):
    rows, twin = with_options(duels(100, seed=3, noise=0.3)), arena.under(arena.game)
    forwards = arena.learn(rows).forecast.probabilities.reshape(len(rows), -1)
    backwards = twin.learn([row | {"options": row["options"][::-1]} for row in rows]).forecast.probabilities
    assert backwards.reshape(len(rows), -1)[:, ::-1] == pytest.approx(forwards, abs=1e-4)


def test_players_and_trainer_go_on_alike_after_saving_and_loading():
    original = Arena(duel_game()).train(duels(750, noise=0.1))
    restored, rows = original.under(original.game), duels(500, seed=4, noise=0.1)
    assert np.array_equal(original.train(rows).predict(rows), restored.train(rows).predict(rows))


def test_contributions_add_up_to_the_prediction(arena):
    arena.learn(with_options(duels(100, seed=5)))
    rows = asked(with_options(duels(10, seed=6)))
    parts = arena.model.contributions(*arena.arguments(rows))
    odds = np.exp(sum(parts).reshape(len(rows), -1))
    assert odds / odds.sum(axis=1, keepdims=True) == pytest.approx(arena.predict(rows), abs=1e-5)
    assert all(np.ptp(part) > 0 for part in parts)


def test_other_gets_nothing_until_somebody_takes_it(arena):
    (row,) = duels(1)
    stranger = row | {"player": "p9"}
    assert not arena.predict([row, stranger])[:, -1].any()
    examples = arena.learn([row | {"action": "dance"}] * 30).examples
    assert arena.predict([row])[0, -1] > 0.3
    assert arena.predict([stranger])[0, -1] == 0
    arena.trainer.learn([Saved(examples, arena.game)])
    assert arena.under(arena.game).predict([stranger])[0, -1] > 0


def test_a_number_outside_its_range_is_clamped_and_a_missing_one_is_not_zero(arena):
    healths = (100, 1e9, 0, -5, None)
    top, beyond, bottom, below, unknown = arena.predict([{"features": {"health": health}} for health in healths])
    assert np.array_equal(top, beyond) and np.array_equal(bottom, below)
    assert unknown[2] < bottom[2] - 0.3


def test_last_actions_stay_in_their_session_and_a_ghost_brings_its_own():
    cycle = [{"session": "a", "action": DUEL["actions"][turn % 3]} for turn in range(601)]
    arena = Arena(duel_game(features={}, contexts={})).train(cycle, every=50)
    same, ghost = arena.predict([{"session": "a"}, {"session": "a", "recent": ["flee", "attack", "defend"]}])
    assert same[1] > 0.9 and ghost[2] > 0.9
    elsewhere = arena.predict([{"session": "b"}])
    assert elsewhere[0, 1] < 0.7
    assert arena.model.previous_context(arena.states[0], arena.arguments([{"session": "b"}])[2]) == NO_CONTEXT


def test_a_player_is_recollected_in_the_games_own_units():
    arena, rows = Arena(duel_game()), duels(2000, players=1)
    rows[-1] |= {"session": "new", "features": {"health": 3}, "action": "flee"}
    arena.learn(rows)
    recent = arena.model.recollect(arena.states[0])
    sent = arena.arguments(rows[-len(recent.actions) :])[2]
    assert 500 < len(recent.actions) < arena.model.observations(arena.states[0]) == 2000
    assert np.array_equal(recent.features, sent.features, equal_nan=True)
    assert np.array_equal(recent.actions, sent.actions)
    assert arena.game.contexts.by_id[recent.contexts[-1]] == "rout"
    assert recent.previous[-2:].tolist() == [recent.contexts[-3], NO_CONTEXT]


def test_quality_is_that_of_the_forecasts(arena):
    rows = duels(300, players=16, seed=7, noise=0.2)
    lesson, choices = arena.learn(rows), arena.arguments(rows)[2].choices
    shares, summary = lesson.forecast.probabilities.reshape(300, -1), quality.summary(lesson.quality)
    hits, tops = shares.argmax(axis=1) == choices, shares.max(axis=1)
    loss = -np.log(0.999 * shares[np.arange(300), choices] + 0.001 / 3).mean()
    gaps = np.bincount((10 * tops).astype(int).clip(max=9), tops - hits)
    assert summary["model"] == pytest.approx({"accuracy": hits.mean(), "log_loss": loss}, rel=1e-4)
    assert summary["calibration_error"] == pytest.approx(np.abs(gaps).sum() / 300, rel=1e-3)
    assert summary["most_frequent"]["accuracy"] < summary["population"]["accuracy"] - 0.2
    assert arena.model.quality(arena.states[15])[quality.DECISIONS] == pytest.approx(18, rel=0.01)


@pytest.mark.parametrize(("features", "actions", "values"), [(0, 1, 0), (512, 256, 0), (512, 3, 1024), (1, 256, 1024)])
def test_memory_is_capped_at_the_limits_of_a_spec(features, actions, values):
    kind = [f"v{n}" for n in range(values)] or {"min": -1e30, "max": 1e30}
    names, draw = [f"a{n}" for n in range(actions)], random.Random(0)
    fields = {f"f{n}": kind if n % 64 == 0 else {"min": 0, "max": 1} for n in range(features)}
    arena = Arena(game_of({"game": "wide", "actions": names, "features": fields}))
    rows = [
        {
            "features": {
                name: draw.choice(kind) if field is kind and values else draw.random() for name, field in fields.items()
            },
            "action": names[int(actions * draw.random() ** 4)],
        }
        for _ in range(240)
    ]
    shares = arena.train(rows).under(arena.game).predict(rows)
    assert shares.sum(axis=1) == pytest.approx(1, abs=1e-5)
    assert arena.model.state_bytes < 34_000
    assert sum(array.nbytes for array in arena.trainer.population().values()) < 600_000


def test_a_newcomers_snapshot_is_small(arena):
    arena.learn([duels(1)[0] | {"player": "p9"}])
    assert len(lz4.block.compress(arena.model.snapshot(arena.states[9]).tobytes())) < 1000
