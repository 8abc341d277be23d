"""What a step works with."""

import logging
import math
import time
from functools import cached_property
from pathlib import Path

import msgspec

from media.errors import UnusableMedia
from media.package.segments import Segment
from media.plan import Plan
from models.queue.attempts import Attempt, Stale
from models.sources import Source
from models.streams import Stream
from runtime.services import services

log = logging.getLogger(__name__)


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

    def log(self, level: int, text: str) -> None:
        """Every line carries the video's ID, so that one `grep` tells its whole story."""
        for line in text.splitlines():
            log.log(level, "[%s] video_id: %s %s", self.step, self.attempt.video_id, line)
