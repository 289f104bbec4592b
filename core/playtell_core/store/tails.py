"""The format of a tail: a header, then one row for each decision.

A row is little-endian 32-bit words: its length in words; the time (2); the session (2); the spec version and the count
of listed options; the action and the choice; each feature; and for each listed option its action and factors.
"""

import secrets
import struct
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from playtell_core.kernels import Array, kernel
from playtell_core.spec.decisions import PLAYERS_OWN, RECENT, Decisions
from playtell_core.spec.game import Game
from playtell_core.store import formats

_HEADER = struct.Struct("<HQQ")
HEADER_BYTES = _HEADER.size  # prelude.lua knows this too
_FIXED_WORDS = 7


class Header(NamedTuple):
    """Changes whenever the snapshot does, so it is the stamp that commits and caches check."""

    epoch: int  # random for each life of the record
    folded: int  # how many rows have left the tail

    @classmethod
    def fresh(cls, folded: int = 0) -> "Header":
        return cls(secrets.randbits(64), folded)

    @classmethod
    def unpack(cls, tail: bytes) -> "Header":
        version, epoch, folded = _HEADER.unpack_from(tail)
        formats.check(version)
        return cls(epoch, folded)

    def pack(self) -> bytes:
        return _HEADER.pack(formats.VERSION, *self)


class UnknownVersion(Exception):
    """Something was stored under a spec that the catalog has not read yet."""


def pack_rows(decisions: Decisions, spec_version: int) -> bytes:
    return _pack(
        spec_version,
        decisions.times.view(np.uint32),
        decisions.sessions.view(np.uint32),
        decisions.features.view(np.uint32),
        decisions.starts,
        decisions.option_actions,
        decisions.factors.view(np.uint32),
        decisions.listed,
        decisions.actions,
        decisions.choices,
    ).tobytes()


def each_row(decisions: Decisions, spec_version: int) -> list[bytes]:
    packed = pack_rows(decisions, spec_version)
    return [packed[first:last] for first, last in pairwise([*Rows([packed]).byte_offsets(), len(packed)])]


