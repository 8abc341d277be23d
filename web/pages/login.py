"""The sign-in page."""

import re

from starlette.requests import Request
from starlette.responses import RedirectResponse, Response

from runtime.services import services
from web.auth.access import may_manage
from web.auth.identity import identify
from web.auth.sign_in import sign_in, sign_out
from web.commands import how_to_run
from web.errors import ApiError
from web.pages.rendering import page
from web.routing import public, read_form, route

# Browsers drop tabs and line ends from an address, and read `//` or `/\` as the start of another host's.
LOCAL_PATH = re.compile(r"/(?![/\\])[!-~]*")


def destination(asked: str) -> str:
    """Where to go after signing in, which is never another site."""
    return asked if LOCAL_PATH.fullmatch(asked) else "/admin"


@public
def login_page(request: Request) -> Response:
    target = destination(request.query_params.get("next", ""))
    return RedirectResponse(target, 303) if may_manage(identify(request)) else _form(target)


@public
async def log_in(request: Request) -> Response:
    fields = await read_form(request)
    target = destination(fields.get("next", ""))
    try:
        return await sign_in(request, fields.get("password", ""), RedirectResponse(target, 303))
    except ApiError as error:
        response = _form(target, error.problem.status, error.message)
        response.headers.update(error.headers)
        return response


def log_out(request: Request) -> Response:
    return sign_out(request, RedirectResponse("/login", 303))


def _form(target: str, status: int = 200, error: str = "") -> Response:
    if services().settings.admin_password:  # The command would refuse.
        recovery = "The password is set by `ONEREEL_ADMIN_PASSWORD` on the server."
    else:
        recovery = f"To set a new password, run {how_to_run('password')}."
    return page("login.html", status, next=target, error=error, recovery=recovery)


routes = [route("/login", get=login_page, post=log_in), route("/logout", post=log_out)]
