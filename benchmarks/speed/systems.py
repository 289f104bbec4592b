"""The two systems under test, started as real processes, and what they cost."""

import asyncio
import contextlib
import subprocess
import sys
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import psutil
import redis

import playtell
from benchmarks.speed.play import Shape
from playtell_cli import stack
from playtell_cli.stack.children import Child
from playtell_cli.stack.folder import DataFolder
from playtell_cli.stack.private_redis import private_redis
from tests.stack.calls import admin
from tests.stack.watching import await_workers


@dataclass
class System:
    address: str
    redis_url: str
    roles: dict[int, str]  # by process id; any other descendant is Ray's
    http_url: str = ""

    def __post_init__(self) -> None:
        self._redis = redis.from_url(self.redis_url)
        self.roles[self._redis.info("server")["process_id"]] = "Redis"

    @property
    def keeps_players(self) -> bool:
        """The baseline only logs its batches."""
        return "worker" in self.roles.values()

    def cpu_seconds(self) -> Counter[str]:
        """By role. Redis's include its rewrites of the log."""
        seconds = Counter({"generator": sum(psutil.Process().cpu_times()[:2])})
        named = list(map(psutil.Process, self.roles))
        for process in set(named).union(*(each.children(recursive=True) for each in named)):
            with contextlib.suppress(psutil.NoSuchProcess):
                role = self.roles.get(process.pid) or ("Redis" if "redis" in process.name() else "Ray")
                seconds[role] += sum(process.cpu_times()[: 4 if role == "Redis" else 2])
        return seconds

    async def caught_up(self) -> None:
        """Until no player is due, which takes no Flush."""
        while sum(game.due_players for game in admin(self, "GetStatus").games) > 32:
            await asyncio.sleep(0.1)

    def await_rewrite(self) -> None:
        while self._redis.info("persistence")["aof_rewrite_in_progress"]:
            time.sleep(0.1)

    def redis_bytes(self) -> int:
        memory = self._redis.info("memory")
        return memory["used_memory"] - memory["mem_not_counted_for_evict"]

    @contextlib.contextmanager
    def logged_bytes(self) -> Iterator[list[int]]:
        """Afterwards, the list holds what Redis appended to its log. Rewrites would hide that, so they wait."""
        usual = self._redis.config_get("auto-aof-rewrite-percentage")["auto-aof-rewrite-percentage"]
        self._redis.config_set("auto-aof-rewrite-percentage", 0)
        self.await_rewrite()
        before, appended = self._redis.info("persistence")["aof_current_size"], []
        yield appended
        appended.append(self._redis.info("persistence")["aof_current_size"] - before)
        self._redis.config_set("auto-aof-rewrite-percentage", usual)


@contextlib.contextmanager
def ours(*shapes: Shape) -> Iterator[System]:
    """`playtell serve` with its defaults."""
    with tempfile.TemporaryDirectory() as folder, stack.running(folder) as service:
        await_workers(service)
        with playtell.Client(service.address) as client:
            for shape in shapes:
                client.apply_game(shape.spec())
        roles = {worker.pid: worker.role for worker in admin(service, "GetStatus").workers}
        yield System(service.address, service.redis_url, roles | {service.process.pid: "server"}, service.http_url)


@contextlib.contextmanager
def baseline(shape: Shape, rate: float) -> Iterator[System]:
    with tempfile.TemporaryDirectory() as folder, private_redis(DataFolder(Path(folder))) as url:
        command = [sys.executable, "-m", "benchmarks.speed.baseline", url, str(shape.actions), str(rate)]
        process = Child(command, stdout=subprocess.PIPE)
        try:
            yield System(process.stdout.readline().decode().strip(), url, {process.pid: "server"})
        finally:
            process.end()
