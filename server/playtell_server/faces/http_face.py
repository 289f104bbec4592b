"""The service as JSON over HTTP/1.1 in the Connect protocol, with health, metrics and the console."""

import asyncio
import logging
import ssl
from collections.abc import Awaitable, Callable
from pathlib import Path

from aiohttp import web
from aiohttp.http import HttpProcessingError
from google.protobuf.descriptor import MethodDescriptor
from google.protobuf.message_factory import GetMessageClass
from prometheus_client import CONTENT_TYPE_LATEST

from playtell_core.errors import DeadlineExceeded, Exhausted, FailedPrecondition, Invalid, NotFound, Refusal
from playtell_core.spec import limits
from playtell_server.faces import json_form
from playtell_server.faces.browsers import BrowserRules
from playtell_server.service import DESCRIPTORS, Service, bearer_of
from playtell_server.settings import Settings

Handler = Callable[[web.Request], Awaitable[web.StreamResponse]]

_CONSOLE = Path(__file__).parent.parent / "console"
_DEFAULT_TIMEOUT_MS = 60_000
_STATUSES = {
    "invalid_argument": 400,
    "failed_precondition": 400,
    "unauthenticated": 401,
    "permission_denied": 403,
    "not_found": 404,
    "already_exists": 409,
    "resource_exhausted": 429,
    "internal": 500,
    "unavailable": 503,
    "deadline_exceeded": 504,
}

# The parser's errors quote the line at fault, which may hold a key.
logging.getLogger("aiohttp.server").addFilter(
    lambda record: not (record.exc_info and isinstance(record.exc_info[1], HttpProcessingError))
)


class HttpFace:
    def __init__(self, service: Service, settings: Settings, grace_seconds: float) -> None:
        self._service, self._settings = service, settings
        self._browsers = BrowserRules(settings, service.gate)
        app = web.Application(client_max_size=limits.MESSAGE_BYTES, middlewares=[self._guard])
        for descriptor in DESCRIPTORS:
            for method in descriptor.methods:
                if not method.client_streaming:
                    app.router.add_post(f"/{descriptor.full_name}/{method.name}", self._handler(method))
        app.router.add_get("/healthz", self._alive)
        app.router.add_get("/readyz", self._ready)
        app.router.add_get("/metrics", self._metrics)
        app.router.add_get("/", self._to_console)
        app.router.add_get("/console", self._to_console)
        app.router.add_get("/console/", self._console)
        app.router.add_static("/console/", _CONSOLE)
        self._runner = web.AppRunner(app, access_log=None, handler_cancellation=True, shutdown_timeout=grace_seconds)

    async def start(self) -> int:
        """Returns the port."""
        settings, context = self._settings, None
        if settings.tls_cert or settings.tls_key:
            context = ssl.create_default_context(ssl.Purpose.CLIENT_AUTH)
            try:
                context.load_cert_chain(settings.tls_cert or "", settings.tls_key or "")
            except OSError as error:
                given = f"--tls-cert is {settings.tls_cert or 'not set'}, --tls-key is {settings.tls_key or 'not set'}"
                raise FailedPrecondition(
                    f"TLS needs a certificate and its key as PEM files ({given}): {error}"
                ) from None
        await self._runner.setup()
        try:
            await web.TCPSite(self._runner, settings.host, settings.http_port, ssl_context=context).start()
        except OSError as error:
            raise FailedPrecondition(
                f"cannot listen on {settings.host}:{settings.http_port}: {error.strerror}"
            ) from None
        return self._runner.addresses[0][1]

    async def stop(self) -> None:
        await self._runner.cleanup()

    @web.middleware
    async def _guard(self, request: web.Request, handler: Handler) -> web.StreamResponse:
        try:
            self._browsers.check(request)
            response = web.Response(status=204) if request.method == "OPTIONS" else await handler(request)
        except web.HTTPNotFound:
            response = _refusal(NotFound(f"nothing is served at {request.path[:200]}"))
        except web.HTTPRequestEntityTooLarge:
            response = _refusal(Exhausted("the message is over the limit of 4 MiB"), status=413)
        except Refusal as error:
            response = _refusal(error)
        response.headers.update(self._browsers.headers(request))
        return response

    def _handler(self, method: MethodDescriptor) -> Handler:
        name, request_class = method.name, GetMessageClass(method.input_type)

        async def handle(call: web.Request) -> web.StreamResponse:
            if call.content_type != "application/json":
                return _refusal(Invalid("expected Content-Type: application/json"), status=415)
            timeout = call.headers.get("Connect-Timeout-Ms", str(_DEFAULT_TIMEOUT_MS))
            if not (timeout.isdecimal() and len(timeout) <= 10):
                raise Invalid("Connect-Timeout-Ms: expected a whole number of milliseconds")
            request = request_class()
            try:
                async with asyncio.timeout(int(timeout) / 1000):
                    as_rows = json_form.read_request(name, await call.read(), request)
                    response = await self._service.call(name, request, _bearer(call))
            except TimeoutError:
                raise DeadlineExceeded(f"{name} was not done within {timeout} ms") from None
            return web.Response(body=json_form.write_response(name, response, as_rows), content_type="application/json")

        return handle

    async def _alive(self, _: web.Request) -> web.Response:
        return web.Response(text="alive\n")

    async def _ready(self, _: web.Request) -> web.Response:
        if self._service.upkeep.is_ready:
            return web.Response(text="ready\n")
        return web.Response(text="shutting down, or Redis is out of reach\n", status=503)

    async def _metrics(self, request: web.Request) -> web.Response:
        page = await self._service.metrics_page(_bearer(request))
        return web.Response(body=page, headers={"Content-Type": CONTENT_TYPE_LATEST})

    async def _to_console(self, _: web.Request) -> web.Response:
        return web.Response(status=302, headers={"Location": "/console/"})

    async def _console(self, _: web.Request) -> web.FileResponse:
        return web.FileResponse(_CONSOLE / "index.html")


def _bearer(request: web.Request) -> str:
    return bearer_of(request.headers.get("Authorization", ""))


def _refusal(error: Refusal, status: int | None = None) -> web.Response:
    return web.json_response({"code": error.code, "message": str(error)}, status=status or _STATUSES[error.code])
