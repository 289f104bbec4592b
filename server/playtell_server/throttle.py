"""Slows ingest while it is making Predict late."""

import asyncio
import math
from time import monotonic

LEAST_RATE = 12_000  # decisions a second, so that a server that is slow for other reasons cannot stop ingest
# gRPC takes up calls one at a time, so they queue once a wait is longer than the gap between them.
SHORTEST_LATE, LONGEST_LATE, LATE_SHARE = 0.001, 0.003, 0.2  # seconds, and the share of recent waits
_TURNS = 4  # of the event loop, which a call takes to reach its handler
_CUT_SECONDS, _DOUBLING_SECONDS = 0.1, 4.0
# Beside so many Predicts a second, a flood is let in by degrees, or it would make them late before the first cut.
FREQUENT_PREDICTIONS, FLOOD_ROWS, _HEADROOM = 30, 1024, 1.5


class _Rate:
    """Things a second, over about the last `seconds`."""

    def __init__(self, seconds: float) -> None:
        self._seconds, self._rate, self._counted_at = seconds, 0.0, 0.0

    def count(self, things: int = 0) -> float:
        now = monotonic()
        faded = self._rate * math.exp((self._counted_at - now) / self._seconds)
        self._rate, self._counted_at = faded + things / self._seconds, now
        return self._rate


class Throttle:
    """Halves the rate of ingest when a Predict would wait too long to be read, and lets it grow back."""

    def __init__(self) -> None:
        self._late_share = 0.0
        self._rate, self._cut_at = math.inf, -math.inf
        self._next_turn = 0.0
        self._rows, self._calls, self._predictions = _Rate(1.0), _Rate(_CUT_SECONDS), _Rate(0.25)

    def note_batch(self) -> None:
        """Also one that is refused."""
        self._calls.count(1)

    def note_prediction(self) -> None:
        """A call cannot see how long it was queued, so the wait is measured just after it."""
        self._predictions.count(1)
        if self._rows.count() > LEAST_RATE / 10:
            gap = 1 / self._calls.count(1)
            self._time_turns(_TURNS, monotonic() + min(max(gap, SHORTEST_LATE), LONGEST_LATE))

    async def wait_turn(self, rows: int, rows_ahead: int) -> None:
        now, turn, limit = monotonic(), self._next_turn, self._limit()
        if rows_ahead > FLOOD_ROWS and self._predictions.count() >= FREQUENT_PREDICTIONS:
            limit = min(limit, LEAST_RATE + _HEADROOM * self._rows.count())
        self._next_turn = max(now, turn) + rows / limit
        if turn > now + 0.001:
            await asyncio.sleep(turn - now)
        self._rows.count(rows)

    def _time_turns(self, turns: int, due: float) -> None:
        if turns:
            asyncio.get_running_loop().call_soon(self._time_turns, turns - 1, due)
            return
        now = monotonic()
        self._late_share += ((now > due) - self._late_share) / 10
        if now > due and self._late_share > LATE_SHARE and now - self._cut_at > _CUT_SECONDS:
            self._rate, self._cut_at = max(LEAST_RATE, min(self._limit(), self._rows.count()) / 2), now

    def _limit(self) -> float:
        return self._rate * 2 ** min((monotonic() - self._cut_at) / _DOUBLING_SECONDS, 20)
