"""Templates, and what they may use."""

import posixpath
import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any
from urllib.parse import urlencode

import msgspec
from jinja2 import Environment, FileSystemLoader, StrictUndefined
from markupsafe import Markup, escape
from starlette.responses import HTMLResponse, Response

from media.captions.code_pages import CODE_PAGES
from media.filenames import MAX_TITLE
from models.videos import MAX_DESCRIPTION
from web.delivery.posters import WIDTHS
from web.headers import content_security_policy
from web.pages import wording
from web.pages.assets import FILES, static_url
from web.views import markdown

PLAYER_STYLES = Path(__file__).with_name("player_styles.txt").read_text().split()
# Each page holds the sheet, since a sandboxed frame may not <use> a file. The prefix keeps its IDs apart.
ICONS = Markup(FILES["icons.svg"].decode().replace(' id="', ' id="icon-'))


@cache
def imports_of(module: str) -> tuple[str, ...]:
    """Every static file that one of our JavaScript modules needs, however indirectly."""
    source = "" if module.startswith("vendor/") else FILES[module].decode()
    paths = re.findall(r'^import [^"]*"([^"]+)";', source, re.MULTILINE)
    direct = [posixpath.normpath(posixpath.join(module, "..", path)) for path in paths]
    return tuple(dict.fromkeys(name for each in direct for name in (each, *imports_of(each))))


def code_spans(message: str) -> Markup:
    """Our own messages put commands in backticks."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", str(escape(message))))


def link(path: str, **query: object) -> str:
    """Empty values are left out."""
    return f"{path}?{urlencode({name: value for name, value in query.items() if value})}".removesuffix("?")


templates = Environment(
    loader=FileSystemLoader(Path(__file__).parents[2] / "templates"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
    auto_reload=False,
)
templates.globals.update(static_url=static_url, imports_of=imports_of, link=link, icons=ICONS)
templates.globals.update(
    code_pages=CODE_PAGES, max_description=MAX_DESCRIPTION, max_title=MAX_TITLE, poster_widths=WIDTHS
)
templates.filters.update(
    ago=wording.ago,
    clock=wording.clock,
    code_spans=code_spans,
    counted=wording.counted,
    day=wording.day,
    elapsed=wording.elapsed,
    json=lambda value: msgspec.json.encode(value).decode(),
    markdown=markdown.as_html,
    roughly=wording.roughly,
    size=wording.size,
    summary=markdown.summary,
)


def page(template: str, status: int = 200, /, **context: Any) -> Response:
    return HTMLResponse(templates.get_template(template).render(context), status)


def with_player(response: Response, *, embed_origin: str = "", framers: Sequence[str] = ()) -> Response:
    """Widen the page's policy to the styles that the player's controls bring."""
    policy = content_security_policy(PLAYER_STYLES, embed_origin=embed_origin, framers=framers)
    response.headers["Content-Security-Policy"] = policy
    return response
