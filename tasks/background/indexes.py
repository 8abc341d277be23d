"""Making the sample indexes that a downloadable stream lacks, before a viewer has to wait for them."""

import logging
import time

from models.database import db
from models.streams import Stream, awaiting_indexes
from runtime.sample_indexes import DamagedStream, make_indexes
from runtime.services import services
from storage.base import StorageError

log = logging.getLogger(__name__)

LOOK_SECONDS = 3
RETRY_SECONDS = 3600  # A try may take thousands of requests, which a bucket bills.
BATCH = 100


class Indexer:
    def __init__(self) -> None:
        self._next_look = 0.0
        self._retry_at: dict[str, float] = {}

    def run(self) -> None:
        if (now := time.monotonic()) < self._next_look:
            return
        self._next_look = now + LOOK_SECONDS
        self._retry_at = {stream_id: at for stream_id, at in self._retry_at.items() if at > now}
        with db.connection_context():
            waiting = awaiting_indexes(BATCH + len(self._retry_at))
        for stream_id in waiting:
            if stream_id not in self._retry_at:
                self._index(stream_id)

    def _index(self, stream_id: str) -> None:
        try:
            make_indexes(stream_id)
        except (DamagedStream, StorageError) as error:
            services().storage.verify()  # A store that is away is no fault of this stream's.
            self._retry_at[stream_id] = time.monotonic() + RETRY_SECONDS
            log.warning("[worker] A download could not be prepared: %s", error)
            return
        with db.connection_context():
            Stream.update(is_indexed=True).where(Stream.id == stream_id).execute()
