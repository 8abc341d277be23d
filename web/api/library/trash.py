"""Into the trash, and out of it."""

from msgspec import Struct

from models.fields import now
from models.queue import trash
from runtime.disk_reserve import with_disk_reserve
from web.api.background import sweep_soon, wake_worker_soon
from web.api.library.videos import get_video
from web.views.descriptions import VideoDetails


class Trash(Struct, frozen=True):
    videos: int
    bytes: int
    kept_days: int


def trash_video(video_id: str, origin: str) -> VideoDetails:
    """Close all of a video's links at once, and delete it in 30 days."""
    with_disk_reserve(trash.trash, video_id)
    return get_video(video_id, origin)


def restore_video(video_id: str, origin: str) -> VideoDetails:
    """Take a video out of the trash, with its links and its places in collections."""
    with_disk_reserve(trash.restore, video_id)
    wake_worker_soon()
    return get_video(video_id, origin)


def get_trash() -> Trash:
    """How much the trash holds. `GET /api/videos?trashed=true` lists it."""
    return Trash(*trash.trash_totals(), trash.KEPT_FOR.days)


def empty_trash() -> None:
    """Delete all that is in the trash, for good."""
    with_disk_reserve(trash.empty, now())
    sweep_soon()
