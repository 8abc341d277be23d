"""Where each byte of a download comes from. What is kept is bounded, however many downloads are under way."""

import logging
import math
import time
from collections import OrderedDict
from functools import partial
from weakref import WeakValueDictionary

from msgspec import Struct
from starlette.requests import Request

from media.package.mp4 import Mp4, Track
from media.package.variants import Variant
from runtime.sample_indexes import DamagedStream, make_indexes, stored_index
from storage.base import Missing
from web.delivery.files import digest
from web.errors import ApiError, Problem
from web.fair_queue import FairQueue
from web.proxy import client_network
from web.server.capacity import GONE
from web.threads import INDEXING, LAYOUTS

log = logging.getLogger(__name__)

MAX_BYTES = 32 * 2**20  # Some 400 downloads of two hours.
WAIT_SECONDS = 30  # For another request that is laying the same stream out, and perhaps indexing it.
RETRY_SECONDS = 60  # Before a damaged stream is read again, which may take thousands of requests.
DAMAGED = "This video cannot be downloaded, because some of its stored files are missing or damaged."


class Choice(Struct, frozen=True):
    """Of a stream's renditions: a rung, and then the sound."""

    stream_id: str
    prefix: str
    variants: tuple[Variant, ...]


class Layout(Struct, frozen=True):
    mp4: Mp4
    etag: str


class Layouts:
    """For the event loop only."""

    def __init__(self, max_bytes: int = MAX_BYTES) -> None:
        self._room = max_bytes
        self._kept: OrderedDict[Choice, Layout] = OrderedDict()  # The least recently used is first.
        self._queues: WeakValueDictionary[str, FairQueue] = WeakValueDictionary()
        self._retry_at: dict[str, float] = {}

    async def get(self, request: Request, choice: Choice) -> Layout:
        """One request at a time works on a stream, and those behind it find the result."""
        if layout := self._find(choice):
            return layout
        queue = self._queues.setdefault(choice.stream_id, FairQueue(1, math.inf, WAIT_SECONDS))
        async with queue.turn(partial(client_network, request), request.scope.get(GONE)):
            layout = self._find(choice) or await LAYOUTS.run(request, _lay_out, choice)
            if not layout:
                await self._index(request, choice)
            return self._keep(choice, layout or await LAYOUTS.finish(_lay_out, choice))

    async def again(self, choice: Choice) -> Layout:
        """For a download that is under way. It holds none itself, or slow viewers would have no bound."""
        return self._find(choice) or self._keep(choice, await LAYOUTS.finish(_lay_out, choice))

    def forget(self, choice: Choice) -> None:
        if layout := self._kept.pop(choice, None):
            self._room += layout.mp4.memory

    def _find(self, choice: Choice) -> Layout | None:
        if layout := self._kept.get(choice):
            self._kept.move_to_end(choice)
        return layout

    def _keep(self, choice: Choice, layout: Layout | None) -> Layout:
        if not layout:
            raise Missing("The stream has gone.")
        self.forget(choice)
        self._room -= layout.mp4.memory
        while self._room < 0 and self._kept:
            self.forget(next(iter(self._kept)))
        self._kept[choice] = layout
        return layout

    async def _index(self, request: Request, choice: Choice) -> None:
        self._retry_at = {key: at for key, at in self._retry_at.items() if at > time.monotonic()}
        if (key := choice.prefix + choice.variants[0].name) not in self._retry_at:
            try:
                names = [variant.name for variant in choice.variants]
                return await INDEXING.run(request, make_indexes, choice.stream_id, names)
            except DamagedStream as error:
                log.warning("A download could not be prepared: %s", error)
                self._retry_at[key] = time.monotonic() + RETRY_SECONDS
        raise ApiError(Problem.NOT_FOUND, DAMAGED)


def _lay_out(choice: Choice) -> Layout | None:
    """None if an index has to be made first."""
    tracks = []
    for variant in choice.variants:
        if not (index := stored_index(choice.prefix, variant.name)):
            return None
        tracks.append(Track(variant, index))
    mp4 = Mp4(tracks)
    # Stored files never change, but a later release may arrange them otherwise.
    head = (part if isinstance(part, bytes) else part.name.encode() for part in mp4.head)
    return Layout(mp4, f'"{digest(b"".join([choice.prefix.encode(), *head]))}"')


layouts = Layouts()
