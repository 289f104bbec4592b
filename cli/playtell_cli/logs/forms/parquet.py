"""Streams Parquet files."""

from collections.abc import Iterator
from typing import Any

import numpy as np
import orjson
import pyarrow as pa
import pyarrow.compute as pc

from playtell_cli.logs.forms.layout import name_columns
from playtell_cli.logs.forms.notation import Notation
from playtell_cli.logs.forms.table_rows import TableRows, decisions_only
from playtell_cli.logs.forms.times import Clock
from playtell_cli.logs.source import Source
from playtell_core.spec.findings import quoted

_PARQUET_CELLS = 1 << 18


def read_parquet(source: Source) -> Iterator[TableRows]:
    from pyarrow import parquet

    with parquet.ParquetFile(source.path, pre_buffer=False, buffer_size=1 << 16) as file:
        notation, clock, done = Notation(source.decimal or "."), Clock(source.time_format), 0
        for batch in file.iter_batches(max(_PARQUET_CELLS // max(len(file.schema), 32), 1), use_threads=False):
            if "features" in batch.schema.names and pa.types.is_struct((features := batch["features"]).type):
                batch = batch.drop_columns("features")
                for field, column in zip(features.type, features.flatten(), strict=True):
                    batch = batch.append_column(field.name, column)
            positions = name_columns(source, batch.schema.names)
            columns = {}
            for name, position in positions.items():
                try:
                    columns[name] = _simple(name, batch.column(position))
                except (pa.ArrowException, TypeError):
                    heading = quoted(batch.schema.names[position])
                    raise source.error(
                        f"{heading} holds neither numbers nor text; leave it out with --ignore"
                    ) from None
            table = pa.record_batch(columns)
            yield decisions_only(TableRows(source, np.arange(len(table)) + done + 1, table, notation, clock), "")
            done += len(table)


def _simple(name: str, column: pa.Array) -> pa.Array:
    """A Parquet column as numbers, times, or the text that a CSV would hold."""
    kind = column.type
    if pa.types.is_integer(kind) or pa.types.is_floating(kind) or pa.types.is_boolean(kind):
        return column
    if name == "time" and (pa.types.is_timestamp(kind) or pa.types.is_date(kind)):
        return column
    if name == "legal" and pa.types.is_nested(kind):
        return pc.binary_join(column.cast(pa.list_(pa.string())), "|")
    if pa.types.is_nested(kind):
        values = map(_without_nulls, column.to_pylist(maps_as_pydicts="lossy"))
        return pa.array([orjson.dumps(value, default=float) if value else None for value in values], pa.string())
    if isinstance(kind, pa.UuidType):
        return pa.array([value and str(value) for value in column.to_pylist()], pa.string())
    return column.cast(pa.string())


def _without_nulls(value: Any) -> Any:
    """A struct has every field in every row, so there null is how a factor is left out."""
    if isinstance(value, dict):
        return {name: _without_nulls(inner) for name, inner in value.items() if inner is not None}
    return list(map(_without_nulls, value)) if isinstance(value, list) else value
