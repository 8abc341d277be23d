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

from media.errors import EncodeFailed, MediaError, ReadFailed, UnusableMedia, WriteFailed
from models.fields import now
from models.queue import lifecycle
from models.queue.attempts import Stale
from runtime import disk, store
from runtime.services import OUTAGES
from storage.base import StorageError
from tasks.steps.context import StepContext
from tasks.worker.watchdog import SoftLimit

RETRIES = 3
PASSING = (StorageError, ReadFailed, WriteFailed, OSError)
DISK_FULL = "The disk is nearly full."


class VideoFailed(Exception):
    """Stops the pipeline. The video has its message already."""


@contextmanager
def failure_policy(context: StepContext) -> Iterator[None]:
    """Around every step."""
    try:
        yield
    except OUTAGES:
        raise
    except (UnusableMedia, SoftLimit) as error:
        log_error(context, error)
        wait_if_storage_is_away(context, error)
        fail(context, str(error))
    except disk.DiskFull:
        wait(context, DISK_FULL)
    except (*PASSING, EncodeFailed) as error:
        log_error(context, error)
        if disk.spare_bytes(context.settings) < 0:
            wait(context, DISK_FULL)
        if context.attempt.retries:  # A retry rides out a short outage, and keeps a downloaded original.
            wait_if_storage_is_away(context, error)
        retry(context, _describe(error))
    except Exception as error:
        log_error(context, error)
        wait_if_storage_is_away(context, error)
        raise


@contextmanager
def optional(context: StepContext, part: str) -> Iterator[None]:
    """Around the making of a part that a video can do without."""
    try:
        yield
    except (*OUTAGES, *PASSING):
        raise
    except Exception as error:
        wait_if_storage_is_away(context, error)
        skip(context, part, error)


def retry(context: StepContext, cause: str) -> NoReturn:
    """Run the step again later, keeping the lock. The count is in the database, where no wipe resets it."""
    used, delay = context.attempt.retries, context.settings.retry_delay
    if used >= RETRIES:
        fail(context, f"{cause} Gave up after {RETRIES} retries.")
    context.attempt.record(retries=used + 1, retry_at=now() + timedelta(seconds=delay), error=cause)
    context.log(logging.WARNING, f"Retry {used + 1} of {RETRIES} in {delay:g} s.")
    raise RetryTask(delay=delay)


def skip(context: StepContext, part: str, error: Exception) -> None:
    log_error(context, error)
    warning = f"{part} could not be made and was skipped. {_describe(error)}"
    lifecycle.warn(context.attempt, warning)
    context.log(logging.WARNING, warning)


def fail(context: StepContext, message: str) -> NoReturn:
    lifecycle.fail(context.attempt, message)
    raise VideoFailed(message)


def wait_if_storage_is_away(context: StepContext, error: BaseException) -> None:
    """Whatever the error: FFmpeg and Pillow have their own words for a file that went with its volume."""
    store.monitor.suspect(error)
    if fault := store.monitor.poll():
        wait(context, fault)


def wait(context: StepContext, reason: str) -> NoReturn:
    """The video keeps its segments, and the queue holds for as long as the reason does."""
    context.log(logging.WARNING, f"{reason} Back to the head of the queue.")
    lifecycle.suspend(context.attempt)
    raise Stale


def log_error(context: StepContext, error: BaseException) -> None:
    if isinstance(error, MediaError):
        context.log(logging.ERROR, f"{error}\n{error.log}")
    elif isinstance(error, (*PASSING, SoftLimit)):
        context.log(logging.ERROR, str(error))
    else:
        context.log(logging.ERROR, "".join(traceback.format_exception(error)))


def _describe(error: Exception) -> str:
    if isinstance(error, OSError) and error.strerror:
        return f"A working file could not be used: {error.strerror}."
    return str(error) if isinstance(error, MediaError | StorageError) else repr(error)
