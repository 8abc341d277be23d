"""Setting up the store, and knowing whether it works. Nothing else writes its marker."""

import math
import time
from secrets import token_hex

from models.database import db
from models.store import record_store, recorded_store
from models.videos import Video, video_prefix
from runtime.services import services
from storage.base import Missing, StorageError, Unmarked

SAMPLE = 10  # Videos by which a store that has no marker is recognised.
SEGMENT_BYTES = 8 * 2**20  # A store at its quota may take a few bytes, and yet no segment.
SILENCE = 20  # Seconds. A bucket's request has given up by then, but a network mount may hang for ever.


def set_up() -> None:
    """Once for each database and location, so a marker that has gone never comes back by itself."""
    storage = services().storage
    if recorded_store().location == storage.description:
        return
    try:
        storage.verify()
    except Unmarked:
        if not _has_the_videos():
            raise
        mark()
    else:
        record_store(location=storage.description)  # It was moved or copied here.


def mark() -> None:
    """Make what the settings name this install's store. Any earlier marker stops counting."""
    storage, marker_id = services().storage, token_hex(8)
    storage.mark(marker_id)
    record_store(marker_id=marker_id, location=storage.description)


def require_store() -> None:
    """For a command that only reads, and so also takes a store that has yet to be set up."""
    storage = services().storage
    try:
        storage.verify()
    except Unmarked:
        if recorded_store().location == storage.description or not _has_the_videos():
            raise


def _has_the_videos() -> bool:
    """Half of the oldest will do. One would not: a stray upload may lie in an empty mount point."""
    with db.connection_context():
        oldest = list(Video.select(Video.id).order_by(Video.created_at).limit(SAMPLE))
    return 2 * sum(any(services().storage.sizes(video_prefix(video.id))) for video in oldest) >= len(oldest)


class Monitor:
    """Whether the store works. A bucket bills each request, so it is asked less often as a fault lasts."""

    def __init__(self, writes: bool) -> None:
        """Unless it `writes`, it only reads the marker until something has gone wrong."""
        self._usual_size = self._probe_size = 1 if writes else 0
        self._fault: str | None = None
        self._asked_at = self._due_at = self._worked_at = -math.inf
        self._is_asking = False

    @property
    def fault(self) -> str | None:
        """The last answer. It never waits."""
        is_silent = self._is_asking and time.monotonic() - self._asked_at > SILENCE
        return self._fault or ("Storage does not answer." if is_silent else None)

    def suspect(self, error: BaseException) -> None:
        """Something has failed, so the next poll asks at once."""
        if not self._fault:
            self._due_at = -math.inf
            if isinstance(error, StorageError) and not isinstance(error, Missing):
                self._probe_size = SEGMENT_BYTES

    def poll(self) -> str | None:
        """The fault, after asking the store if that is due."""
        if (now := time.monotonic()) < self._due_at:
            return self._fault
        if not self._fault:
            self._worked_at = now
        self._asked_at, self._is_asking = now, True
        try:
            self._ask()
            self._fault, self._probe_size = None, self._usual_size
        except StorageError as error:
            self._fault = str(error)
        finally:
            self._is_asking = False
        wait = max(2, now - self._worked_at) if self._fault else math.inf
        self._due_at = now + min(wait, services().storage.check_interval)
        return self._fault

    def _ask(self) -> None:
        try:
            self._probe()
        except Unmarked:  # The store may have been away when this process started.
            set_up()
            self._probe()

    def _probe(self) -> None:
        if self._probe_size:
            services().storage.check(self._probe_size)
        else:
            services().storage.verify()


monitor = Monitor(writes=True)  # The consumer's.
