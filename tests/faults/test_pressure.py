"""A full Redis, a flood, and input past the limits."""

import json
import re
import resource

import grpc
import psutil
import pytest
import redis

from playtell.v1.decisions_pb2 import Columns, Table
from playtell_core.spec import limits
from tests.stack.calls import admin, call, fetch
from tests.stack.learning import learning
from tests.stack.traffic import Producers, batch, despite_outages, predict, register, status


def send_until_refused(service, request):
    """Gives the refusal, and how many decisions were acknowledged before it."""
    for sequence in range(10_000):
        try:
            call(service, "Observe", **request, producer="filler", sequence=sequence)
        except grpc.RpcError as refusal:
            return refusal, sequence * len(request["columns"].players)
    pytest.fail("nothing was refused")


def test_a_full_redis_refuses_drains_erases_and_recovers(start_server):
    service = start_server("--redis-memory", 16, env={"PLAYTELL_MOST_BACKLOG": str(10**9)})
    register(service, "full")
    refusal, sent = send_until_refused(service, batch("full", [f"p{number % 16}" for number in range(4096)]))
    assert refusal.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert "memory" in refusal.details()
    assert status(service, "full").observed == sent

    # From the four fifths at which Observe refuses, to past the limit itself.
    with redis.Redis.from_url(service.redis_url) as client:
        client.config_set("maxmemory", "10mb")
        with pytest.raises(redis.OutOfMemoryError):
            client.set("anything", 1)
    assert predict(service, "full", "p1")["observations"] == sent // 16
    assert admin(service, "ErasePlayer", player="p0").games == ["full"]

    with learning(service):
        call(service, "Flush", game="full")
        counts = status(service, "full")
        assert (counts.learned, counts.erased) == (sent - sent // 16, sent // 16)
        assert despite_outages(lambda: call(service, "Observe", **batch("full", ["p1"])), seconds=30).accepted == 1


def test_a_flood_in_one_game_does_not_stop_another(start_server):
    service = start_server(env={"PLAYTELL_MOST_BACKLOG": "20000"})
    for game in ("flooded", "calm"):
        register(service, game)
    refusal, _ = send_until_refused(service, batch("flooded", [f"p{number % 64}" for number in range(4096)]))
    assert refusal.code() == grpc.StatusCode.RESOURCE_EXHAUSTED
    assert call(service, "Observe", **batch("calm", ["p"])).accepted == 1

    with learning(service), Producers([service], "flooded", rows=4096, pause=0).running():
        for count in (101, 201, 301):
            call(service, "Observe", **batch("calm", ["p"] * 100))
            call(service, "Flush", game="calm")
            assert status(service, "calm").learned == count


def _rows(count, **fields):
    return {"columns": Columns(players=["p"] * count, actions=["heal"] * count, **fields)}


def _names(count):
    return [f"n{number}" for number in range(count)]


def _one(**fields):
    return {"observations": [{"player": "p", "action": "heal"} | fields]}


PAST_A_LIMIT = {
    "4194304": _rows(1, sessions=["s" * limits.MESSAGE_BYTES]),
    "16,?384": _rows(400_000),
    "512": _rows(1, features=Table(names=_names(100_000), numbers=bytes(800_000))),
    "256.*options|options.*256": _rows(1, option_counts=[300_000], option_actions=["heal"] * 300_000),
    "64": _one(options=[{"action": "heal", "factors": {name: {"number_value": 1} for name in _names(65)}}]),
    "player.*256": _one(player="p" * 1_000_000),
}


@pytest.mark.skipif(not hasattr(resource, "prlimit"), reason="capping another process's memory needs Linux")
def test_input_past_each_limit_is_refused_under_a_memory_cap(start_server):
    service = start_server()
    register(service, "limits")
    assert call(service, "Observe", **batch("limits", ["p"])).accepted == 1
    server = psutil.Process(service.process.pid)
    cap = server.memory_info().data + (512 << 20)
    resource.prlimit(server.pid, resource.RLIMIT_DATA, (cap, cap))

    for limit, fields in PAST_A_LIMIT.items():
        with pytest.raises(grpc.RpcError) as refusal:
            call(service, "Observe", game="limits", **fields)
        assert refusal.value.code() in (grpc.StatusCode.INVALID_ARGUMENT, grpc.StatusCode.RESOURCE_EXHAUSTED)
        assert re.search(limit, refusal.value.details())
    # Small on the wire, but billions of cells if each row got a column for every name.
    sparse = [{"player": "p", "action": "heal", "features": {name: 1}} for name in _names(limits.DECISIONS)]
    for observations in (sparse, [{}] * 1_000_000, [{"player": "p" * limits.MESSAGE_BYTES}]):
        body = json.dumps({"game": "limits", "observations": observations}, separators=(",", ":")).encode()
        url = f"{service.http_url}/playtell.v1.PlayerModels/Observe"
        code, _, text = fetch(url, body)
        assert code in (400, 413)
        assert re.search("limit|at most", text)
    with pytest.raises(grpc.RpcError, match="256"):
        admin(service, "ApplyGame", spec=json.dumps({"game": "wide", "actions": _names(limits.ACTIONS + 1)}))

    assert status(service, "limits").observed == 1
    assert call(service, "Observe", **batch("limits", ["p"])).accepted == 1
