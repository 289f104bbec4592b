"""Ingest gives way to Predict, and to nothing else."""

import asyncio
import time

import pytest

from playtell_server.throttle import LEAST_RATE, LONGEST_LATE, Throttle


async def is_held_back(throttle):
    """Whether a batch must wait after a minute's worth at the least rate."""
    await throttle.wait_turn(60 * LEAST_RATE)
    waiting = asyncio.create_task(throttle.wait_turn(1))
    await asyncio.sleep(0)
    return waiting.cancel()


@pytest.mark.parametrize(
    ("rows", "predicting", "held_back"), [(5000, True, True), (5000, False, False), (10, True, False)]
)
def test_a_slow_loop_holds_back_only_heavy_ingest_beside_predictions(rows, predicting, held_back):
    async def play():
        throttle = Throttle()
        for _ in range(20):
            throttle.note_batch()
            await throttle.wait_turn(rows // 10)
            if predicting:
                throttle.note_prediction()
            time.sleep(2 * LONGEST_LATE)
            await asyncio.sleep(0)
        return await is_held_back(throttle)

    assert asyncio.run(play()) == held_back
