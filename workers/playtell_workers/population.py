"""The trainer's loop: take each game's feed, train its population model within a CPU budget, publish."""

import asyncio
import logging
import math
import threading
import time

from numpy.linalg import LinAlgError

from playtell_core.errors import Refusal
from playtell_core.models.trainer import SAMPLED_PLAYERS, Trainer
from playtell_core.store import Store
from playtell_core.store.catalog import Registered
from playtell_core.store.players import stored_sources
from playtell_core.store.populations import Feed
from playtell_core.store.tails import UnknownVersion
from playtell_core.warming import warm_up
from playtell_workers.looping import run_job

log = logging.getLogger(__name__)

CPU_SHARE = 0.25  # of one core, for each game
YOUTH_ROWS = 20_000  # until then a game has no budget: what it learns first matters most
# What is stored goes through Redis's log, so it waits for the examples to grow by a share, or for some time.
PUBLISH_GROWTH, PUBLISH_SECONDS = 1.02, 20
TRAITS_GROWTH, TRAITS_SECONDS = 1.1, 20
CHECKPOINT_GROWTH, CHECKPOINT_SECONDS = 2.0, 600
IDLE_SECONDS = 30


def run(redis_url: str, stop: threading.Event) -> None:
    warm_up(training=True)
    run_job("trainer", Training, redis_url, stop)


class _Pace:
    """Tells when something that was made from the examples is worth making again."""

    def __init__(self, rows: int, growth: float, seconds: float) -> None:
        self._growth, self._seconds = growth, seconds
        self.mark(rows)

    def mark(self, rows: int) -> None:
        self._rows, self._time = rows, time.monotonic()

    def is_due(self, rows: int, hurry: bool) -> bool:
        late = time.monotonic() - self._time >= self._seconds
        return rows > self._rows and (hurry or late or rows >= self._growth * self._rows)


class _Course:
    """The training of one game by this process."""

    def __init__(self, game: Registered, trainer: Trainer) -> None:
        self.game, self.trainer = game, trainer
        self.publishing = _Pace(trainer.rows, PUBLISH_GROWTH, PUBLISH_SECONDS)
        self.fitting = _Pace(0, TRAITS_GROWTH, TRAITS_SECONDS)
        self.saving = _Pace(trainer.rows, CHECKPOINT_GROWTH, CHECKPOINT_SECONDS)
        self.fitted_decisions = 0
        self.fed_at, self.rests_until = time.monotonic(), 0.0


class Training:
    lanes = 1

    def __init__(self, store: Store, id_: str) -> None:
        self._store, self._id = store, id_
        self._courses: dict[int, _Course] = {}
        self.learned = 0

    async def step(self) -> bool:
        worked, now = False, time.monotonic()
        for game_id in await self._store.populations.hungry():
            course = self._courses.get(game_id)
            if course and now < course.rests_until and not await self._store.populations.is_flushing(game_id):
                continue
            if (feed := await self._store.populations.take_feed(game_id, self._id)) is not None:
                await self._store.catalog.refresh()
                await self._train_or_report(self._store.catalog.with_id(game_id), feed)
                worked = True
        for course in list(self._courses.values()):
            idle = time.monotonic() - max(course.fed_at, course.rests_until)
            if idle > 1:
                await self._store_results(course, hurry=True, resign=idle > IDLE_SECONDS)
        return worked

    async def finish(self) -> None:
        for course in list(self._courses.values()):
            await self._store_results(course, hurry=True, resign=True)

    async def _train_or_report(self, game: Registered, feed: Feed) -> None:
        try:
            await self._train(game, feed)
        except (Refusal, UnknownVersion):
            raise
        except Exception:
            log.exception('training failed in "%s"; it starts again from its checkpoint', game.game.name)
            self._courses.pop(game.id, None)
            await asyncio.sleep(1)

    async def _train(self, game: Registered, feed: Feed) -> None:
        course, started = await self._course(game, feed), time.process_time()
        if feed.examples:
            before = course.trainer.rows
            # In a thread, so that the heartbeat goes on and no other trainer takes over.
            await asyncio.to_thread(lambda: course.trainer.learn([game.saved(each) for each in feed.examples]))
            self.learned += course.trainer.rows - before
            course.fed_at = time.monotonic()
        await self._store_results(course, hurry=bool(feed.flush), flush=feed.flush)
        rest = (time.process_time() - started) * (1 / CPU_SHARE - 1) if course.trainer.rows > YOUTH_ROWS else 0
        course.rests_until = time.monotonic() + max(rest, min(2.0, math.sqrt(course.trainer.rows) / 1000))

    async def _course(self, game: Registered, feed: Feed) -> _Course:
        course = self._courses.get(game.id) if feed.continues else None
        if course is None or course.game is not game:
            stored = course.game.stored(course.trainer.checkpoint()) if course else None
            stored = stored or await self._store.populations.checkpoint(game.id)
            course = _Course(game, Trainer(game.game, game.saved(stored) if stored else None))
            self._courses[game.id] = course
        return course

    async def _store_results(self, course: _Course, *, hurry: bool, flush: int = 0, resign: bool = False) -> None:
        game, trainer, rows = course.game, course.trainer, course.trainer.rows
        population = checkpoint = b""
        due = course.publishing.is_due(rows, hurry)
        if game.game.factors.by_id and (flush or (due and course.fitting.is_due(rows, hurry))):
            due |= await self._fit_traits(course)
        if due:
            population = game.stored(trainer.population())
        if course.saving.is_due(rows, resign):
            checkpoint = game.stored(trainer.checkpoint())
        if population or checkpoint or flush or resign:
            kept = await self._store.populations.publish(game.id, self._id, population, checkpoint, flush, resign)
            for pace, stored in ((course.publishing, population), (course.saving, checkpoint)):
                if stored:
                    pace.mark(rows)
            if resign or not kept:
                del self._courses[game.id]

    async def _fit_traits(self, course: _Course) -> bool:
        """False if no player has been committed since the last fit. Examples come before their commit."""
        store, game = self._store, course.game
        (standing,) = await store.progress.standings([game])
        if standing.totals["learned"] == course.fitted_decisions:
            return False
        ledgers = await store.players.ledgers(game.space, await store.players.sample(game, SAMPLED_PLAYERS))
        ledgers = [ledger for ledger in ledgers if game.id in ledger and ledger[game.id].evidence]
        if ledgers:
            (own,) = stored_sources([game], ledgers)
            sources = stored_sources(store.catalog.informants(game), ledgers)
            try:
                await asyncio.to_thread(course.trainer.fit_traits, own.evidence, sources)
            except LinAlgError:
                log.exception('fitting traits failed in "%s"; the last fit stands', game.game.name)
            course.fitting.mark(course.trainer.rows)
            course.fitted_decisions = standing.totals["learned"]
        return bool(ledgers)
