"""Workers' claims and commits, taken step by step so that others can come between."""

import time
from pathlib import Path

import pytest
import redis

from playtell_core.models.default import Model
from playtell_core.store.appending import Identity
from playtell_core.store.erasure import tombstone
from playtell_server.cache import Caches
from playtell_workers.folding import Folding
from tests.encoding import batch_of, game_of
from tests.service.scenes import COMBAT, Table, combat_decisions
from tests.stack.calls import admin
from tests.stack.watching import eventually
from tests.store.scenes import with_store


async def fold_all(store, between_read_and_commit=None):
    commit = store.claims.commit

    async def late_commit(*arguments):
        store.claims.commit = commit
        await between_read_and_commit()
        return await commit(*arguments)

    if between_read_and_commit:
        store.claims.commit = late_commit
    folding = Folding(store)
    for game in store.catalog:
        await store.progress.hurry(game)
    while await folding.step():
        pass


def files_holding(folder, text):
    return [path for path in Path(folder).rglob("*.aof*") if text.encode() in path.read_bytes()]


def test_an_erasure_that_races_a_commit_a_cache_and_a_late_upload_leaves_only_a_tombstone(start_server):
    player, server = "steam:76561198000000042", start_server()
    table = Table(server, COMBAT | {"factors": {"danger": {"traits": {"risk_appetite": 1}}}})
    second = Table(start_server("--redis", server.redis_url), table.spec, game=table.game)
    timed = [row | {"time": time.time(), "session": player} for row in combat_decisions(player, 100)]
    table.observe(timed + combat_decisions("bystander", 100), producer=f"console of {player}", sequence=1)
    assert second.predict(player)["observations"] == 100
    assert files_holding(server.data, player)

    async def erase():
        admin(server, "ErasePlayer", player=player)

    with_store(server.redis_url, lambda store: fold_all(store, erase))
    assert second.observe(timed)["accepted"] == 0
    assert [second.predict(who)["observations"] for who in (player, "bystander")] == [0, 100]
    assert (table.status().learned, table.status().erased) == (100, 100)
    with redis.from_url(server.redis_url) as client:
        client.config_set("rdbcompression", "no")
        assert not [key for key in client.scan_iter() if player.encode() in key + (client.dump(key) or b"")]
        assert client.zrange("pt:{0}:erased", 0, -1) == [tombstone(":", player)]

    def disk_is_clean():
        try:
            return not files_holding(server.data, player) and files_holding(server.data, "bystander")
        except FileNotFoundError:
            return False

    eventually(disk_is_clean)


def test_two_workers_with_the_same_player_learn_each_decision_once(start_server):
    server = start_server()
    table = Table(server)
    table.observe(combat_decisions("p", 100))

    async def scenario(store):
        async def overtake():
            await store.link.call("DEL", "pt:{0}:1:leases")  # as when the first one's lease runs out
            await fold_all(store)
            table.observe(combat_decisions("p", 7))

        await fold_all(store, overtake)
        await fold_all(store)

    with_store(server.redis_url, scenario)
    assert (table.status().learned, table.status().backlog, table.predict("p")["observations"]) == (107, 0, 107)


def test_a_row_that_keeps_crashing_the_learner_is_set_aside_alone(start_server, monkeypatch):
    server, learn = start_server(), Model.learn
    table = Table(server)
    rows = combat_decisions("p", 100)
    rows[41]["features"]["health"] = 66.6
    table.observe(rows + combat_decisions("bystander", 100))

    def learn_or_crash(model, states, slots, decisions, **options):
        if (decisions.features[:, 0] % 1).any():
            raise ArithmeticError
        return learn(model, states, slots, decisions, **options)

    monkeypatch.setattr(Model, "learn", learn_or_crash)
    with_store(server.redis_url, fold_all)
    status = table.status()
    assert (status.learned, status.set_aside, status.backlog) == (199, 1, 0)


@pytest.mark.parametrize("read_is_first", [True, False])
def test_a_cache_read_that_crosses_an_append_counts_its_rows_once(redis_url, read_is_first):
    async def scenario(store):
        await store.catalog.register(game_of(COMBAT | {"game": "combat"}), 0)
        game, caches, news = store.catalog.get("combat"), Caches(store, 16 << 20), store.players.news
        batch = batch_of(game.game, combat_decisions("p", 3))
        await caches.attendance.renew()

        async def append():
            appended = await store.appending.append(game, 1, batch, Identity("match", 1, b"-", 60), {}, 1000)
            if not read_is_first:
                await caches.of(game).current(["p"])
            return appended

        async def late_news(*arguments):
            store.players.news, reply = news, await news(*arguments)
            await caches.follow(game, 1, batch, append())
            return reply

        if read_is_first:
            store.players.news = late_news
            await caches.of(game).current(["p"])
        else:
            await caches.follow(game, 1, batch, append())
        assert caches.attendance.term
        return (await caches.of(game).current(["p"])).observations[0]

    assert with_store(redis_url, scenario) == 3
