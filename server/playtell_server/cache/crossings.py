"""Finds the players that were read while they were being written. Such a reading may or may not have the change."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager


class Crossings:
    def __init__(self) -> None:
        self._writes: dict[object, Sequence[str]] = {}
        self._reads: dict[object, set[str]] = {}

    @contextmanager
    def reading(self, players: Sequence[str]) -> Iterator[set[str]]:
        """Gives the players that no write has crossed so far."""
        undisturbed = self._reads[key := object()] = set(players)
        undisturbed.difference_update(*self._writes.values())
        try:
            yield undisturbed
        finally:
            del self._reads[key]

    @contextmanager
    def writing(self, players: Sequence[str]) -> Iterator[None]:
        self._writes[key := object()] = players
        for undisturbed in self._reads.values():
            undisturbed.difference_update(players)
        try:
            yield
        finally:
            del self._writes[key]
