import operator
from itertools import pairwise
from random import Random

import numpy as np
import pytest

from playtell_core.models.explanation.rules import Rulebook
from playtell_core.spec.game import OTHER_ID
from tests.encoding import batch_of, game_of
from tests.explanation import raiders

TESTS = {"under": operator.lt, "at_most": operator.le, "over": operator.gt, "at_least": operator.ge}


def rulebook(rows, spec=None):
    game = game_of(spec or raiders.spec("raid"))
    decisions = batch_of(game, rows).decisions
    offered = np.zeros((len(rows), len(game.actions)), bool)
    offered[np.repeat(np.arange(len(rows)), np.diff(decisions.starts)), decisions.option_actions] = True
    offered[:, OTHER_ID] = False
    previous = np.append(-1, game.plain_contexts[decisions.actions[:-1]])
    return Rulebook(game, decisions.features, previous, decisions.actions, offered)


def wording(rows, spec=None):
    return [rule.text.rpartition(" (")[0] for rule in rulebook(rows, spec).rules]


def test_three_rules_are_told_in_the_games_own_words():
    book = rulebook(raiders.decisions("p", 500))
    assert [rule.text.rpartition(" (")[0] for rule in [*book.rules, book.otherwise]] == [
        "chooses flee when health is under 30 and not in cover",
        "chooses reload when ammo is under 7, unless rule 1 applies",
        "chooses melee when distance is under 13, unless rule 1 or 2 applies",
        "otherwise chooses attack",
    ]


def test_three_rules_are_found_through_noise_and_irrelevant_features():
    spec = raiders.spec("raid", distractions=30)
    books = [rulebook(raiders.decisions("p", 400, noise=0.15, distractions=30, seed=seed), spec) for seed in range(10)]
    assert sum(raiders.are_the_three_rules(book.rules) for book in books) >= 9


def test_counts_are_what_a_reader_of_the_log_would_count():
    def meets(seen, condition):
        value = seen[condition.feature]
        if condition.test in TESTS:
            return TESTS[condition.test](value, condition.threshold)
        return (str(value).lower() == condition.value) == (condition.test == "is")

    left = raiders.decisions("p", 300, noise=0.2)
    book = rulebook(left)
    assert len(book.rules) == 3
    for rule in [*book.rules, book.otherwise]:
        fitting = [row for row in left if all(meets(row["features"], condition) for condition in rule.conditions)]
        left = [row for row in left if row not in fitting]
        followed = sum(row["action"] == rule.action for row in fitting)
        assert (rule.followed, rule.times) == (followed, len(fitting))
        assert rule.text.endswith(f"({followed} of {len(fitting)} times)")


@pytest.mark.parametrize("count", [1, 12, 40, 400])
def test_a_random_player_gets_no_rules(count):
    spec = raiders.spec("raid", distractions=20)
    for seed in range(25):
        book = rulebook(raiders.decisions("p", count, raiders.at_random, distractions=20, seed=seed), spec)
        assert (book.rules, book.otherwise) == ([], None)


def test_what_the_game_forces_is_not_taken_for_the_players_rule():
    random, rows = Random(1), raiders.decisions("p", 400)
    for row in rows:
        seen = row["features"]
        legal = ["reload"] if seen["ammo"] < 5 else ["melee", "flee"] if seen["distance"] < 20 else raiders.ACTIONS
        row.update(action=random.choice(legal), options=[{"action": action} for action in legal])
    assert wording(rows) == []


def test_a_rule_can_test_a_category_or_a_range():
    def archer(seen, _):
        return "flee" if seen["weapon"] == "bow" else "reload" if 40 < seen["health"] < 60 else "attack"

    assert wording(raiders.decisions("p", 500, archer)) == [
        "chooses flee when weapon is bow",
        "chooses reload when health is over 40 and under 60, unless rule 1 applies",
    ]


def test_a_rule_stands_alone_where_a_yes_or_no_is_enough():
    def medic(seen, _):
        limit, action = (60, "reload") if seen["in_cover"] else (30, "flee")
        return action if seen["health"] < limit else "attack"

    assert sorted(wording(raiders.decisions("p", 800, medic))) == [
        "chooses flee when health is under 30 and not in cover",
        "chooses reload when health is under 60 and in cover",
    ]


def test_a_rule_can_test_the_previous_context():
    rows = raiders.decisions("p", 300, raiders.at_random)
    for before, row in pairwise(rows):
        if before["action"] == "reload":
            row["action"] = "flee"
    assert wording(rows) == ["chooses flee when the previous context is reload"]


def test_an_unknown_feature_meets_no_condition():
    rows = raiders.decisions("p", 400, lambda seen, _: "flee" if seen["health"] < 30 else "attack")
    for row in rows[::3]:
        row.update(action="attack", features=row["features"] | {"health": None})
    (rule,) = rulebook(rows).rules
    assert (rule.action, rule.followed) == ("flee", rule.times)


def test_a_game_with_nothing_to_test_or_to_choose_has_no_rules():
    assert wording([{"player": "p", "action": "a"}] * 50, {"game": "g", "actions": ["a"]}) == []
    assert wording([{"player": "p", "action": "a"}] * 50, {"game": "g", "actions": ["a", "b"]}) == []


def test_a_rule_says_so_when_its_action_is_not_always_on_offer():
    rows = raiders.decisions("p", 500, lambda seen, _: "reload" if seen["ammo"] < 10 else "attack")
    for row in rows[::3]:
        row.update(action="attack", options=[{"action": "attack"}, {"action": "flee"}])
    (rule,) = rulebook(rows).rules
    assert rule.text.startswith("chooses reload") and rule.text.endswith(f"of {rule.times} times it was on offer)")
