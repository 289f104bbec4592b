"""Traits, diagrams and capabilities as a game meets them."""

import json
from random import Random

import grpc
import pytest

from tests.stack.watching import eventually
from tests.traits.scenes import HUNT, option


def risky(name, actions, factor, **settings):
    factors = {factor: {"traits": {"risk_appetite": 1}}}
    return json.dumps({"game": name, "actions": actions, "factors": factors} | settings)


@pytest.mark.parametrize("flushed", [False, True])
@pytest.mark.parametrize("fixed", [False, True], ids=["danger moves", "one action is the dangerous one"])
def test_opposite_players_get_opposite_first_predictions_in_a_game_nobody_has_played(client, flushed, fixed):
    name, random = f"traits-{flushed}-{fixed}", Random(0)
    client.apply_game(risky(f"{name}.raid", ["left", "right"], "danger", id_space=name))
    client.apply_game(risky(f"{name}.race", ["road", "cliff"], "crash", id_space=name))
    for player, pick in (("bold", max), ("wary", min)):
        for _ in range(80):
            dangers = {"left": random.uniform(0, 100), "right": random.uniform(0, 100) + 100 * fixed}
            options = [option(action, danger=danger) for action, danger in dangers.items()]
            client.observe(f"{name}.raid", player, pick(dangers, key=dangers.get), options=options)
    client.flush(f"{name}.raid") if flushed else client.drain()

    options = [option("road", crash=0.01), option("cliff", crash=0.3)]
    bold, wary, new = (client.predict(f"{name}.race", player, options=options) for player in ("bold", "wary", "new"))
    assert bold.probabilities["cliff"] > 0.58 > 0.42 > wary.probabilities["cliff"]
    assert new.probabilities["cliff"] == pytest.approx(0.5)
    bold, wary = (client.profile(player, id_space=name).traits["risk_appetite"] for player in ("bold", "wary"))
    assert bold.mean > 0.3 > -0.3 > wary.mean
    assert bold.stddev < 0.9


def test_a_game_that_does_not_share_leaves_profiles_alone(client):
    client.apply_game(risky("traits.practice", ["left", "right"], "danger", share_traits=False))
    for _ in range(40):
        client.observe("traits.practice", "traits:pupil", "left", options=[option("left", danger=9), option("right")])
    client.flush("traits.practice")
    assert all(trait.mean == 0 for trait in client.profile("traits:pupil").traits.values())


def test_a_target_is_predicted_among_many_and_survives_a_change_of_spec(client):
    spec = "{game: traits.targets, actions: [attack, flee], factors: {distance: {}, enemy: [goblin, troll, wolf]}}"
    client.apply_game(spec)
    random = Random(1)

    def situation():
        enemies = [(random.choice(["goblin", "troll", "wolf"]), random.uniform(1, 50)) for _ in range(12)]
        best = min(range(12), key=lambda n: enemies[n][1] - 15 * (enemies[n][0] == "troll"))
        attacks = [option("attack", f"e{n}", enemy=enemy, distance=far) for n, (enemy, far) in enumerate(enemies)]
        return [*attacks, option("flee")], f"e{best}"

    def hits():
        cases = [situation() for _ in range(100)]
        answers = client.predict_many("traits.targets", [{"player": "traits:archer", "options": o} for o, _ in cases])
        return sum(answer.choice == best for answer, (_, best) in zip(answers, cases, strict=True))

    for _ in range(200):
        options, best = situation()
        client.observe("traits.targets", "traits:archer", "attack", options=options, choice=best)
    client.flush("traits.targets")
    assert hits() > 85
    client.apply_game(spec.replace("distance: {}", "noise: {}, distance: {}").replace("[goblin", "[bat, goblin"))
    assert hits() > 85


def test_a_declared_diagram_gives_the_factors(client):
    client.apply_game(HUNT.replace("game: hunt", "game: traits.hunt"))
    for _ in range(40):
        options = [option("shoot", "a", meat=[[0, 0.5], [8, 0.5]]), option("shoot", "b", meat=3)]
        client.observe("traits.hunt", "traits:hunter", "shoot", options=options, choice="a")
    client.drain()
    options = [option("shoot", prey="boar"), option("shoot", "sure", meat=3)]
    dry, wet = (
        client.predict("traits.hunt", "traits:hunter", features={"raining": r}, options=options) for r in (0, 1)
    )
    assert (dry.choice, wet.choice) == ("shoot", "sure")


def test_a_table_learned_from_outcomes_gives_the_factors(client):
    client.apply_game("""
    game: traits.fishing
    actions: [cast]
    factors: {bait: [worm, fly], fish: {expected: {node: bite}}}
    chance: {bite: {outcomes: [0, 1], given: [bait]}}
    """)
    for _ in range(40):
        options = [option("cast", "a", fish=0.8), option("cast", "b", fish=0.4)]
        client.observe("traits.fishing", "traits:angler", "cast", options=options, choice="a")
    for bait, bite in [("worm", 0), ("fly", 1)] * 50:
        client.observe(
            "traits.fishing", "traits:scout", "cast", options=[option("cast", bait=bait)], outcomes={"bite": bite}
        )
    client.flush("traits.fishing")
    options = [option("cast", bait, bait=bait) for bait in ("worm", "fly")]
    eventually(lambda: client.predict("traits.fishing", "traits:angler", options=options).probabilities["fly"] > 0.8)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        (HUNT.replace("[action, raining]", "[action, raining, catch]"), "makes a cycle"),
        (HUNT.replace("true: 0.8", "true: 0.7"), "sum to 1"),
        (
            HUNT
            + "".join(
                f"  n{n}: {{outcomes: {list(range(200))}, given: [{given}]}}\n"
                for n, given in enumerate(["", "n0", "n0, n1"])
            ),
            "too large",
        ),
    ],
    ids=["cyclic", "sum", "large"],
)
def test_a_faulty_diagram_is_refused_when_applied(client, spec, message):
    with pytest.raises(grpc.RpcError) as refusal:
        client.apply_game(spec)
    assert refusal.value.code() == grpc.StatusCode.INVALID_ARGUMENT
    assert message in refusal.value.details()


def test_capabilities_show_in_the_profile(client):
    client.apply_game("{game: traits.moves, actions: [sprint, walk, crawl]}")

    def after(actions):
        for action in actions:
            client.observe("traits.moves", "traits:runner", action)
        return set(client.profile("traits:runner").games["traits.moves"].capabilities)

    assert after(["sprint"] * 9) == {"sprint"}
    assert after(["walk", "fly"] + (["sprint"] * 9 + ["walk"]) * 10) == {"sprint", "walk", "other"}
    assert after(["walk"] * 60) == {"walk", "other"}
    assert client.predict("traits.moves", "traits:runner").probabilities["sprint"] < 0.01
    assert "sprint" in after(["sprint"])
