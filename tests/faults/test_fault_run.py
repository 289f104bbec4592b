"""The fault run. By default each kind of fault comes once; `--faults 100 --fault-seed 7` makes a long run."""

import random
import time
from collections import Counter

import grpc
import pytest

from tests.faults.witness import NO_REWRITES, check_once_and_in_order, learned_times
from tests.stack.calls import admin, call
from tests.stack.clusters import RayCluster, RedisNodes
from tests.stack.traffic import Producers, Sent, batch, despite_outages, register, status
from tests.stack.watching import actors, await_workers, eventually, kill

GAME = "faults"


class Deployment:
    """Two servers, a three-node Redis Cluster and a two-node Ray cluster, and what can go wrong with them."""

    def __init__(self, servers, redis, ray, rng):
        self.servers, self.redis, self.ray, self.rng = servers, redis, ray, rng

    def kill_a_server(self):
        server = self.rng.choice(self.servers)
        server.kill()
        server.start()

    def kill_the_workers(self):
        kill(eventually(lambda: self._actors("worker")))

    def kill_the_trainer(self):
        kill(eventually(lambda: self._actors("trainer")))

    def kill_a_ray_node(self):
        self.ray.kill_node()
        self.ray.add_node()

    def kill_redis(self):
        node = self.rng.choice(self.redis.nodes)
        node.kill()
        node.start()
        self.redis.await_health()

    def stall_redis(self):
        with self.rng.choice(self.redis.nodes).stalled():
            time.sleep(10)

    def scale_to_four_and_back(self):
        for size in (4, 1):
            despite_outages(lambda size=size: admin(self.servers[0], "ScaleWorkers", minimum=size))
            eventually(lambda size=size: len(self._actors("worker")) == size, seconds=240)

    def _actors(self, role):
        return despite_outages(lambda: actors(self.servers[0], self.ray.process, role))


# With their weights in a long run, where the slow ones are rarer.
FAULTS = {
    Deployment.kill_a_server: 4,
    Deployment.kill_the_workers: 6,
    Deployment.kill_the_trainer: 2,
    Deployment.kill_a_ray_node: 1,
    Deployment.kill_redis: 4,
    Deployment.stall_redis: 1,
    Deployment.scale_to_four_and_back: 1,
}


def leave_a_batch_half_stored(deployment, producers):
    """One node refuses its share of a batch after the others took theirs. Gives that batch, unacknowledged."""
    server, node = deployment.servers[0], deployment.redis.nodes[0].client
    sent = producers.begin(batch(GAME, producers.players, deployment.rng, producer="split", sequence=1))
    node.execute_command("ACL", "SETUSER", "default", "-append")
    with pytest.raises(grpc.RpcError):
        call(server, "Observe", **sent.request)
    node.execute_command("ACL", "SETUSER", "default", "+append")
    assert 0 < status(server, GAME).observed < len(sent.players)
    return sent


@pytest.mark.timeout(0)
def test_every_acknowledged_decision_is_learned_once_and_in_order(request, tmp_path, start_server):
    rng = random.Random(request.config.getoption("--fault-seed"))
    extra = max(0, request.config.getoption("--faults") - len(FAULTS))
    faults = [*FAULTS, *rng.choices(list(FAULTS), list(FAULTS.values()), k=extra)]
    rng.shuffle(faults)
    with RayCluster() as ray, RedisNodes(tmp_path, count=3, **NO_REWRITES) as redis:
        servers = [start_server("--redis", redis.url) for _ in range(2)]
        ray.pool("start", redis.url)
        register(servers[0], GAME)
        await_workers(servers[0])
        deployment, producers = Deployment(servers, redis, ray, rng), Producers(servers, GAME, seed=rng.random())

        half_stored = leave_a_batch_half_stored(deployment, producers)
        with producers.running():
            for number, fault in enumerate(faults, start=1):
                print(number, fault.__name__, flush=True)
                time.sleep(rng.uniform(0, 1))
                fault(deployment)
            producers.deliver(half_stored, rng)
        despite_outages(lambda: call(servers[0], "Flush", game=GAME))

        counts = status(servers[1], GAME)
        assert (counts.observed, counts.learned, counts.set_aside) == (producers.acknowledged, counts.observed, 0)
        learned = learned_times(node.folder for node in redis.nodes)
        check_once_and_in_order(producers.batches, learned)
        for player, times in learned.items():
            assert call(servers[1], "GetProfile", player=player).games[GAME].observations == len(times)
        for server in servers:
            server.stop()
    resent = sum(each.attempts > 1 for each in producers.batches)
    print(f"{counts.learned} decisions, {resent} of {len(producers.batches)} batches sent again")
    print(dict(Counter(fault.__name__ for fault in faults)))


@pytest.mark.parametrize("order", [[0, 1, 2], [0, 1, 2, 3, 3], [1, 0, 2, 3], [2, 3, 0, 1]])
def test_the_check_notices_a_loss_a_repeat_and_a_swap(order):
    batches = [Sent(batch(GAME, ["p", "p"]), sent, sent + 1) for sent in (10, 20)]
    times = [time for each in batches for time in memoryview(each.request["columns"].times).cast("d")]
    check_once_and_in_order(batches, {"p": times})
    with pytest.raises(AssertionError):
        check_once_and_in_order(batches, {"p": [times[at] for at in order]})
