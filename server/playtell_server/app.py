"""Runs a server until it is told to stop."""

import asyncio
import gc
import sys
from collections.abc import Callable
from contextlib import AsyncExitStack

from playtell_core.store import connect, fitness
from playtell_core.warming import warm_up
from playtell_server.faces.grpc_face import GrpcFace
from playtell_server.faces.http_face import HttpFace
from playtell_server.service import Service
from playtell_server.settings import Settings

GRACE_SECONDS = 3
SWITCH_SECONDS = 0.0005  # the longest that a call waits for a thread that is loading a model or finding rules


async def serve(settings: Settings, stop: asyncio.Event, on_ready: Callable[[int, int], None]) -> None:
    """Calls `on_ready` with the gRPC and HTTP ports. Calls in flight at the end get a few seconds to finish."""
    async with AsyncExitStack() as stack:
        store = await connect(settings.redis_url, settings.partitions)
        stack.push_async_callback(store.close)
        if not settings.trust_redis:
            await fitness.check_durable(store.link)
        service = Service(store, settings)
        await service.start()
        await asyncio.to_thread(warm_up)
        # What start-up made lives for good, and walking it in each collection would cost a frame.
        gc.collect()
        gc.freeze()
        sys.setswitchinterval(SWITCH_SECONDS)

        http, grpc = HttpFace(service, settings, GRACE_SECONDS), GrpcFace(service, settings)
        stack.push_async_callback(http.stop)
        for chore in (service.upkeep.run(), grpc.report_health()):
            stack.callback(asyncio.create_task(chore).cancel)
        http_port, grpc_port = await http.start(), await grpc.start()
        stack.push_async_callback(grpc.stop, GRACE_SECONDS)
        on_ready(grpc_port, http_port)
        await stop.wait()
        service.upkeep.is_draining = True
