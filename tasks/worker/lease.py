"""A worker's lease on the queue. Only its holder runs a consumer."""

import math
import time
from contextlib import suppress

from redis import RedisError

from models.database import db
from models.fields import new_id
from models.queue import lifecycle
from models.queue.attempts import Attempt, Stale
from models.queue.state import QueueState, take_lease
from runtime.services import services

SHUTDOWN_KEY = "worker:stopped"
SHUTDOWN_FILE = "stopped-"  # With the worker's name. It is empty, so a full disk takes it too.


class Lease:
    def __init__(self) -> None:
        self._site = services()
        self.worker = new_id()
        self.ttl = self._site.settings.lease_ttl
        self.timeout = math.ceil(self.ttl * 0.6)  # Work stops after it, well before the lease runs out.
        self.renewed_at = -math.inf

    def is_held(self) -> bool:
        return time.monotonic() - self.renewed_at < self.timeout

    def take(self) -> bool:
        """Or renew it. The video of a holder that was shut down, and not killed, returns to the queue."""
        state = None if self.is_held() else QueueState.read()
        if state is None or state.lease_holder in (None, self.worker):
            return take_lease(self.worker, self.ttl)
        if state.worker_is_alive:
            return False
        attempt = Attempt.open()
        was_shut_down = attempt and self._has_flagged_shutdown(str(state.lease_holder))
        with db.atomic():  # The lease alone would hide whose attempt it is.
            is_taken = take_lease(self.worker, self.ttl)
            if is_taken and attempt and was_shut_down:
                with suppress(Stale):
                    lifecycle.suspend(attempt)
        return is_taken

    def flag_shutdown(self) -> None:
        """For when the database is away. `onereel run` loses Redis at a stop, and a container its disk."""
        with suppress(OSError):
            (self._site.settings.data_dir / (SHUTDOWN_FILE + self.worker)).touch()
        with suppress(RedisError):
            self._site.redis.set(SHUTDOWN_KEY, self.worker)

    def clear_shutdown_flags(self) -> None:
        """The key may stay, since no worker has that name again."""
        for path in self._site.settings.data_dir.glob(f"{SHUTDOWN_FILE}*"):
            with suppress(OSError):
                path.unlink()

    def _has_flagged_shutdown(self, worker: str) -> bool:
        """Raises if only Redis could tell, and it is away."""
        file = self._site.settings.data_dir / (SHUTDOWN_FILE + worker)
        return file.exists() or self._site.redis.get(SHUTDOWN_KEY) == worker.encode()
