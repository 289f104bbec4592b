"""One way to call the service over each transport. A call gives the status code and the reply or message."""

import json
import queue

import grpc
from google.protobuf import json_format, message_factory

from playtell import Client
from playtell.v1 import admin_pb2, player_models_pb2
from tests.stack.calls import fetch

ADMIN_KEY = "an-admin-key-for-these-tests"
METHODS = {
    method.name: method
    for module in (player_models_pb2, admin_pb2)
    for service in module.DESCRIPTOR.services_by_name.values()
    for method in service.methods
}


def request_for(method, body):
    return json_format.ParseDict(body, message_factory.GetMessageClass(METHODS[method].input_type)())


def over_grpc(server, key, method, **body):
    with Client(server.address, key) as client:
        call = getattr(client.models, method, None) or getattr(client.admin, method)
        return _outcome(lambda: call(request_for(method, body), timeout=60))


def over_http(server, key, method, **body):
    url = f"{server.http_url}/{METHODS[method].containing_service.full_name}/{method}"
    _, _, text = fetch(url, body, {"Authorization": f"Bearer {key}"} if key else {})
    reply = json.loads(text)
    return (reply["code"], reply["message"]) if "code" in reply else ("ok", reply)


class Stream:
    """A stream that stays open between messages."""

    def __init__(self, client, method):
        self._method, self._requests = method, queue.SimpleQueue()
        self._replies = getattr(client.models, method)(iter(self._requests.get, None), timeout=60)

    def send(self, **body):
        self._requests.put(request_for(self._method, body))
        return _outcome(lambda: next(self._replies))

    def close(self):
        self._requests.put(None)


def _outcome(call):
    try:
        reply = call()
    except grpc.RpcError as error:
        return error.code().name.lower(), error.details()
    return "ok", json_format.MessageToDict(
        reply, always_print_fields_with_no_presence=True, preserving_proto_field_name=True
    )


def admin(server, method, **body):
    code, reply = over_grpc(server, ADMIN_KEY, method, **body)
    assert code == "ok", reply
    return reply


def new_key(server, *scopes, **fields):
    reply = admin(server, "CreateKey", scopes=list(scopes), **fields)
    return reply["key"]["id"], reply["secret"]


def new_token(server, player, key=ADMIN_KEY, **fields):
    code, reply = over_grpc(server, key, "CreateToken", player=player, **fields)
    assert code == "ok", reply
    return reply["token"]


def spec(game, trait="greed"):
    return json.dumps({"game": game, "actions": ["a", "b"], "factors": {"gain": {"traits": {trait: 1}}}})


def decisions(*players, game="sky.combat"):
    return {"game": game, "observations": [{"player": player, "action": "a"} for player in players]}


def questions(*players, game="sky.combat"):
    return {"game": game, "queries": [{"player": player} for player in players]}
