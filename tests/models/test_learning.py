"""What the default model learns. All players here are simulated."""

import numpy as np
import pytest

from benchmarks.accuracy import simulated
from benchmarks.accuracy.ablation import ABLATIONS
from benchmarks.accuracy.peers import PEERS, Table
from benchmarks.accuracy.protocol import Result, playtell, record
from playtell_core.models import quality
from playtell_core.models.default import Model, Saved
from playtell_core.models.population.change import Watch
from tests.models.scenes import Arena, duel_game, duels, evaluated


def loss_of(recording, shares):
    return Result.of(shares, recording.batch.decisions.actions).losses.mean()


def test_a_stranger_is_predicted_from_the_population_and_a_regular_better_still():
    arena, rows = Arena(duel_game()).train(duels(3000)), duels(2000, seed=1)
    stranger = arena.accuracy([row | {"player": "p9"} for row in rows])
    assert 0.85 < stranger < arena.accuracy(rows) - 0.03


def test_one_decision_moves_the_next_prediction():
    arena, (row,) = Arena(duel_game()), duels(1)
    assert arena.predict([row])[0] == pytest.approx([1 / 3, 1 / 3, 1 / 3, 0])
    arena.learn([row | {"action": "defend"}])
    assert arena.predict([row])[0, 1] > 0.4


def test_it_beats_the_other_learners_on_a_real_time_game():
    recording = record("skirmish", simulated.skirmish(players=8, ticks=150))
    table = Table.of(recording.game, recording.batch.players, recording.batch.decisions)
    ours, theirs = loss_of(recording, playtell(recording)), [loss_of(recording, peer(table)) for peer in PEERS.values()]
    assert ours < min(theirs) and max(theirs) < np.log(6)


def test_personal_trends_along_numbers_are_what_leanings_add():
    recording = record("tastes", simulated.tastes(players=8, turns=200))
    with ABLATIONS["leanings"]():
        without = loss_of(recording, playtell(recording))
    assert loss_of(recording, playtell(recording)) < without - 0.03


def test_it_picks_among_many_options_of_one_action():
    rows = list(simulated.targets(players=10, turns=150))
    game = record("targets", rows).game
    evaluation, *_ = evaluated(game, rows)
    summary = quality.summary(evaluation.quality("targets"))
    assert summary["model"]["log_loss"] < summary["population"]["log_loss"] < summary["most_frequent"]["log_loss"] - 0.2


@pytest.mark.parametrize("counts", [True, False])
def test_the_number_of_an_actions_options_counts_as_far_as_it_has_mattered(counts):
    def row(enemies, draw=1.0):
        options = [{"action": "flee"}, *({"action": "attack", "id": str(n)} for n in range(enemies))]
        return {"options": options, "action": "flee" if draw < (1 / (1 + enemies) if counts else 0.5) else "attack"}

    draws = np.random.default_rng(0).random(2000)
    arena = Arena(duel_game(features={}, contexts={})).train([row(1 + n % 7, draw) for n, draw in enumerate(draws)])
    few, many = (arena.predict([row(enemies) | {"player": "p9"}])[0, 0] for enemies in (1, 7))
    assert few - many == pytest.approx(0.375 if counts else 0, abs=0.12)


@pytest.mark.parametrize("bystanders", [0, 4])
def test_a_player_who_reverses_their_style_is_followed_within_200_decisions(bystanders):
    rows = list(simulated.turncoat(bystanders, after=500))
    *_, hits = evaluated(record("duel", rows).game, rows)
    hits = hits[:: 1 + bystanders]
    assert hits[2000:2010].mean() < 0.5
    assert hits[2200:].mean() > hits[1500:2000].mean() - 0.05


def test_a_rebalanced_game_is_relearned_for_strangers_too():
    def rebalanced(rows):
        return [row | {"action": {"attack": "defend", "defend": "attack"}.get(row["action"], "flee")} for row in rows]

    arena = Arena(duel_game()).train(duels(6000), every=500).train(rebalanced(duels(1000, seed=1)), every=100)
    assert arena.accuracy([row | {"player": "p9"} for row in rebalanced(duels(500, seed=2))]) > 0.85


def test_what_players_learned_before_there_was_a_population_does_not_count_twice():
    rows, later = duels(3000, noise=0.2), duels(1000, seed=1, noise=0.2)
    gradual, burst = Arena(duel_game()).train(rows), Arena(duel_game()).train(rows, every=len(rows))
    choices = burst.arguments(later)[2].choices
    losses = [-np.log(arena.predict(later)[np.arange(len(later)), choices]).mean() for arena in (gradual, burst)]
    assert losses[1] < losses[0] + 0.04


def test_steady_noisy_play_is_not_taken_for_a_change():
    draw, watch = np.random.default_rng(0), Watch()
    for _ in range(500):
        watch = watch.after(np.where(draw.random(400) < 0.1, 3.0, -0.33))
    assert watch.age == 200_000
    assert watch.after(np.full(100, 2.0)).age < 200


def test_a_mature_game_teaches_only_a_sample():
    arena, rows = Arena(duel_game()), duels(4000)
    assert len(arena.learn(rows).examples["actions"]) == 4000
    mature = arena.trainer.population() | {"progress": np.array([500_000, 500_000])}
    arena.model = Model(arena.game, Saved(mature, arena.game))
    assert 150 < len(arena.learn(rows).examples["actions"]) < 400
