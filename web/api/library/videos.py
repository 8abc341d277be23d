"""Listing, editing and deleting videos."""

from collections.abc import Awaitable
from datetime import UTC, datetime, timedelta
from typing import Annotated

import msgspec
from msgspec import UNSET, Meta, UnsetType
from starlette.requests import Request

from models.fields import now
from models.library.edits import edit
from models.queue import commands
from models.sources import Source
from models.videos import Visibility
from runtime.disk_reserve import with_disk_reserve
from web.api.background import sweep_soon
from web.api.library.fields import Description, Origins, Password, Title, as_columns
from web.api.operations import Input, text
from web.auth.viewing import existing
from web.delivery.files import attachment, stored_file
from web.errors import ApiError, Problem, or_404
from web.routing import Answer
from web.threads import MEDIA
from web.views.chapters import ChaptersRefused, ChapterStart, edited
from web.views.descriptions import Search, VideoDetails, VideoPage, details, video_page

EARLIEST = datetime(1800, 1, 1, tzinfo=UTC)

Date = Annotated[str, text(40), Meta(description="ISO 8601, with or without a time. Null is its upload's")]
ChapterLines = Annotated[str, text(100_000), Meta(description="A time and a title on each line")]


class Changes(Input, frozen=True):
    title: Title | UnsetType = UNSET
    description: Description | UnsetType = UNSET
    visibility: Visibility | UnsetType = UNSET
    published_at: Date | UnsetType | None = UNSET
    chapters: list[ChapterStart] | ChapterLines | UnsetType | None = UNSET
    downloadable: bool | UnsetType = UNSET
    allowed_origins: Origins | UnsetType = UNSET
    password: Password | UnsetType | None = UNSET


def list_videos(query: Search, origin: str) -> VideoPage:
    """A page of videos, by default newest first."""
    return video_page(query, origin)


def get_video(video_id: str, origin: str) -> VideoDetails:
    """All that is known of a video."""
    return details(existing(video_id), origin)


def update_video(video_id: str, body: Changes, origin: str) -> VideoDetails:
    """Change the fields that are given."""
    duration = existing(video_id).duration
    try:
        columns = as_columns(
            body, published_at=_moment, chapters=lambda given: msgspec.to_builtins(edited(given, duration))
        )
    except ChaptersRefused as error:
        raise ApiError(Problem.INVALID, str(error)) from error
    edit(video_id, **columns)
    return get_video(video_id, origin)


def delete_video(video_id: str) -> None:
    """Delete a video and every stored byte of it, for good."""
    with_disk_reserve(commands.delete, existing(video_id).id)
    sweep_soon()


def download_original(request: Request, video_id: str) -> Awaitable[Answer]:
    """The current source, as it was uploaded."""
    source = or_404(Source.get_or_none(Source.id == existing(video_id).source_id))
    headers = {"Content-Disposition": attachment(source.filename or "original")}
    return MEDIA.run(request, stored_file, request, source.key, "application/octet-stream", headers)


def _moment(written: str) -> datetime:
    """A day alone is taken at noon UTC, when it is that day nearly everywhere."""
    try:
        moment = datetime.fromisoformat(written if len(written) > 10 else f"{written}T12:00")
    except ValueError:
        raise ApiError(Problem.INVALID, f"“{written}” is not a date. Give one such as 2026-09-30.") from None
    moment = moment.replace(tzinfo=moment.tzinfo or UTC)
    if moment > now() + timedelta(hours=26):  # Where today began first.
        raise ApiError(
            Problem.INVALID, "The date lies in the future. It is only shown, and schedules nothing."
        )
    if moment < EARLIEST:
        raise ApiError(Problem.INVALID, f"The date lies before {EARLIEST.year}. Give the year's four digits.")
    return moment
