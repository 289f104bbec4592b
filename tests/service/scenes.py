"""A game of one's own on a running service, called as an outside program would."""

import itertools
import json
import random
import secrets

import grpc
from google.protobuf.json_format import ParseDict

from playtell.columns import pack, unpack
from playtell.v1 import player_models_pb2 as wire
from playtell.v1.player_models_pb2_grpc import PlayerModelsStub
from tests.stack.calls import admin, fetch

COMBAT = {
    "actions": ["attack", "flank", "heal", "flee"],
    "features": {"health": {"min": 0, "max": 100}, "in_cover": "bool", "weapon": ["rifle", "bow", "knife"]},
    "contexts": {"desperate_heal": {"action": "heal", "attributes": {"health": {"near": 5}}}},
}
DANGER = {"actions": ["safe", "bold"], "factors": {"danger": {"traits": {"risk_appetite": 1}}}}
DANGER_OPTIONS = [{"action": "safe", "factors": {"danger": 0}}, {"action": "bold", "factors": {"danger": 10}}]

_STATUSES = {"invalid_argument": 400, "not_found": 404, "already_exists": 409, "deadline_exceeded": 504}


class Refused(Exception):
    def __init__(self, code, message):
        super().__init__(f"{code}: {message}")


def post(service, method, body, content_type="application/json", **headers):
    """The status and JSON of one HTTP call."""
    headers = {"Content-Type": content_type} | {name.replace("_", "-"): value for name, value in headers.items()}
    status, _, text = fetch(f"{service.http_url}/playtell.v1.{method}", body, headers)
    return status, json.loads(text)


def combat_decisions(player, count, seed=0):
    """A simulated player who heals when hurt, and otherwise attacks from cover and flanks in the open."""
    dice, rows = random.Random(seed), []
    for _ in range(count):
        seen = {"health": dice.randrange(101), "in_cover": dice.random() < 0.5, "weapon": dice.choice(["rifle", "bow"])}
        action = "heal" if seen["health"] < 30 else "attack" if seen["in_cover"] else "flank"
        rows.append({"player": player, "features": seen, "action": action})
    return rows


def as_query(row):
    return {field: value for field, value in row.items() if field not in ("action", "choice")}


class Table:
    """`form` is how Observe and Predict travel: "columns" or "rows" over gRPC, or "json" over HTTP."""

    def __init__(self, service, spec=COMBAT, form="columns", game=None):
        self.service, self.form, self.spec = service, form, spec
        self.game = game or f"test.{secrets.token_hex(4)}"
        self.stub = PlayerModelsStub(grpc.insecure_channel(service.address))
        self.players = (f"{self.game}:{n}" for n in itertools.count())
        self.apply(spec)

    def apply(self, spec, **flags):
        return admin(self.service, "ApplyGame", spec=json.dumps({"game": self.game, **spec}), **flags)

    def observe(self, rows, **fields):
        reply = self._call("Observe", "observations", rows, fields)
        return reply if self.form == "json" else _acknowledgement(reply)

    def predict_all(self, rows, **fields):
        reply = self._call("Predict", "queries", rows, fields)
        if self.form == "json":
            return reply["predictions"]
        if self.form == "columns":
            return unpack(reply.columns)
        return [
            {field.name: getattr(prediction, field.name) for field in prediction.DESCRIPTOR.fields}
            | {"probabilities": dict(prediction.probabilities), "contexts": dict(prediction.contexts)}
            for prediction in reply.predictions
        ]

    def predict(self, player, **query):
        return self.predict_all([{"player": player, **query}])[0]

    def accuracy(self, rows, **fields):
        predictions = self.predict_all([as_query(row) for row in rows], **fields)
        return sum(p["action"] == row["action"] for p, row in zip(predictions, rows, strict=True)) / len(rows)

    def flush(self, player=""):
        self.stub.Flush(wire.FlushRequest(game=self.game, player=player), timeout=120)

    def profile(self, player, **fields):
        return self.stub.GetProfile(wire.GetProfileRequest(player=player, **fields), timeout=60)

    def status(self):
        return next(game for game in admin(self.service, "GetStatus").games if game.game == self.game)

    def _call(self, method, field, rows, fields):
        fields = {"game": self.game, **fields}
        if self.form == "json":
            status, reply = post(self.service, f"PlayerModels/{method}", {**fields, field: rows})
            if status != 200:
                assert status == _STATUSES[reply["code"]]
                raise Refused(**reply)
            return reply
        request = getattr(wire, f"{method}Request")(**fields)
        if self.form == "columns":
            request.columns.CopyFrom(pack(rows, observed=method == "Observe"))
        else:
            for row in rows:
                _fill_row(getattr(request, field).add(), row)
        try:
            return getattr(self.stub, method)(request, timeout=60)
        except grpc.RpcError as error:
            raise Refused(error.code().name.lower(), error.details()) from None


def _fill_row(message, row):
    """ParseDict would refuse NaN, which a hand-built message can carry."""
    floats = {name: value for name, value in row.get("features", {}).items() if isinstance(value, float)}
    ParseDict({**row, "features": {**row.get("features", {}), **dict.fromkeys(floats, 0)}}, message)
    for name, value in floats.items():
        message.features[name].number_value = value


def _acknowledgement(reply):
    notices = [{"code": n.code, "row": n.row, "field": n.field, "message": n.message} for n in reply.notices]
    return {"accepted": reply.accepted, "duplicate": reply.duplicate, "notices": notices}
