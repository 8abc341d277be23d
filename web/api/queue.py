"""Following videos through the queue, and steering it."""

from typing import Annotated

from msgspec import Meta, Struct

from models.queue import commands
from models.queue.state import set_paused
from models.videos import Video
from web.api.background import sweep_soon, wake_worker_soon
from web.api.operations import Input, text
from web.auth.viewing import existing
from web.errors import ApiError, Problem
from web.views.status import QueueStatus, VideoStatus, queue_status, statuses

MAX_POLLED = 200


class Poll(Input, frozen=True):
    ids: Annotated[str, text(20_000), Meta(description=f"Up to {MAX_POLLED}, with commas between")] = ""


class Statuses(Struct, frozen=True):
    videos: list[VideoStatus]
    queue: QueueStatus


def get_status(video_id: str, origin: str) -> VideoStatus:
    """How far a video has come."""
    return statuses([existing(video_id)], origin)[0]


def poll_statuses(query: Poll, origin: str) -> Statuses:
    """The statuses of many videos, without those that do not exist, and the queue's."""
    ids = list(dict.fromkeys(query.ids.split(",")))
    if len(ids) > MAX_POLLED:
        raise ApiError(Problem.INVALID, f"One poll takes at most {MAX_POLLED} IDs.")
    videos = sorted(Video.select().where(Video.id.in_(ids)), key=lambda video: ids.index(video.id))
    return Statuses(statuses(videos, origin), queue_status())


def retry(video_id: str, origin: str) -> VideoStatus:
    """Queue a video again, whatever its state. It keeps playing, and a failed replacement is tried again."""
    commands.retry(video_id)
    status = get_status(video_id, origin)
    wake_worker_soon()
    return status


def cancel(video_id: str, origin: str) -> VideoStatus:
    """Stop a video that waits or runs, and drop its replacement. Unless it has a stream, it fails."""
    if not commands.cancel(video_id):
        status = existing(video_id).processing_status
        raise ApiError(Problem.CONFLICT, f"The video has already {status}, so there is nothing to cancel.")
    sweep_soon()
    return get_status(video_id, origin)


def process_next(video_id: str, origin: str) -> VideoStatus:
    """Move a waiting video to the head of the queue."""
    if not commands.process_next(video_id):
        existing(video_id)
        raise ApiError(Problem.CONFLICT, "Only a video that waits in the queue can be moved to its head.")
    return get_status(video_id, origin)


def get_queue() -> QueueStatus:
    """What the queue is doing."""
    return queue_status()


def pause() -> QueueStatus:
    """Let the running video finish, and start no other."""
    set_paused(True)
    return queue_status()


def resume() -> QueueStatus:
    """Start videos again."""
    set_paused(False)
    wake_worker_soon()
    return queue_status()
