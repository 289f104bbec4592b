"""Explain, through the real service."""

import json
import subprocess
from random import Random

import grpc
import pytest

from playtell import Client
from playtell.v1.admin_pb2 import ErasePlayerRequest
from playtell.v1.explanations_pb2 import ExplainRequest
from playtell_cli.explanation import explain_request
from playtell_cli.stack.service import playtell_command
from tests.explanation import raiders
from tests.stack.calls import send

GAME, LOOT = "explain.raid", "explain.loot"
HURT = {"health": 12, "in_cover": False, "ammo": 20, "distance": 30, "weapon": "bow"}
LOOT_SPEC = {
    "game": LOOT,
    "actions": ["take", "leave"],
    "factors": {"danger": {"traits": {"risk_appetite": 1}}},
    "id_space": "explain",
}


@pytest.fixture(scope="module")
def client(service):
    spec = raiders.spec(GAME) | {"contexts": {"rout": {"action": "flee", "attributes": {"health": {"near": 0}}}}}
    with Client(service.address, timeout=60) as client:
        client.apply_game(json.dumps(spec))
        send(
            client,
            GAME,
            [row for n in range(6) for row in raiders.decisions(f"dice{n}", 300, raiders.at_random, seed=n)],
        )
        send(client, GAME, raiders.decisions("ruled", 600, noise=0.05, seed=9))
        yield client


def explain(client, player, features=None, options=None, *, session="", game=GAME):
    return client.models.Explain(explain_request(game, player, session, features, options), timeout=60)


def test_a_players_three_rules_are_recovered_and_a_random_player_has_none(client):
    reply = explain(client, "ruled")
    assert raiders.are_the_three_rules(reply.rules), reply.rules
    assert (reply.otherwise.action, reply.observations) == ("attack", 600)
    assert sum(rule.times for rule in [*reply.rules, reply.otherwise]) == reply.recent_decisions
    assert not any(explain(client, f"dice{n}").rules for n in range(6))


@pytest.mark.parametrize("player", ["ruled", "never-seen"])
@pytest.mark.parametrize("options", [None, [{"action": "flee"}, {"action": "attack", "id": "e7"}, {"action": "dance"}]])
def test_the_parts_add_up_to_what_predict_answers(client, player, options):
    for _ in range(20):  # the trainer may publish between the two calls
        predicted = client.predict(GAME, player, features=HURT, options=options).probabilities
        reply = explain(client, player, HURT, options)
        if dict(reply.prediction.probabilities) == predicted:
            break
    assert [part.name for part in reply.parts] == ["population", "traits", "famtile", "habits"]
    assert {id_: sum(part.shifts[id_] for part in reply.parts) for id_ in predicted} == pytest.approx(predicted)
    assert [sum(part.shifts.values()) for part in reply.parts] == pytest.approx([1, 0, 0, 0], abs=1e-9)
    assert any(abs(shift) > 1e-4 for shift in reply.parts[2].shifts.values()) == (player == "ruled")


def test_a_prediction_names_the_rule_that_fits_it(client):
    assert explain(client, "ruled", HURT).matching_rule.action == "flee"
    assert explain(client, "ruled", HURT | {"health": 90}).matching_rule.text.startswith("otherwise chooses attack")
    cornered = explain(client, "ruled", HURT, [{"action": "melee"}, {"action": "reload"}])
    assert not cornered.HasField("matching_rule")


def test_transitions_and_rules_about_them_keep_to_a_session(client):
    actions = ["attack", "reload", "melee"] * 60 + ["attack"]
    send(
        client,
        GAME,
        [{"player": "cycle", "action": a, "session": "s0" if n < 90 else "s1"} for n, a in enumerate(actions)],
    )
    reply = explain(client, "cycle", session="s1")
    assert {(t.previous, t.next): (t.times, t.share) for t in reply.transitions} == {
        ("attack", "reload"): (60, 1),
        ("reload", "melee"): (60, 1),
        ("melee", "attack"): (59, 1),
    }
    assert reply.matching_rule.action == "reload"
    assert not explain(client, "cycle", session="s2").matching_rule.conditions


def test_a_player_is_set_against_the_average_player(client):
    send(client, GAME, raiders.decisions("coward", 40, lambda *_: "flee"))
    clearest = explain(client, "coward").differences[0]
    assert (clearest.kind, clearest.name, clearest.player) == ("action", "flee", 1)
    assert 0.08 < clearest.average < 0.2
    assert clearest.text == f"chooses flee 100% of the time, against {clearest.average:.0%} for the average player"


