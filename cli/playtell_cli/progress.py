"""Progress bars on standard error, shown only to a person."""

import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from typing import TypeVar

from rich.console import Console
from rich.progress import BarColumn, Progress, TimeElapsedColumn, TimeRemainingColumn

_Step = TypeVar("_Step")


def watched() -> bool:
    return sys.stderr.isatty()


@contextmanager
def progress(doing: str, total: int | None = None, unit: str = "decisions") -> Iterator[Callable[[int], None]]:
    """Gives a function to call with each number of units done. With no total, the bar pulses."""
    count = "{task.completed:,.0f}" + (f" of {total:,}" if total else "") + f" {unit}" if unit else ""
    columns = doing, BarColumn(), count, TimeRemainingColumn() if total else TimeElapsedColumn()
    with Progress(*columns, console=Console(stderr=True), transient=True, disable=not watched()) as bar:
        task = bar.add_task(doing, total=total)
        yield lambda done: bar.advance(task, done)


def track(steps: Sequence[_Step], doing: str) -> Iterable[_Step]:
    """A single step is a wait of unknown length."""
    with progress(doing, len(steps) if len(steps) > 1 else None, unit="") as advance:
        for step in steps:
            yield step
            advance(1)
