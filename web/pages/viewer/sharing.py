"""What other sites get: the embed code, and a video as search engines read it."""

from typing import Any

from markupsafe import Markup

from models.library.collections import Collection
from models.videos import Video
from web.auth.access import is_listed
from web.pages.queries import start_text
from web.pages.viewer.playback import Playback
from web.views.markdown import summary

FRAME_SIDE = 640
COLLECTION_FRAME = (960, 450)  # A wide picture, with the list beside it.
IFRAME = Markup(
    '<iframe src="{}" title="{}" width="{}" height="{}" style="{}" frameborder="0" '
    'allow="autoplay; fullscreen; picture-in-picture" allowfullscreen></iframe>'
)


def frame_size(video: Video, max_width: int = FRAME_SIDE, max_height: int = FRAME_SIDE) -> tuple[int, int]:
    return fitted((video.width or 16, video.height or 9), max_width, max_height)


def fitted(shape: tuple[int, int], max_width: int, max_height: int) -> tuple[int, int]:
    """As large as fits."""
    width, height = shape
    scale = min(max_width / width, max_height / height)
    return max(1, round(width * scale)), max(1, round(height * scale))


def embed_code(
    item: Video | Collection, embed_url: str, size: tuple[int, int], *, may_grow: bool = True
) -> str:
    """A frame as wide as its column. It has its `size` on sites that strip styles, as WordPress does.

    The result is a plain string, which a template escapes like any other.
    """
    width, height = size
    style = f"width: 100%; height: auto; aspect-ratio: {width} / {height}"
    if height >= width or not may_grow:  # In a wide column, an upright frame would outgrow the window.
        style += f"; max-width: {width}px"
    if isinstance(item, Collection):  # On a phone, its bar would leave the picture too little.
        style += f"; min-height: {min(height, 260)}px"
    return str(IFRAME.format(embed_url, item.title, width, height, style))


def video_object(video: Video, playback: Playback, origin: str) -> dict[str, Any] | None:
    """As https://schema.org/VideoObject, for a video that is listed."""
    if not (is_listed(video) and playback.is_finished):
        return None
    url = f"{origin}/watch/{video.id}"
    clips = [
        {
            "@type": "Clip",
            "name": chapter.title,
            "startOffset": int(chapter.start),
            "endOffset": int(chapter.end),
            "url": f"{url}?t={start_text(chapter.start) or 0}",
        }
        for chapter in playback.chapters
    ]
    described = {
        "@context": "https://schema.org",
        "@type": "VideoObject",
        "name": video.title or "Untitled",
        "description": summary(video.description),
        "uploadDate": video.date.isoformat(timespec="seconds"),
        "duration": f"PT{max(1, round(playback.duration))}S",
        "thumbnailUrl": playback.poster_url and origin + playback.poster_url,
        "url": url,
        "embedUrl": f"{origin}/embed/{video.id}",
        "contentUrl": f"{origin}{playback.source_url}",
        "hasPart": clips,
    }
    return {name: value for name, value in described.items() if value}