class Rows:
    """The rows of several tails, found but not yet decoded."""

    def __init__(self, tails: Sequence[bytes | memoryview]) -> None:
        self._words = np.frombuffer(bytearray().join(tails), np.uint32)
        ends = np.array([len(tail) // 4 for tail in tails], np.int64).cumsum()
        self._offsets, self.owners, self.counts = _find(self._words, ends)

    def places(self) -> Array:
        """Each row's place in its tail, from 0."""
        return np.arange(len(self.owners)) - (self.counts.cumsum() - self.counts)[self.owners]

    def byte_offsets(self) -> list[int]:
        return (4 * self._offsets).tolist()

    def keep(self, wanted: Array) -> None:
        """Forgets the other rows, though `counts` still has them."""
        self._offsets, self.owners = self._offsets[wanted], self.owners[wanted]

    def sizes(self) -> Array:
        """The bytes of each tail's kept rows."""
        return 4 * np.bincount(self.owners, self._words[self._offsets], len(self.counts)).astype(np.int64)

    def decode(self, layouts: "Layouts") -> Decisions:
        *arrays, known = _unpack(self._words, self._offsets, *layouts.arrays)
        if not known:
            raise UnknownVersion
        sessions, times, features, starts, option_actions, factors, *rest = arrays
        floats = times.view(np.float64), features.view(np.float32)
        return Decisions(sessions.view(np.uint64), *floats, starts, option_actions, factors.view(np.float32), *rest)


class Layouts:
    """What a row of each spec version holds, and what the latest version adds."""

    def __init__(self, versions: Sequence[Game]) -> None:
        latest = versions[-1]
        sizes = np.array([(len(g.features), len(g.factors), len(g.default_options)) for g in versions], np.int64)
        defaults = np.zeros((len(versions), len(latest.actions)), np.int32)
        for row, game in zip(defaults, versions, strict=True):
            row[: len(game.default_options)] = game.default_options
        self.arrays = sizes, defaults, latest.features.left_out.view(np.uint32), latest.factors.left_out.view(np.uint32)


@kernel
def _pack(
    version: int,
    times: Array,
    sessions: Array,
    features: Array,
    starts: Array,
    option_actions: Array,
    factors: Array,
    listed: Array,
    actions: Array,
    choices: Array,
) -> Array:
    bare, per_option = _FIXED_WORDS + features.shape[1], 1 + factors.shape[1]
    words, at = np.empty(len(actions) * bare + len(option_actions) * per_option, np.uint32), 0
    for row in range(len(actions)):
        options = starts[row + 1] - starts[row] if listed[row] else 0
        words[at] = bare + options * per_option
        for half in range(2):
            words[at + 1 + half], words[at + 3 + half] = times[2 * row + half], sessions[2 * row + half]
        words[at + 5], words[at + 6] = version | options << 16, actions[row] | (choices[row] + 1) << 16
        for feature in range(features.shape[1]):
            words[at + _FIXED_WORDS + feature] = features[row, feature]
        at += bare
        for option in range(starts[row], starts[row] + options):
            words[at] = option_actions[option]
            for factor in range(factors.shape[1]):
                words[at + 1 + factor] = factors[option, factor]
            at += per_option
    return words[:at]


@kernel
def _find(words: Array, ends: Array) -> tuple[Array, Array, Array]:
    offsets = np.empty(len(words) // _FIXED_WORDS, np.int64)
    owners, counts = np.empty(len(offsets), np.int32), np.empty(len(ends), np.int64)
    at = rows = 0
    for tail in range(len(ends)):
        counts[tail] = 0
        while at < ends[tail]:
            if not _FIXED_WORDS <= words[at] <= ends[tail] - at:
                raise ValueError("a tail is damaged")
            offsets[rows], owners[rows] = at, tail
            at, rows, counts[tail] = at + words[at], rows + 1, counts[tail] + 1
    return offsets[:rows], owners[:rows], counts


@kernel
def _unpack(
    words: Array, offsets: Array, sizes: Array, defaults: Array, no_features: Array, no_factors: Array
) -> tuple[Array, Array, Array, Array, Array, Array, Array, Array, Array, Array, bool]:
    rows, known = len(offsets), True
    starts, listed = np.empty(rows + 1, np.int32), np.empty(rows, np.bool_)
    starts[0] = 0
    for row in range(rows):
        version, options = words[offsets[row] + 5] & 0xFFFF, words[offsets[row] + 5] >> 16
        if version > len(sizes):
            rows, known = 0, False
            break
        listed[row] = options > 0
        starts[row + 1] = starts[row] + (options if options > 0 else sizes[version - 1, 2])
    sessions, times = np.empty(2 * rows, np.uint32), np.empty(2 * rows, np.uint32)
    features, factors = (
        np.empty((rows, len(no_features)), np.uint32),
        np.empty((starts[rows], len(no_factors)), np.uint32),
    )
    option_actions, recent = np.empty(starts[rows], np.int32), np.empty((rows, RECENT), np.int32)
    actions, choices = np.empty(rows, np.int32), np.empty(rows, np.int32)
    for row in range(rows):
        at = offsets[row]
        version = (words[at + 5] & 0xFFFF) - 1
        feature_count, factor_count = sizes[version, 0], sizes[version, 1] if listed[row] else 0
        for half in range(2):
            times[2 * row + half], sessions[2 * row + half] = words[at + 1 + half], words[at + 3 + half]
        actions[row], choices[row] = words[at + 6] & 0xFFFF, (words[at + 6] >> 16) - 1
        for lag in range(RECENT):
            recent[row, lag] = PLAYERS_OWN
        at += _FIXED_WORDS
        for feature in range(len(no_features)):
            features[row, feature] = words[at + feature] if feature < feature_count else no_features[feature]
        at += feature_count
        for option in range(starts[row], starts[row + 1]):
            option_actions[option] = words[at] if listed[row] else defaults[version, option - starts[row]]
            for factor in range(len(no_factors)):
                factors[option, factor] = words[at + 1 + factor] if factor < factor_count else no_factors[factor]
            at += 1 + factor_count
    return sessions, times, features, starts, option_actions, factors, listed, actions, choices, recent, known
