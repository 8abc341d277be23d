"""The Huey pipeline that takes one video from `queued` to `completed`, and hands the lock on."""

from contextlib import suppress
from typing import Any

from models.database import db
from models.queue import lifecycle
from models.queue.attempts import Attempt, Stale
from models.videos import Status
from runtime.services import huey
from tasks import queue
from tasks.steps import encoding, publishing
from tasks.steps.context import StepContext
from tasks.steps.running import Flow, Work, run_step


def prepare_video(context: StepContext) -> Flow:
    if not encoding.fetch_original(context):
        return Flow.AGAIN
    encoding.open_draft(context)
    return Flow.NEXT


def transcode(context: StepContext) -> Flow:
    return Flow.NEXT if encoding.encode_next_span(context) else Flow.AGAIN


def generate_storyboard(context: StepContext) -> Flow:
    publishing.make_pictures(context)
    return Flow.NEXT


def create_manifest(context: StepContext) -> Flow:
    publishing.write_playlists(context)
    publishing.read_embedded_captions(context)
    return Flow.NEXT


def upload_to_storage(context: StepContext) -> Flow:
    publishing.store_outbox(context)
    return Flow.NEXT


def finalize(context: StepContext) -> Flow:
    publishing.publish(context)
    return Flow.END


@huey.task()  # type: ignore[untyped-decorator]
def hand_off(attempt_id: str) -> None:
    with db.connection_context():
        if attempt := Attempt.get_or_none(Attempt.id == attempt_id):
            queue.release(attempt)
        start_next()


@huey.task()  # type: ignore[untyped-decorator]
def on_pipeline_failed(attempt_id: str, step: str, error: object) -> None:
    """Attached to every step. A video that has completed, or has its message already, is left as it is."""
    with db.connection_context():
        if attempt := Attempt.get_or_none(Attempt.id == attempt_id, Attempt.is_open):
            message = f"Pipeline stopped during '{attempt.stage}' ({step}): {error}"
            with suppress(Stale):
                lifecycle.fail(attempt, message)
            queue.log_failure(attempt.video_id, attempt.error or message)
        hand_off.call_local(attempt_id)


def start_next() -> None:
    if attempt := queue.admit_next():
        dispatch(attempt)


def dispatch(attempt: Attempt) -> None:
    """Enqueue the pipeline from the attempt's stage on. Doing so twice is harmless."""
    huey.enqueue(_pipeline(attempt.id, Status(attempt.stage)))


def _pipeline(attempt_id: str, stage: Status | None) -> Any:
    first = (STEPS[stage] if stage else hand_off).s(attempt_id)
    first.error(on_pipeline_failed, attempt_id, first.name)  # Huey attaches a handler to one step alone.
    return first.then(_pipeline(attempt_id, lifecycle.next_stage(stage))) if stage else first


def _as_task(stage: Status, work: Work) -> Any:
    def step(attempt_id: str, task: Any) -> None:
        match run_step(attempt_id, stage, work):
            case Flow.AGAIN:
                task.on_complete = _pipeline(attempt_id, stage)
            case Flow.END:
                task.on_complete = _pipeline(attempt_id, None)
            case Flow.DROP:
                task.on_complete = None

    return huey.task(name=work.__name__, context=True)(step)


STEPS = {
    stage: _as_task(stage, work)
    for stage, work in [
        (Status.PREPARING, prepare_video),
        (Status.TRANSCODING, transcode),
        (Status.GENERATING_STORYBOARD, generate_storyboard),
        (Status.CREATING_MANIFEST, create_manifest),
        (Status.UPLOADING_TO_STORAGE, upload_to_storage),
        (Status.FINALIZING, finalize),
    ]
}
