"""From stored segments to a stream that viewers get."""

import msgspec

from media.captions.embedded import EmbeddedCaption, extract_captions
from media.package.playlists import finished_playlists
from media.package.variants import Variant, measure
from media.thumbnails.poster import make_poster
from media.thumbnails.storyboard import make_storyboard
from models.library.edits import offer_caption
from models.queue import lifecycle
from models.streams import Stream
from tasks.steps.context import StepContext

STAGING = "staging"  # A scratch folder laid out like the stream, for upload_to_storage.
CAPTIONS = "captions.json"


def draw_storyboard(context: StepContext) -> None:
    make_storyboard(context.plan, context.fetch, context.folder(STAGING))
    update_draft(context, has_storyboard=True)


def draw_poster(context: StepContext) -> None:
    make_poster(context.plan, context.fetch, context.folder(STAGING))
    update_draft(context, has_poster=True)


def write_playlists(context: StepContext) -> None:
    """The master is not among them: the web app renders it from the variants and the day's captions."""
    segments = context.segments()
    for rendition in context.plan.renditions:
        own = [segment for segment in segments if segment.rendition == rendition.name]
        for name, playlist in finished_playlists(context.plan, rendition, own).items():
            (context.folder(f"{STAGING}/{rendition.name}") / name).write_text(playlist)
    update_draft(context, variants=msgspec.json.encode(measure(context.plan, segments)).decode())


def read_embedded_captions(context: StepContext) -> None:
    """They wait in `scratch`, since they do not belong with the stream that viewers get now."""
    captions, warnings = extract_captions(context.plan, context.original(), context.folder("captions"))
    for warning in warnings:
        lifecycle.warn(context.attempt, warning)
    (context.scratch / CAPTIONS).write_bytes(msgspec.json.encode(captions))


def store_staged_files(context: StepContext) -> None:
    staged = context.folder(STAGING)
    files = (path for path in staged.rglob("*") if path.is_file())
    context.storage.put({context.draft.prefix + path.relative_to(staged).as_posix(): path for path in files})


def publish(context: StepContext) -> None:
    file = context.scratch / CAPTIONS
    captions = msgspec.json.decode(file.read_bytes(), type=list[EmbeddedCaption]) if file.exists() else []
    with context.attempt.fence():
        _complete(context)
        for caption in captions:
            offer_caption(context.source, caption.language, caption.label, caption.vtt)


def _complete(context: StepContext) -> None:
    draft, plan = context.draft, context.plan
    lifecycle.complete(
        context.attempt,
        draft,
        stream_size=sum(variant.size for variant in msgspec.json.decode(draft.variants, type=list[Variant])),
        duration=plan.duration,
        width=plan.width,
        height=plan.height,
        poster=f"{draft.id}/poster.jpg" if draft.has_poster else None,
        storyboard=f"{draft.id}/storyboard.vtt" if draft.has_storyboard else None,
    )


def update_draft(context: StepContext, **columns: object) -> None:
    with context.attempt.fence():
        Stream.update(**columns).where(Stream.id == context.draft.id).execute()
