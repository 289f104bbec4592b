"""Finding, exporting, importing and erasing players."""

import asyncio
import re

from playtell.v1 import admin_pb2 as wire
from playtell_core.errors import Invalid
from playtell_core.spec import limits
from playtell_core.store import Store, erasure, exports
from playtell_server.access.caller import Caller
from playtell_server.cache import Caches

_RECORDS_A_PAGE = 8  # the largest records still fit in a message


class Players:
    def __init__(self, store: Store, caches: Caches) -> None:
        self._store, self._caches = store, caches

    async def list_players(self, request: wire.ListPlayersRequest, _: Caller) -> wire.ListPlayersResponse:
        game = await self._store.catalog.named(request.game)
        limits.check_id("contains", request.contains, required=False)
        partition, cursor = _page(request.page, 2)
        players, after = await self._store.players.search(game, request.contains, (partition, cursor))
        return wire.ListPlayersResponse(players=sorted(players), next_page=".".join(map(str, after or ())))

    async def export_player(self, request: wire.ExportPlayerRequest, caller: Caller) -> wire.ExportPlayerResponse:
        limits.check_id("player", request.player)
        (first,), response = _page(request.page, 1), wire.ExportPlayerResponse()
        (ledger,) = await self._store.players.ledgers(limits.id_space(request.id_space), [request.player])
        game_ids = sorted(game_id for game_id in ledger if game_id >= first)
        for game in map(self._store.catalog.with_id, game_ids[:_RECORDS_A_PAGE]):
            record = (await self._store.players.records(game, [request.player])).get(request.player)
            if record and caller.sees(game.game.name):
                response.records.add(game=game.game.name, data=await asyncio.to_thread(exports.exported, game, record))
        response.next_page = str(game_ids[_RECORDS_A_PAGE]) if len(game_ids) > _RECORDS_A_PAGE else ""
        return response

    async def import_player(self, request: wire.ImportPlayerRequest, _: Caller) -> wire.ImportPlayerResponse:
        limits.check_id("player", request.player)
        await self._store.catalog.refresh()
        game = await self._store.catalog.named(request.record.game)
        async with self._caches.changing([request.player]):
            await exports.put_back(self._store.players, game, request.player, request.record.data)
        return wire.ImportPlayerResponse()

    async def erase_player(self, request: wire.ErasePlayerRequest, _: Caller) -> wire.ErasePlayerResponse:
        limits.check_id("player", request.player)
        space = limits.id_space(request.id_space)
        async with self._caches.changing([request.player]):
            game_ids = await self._store.erasure.erase(space, request.player)
        self._caches.purge({erasure.tombstone(space, request.player)})
        await self._store.catalog.refresh()
        return wire.ErasePlayerResponse(games=sorted(self._store.catalog.with_id(id_).game.name for id_ in game_ids))


def _page(page: str, parts: int) -> list[int]:
    if page and not re.fullmatch(r"\.".join([r"[0-9]{1,19}"] * parts), page):
        raise Invalid("page: expected the next_page of the last reply")
    return [int(part) for part in page.split(".")] if page else [0] * parts
