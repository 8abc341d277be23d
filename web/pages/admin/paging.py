"""What the admin's lists have in common."""

from starlette.responses import RedirectResponse, Response

from web.pages.rendering import link

PER_PAGE = 25


def to_last_page(pages: int, path: str, **query: object) -> Response:
    """From one beyond it, as after deleting all that was on the last."""
    return RedirectResponse(link(path, page=pages if pages > 1 else None, **query), 303)
