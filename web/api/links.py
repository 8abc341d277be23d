"""Links that open one private video for a while."""

import math
import time
from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request

from models.videos import Visibility
from web.api.operations import Input
from web.auth.viewing import existing, link_token, media_root
from web.errors import ApiError, Problem
from web.proxy import origin
from web.views.status import media_urls


class LinkRequest(Input, frozen=True):
    expires_in: Annotated[int, Meta(ge=1, le=365 * 86400, description="Seconds")] = 3600


class SignedLink(Struct, frozen=True):
    watch_url: str
    embed_url: str
    manifest_url: str
    poster_url: str | None
    token: str
    expires_at: datetime


def make_link(request: Request, video_id: str, body: LinkRequest) -> SignedLink:
    """Addresses that open this one private video, with no cookie, until they expire."""
    video, site = existing(video_id), origin(request)
    if video.visibility != Visibility.PRIVATE:
        cause = f"The video is {video.visibility}, so its plain link would outlive a signed one."
        raise ApiError(Problem.CONFLICT, f"{cause} Make it private first.")
    expiry = math.ceil(time.time()) + body.expires_in
    token = link_token(video.id, expiry)
    return SignedLink(
        watch_url=f"{site}/watch/{video.id}?token={token}",
        embed_url=f"{site}/embed/{video.id}?token={token}",
        manifest_url=f"{media_root(video.id, token, site)}master.m3u8",
        poster_url=media_urls(video, token, site).poster_url,
        token=token,
        expires_at=datetime.fromtimestamp(expiry, UTC),
    )
