"""Learning and predicting through gRPC. The systems take each step in turn, since a shared machine's speed drifts."""

import gc
import multiprocessing
import time
from collections import defaultdict
from collections.abc import Sequence
from concurrent.futures import Executor, ProcessPoolExecutor

import numpy as np

from benchmarks.speed.load import Load, latencies
from benchmarks.speed.play import BATCH, Play, Shape
from benchmarks.speed.systems import System

MATURE = 256  # decisions, by when a player's snapshot has all but stopped growing
TIMED = 96  # decisions for each player in a timed run
IDLE_TURNS = 10


async def measure(systems: Sequence[System], shape: Shape, seconds: float) -> list[dict[str, float]]:
    """Each system's figures. `seconds` is the length of each latency run."""
    gc.disable()  # a pause of the generator would count as the service's
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as asker:
        runs = [Run(system, shape, asker) for system in systems]
        for step, *arguments in (
            (Run.learn, "new"),
            (Run.grow_up,),
            (Run.learn, "mature"),
            (Run.store, seconds),
            (Run.warm,),
            *((Run.ask, "idle", rows, seconds / IDLE_TURNS) for _ in range(IDLE_TURNS) for rows in (1, 64)),
            (Run.ask_while_busy, seconds),
        ):
            for run in runs:
                await step(run, *arguments)
    gc.enable()
    return [await run.finish() for run in runs]


class Run:
    """Each step leaves the system idle."""

    def __init__(self, system: System, shape: Shape, asker: Executor) -> None:
        self._system, self._shape, self._asker = system, shape, asker
        self._play, self._load = Play(shape), Load(system.address)
        self._figures: dict[str, float] = {}
        self._latencies: defaultdict[str, list[float]] = defaultdict(list)

    async def learn(self, players: str) -> None:
        batches, cpu = self._batches(TIMED * self._shape.players), self._system.cpu_seconds
        before, start = cpu(), time.perf_counter()
        await self._load.saturate(batches)
        await self._load.flush(self._shape.game)
        seconds, count = time.perf_counter() - start, len(batches) * BATCH
        self._figures[f"learned/s, {players}"] = count / seconds
        for role, used in (cpu() - before).items():
            self._figures[f"CPU µs, {players}, {role}"] = 1e6 * used / count
        following = [self._play.observations() for _ in range(40)]
        self._figures[f"log-loss, {players}"] = await self._load.log_loss(following)
        await self._settle()

    async def grow_up(self) -> None:
        await self._load.saturate(self._batches((MATURE - TIMED) * self._shape.players))
        await self._settle()

    async def store(self, seconds: float) -> None:
        load, system, players = self._load, self._system, self._shape.players
        if not system.keeps_players:
            return
        await self._stagger()
        for name, send, decisions in (
            ("saturated", load.saturate, 64 * players),
            ("2,000/s", lambda batches: load.offer(batches, 2000 / BATCH), 2000 * 2 * seconds),
        ):
            batches = self._batches(decisions)
            with system.logged_bytes() as appended:
                await send(batches)
                await system.caught_up()
            self._figures[f"log bytes, {name}"] = appended[0] / (len(batches) * BATCH)
        self._figures["Redis KB a player"] = system.redis_bytes() / players / 1000
        await self._settle()

    async def warm(self) -> None:
        """Asks about nearly every player, as a game in progress would have."""
        for _ in range(8):
            await self._load.predict(self._play.queries(min(self._shape.players, 8192)).SerializeToString())

    async def ask(self, name: str, rows: int, seconds: float, batches: Sequence[bytes] = ()) -> None:
        """While these batches are offered."""
        per_second = 200 if rows == 1 else 100
        queries = [self._play.queries(rows).SerializeToString() for _ in range(int(per_second * seconds))]
        asked = self._asker.submit(latencies, self._system.address, queries, per_second)
        if batches:
            self._figures[f"share accepted, {name}"] = await self._load.offer(batches, len(batches) / seconds)
        self._latencies[f"Predict {rows} ms, {name}"].extend(asked.result())

    async def ask_while_busy(self, seconds: float) -> None:
        rates = {"beside 10,000/s": 10_000, "overloaded": 2 * self._figures["learned/s, mature"]}
        offers = {name: self._batches(rate * seconds) for name, rate in rates.items()}
        if self._system.keeps_players:
            await self._stagger()
        for name, batches in offers.items():
            await self.ask(name, 1, seconds, batches)
        await self._settle()

    async def finish(self) -> dict[str, float]:
        await self._load.close()
        timed = self._latencies.items()
        return self._figures | {f"{name}, p{p}": float(np.percentile(ms, p)) for name, ms in timed for p in (50, 99)}

    async def _stagger(self) -> None:
        """Flush emptied every tail at once. This brings back tails of all lengths, which keep the workers busy."""
        await self._load.saturate([batch.SerializeToString() for batch in self._play.uneven_observations(64)])
        await self._system.caught_up()

    async def _settle(self) -> None:
        await self._load.flush(self._shape.game)
        self._system.await_rewrite()

    def _batches(self, decisions: float) -> list[bytes]:
        return [self._play.observations().SerializeToString() for _ in range(int(decisions) // BATCH)]
