"""The queue's rule: one video at a time, oldest first, and none that is bound to fail for want of storage."""

import logging

from models.queue import lifecycle
from models.queue.attempts import Attempt
from models.queue.order import head
from models.queue.state import QueueState, set_hold
from models.sources import Source
from models.videos import Video
from runtime import disk, store
from runtime.services import services
from tasks import lock

log = logging.getLogger(__name__)


def admit_next() -> Attempt | None:
    """Give the lock to the video at the head of the queue, if it may start."""
    state = QueueState.read()
    video = None if state.is_paused or Attempt.open() else head()
    hold_reason = _reason_to_hold(video) if video else None
    if hold_reason != state.hold_reason:
        log.warning("[queue] %s", f"Held. {hold_reason}" if hold_reason else "No longer held.")
        set_hold(hold_reason)
    if video is None or hold_reason or not lock.take(video.id):
        return None

    if attempt := lifecycle.claim(video):
        log.info("[queue] Starting video_id: %s", video.id)
    else:
        lock.release(video.id)
    return attempt


def release(attempt: Attempt) -> None:
    """Every ending comes through here. Only an attempt's first counts: a retry has the same video ID."""
    if outcome := lifecycle.close(attempt):
        log.info("[queue] Ended video_id: %s (%s)", attempt.video_id, outcome)
        disk.clear_work_dir(services().settings)
        lock.release(attempt.video_id)


def log_failure(video_id: str, message: str) -> None:
    log.error("[queue] Pipeline failed for video_id: %s (%s)", video_id, message)


def _reason_to_hold(video: Video) -> str | None:
    source = Source.to_encode(video.id)
    return disk.shortage(services().settings, source.size if source else 0) or store.monitor.poll()
