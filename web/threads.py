"""The threads that requests run in. Each kind of work has its own, so that none can starve another.

Only `STORE_WRITES` may wait for the store or Redis while it holds a database connection, and it is too small
to take the whole pool.
"""

import asyncio
import math
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from typing import TypeVar, TypeVarTuple

from starlette.requests import Request

from models.database import POOL_SIZE, db
from web.fair_queue import FairQueue
from web.proxy import client_network
from web.server.capacity import GONE

Arguments = TypeVarTuple("Arguments")
Result = TypeVar("Result")

QUEUE_TIMEOUT = 10  # Seconds that a request waits for a thread, before it is told to come back.


class Threads:
    def __init__(self, count: int, *, ahead: int = 0) -> None:
        """`ahead` more requests may stand by, so that no thread idles until the event loop comes round."""
        # It needs no limit on length, since a request waits no longer than its connection lasts.
        self._queue = FairQueue(count + ahead, math.inf, QUEUE_TIMEOUT)
        self._executor = ThreadPoolExecutor(count)

    async def run(
        self, request: Request, work: Callable[[*Arguments], Result], *arguments: *Arguments
    ) -> Result:
        """In the client's turn. Refuses the request if that does not come."""
        async with self._queue.turn(partial(client_network, request), request.scope.get(GONE)):
            return await asyncio.get_running_loop().run_in_executor(self._executor, work, *arguments)

    async def finish(self, work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
        """However long the wait, for a request that is past refusing."""
        async with self._queue.turn(str, times_out=False):
            return await asyncio.get_running_loop().run_in_executor(self._executor, work, *arguments)


def connected(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    with db.connection_context():
        return work(*arguments)


async def in_database(work: Callable[[*Arguments], Result], *arguments: *Arguments) -> Result:
    """A step of the admin's own, such as an upload's, which may also wait for the store and Redis."""
    return await STORE_WRITES.finish(connected, work, *arguments)


# More would only contend for the interpreter.
PAGES = Threads(3)
MEDIA = Threads(4, ahead=12)
ADMIN = Threads(4)
READINESS = Threads(1)
WAITING = Threads(1)  # It looks for the segments that requests wait for.
HEALTH = Threads(2)
STORE_WRITES = Threads(POOL_SIZE // 2)

# These hold no database connection.
STORE_READS = Threads(16)
BODIES = Threads(32)  # For the rest of a file whose head has been sent.
LAYOUTS = Threads(4)  # They lay downloads out, which for a long video takes some megabytes.
INDEXING = Threads(2)  # They make the sample indexes that older streams lack, and connect only in between.
IMAGES = Threads(3)
ASSETS = Threads(2)
