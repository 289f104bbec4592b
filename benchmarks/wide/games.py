"""Games of many shapes, many games, and many players."""

import json
from dataclasses import replace

from benchmarks.speed.play import BATCH, Play, Shape
from benchmarks.speed.systems import System
from benchmarks.wide.measures import USUAL, answers, learn, milliseconds, show
from playtell.v1.player_models_pb2_grpc import PlayerModelsStub
from tests.stack.calls import admin

SHAPES = {
    "usual": USUAL,
    "3 features": replace(USUAL, features=3),
    "300 features": replace(USUAL, features=300),
    "50 actions": replace(USUAL, actions=50),
    "2 options": replace(USUAL, options=2, factors=4),
    "20 options": replace(USUAL, options=20, factors=4),
    "200 options": replace(USUAL, options=200, factors=4),
    "100 contexts": replace(USUAL, contexts=100),
}


def shapes(system: System, stub: PlayerModelsStub) -> None:
    for nth, (name, shape) in enumerate(SHAPES.items()):
        play = Play(replace(shape, game=f"shape{nth}"), seed=nth + 1)
        admin(system, "ApplyGame", spec=json.dumps(json.loads(play.shape.spec()) | {"id_space": f"shape{nth}"}))
        before = system.redis_bytes()
        rate = learn(stub, [play], batches=100 if shape.options > 20 else 250)
        kilobytes = (system.redis_bytes() - before) / shape.players / 1000
        show(name, {"learned/s": rate, "Redis KB a player": kilobytes} | answers(stub, play))


def many_games(system: System, stub: PlayerModelsStub) -> None:
    for name, count, shape in (
        ("players in 20 games that share traits", 20, Shape(players=100, options=3, factors=2)),
        ("100 games", 100, Shape(players=100)),
    ):
        plays = [Play(replace(shape, game=f"of{count}.{n}"), seed=n) for n in range(count)]
        for play in plays:
            admin(system, "ApplyGame", spec=play.shape.spec())
        rate = learn(stub, plays, batches=10, rows=100)
        status = milliseconds(lambda: admin(system, "GetStatus"), 5)
        show(name, {"learned/s": rate} | answers(stub, plays[0]) | {"GetStatus ms": status})


def growth(system: System, stub: PlayerModelsStub) -> None:
    """Ten times the players, each with 24 decisions. Each size takes a game of its own."""
    for players in (10_000, 100_000):
        play = Play(replace(USUAL, game=f"of{players}", players=players), seed=players)
        admin(system, "ApplyGame", spec=play.shape.spec())
        before = system.redis_bytes()
        rate = learn(stub, [play], batches=24 * players // BATCH)
        figures = {"learned/s": rate, "Redis KB a player": (system.redis_bytes() - before) / players / 1000}
        search = milliseconds(
            lambda game=play.shape.game: admin(system, "ListPlayers", game=game, contains="nobody"), 3
        )
        show(f"{players:,} players", figures | answers(stub, play) | {"ListPlayers ms": search})
