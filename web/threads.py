"""The threads that requests run in. Each kind of work has its own, so that none can starve another.

Only `STORE_WRITES` may wait for the store or Redis while it holds a database connection, and it is too small
to take the whole pool.
"""

import asyncio
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar, TypeVarTuple

from starlette.requests import Request

from models.database import POOL_SIZE, db
from web.fair_queue import FairQueue
from web.proxy import client_network

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

PATIENCE = 10  # Seconds that a request waits for a thread, before it is told to come back.


class Threads:
    def __init__(self, count: int, *, waiting: int) -> None:
        self._queue = FairQueue(count, waiting, PATIENCE)
        self._executor = ThreadPoolExecutor(count)

    async def run(
        self, request: Request, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """In the client's turn. Refuses the request if that does not come."""
        async with self._queue.turn(partial(client_network, request)):
            return await self.finish(work, *arguments)

    async def finish(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """However long the wait, for a request that is past refusing."""
        return await asyncio.get_running_loop().run_in_executor(self._executor, work, *arguments)


def connected(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    with db.connection_context():
        return work(*arguments)


# More would only contend for the interpreter.
PAGES = Threads(3, waiting=256)
MEDIA = Threads(4, waiting=1024)
ADMIN = Threads(4, waiting=256)
READINESS = Threads(1, waiting=32)
HEALTH = Threads(2, waiting=32)
STORE_WRITES = Threads(POOL_SIZE // 2, waiting=32)

# These hold no database connection.
STORE_READS = Threads(16, waiting=1024)
BODIES = Threads(32, waiting=0)  # For the rest of a file whose head has been sent.
IMAGES = Threads(3, waiting=256)
