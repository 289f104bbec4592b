"""Checks a whole batch against its game, and turns it into arrays."""

import math
from array import array
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from xxhash import xxh3_64_intdigest

from playtell_core.errors import Invalid
from playtell_core.kernels import Array
from playtell_core.spec import limits
from playtell_core.spec.cells import CellEncoder
from playtell_core.spec.columns import Columns
from playtell_core.spec.decisions import NO_CONTEXT, PLAYERS_OWN, RECENT, Decisions
from playtell_core.spec.findings import Findings, InvalidRow, quoted
from playtell_core.spec.game import OTHER_ID, Game
from playtell_core.spec.options import OptionEncoder


class Batch(NamedTuple):
    """The valid rows of what was sent."""

    players: list[str]
    decisions: Decisions
    outcomes: Array  # float32[rows, chance nodes]: the outcome's id, or NaN if not reported
    words: list[str]
    option_ids: Array  # int32[options], as words
    option_labels: Array  # int32[options]: the action as the game called it, as a word
    seeds: dict[int, int]  # by row
    kept: Array | None  # for each sent row, whether it is here; None if all are
    findings: Findings


class Encoder:
    def __init__(self, game: Game) -> None:
        self.game = game
        self._features = CellEncoder(game.features, "feature", limits.FEATURES)
        self._factors = CellEncoder(game.factors, "factor", limits.FACTORS)
        self._outcomes = CellEncoder(game.chance, "outcome", limits.CHANCE_NODES)
        self._options = OptionEncoder(game)

    def encode(self, columns: Columns, *, observed: bool, skip_invalid: bool = False) -> Batch:
        """Observations or queries. Raises `InvalidRow` for the first invalid row, unless told to skip such rows."""
        rows_name, rows = "observations" if observed else "queries", len(columns.players)
        if rows > limits.DECISIONS:
            raise Invalid(f"{rows_name}: {rows:,} in one message, over the limit of {limits.DECISIONS:,}")
        findings = Findings()
        for notice in columns.malformed:
            if notice.row < rows:
                findings.reject(notice.row, notice.field, notice.message)
        players = list(columns.players[:])
        _check_ids("player", players, findings)
        options = self._options.encode(columns, rows, findings, observed=observed)
        recent, seeds = self._ghosts(columns, rows, findings)
        decisions = Decisions(
            _sessions(columns.sessions[:], rows, findings),
            _times(columns.times, rows, findings),
            self._features.encode(columns.features, rows, findings, lambda row: (row, "features")),
            options.starts,
            options.option_actions,
            self._option_factors(columns, options.starts, options.listed, findings),
            options.listed,
            options.actions,
            options.choices,
            recent,
        )
        outcomes = self._outcomes.encode(columns.outcomes, rows, findings, lambda row: (row, "outcomes"))
        batch = Batch(players, decisions, outcomes, options.words, options.ids, options.labels, seeds, None, findings)
        if findings.invalid and not skip_invalid:
            raise InvalidRow(rows_name, min(findings.invalid.values()))
        return _without_invalid_rows(batch) if findings.invalid else batch

    def _option_factors(self, columns: Columns, starts: Array, listed: Array, findings: Findings) -> Array:
        def locate(sent_option: int) -> tuple[int, str]:
            row = int(np.searchsorted(sent_ends, sent_option, "right"))
            return row, f"options[{sent_option - sent_ends[row] + counts[row]}].factors"

        if not self.game.factors.by_id and not columns.factors.names:
            return np.empty((starts.item(-1), 0), np.float32)
        counts = starts[1:] - starts[:-1]
        sent_ends = (counts * listed).cumsum()
        sent = self._factors.encode(columns.factors, len(columns.option_actions), findings, locate)
        if len(sent) == starts[-1]:
            return sent
        factors = np.tile(self.game.factors.left_out, (starts[-1], 1))
        factors[np.repeat(listed, counts)] = sent
        return factors

    def _ghosts(self, columns: Columns, rows: int, findings: Findings) -> tuple[Array, dict[int, int]]:
        recent, seeds = np.empty((rows, RECENT), np.int32), {}
        recent.fill(PLAYERS_OWN)
        for ghost in columns.ghosts:
            if ghost.row >= rows:
                raise Invalid(f"columns.ghosts: expected a row below {rows}, got {ghost.row}")
            if ghost.HasField("seed"):
                seeds[ghost.row] = ghost.seed
            if names := ghost.recent[-RECENT:][::-1]:
                recent[ghost.row] = NO_CONTEXT
                recent[ghost.row, : len(names)] = [self.game.contexts.ids.get(name, OTHER_ID) for name in names]
                for name in set(names) - self.game.contexts.ids.keys():
                    message = f'{quoted(name)} is not among the contexts, and counts as "other"'
                    findings.note("unknown_action", name, 1, ghost.row, "recent", message)
        return recent, seeds


def _check_ids(field: str, ids: Sequence[str], findings: Findings, *, required: bool = True) -> None:
    surely_short = limits.ID_BYTES // 4
    if ids and (max(map(len, ids)) > surely_short or (required and not all(ids))):
        for row, text in enumerate(ids):
            try:
                limits.check_id(field, text, required=required)
            except Invalid as error:
                findings.reject(row, field, str(error).removeprefix(f"{field}: "))


def _sessions(sessions: Sequence[str], rows: int, findings: Findings) -> Array:
    if not sessions:
        return np.zeros(rows, np.uint64)
    if len(sessions) != rows:
        raise Invalid(f"columns.sessions: expected {rows} entries or none, got {len(sessions)}")
    _check_ids("session", sessions, findings, required=False)
    hashes = {name: xxh3_64_intdigest(name.encode()) if name else 0 for name in set(sessions)}
    return np.frombuffer(array("Q", map(hashes.__getitem__, sessions)), np.uint64)


def _times(sent: bytes, rows: int, findings: Findings) -> Array:
    if not sent:
        return np.zeros(rows, np.float64)
    if len(sent) != 8 * rows:
        raise Invalid(f"columns.times: expected {rows} float64s or none, got {len(sent)} bytes")
    times = np.frombuffer(bytearray(sent), np.float64)
    if not math.isfinite(sum(times.data)):
        for row in np.flatnonzero(~np.isfinite(times)).tolist():
            findings.reject(row, "time", f"expected a finite number of seconds, got {times[row]}")
    return times


def _without_invalid_rows(batch: Batch) -> Batch:
    kept = np.ones(batch.decisions.rows, np.bool_)
    kept[list(batch.findings.invalid)] = False
    rows, new_rows = np.flatnonzero(kept), np.cumsum(kept) - 1
    _, options = batch.decisions.options_of(rows)
    for notice in batch.findings.invalid.values():
        batch.findings.counts["invalid", notice.field.rpartition("].")[2]] += 1
    return batch._replace(
        players=[batch.players[row] for row in rows],
        decisions=batch.decisions.take(rows),
        outcomes=batch.outcomes[rows],
        option_ids=batch.option_ids[options],
        option_labels=batch.option_labels[options],
        seeds={int(new_rows[row]): seed for row, seed in batch.seeds.items() if kept[row]},
        kept=kept,
    )
