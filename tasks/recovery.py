"""Bringing Redis and the queue back in line with the database, after a lost worker or a lost message."""

import logging
from contextlib import suppress
from datetime import timedelta

from models.database import db
from models.fields import now
from models.queue import lifecycle
from models.queue.attempts import Attempt, Outcome, Stale
from runtime import disk
from runtime.services import OUTAGES, huey, services
from tasks import lock, queue
from tasks.pipeline import dispatch, start_next

log = logging.getLogger(__name__)

INTERRUPTED = "Processing was interrupted by a worker restart."
ABANDONED = "It was marked as in progress, but no worker had claimed it."
OVERDUE = timedelta(seconds=2)  # A retry that Huey's schedule has not delivered by then was lost.


@huey.on_startup()  # type: ignore[untyped-decorator]
def recover_after_worker_restart() -> None:
    """This worker holds the lease, so whatever is in progress has lost its own."""
    with db.connection_context():
        huey.flush()
        if attempt := Attempt.open():
            # Failed, not started again: if the video killed the worker, it would do so for ever.
            with suppress(Stale):
                lifecycle.fail(attempt, INTERRUPTED, Outcome.LOST)
                queue.log_failure(attempt.video_id, INTERRUPTED)
            queue.release(attempt)
        disk.clear_work_dir(services().settings)
        _clear_leftovers(INTERRUPTED)
        with suppress(*OUTAGES):  # Or the hook would run again, and fail the video that it has just claimed.
            start_next()


def reconcile() -> None:
    """For a consumer with no message to run, which therefore knows that no step is running or enqueued."""
    with db.connection_context():
        attempt = Attempt.open()
        if attempt and attempt.is_live():
            lock.renew(attempt.video_id)
            if attempt.retry_at is None or attempt.retry_at + OVERDUE < now():
                log.warning(
                    "[queue] Dispatching '%s' again for video_id: %s", attempt.stage, attempt.video_id
                )
                dispatch(attempt)
            return
        if attempt:
            queue.release(attempt)
        _clear_leftovers(ABANDONED)
        start_next()


def _clear_leftovers(message: str) -> None:
    for video_id in lifecycle.fail_abandoned(message):
        queue.log_failure(video_id, message)
    lock.clear()
