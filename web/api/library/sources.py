"""A video's next and previous source. A new one arrives by tus, with the metadata `replaces`."""

from models.queue import commands, replacing
from runtime.disk_reserve import with_disk_reserve
from web.api.background import sweep_soon, wake_worker_soon
from web.api.library.videos import get_video
from web.auth.viewing import existing
from web.errors import ApiError, Problem
from web.views.descriptions import VideoDetails


def restore_source(video_id: str, source_id: str, origin: str) -> VideoDetails:
    """Put the previous source back. It waits its turn like any replacement."""
    if not replacing.put_back(video_id, source_id):
        raise _refusal(video_id, source_id, "That file is the video's current one already.")
    wake_worker_soon()
    sweep_soon()
    return get_video(video_id, origin)


def delete_source(video_id: str, source_id: str, origin: str) -> VideoDetails:
    """Delete the previous source, or give up a replacement that waits, runs or has failed."""
    if not with_disk_reserve(commands.delete_source, video_id, source_id):
        raise _refusal(video_id, source_id, "That file is now the video's current one, so it stays.")
    sweep_soon()
    return get_video(video_id, origin)


def _refusal(video_id: str, source_id: str, if_current: str) -> ApiError:
    if existing(video_id).source_id == source_id:
        return ApiError(Problem.CONFLICT, if_current)
    return ApiError(Problem.NOT_FOUND, "The video has no such earlier file or replacement.")
