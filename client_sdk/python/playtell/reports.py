"""Tells the programmer, through the `playtell` logger, what was worked round and what was lost."""

import logging
import threading
from collections import Counter
from collections.abc import Iterable
from time import monotonic

from playtell.v1.decisions_pb2 import Notice

_log = logging.getLogger("playtell")
_MOST_KINDS = 1000
_SECONDS_BETWEEN_LOSS_REPORTS = 5


class Reports:
    def __init__(self) -> None:
        self.dropped = 0
        self._lock = threading.Lock()
        self._unreported = Counter[str]()
        self._next_report = 0.0
        self._said = set[tuple[str, ...]]()

    def once(self, kind: tuple[str, ...], message: str) -> None:
        if kind not in self._said and len(self._said) < _MOST_KINDS:
            self._said.add(kind)
            _log.warning("%s", message if message.isprintable() else repr(message))

    def notices(self, game: str, notices: Iterable[Notice]) -> None:
        for notice in notices:
            # A factor's field starts with its option's index, which would make one fault many kinds.
            kind = (game, notice.code, notice.field.rpartition("]")[2])
            self.once(kind, f"{game}: {notice.code}: {notice.field}: {notice.message}")

    def drop(self, count: int, cause: str) -> None:
        """Only counts, so that a frame does not wait for a log handler."""
        with self._lock:
            self.dropped += count
            self._unreported[cause] += count

    def log_losses(self, *, now: bool = False) -> None:
        if self._unreported and (now or monotonic() >= self._next_report):
            with self._lock:
                losses, self._unreported = self._unreported, Counter()
            self._next_report = monotonic() + _SECONDS_BETWEEN_LOSS_REPORTS
            for cause, count in losses.items():
                _log.warning("dropped %d decision%s: %s", count, "s" * (count > 1), cause)
