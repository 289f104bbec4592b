"""One game's cached players, brought up to date before each use."""

from array import array
from collections import OrderedDict
from collections.abc import Callable, Iterable, Sequence
from itertools import compress
from time import monotonic
from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array
from playtell_core.models.default import Model
from playtell_core.models.traits.model import Source
from playtell_core.spec.encoding import Batch
from playtell_core.store import erasure, tails
from playtell_core.store.catalog import Registered
from playtell_core.store.players import News, Players, Seen
from playtell_server.cache.attendance import Attendance
from playtell_server.cache.crossings import Crossings

CHUNK = 256  # the most players asked for at once
CATCH_UP_ROWS = 512
INHERITANCE_SECONDS = 5.0  # how late a change in other games' populations may come through
_NO_TERM = -1


class Current(NamedTuple):
    """Good until the next await."""

    model: Model
    states: Array
    slots: Array
    observations: Array
    stale: Array


class Shared(NamedTuple):
    """What the caches of all games have in common."""

    players: Players
    attendance: Attendance
    crossings: Crossings
    budget: int
    make_room: Callable[["GameCache"], bool]


class _Entry:
    """Lives as long as one snapshot. A new snapshot makes a new entry."""

    __slots__ = "inherits_until", "rows", "seen", "slot", "term"

    def __init__(self, slot: int, seen: Seen, rows: bytes) -> None:
        self.slot = slot
        self.seen: Seen | None = seen  # None once it has rows that did not come from the tail
        self.rows = rows  # that its state has yet to learn
        self.term = _NO_TERM  # throughout which it misses nothing
        self.inherits_until = 0.0  # when what it has from other games must be fetched again


