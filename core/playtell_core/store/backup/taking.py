"""Copies a live store as of one moment.

Redis reports each key that changes while the copy is made. Those are copied again, in rounds that shrink, and the
last round is made with writes paused on every node. So tails, snapshots and receipts agree with each other.
"""

import contextlib
import itertools
import re
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

import redis
from redis.backoff import NoBackoff
from redis.retry import Retry

from playtell_core.errors import FailedPrecondition, Unavailable
from playtell_core.store import keys
from playtell_core.store.backup.archive import Archive, Entry, writing

# What a restore works out again, and what matters only to running processes.
_PASSING = re.compile(
    rb"pt:token:.*|pt:\{\w+\}:(busy|hungry|heartbeats|servers|scrubbed|scrubbing"
    rb"|\d+:(waiting|ripe|leases|attempts|overlong|feed|training))",
    re.DOTALL,
)
# These are large, change all the time, and give only the ages that retention goes by.
_COPIED_ONCE = re.compile(rb"pt:\{\d+\}:\d+:players")
_KEYS_AT_ONCE = 256
_LIVE_ROUNDS = 4
_PAUSE_MILLISECONDS = 10_000  # renewed as the copy goes on, so that it ends by itself if we die


def back_up(url: str, path: Path, advance: Callable[[int], object] = lambda keys: None) -> None:
    """Predict is not held up. Observe and commits wait during the last round."""
    with writing(path) as archive, contextlib.ExitStack() as cleanup:
        try:
            nodes = [_Node(client, archive, advance) for client in _primaries(url, cleanup)]
            for node in nodes:
                node.copy_all()
            for node in nodes * _LIVE_ROUNDS:
                node.copy_changes()
            with _paused(nodes) as renew:
                while sum(node.copy_changes(renew) for node in nodes):
                    pass
        except redis.RedisError as error:
            raise Unavailable(f"the backup failed: {error}") from error
        if not archive.parts(keys.LAYOUT.encode()):
            raise FailedPrecondition("this Redis holds no Playtell data")


def _primaries(url: str, cleanup: contextlib.ExitStack) -> list[redis.Redis]:
    # No retries: a new connection would not know what changed.
    options = {"protocol": 2, "retry": Retry(NoBackoff(), 0), "socket_timeout": 60}
    try:
        client = cleanup.enter_context(redis.Redis.from_url(url, **options))
    except ValueError as error:
        raise FailedPrecondition(f"the Redis URL is not valid: {error}") from None
    if not client.info("cluster")["cluster_enabled"]:
        return [client]
    cluster = cleanup.enter_context(redis.RedisCluster.from_url(url, **options))
    return [cluster.get_redis_connection(node) for node in cluster.get_primaries()]


class _Node:
    def __init__(self, client: redis.Redis, archive: Archive, advance: Callable[[int], object]) -> None:
        self.client, self._archive, self._advance = client, archive, advance
        self._changed: set[bytes] = set()
        self._reports = client.connection_pool.get_connection()
        self._tell("CLIENT", "TRACKING", "ON", "REDIRECT", self._tell("CLIENT", "ID"), "BCAST", "PREFIX", "pt:")
        self._tell("SUBSCRIBE", "__redis__:invalidate")

    def copy_all(self) -> None:
        self._copy(self.client.scan_iter("pt:*", count=_KEYS_AT_ONCE))

    def copy_changes(self, between: Callable[[], None] = lambda: None) -> int:
        self._hear()
        changed = [name for name in self._changed if not (_COPIED_ONCE.fullmatch(name) or _PASSING.fullmatch(name))]
        self._changed = set()
        self._copy(changed, between)
        return len(changed)

    def _copy(self, names: Iterable[bytes], between: Callable[[], None] = lambda: None) -> None:
        names = itertools.filterfalse(_PASSING.fullmatch, names)
        while some := list(itertools.islice(names, _KEYS_AT_ONCE)):
            between()
            self._archive.remove(some)
            self._archive.put(entry for entry in self._read(some) if entry.parts)
            self._advance(len(some))
            self._hear()

    def _read(self, names: list[bytes]) -> Iterator[Entry]:
        """Not atomic, and need not be: a key that changes meanwhile is read again."""
        calls = self.client.pipeline(transaction=False)
        for name in names:
            calls.type(name)
            calls.execute_command("PEXPIRETIME", name)
        about = calls.execute()
        found = list(zip(names, map(bytes.decode, about[::2]), about[1::2], strict=True))
        for name, kind, _ in found:
            if kind in ("string", "hash"):
                calls.execute_command("GET" if kind == "string" else "HGETALL", name)
        replies = iter(calls.execute())
        for name, kind, expires in found:
            match kind:
                case "string":
                    parts = [] if (value := next(replies)) is None else [value]
                case "hash":
                    parts = list(itertools.chain(*next(replies).items()))
                case "zset":
                    members = self.client.zscan_iter(name, count=4096, score_cast_func=bytes)
                    parts = [part for member, score in members for part in (score, member)]
                case "none":
                    continue
                case _:
                    raise FailedPrecondition(f"the key {name!r} is a {kind}, which this release cannot back up")
            yield Entry(name, kind, expires, parts)

    def _hear(self) -> None:
        """Takes in every report made so far."""
        reply = self._tell("PING")
        while reply[0] == b"message":
            if reply[2] is None:
                raise FailedPrecondition("Redis was flushed during the backup")
            self._changed.update(reply[2])
            reply = self._reports.read_response()

    def _tell(self, *command: object) -> Any:
        self._reports.send_command(*command)
        return self._reports.read_response()


@contextlib.contextmanager
def _paused(nodes: list[_Node]) -> Iterator[Callable[[], None]]:
    def renew() -> None:
        for node in nodes:
            node.client.client_pause(_PAUSE_MILLISECONDS, all=False)

    try:
        renew()
        yield renew
    finally:
        for node in nodes:
            node.client.client_unpause()
