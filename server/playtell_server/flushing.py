"""Flush."""

import asyncio

from playtell.v1.player_models_pb2 import FlushRequest, FlushResponse
from playtell_core.spec import limits
from playtell_core.store import Store
from playtell_server.access.caller import Caller
from playtell_server.cache import Caches
from playtell_server.intake import Intake


class Flushing:
    def __init__(self, store: Store, intake: Intake, caches: Caches) -> None:
        self._store, self._intake, self._caches = store, intake, caches

    async def flush(self, request: FlushRequest, _: Caller) -> FlushResponse:
        store, game = self._store, await self._store.catalog.named(request.game)
        limits.check_id("player", request.player, required=False)
        marks = await store.progress.hurry(game, request.player)
        while not await store.progress.has_learned(game, marks, request.player):
            await asyncio.sleep(0.01)
        # Answers now come from what the workers made, and so are the same on every server and after a restart.
        if request.player:
            self._caches.of(game).doubt([request.player])
        else:
            self._caches.attendance.end_term()
            flush = await store.populations.ask_flush(game.id)
            while not await store.populations.has_flushed(game.id, flush):
                await asyncio.sleep(0.01)
            await store.catalog.refresh()
            await self._intake.refresh_tables()
        return FlushResponse()
