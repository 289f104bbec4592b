"""Plays a log through the running service, predict and then observe, and compares its accuracy with `evaluate`'s.

As in a game's tick, the next decisions of a few different players are asked about and then told. Exits with 1 if the
accuracies are more than a point apart, or if the rate was not kept.
"""

import argparse
import heapq
import json
import subprocess
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import numpy as np

import playtell
from playtell.columns import unpack
from playtell.v1.decisions_pb2 import Columns, Table
from playtell.v1.player_models_pb2 import ObserveRequest, PredictRequest
from playtell_cli import stack
from playtell_cli.logs.drafting import draft_games
from playtell_cli.logs.log import Log
from playtell_cli.logs.source import Source
from playtell_cli.stack.service import playtell_command
from tests.stack.watching import await_workers

PLAYERS_A_TICK = 5


def offline_actions(path: Path) -> list[str]:
    with tempfile.NamedTemporaryFile("r") as predictions:
        command = playtell_command("evaluate", str(path), "--predictions", predictions.name)
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return [json.loads(line)["action"] for line in Path(predictions.name).read_text().splitlines()]


def ticks(players: Sequence[str]) -> Iterator[list[int]]:
    """Rows in nearly their order, and each player's in exactly theirs."""
    by_player = defaultdict(list)
    for row, player in enumerate(players):
        by_player[player].append(row)
    waiting = sorted((rows[0], iter(rows[1:])) for rows in by_player.values())
    while tick := [heapq.heappop(waiting) for _ in range(min(PLAYERS_A_TICK, len(waiting)))]:
        yield [row for row, _ in tick]
        for _, later in tick:
            if (row := next(later, None)) is not None:
                heapq.heappush(waiting, (row, later))


def selected(columns: Columns, groups: list[list[int]]) -> Iterator[Columns]:
    starts = np.cumsum([0, *(columns.option_counts or [0] * len(columns.players))])
    features, factors, times = _cells(columns.features), _cells(columns.factors), np.frombuffer(columns.times)
    for rows in groups:
        options = [option for row in rows for option in range(starts[row], starts[row + 1])]
        places = dict.fromkeys(["players", "sessions", "actions", "choices", "option_counts"], rows)
        places |= dict.fromkeys(["option_actions", "option_ids"], options)
        texts = {name: [sent[at] for at in ats] for name, ats in places.items() if (sent := getattr(columns, name))}
        yield Columns(
            **texts,
            times=times[rows].tobytes() if len(times) else b"",
            features=features(rows),
            factors=factors(options),
        )


def _cells(table: Table) -> Callable[[list[int]], Table | None]:
    if not table.names:
        return lambda _: None
    numbers = np.frombuffer(table.numbers).reshape(-1, len(table.names))
    kinds = np.frombuffer(table.kinds or bytes(numbers.size), np.uint8).reshape(numbers.shape)
    shared = {"names": table.names, "words": table.words, "distributions": table.distributions}
    return lambda rows: Table(**shared, numbers=numbers[rows].tobytes(), kinds=kinds[rows].tobytes())


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("log", type=Path)
    parser.add_argument("--rate", type=float, default=500, help="decisions a second")
    arguments = parser.parse_args()
    log = Log(Source(arguments.log))
    games, script = draft_games(log), []
    for game, rows, positions in (piece for chunk in log.chunks() for piece in chunk):
        groups = list(ticks((whole := rows.columns(games[game])).players))
        script += [(game, positions[at], columns) for at, columns in zip(groups, selected(whole, groups), strict=True)]

    with tempfile.TemporaryDirectory() as folder, stack.running(folder) as service:
        await_workers(service)
        with playtell.Client(service.address) as client:
            for game in games.values():
                client.apply_game(json.dumps(game.spec.as_written()))
            start, taken, live = time.perf_counter(), {}, {}
            for game, positions, columns in script:
                time.sleep(max(0.0, start + len(taken) / arguments.rate - time.perf_counter()))
                query = PredictRequest(game=game, columns=columns)
                del query.columns.actions[:], query.columns.choices[:]
                predictions = unpack(client.models.Predict(query).columns)
                client.models.Observe(ObserveRequest(game=game, columns=columns))
                live.update(zip(positions, (prediction["action"] for prediction in predictions), strict=True))
                taken.update(zip(positions, columns.actions, strict=True))
            rate = len(taken) / (time.perf_counter() - start)

    served, offline = (
        100 * np.mean([predicted[position] == action for position, action in taken.items()])
        for predicted in (live, offline_actions(arguments.log))
    )
    print(f"{len(taken):,} decisions at {rate:.0f} a second: live {served:.2f}%, evaluate {offline:.2f}%")
    raise SystemExit(int(abs(served - offline) > 1 or rate < 0.95 * arguments.rate))


if __name__ == "__main__":
    main()
