"""The three responses to a failure inside a task: retry, skip and fail. A full disk or a store that is
away is no fault of the video's, and gets none of them: the video waits.

What this policy does not know goes on to `on_pipeline_failed`, and a lost worker to `recovery`.
"""

import logging
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from typing import NoReturn

from huey.exceptions import RetryTask

from media.errors import EncodeFailed, MediaError, ReadFailed, Refused, WriteFailed
from models import lifecycle
from models.attempts import Stale
from models.fields import now
from storage.base import StorageError
from tasks import disk, store
from tasks.job import Job
from tasks.services import OUTAGES
from tasks.watch import SoftLimit

RETRIES = 3
PASSING = (StorageError, ReadFailed, WriteFailed, OSError)
DISK_FULL = "The disk is nearly full."


class VideoFailed(Exception):
    """Stops the pipeline. The video has its message already."""


@contextmanager
def failure_policy(job: Job) -> Iterator[None]:
    """Around every step."""
    try:
        yield
    except OUTAGES:
        raise
    except (Refused, SoftLimit) as error:
        log_error(job, error)
        wait_if_storage_is_away(job, error)
        fail(job, str(error))
    except disk.DiskFull:
        wait(job, DISK_FULL)
    except (*PASSING, EncodeFailed) as error:
        log_error(job, error)
        if disk.spare_bytes(job.settings) < 0:
            wait(job, DISK_FULL)
        if job.attempt.retries:  # A retry rides out a short outage, and keeps a downloaded original.
            wait_if_storage_is_away(job, error)
        retry(job, _describe(error))
    except Exception as error:
        log_error(job, error)
        wait_if_storage_is_away(job, error)
        raise


@contextmanager
def optional(job: Job, part: str) -> Iterator[None]:
    """Around the making of a part that a video can do without."""
    try:
        yield
    except (*OUTAGES, *PASSING):
        raise
    except Exception as error:
        wait_if_storage_is_away(job, error)
        skip(job, part, error)


def retry(job: Job, cause: str) -> NoReturn:
    """Run the step again later, keeping the lock. The count is in the database, where no wipe resets it."""
    used, delay = job.attempt.retries, job.settings.retry_delay
    if used >= RETRIES:
        fail(job, f"{cause} Gave up after {RETRIES} retries.")
    job.attempt.record(retries=used + 1, retry_at=now() + timedelta(seconds=delay), error=cause)
    job.log(logging.WARNING, f"Retry {used + 1} of {RETRIES} in {delay:g} s.")
    raise RetryTask(delay=delay)


def skip(job: Job, part: str, error: Exception) -> None:
    log_error(job, error)
    warning = f"{part} could not be made and was skipped. {_describe(error)}"
    lifecycle.warn(job.attempt, warning)
    job.log(logging.WARNING, warning)


def fail(job: Job, message: str) -> NoReturn:
    lifecycle.fail(job.attempt, message)
    raise VideoFailed(message)


def wait_if_storage_is_away(job: Job, error: BaseException) -> None:
    """Whatever the error: FFmpeg and Pillow have their own words for a file that went with its volume."""
    store.monitor.suspect(error)
    if fault := store.monitor.poll():
        wait(job, fault)


def wait(job: Job, reason: str) -> NoReturn:
    """The video keeps its segments, and the queue holds for as long as the reason does."""
    job.log(logging.WARNING, f"{reason} Back to the head of the queue.")
    lifecycle.suspend(job.attempt)
    raise Stale


def log_error(job: Job, error: BaseException) -> None:
    if isinstance(error, MediaError):
        job.log(logging.ERROR, f"{error}\n{error.log}")
    elif isinstance(error, (*PASSING, SoftLimit)):
        job.log(logging.ERROR, str(error))
    else:
        job.log(logging.ERROR, "".join(traceback.format_exception(error)))


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"A working file could not be used: {error.strerror}."
    return str(error) if isinstance(error, MediaError | StorageError) else repr(error)