class GameCache:
    def __init__(self, game: Registered, shared: Shared) -> None:
        self.game, self._shared = game, shared
        capacity = max(2 * CHUNK, shared.budget // game.model.state_bytes)
        self._states = np.zeros((capacity, game.model.state_bytes), np.uint8)  # memory is taken as rows are written
        self._observations, self._stale = np.zeros(capacity, np.int64), np.zeros(capacity, np.bool_)
        self._entries: OrderedDict[str, _Entry] = OrderedDict()
        self._free: list[int] = []
        self._used = self._removals = 0

    @property
    def size(self) -> int:
        return self._used * self.game.model.state_bytes

    def observations(self, player: str) -> int:
        """As of the last use."""
        entry = self._entries.get(player)
        return int(self._observations[entry.slot]) if entry else 0

    async def current(self, players: Sequence[str], sources: Sequence[Source] | None = None) -> Current:
        """For up to `CHUNK` distinct players. Knows every decision acknowledged before the call."""
        if not (held := self._sure_entries(players)):
            await self._consult_redis(players)
            held = [self._entries[player] for player in players]
        if sources is not None:
            self.game.model.inherit(self._states, _slots(held), sources)
            self.disinherit(players)
        return self._caught_up(players, held)

    def with_inheritance(self, players: Sequence[str]) -> Current | None:
        """`current`, if neither these players' entries nor what they have from other games needs fetching."""
        held, now = self._sure_entries(players), monotonic()
        return self._caught_up(players, held) if held and all(entry.inherits_until > now for entry in held) else None

    def keep_inheritance(self, players: Iterable[str]) -> None:
        """These players have just been given the evidence of all their other games."""
        until = monotonic() + INHERITANCE_SECONDS
        for entry in self._held(players):
            entry.inherits_until = until

    def disinherit(self, players: Iterable[str]) -> None:
        for entry in self._held(players):
            entry.inherits_until = 0.0

    def add(self, batch: Batch, spec_version: int) -> None:
        """Takes a batch that has just been stored. An entry that is seldom used falls out of step, to save memory."""
        if (term := self._shared.attendance.term) is None:
            return
        most = self.game.model.state_bytes // 2
        for entry, row in zip(
            map(self._entries.get, batch.players), tails.each_row(batch.decisions, spec_version), strict=True
        ):
            if entry and entry.term == term:
                if len(entry.rows) + len(row) <= most:
                    entry.seen, entry.rows = None, entry.rows + row
                else:
                    entry.term = _NO_TERM

    def doubt(self, players: Sequence[str]) -> None:
        """Redis is asked about these players before their next use."""
        for entry in self._held(players):
            entry.term = _NO_TERM

    def purge(self, tombstones: set[bytes]) -> None:
        self._drop([player for player in self._entries if erasure.tombstone(self.game.space, player) in tombstones])

    def _held(self, players: Iterable[str]) -> Iterable[_Entry]:
        return filter(None, map(self._entries.get, players))

    def _sure_entries(self, players: Sequence[str]) -> list[_Entry]:
        """Those of all the players, or none if Redis must be asked about any."""
        term = self._shared.attendance.term
        held = [entry for entry in self._held(players) if entry.term == term]
        if len(held) < len(players):
            return []
        self._touch(players)
        return held

    def _caught_up(self, players: Sequence[str], held: list[_Entry]) -> Current:
        slots = _slots(held)
        if behind := [at for at, entry in enumerate(held) if entry.rows]:
            try:
                self._learn(tails.Rows([held[at].rows for at in behind]), slots[behind])
            except Exception:
                self._drop([players[at] for at in behind])
                raise
            for at in behind:
                held[at].rows = b""
        if any((stale := self._stale.take(slots)).data):
            self.doubt(list(compress(players, stale)))  # until a worker has learned what was skipped
        return Current(self.game.model, self._states, slots, self._observations.take(slots), stale)

    async def _consult_redis(self, players: Sequence[str]) -> None:
        """Leaves an entry for each player."""
        shared, entries, removals = self._shared, self._entries, self._removals
        term, held = shared.attendance.term, list(zip(players, map(entries.get, players), strict=True))
        seen = [(entry and entry.seen) or Seen(player) for player, entry in held if not entry or entry.term != term]
        with shared.crossings.reading(players) as undisturbed:
            news = await shared.players.news(self.game, seen)
            if removals != self._removals and any(entry and entry is not entries.get(player) for player, entry in held):
                # Another call replaced or evicted an entry meanwhile. A whole record needs nothing from the cache.
                seen = [Seen(player) for player in players]
                news = await shared.players.news(self.game, seen)
        self._touch(players)
        try:
            for each in news:
                self._take(each, seen[each.position])
        except Exception:
            self._drop(players)
            raise
        for asked in seen:
            entry = entries[asked.player]
            entry.term, entry.inherits_until = term if term and asked.player in undisturbed else _NO_TERM, 0.0

    def _touch(self, players: Sequence[str]) -> None:
        for player in filter(self._entries.__contains__, players):
            self._entries.move_to_end(player)

    def _take(self, news: News, asked: Seen) -> None:
        player, entry = asked.player, self._entries.get(asked.player)
        if entry and news.snapshot is None:
            if entry.seen:  # else another call has brought it up to date meanwhile, and it has followed since
                rows = news.rows[entry.seen.tail_bytes - asked.tail_bytes :]  # another call may have taken some
                entry.seen, entry.rows = Seen(player, news.header, entry.seen.tail_bytes + len(rows)), entry.rows + rows
            return
        slot = entry.slot if entry else self._vacant_slot()
        self._removals += 1  # at most, of the entry that had the slot
        self._entries[player] = _Entry(slot, Seen(player, news.header, tails.HEADER_BYTES + len(news.rows)), news.rows)
        self.game.restore(self._states[slot], news.snapshot)
        self._observations[slot] = tails.Header.unpack(news.header).folded if news.header else 0
        self._stale[slot] = False

    def _learn(self, rows: tails.Rows, slots: Array) -> None:
        self._observations[slots] += rows.counts
        if len(rows.owners) > CATCH_UP_ROWS:
            skipped = rows.counts - CATCH_UP_ROWS
            self._stale[slots] |= skipped > 0
            rows.keep(rows.places() >= skipped[rows.owners])
        self.game.model.catch_up(self._states, slots[rows.owners], rows.decode(self.game.layouts))

    def _vacant_slot(self) -> int:
        if self._free:
            return self._free.pop()
        if self._used < CHUNK or (self._used < len(self._states) and self._shared.make_room(self)):
            self._used += 1
            return self._used - 1
        return self._entries.popitem(last=False)[1].slot

    def _drop(self, players: Sequence[str]) -> None:
        for player in players:
            if entry := self._entries.pop(player, None):
                self._states[entry.slot] = 0
                self._free.append(entry.slot)
                self._removals += 1


def _slots(entries: list[_Entry]) -> Array:
    return np.frombuffer(array("i", [entry.slot for entry in entries]), np.int32)
