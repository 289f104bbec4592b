import numpy as np
import pytest

from playtell_core.models.templates import Templates
from tests.encoding import batch_of, game_of

SPEC = """
game: skyraid
actions: [attack, heal, flee]
features:
  health: {min: 0, max: 100}
  gold: {min: 0, max: 100000, scale: log}
  in_cover: bool
  weapon: [rifle, bow]
contexts:
  desperate_heal:
    action: heal
    attributes: {health: {near: 10, weight: 3}, in_cover: {is: false, weight: 0.5}}
  ambush:
    action: attack
    action_weight: 1
    attributes: {weapon: {is: bow}, in_cover: {is: true}}
  robbery:
    action: attack
    action_weight: 1
    attributes: {gold: {near: 100}}
"""


class Interpreter:
    def __init__(self, memory=0.0, published=False):
        self.game = game_of(SPEC + f"interpretation: {{memory: {memory}}}")
        self.templates = Templates(self.game, published=published)
        self.memories = np.zeros((1, self.templates.width), np.float32)

    def contexts(self, action=None, session="", recent=None, **features):
        """By action. The decision is learned if it has one."""
        row = {"player": "p", "session": session, "features": features}
        row |= {"action": action} if action else {"recent": recent}
        decisions = batch_of(self.game, [row]).decisions
        ids = self.templates.interpret(self.memories, np.zeros(1, np.int32), decisions, learn=bool(action))
        actions, contexts = self.game.actions.by_id, self.game.contexts.by_id
        return {actions[a]: contexts[c] for a, c in zip(decisions.option_actions, ids, strict=True)}


@pytest.mark.parametrize(
    ("features", "action", "context"),
    [
        ({"health": 12, "in_cover": False}, "heal", "desperate_heal"),
        ({"health": 12, "in_cover": False}, "flee", "flee"),
        ({"health": 80, "in_cover": False}, "heal", "heal"),
        ({"health": -500, "in_cover": False}, "heal", "desperate_heal"),
        ({"in_cover": False}, "heal", "heal"),
        ({"weapon": "bow", "in_cover": True}, "attack", "ambush"),
        ({"weapon": "rifle", "in_cover": True}, "attack", "attack"),
        ({"gold": 300}, "attack", "robbery"),
        ({"gold": 10000}, "attack", "attack"),
    ],
)
def test_an_action_gets_its_own_best_template_or_stays_plain(features, action, context):
    assert Interpreter().contexts(**features)[action] == context


def test_as_published_the_highest_sum_wins_whatever_its_action():
    published = Interpreter(published=True)
    assert published.contexts(health=100, in_cover=True)["heal"] == "desperate_heal"
    # 3.5 for the situation of a desperate heal, against 1 for the action of an ambush.
    assert published.contexts(health=10, in_cover=False)["attack"] == "desperate_heal"
    assert published.contexts(health=10, in_cover=False)["flee"] == "flee"


def test_with_memory_a_context_outlasts_one_decision_but_not_its_session():
    interpreter = Interpreter(memory=0.9)
    assert interpreter.contexts("heal", "m1", health=10, in_cover=False)["heal"] == "desperate_heal"
    for _ in range(10):
        interpreter.contexts("flee", "m1", health=10, in_cover=False)
    before = interpreter.memories.copy()
    assert interpreter.contexts(None, "m1", health=90)["heal"] == "desperate_heal"
    assert interpreter.contexts(None, "m2", health=90)["heal"] == "heal"
    assert interpreter.contexts(None, "m1", recent=["flee"], health=90)["heal"] == "heal"
    assert (interpreter.memories == before).all()
    assert [interpreter.contexts("heal", "m1", health=90)["heal"] for _ in range(5)][-1] == "heal"


def test_as_published_past_actions_accumulate_too():
    interpreter = Interpreter(memory=0.9, published=True)
    situation = {"health": 100, "weapon": "bow", "in_cover": True}
    assert interpreter.contexts(**situation)["attack"] == "ambush"
    for _ in range(10):
        interpreter.contexts("heal", **situation)
    assert interpreter.contexts(**situation)["attack"] == "desperate_heal"
