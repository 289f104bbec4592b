"""A log's file, and what its user says about it."""

import io
import json
import re
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Literal

import pyarrow as pa

from playtell_core.errors import Invalid
from playtell_core.spec.findings import Notice, quoted

ROLES = ("player", "action", "game", "session", "time", "step", "choice", "legal", "options")
_HEAD_BYTES = 1 << 20
_JSON_LINES = re.compile(r"\s*((//|#|```).*\s+){0,8}\{")  # a comment is then refused on its own line
_SUFFIXES = re.compile(r"(\.(csv|tsv|tab|txt|log|parquet|pq|jsonl|ndjson|json))?(\.gz)?$", re.IGNORECASE)


def key(name: str) -> str:
    """What two spellings of one column's name share.

    >>> key(" In  Cover ") == key("in_cover")
    True
    """
    return re.sub(r"[\s_-]+", "_", unicodedata.normalize("NFKC", name).strip().casefold())


@dataclass(frozen=True)
class Source:
    path: Path
    game: str | None = None  # of rows that name none; rows that name another are left out
    columns: Mapping[str, str] = field(default_factory=dict)  # from our name to the log's
    ignore: Sequence[str] = ()
    decimal: str | None = None
    time_format: str | None = None
    encoding: str | None = None

    @property
    def stem(self) -> str:
        return _SUFFIXES.sub("", self.path.name) or self.path.name

    @cached_property
    def form(self) -> Literal["parquet", "lines", "table"]:
        if self._head.startswith(b"PAR1"):
            return "parquet"
        if self._head.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0")):
            raise self.error("is a workbook or an archive; save the sheet as CSV")
        if re.match(r"\s*\[\s*\{", self.opening):
            raise self.error("is one JSON array; write one observation a line, as `jq -c '.[]'` does")
        return "lines" if _JSON_LINES.match(self.opening) else "table"

    @cached_property
    def codec(self) -> str:
        return self.encoding or json.detect_encoding(self._head)

    @cached_property
    def opening(self) -> str:
        """The start of the text, to find the layout in."""
        return self._head.decode(self.codec, "replace")

    def open(self) -> pa.NativeFile:
        with self.path.open("rb") as file:
            gzipped = file.read(2) == b"\x1f\x8b"
        return pa.input_stream(self.path, compression="gzip" if gzipped else None)

    def text(self) -> io.TextIOWrapper:
        """Bytes that are not text become surrogates, for the reader to refuse on their own row."""
        return io.TextIOWrapper(self.open(), self.codec, "surrogateescape")

    def our_name(self, column: str) -> str | None:
        """The role or feature that a column holds, or None if it is not to be read."""
        known = self._names.get(key(column), column.strip())
        return known or None

    def error(self, message: str) -> Invalid:
        return Invalid(f"{self.path}: {message}")

    def at(self, row: int, message: str) -> str:
        """Rows are numbered as a spreadsheet or an editor shows them."""
        return f"{self.path}, {'line' if self.form == 'lines' else 'row'} {row}: {message}"

    def about(self, row: int, notice: Notice) -> str:
        place = notice.field if self.form == "lines" else notice.field.removeprefix("features.")
        place = self.columns.get(place, place)
        place = place if place.isprintable() else quoted(place)
        return self.at(row, f"{place}: {notice.message}" if place else notice.message)

    def not_text(self, row: int | None) -> Invalid:
        message = f"is not {self.encoding or 'UTF-8'} text; save it as UTF-8, or name its encoding: --encoding cp1252"
        return Invalid(self.at(row, message)) if row else self.error(message)

    @cached_property
    def _names(self) -> dict[str, str]:
        displaced = {key(ours): "" for ours in [*self.columns, *self.ignore, "__index_level_0__"]}
        mapped = {key(theirs): ours for ours, theirs in self.columns.items()}
        return {role: role for role in ROLES} | displaced | mapped

    @cached_property
    def _head(self) -> bytes:
        if self.path.is_dir():
            raise self.error("is a folder; name one file in it, or join its parts into one")
        if self.path.exists() and not self.path.is_file():
            raise self.error("is not a file; a log is read more than once, so save it first")
        with self.open() as stream:
            return stream.read(_HEAD_BYTES)
