"""What this process knows of the store and the disk. Health checks and pages read it, and so never wait."""

import logging
import threading
from collections.abc import Iterator
from contextlib import contextmanager

from models.database import db
from runtime import disk, store
from runtime.disk_reserve import set_room_aside
from runtime.services import OUTAGES, services
from web.views.site import site_details

log = logging.getLogger(__name__)


class SiteMonitor:
    def __init__(self) -> None:
        self.storage = store.Monitor(writes=False)
        self.is_disk_full = False

    @contextmanager
    def running(self) -> Iterator[None]:
        """In a daemon thread, so that a mount that hangs holds up neither requests nor a stop."""
        stopped = threading.Event()
        threading.Thread(target=self._repeat, args=(stopped,), daemon=True).start()
        try:
            yield
        finally:
            stopped.set()

    def _repeat(self, stopped: threading.Event) -> None:
        while not stopped.is_set():
            try:
                self._look()
            except OUTAGES:
                pass  # Requests and /healthz report these.
            except Exception:
                log.exception("[storage] Unexpected error")
            stopped.wait(1)

    def _look(self) -> None:
        before = self.storage.fault
        if (fault := self.storage.poll()) != before:
            log.warning("[storage] %s", fault or "It is back.")
        self.is_disk_full = disk.is_full(services().settings)
        if not fault:  # The data folder may be an empty mount point.
            set_room_aside()
        with db.connection_context():
            site_details()  # For the pages of errors.


monitor = SiteMonitor()
