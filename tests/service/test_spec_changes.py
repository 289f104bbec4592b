import grpc
import pytest

from tests.service.scenes import COMBAT, combat_decisions
from tests.stack.calls import admin

PATCHED = {
    "actions": ["parley", "attack", {"name": "circle", "renamed_from": "flank"}, "heal", "flee"],
    "features": {
        "stamina": {"min": 0, "max": 1},
        "hit_points": {"min": 0, "max": 200, "renamed_from": "health"},
        "in_cover": "bool",
        "weapon": ["spear", "rifle", {"name": "longbow", "renamed_from": "bow"}, "knife"],
    },
    "contexts": {
        "last_stand": {"action": "heal", "attributes": {"hit_points": {"near": 5}}, "renamed_from": "desperate_heal"}
    },
    "factors": {"danger": {"traits": {"risk_appetite": 1}}},
}


def test_a_patch_keeps_what_was_learned_and_the_older_build_keeps_working(table):
    player = next(table.players)
    table.observe(combat_decisions(player, 2000))
    table.flush()
    old_decisions = combat_decisions(player, 1000, seed=1)
    before = table.accuracy(old_decisions)
    table.observe(combat_decisions(player, 10, seed=2))  # still in the tail as the spec changes

    reply = table.apply(PATCHED)
    assert (reply.game.version, list(reply.losses)) == (2, [])
    assert {'adds action "parley"', 'renames feature "health" to "hit_points"'} < set(reply.changes)
    assert table.accuracy(old_decisions, spec_version=1) >= before - 0.01 > 0.9
    assert "parley" not in table.predict_all([{"player": player}], spec_version=1)[0]["probabilities"]
    assert table.predict(player, features={"hit_points": 90, "in_cover": False})["action"] == "circle"

    for version in (1, 0):
        assert table.observe(combat_decisions(player, 100, seed=3 + version), spec_version=version)["notices"] == []
    table.flush()
    assert table.accuracy(old_decisions, spec_version=1) >= before - 0.01
    assert table.status().learned == 2210


def test_a_change_that_loses_learning_needs_confirming(service, table):
    smaller = {"actions": ["attack", "heal", "flee"], "features": {"health": ["low", "high"]}}
    table.observe(combat_decisions("p", 50))
    with pytest.raises(grpc.RpcError, match=r'drops action "flank".*drops feature "health"') as refusal:
        table.apply(smaller)
    assert refusal.value.code() == grpc.StatusCode.FAILED_PRECONDITION
    assert len(table.apply(smaller, dry_run=True).losses) == 5
    assert admin(service, "GetGame", game=table.game).game.version == 1

    assert table.apply(smaller, confirm=True).game.version == 2
    table.observe(combat_decisions("p", 50), spec_version=1)
    table.flush()
    assert set(table.predict("p")["probabilities"]) <= {"attack", "heal", "flee", "other"}
    assert (table.status().learned, table.status().set_aside) == (100, 0)


def test_the_same_spec_again_changes_nothing(table):
    reply = table.apply(COMBAT)
    assert (reply.game.version, list(reply.changes)) == (1, [])
    table.apply(PATCHED)
    assert table.apply(PATCHED).game.version == 2
    with pytest.raises(grpc.RpcError, match="id_space: cannot change"):
        table.apply(PATCHED | {"id_space": "arcade"}, confirm=True)
