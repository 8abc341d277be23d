"""A language's captions, as both `<track>` and HLS players take them."""

import threading
from collections import deque
from weakref import WeakValueDictionary

from media.package.playlists import as_hls_segment
from models.library.captions import Caption
from web.delivery.texts import Text
from web.errors import or_404

_one_at_a_time = threading.Lock()
_in_use = WeakValueDictionary[tuple[str, str, str], Text]()
_latest = deque[Text](maxlen=8)


def revision_of(video_id: str, language: str) -> str | None:
    """None if there are no such captions."""
    row = Caption.select(Caption.revision).where(Caption.video_id == video_id, Caption.language == language)
    revision: str | None = row.scalar()
    return revision


def vtt(video_id: str, language: str, revision: str) -> Text:
    """One may be megabytes long, so there is never a second copy, and the latest few are kept."""
    with _one_at_a_time:
        if not (text := _in_use.get(key := (video_id, language, revision))):
            caption = or_404(Caption.get_or_none(video_id=video_id, language=language))
            text = _in_use[key] = Text(as_hls_segment(caption.vtt), is_shared=True)
            _latest.append(text)
        return text
