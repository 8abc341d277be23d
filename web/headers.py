"""The headers that every response gets unless it sets its own."""

from starlette.responses import Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

ROUTE_HEADERS = "onereel.route_headers"  # The key in a request's scope under which its route adds more.

DEFAULTS = (
    (b"x-content-type-options", b"nosniff"),
    (b"cache-control", b"no-store"),
    (b"referrer-policy", b"same-origin"),  # The address of an unlisted video is its only secret.
)


def content_security_policy(frame_ancestors: str = "'none'") -> str:
    """No inline script or style. Players feed video elements and start their workers from blobs."""
    media = "'self' blob:"
    return (
        "default-src 'none'; script-src 'self'; style-src 'self'; font-src 'self'; worker-src 'self' blob:; "
        f"img-src 'self' blob: data:; media-src {media}; connect-src {media}; "
        f"base-uri 'none'; form-action 'self'; frame-ancestors {frame_ancestors}"
    )


def allow_framing(page: Response) -> Response:
    page.headers["Content-Security-Policy"] = content_security_policy(frame_ancestors="*")
    return page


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
                message["headers"] = [*message["headers"], *(h for h in defaults.items() if h[0] not in own)]
            await send(message)

        await self.app(scope, receive, send_with_defaults)
