"""Every interface, on games of many shapes. It has no targets: it shows where the worst gap is.

python -m benchmarks.wide [NAME ...]
"""

import sys

import grpc
import psutil

from benchmarks.speed import systems
from benchmarks.wide.command_line import command_line
from benchmarks.wide.console import console
from benchmarks.wide.games import growth, many_games, shapes
from benchmarks.wide.interfaces import interfaces
from benchmarks.wide.measures import show
from playtell.v1.player_models_pb2_grpc import PlayerModelsStub

PARTS = {part.__name__: part for part in (interfaces, shapes, many_games, growth, command_line, console)}

if __name__ == "__main__":
    for name in sys.argv[1:] or PARTS:
        with systems.ours() as running, grpc.insecure_channel(running.address) as channel:
            PARTS[name](running, PlayerModelsStub(channel))
            show(
                "resident MB",
                {role: psutil.Process(pid).memory_info().rss / 1e6 for pid, role in running.roles.items()},
            )
