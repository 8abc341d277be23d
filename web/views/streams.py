"""What a video plays: its stream, and its captions."""

import msgspec

from media.package.playlists import CaptionLink
from media.package.variants import Variant
from media.plan import Plan
from models.library.captions import Caption
from models.streams import Stream
from models.videos import Video


def shown_stream(video: Video) -> Stream | None:
    """The stream that viewers get, or else the one being made."""
    current = Stream.select().where(Stream.video_id == video.id, Stream.expires_at.is_null())
    return current.order_by(Stream.is_draft).get_or_none()


def plan_of(stream: Stream) -> Plan:
    return msgspec.json.decode(stream.plan, type=Plan)


def variants_of(stream: Stream) -> list[Variant]:
    return msgspec.json.decode(stream.variants, type=list[Variant])


def caption_links(
    video_id: str, root: str, extension: str = "vtt", *, with_revision: bool = False
) -> list[CaptionLink]:
    """With its revision, an address changes whenever the captions do, so an open player loads them again."""
    columns = Caption.select(Caption.language, Caption.label, Caption.revision)
    links = []
    for caption in columns.where(Caption.video_id == video_id).order_by(Caption.language):
        query = f"?revision={caption.revision}" if with_revision else ""
        url = f"{root}captions/{caption.language}.{extension}{query}"
        links.append(CaptionLink(caption.language, caption.label, url))
    return links
