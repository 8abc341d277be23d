"""From an original to stored segments."""

import logging
import shutil
import time
from contextlib import closing
from functools import partial

import msgspec

from media.encode.spans import encode_span, find_faulty
from media.errors import EncodeFailed, FfmpegKilled, PlanMismatch, ReadFailed, UnusableMedia
from media.package.segments import FinishedSegment
from media.plan import Plan
from media.plan.preview import preview_renditions
from media.plan.progress import is_done, progress
from media.planning import fingerprint, make_plan
from media.planning.revising import keeps_segments, revise
from models.fields import now
from models.sources import Source
from models.streams import Stream, discard_draft
from models.videos import Video
from runtime import disk, viewers
from storage.base import OutOfTime
from tasks.steps.context import StepContext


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
        stored = context.draft.checkpoint()
        attempt.record(work=context.plan.work, resumed_from=progress(context.plan, stored))
        _record_progress(context, stored)
    if stored:
        context.log(logging.INFO, f"Resuming from {attempt.progress:.0%}.")


def encode_next_span(context: StepContext) -> bool:
    """Say whether the plan is done."""
    retries = context.attempt.retries
    try:
        return _encode_span(context)
    except PlanMismatch as mismatch:
        _revise_plan(context, mismatch)
        return False
    except ReadFailed:
        # Segments from before the bad bytes are no progress past them, and would put the end off for hours.
        context.attempt.record(retries=retries)
        raise


def _encode_span(context: StepContext) -> bool:
    stored = context.draft.checkpoint()
    shutil.rmtree(context.folder("span"))
    is_watched = partial(viewers.has_viewer, context.attempt.video_id)
    budget = context.settings.span_budget
    span = encode_span(
        context.plan, context.original(), dict(stored), context.folder("span"), budget, is_watched
    )
    try:
        with closing(span):
            for batch in span:
                _commit(context, batch, stored)
    except PlanMismatch:
        raise
    except EncodeFailed as error:
        _drop_faulty_renditions(context, stored, error)
        return False
    return is_done(context.plan, stored)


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


def _commit(context: StepContext, batch: list[FinishedSegment], stored: dict[str, int]) -> None:
    """Storage first: the database never speaks of a segment that is not there."""
    context.storage.put(
        {context.draft.prefix + name: path for finished in batch for name, path in finished.files.items()}
    )
    stored.update((finished.segment.rendition, finished.segment.number + 1) for finished in batch)
    with context.attempt.fence():
        context.draft.add_segments([msgspec.structs.asdict(finished.segment) for finished in batch])
        _record_progress(context, stored)
    if disk.spare_bytes(context.settings) < 0:
        raise disk.DiskFull


def _record_progress(context: StepContext, stored: dict[str, int]) -> None:
    context.attempt.record(
        progress=progress(context.plan, stored),
        progressed_at=now(),
        preview=list(preview_renditions(context.plan, stored)),
        timings=context.timings(),
        retries=0,
        error=None,
    )


def _drop_faulty_renditions(context: StepContext, stored: dict[str, int], error: EncodeFailed) -> None:
    faulty = find_faulty(context.plan, context.original(), stored, context.folder("trial"))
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
        context.attempt.record(preview=list(preview_renditions(plan, stored)))
        for name, cause in faulty.items():
            context.skip(f"The {name} rendition", cause)
