"""Streams JSON Lines of observations."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cache
from typing import Any, Self

import numpy as np
import orjson

from playtell.v1.decisions_pb2 import Columns
from playtell_cli.logs.forms.rows import Rows, offered
from playtell_cli.logs.forms.times import in_seconds
from playtell_cli.logs.source import Source
from playtell_cli.logs.survey import Survey
from playtell_core.errors import Invalid
from playtell_core.kernels import Array
from playtell_core.spec.game import Game

_BLOCK_CHARACTERS = 1 << 20
_IDS = ("player", "session", "action", "choice", "game")
_FIELDS = frozenset({*_IDS, "time", "features", "options", "outcomes"})


@dataclass
class LineRows(Rows):
    source: Source
    numbers: Array
    lines: list[str]
    games: list[str]
    observations: list[dict[str, Any]]

    def take(self, indices: Array) -> Self:
        chosen = indices.tolist()
        return replace(
            self,
            numbers=self.numbers[indices],
            lines=[self.lines[at] for at in chosen],
            games=[self.games[at] for at in chosen],
            observations=[self.observations[at] for at in chosen],
        )

    def texts(self, role: str) -> list[str] | None:
        return self.games if role == "game" else [str(row.get(role) or "") for row in self.observations]

    def columns(self, game: Game) -> Columns:
        columns = self._pack(self.observations)
        if columns.times:
            columns.times = in_seconds(np.frombuffer(columns.times)).tobytes()
        return columns

    def describe(self, survey: Survey) -> None:
        survey.add_decisions(self._pack(self.observations), self.numbers)

    def content(self) -> bytes:
        return "\n".join([*self.lines, ""]).encode()


def read_lines(source: Source) -> Iterator[LineRows]:
    our_name, renames, number = cache(source.our_name), bool(source.columns or source.ignore), 0
    with source.text() as file:
        while block := file.readlines(_BLOCK_CHARACTERS):
            numbers, lines, games, observations = [], [], [], []
            for line in block:
                number += 1
                if not (line := line.strip().removeprefix("\ufeff")):
                    continue
                row = _parsed(source, number, line)
                if renames or not _FIELDS.issuperset(row):
                    row = _as_observation({our_name(name): value for name, value in row.items()})
                for field in _IDS:
                    if type(row.get(field)) is int:
                        row[field] = str(row[field])
                if not isinstance(game := row.pop("game", None) or "", str):
                    raise Invalid(source.at(number, "game: expected a string"))
                numbers.append(number)
                lines.append(line)
                games.append(game)
                observations.append(row)
            yield LineRows(source, np.array(numbers, np.int64), lines, games, observations)


def _parsed(source: Source, number: int, line: str) -> dict[str, Any]:
    try:
        row = orjson.loads(line)
    except orjson.JSONDecodeError as error:
        if any("\udc80" <= character <= "\udcff" for character in line):
            raise source.not_text(number) from None
        fault = f"expected a whole JSON object on each line, but at character {error.colno}: {error.msg}"
        if line[error.pos :].lstrip("-").lower().startswith(("nan", "inf")):
            fault = f"JSON has no NaN or infinity, as at character {error.colno}; write null for an unknown value"
        raise Invalid(source.at(number, fault)) from None
    if not isinstance(row, dict):
        raise Invalid(source.at(number, "expected a JSON object with a player and an action"))
    return row


def _as_observation(row: dict[Any, Any]) -> dict[str, Any]:
    """A line may also be flat, like a table's row."""
    row.pop(None, None)
    row.pop("step", None)
    if (legal := row.pop("legal", None)) and not row.get("options"):
        actions = legal if isinstance(legal, list) else offered(str(legal))
        row["options"] = [{"action": str(action)} for action in actions]
    if "features" not in row:
        row["features"] = {name: row.pop(name) for name in list(row) if name not in _FIELDS}
    return row
