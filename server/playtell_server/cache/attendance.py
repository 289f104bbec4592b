"""Tells when this is the only server. Every change to a player then passes through it, so its cache need not ask."""

import asyncio
import math
import secrets
from time import monotonic

from playtell_core.store import servers
from playtell_core.store.link import Link

RENEWAL_SECONDS, ALONE_SECONDS, LISTED_SECONDS = 0.5, 2.0, 5.0


class Attendance:
    """A server that finds itself alone relies on that for `ALONE_SECONDS`, so one that joins waits them out."""

    def __init__(self, link: Link) -> None:
        self._link, self._id, self._renewing = link, secrets.token_hex(8), asyncio.Lock()
        self._term = 0
        self._alone_until = self._listed_until = self._noticed_by = -math.inf

    @property
    def term(self) -> int | None:
        """Numbers a time throughout which this server has been alone. None if it may not be now."""
        return self._term if monotonic() < self._alone_until else None

    def end_term(self) -> None:
        """After a change to players that the cache did not follow."""
        self._term += 1

    async def renew(self) -> None:
        async with self._renewing:
            asked = monotonic()
            was_listed, others_seconds = await servers.attend(self._link, self._id, LISTED_SECONDS)
            joined = not was_listed or monotonic() >= self._listed_until
            if joined:
                self._noticed_by = monotonic() + min(others_seconds, LISTED_SECONDS) - LISTED_SECONDS + ALONE_SECONDS
            if joined or self.term is None:
                self.end_term()
            self._alone_until = -math.inf if others_seconds else asked + ALONE_SECONDS
            self._listed_until = asked + LISTED_SECONDS

    async def be_noticed(self) -> None:
        """Between a change and its acknowledgement. Returns once no other server can think it has been alone since."""
        if monotonic() >= self._listed_until:
            await self.renew()
        if (wait := self._noticed_by - monotonic()) > 0:
            await asyncio.sleep(wait)
