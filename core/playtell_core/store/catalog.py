"""Every game's specs and current model, as this process last read them."""

import asyncio
from collections.abc import Iterator
from contextlib import suppress

from playtell_core.errors import FailedPrecondition, NotFound
from playtell_core.kernels import Array, Arrays
from playtell_core.models.default import Model, Saved
from playtell_core.spec.findings import quoted
from playtell_core.spec.game import Game
from playtell_core.store import formats, keys, tails
from playtell_core.store.link import Link, Script
from playtell_core.store.populations import Populations

_REGISTER = Script("register")
_MOST_VERSIONS = 0xFFFF


class Registered:
    """A game as of one spec version. A new spec makes a new object; a new population only a new `model`."""

    def __init__(self, id_: int, versions: list[Game]) -> None:
        self.id, self.versions, self.game = id_, versions, versions[-1]
        self.space = f"{self.game.spec.id_space}:"
        self.traits = frozenset(self.game.spec.traits)
        self.layouts = tails.Layouts(versions)
        self.model = Model(self.game)
        self.population_version = 0

    def is_informed_by(self, other: "Registered") -> bool:
        """Whether that game's evidence bears on this one's traits."""
        shares = other.game.spec.share_traits and not other.traits.isdisjoint(self.traits)
        return shares and other.id != self.id and other.space == self.space

    def version(self, number: int) -> Game:
        if number > len(self.versions):
            raise tails.UnknownVersion
        return self.versions[number - 1]

    def saved(self, stored: bytes) -> Saved:
        arrays, version = formats.unpack_arrays(stored)
        return Saved(arrays, self.version(version))

    def stored(self, arrays: Arrays) -> bytes:
        return formats.pack_arrays(arrays, self.game.version)

    def restore(self, state: Array, stored: bytes | None) -> None:
        if stored:
            snapshot, version = formats.unpack_snapshot(stored)
            self.model.restore(state, snapshot, self.version(version))
        else:
            state.fill(0)

    def snapshot(self, state: Array) -> bytes:
        return formats.pack_snapshot(self.model.snapshot(state), self.game.version)

    def stored_evidence(self, evidence: Array) -> bytes:
        return formats.pack_evidence(evidence, self.game.version) if len(evidence) else b""

    def evidence(self, stored: bytes) -> Array:
        evidence, version = formats.unpack_evidence(stored)
        return self.model.traits.widened(evidence, self.version(version))


class Catalog:
    def __init__(self, link: Link, populations: Populations) -> None:
        self._link, self._populations = link, populations
        self._by_name: dict[str, Registered] = {}
        self._by_id: dict[int, Registered] = {}
        self._refreshing = asyncio.Lock()
        self.revision = 0  # how many versions there are, of all games

    def __iter__(self) -> Iterator[Registered]:
        return (self._by_name[name] for name in sorted(self._by_name))

    def get(self, name: str) -> Registered | None:
        return self._by_name.get(name)

    async def named(self, name: str, version: int = 0) -> Registered:
        """Looks in Redis again before it says that the game or version is not there."""
        game = self._by_name.get(name)
        if game is None or version > game.game.version:
            await self.refresh()
            if (game := self._by_name.get(name)) is None:
                raise NotFound(f"no game is called {quoted(name)}: register its spec with `playtell game apply`")
            if version > game.game.version:
                raise NotFound(f"{quoted(name)} has no spec version {version}; the latest is {game.game.version}")
        return game

    def with_id(self, id_: int) -> Registered:
        if id_ not in self._by_id:
            raise tails.UnknownVersion
        return self._by_id[id_]

    def informants(self, game: Registered) -> list[Registered]:
        return list(filter(game.is_informed_by, self._by_id.values())) if game.traits else []

    async def register(self, game: Game, revision: int) -> bool:
        """Adds the next version of a game. False, and nothing changes, if the catalog is no longer at `revision`."""
        if game.version > _MOST_VERSIONS:
            raise FailedPrecondition(f"a game may have at most {_MOST_VERSIONS:,} spec versions")
        known = self._by_name.get(game.name)
        field = f"{known.id if known else max(self._by_id, default=0) + 1}:{game.version}"
        value = formats.pack_json(game.model_dump(mode="json"))
        added = await self._link.run(_REGISTER, keys.META, keys.GAMES, revision, field, value)
        await self.refresh()
        return bool(added)

    async def is_behind(self) -> bool:
        """Whether there are specs that this process has not read."""
        return await self._link.call("HLEN", keys.GAMES) != self.revision

    async def refresh(self) -> None:
        async with self._refreshing:
            published = await self._populations.versions()
            games, revision = dict(self._by_id), self.revision
            if await self.is_behind():
                games |= await self._read_new_specs()
                revision = sum(len(game.versions) for game in games.values())
            for game in games.values():
                version = published.get(game.id, 0)
                if version != game.population_version:
                    await self._load_model(game, version)
            self._by_id, self._by_name = games, {game.game.name: game for game in games.values()}
            self.revision = revision

    async def _read_new_specs(self) -> dict[int, Registered]:
        histories: dict[int, list[Game]] = {}
        fields = sorted(tuple(map(int, field.split(b":"))) for field in await self._link.call("HKEYS", keys.GAMES))
        for id_, version in fields:
            known = self._by_id[id_].versions if id_ in self._by_id else []
            if version > len(known):
                stored = await self._link.call("HGET", keys.GAMES, f"{id_}:{version}")
                histories.setdefault(id_, list(known)).append(Game.model_validate(formats.unpack_json(stored)))
        return {id_: await asyncio.to_thread(Registered, id_, versions) for id_, versions in histories.items()}

    async def _load_model(self, game: Registered, version: int) -> None:
        stored = await self._populations.published(game.id)
        # The spec may have changed again just now. The next refresh reads it.
        with suppress(tails.UnknownVersion):
            game.model = await asyncio.to_thread(
                lambda: game.model.with_population(game.saved(stored) if stored else None)
            )
            game.population_version = version
