import asyncio
import queue

import grpc
import pytest
from grpc_health.v1 import health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha.proto_reflection_descriptor_database import ProtoReflectionDescriptorDatabase

from playtell.v1.player_models_pb2 import ObserveRequest, PredictRequest
from playtell.v1.player_models_pb2_grpc import PlayerModelsStub
from tests.service.scenes import post
from tests.stack.calls import admin, fetch
from tests.stack.watching import eventually, pids


def fleeing(table, player):
    return ObserveRequest(game=table.game, observations=[{"player": player, "action": "flee"}])


def test_streams_answer_in_order_and_stay_open_while_workers_are_scaled(service, table):
    player, observations, queries = next(table.players), queue.Queue(), queue.Queue()
    acknowledgements = table.stub.StreamObserve(iter(observations.get, None), timeout=240)
    predictions = table.stub.StreamPredict(iter(queries.get, None), timeout=240)
    usual = len(pids(service))
    for count, workers in enumerate([usual + 1, usual], 1):
        admin(service, "ScaleWorkers", minimum=workers)
        observations.put(fleeing(table, player))
        assert next(acknowledgements).accepted == 1
        eventually(lambda workers=workers: len(pids(service)) == workers)
        queries.put(PredictRequest(game=table.game, queries=[{"player": player}]))
        assert next(predictions).predictions[0].observations == count
    observations.put(fleeing(table, ""))
    queries.put(None)
    with pytest.raises(grpc.RpcError, match="expected an id"):
        next(acknowledgements)
    observations.put(None)
    assert list(predictions) == []


def test_a_burst_of_five_thousand_calls_is_answered(service, table):
    request = PredictRequest(game=table.game, queries=[{"player": next(table.players)}])

    async def burst():
        async with grpc.aio.insecure_channel(service.address) as channel:
            predict = PlayerModelsStub(channel).Predict
            return await asyncio.gather(*(predict(request, timeout=240) for _ in range(5000)))

    assert all(reply.predictions[0].action for reply in asyncio.run(burst()))


def test_fifty_streams_dropped_without_closing_lose_nothing_and_hold_nothing_up(service, table):
    player, feeds = next(table.players), [queue.Queue() for _ in range(50)]
    with grpc.insecure_channel(service.address, [("grpc.use_local_subchannel_pool", 1)]) as channel:
        streams = [PlayerModelsStub(channel).StreamObserve(iter(feed.get, None)) for feed in feeds]
        for feed, stream in zip(feeds, streams, strict=True):
            feed.put(fleeing(table, player))
            next(stream)
    for feed in feeds:
        feed.put(None)
    assert table.stub.Observe(fleeing(table, player), timeout=60).accepted == 1
    assert table.predict(player)["observations"] == 51


def test_health_reflection_and_metrics_are_served(service, table):
    table.observe([{"player": "p", "action": "flee"}] * 3)
    with grpc.insecure_channel(service.address) as channel:
        reply = health_pb2_grpc.HealthStub(channel).Check(health_pb2.HealthCheckRequest(), timeout=60)
        assert reply.status == reply.SERVING
        assert {"playtell.v1.PlayerModels", "playtell.v1.Admin"} < set(
            ProtoReflectionDescriptorDatabase(channel).get_services()
        )
    pages = {path: fetch(f"{service.http_url}/{path}")[2] for path in ("healthz", "readyz", "metrics")}
    assert (pages["healthz"], pages["readyz"]) == ("alive\n", "ready\n")
    assert f'playtell_observed_total{{game="{table.game}"}} 3.0' in pages["metrics"]


def test_json_replies_use_the_protos_names_numbers_for_counts_and_leave_nothing_out(service, table):
    player = next(table.players)
    row = {"player": player, "session": "m41", "time": "2027-01-02T12:00:00Z", "action": "flee"}
    body = {"game": table.game, "producer": "match", "sequence": 12, "observations": [row]}
    assert post(service, "PlayerModels/Observe", body) == (200, {"accepted": 1, "duplicate": False, "notices": []})
    _, reply = post(service, "PlayerModels/Predict", {"game": table.game, "queries": [{"player": player}]})
    (prediction,) = reply["predictions"]
    assert list(prediction) == ["action", "choice", "probabilities", "context", "contexts", "observations", "stale"]
    assert (prediction["observations"], prediction["stale"], reply["notices"]) == (1, False, [])
    assert post(service, "PlayerModels/GetProfile", {"player": player})[1]["games"][table.game]["observations"] == 1
    assert post(service, "PlayerModels/GetProfile", {"player": "nobody"}) == (200, {"traits": {}, "games": {}})
    assert post(service, "PlayerModels/Flush", {"game": table.game, "player": player}) == (200, {})


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"observations": [{"features": {"health": nan}}]}', "nan"),
        (b"\xff", "not valid JSON"),
        (b"", "not valid JSON"),
        (b"[" * 100_000, "not valid JSON"),
        (b"[]", "not a JSON object"),
        ({"observatons": []}, "observatons"),
        ({"sequence": -1}, "sequence"),
        ({"observations": {}}, "observations: expected a list"),
        ({"observations": [3]}, "observations[0]: expected an object, got 3"),
        ({"observations": [{"player": 76561198000000001}]}, "observations[0].player: expected a string"),
        (
            {"observations": [{"player": "p", "acton": "flee"}]},
            "observations[0].acton: expected a known field (action)",
        ),
        ({"observations": [{"player": "p", "time": "noon"}]}, "observations[0].time: expected a time"),
        ({"on_invalid": "ignore"}, 'on_invalid: expected "reject" or "skip"'),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_bad_json_gets_400_and_its_cause(service, table, body, cause):
    status, reply = post(
        service, "PlayerModels/Observe", body if isinstance(body, bytes) else {"game": table.game, **body}
    )
    assert (status, reply["code"]) == (400, "invalid_argument")
    assert cause in reply["message"]
