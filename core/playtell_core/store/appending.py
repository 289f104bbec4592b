"""Stores batches of decisions exactly once."""

import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
import orjson
from xxhash import xxh3_128_hexdigest

from playtell_core.errors import AlreadyExists, Exhausted
from playtell_core.spec.encoding import Batch
from playtell_core.store import keys, tails
from playtell_core.store.catalog import Registered
from playtell_core.store.link import Link, Script, together

_APPEND, _RESERVE, _BOOKMARK = map(Script, ("append", "reserve", "bookmark"))
_SEQUENCES_IN_A_KEY = 128  # small hashes are compact, and expire one by one
_SEQUENCE_DIGITS = 20


class Identity(NamedTuple):
    producer: str
    sequence: int
    digest: bytes
    keep_seconds: int  # 0 is for good

    def receipt(self, kind: str) -> tuple[Any, ...]:
        key, field = divmod(self.sequence, _SEQUENCES_IN_A_KEY)
        return f"{kind}:{_hashed(self.producer)}:{key}", field, self.digest, self.keep_seconds


class Appended(NamedTuple):
    duplicate: bool
    late_rows: list[int]  # dropped, being timed before their player's erasure
    is_whole: bool  # whether this very call stored every row


class Appending:
    def __init__(self, link: Link, partitions: keys.Partitions) -> None:
        self._link, self._partitions = link, partitions

    async def append(
        self,
        game: Registered,
        spec_version: int,
        batch: Batch,
        identity: Identity,
        tallies: Mapping[str, int],
        most_backlog: int,
    ) -> Appended:
        """Atomic in each partition. If this fails, some may hold their share; the same call again adds the others."""
        shares = self._partitions.split(batch.players) or {self._partitions.prefixes[0]: ()}
        notices = {f"{code}:{name}": count for (code, name), count in batch.findings.counts.items()}
        counters = orjson.dumps({"notices": notices, "tallies": tallies}) if notices or tallies else b""
        shared = game.id, game.space, *identity.receipt("r"), most_backlog
        calls = {
            prefix: (*shared, *_share(batch, spec_version, rows, counters if nth == 0 else b""))
            for nth, (prefix, rows) in enumerate(shares.items())
        }
        mode = "whole"
        if len(self._partitions) > 1:
            await self._reserve(game, identity)
            # A refusal must come before any partition has taken its share.
            await self._run("check", calls, game, identity)
            mode = "checked"
        replies = await self._run(mode, calls, game, identity)
        late_rows = [rows[at] for rows, reply in zip(shares.values(), replies, strict=True) for at in reply[1:]]
        duplicates = [reply[0] == b"duplicate" for reply in replies]
        return Appended(all(duplicates), sorted(late_rows), not any(duplicates) and not late_rows)

    async def set_bookmark(self, game: Registered, identity: Identity, bookmark: str) -> None:
        """That of the highest sequence stands."""
        value = f"{identity.sequence:0{_SEQUENCE_DIGITS}}{bookmark}"
        await self._link.run(
            _BOOKMARK, keys.META, keys.of_game(game.id, "bookmarks"), _hashed(identity.producer), value
        )

    async def bookmark(self, game: Registered, producer: str) -> str:
        stored = await self._link.call("HGET", keys.of_game(game.id, "bookmarks"), _hashed(producer))
        return stored[_SEQUENCE_DIGITS:].decode() if stored else ""

    async def _reserve(self, game: Registered, identity: Identity) -> None:
        prefix = self._partitions.of(_hashed(identity.producer))
        if await self._link.run(_RESERVE, prefix, *identity.receipt(f"{game.id}:c")) != identity.digest:
            raise _reused(identity)

    async def _run(
        self, mode: str, calls: dict[str, tuple[Any, ...]], game: Registered, identity: Identity
    ) -> list[Any]:
        replies = await together(self._link.run(_APPEND, prefix, mode, *call) for prefix, call in calls.items())
        verdicts = {reply[0] for reply in replies}
        if b"conflict" in verdicts:
            raise _reused(identity)
        if b"backlog" in verdicts:
            raise Exhausted(f'the workers are too far behind in "{game.game.name}"; try again shortly')
        return replies


def _share(batch: Batch, spec_version: int, rows: Sequence[int], counters: bytes) -> tuple[Any, ...]:
    decisions, players = batch.decisions, batch.players
    if len(rows) < len(players):
        decisions, players = decisions.take(np.array(rows, np.int64)), [players[row] for row in rows]
    earliest = decisions.times.min(initial=math.inf, where=decisions.times != 0)
    packed = tails.pack_rows(decisions, spec_version)
    return tails.Header.fresh().pack(), min(float(earliest), 1e18), counters, packed, orjson.dumps(players)


def _hashed(producer: str) -> str:
    """A producer's name may hold a player's id, which must not outlive that player's erasure."""
    return xxh3_128_hexdigest(producer.encode())


def _reused(identity: Identity) -> AlreadyExists:
    return AlreadyExists(
        f"sequence {identity.sequence} of this producer was used for other content; "
        "give each batch its own sequence, and each launch its own producer"
    )
