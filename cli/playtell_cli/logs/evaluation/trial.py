"""Plays a log through a model offline, and keeps the score."""

from collections.abc import Mapping, Sequence
from contextlib import nullcontext
from pathlib import Path
from typing import IO, NamedTuple

import numpy as np
import orjson

from playtell.columns import unpack
from playtell.v1.decisions_pb2 import PredictionColumns
from playtell_cli.logs.ahead import ahead
from playtell_cli.logs.checker import Checker
from playtell_cli.logs.drafting import drafted
from playtell_cli.logs.evaluation.scoreboard import PREDICTORS, Scoreboard
from playtell_cli.logs.giveaways import Giveaways
from playtell_cli.logs.log import Log, Piece
from playtell_cli.logs.source import Source
from playtell_cli.logs.spec_checks import log_of, read_games
from playtell_cli.progress import progress, watched
from playtell_cli.terminal import print_table, say
from playtell_core.models import quality
from playtell_core.models.offline import Evaluation, Part
from playtell_core.spec.encoding import Batch
from playtell_core.spec.game import Game
from playtell_core.spec.replies import prediction_columns


class Method(NamedTuple):
    """The settings of an `Evaluation`."""

    model: str
    transfer: bool
    vigilance: float


class Evaluated(NamedTuple):
    log: str
    model: str
    boards: dict[str, Scoreboard]
    notices: list[str]


def evaluate(
    source: Source, specs: Sequence[Path], method: Method, predictions: Path | None, skip_invalid: bool
) -> Evaluated:
    if specs:
        games, remarks = read_games(specs), []
        log = log_of(games, source)
        rows = sum(len(piece.rows) for chunk in log.chunks() for piece in chunk) if watched() else None
    else:
        draft = drafted(log := Log(source))
        games, remarks, rows = draft.games(), [f"in the drafted spec, {remark}" for remark in draft.remarks], draft.rows
    checker = Checker(games, skip_invalid=skip_invalid)
    with predictions.open("wb") if predictions else nullcontext() as file, progress("Evaluating", rows) as advance:
        trial = _Trial(games, method, file)
        for chunk, batches in ahead((chunk, list(map(checker.encode, chunk))) for chunk in log.chunks()):
            trial.play(chunk, batches)
            advance(sum(len(piece.rows) for piece in chunk))
    if not (boards := trial.boards()):
        raise source.error(f"has no valid rows; the first fault is at {checker.notices()[0]}")
    notices = checker.notices(unless="" if specs else "unknown_feature")
    return Evaluated(source.path.name, method.model, boards, [*dict.fromkeys(remarks), *notices])


class _Trial:
    def __init__(self, games: Mapping[str, Game], method: Method, file: IO[bytes] | None) -> None:
        self._evaluation, self._file = Evaluation(games, *method), file
        predictors = [name for name in PREDICTORS if name != "population" or method.model == "default"]
        self._boards = {name: Scoreboard(game, predictors) for name, game in games.items()}
        self._giveaways = {name: Giveaways(game) for name, game in games.items()}

    def play(self, chunk: list[Piece], batches: list[Batch]) -> None:
        parts = [
            Part(piece.game, batch, piece.positions if batch.kept is None else piece.positions[batch.kept])
            for piece, batch in zip(chunk, batches, strict=True)
        ]
        forecasts, lines = self._evaluation.play(parts), dict[int, bytes]()
        for piece, (game, batch, _), forecast, scores in zip(
            chunk, parts, forecasts, self._evaluation.last_scores, strict=True
        ):
            board = self._boards[game]
            earlier = board.add(batch.players, batch.decisions.actions, scores)
            self._giveaways[game].add(batch.decisions)
            if self._file:
                reply = prediction_columns(board.game, batch, *forecast, earlier, np.zeros(len(earlier), np.bool_))
                written = map(orjson.dumps, unpack(PredictionColumns(**reply)))
                lines.update(zip(piece.positions.tolist(), written, strict=True))
        if self._file:
            self._file.writelines(lines[position] + b"\n" for position in sorted(lines))

    def boards(self) -> dict[str, Scoreboard]:
        for game, board in self._boards.items():
            board.quality = quality.summary(self._evaluation.quality(game))
            board.warnings = list(self._giveaways[game].warnings())
        return {game: board for game, board in self._boards.items() if board.decisions}


def print_scores(evaluated: Evaluated) -> None:
    for notice in evaluated.notices:
        say(f"notice: {notice}", err=True)
    for nth, (game, board) in enumerate(evaluated.boards.items()):
        if nth:
            say()
        say(f"{game}: {board.decisions:,} decisions by {board.players:,} player{'s' * (board.players != 1)}")
        figures, names = board.quality, PREDICTORS | {"model": f"{evaluated.model} model"}
        print_table(
            ["", "accuracy", "log-loss", "calibration error"],
            [
                (
                    names[name],
                    f"{figures[name]['accuracy']:.1%}",
                    f"{figures[name]['log_loss']:.3f}",
                    f"{figures['calibration_error']:.3f}" if name == "model" else "",
                )
                for name in board.predictors
            ],
        )
        if helped := figures["transfer_decisions"]:
            say(f"Other games changed log-loss by {-figures['transfer_lift']:+.3f} in {helped:,.0f} decisions.")
        for warning in board.warnings:
            say(f"warning: {warning}", err=True)
