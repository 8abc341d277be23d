"""The headers that every response gets unless it sets its own."""

import re
from collections.abc import Iterable, Sequence
from functools import cache
from urllib.parse import urlsplit

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from runtime.services import services

ROUTE_HEADERS = "onereel.route_headers"  # The key in a request's scope under which its route adds more.

DEFAULTS = (
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"same-origin"),  # The address of an unlisted video is its only secret.
)
# For what an embed loads: in a sandboxed frame it has no origin, so even its own site is another.
ANY_ORIGIN = {"Access-Control-Allow-Origin": "*", "Access-Control-Expose-Headers": "Retry-After"}
ANYWHERE = "*"
HOST_SOURCE = re.compile(r"https?://[a-zA-Z0-9.-]+(:[0-9]+)?")


def is_limited(allowed_origins: Sequence[str]) -> bool:
    return bool(allowed_origins) and ANYWHERE not in allowed_origins


def content_security_policy(
    style_hashes: Iterable[str] = (), *, embed_origin: str = "", framers: Sequence[str] = ()
) -> str:
    """No inline script, and no inline style but what has one of the hashes, each as `sha256-...`.

    Only a page with an `embed_origin` may be framed. That is its own site, which the policy names because
    in a sandboxed frame some versions of Safari match nothing to 'self' (WebKit bug 316847).
    Any site may frame it, unless `framers` names some.
    """
    own = f"'self' {embed_origin}" if HOST_SOURCE.fullmatch(embed_origin) else "'self'"
    styles = " ".join([own, *(f"'{style_hash}'" for style_hash in style_hashes)])
    media = f"{own} blob: {_bucket_origin()}".strip()
    ancestors = " ".join(["'self'", *framers]) if embed_origin else "'none'"
    framing = "" if embed_origin and not is_limited(framers) else f"; frame-ancestors {ancestors}"
    return (
        f"default-src {own}; style-src {styles}; img-src {own} blob: data:; media-src {media}; "
        f"connect-src {media}; object-src 'none'; base-uri 'none'; form-action 'self'{framing}"
    )


@cache
def _bucket_origin() -> str:
    """Where segments are redirected to, if they are."""
    site = services()
    url = urlsplit((site.settings.s3_redirect and site.storage.presign("videos", 1)) or "")
    return f"{url.scheme}://{url.netloc}" if url.netloc else ""


class DefaultHeaders:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_defaults(message: Message) -> None:
            if message["type"] == "http.response.start":
                own = dict(message["headers"])
                defaults = dict((*DEFAULTS, *scope.get(ROUTE_HEADERS, ())))
                if own.get(b"content-type", b"").startswith(b"text/html"):
                    defaults[b"content-security-policy"] = content_security_policy().encode()
                # A second Vary adds to the first.
                missing = (each for each in defaults.items() if each[0] not in own or each[0] == b"vary")
                message["headers"] = [*message["headers"], *missing]
            await send(message)

        await self.app(scope, receive, send_with_defaults)
