"""A language's captions, as both `<track>` and HLS players take them."""

import threading
from functools import lru_cache

from media.playlists import as_hls_segment
from models.captions import Caption
from web.delivery.texts import Text
from web.errors import Problem, Refusal

_one_at_a_time = threading.Lock()


def revision_of(video_id: str, language: str) -> str | None:
    """None if there are no such captions."""
    row = Caption.select(Caption.revision).where(Caption.video_id == video_id, Caption.language == language)
    revision: str | None = row.scalar()
    return revision


def vtt(video_id: str, language: str, revision: str) -> Text:
    with _one_at_a_time:  # Or each thread would make its own, before any is cached.
        return _vtt(video_id, language, revision)


@lru_cache(maxsize=8)  # One may be megabytes long, and a crowd asks for the same few.
def _vtt(video_id: str, language: str, revision: str) -> Text:
    if caption := Caption.get_or_none(Caption.video_id == video_id, Caption.language == language):
        return Text(as_hls_segment(caption.vtt))
    raise Refusal(Problem.NOT_FOUND)
