"""Sends a log to the service, once."""

import re
import time
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import partial, reduce
from typing import Any

import grpc

from playtell import Client
from playtell.v1.admin_pb2 import GetBookmarkRequest, GetGameRequest, ListGamesRequest
from playtell.v1.decisions_pb2 import Columns
from playtell.v1.player_models_pb2 import FlushRequest, ObserveRequest
from playtell_cli.logs.checker import Checker
from playtell_cli.logs.forms.rows import Rows
from playtell_cli.logs.log import Log
from playtell_cli.logs.replay.bookmarks import Alike, Recogniser, Start, Trail
from playtell_cli.logs.source import Source
from playtell_cli.progress import progress
from playtell_core.errors import FailedPrecondition, Invalid, NotFound, Unavailable
from playtell_core.spec import limits
from playtell_core.spec.findings import Notice, quoted
from playtell_core.spec.game import Game
from playtell_core.spec.parts import did_you_mean
from playtell_core.spec.reading import read_specs

_BATCH_ROWS = 4096
_BATCH_BYTES = limits.MESSAGE_BYTES - 4096
_PATIENCE_SECONDS = 300
_PASSING = (grpc.StatusCode.UNAVAILABLE, grpc.StatusCode.RESOURCE_EXHAUSTED, grpc.StatusCode.DEADLINE_EXCEEDED)


@dataclass
class Count:
    """One game's rows. Those neither sent nor there already were invalid, or of an erased player."""

    decisions: int
    already_there: int
    sent: int = 0


@dataclass
class Replayed:
    games: dict[str, Count] = field(default_factory=dict)
    notices: list[str] = field(default_factory=list)


