"""Checks a table of features, factors or outcomes, and puts its cells in order of id."""

import math
from array import array
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from playtell_core.errors import Invalid
from playtell_core.kernels import Array, kernel
from playtell_core.spec import limits
from playtell_core.spec.columns import DISTRIBUTION_CELL, LEFT_OUT_CELL, NULL_CELL, NUMBER_CELL, WORD_CELL, Table
from playtell_core.spec.fields import BOOL, CATEGORY, LARGEST, NUMBER, Fields
from playtell_core.spec.findings import Findings, quoted
from playtell_core.spec.parts import did_you_mean

_FINE, _CLAMPED, _UNKNOWN_VALUE, _UNKNOWN_NAME, _INVALID = range(5)
_EXPECTED = {NUMBER: "a finite number", BOOL: "true, false, 1 or 0", CATEGORY: "one of its values"}
_MOST_HINTS = 8  # finding the nearest name is slow

# From a table's row to the decision's row and the table's place in it.
Locate = Callable[[int], tuple[int, str]]


class CellEncoder:
    def __init__(self, fields: Fields, noun: str, most_columns: int) -> None:
        self._fields, self._noun, self._most_columns = fields, noun, most_columns
        values = [(name, id_) for field in fields.by_id for name, id_ in field.values.ids.items()]
        self._vocabulary = {name: index for index, (name, _) in enumerate(values)}
        self._rules = (
            fields.kinds,
            fields.lows,
            fields.highs,
            fields.left_out,
            np.cumsum([0, *(len(field.values.ids) for field in fields.by_id)]),
            np.array([self._vocabulary[name] for name, _ in values], np.int64),
            np.array([as_number(name) for name, _ in values], np.float64),
            np.array([id_ for _, id_ in values], np.int64),
        )
        self._names: Sequence[str] = []
        self._ids = np.empty(0, np.int64)

    def encode(self, table: Table, rows: int, findings: Findings, locate: Locate) -> Array:
        """float32[rows, fields]."""
        if not table.names and not self._fields.by_id:
            return np.empty((rows, 0), np.float32)
        names, words = table.names[:], table.words[:]
        ids = self._column_ids(names)
        sent_numbers, sent_kinds, cells = table.numbers, table.kinds, rows * len(names)
        if len(sent_numbers) != 8 * cells or len(sent_kinds) not in (0, cells):
            raise Invalid(f"columns.{self._noun}s: expected {rows} × {len(names)} cells, each a float64 and a kind")
        numbers = np.ndarray((rows, len(names)), np.float64, bytearray(sent_numbers))
        kinds = np.ndarray((rows, len(names)), np.uint8, bytearray(sent_kinds or cells))
        if table.distributions and self._noun == "factor":
            self._take_expectations(table, numbers, kinds, ids, findings, locate)
        word_ids = np.frombuffer(array("q", [self._vocabulary.get(word, -1) for word in words]), np.int64)
        values, faults = np.empty((rows, len(self._fields)), np.float32), np.empty(numbers.shape, np.uint8)
        if _encode(numbers, kinds, ids, word_ids, *self._rules, values, faults):
            self._report(table, numbers, kinds, ids, faults, findings, locate)
        return values

    def _column_ids(self, names: Sequence[str]) -> Array:
        """Senders seldom change their columns, so the last answer is kept."""
        if names != self._names:
            if len(names) > self._most_columns:
                raise Invalid(f"{self._noun}s: {len(names)} names, over the limit of {self._most_columns}")
            if len(set(names)) < len(names):
                raise Invalid(f"columns.{self._noun}s.names: expected distinct names")
            for name in names:
                limits.check_id(f"the name of {self._noun} {quoted(name)}", name, required=False)
            self._names, self._ids = names, np.array([self._fields.names.ids.get(n, -1) for n in names], np.int64)
        return self._ids

    def _take_expectations(
        self, table: Table, numbers: Array, kinds: Array, ids: Array, findings: Findings, locate: Locate
    ) -> None:
        for row, column in np.argwhere((kinds == DISTRIBUTION_CELL) & (ids >= 0)):
            field = self._fields.by_id[ids[column]]
            if field.kind == "number" and 0 <= numbers[row, column] < len(table.distributions):
                try:
                    expected = _sure_equivalent(table.distributions[int(numbers[row, column])], field.log)
                    numbers[row, column], kinds[row, column] = expected, NUMBER_CELL
                except ValueError as error:
                    decision, place = locate(row)
                    findings.reject(decision, f"{place}.{table.names[column]}", str(error))

    def _report(
        self, table: Table, numbers: Array, kinds: Array, ids: Array, faults: Array, findings: Findings, locate: Locate
    ) -> None:
        def cell(row: int, column: int) -> tuple[int, str, str]:
            decision, place = locate(row)
            return decision, f"{place}.{table.names[column]}", _shown(table, numbers[row, column], kinds[row, column])

        invalid = faults == _INVALID
        for row in np.flatnonzero(invalid.any(axis=1)):
            column = int(invalid[row].argmax())
            decision, place, value = cell(int(row), column)
            findings.reject(decision, place, f"expected {_EXPECTED[self._fields.kinds[ids[column]]]}, got {value}")
        noticed = (faults != _FINE) & ~invalid
        for nth, column in enumerate(np.flatnonzero(noticed.any(axis=0)).tolist()):
            rows, name = np.flatnonzero(noticed[:, column]), table.names[column]
            decision, place, value = cell(rows[0], column)
            if ids[column] < 0:
                hint = did_you_mean(name, self._fields.names.ids) if nth < _MOST_HINTS else ""
                code, message = f"unknown_{self._noun}", f"{quoted(name)} is not in the spec, and was ignored{hint}"
            elif (field := self._fields.by_id[ids[column]]).kind == "category":
                hint = did_you_mean(value.strip('"'), field.values.ids) if nth < _MOST_HINTS else ""
                code, message = "unknown_value", f"{value} is not among its values, and counts as unknown{hint}"
            else:
                code, message = "clamped", f"{value} is outside {field.low:g} to {field.high:g}, and was clamped"
            findings.note(code, name, len(rows), decision, place, message)


