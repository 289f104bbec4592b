"""What transfer is worth on real people: `python -m benchmarks.transfer.people LOG INFLUENCE [LOG INFLUENCE ...]`.

A log is JSON Lines with several games. For each pair of its games, it is ordered by player and then by game, and the
last third of the players are scored over their first decisions in the second game.
"""

import argparse
import gzip
import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from itertools import permutations
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory

import numpy as np

from playtell_cli.logs.checker import batches
from playtell_cli.logs.drafting import Influence, draft_games, read_influence
from playtell_cli.logs.log import Log
from playtell_cli.logs.source import Source
from playtell_core.kernels import Array
from playtell_core.models.offline import Evaluation, Part
from playtell_core.models.traits.model import chosen_options

FIRST_DECISIONS = 10
Lines = dict[str, dict[str, list[str]]]  # by player and game


def read(path: Path) -> Lines:
    lines: Lines = defaultdict(lambda: defaultdict(list))
    with (gzip.open if path.suffix == ".gz" else open)(path, "rt") as file:
        for line in file:
            row = json.loads(line)
            lines[row["player"]][row["game"]].append(line)
    return lines


def loss(lines: Lines, influence: Influence, route: Sequence[str], shuffle: int) -> float:
    """In the route's last game. A route of one game has no transfer. A `shuffle` of 0 orders players by name."""
    players = sorted(lines)
    if shuffle:
        Random(shuffle).shuffle(players)
    ordered: list[str] = []
    scored: list[int] = []
    for rank, player in enumerate(players):
        for game in route:
            if game == route[-1] and rank >= 2 * len(players) // 3:
                scored += range(len(ordered), len(ordered) + min(FIRST_DECISIONS, len(lines[player][game])))
            ordered += lines[player][game]
    with TemporaryDirectory() as folder:
        path = Path(folder, "ordered.jsonl")
        path.write_text("".join(ordered))
        log = Log(Source(path))
        games = draft_games(log, influence)
        chunks = [[Part(*part) for part in chunk] for chunk in batches(log, games)]
    evaluation, chances = Evaluation(games), np.empty(len(ordered))
    for chunk in chunks:
        for part, forecast in zip(chunk, evaluation.play(chunk), strict=True):
            taken = forecast.probabilities * chosen_options(part.batch.decisions)
            chances[part.positions] = np.add.reduceat(taken, part.batch.decisions.starts[:-1])
    return -np.log(chances[scored]).mean()


def routes(influence: Influence, wanted: Sequence[str]) -> Iterator[tuple[str, ...]]:
    """Those asked for, or else every pair of games with a trait in common. Other pairs transfer nothing."""
    traits = {game: {trait for signs in factors.values() for trait in signs} for game, factors in influence.items()}
    yield from (route for text in wanted if set(route := tuple(text.split(","))) <= traits.keys())
    yield from (pair for pair in permutations(traits, 2) if not wanted and traits[pair[0]] & traits[pair[1]])


def flipped(influence: Influence, game: str) -> Influence:
    signs = {factor: {trait: -sign for trait, sign in signs.items()} for factor, signs in influence[game].items()}
    return {**influence, game: signs}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, metavar="LOG INFLUENCE")
    parser.add_argument("--route", action="append", default=[], help="games in the order played, as in a,b,c")
    parser.add_argument("--flip", action="store_true", help="declare every sign of the last game wrongly")
    parser.add_argument("--shuffles", type=int, default=0, help="also average over this many orders of the players")
    arguments = parser.parse_args()
    print(f"{'route':36} without    with  change" + "  shuffled" * bool(arguments.shuffles))
    for log, signs in zip(arguments.files[::2], arguments.files[1::2], strict=True):
        lines, influence = read(log), read_influence(signs)
        orders, alone = range(arguments.shuffles + 1), dict[str, Array]()
        for route in routes(influence, arguments.route):
            last = route[-1]
            declared = flipped(influence, last) if arguments.flip else influence
            if last not in alone:
                alone[last] = np.array([loss(lines, declared, [last], order) for order in orders])
            changes = [loss(lines, declared, route, order) for order in orders] - alone[last]
            figures = f"{alone[last][0]:7.4f} {alone[last][0] + changes[0]:7.4f} {changes[0]:+7.4f}"
            shuffled = f"{changes[1:].mean():+10.4f}" if arguments.shuffles else ""
            print(f"{' → '.join(route):36} {figures}{shuffled}", flush=True)


if __name__ == "__main__":
    main()
