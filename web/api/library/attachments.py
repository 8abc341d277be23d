"""The files that the admin adds to a video: a poster and captions."""

from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from secrets import token_hex
from typing import Annotated

from msgspec import Meta

from media.captions.parsing import caption_language, read_captions
from media.errors import UnusableMedia
from media.package.playlists import CaptionLink
from media.thumbnails.images import make_poster
from models.database import db
from models.library.edits import edit, remove_caption, set_caption, set_poster
from models.videos import video_prefix
from runtime.services import services
from web.api.background import sweep_soon
from web.api.library.videos import get_video
from web.api.operations import Input, text
from web.auth.viewing import existing, media_root
from web.errors import ApiError, Problem, or_404
from web.views.descriptions import VideoDetails
from web.views.streams import caption_links


class CaptionOptions(Input, frozen=True):
    label: Annotated[str, text(100), Meta(description="By default, the present one or the language")] = ""
    encoding: Annotated[str, text(40), Meta(description="By default, found from the file")] = ""
    replace: Annotated[bool, Meta(description="If false, a language that has captions is refused")] = True


class StoredCaption(CaptionLink, frozen=True):
    cues: int
    encoding: str
    first_cues: Annotated[list[str], Meta(description="As they were read, to show a wrong encoding")]


def put_poster(video_id: str, body: bytes, origin: str) -> VideoDetails:
    """Show this image in place of the frame that was picked."""
    existing(video_id)
    with refusing(Problem.UNREADABLE_FILE):
        jpeg = make_poster(body)
    name = f"posters/{token_hex(8)}.jpg"  # New each time, because browsers keep stored files for ever.
    services().storage.write(video_prefix(video_id) + name, BytesIO(jpeg), len(jpeg))
    set_poster(video_id, name)
    sweep_soon()
    return get_video(video_id, origin)


def reset_poster(video_id: str, origin: str) -> VideoDetails:
    """Go back to the frame that was picked."""
    set_poster(video_id, None)
    sweep_soon()
    return get_video(video_id, origin)


def put_caption(
    video_id: str, language: str, query: CaptionOptions, body: bytes, origin: str
) -> StoredCaption:
    """Add or replace a language's captions. The body is an SRT, WebVTT or ASS file."""
    existing(video_id)
    with refusing(Problem.INVALID):
        tag, name = caption_language(language)
    with refusing(Problem.UNREADABLE_FILE):
        captions = read_captions(body, query.encoding)
    with db.atomic():
        edit(video_id)  # Holds the row, so that of two requests to add a language, one finds the other's.
        labels = {link.language: link.label for link in caption_links(video_id, "")}
        if tag in labels and not query.replace:
            raise ApiError(Problem.CONFLICT, f"That language already has captions: {labels[tag]}.")
        set_caption(video_id, tag, query.label.strip() or labels.get(tag, name), captions.vtt)
    links = {link.language: link for link in caption_links(video_id, media_root(video_id, origin=origin))}
    link = or_404(links.get(tag))
    return StoredCaption(tag, link.label, link.url, captions.cues, captions.encoding, captions.first_cues)


def delete_caption(video_id: str, language: str) -> None:
    """Remove a language's captions, which the video's own file then never brings back."""
    # As it is stored first: a track from inside the video may have a tag that an upload may not.
    if not remove_caption(existing(video_id).id, language):
        with refusing(Problem.INVALID):
            tag, _ = caption_language(language)
        or_404(remove_caption(video_id, tag), "The video has no captions in that language.")


@contextmanager
def refusing(problem: Problem) -> Iterator[None]:
    """Answers a file or a language that cannot be used with this problem, and the reason."""
    try:
        yield
    except UnusableMedia as error:
        raise ApiError(problem, str(error)) from error
