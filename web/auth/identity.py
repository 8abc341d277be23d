"""Whom a request speaks for: by a token, a cookie, or a value that this server has signed."""

import hashlib
from functools import cache
from urllib.parse import urlsplit

from itsdangerous import Signer
from starlette.requests import Request

from models.access import Admin, is_sign_in, is_token
from runtime.services import services
from web.auth.access import Person, Principal, Stranger, TokenHolder, may_manage
from web.errors import ApiError, Problem

SIGN_IN_COOKIE = "onereel_sign_in"


def identify(request: Request) -> Principal:
    """By token or by cookie. It is asked of the database each time, so revoking either acts at once."""
    if token := bearer_token(request):
        return TokenHolder() if is_token(token) else Stranger()
    secret = request.cookies.get(SIGN_IN_COOKIE)
    return Person() if secret and is_sign_in(secret) else Stranger()


def require_manager(request: Request) -> None:
    if not may_manage(identify(request)):
        raise ApiError(Problem.UNAUTHORIZED, headers={"WWW-Authenticate": "Bearer"})


def bearer_token(request: Request) -> str:
    kind, _, token = request.headers.get("authorization", "").partition(" ")
    return token.strip() if kind.lower() == "bearer" else ""


def refuse_forgery(request: Request) -> None:
    """Refuse a change that another site's page asks a browser to make.

    Browsers say where a request comes from, in headers that no page can set, so forms need no token.
    `Sec-Fetch-Site` is sent only to HTTPS and localhost; elsewhere `Origin` tells. A request with
    neither is not from a browser, and one with a bearer token borrows nobody's cookie.
    """
    if request.method in ("GET", "HEAD", "OPTIONS") or bearer_token(request):
        return
    headers = request.headers
    if site := headers.get("sec-fetch-site"):
        is_ours = site in ("same-origin", "none")
    elif source := headers.get("origin"):
        hosts = (headers.get("host"), urlsplit(services().settings.public_url).netloc or None)
        is_ours = source.partition("://")[2] in hosts
    else:
        is_ours = True
    if not is_ours:
        raise ApiError(Problem.CROSS_SITE)


@cache
def signer(purpose: str) -> Signer:
    """What is signed for one purpose is void for any other. The first call reads the database."""
    return Signer(Admin.get().signing_key, salt=purpose, key_derivation="hmac", digest_method=hashlib.sha256)
