"""A limit on guesses. It lives in memory, so it holds while Redis or the disk does not."""

import math
import threading
import time
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager

from web.errors import ApiError, Problem

FREE_GUESSES = 5
INTERVAL = 30  # Seconds in which a guesser earns one more.
MAX_GUESSERS = 50_000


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
