"""The one service behind both faces: admits each call and hands it to its method."""

import logging
import time
from collections.abc import Awaitable, Callable
from typing import Any

from playtell.v1 import admin_pb2, player_models_pb2
from playtell_core.errors import Refusal, Unavailable
from playtell_core.store import Store
from playtell_core.store.credentials import Credentials
from playtell_core.store.tails import UnknownVersion
from playtell_server.access.caller import Caller
from playtell_server.access.gate import Gate
from playtell_server.access.issuing import Issuer
from playtell_server.admin.games import Games
from playtell_server.admin.players import Players
from playtell_server.admin.status import Status
from playtell_server.cache import Caches
from playtell_server.explaining import Explaining
from playtell_server.flushing import Flushing
from playtell_server.intake import Intake
from playtell_server.knowledge import Knowledge
from playtell_server.metrics import Metrics
from playtell_server.observing import Observing
from playtell_server.predicting import Predicting
from playtell_server.profiles import Profiles
from playtell_server.settings import Settings
from playtell_server.throttle import Throttle
from playtell_server.upkeep import Upkeep

log = logging.getLogger(__name__)

DESCRIPTORS = (
    player_models_pb2.DESCRIPTOR.services_by_name["PlayerModels"],
    admin_pb2.DESCRIPTOR.services_by_name["Admin"],
)


class Service:
    def __init__(self, store: Store, settings: Settings) -> None:
        self._store = store
        self._caches = caches = Caches(store, settings.cache_megabytes << 20)
        intake, knowledge = Intake(store), Knowledge(store, caches)
        admin_key = settings.admin_key.get_secret_value() if settings.admin_key else ""
        self.gate = Gate(Credentials(store.link), loopback=settings.is_loopback, admin_key=admin_key)
        self.upkeep = Upkeep(store, settings, caches, intake)
        self._metrics = Metrics()
        throttle = Throttle()
        observing = Observing(store, settings, intake, caches, self.upkeep, throttle)
        profiles, issuer = Profiles(store, caches), Issuer(self.gate)
        games, players, status = Games(store), Players(store, caches), Status(store)
        self._handlers: dict[str, Callable[[Any, Caller], Awaitable[Any]]] = {
            "Observe": observing.observe,
            "Flush": Flushing(store, intake, caches).flush,
            "Predict": Predicting(intake, knowledge, throttle).predict,
            "GetProfile": profiles.get_profile,
            "Explain": Explaining(intake, knowledge, profiles).explain,
            "ApplyGame": games.apply_game,
            "GetGame": games.get_game,
            "ListGames": games.list_games,
            "GetBookmark": games.get_bookmark,
            "ListPlayers": players.list_players,
            "ExportPlayer": players.export_player,
            "ImportPlayer": players.import_player,
            "ErasePlayer": players.erase_player,
            "GetStatus": status.get_status,
            "ScaleWorkers": status.scale_workers,
            "CreateKey": issuer.create_key,
            "ListKeys": issuer.list_keys,
            "RevokeKey": issuer.revoke_key,
            "CreateToken": issuer.create_token,
        }

    async def start(self) -> None:
        """Before listening."""
        await self.gate.start()
        await self._caches.attendance.renew()

    async def call(self, method: str, request: Any, bearer: str) -> Any:
        """Observe and Predict come and go as columns. Raises only `Refusal`."""
        started, code = time.perf_counter(), "ok"
        try:
            caller = await self.gate.admit(bearer, method, request)
            try:
                return await self._handlers[method](request, caller)
            except UnknownVersion:
                await self._store.catalog.refresh()
                return await self._handlers[method](request, caller)
        except Refusal as error:
            code = error.code
            raise
        except UnknownVersion:
            code = Unavailable.code
            raise Unavailable("the game's spec is changing; try again") from None
        except Exception as error:
            code = Refusal.code
            log.exception("%s failed", method)
            raise Refusal(f"{method} failed inside the server; its log has the cause") from error
        finally:
            self._metrics.count_call(method, code, time.perf_counter() - started)

    async def metrics_page(self, bearer: str) -> bytes:
        """It names every game, so it needs an admin of them all."""
        try:
            status = await self._handlers["GetStatus"](None, await self.gate.admit(bearer, "Metrics", None))
        except Unavailable:
            status = None
        return self._metrics.page(status, self._caches.size)


def bearer_of(authorization: str) -> str:
    scheme, _, credential = authorization.partition(" ")
    return credential.strip() if scheme.lower() == "bearer" else ""
