"""Observe and Predict in each form that a caller can choose."""

import http.client
import json

from google.protobuf.json_format import ParseDict

import playtell
from benchmarks.speed.play import BATCH, Play, as_rows
from benchmarks.speed.systems import System
from benchmarks.wide.measures import USUAL, learn, milliseconds, show
from playtell.v1 import player_models_pb2 as wire
from playtell.v1.player_models_pb2_grpc import PlayerModelsStub
from tests.stack.calls import admin


def interfaces(system: System, stub: PlayerModelsStub) -> None:
    play, game = Play(USUAL, seed=99), USUAL.game
    admin(system, "ApplyGame", spec=USUAL.spec())
    learn(stub, [play], batches=250)
    web, client = http.client.HTTPConnection(system.http_url.removeprefix("http://")), playtell.Client(system.address)

    def post(method: str, body: bytes) -> None:
        web.request("POST", f"/playtell.v1.PlayerModels/{method}", body, {"Content-Type": "application/json"})
        reply = web.getresponse()
        if reply.status != 200 or not reply.read():
            raise RuntimeError(f"{method} answered {reply.status}")

    def by_client(method: str, rows: list[dict]) -> None:
        if method == "Predict":
            client.predict_many(game, rows)
        else:
            for row in rows:
                client.observe(game, **row)
            client.drain()

    for method, field, size in (
        ("Predict", "queries", 1),
        ("Predict", "queries", 64),
        ("Observe", "observations", 1),
        ("Observe", "observations", BATCH),
    ):
        columns = (play.queries if method == "Predict" else play.observations)(size).columns
        rows, kind, call = as_rows(columns), getattr(wire, f"{method}Request"), getattr(stub, method)
        in_columns, document = kind(game=game, columns=columns), {"game": game, field: rows}
        stream = getattr(stub, f"Stream{method}")
        ways = {
            "columns": (call, in_columns),
            "rows": (call, ParseDict(document, kind())),
            "HTTP": (post, method, json.dumps(document).encode()),
            "Python client": (by_client, method, rows),
        }
        figures = {name: milliseconds(lambda way=way: way[0](*way[1:])) for name, way in ways.items()}
        figures["stream, pipelined"] = milliseconds(lambda s=stream, m=in_columns: list(s(iter([m] * 40))), 1) / 40
        show(f"{method} {size}, ms", figures)
    client.close()
