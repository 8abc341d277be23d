"""The master playlist and those of captions, which are made on request because they change."""

from media.package.playlists import caption_playlist, master_playlist
from models.streams import Stream
from web.errors import or_404
from web.views.streams import caption_links, plan_of, variants_of


def master(stream_id: str, up: str = "") -> str:
    """`up` leads from the playlist's own folder to the video's."""
    stream = stream_or_404(stream_id)
    tracks = caption_links(stream.video_id, up, "m3u8")
    return master_playlist(variants_of(stream), f"{up}{stream.id}/", tracks)


def captions(stream_id: str, language: str) -> str:
    return caption_playlist(plan_of(stream_or_404(stream_id)).duration, f"{language}.vtt")


def stream_or_404(stream_id: str) -> Stream:
    return or_404(Stream.get_or_none(Stream.id == stream_id))
