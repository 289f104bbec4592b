"""Learns a batch on two cores, half of its players on each. The lesson is the same as on one."""

from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from playtell_core.kernels import Array
from playtell_core.models.default import Lesson, Model
from playtell_core.models.forecast import Forecast
from playtell_core.models.quality import Scores
from playtell_core.spec.decisions import Decisions

_FEWEST_ROWS = 128  # in a half that repays its hand-over
_SECOND_CORE = ThreadPoolExecutor(1)


def learn_in_halves(model: Model, states: Array, slots: Array, decisions: Decisions) -> Lesson:
    halves = np.flatnonzero(slots % 2 == 0), np.flatnonzero(slots % 2 == 1)
    if min(map(len, halves)) < _FEWEST_ROWS:
        return model.learn(states, slots, decisions)
    taught = model.sample(decisions.rows)

    def learn(rows: Array) -> Lesson:
        return model.learn(states, slots[rows], decisions.take(rows), taught[rows])

    second = _SECOND_CORE.submit(learn, halves[1])
    lessons, rows = [learn(halves[0]), second.result()], np.concatenate(halves)
    forecast = Forecast(*_merged([lesson.forecast for lesson in lessons], decisions.options_of(rows)[1]))
    scores = Scores(*_merged([lesson.scores for lesson in lessons], rows))
    examples = None
    if made := [lesson.examples for lesson in lessons if lesson.examples]:
        names = [name for name in made[0] if name != "maturity"]  # which is of all the rows
        columns = _merged([[each[name] for name in names] for each in made], rows[taught[rows]])
        examples = made[0] | dict(zip(names, columns, strict=True))
    return Lesson(forecast, lessons[0].quality + lessons[1].quality, examples, scores)


def _merged(tables: Sequence[Sequence[Array]], places: Array) -> list[Array]:
    """The tables' columns, joined and put in the order of `places`."""
    order = np.argsort(places, kind="stable")
    return [np.concatenate(column)[order] for column in zip(*tables, strict=True)]
