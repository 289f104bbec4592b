import json
import re
from collections import Counter
from itertools import product

import numpy as np
import pyagrum
import pytest

from playtell_core.errors import Invalid
from playtell_core.spec.diagram import Diagram
from tests.encoding import batch_of, game_of
from tests.traits.scenes import HUNT, option

LEARNED = """
game: range
actions: [snipe, rush]
features: {raining: bool}
factors:
  prey: [hare, boar]
  hits: {expected: {node: hit}}
chance:
  hit: {outcomes: [true, false], given: [action, prey]}
"""


def expected(diagram, factor, options, **features):
    query = {"features": features} | ({"options": options} if options else {})
    decisions = diagram.expect(batch_of(diagram.game, [query]).decisions)
    return decisions.factors[:, diagram.game.factors.names.ids[factor]].tolist()


def shots(action, prey, hits, misses):
    row = {"options": [option(action, prey=prey)], "action": action}
    return [row | {"outcomes": {"hit": hit}} for hit in [True] * hits + [False] * misses]


def test_a_factor_is_the_expected_worth_of_its_node():
    options = [option("shoot", "a", prey="hare"), option("shoot", "b", prey="boar"), option("hide")]
    assert expected(Diagram(game_of(HUNT)), "meat", options, raining=True) == pytest.approx([1.6, 2, 0])


def test_what_is_unknown_is_summed_out():
    options = [option("shoot", "a", prey=None), option("shoot", "b", prey="boar"), option("shoot", "c")]
    assert expected(Diagram(game_of(HUNT)), "meat", options) == pytest.approx([2.7, 3, 2.7])


def test_a_decision_without_options_gets_factors_for_every_action():
    assert expected(Diagram(game_of(HUNT)), "meat", None, raining=False) == pytest.approx([3.6, 0, 3.6])


def test_a_value_that_the_game_sends_wins():
    options = [option("shoot", "a", meat=7), option("shoot", "b", meat=[[0, 0.5], [4, 0.5]])]
    assert expected(Diagram(game_of(HUNT)), "meat", options) == [7, 2]


def test_a_log_scale_makes_a_gamble_worth_less_than_its_mean():
    diagram = Diagram(game_of(HUNT.replace("traits:", "scale: log, traits:")))
    assert expected(diagram, "meat", [option("shoot", prey="boar")], raining=False) == pytest.approx([11**0.4 - 1])


def test_a_table_is_learned_from_reported_outcomes():
    diagram = Diagram(game_of(LEARNED))
    options = [option("snipe", prey="hare"), option("rush", prey="boar"), option("rush", "unseen", prey="hare")]
    assert expected(diagram, "hits", options) == [0.5, 0.5, 0.5]
    unreported = {"options": [option("snipe", prey="hare")], "action": "snipe"}
    rows = shots("snipe", "hare", 90, 10) + shots("rush", "boar", 30, 70) + [unreported] * 50
    diagram.use_tallies(diagram.tally(batch_of(diagram.game, rows)))
    assert expected(diagram, "hits", options) == pytest.approx([0.9, 0.3, 0.6], abs=0.01)


@pytest.mark.parametrize("given", ["[prey, action]", "[action]", "[raining, action, prey]"])
def test_tallies_outlive_a_change_of_spec(given):
    first = game_of(LEARNED)
    tallies = Counter(
        Diagram(first).tally(batch_of(first, shots("snipe", "hare", 90, 10) + shots("rush", "hare", 0, 99)))
    )
    changed = LEARNED.replace("[action, prey]", given).replace(
        "[snipe, rush]", "[wait, {name: aim, renamed_from: snipe}]"
    )
    diagram = Diagram(game_of(changed, after=first))
    diagram.use_tallies(tallies)
    assert expected(diagram, "hits", [option("aim", prey="hare")], raining=True)[0] > 0.85


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("true: 0.8", "true: 0.7", "chance.hit.table[2].then: expected probabilities that sum to 1, got a sum of 0.9"),
        ("[action, raining]", "[action, raining, catch]", "makes a cycle (hit → catch → hit)"),
        ("[action, raining]", "[action, raining, hit]", "makes a cycle (hit → hit)"),
        ("[action, raining]", "[action, rainin]", 'did you mean "raining"?'),
        ("[action, raining]", "[action, raining, meat]", 'chance.hit.given: "meat" is not `action`, a node, or'),
        ("[action, raining]", "[action, raining, features.raining]", "chance.hit.given: names a parent twice"),
        ("raining: bool", "raining: bool\n  prey: bool", 'write "features.prey" or "factors.prey"'),
        ("{prey: boar}", "{prey: hare}", "chance.catch.table: no row fits {hit: true, prey: boar}"),
        ("{prey: boar}", "{prey: bear}", 'chance.catch.table[2].when.prey: "bear" is not among its values'),
        ("{prey: boar}", "{raining: true}", 'chance.catch.table[2].when: "raining" is not in `given`'),
        ("{part: 1}", "{half: 1}", 'chance.catch.table[1].then: "half" is not among its values'),
        ("node: catch", "node: cach", 'factors.meat.expected.node: "cach" is not a chance node'),
        (", values: {part: 4, whole: 10}", "", 'factors.meat.expected: the outcome "nothing" is no number'),
        ("traits: {greed: 1}", "type: bool", "factors.meat.expected: an expected value is a number"),
    ],
)
def test_a_faulty_diagram_is_refused_by_place(old, new, message):
    with pytest.raises(Invalid, match=re.escape(message)):
        Diagram(game_of(HUNT.replace(old, new)))


