"""A server that is alone answers from its cache, and must still know every acknowledged decision."""

import random
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest
import redis

from playtell_server.cache.attendance import LISTED_SECONDS
from tests.service.scenes import DANGER, DANGER_OPTIONS, Table, as_query, combat_decisions
from tests.stack.calls import admin
from tests.stack.learning import learning
from tests.stack.watching import eventually


def reads_of_tails(server):
    with redis.from_url(server.redis_url) as client:
        return client.info("commandstats").get("cmdstat_getrange", {}).get("calls", 0)


def answers_alone(table, player):
    before = reads_of_tails(table.service)
    table.predict(player)
    return reads_of_tails(table.service) == before


def test_it_follows_a_player_without_reading_them_and_answers_as_a_server_that_does(start_server):
    table = Table(start_server())
    table.predict("p")
    before = reads_of_tails(table.service)
    for nth, row in enumerate(combat_decisions("p", 40)):
        assert table.predict_all([as_query(row)])[0]["observations"] == nth
        table.observe([row], producer="match", sequence=nth)
    assert reads_of_tails(table.service) == before
    assert table.observe([row], producer="match", sequence=nth)["duplicate"]
    table.predict("bystander")
    table.observe(combat_decisions("bystander", 5))

    queries = [as_query(row) for player in ("p", "bystander") for row in combat_decisions(player, 5, seed=1)]
    followed = table.predict_all(queries)
    second = Table(start_server("--redis", table.service.redis_url), game=table.game)
    for ours, theirs in zip(followed, second.predict_all(queries), strict=True):
        assert ours["observations"] == theirs["observations"]
        assert ours["probabilities"] == pytest.approx(theirs["probabilities"], abs=1e-5)


def test_it_sees_at_once_what_a_server_that_came_and_went_acknowledged(start_server):
    first = Table(start_server())
    eventually(lambda: answers_alone(first, "p"))
    second = Table(start_server("--redis", first.service.redis_url), game=first.game)
    second.observe(combat_decisions("p", 3))
    assert first.predict("p")["observations"] == 3
    second.observe(combat_decisions("p", 4))
    second.service.stop()
    time.sleep(LISTED_SECONDS + 1)
    assert first.predict("p")["observations"] == 7
    eventually(lambda: answers_alone(first, "p"))


def test_it_forgets_an_erased_player_and_takes_in_an_imported_one(start_server):
    table = Table(start_server())
    table.observe(combat_decisions("p", 9))
    (record,) = admin(table.service, "ExportPlayer", player="p").records
    assert [table.predict(player)["observations"] for player in "pq"] == [9, 0]
    admin(table.service, "ImportPlayer", player="q", record=record)
    admin(table.service, "ErasePlayer", player="p")
    assert [table.predict(player)["observations"] for player in "pq"] == [0, 9]


def test_it_keeps_what_a_player_brings_from_another_game_until_they_play_that_again(start_server):
    server = start_server()
    first, second = Table(server, DANGER), Table(server, DANGER)
    chances = []
    for action in ("bold", "safe"):
        first.observe([{"player": "p", "options": DANGER_OPTIONS, "action": action}] * 30)
        chances.append(second.predict("p", options=DANGER_OPTIONS)["probabilities"]["bold"])
        with redis.from_url(server.redis_url) as client:
            client.config_resetstat()
            assert second.predict("p", options=DANGER_OPTIONS)["probabilities"]["bold"] == chances[-1]
            assert "cmdstat_strlen" not in client.info("commandstats")
    assert chances[0] > 0.55 > chances[1]


def test_a_stale_answer_ends_once_the_workers_have_caught_up_with_no_flush(start_server):
    table = Table(start_server())
    table.observe(combat_decisions("p", 1000))
    assert table.predict("p")["stale"]
    with learning(table.service):
        eventually(lambda: not table.predict("p")["stale"])


def test_crossing_calls_never_miss_a_decision_or_count_one_twice(start_server):
    table = Table(start_server(env={"PLAYTELL_CACHE_MEGABYTES": "16"}))
    owned = [[f"{thread}:{n}" for n in range(4)] for thread in range(6)]
    everyone, sent, acknowledged = [player for own in owned for player in own], Counter(), Counter()

    def play(thread):
        dice = random.Random(thread)
        for _ in range(150):
            players = dice.choices(owned[thread], k=dice.choice([1, 2, 40]))
            sent.update(players)
            table.observe([{"player": player, "action": "flee"} for player in players])
            acknowledged.update(players)
            asked = dice.sample(everyone, 6) + [f"stranger {dice.random()}" for _ in range(dice.choice([0, 0, 100]))]
            least = [acknowledged[player] for player in asked]
            predictions = table.predict_all([{"player": player} for player in asked])
            for player, low, prediction in zip(asked, least, predictions, strict=True):
                assert low <= prediction["observations"] <= sent[player]

    with learning(table.service), ThreadPoolExecutor(len(owned)) as threads:
        list(threads.map(play, range(len(owned))))
    assert [table.predict(player)["observations"] for player in everyone] == [sent[player] for player in everyone]
