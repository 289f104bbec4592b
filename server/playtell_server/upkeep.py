"""What a server does in the background, and what it thereby knows of Redis."""

import asyncio
import logging
import time
from collections.abc import Awaitable, Callable

from playtell_core.errors import Refusal
from playtell_core.store import Store, fitness
from playtell_server.cache import Caches
from playtell_server.cache.attendance import RENEWAL_SECONDS
from playtell_server.intake import Intake
from playtell_server.settings import Settings

log = logging.getLogger(__name__)
_WATCH_SECONDS, _SILENCE_SECONDS = 0.25, 3


class Upkeep:
    def __init__(self, store: Store, settings: Settings, caches: Caches, intake: Intake) -> None:
        self._store, self._settings, self._caches, self._intake = store, settings, caches, intake
        self._heard_at = time.monotonic()
        self._erasures: dict[str, float] = {}
        self.memory_share = 0.0
        self.is_draining = False

    @property
    def is_ready(self) -> bool:
        return not self.is_draining and time.monotonic() - self._heard_at < _SILENCE_SECONDS

    async def run(self) -> None:
        await asyncio.gather(
            _repeat(_WATCH_SECONDS, self._watch),
            _repeat(_WATCH_SECONDS, self._store.catalog.refresh),
            _repeat(RENEWAL_SECONDS, self._caches.attendance.renew),
            _repeat(1, self._purge_caches),
            _repeat(1, self._intake.refresh_tables),
            _repeat(1, lambda: self._store.erasure.scrub(60 * self._settings.scrub_minutes)),
            _repeat(5, self._expire_idle_players),
        )

    async def _watch(self) -> None:
        self.memory_share = await fitness.memory_share(self._store.link)
        self._heard_at = time.monotonic()

    async def _purge_caches(self) -> None:
        """No answer would come from an erased player's entry in any case. This frees its memory too."""
        latest = await self._store.erasure.latest()
        if self._erasures and latest != self._erasures:
            self._caches.purge(await self._store.erasure.tombstones_since(self._erasures))
        self._erasures = latest

    async def _expire_idle_players(self) -> None:
        if days := self._settings.retention_days:
            for game in self._store.catalog:
                if await self._store.erasure.expire(game, days * 86_400):
                    self._caches.attendance.end_term()


async def _repeat(seconds: float, chore: Callable[[], Awaitable[None]]) -> None:
    failing = False
    while True:
        try:
            await chore()
            failing = False
        except Exception as error:
            if not failing:
                log.warning("%s", error, exc_info=not isinstance(error, Refusal))
            failing = True
        await asyncio.sleep(seconds)
