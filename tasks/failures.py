"""The three responses to a failure inside a task: retry, skip and fail. A full disk or a store that is
away is no fault of the video's, and gets none of them: the video waits.

What this policy does not know goes on to `on_pipeline_failed`, and a lost worker to `recovery`.
"""

import logging
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NoReturn

from huey.exceptions import RetryTask

from media.errors import EncodeFailed, UnusableMedia
from models.fields import now
from models.queue.attempts import Stale
from runtime import disk, store
from runtime.services import OUTAGES
from tasks import queue
from tasks.steps.context import TRANSIENT, StepContext, describe
from tasks.steps.watchdog import SoftLimit

RETRIES = 3
DISK_FULL = "The disk is nearly full."


@contextmanager
def failure_policy(context: StepContext) -> Iterator[None]:
    """Around every step's work."""
    try:
        yield
    except (RetryTask, *OUTAGES):
        raise
    except (UnusableMedia, SoftLimit) as error:
        context.log_error(error)
        wait_if_storage_is_away(context, error)
        fail(context, str(error))
    except disk.DiskFull:
        queue.suspend(context.attempt, DISK_FULL)
    except (*TRANSIENT, EncodeFailed) as error:
        context.log_error(error)
        if disk.spare_bytes(context.settings) < 0:
            queue.suspend(context.attempt, DISK_FULL)
        if context.attempt.retries:  # A retry rides out a short outage, and keeps a downloaded original.
            wait_if_storage_is_away(context, error)
        retry(context, describe(error))
    except Exception as error:
        context.log_error(error)
        wait_if_storage_is_away(context, error)
        raise


@contextmanager
def optional(context: StepContext, part: str) -> Iterator[None]:
    """Around the making of a part that a video can do without."""
    try:
        yield
    except (*OUTAGES, *TRANSIENT):
        raise
    except Exception as error:
        wait_if_storage_is_away(context, error)
        context.skip(part, error)


def retry(context: StepContext, cause: str) -> NoReturn:
    """Run the step again later, keeping the lock. The count is in the database, where no wipe resets it."""
    used, delay = context.attempt.retries, context.settings.retry_delay
    if used >= RETRIES:
        fail(context, f"{cause} Gave up after {RETRIES} retries.")
    context.attempt.record(retries=used + 1, retry_at=now() + timedelta(seconds=delay), error=cause)
    context.log(logging.WARNING, f"Retry {used + 1} of {RETRIES} in {delay:g} s.")
    raise RetryTask(delay=delay)


def fail(context: StepContext, message: str) -> NoReturn:
    queue.fail(context.attempt, message)
    raise Stale


def wait_if_storage_is_away(context: StepContext, error: BaseException) -> None:
    """Whatever the error: FFmpeg and Pillow have their own words for a file that went with its volume."""
    store.monitor.suspect(error)
    if fault := store.monitor.poll():
        queue.suspend(context.attempt, fault)
