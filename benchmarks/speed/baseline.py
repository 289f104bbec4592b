"""What a team would build instead: a batched gRPC service with Vowpal Wabbit in its process.

It takes Playtell's own columnar messages on the same gRPC stack, and makes one durable Redis append for each batch.
It checks no input, and its model lives only in its memory.
"""

import asyncio
import sys

import grpc
import numpy as np
import redis.asyncio
import uvloop

from benchmarks.wabbit import RATES, workspace
from playtell.v1 import player_models_pb2_grpc
from playtell.v1.decisions_pb2 import Columns
from playtell.v1.player_models_pb2 import FlushResponse, ObserveResponse, PredictResponse


class Wabbit:
    def __init__(self, actions: int, rate: float) -> None:
        self.workspace, self.actions = workspace(actions, rate), [f"a{n}" for n in range(actions)]
        self._labels = {name: f"{n + 1} " for n, name in enumerate(self.actions)}

    def learn(self, columns: Columns) -> None:
        for action, line in zip(columns.actions, lines(columns), strict=True):
            self.workspace.learn(self._labels[action] + line)

    def predict_and_learn(self, columns: Columns) -> list[list[float]]:
        """In one pass: learning leaves behind the prediction that it started from."""
        predictions = []
        for action, line in zip(columns.actions, lines(columns), strict=True):
            example = self.workspace.parse(self._labels[action] + line)
            self.workspace.learn(example)
            predictions.append(example.get_prediction())
            self.workspace.finish_example(example)
        return predictions

    def predict(self, columns: Columns) -> np.ndarray:
        return np.array([self.workspace.predict(line) for line in lines(columns)])


def lines(columns: Columns) -> list[str]:
    """The player, each number in ten bins, and each number scaled. Whole numbers are the quickest to format."""
    names = columns.features.names[:]
    values = np.frombuffer(columns.features.numbers).reshape(-1, len(names))
    cells = np.hstack([values // 10.001, values * 10]).astype(int).tolist()
    layout = f"|p %s |f {' '.join(f'{n}=%d' for n in names)} |n:0.001 {' '.join(f'{n}:%d' for n in names)}"
    return [layout % (player.replace(":", "_"), *row) for player, row in zip(columns.players, cells, strict=True)]


def best_rate(actions: int, batches: list[Columns]) -> float:
    """The rate with the least log-loss on the last tenth of these batches, after learning the rest."""

    def loss(rate: float) -> float:
        wabbit, split = Wabbit(actions, rate), len(batches) * 9 // 10
        for columns in batches[:split]:
            wabbit.learn(columns)
        taken = [wabbit.predict(c)[np.arange(len(c.actions)), [int(a[1:]) for a in c.actions]] for c in batches[split:]]
        return -np.log(np.concatenate(taken)).mean()

    return min(RATES, key=loss)


class Servicer(player_models_pb2_grpc.PlayerModelsServicer):
    def __init__(self, redis_url: str, wabbit: Wabbit) -> None:
        self._redis, self._wabbit = redis.asyncio.from_url(redis_url), wabbit

    async def Observe(self, request, context):
        await self._redis.xadd("decisions", {"batch": request.SerializeToString()})
        self._wabbit.learn(request.columns)
        return ObserveResponse(accepted=len(request.columns.players))

    async def Predict(self, request, context):
        shares = self._wabbit.predict(request.columns)
        rows, actions = shares.shape
        starts, ids = np.arange(rows + 1, dtype=np.int32) * actions, np.arange(rows * actions, dtype=np.int32) % actions
        picks = (starts[:-1] + shares.argmax(axis=1)).astype(np.int32)
        arrays = {"starts": starts, "ids": ids, "probabilities": shares, "picks": picks}
        return PredictResponse(columns={"words": self._wabbit.actions} | {k: v.tobytes() for k, v in arrays.items()})

    async def Flush(self, request, context):
        return FlushResponse()


async def serve(redis_url: str, actions: int, rate: float) -> None:
    server = grpc.aio.server(
        options=[(f"grpc.server.max_pending_requests{kind}", 1 << 20) for kind in ("", "_hard_limit")]
    )
    player_models_pb2_grpc.add_PlayerModelsServicer_to_server(Servicer(redis_url, Wabbit(actions, rate)), server)
    port = server.add_insecure_port("127.0.0.1:0")
    await server.start()
    print(f"127.0.0.1:{port}", flush=True)
    await asyncio.Event().wait()


if __name__ == "__main__":
    uvloop.run(serve(sys.argv[1], int(sys.argv[2]), float(sys.argv[3])))
