"""Keeping the list of encoders in the database, where pages and steps read it without waiting for Redis."""

import logging
import time

from media.ffmpeg import machine
from models.database import db
from models.queue.state import Encoder, set_encoders
from models.store import recorded_store
from runtime.services import services
from tasks.encoders import registry
from tasks.encoders.protocol import STAGING, Build, Ticket

log = logging.getLogger(__name__)

SWEEP_SECONDS = 60


class EncoderMonitor:
    def __init__(self) -> None:
        self._listed: list[Encoder] | None = None
        self._advert: registry.Advert | None = None
        self._checked_at = 0.0

    def run(self) -> None:
        is_due = time.monotonic() - self._checked_at > SWEEP_SECONDS
        if is_due or not (self._advert and self._advert.marker_id):
            self._advert = registry.Advert(Build(), recorded_store().marker_id)
        registry.advertise(self._advert)
        earlier, listed = self._listed, registry.present()
        if listed == earlier and not is_due:
            return
        with db.connection_context():
            set_encoders(machine.cores(), listed)
        self._listed, self._checked_at = listed, time.monotonic()
        for each in set(listed) - set(earlier or ()):
            log.info(
                "[worker] The encoder %s is %s",
                each.name,
                f"not helping. {each.problem}" if each.problem else "helping.",
            )
        if listed or earlier:
            _sweep_staging()


def _sweep_staging() -> None:
    """What an encoder stored just as it, or the worker, was killed."""
    storage = services().storage
    for ticket in {Ticket(key.removeprefix(STAGING).partition("/")[0]) for key, _ in storage.sizes(STAGING)}:
        if not ticket.is_valid():
            storage.delete(ticket.prefix)
