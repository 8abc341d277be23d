"""Who is asking and at which address, whether or not a proxy stands in between."""

import re
from contextlib import suppress
from functools import lru_cache
from ipaddress import IPv6Address, ip_address, ip_network

from starlette.requests import Request
from starlette.types import ASGIApp, Receive, Scope, Send

from runtime.services import services

WITH_PORT = re.compile(r"^(?:\[(.*)\]|([\d.]+))(?::\d+)?$")  # As some proxies write an address.
MAX_HOST = 260  # With its port. Anyone can send a longer one, and a feed repeats it a thousand times.
MAX_FORWARDED = 400  # Characters at the header's end, where the proxies' own entries are.


class ForwardedScheme:
    """Anyone's header is believed, since a false one changes only the sender's own response."""

    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if dict(scope.get("headers", ())).get(b"x-forwarded-proto", b"").lower().startswith(b"https"):
            scope["scheme"] = "https"
        await self.app(scope, receive, send)


def origin(request: Request) -> str:
    """What absolute URLs start with, such as `https://video.example.com`."""
    return services().settings.public_url or f"{request.url.scheme}://{request.url.netloc[:MAX_HOST]}"


def client_network(request: Request) -> str:
    """The nearest public address on the request's way here, or else the nearest forwarded one.

    A proxy on loopback or a private network appends the address that it saw, so all that a client on
    the internet makes up lies further left. An IPv6 subscriber has a whole /64, which counts as one.
    """
    peer = request.client.host if request.client else ""
    return _nearest_public(peer, ",".join(request.headers.getlist("x-forwarded-for"))[-MAX_FORWARDED:])


@lru_cache(maxsize=4096)  # It is asked for each request that has to wait.
def _nearest_public(peer: str, forwarded: str) -> str:
    hops = []
    for text in (peer, *reversed(forwarded.split(","))):
        with suppress(ValueError):
            hop = ip_address(WITH_PORT.sub(r"\1\2", text.strip()))
            hops.append(hop.ipv4_mapped or hop if isinstance(hop, IPv6Address) else hop)
    if not hops:
        return peer
    client = next((hop for hop in hops if hop.is_global), hops[:2][-1])
    return str(ip_network((client, 64), strict=False) if client.version == 6 else client)
