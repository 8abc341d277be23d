"""From an original to stored segments."""

import logging
import shutil
import time
from contextlib import closing

import msgspec

from media.encode import encode, find_faulty
from media.errors import EncodeFailed, FfmpegKilled, PlanMismatch, ReadFailed, UnusableMedia
from media.plan import Plan
from media.plan.checkpoint import Checkpoint
from media.planning import fingerprint, make_plan
from media.planning.revising import keeps_segments, revise
from models.sources import Source
from models.streams import Stream, discard_draft
from models.videos import Video
from runtime import disk
from runtime.viewers import WantListener
from storage.base import OutOfTime
from tasks.encoders.remote import RemoteEncoders
from tasks.steps.context import StepContext
from tasks.steps.recording import offer_preview, record_progress, store_headers, store_segments


def fetch_original(context: StepContext) -> bool:
    """Say whether all of it is here. A long download takes several tasks, as a long encode does."""
    if not context.scratch.exists():
        disk.clear_work_dir(context.settings)
        _require_room_for_original(context)
        context.scratch.mkdir(parents=True)
    try:
        context.original(deadline=time.monotonic() + context.settings.span_budget)
    except OutOfTime:
        return False
    return True


def open_draft(context: StepContext) -> None:
    """Plan the encode. Go on with the last attempt's segments if it left any that fit the plan."""
    attempt = context.attempt
    plan = make_plan(context.original(), context.settings.rungs)
    mark = fingerprint(plan)
    with attempt.fence():
        left = Stream.draft_of(attempt.video_id)
        if left is None or left.fingerprint != mark:
            _start_draft(context, plan, mark, list(plan.warnings))
        checkpoint = Checkpoint(context.plan, context.draft.stored())
        attempt.record(work=context.plan.work, resumed_from=checkpoint.progress)
        record_progress(context, checkpoint)
        offer_preview(context, context.plan)
    if attempt.progress:
        context.log(logging.INFO, f"Resuming from {attempt.progress:.0%}.")


def encode_for_a_while(context: StepContext) -> bool:
    """Say whether the plan is done."""
    retries = context.attempt.retries
    try:
        return _encode(context)
    except PlanMismatch as mismatch:
        _revise_plan(context, mismatch)
        return False
    except ReadFailed:
        # Segments from before the bad bytes are no progress past them, and would put the end off for hours.
        context.attempt.record(retries=retries)
        raise


def _encode(context: StepContext) -> bool:
    checkpoint = Checkpoint(context.plan, context.draft.stored())
    configurations = context.draft.configurations
    shutil.rmtree(scratch := context.folder("span"))
    helpers = RemoteEncoders(context.plan, context.source.key, configurations, context.log)
    helped_earlier, budget = context.attempt.helped_seconds, context.settings.span_budget
    viewers = WantListener(context.draft.id)
    batches = encode(checkpoint, context.original(), scratch, budget, viewers.wanted, helpers)
    try:
        with closing(viewers), closing(batches):
            for batch in batches:
                store_headers(context, batch, configurations)
                store_segments(context, batch, checkpoint, helped_earlier + helpers.helped_seconds)
    except PlanMismatch:
        raise
    except EncodeFailed as error:
        _drop_faulty_renditions(context, checkpoint, error)
        return False
    return checkpoint.is_done


def _start_draft(context: StepContext, plan: Plan, mark: str, warnings: list[str]) -> None:
    discard_draft(context.attempt.video_id)
    source, encoded = context.source, msgspec.json.encode(plan).decode()
    Stream.create(video_id=source.video_id, source_id=source.id, fingerprint=mark, plan=encoded)
    _record_plan(context, plan, warnings)


def _record_plan(context: StepContext, plan: Plan, warnings: list[str]) -> None:
    context.attempt.update_video(warnings=warnings, work=plan.work)
    update = Source.update(duration=plan.duration, info=plan.source_info)
    update.where(Source.id == context.source.id).execute()


def _revise_plan(context: StepContext, mismatch: PlanMismatch) -> None:
    """The draft keeps the first plan's fingerprint, which is what a later attempt will look for."""
    context.log(logging.INFO, f"{mismatch} Revising the plan.")
    old, attempt = context.plan, context.attempt
    new = revise(old, context.original(), context.settings.rungs, mismatch)
    with attempt.fence():
        others = [each for each in Video.get_by_id(attempt.video_id).warnings if each not in old.warnings]
        if keeps_segments(old, new):
            context.draft.revise(msgspec.json.encode(new).decode())
            _record_plan(context, new, [*new.warnings, *others])
        else:  # A stream's files never change, so other segments need another stream.
            _start_draft(context, new, context.draft.fingerprint, [*new.warnings, *others])
            attempt.record(work=new.work, resumed_from=0, progress=0, preview=[])


def _require_room_for_original(context: StepContext) -> None:
    size = context.source.size
    if disk.shortage(context.settings, size):
        raise disk.DiskFull
    if lacking := disk.bytes_lacking(context.settings, size):
        raise UnusableMedia(
            f"The original does not fit on the worker's disk, which needs {disk.megabytes(lacking)} more."
        )


def _drop_faulty_renditions(context: StepContext, checkpoint: Checkpoint, error: EncodeFailed) -> None:
    faulty = find_faulty(checkpoint, context.original(), context.folder("trial"))
    if not faulty:
        raise error  # Each works alone, so the cause may pass: memory, say.
    if not context.attempt.retries and any(isinstance(cause, FfmpegKilled) for cause in faulty.values()):
        raise error  # A kill tells against a rendition only if it comes again after a wait.
    context.log_error(error)
    plan = context.plan.without(faulty)
    if not any(rendition.kind == "video" for rendition in plan.renditions):
        raise UnusableMedia(f"No rendition could be encoded. {error}")
    with context.attempt.fence():
        context.draft.revise(msgspec.json.encode(plan).decode(), dropped=list(faulty))
        offer_preview(context, plan)
        for name, cause in faulty.items():
            context.skip(f"The {name} rendition", cause)
