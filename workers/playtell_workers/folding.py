"""The workers' loop: claim due players, fold their tails into their snapshots, commit."""

import asyncio
import contextlib
import logging
import threading
import time

import numpy as np

from playtell_core.errors import Exhausted
from playtell_core.kernels import Array
from playtell_core.models.default import Lesson
from playtell_core.models.traits.model import Source
from playtell_core.store import Store, tails
from playtell_core.store.catalog import Registered
from playtell_core.store.claims import Claim, Folded
from playtell_core.store.players import Record, stored_sources
from playtell_core.warming import warm_up
from playtell_workers.looping import run_job
from playtell_workers.pacing import Pacing, stride

log = logging.getLogger(__name__)

PLAYERS = 16  # in one commit, during which Redis answers nobody else
FAILURES = 12  # before a row is set aside; a killed worker counts as one, so a few must prove nothing
CATALOG_SECONDS = 0.1


def run(redis_url: str, stop: threading.Event) -> None:
    warm_up()
    run_job("worker", lambda store, _: Folding(store), redis_url, stop)


class Folding:
    lanes = 3  # two learn, in threads, while the third waits for Redis

    def __init__(self, store: Store) -> None:
        self._store = store
        self._pacing, self._next_refresh = Pacing(store.catalog), 0.0
        self.learned = 0

    async def step(self) -> bool:
        claim = await self._store.claims.claim(PLAYERS, PLAYERS * self._pacing.may_be_early)
        if claim is None:
            return False
        try:
            await self._learn(claim)
        except tails.UnknownVersion:
            await self._store.claims.release(claim, claim.players)
            raise
        return True

    async def finish(self) -> None:
        """A worker holds nothing between steps."""

    async def _learn(self, claim: Claim) -> None:
        store = self._store
        if time.monotonic() >= self._next_refresh:
            await store.catalog.refresh()
            self._next_refresh = time.monotonic() + CATALOG_SECONDS
        game = store.catalog.with_id(claim.game_id)
        if not (records := await store.players.records(game, claim.players)):
            return None
        sources = []
        if informants := store.catalog.informants(game):
            sources = stored_sources(informants, await store.players.ledgers(game.space, list(records)))
        rows = tails.Rows([memoryview(record.tail)[tails.HEADER_BYTES :] for record in records.values()])
        # Each failure halves what is tried, until the row to blame is alone at the front.
        most = max(1, min(stride(claim) // len(records), int(rows.counts.max())) >> claim.failures)
        rows.keep(rows.places() < most)
        if claim.failures >= FAILURES and most == 1:
            return await self._set_aside(claim, game, records, rows)
        version = game.population_version
        try:
            folded, lesson = await asyncio.to_thread(_fold, game, records, rows, sources)
        except tails.UnknownVersion:
            raise
        except Exception:
            log.exception('learning failed in "%s"', game.game.name)
            return await store.claims.fail(claim)

        # Fed first, so that whoever sees the commit can count on the trainer having the examples.
        if lesson.examples:
            with contextlib.suppress(Exhausted):
                await store.populations.feed(game.id, game.stored(lesson.examples))
        if await store.claims.commit(claim, game, folded, lesson.quality):
            self.learned += len(rows.owners)
        self._pacing.note_written(claim, sum(len(each.snapshot) for each in folded))
        return await self._pacing.let_trainer_follow(claim, game, version, len(rows.owners))

    async def _set_aside(self, claim: Claim, game: Registered, records: dict[str, Record], rows: tails.Rows) -> None:
        ((player, record),) = records.items()
        folded = Folded(player, record.tail, len(rows.owners), int(rows.sizes()[0]))
        if await self._store.claims.set_aside(claim, game, folded):
            log.error('set aside a decision in "%s" after %d failures', game.game.name, claim.failures)


def _fold(
    game: Registered, records: dict[str, Record], rows: tails.Rows, sources: list[Source]
) -> tuple[list[Folded], Lesson]:
    model, slots = game.model, np.arange(len(records), dtype=np.int32)
    states = np.empty((len(records), model.state_bytes), np.uint8)
    for state, record in zip(states, records.values(), strict=True):
        game.restore(state, record.snapshot)
    if sources:
        model.inherit(states, slots, sources)
    lesson = model.learn(states, rows.owners, rows.decode(game.layouts))
    evidence = model.evidence(states, slots)
    if not (_finite(lesson.forecast.probabilities) and _finite(evidence)):
        raise FloatingPointError("the model produced a number that is not finite")
    counts, sizes = np.bincount(rows.owners, minlength=len(records)).tolist(), rows.sizes().tolist()
    packed = [game.stored_evidence(each) for each in evidence]
    folded = [
        Folded(player, record.tail, counts[slot], sizes[slot], game.snapshot(states[slot]), packed[slot])
        for slot, (player, record) in enumerate(records.items())
    ]
    return folded, lesson


def _finite(values: Array) -> bool:
    return bool(np.isfinite(values).all())
