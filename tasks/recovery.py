"""Bringing Redis and the queue back in line with the database, after a lost worker or a lost message."""

import logging
from contextlib import suppress
from datetime import timedelta

from models.database import db
from models.fields import now
from models.queue.attempts import Attempt, Outcome, Stale
from runtime import disk
from runtime.services import huey, services
from tasks import lock, queue
from tasks.pipeline import dispatch, start_next

log = logging.getLogger(__name__)

INTERRUPTED = "Processing was interrupted by a worker restart."
ABANDONED = "It was marked as in progress, but no worker had claimed it."
DISPATCHING = "[queue] Dispatching '%s' again for video_id: %s"
OVERDUE = timedelta(seconds=2)  # A retry that Huey's schedule has not delivered by then was lost.


def recover_after_worker_restart() -> None:
    """Huey's startup hook runs it. This worker holds the lease, so whatever is in progress lost its own."""
    with db.connection_context():
        huey.flush()
        if attempt := Attempt.open():
            # Failed, not started again: if the video killed the worker, it would do so for ever.
            queue.fail(attempt, INTERRUPTED, Outcome.LOST)
            queue.release(attempt)
        disk.clear_work_dir(services().settings)
        queue.fail_abandoned(INTERRUPTED)


def reconcile() -> None:
    """Before each message. With none waiting, the consumer knows that no step is running or enqueued."""
    if huey.pending_count():
        return
    with db.connection_context():
        if attempt := Attempt.open():
            with suppress(Stale):
                queue.renew_lock(attempt)
                if attempt.retry_at is None or attempt.retry_at + OVERDUE < now():
                    log.warning(DISPATCHING, attempt.stage, attempt.video_id)
                    dispatch(attempt)
                return
            queue.release(attempt)
        queue.fail_abandoned(ABANDONED)
        if owner := lock.clear():  # This worker holds the lease and no attempt is open, so no video runs.
            log.warning("[queue] Cleared a stale lock of video_id: %s", owner)
        start_next()
