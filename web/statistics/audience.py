"""Who counts, and which site sent them."""

import re

from starlette.requests import Request
from starlette.responses import Response

from models.access import SIGN_IN_LIFETIME, SignIn, digest_of
from models.fields import now
from models.statistics.tables import DIRECT
from web.auth.access import may_manage
from web.auth.identity import identify

# Those that run scripts, as crawlers and makers of link previews may. Cubot makes phones.
ROBOT = re.compile(
    r"(?<!cu)bot\b|crawl|spider|slurp|preview|externalhit|externalagent|embedly|iframely|lighthouse|"
    r"^whatsapp/|google-|googleother|\+https?://",
    re.IGNORECASE,
)
HOST = re.compile(r"[a-z0-9][a-z0-9_-]*(\.[a-z0-9_-]+)*")
MAX_HOST = 100
# The sign-in's own cookie never goes to a frame on another site. This one may, and so it opens nothing.
UNCOUNTED_COOKIE = "onereel_uncounted"


def is_counted(request: Request) -> bool:
    if is_robot(request.headers.get("user-agent", "")) or may_manage(identify(request)):
        return False
    digest = request.cookies.get(UNCOUNTED_COOKIE, "")
    sign_in = SignIn.select().where(SignIn.digest == digest, SignIn.expires_at > now())
    return not (digest.isalnum() and sign_in.exists())


def leave_uncounted(response: Response, sign_in_secret: str) -> None:
    """In embeds too, for as long as the sign-in lasts. Browsers take such a cookie only over HTTPS."""
    digest, seconds = digest_of(sign_in_secret), int(SIGN_IN_LIFETIME.total_seconds())
    response.set_cookie(
        UNCOUNTED_COOKIE, digest, seconds, path="/watch/", secure=True, httponly=True, samesite="none"
    )


def is_robot(user_agent: str) -> bool:
    return bool(ROBOT.search(user_agent[:500]))


def referrer_of(host: str) -> str:
    """Anything but a host's name tells of no site."""
    name = host.lower().removeprefix("www.").removesuffix(".")
    return name if len(name) <= MAX_HOST and HOST.fullmatch(name) else DIRECT
