"""Counts wait in memory, and are written every few seconds if the database and the disk can take them."""

import logging
import threading
from collections import defaultdict
from collections.abc import Iterator
from contextlib import contextmanager

from peewee import chunked

from models.database import db, is_sqlite
from models.statistics.counts import Counts
from models.statistics.writing import write
from runtime.disk import spare_bytes
from runtime.services import OUTAGES, services

log = logging.getLogger(__name__)

INTERVAL = 5
LAST_WRITE_SECONDS = 3  # For which a stop waits.
VIDEOS_AT_ONCE = 100  # In one transaction.
MAX_WAITING = 200_000  # Numbers, of which a video has about a hundred.


class Batches:
    def __init__(self) -> None:
        self._waiting: defaultdict[str, Counts] = defaultdict(Counts)
        self._size = 0
        self._adding, self._writing = threading.Lock(), threading.Lock()

    @property
    def is_full(self) -> bool:
        return self._size >= MAX_WAITING

    def add(self, video_id: str, counts: Counts) -> None:
        if not counts.size:
            return
        with self._adding:
            waiting = self._waiting[video_id]
            self._size -= waiting.size
            waiting.add(counts)
            self._size += waiting.size

    def write(self) -> None:
        """It needs a database connection. What cannot be written goes on waiting."""
        with self._writing:
            if not self._waiting or not _has_room():
                return
            with self._adding:
                taken, self._waiting, self._size = self._waiting, defaultdict(Counts), 0
            try:
                for video_ids in chunked(sorted(taken), VIDEOS_AT_ONCE):
                    write({video_id: taken[video_id] for video_id in video_ids})
                    for video_id in video_ids:
                        del taken[video_id]
            finally:
                for video_id, counts in taken.items():
                    self.add(video_id, counts)

    @contextmanager
    def running(self) -> Iterator[None]:
        """In a daemon thread, so that a database that hangs cannot hold up a stop."""
        stopped = threading.Event()
        thread = threading.Thread(target=self._repeat, args=(stopped,), daemon=True)
        thread.start()
        try:
            yield
        finally:
            stopped.set()
            thread.join(LAST_WRITE_SECONDS)

    def _repeat(self, stopped: threading.Event) -> None:
        is_last = False
        while not is_last:
            is_last = stopped.wait(INTERVAL)
            try:
                if self._waiting:
                    with db.connection_context():
                        self.write()
            except OUTAGES:
                pass  # Requests and /healthz report these.
            except Exception:
                log.exception("[statistics] Unexpected error")
        if self._waiting:
            log.warning(
                "[statistics] The latest counts of %d videos could not be written.", len(self._waiting)
            )


def _has_room() -> bool:
    """Uploads stop at the disk's reserve. Half of that stays for signing in and deleting."""
    settings = services().settings
    return not is_sqlite() or spare_bytes(settings) > -settings.disk_reserve / 2


batches = Batches()
