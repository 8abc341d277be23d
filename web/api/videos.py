"""Listing, editing and deleting videos."""

import re
from collections.abc import Awaitable, Callable
from typing import Annotated, Literal
from urllib.parse import quote

import msgspec
from msgspec import UNSET, Meta, Struct, UnsetType
from starlette.requests import Request

from media.filenames import MAX_TITLE, is_blank
from models.database import db
from models.library.edits import edit
from models.queue import commands
from models.sources import Source
from models.videos import MAX_DESCRIPTION, Visibility
from runtime.disk_reserve import with_disk_reserve
from web.api.background import sweep_soon, wake_worker_soon
from web.api.operations import Id, Input, text
from web.auth.viewing import existing
from web.delivery.files import stored_file
from web.errors import ApiError, Problem, or_404
from web.routing import Answer
from web.threads import MEDIA
from web.views.descriptions import Search, VideoDetails, VideoPage, details, video_page


class Changes(Input, frozen=True):
    title: Annotated[str, text(MAX_TITLE), Meta(description="Not blank")] | UnsetType = UNSET
    description: Annotated[str, text(MAX_DESCRIPTION)] | UnsetType = UNSET
    visibility: Visibility | UnsetType = UNSET


class Bulk(Input, frozen=True):
    action: Literal["retry", "cancel", "delete", "set_visibility"]
    ids: Annotated[list[Id], Meta(max_length=200)]
    visibility: Visibility | None = None


class BulkResult(Struct, frozen=True):
    done: list[str]
    skipped: list[str]


def list_videos(query: Search, origin: str) -> VideoPage:
    """A page of videos, newest first."""
    return video_page(query, origin)


def get_video(video_id: str, origin: str) -> VideoDetails:
    """All that is known of a video."""
    return details(existing(video_id), origin)


def update_video(video_id: str, body: Changes, origin: str) -> VideoDetails:
    """Change the fields that are given."""
    if body.title is not UNSET and is_blank(body.title):
        raise ApiError(Problem.INVALID, "A title cannot be blank. Give it at least one visible character.")
    edit(video_id, **msgspec.to_builtins(body))
    return get_video(video_id, origin)


def delete_video(video_id: str) -> None:
    """Delete a video and every stored byte of it."""
    with_disk_reserve(commands.delete, existing(video_id).id)
    sweep_soon()


def download_original(request: Request, video_id: str) -> Awaitable[Answer]:
    """The current source, as it was uploaded."""
    source = or_404(Source.get_or_none(Source.id == existing(video_id).source_id))
    name = source.filename or "original"
    plain = re.sub(r"[^\w .()-]", "_", name, flags=re.ASCII)
    disposition = f"attachment; filename=\"{plain}\"; filename*=UTF-8''{quote(name, safe='')}"
    headers = {"Content-Disposition": disposition}
    return MEDIA.run(request, stored_file, request, source.key, "application/octet-stream", headers)


def act_in_bulk(body: Bulk) -> BulkResult:
    """Do one thing to many videos. Those that are missing or in the wrong state are skipped."""
    if (body.action == "set_visibility") != bool(body.visibility):
        raise ApiError(
            Problem.INVALID, "`visibility` goes with the action `set_visibility`, and only with it."
        )
    actions: dict[str, Callable[[str], bool]] = {
        "retry": commands.retry,
        "cancel": commands.cancel,
        "delete": commands.delete,
        "set_visibility": lambda video_id: edit(video_id, visibility=body.visibility),
    }

    def act() -> set[str]:
        with db.atomic():  # In one order, so that two of these cannot deadlock.
            return {video_id for video_id in sorted(set(body.ids)) if actions[body.action](video_id)}

    done = with_disk_reserve(act)
    wake_worker_soon()
    sweep_soon()
    ids = dict.fromkeys(body.ids)
    return BulkResult([i for i in ids if i in done], [i for i in ids if i not in done])
