"""Calling a stack, over gRPC and HTTP."""

import json
import urllib.error
import urllib.request

import grpc

from playtell.v1 import access_pb2, admin_pb2, admin_pb2_grpc, player_models_pb2, player_models_pb2_grpc

# Or gRPC would still be backing off from a server that has come back.
_FRESH_CONNECTION = [("grpc.use_local_subchannel_pool", 1)]


def _caller(messages, stub):
    def call(service, method, timeout=120, **fields):
        """One call over gRPC, with `service.key` if it has one."""
        metadata = [("authorization", f"Bearer {service.key}")] if hasattr(service, "key") else []
        with grpc.insecure_channel(service.address, _FRESH_CONNECTION) as channel:
            request = getattr(messages, f"{method}Request", None) or getattr(access_pb2, f"{method}Request")
            return getattr(stub(channel), method)(request(**fields), timeout=timeout, metadata=metadata)

    return call


admin = _caller(admin_pb2, admin_pb2_grpc.AdminStub)
call = _caller(player_models_pb2, player_models_pb2_grpc.PlayerModelsStub)


def fetch(url, body=None, headers=(), method=None, tls=None):
    """The status, headers and text of one HTTP call, which no proxy variable diverts. `body` is JSON, or its bytes."""
    data = body if body is None or isinstance(body, bytes) else json.dumps(body).encode()
    request = urllib.request.Request(url, data, {"Content-Type": "application/json", **dict(headers)}, method=method)
    opener = urllib.request.build_opener(urllib.request.ProxyHandler({}), urllib.request.HTTPSHandler(context=tls))
    try:
        response = opener.open(request, timeout=120)
    except urllib.error.HTTPError as refusal:
        response = refusal
    with response:
        return response.status, response.headers, response.read().decode()


def send(client, game, rows):
    """Returns once the workers have learned the rows."""
    for row in rows:
        client.observe(game, **row)
    client.flush(game)
