"""Signing in and out."""

from datetime import timedelta
from secrets import token_urlsafe

from starlette.requests import Request
from starlette.responses import Response

from models.access import SIGN_IN_LIFETIME, Admin, end_sign_in, fix_password, start_sign_in
from runtime.disk_reserve import with_disk_reserve
from runtime.services import services
from web.auth.identity import SIGN_IN_COOKIE, signer
from web.auth.throttle import PasswordQueue
from web.errors import ApiError, Problem
from web.proxy import client_network
from web.statistics.audience import leave_uncounted
from web.threads import ADMIN, connected, in_database

# Marks a browser that has signed in before. It is throttled on its own and has a queue of its own, so
# no stranger can keep it out, even one who shares its address.
BROWSER_COOKIE = "onereel_browser"
BROWSER_LIFETIME = timedelta(days=400)
NO_PASSWORD = "No password is set yet."

_known_queue, _strangers_queue = PasswordQueue(ADMIN), PasswordQueue(ADMIN)


async def adopt_configured_password() -> None:
    await in_database(with_disk_reserve, fix_password, services().settings.admin_password)


async def sign_in(request: Request, password: str, response: Response) -> Response:
    """Put the cookies on `response`, or raise an ApiError whose message belongs on the form."""
    browser = await ADMIN.run(request, connected, _known_browser, request)
    queue = _known_queue if browser else _strangers_queue
    secret = await queue.check(browser or client_network(request), lambda: _secret_for(password))
    set_cookie(request, response, SIGN_IN_COOKIE, secret, SIGN_IN_LIFETIME)
    leave_uncounted(response, secret)
    mark = browser or signer("browser").sign(token_urlsafe(12)).decode()
    set_cookie(request, response, BROWSER_COOKIE, mark, BROWSER_LIFETIME)
    return response


def sign_out(request: Request, response: Response) -> Response:
    end_sign_in(request.cookies.get(SIGN_IN_COOKIE, ""))
    set_cookie(request, response, SIGN_IN_COOKIE, "", timedelta())
    return response


def _secret_for(password: str) -> str:
    admin = Admin.get()
    if admin.has_password(password) and (secret := with_disk_reserve(start_sign_in, admin)):
        return secret
    raise ApiError(Problem.WRONG_PASSWORD, "" if admin.password_hash else NO_PASSWORD)


def _known_browser(request: Request) -> str | None:
    mark = request.cookies.get(BROWSER_COOKIE, "")
    return mark if signer("browser").validate(mark) else None


def set_cookie(
    request: Request, response: Response, name: str, value: str, lifetime: timedelta | None, path: str = "/"
) -> None:
    """With no lifetime, it lasts until the browser closes."""
    # The browser's own Origin tells of HTTPS even behind a proxy that does not.
    is_https = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
    max_age = None if lifetime is None else int(lifetime.total_seconds())
    response.set_cookie(name, value, max_age, path=path, secure=is_https, httponly=True, samesite="lax")
