"""A throwaway stack for the games to run with."""

from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from tempfile import TemporaryDirectory

from playtell import Client
from playtell_cli.progress import track
from playtell_cli.stack import running

_PATIENCE = 120  # seconds; the first calls after installing wait for kernels to compile


@contextmanager
def private_service() -> Iterator[tuple[Client, str]]:
    """A client and the console's address. All data is deleted afterwards."""
    with ExitStack() as cleanup:
        folder = cleanup.enter_context(TemporaryDirectory(prefix="playtell-"))
        for data in track([folder], "Starting Redis, Ray and the server"):
            stack = cleanup.enter_context(running(data))
        yield cleanup.enter_context(Client(stack.address, timeout=_PATIENCE)), f"{stack.http_url}/console/"