def chain(links, outcomes, features=0):
    """Each node follows from the one before, and the first few also from a feature of their own."""
    given = [[f"n{n - 1}"] * (n > 0) + [f"f{n}"] * (n < features) for n in range(links)]
    spec = {
        "game": "chain",
        "actions": ["go"],
        "features": {f"f{n}": "bool" for n in range(features)},
        "chance": {f"n{n}": {"outcomes": list(range(outcomes)), "given": given[n]} for n in range(links)},
        "factors": {"last": {"expected": {"node": f"n{links - 1}"}}},
    }
    return game_of(json.dumps(spec))


def test_a_long_chain_is_not_too_large():
    assert expected(Diagram(chain(64, 11)), "last", None) == pytest.approx([5, 5])


@pytest.mark.parametrize(("size", "place"), [((64, 2, 64), "factors.last.expected"), ((12, 1000), "chance.n9")])
def test_a_diagram_too_large_to_evaluate_is_refused(size, place):
    with pytest.raises(Invalid, match=f"{place}: too large to evaluate"):
        Diagram(chain(*size))


def random_diagram(random):
    """The same diagram as a spec and as pyAgrum's network."""
    values = {"action": ["a", "b", "c"], "wet": ["false", "true"], "gun": ["x", "y", "z"], "foe": ["u", "v"]}
    network, chance, factors = pyagrum.BayesNet(), {}, {"foe": values["foe"]}
    for name, labels in values.items():
        network.add(pyagrum.LabelizedVariable(name, "", labels))
        network.cpt(name).fillWith(1 / len(labels))
    for name in (f"n{n}" for n in range(random.integers(1, 9))):
        given = random.choice(list(values), random.integers(0, 4), replace=False).tolist()
        values[name] = outcomes = [f"o{n}" for n in range(random.integers(2, 5))]
        network.add(pyagrum.LabelizedVariable(name, "", outcomes))
        for parent in given:
            network.addArc(parent, name)
        table = []
        for case in product(*(values[parent] for parent in given)):
            when, chances = dict(zip(given, case, strict=True)), random.dirichlet([0.5] * len(outcomes)).tolist()
            network.cpt(name)[when] = chances
            table.append({"when": when, "then": dict(zip(outcomes, chances, strict=True))})
        chance = {name: {"outcomes": outcomes, "given": given, "table": table}} | chance
        factors[name] = {"expected": {"node": name, "values": {o: random.normal(0, 10) for o in outcomes}}}
    features = {"wet": "bool", "gun": values["gun"]}
    spec = {"game": "random", "actions": values["action"], "features": features, "factors": factors, "chance": chance}
    return spec, network


@pytest.mark.parametrize("seed", range(40))
def test_expected_factors_agree_with_pyagrum(seed):
    spec, network = random_diagram(np.random.default_rng(seed))
    game = game_of(json.dumps(spec))
    cases = list(product("abc", [False, True, None], ["x", "z", None], ["u", "v", None]))
    rows = [{"features": {"wet": wet, "gun": gun}, "options": [option(act, foe=foe)]} for act, wet, gun, foe in cases]
    ours = Diagram(game).expect(batch_of(game, rows).decisions).factors
    inference = pyagrum.LazyPropagation(network)
    for case, factors in zip(cases, ours, strict=True):
        evidence = zip(["action", "wet", "gun", "foe"], case, strict=True)
        inference.setEvidence({name: str(value).lower() for name, value in evidence if value is not None})
        for name in spec["chance"]:
            theirs = np.dot(
                inference.posterior(name).tolist(), list(spec["factors"][name]["expected"]["values"].values())
            )
            assert factors[game.factors.names.ids[name]] == pytest.approx(theirs, abs=1e-4)
