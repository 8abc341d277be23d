"""From an original to stored segments."""

import logging
import shutil
import time
from contextlib import closing
from functools import partial

import msgspec

from media.encode import encode_span, find_faulty
from media.errors import EncodeFailed, ReadFailed, Refused, WrongPlan
from media.plan import Plan
from media.planning import fingerprint, make_plan
from media.preview import preview_renditions
from media.progress import is_done, progress
from media.revising import keeps_segments, revise
from media.segments import Closed
from models.fields import now
from models.streams import Stream, discard_draft
from models.videos import Video
from storage.base import OutOfTime
from tasks import audience, disk
from tasks.failures import log_error, skip
from tasks.job import Job


def fetch_original(job: Job) -> bool:
    """Say whether all of it is here. A long download takes several tasks, as a long encode does."""
    if not job.scratch.exists():
        disk.clear_work_dir(job.settings)
        _require_room_for_original(job)
        job.scratch.mkdir(parents=True)
    try:
        job.source(deadline=time.monotonic() + job.settings.span_budget)
    except OutOfTime:
        return False
    return True


def open_draft(job: Job) -> None:
    """Plan the encode. Go on with the last attempt's segments if it left any that fit the plan."""
    attempt = job.attempt
    plan = make_plan(job.source(), job.settings.rungs)
    mark = fingerprint(plan)
    with attempt.fence():
        left = Stream.draft_of(attempt.video_id)
        if left is None or left.fingerprint != mark:
            _start_draft(job, plan, mark, list(plan.warnings))
        stored = job.draft.checkpoint()
        attempt.record(work=job.plan.work, resumed_from=progress(job.plan, stored))
        _record_progress(job, stored)
    if stored:
        job.log(logging.INFO, f"Resuming from {attempt.progress:.0%}.")


def encode_next_span(job: Job) -> bool:
    """Say whether the plan is done."""
    retries = job.attempt.retries
    try:
        return _encode_span(job)
    except WrongPlan as finding:
        _revise_plan(job, finding)
        return False
    except ReadFailed:
        # Segments from before the bad bytes are no progress past them, and would put the end off for hours.
        job.attempt.record(retries=retries)
        raise


def _encode_span(job: Job) -> bool:
    stored = job.draft.checkpoint()
    shutil.rmtree(job.folder("span"))
    is_watched = partial(audience.has_viewer, job.attempt.video_id)
    budget = job.settings.span_budget
    span = encode_span(job.plan, job.source(), dict(stored), job.folder("span"), budget, is_watched)
    try:
        with closing(span):
            for batch in span:
                _commit(job, batch, stored)
    except WrongPlan:
        raise
    except EncodeFailed as error:
        _drop_faulty_renditions(job, stored, error)
        return False
    return is_done(job.plan, stored)


def _start_draft(job: Job, plan: Plan, mark: str, warnings: list[str]) -> None:
    discard_draft(job.attempt.video_id)
    Stream.create(video_id=job.attempt.video_id, fingerprint=mark, plan=msgspec.json.encode(plan).decode())
    job.attempt.update_video(warnings=warnings, work=plan.work)


def _revise_plan(job: Job, finding: WrongPlan) -> None:
    """The draft keeps the first plan's fingerprint, which is what a later attempt will look for."""
    job.log(logging.INFO, f"{finding} Revising the plan.")
    old, attempt = job.plan, job.attempt
    new = revise(old, job.source(), job.settings.rungs, finding)
    with attempt.fence():
        others = [each for each in Video.get_by_id(attempt.video_id).warnings if each not in old.warnings]
        if keeps_segments(old, new):
            job.draft.revise(msgspec.json.encode(new).decode())
            attempt.update_video(warnings=[*new.warnings, *others])
        else:  # A stream's files never change, so other segments need another stream.
            _start_draft(job, new, job.draft.fingerprint, [*new.warnings, *others])
            attempt.record(work=new.work, resumed_from=0, progress=0, preview=[])


def _require_room_for_original(job: Job) -> None:
    with job.attempt.fence():
        size = Video.get_by_id(job.attempt.video_id).size
    if disk.shortage(job.settings, size):
        raise disk.DiskFull
    if lacking := disk.bytes_lacking(job.settings, size):
        raise Refused(
            f"The original does not fit on the worker's disk, which needs {disk.megabytes(lacking)} more."
        )


def _commit(job: Job, batch: list[Closed], stored: dict[str, int]) -> None:
    """Storage first: the database never speaks of a segment that is not there."""
    job.storage.put(
        {job.draft.prefix + name: path for closed in batch for name, path in closed.files.items()}
    )
    stored.update((closed.segment.rendition, closed.segment.number + 1) for closed in batch)
    with job.attempt.fence():
        job.draft.add_segments([msgspec.structs.asdict(closed.segment) for closed in batch])
        _record_progress(job, stored)
    if disk.spare_bytes(job.settings) < 0:
        raise disk.DiskFull


def _record_progress(job: Job, stored: dict[str, int]) -> None:
    job.attempt.record(
        progress=progress(job.plan, stored),
        progressed_at=now(),
        preview=list(preview_renditions(job.plan, stored)),
        timings=job.timings(),
        retries=0,
        error=None,
    )


def _drop_faulty_renditions(job: Job, stored: dict[str, int], error: EncodeFailed) -> None:
    faulty = find_faulty(job.plan, job.source(), stored, job.folder("trial"))
    if not faulty:
        raise error  # Each works alone, so the cause may pass: memory, say.
    log_error(job, error)
    plan = job.plan.without(faulty)
    if not any(rendition.kind == "video" for rendition in plan.renditions):
        raise Refused(f"No rendition could be encoded. {error}")
    with job.attempt.fence():
        job.draft.revise(msgspec.json.encode(plan).decode(), dropped=list(faulty))
        job.attempt.record(preview=list(preview_renditions(plan, stored)))
        for name, cause in faulty.items():
            skip(job, f"The {name} rendition", cause)
