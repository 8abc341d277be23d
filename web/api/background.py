"""What follows a change to the rows. No answer waits for it, and the worker makes up for any that is lost."""

import threading
from collections.abc import Callable
from contextlib import suppress

from runtime.services import OUTAGES
from runtime.sweep import sweep
from runtime.wake_worker import wake_worker
from storage.base import StorageError


class BackgroundCall:
    """Runs in a thread of its own. Any number of requests during one run cause one more."""

    def __init__(self, work: Callable[[], None]) -> None:
        self._work = work
        self._running, self._waiting = threading.Lock(), threading.Lock()

    def __call__(self) -> None:
        if self._waiting.acquire(blocking=False):
            threading.Thread(target=self._run, daemon=True).start()

    def _run(self) -> None:
        with self._running, suppress(StorageError, *OUTAGES):
            self._waiting.release()
            self._work()


wake_worker_soon = BackgroundCall(wake_worker)
sweep_soon = BackgroundCall(sweep)
