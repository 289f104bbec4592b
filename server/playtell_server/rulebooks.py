"""Finds players' rules beside the event loop."""

import asyncio
from concurrent.futures import ThreadPoolExecutor

from xxhash import xxh3_128

from playtell_core.errors import Exhausted
from playtell_core.models.explanation.rules import Rulebook
from playtell_core.models.player.ring import Recollection
from playtell_core.store.catalog import Registered

MOST_WAITING = 16
_KEEP_SECONDS = 10.0  # long enough for a designer who drags a slider


class Rulebooks:
    """Rules are kept briefly, under the decisions that they came from."""

    def __init__(self) -> None:
        self._thread = ThreadPoolExecutor(1, "explain")
        self._books: dict[tuple[int, int, int], asyncio.Future[Rulebook]] = {}

    async def of(self, registered: Registered, recent: Recollection) -> Rulebook:
        game = registered.game
        key = registered.id, game.version, xxh3_128(b"".join(array.tobytes() for array in recent)).intdigest()
        if key not in self._books:
            if sum(not book.done() for book in self._books.values()) >= MOST_WAITING:
                raise Exhausted(f"{MOST_WAITING} players are waiting to be explained; try again shortly")
            loop = asyncio.get_running_loop()
            arrays = recent.features, recent.previous, recent.actions, recent.offered
            self._books[key] = loop.run_in_executor(self._thread, Rulebook, game, *arrays)
            self._books[key].add_done_callback(lambda _: loop.call_later(_KEEP_SECONDS, self._books.pop, key))
        return await asyncio.shield(self._books[key])
