"""A Redis that the store must not use."""

import asyncio

import pytest
import redis

from playtell_core.errors import FailedPrecondition
from playtell_core.store import connect, fitness, keys
from tests.store.scenes import with_store


def test_a_newer_format_is_refused_untouched(redis_url):
    with redis.from_url(redis_url) as client:
        client.set(keys.LAYOUT, b"\x02\0\0\0something new")
        changes = client.info("persistence")["rdb_changes_since_last_save"]
        with pytest.raises(FailedPrecondition, match="format 2"):
            asyncio.run(connect(redis_url))
        assert client.info("persistence")["rdb_changes_since_last_save"] == changes


@pytest.mark.parametrize(
    "setting", [("appendfsync", "everysec"), ("maxmemory-policy", "allkeys-lru"), ("appendonly", "no")]
)
def test_a_redis_that_could_lose_decisions_is_refused(redis_url, setting):
    with_store(redis_url, lambda store: fitness.check_durable(store.link))
    with redis.from_url(redis_url) as client:
        client.config_set(*setting)
    with pytest.raises(FailedPrecondition, match=f"needs {setting[0]} .*it has {setting[1]}"):
        with_store(redis_url, lambda store: fitness.check_durable(store.link))
