"""The commands, on a small log and on one ten times as long."""

import tempfile
from dataclasses import replace
from pathlib import Path

from benchmarks.speed import commands
from benchmarks.speed.play import BATCH, Play
from benchmarks.speed.systems import System
from benchmarks.wide.measures import USUAL, show
from playtell.v1.player_models_pb2_grpc import PlayerModelsStub


def command_line(system: System, _: PlayerModelsStub) -> None:
    for rows in (10_240, 102_400):
        play, game = Play(USUAL, seed=rows), f"log{rows}"
        with tempfile.TemporaryDirectory() as folder:
            log, spec, export, backup = (f"{folder}/{game}.{kind}" for kind in ("csv", "yaml", "json", "backup"))
            commands.write_log(Path(log), [play.observations().columns for _ in range(rows // BATCH)])
            Path(spec).write_text(replace(USUAL, game=game).spec())
            player = play.queries(1).columns.players[0]
            offline = {"game init": [log], "game check": [spec, "--log", log], "evaluate": [log]}
            online = {
                "game apply": [spec],
                "replay": [log],
                "status": [],
                "predict": [game, player],
                "profile": [player],
                "explain": [game, player],
                "player export": [player, "--output", export],
                "player erase": [player, "--yes"],
                "player import": [export],
            }
            runs = offline | {name: [*words, "--address", system.address] for name, words in online.items()}
            runs |= {"backup": [backup, "--redis", system.redis_url], "restore": [backup, "--data", f"{folder}/data"]}
            seconds = {name: commands.seconds(*name.split(), *words) for name, words in runs.items()}
            show(f"commands on {rows:,} rows, s", seconds)
