"""One cache for each game, within one budget, and the way in for every change to players."""

from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager

from playtell_core.spec.encoding import Batch
from playtell_core.store import Store
from playtell_core.store.appending import Appended
from playtell_core.store.catalog import Registered
from playtell_server.cache.attendance import Attendance
from playtell_server.cache.crossings import Crossings
from playtell_server.cache.states import GameCache, Shared


class Caches:
    def __init__(self, store: Store, budget: int) -> None:
        self.attendance, self.crossings, self._budget = Attendance(store.link), Crossings(), budget
        self._shared = Shared(store.players, self.attendance, self.crossings, budget, self._make_room)
        self._by_game: dict[int, GameCache] = {}

    @property
    def size(self) -> int:
        return sum(cache.size for cache in self._by_game.values())

    def of(self, game: Registered) -> GameCache:
        cache = self._by_game.get(game.id)
        if cache is None or cache.game is not game:
            cache = self._by_game[game.id] = GameCache(game, self._shared)
        return cache

    async def follow(
        self, game: Registered, spec_version: int, batch: Batch, appending: Awaitable[Appended]
    ) -> Appended:
        """Awaits the storing of a batch, and hands its rows to the players' entries."""
        appended = None
        try:
            with self.crossings.writing(batch.players):
                appended = await appending
        finally:
            if cache := self._by_game.get(game.id):
                if appended and appended.is_whole:
                    cache.add(batch, spec_version)
                else:
                    cache.doubt(batch.players)
            for other in self._by_game.values() if game.traits else ():
                if other.game.is_informed_by(game):
                    other.disinherit(batch.players)
        await self.attendance.be_noticed()
        return appended

    @asynccontextmanager
    async def changing(self, players: Sequence[str]) -> AsyncIterator[None]:
        """Goes round any other change to these players' records."""
        try:
            with self.crossings.writing(players):
                yield
        finally:
            for cache in self._by_game.values():
                cache.doubt(players)
        await self.attendance.be_noticed()

    def purge(self, tombstones: set[bytes]) -> None:
        for cache in self._by_game.values():
            cache.purge(tombstones)

    def _make_room(self, asking: GameCache) -> bool:
        """When the budget is spent, a much larger cache gives way as a whole: only that returns its memory."""
        if self.size < self._budget:
            return True
        largest = max(self._by_game.values(), key=lambda cache: cache.size)
        if largest.size < 4 * asking.size:
            return False
        del self._by_game[largest.game.id]
        return True
