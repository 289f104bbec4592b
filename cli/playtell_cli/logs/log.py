"""The one reader behind every command that takes a log."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pyarrow as pa

from playtell_cli.logs.forms.delimited import read_delimited
from playtell_cli.logs.forms.lines import read_lines
from playtell_cli.logs.forms.parquet import read_parquet
from playtell_cli.logs.forms.rows import Rows
from playtell_cli.logs.source import Source
from playtell_core.errors import Invalid
from playtell_core.kernels import Array
from playtell_core.spec import limits
from playtell_core.spec.findings import quoted

_READERS = {"table": read_delimited, "parquet": read_parquet, "lines": read_lines}


class Piece(NamedTuple):
    """One game's share of a chunk."""

    game: str
    rows: Rows
    positions: Array  # int64[rows]: each row's place among the log's decisions, from 0


class Log:
    def __init__(self, source: Source, default_game: str | None = None) -> None:
        """`default_game` is for rows that name none, if the user named none either."""
        self.source = source
        self.default_game = source.game or default_game or source.stem
        self.uses_default_game = False

    def chunks(self, most_rows: int = limits.DECISIONS) -> Iterator[list[Piece]]:
        """The log in order, a bounded number of rows at a time. Raises `Invalid` if it has no decisions."""
        done, others = 0, set[str]()
        for block in self._blocks():
            for start in range(0, len(block), most_rows):
                rows = block.between(start, min(start + most_rows, len(block)))
                games = self._games(rows)
                if self.source.game:
                    others.update(list(games)[:8] if len(others) < 8 else ())
                    if self.source.game not in games:
                        continue
                    rows = rows if len(games) == 1 else rows.take(games[self.source.game])
                    games = {self.source.game: np.arange(len(rows))}
                yield [Piece(game, rows if len(games) == 1 else rows.take(at), at + done) for game, at in games.items()]
                done += len(rows)
        if not done and others:
            found = ", ".join(map(quoted, sorted(others)))
            raise self.source.error(f"has no rows of the game {quoted(self.default_game)}, only of {found}")
        if not done:
            raise self.source.error("has no decisions in it")

    def _blocks(self) -> Iterator[Rows]:
        try:
            yield from _READERS[self.source.form](self.source)
        except UnicodeError:
            raise self.source.not_text(None) from None
        except (OSError, pa.ArrowException) as error:
            raise self.source.error(f"cannot be read: {getattr(error, 'strerror', None) or error}") from None

    def _games(self, rows: Rows) -> dict[str, Array]:
        names = rows.texts("game")
        self.uses_default_game |= names is None or "" in names
        if names is None:
            return {self.default_game: np.arange(len(rows))}
        if "" in names and self.source.form != "lines" and not self.source.game:
            fault = "game: is empty; fill it in, or say with --game which game such rows are of"
            raise Invalid(self.source.at(rows.numbers[names.index("")], fault))
        codes: dict[str, int] = {}
        coded = np.array([codes.setdefault(name or self.default_game, len(codes)) for name in names])
        return {name: np.flatnonzero(coded == code) for name, code in codes.items()}
