"""Running a scenario on a store of its own."""

import asyncio

from playtell_core.store import connect


def with_store(url, scenario):
    async def run():
        store = await connect(url)
        try:
            return await scenario(store)
        finally:
            await store.close()

    return asyncio.run(run())
