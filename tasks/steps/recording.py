"""Storing what an encode yields, and recording it in the draft."""

import msgspec

from media.encode import Batch
from media.ffmpeg import machine
from media.package import fmp4
from media.package.segments import INIT, FinishedSegment, Header
from media.plan import Plan
from media.plan.checkpoint import Checkpoint
from media.plan.preview import preview_renditions
from models.fields import now
from runtime import disk
from tasks.steps.context import StepContext
from tasks.steps.indexing import keep_heads


def store_headers(context: StepContext, batch: Batch, configurations: dict[str, bytes]) -> None:
    """A player asks for an init segment before it says where it wants to be, so those come first."""
    plan = context.plan
    found = {track.name: fmp4.AAC_CONFIGURATIONS[track.sample_rate] for track in plan.audio}
    found |= {each.rendition: each.configuration for each in batch if isinstance(each, Header)}
    files = {}
    for rendition in plan.only(found.keys() - configurations).renditions:
        file = context.scratch / f"{rendition.name}-{INIT}"
        files[f"{context.draft.prefix}{rendition.name}/{INIT}"] = file
        file.write_bytes(fmp4.init_segment(plan, rendition, found[rendition.name]))
        configurations[rendition.name] = found[rendition.name]
    if files:
        context.storage.put(files)
        with context.attempt.fence():
            context.draft.set_configurations(configurations)
            offer_preview(context, plan)


def store_segments(context: StepContext, batch: Batch, checkpoint: Checkpoint, helped_seconds: float) -> None:
    """Storage first: the database never speaks of a segment that is not there."""
    if not (finished := [each for each in batch if isinstance(each, FinishedSegment)]):
        return
    keep_heads(context, finished)
    context.storage.put({context.draft.prefix + each.segment.name: each.file for each in finished})
    with context.attempt.fence():
        context.draft.add_segments([msgspec.structs.asdict(each.segment) for each in finished])
        record_progress(context, checkpoint, helped_seconds)
    if disk.spare_bytes(context.settings) < 0:
        raise disk.DiskFull


def record_progress(context: StepContext, checkpoint: Checkpoint, helped_seconds: float = 0) -> None:
    context.attempt.record(
        progress=checkpoint.progress,
        progressed_at=now(),
        timings=context.timings(),
        helped_seconds=helped_seconds,
        retries=0,
        error=None,
    )


def offer_preview(context: StepContext, plan: Plan) -> None:
    """Once all of it has its init segments."""
    names = preview_renditions(plan, machine.cores())
    context.attempt.record(preview=names if context.draft.configurations.keys() >= set(names) else [])
