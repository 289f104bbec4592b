"""Streams CSV and TSV files."""

import re
from collections.abc import Iterator

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc
from pyarrow import csv

from playtell_cli.logs.forms.layout import Header, find_header, name_columns
from playtell_cli.logs.forms.notation import Notation
from playtell_cli.logs.forms.table_rows import TableRows, decisions_only
from playtell_cli.logs.forms.times import Clock
from playtell_cli.logs.source import Source
from playtell_core.errors import Invalid
from playtell_core.kernels import Array

_BLOCK_BYTES = 1 << 20


def read_delimited(source: Source) -> Iterator[TableRows]:
    header = find_header(source)
    positions = name_columns(source, header.cells)
    notation, clock = Notation(source.decimal) if source.decimal else None, Clock(source.time_format)
    for numbers, block in _blocks(source, header):
        _check_quotes(source, header, numbers, block.columns[-1])
        table = block.select(list(positions.values())).rename_columns(list(positions))
        notation = notation or Notation.shown_by(table.columns, header.delimiter)
        yield decisions_only(TableRows(source, numbers, table, notation, clock), header.cells[positions["action"]])


def _blocks(source: Source, header: Header) -> Iterator[tuple[Array, pa.RecordBatch]]:
    """Every cell as text, with the rows' numbers."""
    blank: list[int] = []
    uneven: list[csv.InvalidRow] = []
    titles = header.lines - header.row

    def on_uneven_row(row: csv.InvalidRow) -> str:
        if row.text.replace(header.delimiter, "").strip():
            uneven.append(row)
            return "error"
        blank.append(row.number - titles)
        return "skip"

    names = [str(position) for position in range(len(header.cells))]
    if len(source.opening.splitlines()) <= header.lines:
        return
    reading = csv.ReadOptions(
        use_threads=False,
        block_size=_BLOCK_BYTES,
        skip_rows=header.lines,
        column_names=names,
        encoding=source.codec.removesuffix("-sig"),
    )
    parsing = csv.ParseOptions(
        delimiter=header.delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=on_uneven_row
    )
    converting = csv.ConvertOptions(
        column_types=dict.fromkeys(names, pa.string()), null_values=[""], strings_can_be_null=True
    )
    last = header.row
    try:
        with csv.open_csv(source.open(), reading, parsing, converting) as reader:
            for block in filter(len, reader):
                numbers = np.arange(last + 1, last + 1 + len(block) + len(blank))
                numbers = np.setdiff1d(numbers, blank, assume_unique=True)[: len(block)]
                last = numbers[-1]
                blank[:] = [row for row in blank if row > last]
                yield numbers, block
    except pa.ArrowInvalid as error:
        if uneven:
            found, row = uneven[0].actual_columns, uneven[0].number - titles
            fix = "a cell or a closing quote is missing"
            if found > len(names):
                fix = f"put quotes round any cell that holds {header.delimiter!r}"
            cells = f"{found} cell{'s' * (found != 1)}"
            raise Invalid(source.at(row, f"has {cells} where the header has {len(names)}; {fix}")) from None
        if "UTF8" in str(error):
            match = re.search(r"Row #(\d+)", str(error))
            raise source.not_text(int(match[1]) - titles if match else None) from None
        if "straddl" in str(error):
            fault = "a row after this one is over the limit of 1 MiB; is a closing quote missing?"
            raise Invalid(source.at(last, fault)) from None
        raise


def _check_quotes(source: Source, header: Header, numbers: Array, last_column: pa.Array) -> None:
    """In the last column, a quote that is never closed takes in the rows below it and leaves the cell count right."""
    if b"\n" in (last_column.buffers()[2] or pa.py_buffer(b"")).to_pybytes():
        for at in pc.indices_nonzero(pc.match_substring(last_column, "\n")).to_pylist():
            if last_column[at].as_py().partition("\n")[2].count(header.delimiter) >= len(header.cells) - 1:
                raise Invalid(source.at(numbers[at], "its last cell runs on into the next row; close its quote"))
