import asyncio
import contextlib
import sqlite3
import subprocess
import time

import grpc
import pytest
import redis

from playtell_cli.stack.service import playtell_command
from playtell_core.errors import FailedPrecondition, Invalid
from playtell_core.store import connect
from playtell_core.store.backup import back_up, restore
from tests.stack.calls import admin, call
from tests.stack.clusters import RedisNodes
from tests.stack.learning import learning
from tests.stack.traffic import Producers, batch, predict, register, status
from tests.stack.watching import eventually


def playtell(*arguments):
    subprocess.run(playtell_command(*map(str, arguments)), check=True)


def test_a_backup_of_a_busy_service_goes_into_a_cluster_and_resending_counts_each_decision_once(start_server, tmp_path):
    source = start_server()
    register(source, "busy")
    with learning(source), Producers([source], "busy", players=600, pause=0).running() as producers:
        eventually(lambda: status(source, "busy").learned > 2000)
        started = time.monotonic()
        playtell("backup", tmp_path / "backup", "--data", source.data)

    with RedisNodes(tmp_path, count=3) as cluster:
        playtell("restore", tmp_path / "backup", "--redis", cluster.url)
        assert all(node.client.keys("pt:*:t:*") for node in cluster.nodes)
        target = start_server("--redis", cluster.url)
        with learning(target):
            for sent in producers.batches:
                assert call(target, "Observe", **sent.request).duplicate or sent.acknowledged > started
            call(target, "Flush", game="busy")
        counts = status(target, "busy")
        assert counts.observed == counts.learned == producers.acknowledged
        for player in producers.players[::20]:
            assert predict(target, "busy", player)["observations"] == predict(source, "busy", player)["observations"]

        playtell("backup", tmp_path / "second", "--redis", cluster.url)
        playtell("restore", tmp_path / "second", "--data", tmp_path / "single")
        single = start_server("--data", tmp_path / "single")
        assert predict(single, "busy", "player-1") == predict(target, "busy", "player-1")
        assert call(single, "Observe", **producers.batches[-1].request).duplicate
        target.stop()


def test_a_stopped_folder_keeps_its_profiles_erasures_and_keys(start_server, tmp_path):
    server, odd = start_server(), "steam:{7}*\n:t:é"
    register(server, "kept")
    late = batch("kept", ["gone"])
    call(server, "Observe", **batch("kept", [odd, "gone"] * 50))
    with learning(server):
        call(server, "Flush", game="kept")
    call(server, "Observe", **batch("kept", [odd] * 3))
    admin(server, "ErasePlayer", player="gone")
    before = predict(server, "kept", odd), call(server, "GetProfile", player=odd)
    with redis.Redis.from_url(server.redis_url) as client:
        client.client_pause(600_000, all=False)  # as in a backup's last round
        assert predict(server, "kept", odd) == before[0]
        client.client_unpause()
    secret = admin(server, "CreateKey", name="owner", scopes=["admin"]).secret
    server.stop()

    playtell("backup", tmp_path / "backup", "--data", server.data)
    assert b"gone" not in (tmp_path / "backup").read_bytes()
    playtell("restore", tmp_path / "backup", "--data", tmp_path / "new")
    restored = start_server("--data", tmp_path / "new")
    with pytest.raises(grpc.RpcError, match="UNAUTHENTICATED"):
        predict(restored, "kept", odd)
    restored.key = secret
    assert (predict(restored, "kept", odd), call(restored, "GetProfile", player=odd)) == before
    assert call(restored, "Observe", **late).accepted == 0


@pytest.fixture(scope="module")
def backup(service, tmp_path_factory):
    register(service, "backed-up")
    call(service, "Observe", **batch("backed-up", [f"backed-up-{number}" for number in range(200)]))
    path = tmp_path_factory.mktemp("backup") / "backup"
    back_up(service.redis_url, path)
    return path


def test_a_damaged_or_newer_file_changes_nothing(backup, redis_url, tmp_path):
    whole, file = backup.read_bytes(), tmp_path / "file"
    for content in (b"", b"player,action\n", whole[: len(whole) // 2], whole.replace(b"backed-up-7", b"backed-up-x")):
        file.write_bytes(content)
        with pytest.raises(Invalid, match="backup"):
            asyncio.run(restore(redis_url, file))
    file.write_bytes(whole)
    with contextlib.closing(sqlite3.connect(file)) as database:
        database.execute("PRAGMA user_version = 2")
    with pytest.raises(FailedPrecondition, match="format 2"):
        asyncio.run(restore(redis_url, file))
    assert redis.Redis.from_url(redis_url).dbsize() == 0


def test_an_interrupted_restore_is_never_served_and_nothing_is_overwritten(backup, redis_url):
    def interrupt(_):
        raise InterruptedError

    with pytest.raises(InterruptedError):
        asyncio.run(restore(redis_url, backup, interrupt))
    with pytest.raises(FailedPrecondition, match="restore"):
        asyncio.run(connect(redis_url))
    asyncio.run(restore(redis_url, backup))
    with pytest.raises(FailedPrecondition, match="already"):
        asyncio.run(restore(redis_url, backup))
    with pytest.raises(FailedPrecondition, match="exists"):
        back_up(redis_url, backup)
