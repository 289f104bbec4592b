"""Real Redis, Ray and gRPC for tests.

`pytest --cluster` moves the `service` fixture onto a three-node Redis Cluster and a two-node Ray cluster.
"""

import contextlib
import uuid

import pytest

from playtell import Client
from playtell_cli.stack import Service
from playtell_cli.stack.folder import DataFolder
from playtell_cli.stack.private_redis import private_redis
from tests.stack.clusters import RayCluster, RedisNodes
from tests.stack.watching import await_workers

FREE_PORTS = ("--port", "0", "--http-port", "0")


def pytest_addoption(parser):
    parser.addoption("--cluster", action="store_true", help="run `service` on a Redis Cluster and a Ray cluster")
    parser.addoption("--faults", type=int, default=0, help="how many faults the fault run has, at least one of a kind")
    parser.addoption("--fault-seed", type=int, default=1)


@pytest.fixture(scope="session")
def service(request, tmp_path_factory):
    """One stack for all tests, so use games and players of your own."""
    folder = tmp_path_factory.mktemp("service")
    with contextlib.ExitStack() as cleanup:
        flags = ["--data", str(folder)]
        if request.config.getoption("--cluster"):
            ray_cluster = cleanup.enter_context(RayCluster())
            url = cleanup.enter_context(RedisNodes(folder, count=3)).url
            ray_cluster.pool("start", url, "--workers", "2")
            flags = ["--redis", url, "--workers", "0"]
        stack = Service(*FREE_PORTS, *flags).start()
        cleanup.callback(stack.stop)
        await_workers(stack)
        yield stack


@pytest.fixture
def client(service):
    with Client(service.address, timeout=120) as client:
        yield client


@pytest.fixture
def me():
    """A player whom no other test has."""
    return uuid.uuid4().hex


@pytest.fixture
def start_service(tmp_path_factory):
    """Starts private `playtell serve` processes. `.data` is the folder, unless the flags name another."""
    with contextlib.ExitStack() as cleanup:

        def start(*flags, env=None, stderr=None):
            data = tmp_path_factory.mktemp("data")
            stack = Service(*FREE_PORTS, "--data", str(data), *map(str, flags), env=env, stderr=stderr).start()
            stack.data = data
            cleanup.callback(stack.stop)
            return stack

        yield start


@pytest.fixture
def start_server(start_service):
    """The same without Ray: Predict works, Flush does not."""
    return lambda *flags, **options: start_service("--workers", "0", *flags, **options)


@pytest.fixture
def redis_url(tmp_path_factory):
    """An empty private Redis."""
    with private_redis(DataFolder(tmp_path_factory.mktemp("redis"))) as url:
        yield url
