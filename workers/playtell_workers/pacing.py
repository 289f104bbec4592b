"""How soon and how far a worker may learn, beyond what is due."""

import asyncio
import time

from playtell_core.store.catalog import Catalog, Registered
from playtell_core.store.claims import Claim

ROWS = 16_384  # in one commit, so that it is made well within the lease

# Snapshots are large, so folding a short tail is wasteful. A little of it keeps young and quiet games up to date.
EARLY_BYTES_A_SECOND, EARLY_SECONDS, YOUTH_HASTE = 100_000, 0.1, 10

# Players are learned as corrections to the population, so in a young game they must not run far ahead of it.
YOUTH_DECISIONS, FIRST_STRIDE, TRAINER_PATIENCE_SECONDS = 20_000, 256, 1.0


def stride(claim: Claim) -> int:
    """The most rows to learn in one commit."""
    return min(ROWS, max(FIRST_STRIDE, claim.learned // 2))


class Pacing:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog, self._next_early = catalog, 0.0
        self._strides: dict[int, tuple[int, int]] = {}  # by game: a population, and the rows learned against it

    @property
    def may_be_early(self) -> bool:
        """Whether to take players who are not yet due."""
        return time.monotonic() >= self._next_early

    def note_written(self, claim: Claim, snapshot_bytes: int) -> None:
        if claim.early:
            pause = max(EARLY_SECONDS, snapshot_bytes / EARLY_BYTES_A_SECOND)
            self._next_early = time.monotonic() + pause / (YOUTH_HASTE if claim.learned < YOUTH_DECISIONS else 1)

    async def let_trainer_follow(self, claim: Claim, game: Registered, population: int, rows: int) -> None:
        """After so many rows were learned against this version of the population."""
        earlier, before = self._strides.pop(game.id, (population, 0))
        if claim.learned >= YOUTH_DECISIONS:
            return
        rows += before * (earlier == population)
        if 2 * rows < stride(claim):
            self._strides[game.id] = population, rows
            return
        deadline = time.monotonic() + TRAINER_PATIENCE_SECONDS
        while game.population_version == population and time.monotonic() < deadline:
            await asyncio.sleep(0.02)
            await self._catalog.refresh()