class Replay:
    def __init__(self, client: Client, source: Source, *, alike: Alike | None, skip_invalid: bool) -> None:
        self._client, self._alike, self._skip_invalid = client, alike, skip_invalid
        self._registered = {game.name: game.version for game in self._admin("ListGames", ListGamesRequest()).games}
        self._log = Log(source)
        self._games: dict[str, Game] = {}

    def run(self) -> Replayed:
        """Reads the whole log before it sends any of it, so an invalid log changes nothing."""
        self._find_renamed_file()
        try:
            return self._send(*self._check())
        except grpc.RpcError as error:
            if error.code() != grpc.StatusCode.ALREADY_EXISTS:
                raise
        return self._send(*self._check())  # a killed run's last batch landed after its bookmark was read

    def flush(self) -> None:
        with progress("Learning"):
            for game in self._games:
                _patiently(partial(self._client.models.Flush, FlushRequest(game=game)), _PATIENCE_SECONDS)

    def _find_renamed_file(self) -> None:
        """A log that is named after its file keeps the game that it was first replayed into."""
        if self._log.source.game or self._log.default_game in self._registered:
            return
        opening = next(self._log.chunks(1))[0]
        if opening.game == self._log.default_game:
            recognisers = {game: self._recogniser(game, opening.rows) for game in self._registered}
            for recogniser in recognisers.values():
                recogniser.add(opening.rows)
            if len(known := [game for game, recogniser in recognisers.items() if recogniser.starts_alike]) == 1:
                self._log = Log(self._log.source, known[0])

    def _check(self) -> tuple[dict[str, Start], Replayed]:
        checker, recognisers = Checker(self._games, skip_invalid=self._skip_invalid), dict[str, Recogniser]()
        with progress("Checking") as advance:
            for chunk in self._log.chunks():
                for piece in chunk:
                    if piece.game not in recognisers:
                        self._games[piece.game] = self._fetch_game(piece.game, piece.rows)
                        recognisers[piece.game] = self._recogniser(piece.game, piece.rows)
                    checker.encode(piece)
                    recognisers[piece.game].add(piece.rows)
                    advance(len(piece.rows))
        starts, replayed = {}, Replayed(notices=checker.notices())
        for game, recogniser in recognisers.items():
            try:
                starts[game] = recogniser.start(self._alike)
            except FailedPrecondition as error:
                raise FailedPrecondition(f"{self._log.source.path}, game {quoted(game)}: {error}") from None
            replayed.games[game] = Count(recogniser.trail.rows, min(starts[game].sent, recogniser.trail.rows))
        return starts, replayed

    def _send(self, starts: dict[str, Start], replayed: Replayed) -> Replayed:
        left = sum(count.decisions - count.already_there for count in replayed.games.values())
        trails, chunks = {game: Trail() for game in starts}, self._log.chunks(_BATCH_ROWS)
        with progress("Sending", left) as advance:
            while left and (chunk := next(chunks, None)):
                for game, rows, _ in (piece for piece in chunk if piece.game in starts):
                    trail, count = trails[game], replayed.games[game]
                    end = min(len(rows), count.decisions - trail.rows)  # rows added since the check wait for next time
                    start = min(max(starts[game].sent - trail.rows, 0), end)
                    if start:
                        trail.add(rows.between(0, start))
                    for batch, columns in _batches(rows.between(start, end), self._games[game]):
                        request = ObserveRequest(game=game, producer=starts[game].producer, sequence=trail.rows)
                        trail.add(batch)
                        self._observe(request, batch, columns, str(trail.bookmark), replayed)
                        advance(len(batch))
                    left -= end - start
        if left:
            raise self._log.source.error("got shorter while it was being sent")
        return replayed

    def _observe(self, request: ObserveRequest, rows: Rows, columns: Columns, bookmark: str, done: Replayed) -> None:
        request.columns.CopyFrom(columns)
        request.bookmark, request.on_invalid = bookmark, "skip" if self._skip_invalid else "reject"
        try:
            reply = _patiently(partial(self._client.models.Observe, request), 60)
        except grpc.RpcError as error:
            if place := re.match(r"observations\[(\d+)\]\.?(.*?): (.*)", error.details() or ""):
                notice = Notice(
                    "invalid", 0, place[2], f"{place[3]}. Earlier rows are stored; correct it and run again"
                )
                raise Invalid(rows.source.about(rows.numbers[int(place[1])], notice)) from None
            raise
        done.games[request.game].sent += reply.accepted
        done.games[request.game].already_there += len(rows) * reply.duplicate

    def _fetch_game(self, name: str, rows: Rows) -> Game:
        """Through all its versions, so that a log may still use names that were since changed."""
        if name not in self._registered:
            fix = did_you_mean(name, self._registered) or "; register its spec with `playtell game apply`"
            if self._log.uses_default_game and not rows.source.game:
                fix += " (the log names no game, so it is named after its file; --game names another)"
            raise NotFound(f"{rows.source.path}: the service has no game {quoted(name)}{fix}")
        requests = (GetGameRequest(game=name, version=version + 1) for version in range(self._registered[name]))
        first, *later = (read_specs(self._admin("GetGame", request).game.spec)[0] for request in requests)
        return reduce(Game.succeeded_by, later, Game.first(first))

    def _recogniser(self, game: str, opening: Rows) -> Recogniser:
        def bookmark_of(producer: str) -> str:
            return self._admin("GetBookmark", GetBookmarkRequest(game=game, producer=producer)).bookmark

        return Recogniser(opening, bookmark_of)

    def _admin(self, method: str, request: Any) -> Any:
        return getattr(self._client.admin, method)(request, timeout=60)


def _batches(rows: Rows, game: Game) -> Iterator[tuple[Rows, Columns]]:
    if not len(rows):
        return
    columns = rows.columns(game)
    if columns.ByteSize() <= _BATCH_BYTES or len(rows) == 1:
        yield rows, columns
    else:
        yield from _batches(rows.between(0, len(rows) // 2), game)
        yield from _batches(rows.between(len(rows) // 2, len(rows)), game)


def _patiently(call: Callable[..., Any], timeout: float) -> Any:
    """Repeats a call through overload and restarts."""
    give_up, pause = time.monotonic() + _PATIENCE_SECONDS, 0.02
    while True:
        try:
            return call(timeout=timeout)
        except grpc.RpcError as error:
            if error.code() not in _PASSING:
                raise
            if time.monotonic() > give_up:
                cause = f"the service got no further in {_PATIENCE_SECONDS} seconds ({error.details()})"
                raise Unavailable(f"{cause}; what was sent is stored, so run this again to resume") from None
        time.sleep(pause)
        pause = min(2 * pause, 0.5)
