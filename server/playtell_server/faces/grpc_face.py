"""The service over gRPC, with health and reflection."""

import asyncio
from collections.abc import AsyncIterator, Callable
from typing import Any

import grpc
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message import DecodeError
from google.protobuf.message_factory import GetMessageClass
from grpc_health.v1 import health, health_pb2, health_pb2_grpc
from grpc_reflection.v1alpha import reflection

from playtell.columns import unpack
from playtell_core.errors import FailedPrecondition, Invalid, Refusal
from playtell_core.spec import limits
from playtell_server.faces.rows import ROWS_FIELDS, put_rows
from playtell_server.service import DESCRIPTORS, Service, bearer_of
from playtell_server.settings import Settings

_OPTIONS = [
    # By default gRPC starts to cancel calls once a thousand wait to be taken up, which one tick of a game can exceed.
    ("grpc.server.max_pending_requests", 16_384),
    ("grpc.server.max_pending_requests_hard_limit", 32_768),
    ("grpc.so_reuseport", 0),
    ("grpc.max_receive_message_length", limits.MESSAGE_BYTES),
    # Engines ping to keep idle streams open; and the server finds streams that were dropped without closing.
    ("grpc.keepalive_permit_without_calls", 1),
    ("grpc.http2.min_ping_interval_without_data_ms", 500),
    ("grpc.http2.max_ping_strikes", 0),
    ("grpc.keepalive_time_ms", 60_000),
    ("grpc.keepalive_timeout_ms", 20_000),
]


class GrpcFace:
    def __init__(self, service: Service, settings: Settings) -> None:
        self._service, self._settings = service, settings
        self._server = grpc.aio.server(options=_OPTIONS)
        self._health = health.aio.HealthServicer()
        self._names = [descriptor.full_name for descriptor in DESCRIPTORS]
        for descriptor in DESCRIPTORS:
            handlers = {method.name: self._handler(method) for method in descriptor.methods}
            self._server.add_generic_rpc_handlers(
                [grpc.method_handlers_generic_handler(descriptor.full_name, handlers)]
            )
        health_pb2_grpc.add_HealthServicer_to_server(self._health, self._server)
        reflection.enable_server_reflection([*self._names, health.SERVICE_NAME, reflection.SERVICE_NAME], self._server)

    async def start(self) -> int:
        """Returns the port."""
        settings = self._settings
        address = f"[{settings.host}]:{settings.port}" if ":" in settings.host else f"{settings.host}:{settings.port}"
        try:
            if settings.tls_cert and settings.tls_key:
                pair = settings.tls_key.read_bytes(), settings.tls_cert.read_bytes()
                port = self._server.add_secure_port(address, grpc.ssl_server_credentials([pair]))
            else:
                port = self._server.add_insecure_port(address)
        except RuntimeError:
            raise FailedPrecondition(f"cannot listen on {address}: is another server using that port?") from None
        await self._server.start()
        return port

    async def report_health(self) -> None:
        reply, reported = health_pb2.HealthCheckResponse, None
        while True:
            if (ready := self._service.upkeep.is_ready) != reported:
                for name in ("", *self._names):
                    await self._health.set(name, reply.SERVING if ready else reply.NOT_SERVING)
                reported = ready
            await asyncio.sleep(0.25)

    async def stop(self, grace_seconds: float) -> None:
        await self._health.enter_graceful_shutdown()
        await self._server.stop(grace_seconds)

    def _handler(self, method: MethodDescriptor) -> Any:
        name, parse = method.name.removeprefix("Stream"), GetMessageClass(method.input_type).FromString

        async def unary(message: bytes, context: Any) -> bytes:
            return await self._answer(name, parse, message, _bearer(context), context)

        async def stream(messages: AsyncIterator[bytes], context: Any) -> None:
            bearer = _bearer(context)
            async for message in messages:
                await context.write(await self._answer(name, parse, message, bearer, context))

        if method.client_streaming:
            return grpc.stream_stream_rpc_method_handler(stream)
        return grpc.unary_unary_rpc_method_handler(unary)

    async def _answer(
        self, name: str, parse: Callable[[bytes], Any], message: bytes, bearer: str, context: Any
    ) -> bytes:
        try:
            try:
                request = parse(message)
            except DecodeError:
                raise Invalid(f"the message is not a valid {name}Request") from None
            if rows := name in ROWS_FIELDS and getattr(request, ROWS_FIELDS[name]):
                put_rows(request, ROWS_FIELDS[name], rows)
            response = await self._service.call(name, request, bearer)
        except Refusal as error:
            await context.abort(grpc.StatusCode[error.code.upper()], str(error)[:2000])
        if name == "Predict" and rows:
            response = type(response)(predictions=unpack(response.columns), notices=response.notices)
        return response.SerializeToString()


def _bearer(context: Any) -> str:
    return bearer_of(dict(context.invocation_metadata() or ()).get("authorization", ""))
