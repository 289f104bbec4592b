"""Players' states, kept in the server between calls."""

from playtell_server.cache.budget import Caches
from playtell_server.cache.states import CHUNK, Current

__all__ = ["CHUNK", "Caches", "Current"]
