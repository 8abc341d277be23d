"""Descriptions: simple Markdown. With no HTML and no images, none can run a script or ask another host."""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.token import Token
from markupsafe import Markup, escape

from web.views.times import IN_TEXT, seconds_of

BLOCKS = ("blockquote", "fence", "heading", "list")
INLINES = ("autolink", "backticks", "emphasis", "escape", "link", "linkify", "newline", "strikethrough")
SAFE_LINK = re.compile(r"https?://|mailto:|/(?![/\\])", re.IGNORECASE)
# Of an address that is written without https://. With all that exist, "setup.py" would be one.
BARE_DOMAINS = ["com", "org", "net", "edu", "gov"]
SUMMARY = 200  # Characters.


class _Parser(MarkdownIt):
    def validateLink(self, url: str) -> bool:
        return bool(SAFE_LINK.match(url))


class _Renderer(RendererHTML):
    def heading_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return "<h2>"  # Below the page's title, whatever its level.

    def heading_close(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        return "</h2>\n"

    def link_open(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        env["in_link"] = True
        tokens[index].attrSet("rel", "nofollow noopener")
        return self.renderToken(tokens, index, options, env)

    def link_close(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        env["in_link"] = False
        return "</a>"

    def text(self, tokens: Sequence[Token], index: int, options: Any, env: Any) -> str:
        def seeking(time: re.Match[str]) -> str:
            if env.get("in_link") or (seconds := seconds_of(time[0])) >= env["duration"]:
                return time[0]
            return Markup('<a href="{0}{1:.10g}" data-time="{1:.10g}">{2}</a>').format(
                env["at"], seconds, time[0]
            )

        return IN_TEXT.sub(seeking, escape(tokens[index].content))


_markdown = _Parser("zero", {"breaks": True, "linkify": True}, renderer_cls=_Renderer).enable(
    BLOCKS + INLINES
)
if _markdown.linkify:
    _markdown.linkify.tlds(BARE_DOMAINS)


@lru_cache(maxsize=512)
def as_html(text: str, page_url: str = "", duration: float = 0) -> Markup:
    """Times within the duration lead to that moment of the page's video."""
    at = f"{page_url}{'&' if '?' in page_url else '?'}t="
    return Markup(_markdown.render(text, {"at": at, "duration": duration}))


def summary(text: str) -> str:
    """Its first words on one line, as a preview of a link has room for."""
    words = " ".join(as_text(text[: 3 * SUMMARY]).split())
    return words if len(words) <= SUMMARY else f"{words[:SUMMARY].rsplit(' ', 1)[0]}…"


@lru_cache(maxsize=512)
def as_text(text: str) -> str:
    """Its words and lines, without the marks."""

    def words(token: Token) -> str:
        if token.children:
            return "".join(map(words, token.children))
        return "\n" if token.type.endswith("break") else token.content

    return "\n".join(words(token) for token in _markdown.parse(text) if token.content)
