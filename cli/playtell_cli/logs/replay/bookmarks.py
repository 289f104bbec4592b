"""How a replay knows a log again: by what its rows say, and not by its name, size or date.

The service keeps one bookmark for each log and game. Logs that open with the same player and action take numbered
producers, and each is compared with them all.
"""

from collections.abc import Callable
from itertools import count, takewhile
from typing import Literal, NamedTuple, Self

import numpy as np
from xxhash import xxh3_64, xxh3_128, xxh3_128_hexdigest

from playtell_cli.logs.forms.rows import Rows
from playtell_core.errors import FailedPrecondition

Alike = Literal["new", "same"]
_FORMAT = "1"
_TELLING_ROWS = 32  # as many equal players and actions are no chance


class Bookmark(NamedTuple):
    rows: int
    first: str  # hashes: of the first row,
    content: str  # of all the rows,
    outline: str  # of only their players and actions,
    opening: str = ""  # and of those of the first `_TELLING_ROWS` rows

    def __str__(self) -> str:
        return " ".join(map(str, [_FORMAT, *self]))

    @classmethod
    def parse(cls, text: str) -> Self:
        version, *fields = text.split(" ")
        if version != _FORMAT:
            raise FailedPrecondition("this log was replayed by a newer Playtell; upgrade to resume it")
        return cls(int(fields[0]), *fields[1:])


class Trail:
    """The bookmark after any number of a game's rows, however they were cut into chunks."""

    def __init__(self) -> None:
        self.rows, self._first = 0, ""
        self._content, self._outline, self._opening = xxh3_128(), xxh3_64(), xxh3_64()

    def add(self, rows: Rows) -> None:
        self._first = self._first or xxh3_128_hexdigest(rows.between(0, 1).content())
        self._content.update(rows.content())
        self._outline.update(_outline(rows))
        if self.rows < _TELLING_ROWS:
            self._opening.update(_outline(rows.between(0, min(len(rows), _TELLING_ROWS - self.rows))))
        self.rows += len(rows)

    @property
    def bookmark(self) -> Bookmark:
        hashes = self._content, self._outline, self._opening
        return Bookmark(self.rows, self._first, *(each.hexdigest() for each in hashes))


class Start(NamedTuple):
    producer: str
    sent: int  # rows that the service has already


class Recogniser:
    """Compares one game's rows with the logs that were replayed before."""

    def __init__(self, opening: Rows, bookmark_of: Callable[[str], str]) -> None:
        self._family = f"replay-{xxh3_128_hexdigest(_outline(opening.between(0, 1)))}"
        texts = takewhile(bool, (bookmark_of(self._producer(slot)) for slot in count()))
        self._earlier = [Bookmark.parse(text) for text in texts]
        self._ours: dict[int, Bookmark] = {}  # at each length that an earlier log had
        self.trail = Trail()

    def add(self, rows: Rows) -> None:
        ends = np.array([earlier.rows for earlier in self._earlier], np.int64) - self.trail.rows
        start = 0
        for end in sorted({*ends[(ends > 0) & (ends < len(rows))].tolist(), len(rows)}):
            self.trail.add(rows.between(start, end))
            start = end
            if any(earlier.rows == self.trail.rows for earlier in self._earlier):
                self._ours[self.trail.rows] = self.trail.bookmark

    @property
    def starts_alike(self) -> bool:
        return any(earlier.first == self.trail.bookmark.first for earlier in self._earlier)

    def start(self, alike: Alike | None) -> Start:
        """Raises `FailedPrecondition` where only the user can tell whether this log was sent before."""
        same = [slot for slot, earlier in enumerate(self._earlier) if self._continues(earlier)]
        similar = [slot for slot, earlier in enumerate(self._earlier) if self._resembles(earlier)]
        if same or (alike == "same" and len(similar) == 1):
            slot = max(same or similar, key=lambda slot: self._earlier[slot].rows)
            return Start(self._producer(slot), self._earlier[slot].rows)
        if alike == "new" or not similar:
            return Start(self._producer(len(self._earlier)), 0)
        if alike == "same":
            raise FailedPrecondition(f"starts like {len(similar)} logs that were replayed, so --alike same fits none")
        sent = self._earlier[similar[-1]].rows
        raise FailedPrecondition(
            f"starts like a log of which {sent:,} rows were replayed, but "
            f"{'is shorter' if self.trail.rows < sent else 'differs within those rows'}. Nothing was sent.\n"
            f"If it is another log, send all of it with --alike new.\n"
            f"If it is that log, edited or copied earlier, send only what follows those rows with --alike same."
        )

    def _continues(self, earlier: Bookmark) -> bool:
        return earlier.rows in self._ours and self._ours[earlier.rows].content == earlier.content

    def _resembles(self, earlier: Bookmark) -> bool:
        if earlier.first == self.trail.bookmark.first:
            return True
        if min(self.trail.rows, earlier.rows) < _TELLING_ROWS:
            return False
        if self.trail.rows < earlier.rows:
            return self.trail.bookmark.opening == earlier.opening
        return self._ours[earlier.rows].outline == earlier.outline

    def _producer(self, slot: int) -> str:
        return f"{self._family}-{slot}"


def _outline(rows: Rows) -> bytes:
    pairs = zip(rows.texts("player") or (), rows.texts("action") or (), strict=True)
    return "\n".join([*map("\x1f".join, pairs), ""]).encode()
