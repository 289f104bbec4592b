"""Removes players from Redis's memory, and then from its files."""

import asyncio
import hashlib

from playtell_core.errors import Unavailable
from playtell_core.store import keys
from playtell_core.store.catalog import Registered
from playtell_core.store.link import Link, Script, together

_ERASE, _EXPIRE, _WRITE = map(Script, ("erase", "expire", "write"))


def tombstone(space: str, player: str) -> bytes:
    return hashlib.sha1(f"{space}{player}".encode(), usedforsecurity=False).hexdigest().encode()


class Erasure:
    def __init__(self, link: Link, partitions: keys.Partitions) -> None:
        self._link, self._partitions = link, partitions

    async def erase(self, space: str, player: str) -> list[int]:
        """Atomic, and works in a full Redis. Returns the games that had a record."""
        return [int(id_) for id_ in await self._link.run(_ERASE, self._partitions.of(player), space, player)]

    async def expire(self, game: Registered, idle_seconds: float) -> int:
        """Removes the records of idle players, leaves no tombstones, and counts them."""
        total = 0
        for prefix in self._partitions.prefixes:
            while removed := await self._link.run(_EXPIRE, prefix, game.id, game.space, idle_seconds):
                total += removed
        return total

    async def latest(self) -> dict[str, float]:
        """When each partition last erased a player, or 0."""
        prefixes = self._partitions.prefixes
        calls = (self._link.call("ZRANGE", f"{prefix}erased", -1, -1, "WITHSCORES") for prefix in prefixes)
        return {p: float(last[1]) if last else 0.0 for p, last in zip(prefixes, await together(calls), strict=True)}

    async def tombstones_since(self, times: dict[str, float]) -> set[bytes]:
        calls = (self._link.call("ZRANGE", f"{p}erased", f"({time}", "+inf", "BYSCORE") for p, time in times.items())
        return {hashed for reply in await together(calls) for hashed in reply}

    async def scrub(self, every_seconds: float) -> None:
        """Has Redis write its files afresh if a player was erased since, unless any caller did so too recently."""
        latest = repr(sum((await self.latest()).values())).encode()
        if latest == (await self._link.call("GET", keys.SCRUBBED) or b"0.0"):
            return
        turn = "SET", keys.SCRUBBING, 1, "NX", "PX", int(1000 * every_seconds)
        if await self._link.run(_WRITE, keys.META, *turn):
            nodes = await self._await_files()
            await self._link.ask_every_node("BGREWRITEAOF")
            if any(node.get("rdb_saves") for node in nodes):
                await self._await_files()
                await self._link.ask_every_node("BGSAVE")
            statuses = "aof_last_bgrewrite_status", "rdb_last_bgsave_status"
            if any(node[status] != "ok" for node in await self._await_files() for status in statuses):
                raise Unavailable("Redis could not rewrite its files, so erased players are still on its disk")
            await self._link.run(_WRITE, keys.META, "SET", keys.SCRUBBED, latest)

    async def _await_files(self) -> list[dict[str, object]]:
        """A rewrite that is under way may have started before the erasure."""
        while True:
            nodes = await self._link.ask_every_node("INFO", "persistence")
            states = "aof_rewrite_in_progress", "aof_rewrite_scheduled", "rdb_bgsave_in_progress"
            if not any(node[state] for node in nodes for state in states):
                return nodes
            await asyncio.sleep(0.1)
