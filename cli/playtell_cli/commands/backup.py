from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from playtell_cli.stack import options
from playtell_cli.stack.folder import DEFAULT_DATA, DataFolder
from playtell_cli.terminal import say
from playtell_core.errors import NotFound

app = typer.Typer()


@app.command()
def backup(
    file: Annotated[Path, typer.Argument(help="A new file.")],
    data: options.Data = DEFAULT_DATA,
    redis: options.Redis = None,
) -> None:
    """Copy everything stored, as of one moment. The service may be running."""
    from playtell_cli.progress import progress
    from playtell_cli.stack.private_redis import redis_of
    from playtell_core.store.backup import back_up

    if not redis and not (data / "appendonlydir").is_dir():
        raise NotFound(f"{data} holds no data: name the folder with --data, or your Redis with --redis")
    store = nullcontext(redis) if redis else redis_of(DataFolder(data))
    with store as url, progress("Copying", unit="keys") as advance:
        back_up(url, file, advance)
    say(f"Wrote {file} ({file.stat().st_size / 1e6:,.1f} MB).")


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(exists=True, dir_okay=False, help="From `playtell backup`.")],
    data: options.Data = DEFAULT_DATA,
    redis: options.Redis = None,
) -> None:
    """Put a backup into a new folder, or an empty Redis or Redis Cluster. Start the service afterwards."""
    import asyncio

    from playtell_cli.progress import progress
    from playtell_cli.stack.private_redis import private_redis
    from playtell_core.store.backup import restore

    store = nullcontext(redis) if redis else private_redis(DataFolder(data))
    with store as url, progress("Restoring", unit="keys") as advance:
        asyncio.run(restore(url, file, advance))
    say(f"Restored {file}. Erase again any player who was erased after it was made.")
