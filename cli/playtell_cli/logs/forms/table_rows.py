"""Rows of a CSV, TSV or Parquet log."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, replace
from functools import lru_cache
from typing import Any, Self

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from playtell.v1.decisions_pb2 import Columns
from playtell_cli.logs.forms.cells import Coded, cells, fill, ids
from playtell_cli.logs.forms.notation import BadCell, Notation
from playtell_cli.logs.forms.rows import Rows, offered
from playtell_cli.logs.forms.times import Clock
from playtell_cli.logs.source import ROLES, Source, key
from playtell_cli.logs.survey import Survey
from playtell_core.errors import Invalid
from playtell_core.kernels import Array
from playtell_core.spec import limits
from playtell_core.spec.findings import Notice
from playtell_core.spec.game import Game


@dataclass
class TableRows(Rows):
    source: Source
    numbers: Array
    table: pa.RecordBatch  # its columns go by role or feature
    notation: Notation
    clock: Clock

    def take(self, indices: Array) -> Self:
        return replace(self, numbers=self.numbers[indices], table=self.table.take(indices))

    def texts(self, role: str) -> list[str] | None:
        if role not in self.table.schema.names:
            return None
        with self._column(role) as column:
            return ids(column)

    def columns(self, game: Game) -> Columns:
        columns = self._decisions()
        columns.players.extend(self.texts("player") or ())
        columns.sessions.extend(self.texts("session") or ())
        columns.choices.extend(self.texts("choice") or ())
        if "time" in self.table.schema.names:
            with self._column("time") as column:
                columns.times = self.clock.seconds(column, self.notation).tobytes()
        unread = self._features()
        for table, fields in ((columns.features, game.features), (columns.outcomes, game.chance)):
            read, words = {}, dict[str, int]()
            for ours, name in _matched(tuple(unread), tuple(fields.names.ids)).items():
                with self._column(ours) as column:
                    read[name] = cells(column, fields.by_id[fields.names.ids[name]], self.notation, words)
                unread.remove(ours)
            if fields is game.features:
                outcomes = _matched(tuple(unread), tuple(game.chance.names.ids))
                strays = [name for name in unread if name not in outcomes and len(name.encode()) <= limits.ID_BYTES]
                for name in strays[: max(limits.FEATURES - len(read), 0)]:
                    read[name] = cells(self.table[name], None, self.notation, words)
            fill(table, read, words)
        return columns

    def describe(self, survey: Survey) -> None:
        survey.add_decisions(self._decisions(), self.numbers)
        for name in self._features():
            with self._column(name) as column:
                survey.features[name].add_column(column, self.notation, self.numbers)

    def content(self) -> bytes:
        texts = [_as_text(self.table[name]) for name in sorted(self.table.schema.names, key=key)]
        joined = pc.binary_join_element_wise(*texts, "\n", "\x1f", null_handling="replace")
        return pc.binary_join(pa.ListArray.from_arrays([0, len(joined)], joined), "")[0].as_buffer().to_pybytes()

    def _features(self) -> list[str]:
        return [name for name in self.table.schema.names if name not in ROLES]

    def _decisions(self) -> Columns:
        """The options and the actions."""
        names = self.table.schema.names
        columns = Columns()
        if "options" in names and self.table["options"].null_count < len(self):
            columns = self._pack([{"options": options} for options in self._options()])
            columns.ClearField("players")
        elif "legal" in names:
            texts, codes = Coded.of_words(self.table["legal"])
            lists = [offered(text) for text in texts]
            sizes = np.array([len(actions) for actions in lists])
            counts, actions = sizes[codes], np.array([action for actions in lists for action in actions], object)
            shifts = sizes.cumsum()[codes] - counts.cumsum()
            columns.option_counts.extend(counts.tolist())
            columns.option_actions.extend(actions[np.arange(counts.sum()) + np.repeat(shifts, counts)].tolist())
        columns.actions.extend(Coded.of_words(self.table["action"]).each())
        return columns

    def _options(self) -> Iterator[Any]:
        texts = _as_text(self.table["options"]).to_pylist()
        for row, text, legal in zip(self.numbers, texts, self.texts("legal") or [""] * len(self), strict=True):
            try:
                yield orjson.loads(text) if text and text.strip() else [{"action": name} for name in offered(legal)]
            except orjson.JSONDecodeError as error:
                fault = f'expected JSON such as [{{"action": "flee"}}], but at character {error.colno}: {error.msg}'
                raise Invalid(self.source.about(row, Notice("invalid", 0, "options", fault))) from None

    @contextmanager
    def _column(self, name: str) -> Iterator[pa.Array]:
        try:
            yield self.table[name]
        except BadCell as error:
            texts = [*Coded.of(self.table[name]).each(), *Coded.of_words(self.table[name]).each()]
            row = self.numbers[texts.index(error.text) % len(self)]
            raise Invalid(self.source.about(row, Notice("invalid", 0, name, str(error)))) from None


def decisions_only(rows: TableRows, action_heading: str) -> TableRows:
    """Without empty rows, and without the further headers of files that were joined."""
    actions = pc.utf8_trim_whitespace(rows.table["action"].cast(pa.string())).fill_null("")
    suspects = pc.indices_nonzero(pc.is_in(actions, pa.array(["", action_heading.strip()]))).to_numpy()
    if not len(suspects):
        return rows
    dropped = np.ones(len(suspects), np.bool_)
    for name, column in zip(rows.table.schema.names, rows.table.take(suspects).columns, strict=True):
        texts = pc.utf8_trim(column.cast(pa.string()).fill_null(""), " \t\xa0\ufeff\x1a").dictionary_encode()
        idle = [not text or rows.source.our_name(text) == name for text in texts.dictionary.to_pylist()]
        dropped &= np.array(idle)[texts.indices.to_numpy()]
    return rows.take(np.delete(np.arange(len(rows)), suspects[dropped]))


def _as_text(column: pa.Array) -> pa.Array:
    return column.cast(pa.string())


@lru_cache(maxsize=256)
def _matched(columns: tuple[str, ...], names: tuple[str, ...]) -> dict[str, str]:
    """The spec's name for each column that has one: the same name, or else the same but for case and spaces."""
    exact = set(columns).intersection(names)
    alike = {key(name): name for name in names if name not in exact}
    matches = {column: column if column in exact else alike.pop(key(column), None) for column in columns}
    return {column: name for column, name in matches.items() if name}
