"""Requests for segments that are still to be made. They hold no thread and no connection to the database.

One task looks for all of their segments, and tells the worker which those are.
"""

import asyncio
import re
import time
from collections.abc import Iterable
from contextlib import suppress

from starlette.requests import Request

from models.streams import still_missing
from runtime.services import OUTAGES
from runtime.viewers import Place, WantPublisher
from web.errors import ApiError, Problem
from web.proxy import client_network
from web.server.capacity import GONE
from web.threads import WAITING, connected

MAX_WAIT = 9  # seconds. hls.js gives up on a first byte after 10.
RETRY_AFTER = 2
MAX_REQUESTS, MAX_REQUESTS_PER_CLIENT = 1000, 250
# Past these, a segment's turn would not come in time. A class behind one address shares most of its own.
MAX_SEGMENTS, MAX_SEGMENTS_PER_CLIENT = 12, 6
POLL_INTERVAL = 0.04
NO_WAIT = re.compile(r"\bwait=0\b")  # RFC 7240. Such a request moves no encoder.


def _not_ready() -> ApiError:
    return ApiError(Problem.NOT_ENCODED, headers={"Retry-After": str(RETRY_AFTER)})


class WaitingRoom:
    def __init__(self) -> None:
        self._requests: dict[Place, dict[asyncio.Future[None], str]] = {}  # each with its client
        self._returning: dict[Place, float] = {}  # Until when. Work on them must outlast the pause.
        self._publisher = WantPublisher()
        self._task: asyncio.Task[None] | None = None
        self._is_closed = False

    async def wait(self, request: Request, place: Place) -> None:
        """Until the segment is stored or its draft is over. Refuses the request if that takes too long."""
        if self._is_closed or NO_WAIT.search(request.headers.get("prefer", "")):
            raise _not_ready()
        if not self._has_room(place, client := client_network(request)):
            raise _not_ready()
        settled = asyncio.get_running_loop().create_future()
        self._requests.setdefault(place, {})[settled] = client
        if not self._task or self._task.done():
            self._task = asyncio.create_task(self._watch())
        try:
            ends = filter(None, (settled, request.scope.get(GONE)))
            ended, _ = await asyncio.wait(ends, timeout=MAX_WAIT, return_when=asyncio.FIRST_COMPLETED)
        finally:
            del self._requests[place][settled]
            if not self._requests[place]:
                del self._requests[place]
        if not ended:
            self._returning[place] = time.monotonic() + 2 * RETRY_AFTER
        if not settled.done():
            raise _not_ready()

    def close(self) -> None:
        """Those who wait ask again and are refused, so that they do not hold up the server's stop."""
        self._is_closed = True
        self._settle(self._requests)

    def _settle(self, places: Iterable[Place]) -> None:
        for place in places:
            for settled in self._requests.get(place, ()):
                if not settled.done():
                    settled.set_result(None)

    def _has_room(self, place: Place, client: str) -> bool:
        """A segment counts against whoever has waited for it longest."""
        lines = [list(each.values()) for each in self._requests.values()]
        if sum(map(len, lines)) >= MAX_REQUESTS:
            return False
        if sum(line.count(client) for line in lines) >= MAX_REQUESTS_PER_CLIENT:
            return False
        own = sum(line[0] == client for line in lines)
        return place in self._requests or (len(lines) < MAX_SEGMENTS and own < MAX_SEGMENTS_PER_CLIENT)

    async def _watch(self) -> None:
        while places := list(self._requests | self._returning):
            self._publisher.publish(places)
            await asyncio.sleep(POLL_INTERVAL)
            self._returning = {place: at for place, at in self._returning.items() if at > time.monotonic()}
            with suppress(*OUTAGES):
                self._settle(set(places) - await WAITING.finish(connected, still_missing, places))
        self._publisher.publish(())


waiting_room = WaitingRoom()
