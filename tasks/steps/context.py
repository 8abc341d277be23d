"""What a step works with."""

import logging
import math
import time
import traceback
from functools import cached_property
from pathlib import Path

import msgspec

from media.errors import MediaError, ReadFailed, UnusableMedia, WriteFailed
from media.package.segments import Segment
from media.plan import Plan
from models.queue import lifecycle
from models.queue.attempts import Attempt, Stale
from models.sources import Source
from models.streams import Stream
from runtime.services import services
from storage.base import StorageError
from tasks.steps.watchdog import SoftLimit

log = logging.getLogger(__name__)

TRANSIENT = (StorageError, ReadFailed, WriteFailed, OSError)


class StepContext:
    """One step's view of its attempt. Steps share nothing but the database, storage and `scratch`."""

    def __init__(self, attempt: Attempt, step: str) -> None:
        self.attempt = attempt
        self.step = step
        self.settings = services().settings
        self.storage = services().storage
        self.scratch = self.settings.work_dir / attempt.video_id / attempt.id
        self._started = time.monotonic()
        self._stage, self._earlier = attempt.stage, attempt.timings

    @cached_property
    def draft(self) -> Stream:
        if draft := Stream.draft_of(self.attempt.video_id):
            return draft
        raise Stale  # Cancelling and deleting discard it.

    @cached_property
    def plan(self) -> Plan:
        return msgspec.json.decode(self.draft.plan, type=Plan)

    def segments(self) -> list[Segment]:
        return msgspec.convert(self.draft.segments(), list[Segment])

    @cached_property
    def source(self) -> Source:
        """Any change of source ends the attempt."""
        if source := Source.to_encode(self.attempt.video_id):
            return source
        raise UnusableMedia("The video has no original. Replace its file.")

    def original(self, deadline: float = math.inf) -> Path:
        """The source's file. One that has lost bytes since its upload must not replace a whole stream."""
        path = self.storage.fetch(self.source.key, self.scratch / "original", deadline)
        if (size := path.stat().st_size) < (uploaded := self.source.size):
            raise UnusableMedia(
                f"The stored original has only {size:,} of its {uploaded:,} bytes. "
                "Copy it back from a backup and retry, or upload it again."
            )
        return path

    def fetch(self, name: str) -> Path:
        """A stored file of the draft."""
        return self.storage.fetch(self.draft.prefix + name, self.folder("fetched") / name.replace("/", "-"))

    def folder(self, name: str) -> Path:
        path = self.scratch / name
        path.mkdir(parents=True, exist_ok=True)
        return path

    def timings(self) -> dict[str, float]:
        """The attempt's, with this step's time so far."""
        seconds = self._earlier.get(self._stage, 0) + time.monotonic() - self._started
        return self._earlier | {self._stage: round(seconds, 3)}

    def close(self) -> None:
        Attempt.update(timings=self.timings()).where(Attempt.id == self.attempt.id).execute()

    def skip(self, part: str, error: Exception) -> None:
        self.log_error(error)
        warning = f"{part} could not be made and was skipped. {describe(error)}"
        lifecycle.warn(self.attempt, warning)
        self.log(logging.WARNING, warning)

    def log_error(self, error: BaseException) -> None:
        if isinstance(error, MediaError):
            self.log(logging.ERROR, f"{error}\n{error.log}")
        elif isinstance(error, (*TRANSIENT, SoftLimit)):
            self.log(logging.ERROR, str(error))
        else:
            self.log(logging.ERROR, "".join(traceback.format_exception(error)))

    def log(self, level: int, text: str) -> None:
        """Every line carries the video's ID, so that one `grep` tells its whole story."""
        for line in text.splitlines():
            log.log(level, "[%s] video_id: %s %s", self.step, self.attempt.video_id, line)


def describe(error: Exception) -> str:
    """For the admin."""
    if isinstance(error, OSError) and error.strerror:
        return f"A working file could not be used: {error.strerror}."
    return str(error) if isinstance(error, MediaError | StorageError) else repr(error)