def test_traits_explain_a_choice_among_options_of_one_action(client):
    def chests(*dangers):
        return [{"action": "take", "id": f"c{n}", "factors": {"danger": danger}} for n, danger in enumerate(dangers)]

    random, rows = Random(0), []
    for n in range(1200):
        dangers, player = (
            (random.random(), random.random()),
            ["bold", "timid", *(f"dice{k}" for k in range(18))][n % 20],
        )
        chosen = {"bold": dangers[1] > dangers[0], "timid": dangers[1] < dangers[0]}.get(player, random.random() < 0.5)
        rows.append({"player": player, "action": "take", "options": chests(*dangers), "choice": f"c{int(chosen)}"})
    client.apply_game(json.dumps(LOOT_SPEC))
    send(client, LOOT, rows)
    bold, timid = (explain(client, player, options=chests(0.1, 0.9), game=LOOT) for player in ("bold", "timid"))
    assert bold.parts[1].shifts["c1"] > 0.1 > -0.1 > timid.parts[1].shifts["c1"]
    assert [difference.text.split(" than")[0] for difference in bold.differences] == ["shows more risk appetite"]


def test_rules_follow_a_changed_spec(client):
    spec = raiders.spec("explain.patched")
    client.apply_game(json.dumps(spec))
    offered = [{"action": action} for action in raiders.ACTIONS]
    send(client, spec["game"], [row | {"options": offered} for row in raiders.decisions("p", 400)])
    spec["actions"] = ["attack", "reload", {"name": "retreat", "renamed_from": "flee"}]
    client.apply_game(json.dumps(spec), confirm=True)
    reply = explain(client, "p", game=spec["game"])
    assert {rule.action for rule in reply.rules} == {"retreat", "reload"}
    assert all(rule.followed == rule.times for rule in [*reply.rules, reply.otherwise])


def test_an_erased_player_is_explained_as_one_never_seen(client):
    send(client, GAME, raiders.decisions("explain-erased", 200))
    assert explain(client, "explain-erased").rules
    client.admin.ErasePlayer(ErasePlayerRequest(player="explain-erased"))
    assert explain(client, "explain-erased").ListFields() == []


def test_a_flood_of_explanations_is_cut_short_while_predictions_go_on(client):
    players = [f"flood{n}" for n in range(60)]
    send(client, GAME, [row for n, player in enumerate(players) for row in raiders.decisions(player, 100, seed=n)])
    calls = [client.models.Explain.future(ExplainRequest(game=GAME, player=player), timeout=120) for player in players]
    client.predict(GAME, "ruled", features=HURT)
    assert not all(call.done() for call in calls)
    assert {call.code() for call in calls} == {grpc.StatusCode.OK, grpc.StatusCode.RESOURCE_EXHAUSTED}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"game": GAME}, "player: expected an id"),
        ({"game": "explain.none", "player": "p"}, "explain.none"),
        ({"game": GAME, "player": "p", "query": {"player": "q"}}, 'query.player: expected "p" or none, got "q"'),
        (
            {"game": GAME, "player": "p", "query": {"features": {"health": {"string_value": "low"}}}},
            "query.features.health",
        ),
    ],
)
def test_a_bad_request_is_told_why(client, fields, message):
    with pytest.raises(grpc.RpcError) as refusal:
        client.models.Explain(ExplainRequest(**fields))
    assert refusal.value.code() in (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.NOT_FOUND)
    assert message in refusal.value.details()


@pytest.mark.usefixtures("client")
def test_the_command_prints_parts_and_rules(service):
    def run(*arguments):
        command = playtell_command("explain", GAME, *arguments, "--address", service.address)
        return subprocess.run(command, capture_output=True, text=True)

    text, as_json, refused = (
        run("ruled", "-f", json.dumps(HURT)),
        run("ruled", "--json"),
        run("ruled", "-f", "ammo=lots"),
    )
    assert text.stdout.splitlines()[1].split() == ["option", "population", "traits", "famtile", "habits", "prediction"]
    rules = [rule["text"] for rule in json.loads(as_json.stdout)["rules"]]
    assert len(rules) == 3
    assert all(f"{number}. {rule}" in text.stdout for number, rule in enumerate(rules, 1))
    assert refused.returncode == 1
    assert 'query.features.ammo: expected a finite number, got "lots"' in refused.stderr
