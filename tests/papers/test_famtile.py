from random import Random

import numpy as np
import pytest

from playtell_core.errors import Invalid
from playtell_core.models.published.fam import Fam
from playtell_core.models.published.famtile import Famtile
from tests.encoding import batch_of, game_of

SPEC = """
game: duel
actions: [attack, heal]
features: {health: {min: 0, max: 100}, weapon: [bow, knife]}
contexts:
  desperate_heal: {action: heal, attributes: {health: {near: 0}}}
  careful_heal: {action: heal, attributes: {health: {near: 100}}}
"""
GAME = game_of(SPEC)
OTHER_COLUMN = 2


def learn(model, rows, game=GAME):
    batch = batch_of(game, rows)
    return model.learn("duel", batch.players, batch.decisions)


def row(action, player="p", session="", options=None, **features):
    return {"player": player, "session": session, "action": action, "features": features, "options": options}


def test_each_player_has_their_own_network():
    rows = [row("heal", "timid", health=30), row("attack", "bold", health=30)] * 10
    shares = learn(Fam([GAME]), rows).probabilities.reshape(-1, 3)
    assert shares[0].tolist() == [0.5, 0.5, 0]
    assert shares[-2, 1] > 0.8 and shares[-1, 0] > 0.8


def test_only_famtile_learns_from_the_previous_context():
    rows = [row(action, health=50) for action in ["attack", "heal"] * 20]
    picks = {kind: learn(kind([GAME]), rows).probabilities.reshape(-1, 3).argmax(axis=1) for kind in (Fam, Famtile)}
    assert picks[Famtile][-10:].tolist() == [0, 1] * 5
    assert len(set(picks[Fam][-10:])) == 1


def test_the_previous_context_does_not_cross_sessions():
    rows = [row(action, session=f"m{n}", health=50) for n, action in enumerate(["attack", "heal"] * 20)]
    assert len(set(learn(Famtile([GAME]), rows).probabilities.reshape(-1, 3).argmax(axis=1)[-10:])) == 1


def test_famtile_predicts_the_reason_too():
    contexts = learn(Famtile([GAME]), [row("heal", health=5), row("heal", health=95)] * 4).contexts.reshape(-1, 3)
    assert [GAME.contexts.by_id[context] for context in contexts[-2:, 1]] == ["desperate_heal", "careful_heal"]


@pytest.mark.parametrize("kind", [Fam, Famtile])
def test_other_gets_a_share_once_taken_and_options_divide_their_actions(kind):
    targets = [{"action": "attack", "id": "a"}, {"action": "attack", "id": "b"}, {"action": "heal"}]
    shares = learn(kind([GAME]), [row("dance"), row("heal"), row("heal", options=targets)]).probabilities.reshape(3, 3)
    assert shares[0, OTHER_COLUMN] == 0 < shares[1, OTHER_COLUMN]
    assert shares[2, 0] == shares[2, 1]
    assert shares.sum(axis=1) == pytest.approx(1)


@pytest.mark.parametrize("kind", [Fam, Famtile])
def test_results_do_not_depend_on_chunks(kind):
    random = Random(0)
    rows = [
        row(random.choice(["attack", "heal"]), f"p{random.randrange(9)}", f"m{n // 50}", health=random.randrange(100))
        for n in range(400)
    ]
    model = kind([GAME])
    chunks = [learn(model, rows[start : start + 7]) for start in range(0, 400, 7)]
    whole = learn(kind([GAME]), rows)
    assert np.array_equal(whole.probabilities, np.concatenate([chunk.probabilities for chunk in chunks]))
    assert np.array_equal(whole.contexts, np.concatenate([chunk.contexts for chunk in chunks]))


@pytest.mark.parametrize("kind", [Fam, Famtile])
def test_a_game_needs_no_features(kind):
    bare = game_of("{game: duel, actions: [attack, heal]}")
    shares = learn(kind([bare]), [row("heal"), row("heal"), row("attack"), row("heal")], bare).probabilities
    assert shares.reshape(-1, 3)[1].argmax() == 1


@pytest.mark.parametrize("vigilance", [-0.1, 1.5, float("nan")])
def test_vigilance_is_from_0_to_1(vigilance):
    with pytest.raises(Invalid, match="vigilance"):
        Fam([GAME], vigilance=vigilance)
