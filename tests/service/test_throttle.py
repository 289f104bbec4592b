"""Ingest gives way to Predict, and to nothing else."""

import asyncio
import time

import pytest

from playtell_server.throttle import FLOOD_ROWS, FREQUENT_PREDICTIONS, LEAST_RATE, Throttle


async def is_held_back(throttle, rows_ahead=0):
    """Whether a batch must wait after a minute's worth at the least rate."""
    await throttle.wait_turn(60 * LEAST_RATE, rows_ahead)
    waiting = asyncio.create_task(throttle.wait_turn(1, rows_ahead))
    await asyncio.sleep(0)
    return waiting.cancel()


@pytest.mark.parametrize(
    ("rows", "predicting", "held_back"), [(5000, True, True), (5000, False, False), (1, True, False)]
)
def test_a_slow_loop_holds_back_only_heavy_ingest_beside_predictions(rows, predicting, held_back):
    async def play():
        throttle = Throttle()
        for _ in range(10):
            throttle.note_batch()
            await throttle.wait_turn(rows, 0)
            if predicting:
                throttle.note_prediction()
            time.sleep(2 / FREQUENT_PREDICTIONS)
            await asyncio.sleep(0)
        return await is_held_back(throttle)

    assert asyncio.run(play()) == held_back


@pytest.mark.parametrize(("rows_ahead", "held_back"), [(2 * FLOOD_ROWS, True), (0, False)])
def test_beside_frequent_predictions_a_flood_is_held_back_at_once_and_a_lone_sender_is_not(rows_ahead, held_back):
    async def play():
        throttle = Throttle()
        for _ in range(10_000):
            throttle.note_prediction()
        return await is_held_back(throttle, rows_ahead)

    assert asyncio.run(play()) == held_back
