"""Writing a new stream's sample indexes, from the heads of its segments, which are kept as they pass."""

from collections.abc import Iterable
from pathlib import Path

from media.package import fmp4
from media.package.sample_index import SAMPLE_INDEX, write_index
from media.package.segments import INIT, FinishedSegment
from tasks.steps.context import StepContext
from tasks.steps.publishing import STAGING, update_draft


def keep_heads(context: StepContext, finished: Iterable[FinishedSegment]) -> None:
    """Reading them back from a bucket would take a request for each."""
    renditions = {each.name: each for each in context.plan.renditions}
    for each in finished:
        name, number = each.segment.rendition, each.segment.number
        with each.file.open("rb", buffering=0) as file:
            head = file.read(fmp4.head_size(context.plan, renditions[name], number))
        (_heads_folder(context, name) / str(number)).write_bytes(head)


def write_indexes(context: StepContext) -> None:
    """An attempt that resumed lacks some heads. The queue does not wait for those: a download will."""
    plan = context.plan
    heads = {each: _heads_folder(context, each.name) for each in plan.renditions}
    if any(len([*folder.iterdir()]) < plan.segment_count for folder in heads.values()):
        return
    for rendition, folder in heads.items():
        own = ((folder / str(number)).read_bytes() for number in range(plan.segment_count))
        init = context.fetch(f"{rendition.name}/{INIT}").read_bytes()
        with (whole := context.scratch / SAMPLE_INDEX).open("wb") as file:
            write_index(file, plan, rendition, init, own)
        whole.replace(context.folder(f"{STAGING}/{rendition.name}") / SAMPLE_INDEX)
    update_draft(context, is_indexed=True)


def _heads_folder(context: StepContext, rendition: str) -> Path:
    return context.folder(f"heads/{context.draft.id}/{rendition}")
