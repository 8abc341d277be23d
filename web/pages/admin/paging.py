"""What the lists of videos have in common."""

from starlette.responses import RedirectResponse, Response

from web.pages.rendering import link
from web.views.descriptions import VideoPage

PER_PAGE = 25


def to_last_page(found: VideoPage, path: str, **query: object) -> Response:
    """From one beyond it, as after deleting all that was on the last."""
    return RedirectResponse(link(path, page=found.pages if found.pages > 1 else None, **query), 303)