def as_number(name: str) -> float:
    """A category whose values are 1, 2 and 3, or true and false, may be sent them as such."""
    try:
        return float({"true": "1", "false": "0"}.get(name, name))
    except ValueError:
        return math.nan


def _shown(table: Table, number: float, kind: int) -> str:
    if kind == WORD_CELL and 0 <= number < len(table.words):
        return quoted(table.words[int(number)])
    return {NUMBER_CELL: f"{number:.15g}", DISTRIBUTION_CELL: "a distribution"}.get(int(kind), "a malformed cell")


def _sure_equivalent(distribution: Any, log: bool) -> float:
    values, chances = np.array(distribution.values[:]), np.array(distribution.probabilities[:])
    if len(values) != len(chances) or not (chances >= 0).all() or not abs(chances.sum() - 1) < 1e-3:
        raise ValueError(f"expected probabilities that sum to 1, got a sum of {chances.sum():g}")
    if not np.isfinite(values).all():
        raise ValueError("expected finite values in the distribution")
    return float(from_log_scale(chances @ to_log_scale(values)) if log else chances @ values)


def to_log_scale(factor: Array) -> Array:
    """What `scale: log` makes of a factor."""
    return np.sign(factor) * np.log1p(np.abs(factor))


def from_log_scale(scaled: Array) -> Array:
    return np.sign(scaled) * np.expm1(np.abs(scaled))


@kernel
def _encode(
    numbers: Array,
    cell_kinds: Array,
    ids: Array,
    word_ids: Array,
    kinds: Array,
    lows: Array,
    highs: Array,
    left_out: Array,
    value_starts: Array,
    value_words: Array,
    value_numbers: Array,
    value_ids: Array,
    values: Array,
    faults: Array,
) -> bool:
    """Fills in the last two, and tells whether there is any fault."""
    found = False
    for row in range(len(numbers)):
        for id_ in range(len(kinds)):
            values[row, id_] = left_out[id_]
        for column in range(len(ids)):
            id_, number, cell = ids[column], numbers[row, column], cell_kinds[row, column]
            is_number = cell == NUMBER_CELL and math.isfinite(number)
            is_word = cell == WORD_CELL and 0 <= number < len(word_ids)
            fault = _FINE
            if cell == LEFT_OUT_CELL:
                pass
            elif id_ < 0:
                fault = _UNKNOWN_NAME
            elif cell == NULL_CELL:
                values[row, id_] = np.nan
            elif kinds[id_] == CATEGORY and (is_word or is_number):
                values[row, id_], fault = np.nan, _UNKNOWN_VALUE
                for value in range(value_starts[id_], value_starts[id_ + 1]):
                    if value_words[value] == word_ids[int(number)] if is_word else value_numbers[value] == number:
                        values[row, id_], fault = value_ids[value], _FINE
                        break
            elif is_number and (kinds[id_] == NUMBER or number == 0 or number == 1):
                values[row, id_] = min(max(number, -LARGEST), LARGEST)
                fault = _FINE if lows[id_] <= number <= highs[id_] else _CLAMPED
            else:
                fault = _INVALID
            faults[row, column] = fault
            found |= fault != _FINE
    return found
