"""Waiting for a turn at something scarce, in bounded numbers and for a bounded time."""

import asyncio
from collections import OrderedDict, deque
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from web.errors import ApiError, Problem


class FairQueue:
    """Clients take turns, so one that sends a flood waits behind itself alone. For the event loop only."""

    def __init__(
        self, at_once: int, waiting: float, seconds: float, *, newcomers_first: bool = False
    ) -> None:
        self._free, self._room, self._seconds = at_once, waiting, seconds
        self._newcomers_first = newcomers_first
        # Each future says whether its request got a turn.
        self._lines: OrderedDict[str, deque[asyncio.Future[bool]]] = OrderedDict()

    @asynccontextmanager
    async def turn(
        self, client: Callable[[], str], gone: asyncio.Future[None] | None = None, *, times_out: bool = True
    ) -> AsyncIterator[None]:
        """`client` names who is asking, if they must wait. They stop waiting once they are `gone`."""
        if self._free:
            self._free -= 1
        elif not await self._wait(client(), gone, self._seconds if times_out else None):
            raise ApiError(Problem.OVERLOADED, headers={"Retry-After": "2"})
        try:
            yield
        finally:
            self._pass_on()

    async def _wait(self, client: str, gone: asyncio.Future[None] | None, seconds: float | None) -> bool:
        if client not in self._lines:
            self._lines[client] = deque()
            self._lines.move_to_end(client, last=not self._newcomers_first)
        place: asyncio.Future[bool] = asyncio.get_running_loop().create_future()
        self._lines[client].append(place)
        self._room -= 1
        if self._room < 0:
            greediest = max(reversed(self._lines), key=lambda name: len(self._lines[name]))
            self._answer(greediest, self._lines[greediest][-1], False)

        def give_up(*_: object) -> None:
            self._answer(client, place, False)

        # By hand, since `asyncio.wait` costs a tenth of what serving a segment does.
        timer = place.get_loop().call_later(seconds, give_up) if seconds is not None else None
        if gone:
            gone.add_done_callback(give_up)
        try:
            return await place
        except asyncio.CancelledError:
            give_up()
            if not place.cancelled() and place.result():
                self._pass_on()
            raise
        finally:
            if timer:
                timer.cancel()
            if gone:
                gone.remove_done_callback(give_up)

    def _pass_on(self) -> None:
        while self._lines:
            client = next(iter(self._lines))
            self._lines.move_to_end(client)
            if self._answer(client, self._lines[client][0], True):
                return
        self._free += 1

    def _answer(self, client: str, place: asyncio.Future[bool], has_turn: bool) -> bool:
        """Take it out of its line. False if it was no longer waiting."""
        if place in (line := self._lines.get(client, ())):
            self._room += 1
            self._lines[client].remove(place)
            if not line:
                del self._lines[client]
        if is_waiting := not place.done():
            place.set_result(has_turn)
        return is_waiting
