"""Changes to a video's row, poster and captions. Those to a video that is gone do nothing."""

from models.database import db
from models.discards import discard
from models.library.captions import Caption, RemovedCaption
from models.sources import Source
from models.videos import Video, video_prefix


def edit(video_id: str, **columns: object) -> bool:
    """Whether the video exists. Inside a transaction it also holds its row, even with no columns."""
    return bool(Video.update(id=Video.id, **columns).where(Video.id == video_id).execute())


def locked(video_id: str) -> Video | None:
    """The row, which nobody else can change until this transaction ends."""
    return Video.get_by_id(video_id) if edit(video_id) else None


def set_poster(video_id: str, name: str | None) -> None:
    """Adopt a file that is already stored below the video's prefix, or with None go back to a frame."""
    with db.atomic():
        video = locked(video_id)
        edit(video_id, custom_poster=name)
        if unused := video.custom_poster if video else name:
            discard(video_id, video_prefix(video_id) + unused)


def set_caption(video_id: str, language: str, label: str, vtt: str) -> None:
    with db.atomic():
        if video := locked(video_id):
            Caption.delete().where(Caption.video_id == video_id, Caption.language == language).execute()
            Caption.create(
                video_id=video_id, source_id=video.source_id, language=language, label=label, vtt=vtt
            )


def offer_caption(source: Source, language: str, label: str, vtt: str) -> None:
    """From inside the source. It never takes the place of another, nor of one that was removed."""
    key = {"video_id": source.video_id, "language": language}
    if not RemovedCaption.get_or_none(**key):
        row = Caption.insert(**key, source_id=source.id, is_embedded=True, label=label, vtt=vtt)
        row.on_conflict_ignore().execute()


def remove_caption(video_id: str, language: str) -> bool:
    """False if it has none in that language."""
    with db.atomic():
        edit(video_id)
        if not Caption.delete().where(Caption.video_id == video_id, Caption.language == language).execute():
            return False
        RemovedCaption.insert(video_id=video_id, language=language).on_conflict_ignore().execute()
        return True
