"""Slows ingest while it is making Predict late."""

import asyncio
import math
from time import monotonic

LEAST_RATE = 12_000  # decisions a second, so that a server that is slow for other reasons cannot stop ingest
LATE_SECONDS, LATE_SHARE = 0.002, 0.2  # of recent waits
_TURNS = 4  # of the event loop, which a call takes to reach its handler
_CUT_SECONDS, _DOUBLING_SECONDS = 0.1, 4.0


class Throttle:
    """Halves the rate of ingest when a Predict would wait too long to be read, and lets it grow back."""

    def __init__(self) -> None:
        self._late_share = 0.0
        self._rate, self._cut_at = math.inf, -math.inf
        self._next_turn = 0.0
        self._recent_rows, self._counted_at = 0.0, 0.0  # over about the last second

    def note_prediction(self) -> None:
        """A call cannot see how long it was queued, so the wait is measured just after it."""
        if self._recent_rows > LEAST_RATE / 10 and self._count(0) > LEAST_RATE / 10:
            self._time_turns(_TURNS, monotonic())

    async def wait_turn(self, rows: int) -> None:
        now, turn = monotonic(), self._next_turn
        self._next_turn = max(now, turn) + rows / self._limit()
        if turn > now + 0.001:
            await asyncio.sleep(turn - now)
        self._count(rows)

    def _time_turns(self, turns: int, started: float) -> None:
        if turns:
            asyncio.get_running_loop().call_soon(self._time_turns, turns - 1, started)
            return
        now = monotonic()
        late = now - started > LATE_SECONDS
        self._late_share += (late - self._late_share) / 10
        if late and self._late_share > LATE_SHARE and now - self._cut_at > _CUT_SECONDS:
            self._rate, self._cut_at = max(LEAST_RATE, min(self._limit(), self._count(0)) / 2), now

    def _limit(self) -> float:
        return self._rate * 2 ** min((monotonic() - self._cut_at) / _DOUBLING_SECONDS, 20)

    def _count(self, rows: int) -> float:
        now = monotonic()
        self._recent_rows, self._counted_at = self._recent_rows * math.exp(self._counted_at - now) + rows, now
        return self._recent_rows
