"""The playlists that are made on request, because captions and previews change under one address."""

import msgspec

from media.package.playlists import caption_playlist, master_playlist, media_playlist
from media.package.segments import Segment
from media.package.variants import measure
from models.queue.attempts import Attempt
from models.streams import StoredSegment, Stream
from web.errors import ApiError, Problem, or_404
from web.views.streams import caption_links, plan_of, variants_of

GROWING = "growing.m3u8"


def master(stream_id: str, up: str = "") -> str:
    """`up` leads from the playlist's own folder to the video's."""
    stream = _stream(stream_id)
    tracks = caption_links(stream.video_id, up, "m3u8")
    return master_playlist(variants_of(stream), f"{up}{stream.id}/", tracks)


def captions(stream_id: str, language: str) -> str:
    return caption_playlist(plan_of(_stream(stream_id)).duration, f"{language}.vtt")


# In both of these the segments are read before the stream. Completion deletes their rows, so a stream
# that is still a draft afterwards proves that they were all there.


def preview(stream_id: str) -> str:
    segments = _segments(stream_id, _previewed())
    if not (stream := _stream(stream_id)).is_draft:
        return master(stream_id, up="../")
    if not segments:
        raise ApiError(Problem.NOT_FOUND, "Nothing is ready to play yet.")
    return master_playlist(measure(plan_of(stream), segments), playlist=GROWING)


def growing(stream_id: str, rendition: str) -> str | None:
    """Only ever appended to, as RFC 8216 requires. None once the stream's own playlist is stored."""
    segments = _segments(stream_id, [rendition])
    stream = _stream(stream_id)
    if not stream.is_draft:
        return None
    if not segments:
        raise ApiError(Problem.NOT_FOUND)
    plan = plan_of(stream)
    # A preview's playlists end together: players lose their place between an ended one and a growing one.
    is_whole = len(segments) == plan.segment_count
    if is_whole and (stored := stream.checkpoint()):
        is_whole = all(stored.get(name) == plan.segment_count for name in _previewed())
    return media_playlist(plan, segments, growing=True) + ("#EXT-X-ENDLIST\n" if is_whole else "")


def _previewed() -> list[str]:
    attempt = Attempt.open()
    return attempt.preview if attempt else []


def _segments(stream_id: str, renditions: list[str]) -> list[Segment]:
    rows = StoredSegment.select().where(StoredSegment.stream_id == stream_id)
    return msgspec.convert(list(rows.where(StoredSegment.rendition.in_(renditions)).dicts()), list[Segment])


def _stream(stream_id: str) -> Stream:
    return or_404(Stream.get_or_none(Stream.id == stream_id))
