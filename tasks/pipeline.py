"""The Huey pipeline that takes one video from `queued` to `completed`, and hands the lock on.

A step returns to go on, and raises RetryTask to run again. Any other exception leads to its error handler.
"""

# mypy: allow-untyped-decorators
import logging
import time
from collections.abc import Callable
from contextlib import closing, suppress
from functools import reduce, wraps

from huey.api import Task
from huey.exceptions import CancelExecution, RetryTask

from models.database import db
from models.fields import now
from models.queue import lifecycle
from models.queue.attempts import Attempt, Stale
from models.videos import IN_PROGRESS
from runtime.services import OUTAGES, huey
from tasks import queue
from tasks.failures import failure_policy, optional
from tasks.steps import encoding, indexing, publishing
from tasks.steps.context import StepContext
from tasks.steps.watchdog import watchdog

log = logging.getLogger(__name__)


def step(work: Callable[[StepContext], None]) -> Callable[[str, str], None]:
    """Work runs only under its video's lock, and moves the video to the next stage when it returns."""

    @wraps(work)
    def run(attempt_id: str, stage: str) -> None:
        try:
            with db.connection_context():
                attempt = Attempt.get(id=attempt_id, stage=stage)
                queue.renew_lock(attempt)
                attempt.record(retry_at=None)
                context = StepContext(attempt, work.__name__)
                with closing(context), failure_policy(context), watchdog(attempt, check=queue.renew_lock):
                    work(context)
                lifecycle.advance(attempt)
        except Stale:
            raise CancelExecution("The attempt is over.") from None  # Straight to the handler's hand-off.
        except OUTAGES as error:
            log.warning("[%s] Interrupted by an outage: %s", work.__name__, error)
            time.sleep(1)  # A database that reads but cannot write would have the step back at once.
            raise RetryTask from None

    return run


@huey.task()
@step
def prepare_video(context: StepContext) -> None:
    if not encoding.fetch_original(context):
        raise RetryTask
    encoding.open_draft(context)


@huey.task()
@step
def transcode(context: StepContext) -> None:
    if not encoding.encode_for_a_while(context):
        raise RetryTask


@huey.task()
@step
def generate_storyboard(context: StepContext) -> None:
    with optional(context, "The storyboard"):
        publishing.draw_storyboard(context)
    with optional(context, "The poster"):
        publishing.draw_poster(context)


@huey.task()
@step
def create_manifest(context: StepContext) -> None:
    publishing.write_playlists(context)
    with optional(context, "The index for downloads"):
        indexing.write_indexes(context)
    with optional(context, "The embedded subtitles"):
        publishing.read_embedded_captions(context)


@huey.task()
@step
def upload_to_storage(context: StepContext) -> None:
    publishing.store_staged_files(context)


@huey.task()
@step
def finalize(context: StepContext) -> None:
    publishing.publish(context)


@huey.task()
def hand_off(attempt_id: str) -> None:
    with db.connection_context():
        if attempt := Attempt.get_or_none(Attempt.id == attempt_id):
            queue.release(attempt)
        start_next()


@huey.task()
def on_pipeline_failed(attempt_id: str, step_name: str, error: object) -> None:
    """A video that has completed, was stopped or has its message already is left as it is."""
    with db.connection_context():
        if attempt := Attempt.get_or_none(Attempt.id == attempt_id, Attempt.is_open):
            log.info("[%s] video_id: %s Stopped by %s", step_name, attempt.video_id, error)
            queue.fail(attempt, f"Pipeline stopped during '{attempt.stage}' ({step_name}): {error}")
    hand_off.call_local(attempt_id)


def start_next() -> None:
    if attempt := queue.admit_next():
        dispatch(attempt)


def dispatch(attempt: Attempt) -> None:
    """Enqueue the pipeline from the attempt's stage on. Doing so twice is harmless."""
    steps = [prepare_video, transcode, generate_storyboard, create_manifest, upload_to_storage, finalize]
    tasks = [each.s(attempt.id, stage=stage) for each, stage in zip(steps, IN_PROGRESS, strict=True)]
    tasks = [*tasks[IN_PROGRESS.index(attempt.stage) :], hand_off.s(attempt.id)]
    for task in tasks:
        task.error(on_pipeline_failed, attempt.id, task.name)  # Huey attaches a handler to one task alone.
    huey.enqueue(reduce(lambda pipeline, task: pipeline.then(task), tasks))


@huey.pre_execute()
def drop_unless_due(task: Task) -> None:
    """A step may come late or twice. Cancelled here, it reaches neither the next one nor its handler."""
    if stage := task.kwargs.get("stage"):
        with suppress(*OUTAGES), db.connection_context():  # Huey would run a task whose hook failed.
            attempt = Attempt.get_or_none(id=task.args[0], stage=stage, is_open=True)
            if attempt and (attempt.retry_at is None or attempt.retry_at <= now()):
                return
        raise CancelExecution
