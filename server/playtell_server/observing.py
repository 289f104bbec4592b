"""Observe."""

import asyncio
import secrets
import time
from collections import Counter

import numpy as np
from xxhash import xxh3_64_digest

from playtell.v1.player_models_pb2 import ObserveRequest, ObserveResponse
from playtell_core.errors import Exhausted, Invalid, Unavailable
from playtell_core.spec import limits
from playtell_core.store import Store
from playtell_core.store.appending import Appended, Identity
from playtell_server.access.caller import Caller
from playtell_server.cache import Caches
from playtell_server.intake import Checked, Intake
from playtell_server.settings import Settings
from playtell_server.throttle import Throttle
from playtell_server.upkeep import Upkeep

FULL_SHARE = 0.8
# Few batches are worked on at once, so that a Predict never queues behind many.
# The rest wait, up to a limit for each game.
AT_ONCE, MOST_WAITING_ROWS, ROWS_FOR_A_CALL = 3, 32_768, 4
BACKLOG_PATIENCE_SECONDS, OUTAGE_PATIENCE_SECONDS = 1.0, 5.0
ANONYMOUS_KEEP_SECONDS = 600


class Observing:
    def __init__(
        self, store: Store, settings: Settings, intake: Intake, caches: Caches, upkeep: Upkeep, throttle: Throttle
    ) -> None:
        self._caches, self._throttle = caches, throttle
        self._store, self._settings, self._intake, self._upkeep = store, settings, intake, upkeep
        self._turns, self._waiting_rows = asyncio.Semaphore(AT_ONCE), Counter[str]()
        self._producer, self._sequence = secrets.token_hex(16), 0

    async def observe(self, request: ObserveRequest, _: Caller) -> ObserveResponse:
        self._throttle.note_batch()
        if self._upkeep.memory_share >= FULL_SHARE:
            raise Exhausted(f"Redis is at {self._upkeep.memory_share:.0%} of its memory; try again later")
        if self._waiting_rows[request.game] > MOST_WAITING_ROWS:
            raise Exhausted("the server has too many decisions waiting to be stored; try again shortly")
        identity = self._identity(request)
        weight, ahead = ROWS_FOR_A_CALL + len(request.columns.players), self._waiting_rows.total()
        self._waiting_rows[request.game] += weight
        try:
            await self._throttle.wait_turn(weight, ahead)
            async with self._turns:
                checked = await self._intake.check(
                    request.game, request.columns, request.spec_version, request.on_invalid, observed=True
                )
            appended = await self._caches.follow(*checked[:3], self._append(checked, identity))
        finally:
            self._waiting_rows -= Counter({request.game: weight})
        if not request.producer:
            appended = appended._replace(duplicate=False)  # only this call's own retry can have repeated it
        if request.bookmark:
            await self._store.appending.set_bookmark(checked.game, identity, request.bookmark)
        return _acknowledgement(checked, appended)

    def _identity(self, request: ObserveRequest) -> Identity:
        limits.check_id("producer", request.producer, required=False)
        limits.check_id("bookmark", request.bookmark, required=False)
        if request.producer:
            keep_seconds = 0 if request.bookmark else max(1, round(3600 * self._settings.retry_hours))
            digest = xxh3_64_digest(request.columns.SerializeToString(deterministic=True))
            return Identity(request.producer, request.sequence, digest, keep_seconds)
        if request.bookmark:
            raise Invalid("producer: expected one, since the batch has a bookmark")
        self._sequence += 1
        return Identity(self._producer, self._sequence, b"-", ANONYMOUS_KEEP_SECONDS)

    async def _append(self, checked: Checked, identity: Identity) -> Appended:
        """Tries again for a short while, which slows a fast producer down before it refuses one."""
        (game, spec_version, batch, tallies), started = checked, time.monotonic()
        while True:
            try:
                async with self._turns:
                    return await self._store.appending.append(
                        game, spec_version, batch, identity, tallies, self._settings.most_backlog
                    )
            except (Exhausted, Unavailable) as error:
                patience = BACKLOG_PATIENCE_SECONDS if isinstance(error, Exhausted) else OUTAGE_PATIENCE_SECONDS
                if time.monotonic() - started > patience:
                    raise
            await asyncio.sleep(0.2)


def _acknowledgement(checked: Checked, appended: Appended) -> ObserveResponse:
    batch = checked.batch
    accepted = 0 if appended.duplicate else len(batch.players) - len(appended.late_rows)
    response = ObserveResponse(accepted=accepted, duplicate=appended.duplicate)
    for notice in batch.findings.notices:
        response.notices.add(**notice._asdict())
    if late := appended.late_rows:
        row = late[0] if batch.kept is None else int(np.flatnonzero(batch.kept)[late[0]])
        message = f"decisions timed before their player's erasure were dropped: {len(late)}"
        response.notices.add(code="erased", row=row, field="time", message=message)
    return response
