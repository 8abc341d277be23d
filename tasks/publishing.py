"""From stored segments to a stream that viewers get."""

from itertools import groupby

import msgspec

from media.playlists import finished_playlists
from media.poster import make_poster
from media.storyboard import make_storyboard
from media.subtitles import extract_captions
from media.variants import Variant, measure
from models import lifecycle
from models.edits import offer_caption
from models.streams import Stream
from tasks.failures import optional
from tasks.job import Job

OUTBOX = "outbox"  # A scratch folder laid out like the stream, for upload_to_storage.


def make_pictures(job: Job) -> None:
    with optional(job, "The storyboard"):
        make_storyboard(job.plan, job.fetch, job.folder(OUTBOX))
        _update_draft(job, has_storyboard=True)
    with optional(job, "The poster"):
        make_poster(job.plan, job.fetch, job.folder(OUTBOX))
        _update_draft(job, has_poster=True)


def write_playlists(job: Job) -> None:
    """The master is not among them: the web app renders it from the variants and the day's captions."""
    segments = job.segments()
    for rendition, group in groupby(segments, key=lambda segment: segment.rendition):
        for name, playlist in finished_playlists(job.plan, list(group)).items():
            (job.folder(f"{OUTBOX}/{rendition}") / name).write_text(playlist)
    _update_draft(job, variants=msgspec.json.encode(measure(job.plan, segments)).decode())


def add_embedded_captions(job: Job) -> None:
    with optional(job, "The embedded subtitles"):
        captions, warnings = extract_captions(job.plan, job.source(), job.folder("captions"))
        for warning in warnings:
            lifecycle.warn(job.attempt, warning)
        for caption in captions:
            with job.attempt.fence():
                offer_caption(job.attempt.video_id, caption.language, caption.label, caption.vtt)


def store_outbox(job: Job) -> None:
    outbox = job.folder(OUTBOX)
    files = (path for path in outbox.rglob("*") if path.is_file())
    job.storage.put({job.draft.prefix + path.relative_to(outbox).as_posix(): path for path in files})


def publish(job: Job) -> None:
    draft, plan = job.draft, job.plan
    lifecycle.complete(
        job.attempt,
        draft,
        stream_size=sum(variant.size for variant in msgspec.json.decode(draft.variants, type=list[Variant])),
        duration=plan.duration,
        width=plan.width,
        height=plan.height,
        poster=f"{draft.id}/poster.jpg" if draft.has_poster else None,
        storyboard=f"{draft.id}/storyboard.vtt" if draft.has_storyboard else None,
    )


def _update_draft(job: Job, **columns: object) -> None:
    with job.attempt.fence():
        Stream.update(**columns).where(Stream.id == job.draft.id).execute()
