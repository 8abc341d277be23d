"""The queue's rule: one video at a time, oldest first, and none that is bound to fail for want of storage."""

import logging
from contextlib import suppress
from typing import NoReturn

from models.queue import lifecycle
from models.queue.attempts import Attempt, Outcome, Stale
from models.queue.order import head
from models.queue.state import QueueState, set_hold
from models.sources import Source
from models.videos import Video
from runtime import disk, store
from runtime.services import services
from tasks import lock

log = logging.getLogger(__name__)

FAILED = "[queue] Pipeline failed for video_id: %s (%s)"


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


def renew_lock(attempt: Attempt) -> None:
    """Raises `Stale` unless the attempt may go on: it is live, and the lock is no other video's."""
    if not attempt.is_live():
        raise Stale
    if not lock.renew(attempt.video_id):
        suspend(attempt, "The lock names another video.")


def suspend(attempt: Attempt, reason: str) -> NoReturn:
    """The video keeps its segments, and the queue holds for as long as the reason does."""
    lifecycle.suspend(attempt)
    log.warning("[queue] video_id: %s %s Back to the head of the queue.", attempt.video_id, reason)
    raise Stale


def fail(attempt: Attempt, message: str, outcome: Outcome = Outcome.FAILED) -> None:
    """Unless the attempt is over already."""
    with suppress(Stale):
        lifecycle.fail(attempt, message, outcome)
        log.error(FAILED, attempt.video_id, message)


def fail_abandoned(message: str) -> None:
    for video_id in lifecycle.fail_abandoned(message):
        log.error(FAILED, video_id, message)


def release(attempt: Attempt) -> None:
    """Every ending comes through here. Only an attempt's first counts: a retry has the same video ID."""
    if outcome := lifecycle.close(attempt):
        log.info("[queue] Ended video_id: %s (%s)", attempt.video_id, outcome)
        disk.clear_work_dir(services().settings)
        lock.release(attempt.video_id)


def _reason_to_hold(video: Video) -> str | None:
    return disk.shortage(services().settings, Source.size_to_encode(video.id)) or store.monitor.poll()
