"""Descriptions: simple Markdown. With no HTML and no images, none can run a script or ask another host.

Most are written as plain text, or pasted from elsewhere, so what would take characters out of those is off.
"""

import re
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

from linkify_it import LinkifyIt
from markdown_it import MarkdownIt
from markdown_it.renderer import RendererHTML
from markdown_it.rules_inline import StateInline
from markdown_it.token import Token
from markupsafe import Markup, escape

from web.views.times import IN_TEXT, seconds_of

BLOCKS = ("fence", "heading", "hr", "list")
INLINES = ("autolink", "backticks", "emphasis", "link", "linkify", "newline", "strikethrough")
SAFE_LINK = re.compile(r"https?://|mailto:|/(?![/\\])", re.IGNORECASE)
# What makes an address of a name that is written without https://, as "setup.py" is not one.
BARE_ADDRESS = re.compile(r"^www\.|/|\.(com|org|net|edu|gov)$", re.IGNORECASE)
TILDES = re.compile(r"^ *~{3,}[ \r]*$", re.MULTILINE)  # People draw lines so. Markdown would begin code.
STAR_IN_WORD = re.compile(r"(?<=\w)\*(?=\w)")
PAGE = "\0"  # Stands for the page's address. The parser lets no such character through.
SUMMARY = 200  # Characters.


class _Parser(MarkdownIt):
    def normalizeLink(self, url: str) -> str:
        return super().normalizeLink(f"https://{url}" if url.startswith("www.") else url)

    def validateLink(self, url: str) -> bool:
        return bool(SAFE_LINK.match(url))


class _Addresses(LinkifyIt):  # type: ignore[misc]
    def match(self, text: str) -> list[Any]:
        return [each for each in super().match(text) or () if each.schema or BARE_ADDRESS.search(each.raw)]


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
            return f'<a href="{PAGE}{seconds:.10g}" data-time="{seconds:.10g}">{time[0]}</a>'

        return IN_TEXT.sub(seeking, escape(tokens[index].content))


def _star_in_word(state: StateInline, silent: bool) -> bool:
    """As in 2*3*4, which is no emphasis."""
    if not STAR_IN_WORD.match(state.src, state.pos):
        return False
    if not silent:
        state.pending += "*"
    state.pos += 1
    return True


_markdown = _Parser("zero", {"breaks": True, "linkify": True, "maxNesting": 100}, renderer_cls=_Renderer)
_markdown.enable(BLOCKS + INLINES)
_markdown.inline.ruler.before("emphasis", "star_in_word", _star_in_word)
_markdown.linkify = _Addresses(options={"fuzzy_link": True})


def as_html(text: str, page_url: str = "", duration: float = 0) -> Markup:
    """Times within the duration lead to that moment of the page's video."""
    at = escape(f"{page_url}{'&' if '?' in page_url else '?'}t=")
    return Markup(_html(text, duration).replace(PAGE, at))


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

    return "\n".join(words(token) for token in _parsed(text) if token.content)


@lru_cache(maxsize=512)  # Nothing that a request says is in the key, so no stranger can fill or empty it.
def _html(text: str, duration: float) -> str:
    html: str = _markdown.renderer.render(_parsed(text), _markdown.options, {"duration": duration})
    return html


def _parsed(text: str) -> list[Token]:
    return _markdown.parse(TILDES.sub("---", text))
