"""Which servers are running."""

from typing import NamedTuple

from playtell_core.store import keys
from playtell_core.store.link import Link, Script

_ATTEND = Script("attend")


class Roll(NamedTuple):
    was_listed: bool
    others_seconds: float  # for how much longer some other server is listed; 0 if none is


async def attend(link: Link, id_: str, seconds: float) -> Roll:
    """Atomic. Lists this server for so long."""
    was_listed, others = await link.run(_ATTEND, keys.META, id_, seconds)
    return Roll(bool(was_listed), float(others))
