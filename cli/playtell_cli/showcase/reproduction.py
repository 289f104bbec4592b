"""Runs the papers' experiments, and prints their tables."""

from collections.abc import Iterator
from dataclasses import asdict
from pathlib import Path

from playtell_cli.logs.checker import Checker
from playtell_cli.logs.log import Log
from playtell_cli.logs.source import Source
from playtell_cli.progress import track
from playtell_cli.showcase.stage import private_service
from playtell_cli.stack.programs import ensure_openmp
from playtell_cli.terminal import print_json, print_table, say
from playtell_core.errors import Invalid
from playtell_core.spec.encoding import Batch
from playtell_games import specs
from playtell_games.experiments import everything, poker_log
from playtell_games.experiments.results import CONFIDENCE, Table
from playtell_games.experiments.scenarios import DECISIONS, Recordings


def run(poker: Source | None, folder: Path, *, as_json: bool) -> None:
    recordings = read_poker(poker) if poker else {}
    folder.mkdir(parents=True, exist_ok=True)
    tables = _tables(recordings, folder)
    if as_json:
        print_json({"confidence": CONFIDENCE, "plots": str(folder), "tables": [asdict(table) for table in tables]})
        return
    say(f"± is half a {CONFIDENCE:.0%} confidence interval. FAMTILE's published figures are for three people each.")
    for table in tables:
        say()
        say(table.title)
        print_table(table.headings, table.rows)
    say()
    say(f"The plots are in {folder}")


def read_poker(source: Source) -> Recordings:
    recordings = poker_log.recordings(_batches(source))
    if not any(recordings.values()):
        raise source.error(f"has no player with the {DECISIONS:,} decisions that a scenario needs")
    return recordings


def _batches(source: Source) -> Iterator[Batch]:
    game = specs.game(poker_log.GAME)
    checker = Checker({game.name: game})
    for chunk in Log(source).chunks():
        for piece in chunk:
            batch = checker.encode(piece._replace(game=game.name))
            if fault := poker_log.first_fault(batch.decisions):
                raise Invalid(source.at(piece.rows.numbers[fault[0]], fault[1]))
            yield batch


def _tables(poker: Recordings, folder: Path) -> Iterator[Table]:
    ensure_openmp()
    yield from everything.offline(folder, poker, track)
    with private_service() as (client, _):
        yield from everything.through_service(client, track)
