"""The worker's care for encoders: listing those that are there, and removing what they leave."""

import logging
import math
import time

from media.ffmpeg import machine
from models.database import db
from models.queue.state import Encoder, set_encoders
from models.store import recorded_store
from runtime.services import services, span_huey
from tasks.encoders import registry
from tasks.encoders.folder import remove_abandoned
from tasks.encoders.protocol import SILENCE_SECONDS, STAGING, Build, Ticket

log = logging.getLogger(__name__)

REPEAT_SECONDS = 60
SETTLE_SECONDS = SILENCE_SECONDS + 1  # after an encoder comes or goes. Its spans are given up by then.


class EncoderMonitor:
    """Keeps the list in the database, where pages and steps read it without waiting for Redis."""

    def __init__(self) -> None:
        self.listed: list[Encoder] | None = None
        self._marker_id: str | None = None
        self._checked_at = 0.0

    def run(self) -> None:
        is_due = time.monotonic() - self._checked_at > REPEAT_SECONDS
        if is_due or not self._marker_id:
            self._marker_id = recorded_store().marker_id
        registry.advertise(registry.Advert(Build(), self._marker_id))
        earlier, listed = self.listed, registry.present()
        if listed == earlier and not is_due:
            return
        with db.connection_context():
            set_encoders(machine.cores(), listed)
        self.listed, self._checked_at = listed, time.monotonic()
        for each in set(listed) - set(earlier or ()):
            log.info(
                "[worker] The encoder %s is %s",
                each.name,
                f"not helping. {each.problem}" if each.problem else "helping.",
            )


class LeftoverSweeper:
    """Removes what an encoder stored just as it, or the worker, was killed.

    It looks at the start, and then only while there are encoders or files, since a bucket bills each look.
    """

    def __init__(self, monitor: EncoderMonitor) -> None:
        self._monitor, self._due_at = monitor, 0.0
        self._listed: list[Encoder] = []

    def run(self) -> None:
        if (listed := self._monitor.listed) is None:
            return
        if listed != self._listed:
            self._listed, self._due_at = listed, min(self._due_at, time.monotonic() + SETTLE_SECONDS)
        if time.monotonic() < self._due_at:
            return
        remove_abandoned(services().settings)
        if not listed:
            span_huey.flush()
        storage = services().storage
        ids = {key.removeprefix(STAGING).partition("/")[0] for key, _ in storage.sizes(STAGING)}
        for ticket in map(Ticket, ids):
            if not ticket.is_valid():
                storage.delete(ticket.prefix)
        self._due_at = time.monotonic() + REPEAT_SECONDS if listed or ids else math.inf
