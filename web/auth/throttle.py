"""A limit on guesses. It lives in memory, so it holds while Redis or the disk does not."""

import asyncio
import math
import threading
import time
from collections import OrderedDict
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TypeVar

from web.errors import ApiError, Problem
from web.fair_queue import FairQueue
from web.threads import Threads, connected

Result = TypeVar("Result")

FREE_GUESSES = 5
INTERVAL = 30  # Seconds in which a guesser earns one more.
MAX_GUESSERS = 50_000
PENALTY = 0.2  # Seconds that a wrong guess keeps its turn: a cap on guesses from any number of addresses.


class Throttle:
    def __init__(self) -> None:
        self._clear_at: OrderedDict[str, float] = OrderedDict()  # When each has all its guesses back.

    def take(self, guesser: str, now: float) -> float:
        """Count a guess and return 0, or return the seconds until one is allowed."""
        clear_at = max(now, self._clear_at.get(guesser, now)) + INTERVAL
        if (wait := clear_at - now - FREE_GUESSES * INTERVAL) > 0.001:
            return wait
        self._clear_at[guesser] = clear_at
        self._clear_at.move_to_end(guesser)
        if len(self._clear_at) > MAX_GUESSERS:
            self._clear_at.popitem(last=False)
        return 0

    def give_back(self, guesser: str) -> None:
        if guesser in self._clear_at:
            self._clear_at[guesser] -= INTERVAL

    def forgive(self, guesser: str) -> None:
        self._clear_at.pop(guesser, None)


_throttle, _lock = Throttle(), threading.Lock()


@contextmanager
def guess(guesser: str) -> Iterator[None]:
    """Around a check that raises for a wrong password. It counts first, so guesses sent at once count too."""
    with _lock:
        wait = math.ceil(_throttle.take(guesser, time.monotonic()))
    if wait:
        message = f"Too many wrong passwords. Try again in {wait} s."
        raise ApiError(Problem.THROTTLED, message, {"Retry-After": str(wait)})
    try:
        yield
    except ApiError as error:
        if error.problem is Problem.OVERLOADED:  # It was never checked.
            with _lock:
                _throttle.give_back(guesser)
        raise
    with _lock:
        _throttle.forgive(guesser)


class PasswordQueue:
    """One Argon2 check at a time, which bounds their memory.

    Whoever has no guess waiting goes first, so that one honest try does not wait behind a stranger's many.
    """

    def __init__(self, threads: Threads) -> None:
        self._queue = FairQueue(at_once=1, waiting=16, seconds=3, newcomers_first=True)
        self._threads = threads

    async def check(self, guesser: str, check: Callable[[], Result]) -> Result:
        """`check` runs in a thread, with a database connection, and raises for a wrong password."""
        with guess(guesser):
            async with self._queue.turn(lambda: guesser):
                try:
                    return await self._threads.finish(connected, check)
                except ApiError:
                    await asyncio.sleep(PENALTY)
                    raise
