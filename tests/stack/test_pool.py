"""The pool on a Ray cluster that is not ours."""

from tests.stack.calls import admin, call
from tests.stack.clusters import RayCluster
from tests.stack.traffic import batch, predict, register, status
from tests.stack.watching import actors, alive, await_workers, eventually, family, kill, pids


def test_the_pool_outlives_its_starter_its_keeper_and_a_node(start_server, start_service, redis_url):
    with RayCluster() as ray:
        server = start_server("--redis", redis_url)
        register(server, "pool")
        start_service("--redis", redis_url, "--ray", ray.address, "--workers", 2, env=ray.environment).stop()
        await_workers(server)
        eventually(lambda: len(pids(server)) == 2)

        everyone = [process for process in alive(family(ray.process.pid)) if "ray::Loop" in " ".join(process.cmdline())]
        assert len(everyone) == 4
        kill(everyone)
        ray.kill_node()
        call(server, "Observe", **batch("pool", ["p"] * 10))
        assert predict(server, "pool", "p")["observations"] == 10
        admin(server, "ScaleWorkers", minimum=3)
        call(server, "Flush", game="pool")
        workers = eventually(lambda: len(found := actors(server, ray.process)) == 3 and found)

        ray.pool("stop", redis_url)
        eventually(lambda: not alive(workers) and not admin(server, "GetStatus").workers)
        call(server, "Observe", **batch("pool", ["p"] * 10))
        assert predict(server, "pool", "p")["observations"] == 20
        assert status(server, "pool").learned == 10
