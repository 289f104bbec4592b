import json
import subprocess
from statistics import correlation, fmean

import pytest

from playtell_cli.stack.service import playtell_command
from playtell_games.experiments import ghosts, teammate
from playtell_games.ghost import Ghost
from playtell_games.vignettes import VIGNETTES

TEMPLATES = """
game: {game}
actions: [attack, heal]
features: {{health: {{min: 0, max: 100}}}}
contexts:
  desperate_heal: {{action: heal, attributes: {{health: {{near: 0}}}}}}
interpretation: {{memory: {memory}}}
"""


@pytest.mark.parametrize(("memory", "context"), [(0, "heal"), (0.9, "desperate_heal")])
@pytest.mark.parametrize("learned", [False, True])
def test_contexts_come_from_this_decision_or_from_the_session_so_far(client, memory, context, learned):
    game, player = f"papers.templates-{memory}", f"papers-{learned}"
    client.apply_game(TEMPLATES.format(game=game, memory=memory))
    for _ in range(6):
        client.observe(game, player, "heal", features={"health": 2}, session="m1")
    if learned:
        client.flush(game)

    def predicted(session, health):
        return set(client.predict(game, player, features={"health": health}, session=session).contexts)

    assert predicted("m1", 60) == {"attack", context}
    assert predicted("m2", 60) == {"attack", "heal"}
    assert predicted("m2", 5) == {"attack", "desperate_heal"}


@pytest.mark.parametrize("letter", VIGNETTES)
def test_a_ghost_plays_like_its_player_and_teaches_nothing(client, letter):
    vignette = VIGNETTES[letter]
    ghosts.teach(client, vignette, 600)
    played = ghosts.compare(client, vignette, "expert", episodes=60 if letter == "B" else 400)

    own, ghosts_own = played.actions, played.ghosts_actions
    assert max(abs(own[action] / own.total() - ghosts_own[action] / ghosts_own.total()) for action in own) < 0.12
    if letter == "B":  # a walk at random takes about 75 steps
        assert fmean(played.ghosts_scores) < 45
    assert client.profile("expert").games[vignette.game].observations == 600

    situation = vignette.visible(next(vignette.episode(1)))
    moves = [[Ghost(vignette.game, "expert", seed).act(client, situation).context for seed in range(5)] for _ in "ab"]
    assert moves[0] == moves[1]


def test_a_mate_with_a_model_stops_more_missiles(client):
    missiles, steps = teammate.run(client, 40, lambda steps, doing: steps)
    stopped = {model: fmean(scores) for model, scores in missiles.items()}
    assert min(stopped["from scratch"], stopped["transferred"]) > stopped["no model"] + 0.2
    assert all(1 <= count <= 40 for counts in steps.values() for count in counts)


def test_the_demo_learns_traits_and_carries_them_into_the_second_game():
    told = json.loads(subprocess.run(playtell_command("demo", "--json"), stdout=subprocess.PIPE, check=True).stdout)
    assert told["simulated"]
    assert [correlation(trait["true"], trait["learned"]) > 0.7 for trait in told["traits"].values()] == [True, True]
    assert told["errors"]["with_transfer"][0] < told["errors"]["without_transfer"][0] - 0.1
