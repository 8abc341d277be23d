"""Interrupting a step whose attempt may not go on, or that runs too long."""

import signal
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress

from models.database import db
from models.queue.attempts import Attempt, Stale
from runtime.services import OUTAGES, services

INTERVAL = 0.4


class SoftLimit(BaseException):
    """Not an Exception, so that no library swallows it."""


@contextmanager
def watchdog(attempt: Attempt, check: Callable[[Attempt], None]) -> Iterator[None]:
    """Raises in the main thread, wherever that waits; `media` kills its FFmpeg on the way out."""
    limit = services().settings.soft_limit
    deadline = time.monotonic() + limit
    finished = threading.Event()
    cause: BaseException | None = None
    is_armed = True

    def watch() -> None:
        nonlocal cause
        while not finished.wait(INTERVAL):
            if time.monotonic() > deadline:
                cause = SoftLimit(f"Stopped during '{attempt.stage}': it ran past the limit of {limit:g} s.")
            try:
                with suppress(*OUTAGES), db.connection_context():
                    check(attempt)
            except Stale as stale:
                cause = stale
            if cause:
                signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGUSR1)

    def interrupt(*_: object) -> None:
        nonlocal is_armed
        # Once only, so that clean-up is left in peace, and between transactions, which are short.
        if cause and is_armed and not db.in_transaction():
            is_armed = False
            raise cause

    signal.signal(signal.SIGUSR1, interrupt)
    watcher = threading.Thread(target=watch, name="watchdog", daemon=True)
    try:
        watcher.start()
        yield
    finally:
        is_armed = False
        finished.set()
        watcher.join()  # Or it might renew the lock after its release.
