"""All that is known of some players right now: their states in one game, and their evidence from others."""

from collections.abc import Sequence

import numpy as np

from playtell_core.models.traits.model import Source
from playtell_core.store import Store
from playtell_core.store.catalog import Registered
from playtell_core.store.link import together
from playtell_core.store.players import Ledger, stored_sources
from playtell_server.cache import Caches, Current

# Beyond this many decisions of their own in a game, other games' latest few change too little to fetch.
NEWCOMER_DECISIONS = 256


class Knowledge:
    def __init__(self, store: Store, caches: Caches) -> None:
        self._store, self._caches = store, caches

    async def current(self, game: Registered, players: Sequence[str]) -> Current:
        """For up to `cache.CHUNK` distinct players. Use it before the next await."""
        cache = self._caches.of(game)
        if not (informants := self._store.catalog.informants(game)):
            return await cache.current(players)
        if current := cache.with_inheritance(players):
            return current
        term = self._caches.attendance.term
        with self._caches.crossings.reading(players) as undisturbed:
            ledgers = await self._store.players.ledgers(game.space, players)
            newcomers = [at for at, player in enumerate(players) if cache.observations(player) < NEWCOMER_DECISIONS]
            played = set[int]().union(*ledgers)
            found = await together(
                self._source(other, informants, players, ledgers, newcomers)
                for other in informants
                if other.id in played
            )
            current = await cache.current(players, [source for source in found if source])
        if term == self._caches.attendance.term:
            cache.keep_inheritance(undisturbed)
        return current

    async def _source(
        self,
        game: Registered,
        informants: list[Registered],
        players: Sequence[str],
        ledgers: list[Ledger],
        newcomers: list[int],
    ) -> Source | None:
        behind = [at for at in newcomers if game.id in ledgers[at] and ledgers[at][game.id].has_rows]
        fetched = set(behind)
        stored = stored_sources([game], [{} if at in fetched else ledger for at, ledger in enumerate(ledgers)])
        if not behind:
            return stored[0] if stored else None
        others = [other for other in informants if other is not game]
        current = await self._caches.of(game).current(
            [players[at] for at in behind], stored_sources(others, [ledgers[at] for at in behind])
        )
        fresh = Source(
            game.model.traits, np.array(behind, np.int32), current.model.evidence(current.states, current.slots)
        )
        return Source(
            fresh.model,
            np.concatenate([source.players for source in (fresh, *stored)]),
            np.concatenate([source.evidence for source in (fresh, *stored)]),
        )
