"""What every part of the wide benchmark times, and how it is printed."""

import statistics
import time
from collections.abc import Callable

import grpc

from benchmarks.speed.play import BATCH, Play, Shape
from playtell.v1 import player_models_pb2 as wire
from playtell.v1.explanations_pb2 import ExplainRequest
from playtell.v1.player_models_pb2_grpc import PlayerModelsStub

USUAL = Shape(players=1000)


def milliseconds(call: Callable[[], object], repeats: int = 40) -> float:
    def once() -> float:
        start = time.perf_counter()
        call()
        return 1000 * (time.perf_counter() - start)

    return statistics.median(once() for _ in range(repeats))


def show(name: str, figures: dict[str, float]) -> None:
    print(f"{name}: " + "; ".join(f"{label} {value:,.{2 if value < 100 else 0}f}" for label, value in figures.items()))


def learn(stub: PlayerModelsStub, plays: list[Play], batches: int, rows: int = BATCH) -> float:
    """Decisions a second, acknowledged and learned."""
    requests = [play.observations(rows) for _ in range(batches) for play in plays]
    start = time.perf_counter()
    for request in requests:
        while not _accepted(stub, request):
            pass
    for play in plays:
        stub.Flush(wire.FlushRequest(game=play.shape.game))
    return len(requests) * rows / (time.perf_counter() - start)


def _accepted(stub: PlayerModelsStub, request: wire.ObserveRequest) -> bool:
    try:
        return bool(stub.Observe(request))
    except grpc.RpcError as error:
        if error.code() != grpc.StatusCode.RESOURCE_EXHAUSTED:
            raise
        return False


def answers(stub: PlayerModelsStub, play: Play) -> dict[str, float]:
    fresh, one, many = iter([play.queries(64) for _ in range(3)]), play.queries(1), play.queries(64)
    player = one.columns.players[0]
    explain = {"game": play.shape.game, "player": player}
    return {
        "Predict 64 cold ms": milliseconds(lambda: stub.Predict(next(fresh)), 3),
        "Predict 1 ms": milliseconds(lambda: stub.Predict(one)),
        "Predict 64 ms": milliseconds(lambda: stub.Predict(many)),
        "GetProfile ms": milliseconds(lambda: stub.GetProfile(wire.GetProfileRequest(player=player))),
        "Explain ms": milliseconds(lambda: stub.Explain(ExplainRequest(**explain)), 3),
    }
