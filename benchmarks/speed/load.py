"""The load generator. Paced calls are open-loop: each is timed from when it was due, however late the one before."""

import asyncio
import gc
import time
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import grpc
import numpy as np

from playtell.v1.player_models_pb2 import FlushRequest, ObserveRequest, PredictRequest, PredictResponse

_RETRYABLE = grpc.StatusCode.RESOURCE_EXHAUSTED, grpc.StatusCode.UNAVAILABLE


class Load:
    """Requests are made beforehand and sent as bytes, so that the generator takes little of the machine."""

    def __init__(self, address: str) -> None:
        self._channel = grpc.aio.insecure_channel(address)
        self.observe, self.predict, self._flush = (
            self._channel.unary_unary(f"/playtell.v1.PlayerModels/{name}") for name in ("Observe", "Predict", "Flush")
        )

    async def flush(self, game: str) -> None:
        await self._flush(FlushRequest(game=game).SerializeToString())

    async def saturate(self, batches: Sequence[bytes], in_flight: int = 4) -> None:
        """Sends as fast as batches are acknowledged, and a refused one again."""
        queue = iter(batches)

        async def produce() -> None:
            for batch in queue:
                while not await self._accepted(batch):
                    await asyncio.sleep(0.05)

        await asyncio.gather(*(produce() for _ in range(in_flight)))

    async def offer(self, batches: Sequence[bytes], per_second: float) -> float:
        """Sends batches on a schedule, whatever became of the last. Returns the share that was accepted."""
        start, calls = time.perf_counter(), []
        for nth, batch in enumerate(batches):
            await asyncio.sleep(start + nth / per_second - time.perf_counter())
            calls.append(asyncio.create_task(self._accepted(batch)))
        return float(np.mean(await asyncio.gather(*calls)))

    async def log_loss(self, batches: Sequence[ObserveRequest]) -> float:
        """Asks for each batch's decisions, and then tells them."""
        losses = []
        for batch in batches:
            reply = await self.predict(PredictRequest(game=batch.game, columns=batch.columns).SerializeToString())
            columns = PredictResponse.FromString(reply).columns
            options = np.frombuffer(columns.starts, np.int32)[:-1] + [int(name[1:]) for name in batch.columns.actions]
            losses.append(-np.log(np.frombuffer(columns.probabilities)[options]))
            await self.saturate([batch.SerializeToString()])
        return float(np.mean(losses))

    async def close(self) -> None:
        await self._channel.close()

    async def _accepted(self, batch: bytes) -> bool:
        try:
            await self.observe(batch)
        except grpc.aio.AioRpcError as error:
            if error.code() not in _RETRYABLE:
                raise
            return False
        return True


def latencies(address: str, queries: Sequence[bytes], per_second: float) -> np.ndarray:
    """In milliseconds, each from when it was due. Run it in a process of its own, as an NPC's game would be."""
    with grpc.insecure_channel(address) as channel:
        predict = channel.unary_unary("/playtell.v1.PlayerModels/Predict")
        grpc.channel_ready_future(channel).result()
        gc.disable()  # a pause of the generator would count as the service's
        start = time.perf_counter() + 0.1

        def ask(nth: int) -> float:
            due = start + nth / per_second
            time.sleep(max(0.0, due - time.perf_counter()))
            predict(queries[nth])
            return time.perf_counter() - due

        with ThreadPoolExecutor(64) as askers:
            return 1000 * np.array(list(askers.map(ask, range(len(queries)))))
