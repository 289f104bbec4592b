"""Servers by themselves: what they answer while nothing is being learned."""

import pytest

from tests.service.scenes import COMBAT, Refused, Table, as_query, combat_decisions, post
from tests.stack.calls import admin
from tests.stack.learning import learning
from tests.stack.watching import eventually


def test_two_servers_agree_and_say_when_they_have_only_the_latest_decisions(start_server):
    first = start_server()
    here = Table(first)
    there = Table(start_server("--redis", first.redis_url), game=here.game)
    queries = [as_query(row) for row in combat_decisions("p", 20, seed=1)]
    for rows in (combat_decisions("p", 200), combat_decisions("p", 56, seed=2)):
        here.observe(rows)
        here.predict("p")
    for ours, theirs in zip(here.predict_all(queries), there.predict_all(queries), strict=True):
        assert theirs["probabilities"] == pytest.approx(ours["probabilities"], abs=1e-5)
        assert (theirs["observations"], theirs["stale"]) == (256, False)

    here.observe(combat_decisions("p", 3000) + [{"player": "p", "action": "flee"}] * 100)
    behind = there.predict("p")
    assert (behind["action"], behind["observations"], behind["stale"]) == ("flee", 3356, True)
    status, reply = post(first, "PlayerModels/Flush", {"game": here.game}, Connect_Timeout_Ms="200")
    assert (status, reply["code"]) == (504, "deadline_exceeded")
    with learning(first):
        here.flush()
    assert not there.predict("p")["stale"]

    here.apply(COMBAT | {"actions": [*COMBAT["actions"], "parley"]})
    assert there.observe([{"player": "p", "action": "parley"}])["notices"] == []
    admin(first, "ErasePlayer", player="p")
    assert there.predict("p")["observations"] == 0


def test_a_small_cache_gives_the_same_answers_as_a_large_one(start_server):
    large = start_server()
    here = Table(large)
    there = Table(start_server("--redis", large.redis_url, env={"PLAYTELL_CACHE_MEGABYTES": "16"}), game=here.game)
    actions = COMBAT["actions"]
    here.observe([{"player": str(n), "action": actions[n % 4]} for n in range(5000) for _ in range(1 + n % 3)])
    queries = [{"player": str(n * 7 % 5000)} for n in range(6000)]
    for _ in range(2):
        assert there.predict_all(queries) == here.predict_all(queries)


def test_a_long_backlog_is_refused_until_workers_catch_up(start_server):
    server = start_server(env={"PLAYTELL_MOST_BACKLOG": "1000"})
    table, other = Table(server), Table(server)
    table.observe(combat_decisions("p", 1100))
    with pytest.raises(Refused, match="resource_exhausted: the workers are too far behind"):
        table.observe(combat_decisions("p", 1))
    assert other.observe(combat_decisions("p", 1))["accepted"] == 1
    with learning(server):
        eventually(lambda: table.status().learned == 1100)
    assert table.observe(combat_decisions("p", 1))["accepted"] == 1


def test_idle_players_are_removed_only_when_retention_is_set(start_server):
    server = start_server()
    table = Table(server)
    table.observe(combat_decisions("idle", 5))
    with learning(server):
        table.flush()
    table.observe(combat_decisions("not yet learned", 5))
    assert table.status().players == 2
    start_server("--redis", server.redis_url, env={"PLAYTELL_RETENTION_DAYS": "0.000001"})
    eventually(lambda: table.status().players == 1)
    assert [table.predict(player)["observations"] for player in ("idle", "not yet learned")] == [0, 5]
