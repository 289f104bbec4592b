"""Checks a log's rows against their games, and makes batches of them."""

from collections.abc import Iterator, Mapping

from playtell_cli.logs.log import Log, Piece
from playtell_core.errors import Invalid
from playtell_core.kernels import Array
from playtell_core.spec.encoding import Batch, Encoder
from playtell_core.spec.findings import InvalidRow, quoted
from playtell_core.spec.game import Game
from playtell_core.spec.parts import did_you_mean

_MOST_NOTICES = 64


class Checker:
    """Encodes a log's pieces, and keeps what it found in words that point into the file."""

    def __init__(self, games: Mapping[str, Game], *, skip_invalid: bool = False) -> None:
        self._games, self._encoders = games, dict[str, Encoder]()
        self._skip_invalid = skip_invalid
        self._notices: dict[tuple[str, str, str], tuple[str, int]] = {}

    def encode(self, piece: Piece) -> Batch:
        rows, source = piece.rows, piece.rows.source
        if piece.game not in self._games:
            fault = f"no spec is for the game {quoted(piece.game)}{did_you_mean(piece.game, self._games)}"
            raise Invalid(source.at(rows.numbers[0], fault))
        if piece.game not in self._encoders:
            self._encoders[piece.game] = Encoder(self._games[piece.game])
        encoder = self._encoders[piece.game]
        columns = rows.columns(encoder.game)
        try:
            batch = encoder.encode(columns, observed=True, skip_invalid=self._skip_invalid)
        except InvalidRow as error:
            raise Invalid(source.about(rows.numbers[error.notice.row], error.notice)) from None
        except Invalid as error:
            if len(rows) == 1:
                raise Invalid(source.at(rows.numbers[0], str(error).removeprefix("observations[0]."))) from None
            for half in (rows.between(0, len(rows) // 2), rows.between(len(rows) // 2, len(rows))):
                self.encode(piece._replace(rows=half))  # a limit names no row, so search for it
            raise Invalid(source.at(rows.numbers[0], f"from here on, {error}")) from None
        self._keep_notices(piece, batch)
        return batch

    def notices(self, game: str | None = None, unless: str = "") -> list[str]:
        """The first of each kind, in one game or in all, unless it has the given code."""
        kept = (notice for kind, notice in self._notices.items() if game in (None, kind[0]) and kind[1] != unless)
        return [text + (f" ({count:,} times)" if count > 1 else "") for text, count in kept]

    def _keep_notices(self, piece: Piece, batch: Batch) -> None:
        findings = batch.findings
        counted = [(notice._replace(message=f"{notice.message}; left out"), 1) for notice in findings.invalid.values()]
        counted += zip(findings.worked_round, findings.counts.values(), strict=False)
        for notice, count in counted:
            kind = (piece.game, notice.code, notice.field.rpartition("].")[2])
            if kind in self._notices or len(self._notices) < _MOST_NOTICES:
                first = piece.rows.source.about(piece.rows.numbers[notice.row], notice), 0
                text, before = self._notices.get(kind, first)
                self._notices[kind] = text, before + count


def batches(log: Log, games: Mapping[str, Game]) -> Iterator[list[tuple[str, Batch, Array]]]:
    """Each chunk as the game, batch and positions of its parts."""
    checker = Checker(games)
    for chunk in log.chunks():
        yield [(piece.game, checker.encode(piece), piece.positions) for piece in chunk]
