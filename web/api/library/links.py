"""Links that open one video or one collection for a while."""

import math
import time
from datetime import UTC, datetime
from typing import Annotated

from msgspec import Meta, Struct
from starlette.requests import Request

from web.api.operations import Input
from web.auth.access import is_open
from web.auth.viewing import existing, existing_collection, media_root
from web.auth.viewing_tokens import link_token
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


class SignedCollectionLink(Struct, frozen=True):
    url: str
    embed_url: str
    feed_url: str
    token: str
    expires_at: datetime


def make_link(request: Request, video_id: str, body: LinkRequest) -> SignedLink:
    """Addresses that open this one video, with no cookie and no password, until they expire."""
    video, site = existing(video_id), origin(request)
    if video.is_trashed:
        raise ApiError(Problem.CONFLICT, "The video is in the trash, so no link opens it. Restore it first.")
    if is_open(video):
        cause = f"The video is {video.visibility}, so its plain link would outlive a signed one."
        raise ApiError(Problem.CONFLICT, f"{cause} Make it private first.")
    token, expires_at = _signed(video.id, body)
    return SignedLink(
        watch_url=f"{site}/watch/{video.id}?token={token}",
        embed_url=f"{site}/embed/{video.id}?token={token}",
        manifest_url=f"{media_root(video.id, token, site)}master.m3u8",
        poster_url=media_urls(video, token, site).poster_url,
        token=token,
        expires_at=expires_at,
    )


def make_collection_link(request: Request, collection_id: str, body: LinkRequest) -> SignedCollectionLink:
    """Addresses that open a collection and all its videos, private ones too, until they expire."""
    token, expires_at = _signed(existing_collection(collection_id).id, body)
    page, embed, feed = (
        f"{origin(request)}/c/{collection_id}{path}?token={token}" for path in ("", "/embed", "/feed.xml")
    )
    return SignedCollectionLink(page, embed, feed, token, expires_at)


def _signed(item_id: str, wanted: LinkRequest) -> tuple[str, datetime]:
    expiry = math.ceil(time.time()) + wanted.expires_in
    return link_token(item_id, expiry), datetime.fromtimestamp(expiry, UTC)
