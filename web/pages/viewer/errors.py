"""A refusal as a page. It is made on the event loop, and perhaps with no database."""

import re

from starlette.requests import Request
from starlette.responses import Response

from web.errors import Problem
from web.pages.rendering import page, with_player
from web.proxy import origin
from web.views.site import last_site_details

HEADINGS = {403: "You cannot open this", 404: "Nothing here"}
EMBED = re.compile(r"/embed/.*|/c/[^/]*/embed")
LOCKED = re.compile(r"/(watch|embed|c)/([\w-]+)(/embed)?", re.ASCII)


def error_page(request: Request, problem: Problem, message: str) -> Response:
    path, status = request.scope["path"], problem.status
    is_embed = bool(EMBED.fullmatch(path))
    context = {"site": last_site_details(), "is_embed": is_embed, "status": status, "message": message}
    allowed: list[str] = []
    if problem is Problem.PASSWORD_REQUIRED and (locked := LOCKED.fullmatch(path)):
        kind, folder = ("collection", "c") if locked[1] == "c" else ("video", "watch")
        response = page("viewer/locked.html", status, kind=kind, path=f"/{folder}/{locked[2]}", **context)
        allowed = getattr(request.state, "allowed_origins", [])
    elif is_embed:
        response = page("viewer/embed_error.html", status, **context)
    else:
        home = "/admin" if path.startswith("/admin") else "/"
        heading = HEADINGS.get(status, "That did not work")
        response = page("viewer/error.html", status, heading=heading, home=home, **context)
    # An embed's may be framed, or else the browser would show an error of its own.
    return with_player(response, embed_origin=origin(request), framers=allowed) if is_embed else response
