"""How far a video has come, and what the queue is doing, as the admin and programs are told."""

import math
from collections.abc import Iterator, Sequence

from msgspec import Struct
from msgspec.structs import asdict

from models.fields import now
from models.queue.attempts import Attempt
from models.queue.order import WAITING
from models.queue.state import Encoder, QueueState
from models.streams import Stream
from models.videos import Status, Video
from web.auth.viewing import media_root
from web.views.eta import Forecast, forecasts

STAGES: dict[str, str] = {
    Status.PREPARING: "Reading the file.",
    Status.TRANSCODING: "Encoding.",
    Status.GENERATING_STORYBOARD: "Making the poster and the storyboard.",
    Status.CREATING_MANIFEST: "Writing the playlists.",
    Status.UPLOADING_TO_STORAGE: "Storing the last files.",
    Status.FINALIZING: "Publishing.",
}


class MediaUrls(Struct, frozen=True, kw_only=True):
    manifest_url: str | None
    preview_url: str | None
    poster_url: str | None
    storyboard_url: str | None


class VideoStatus(MediaUrls, frozen=True):
    video_id: str
    status: Status
    progress: float
    message: str
    error: str | None
    is_completed: bool
    is_failed: bool
    is_replacing: bool  # The status is that of its next source.
    is_trashed: bool  # Nothing more happens to it there.
    warnings: list[str]
    queue_position: int | None
    eta_seconds: int | None


class QueueStatus(Struct, frozen=True, kw_only=True):
    is_paused: bool
    hold_reason: str | None
    worker_is_alive: bool
    waiting: int
    running_video_id: str | None
    encoders: list[Encoder]
    message: str | None  # Why no video will start, if none will.


def statuses(videos: Sequence[Video], origin: str = "") -> list[VideoStatus]:
    return [status for _, status in with_statuses(videos, origin)]


def with_statuses(videos: Sequence[Video], origin: str = "") -> Iterator[tuple[Video, VideoStatus]]:
    """Each status with the row that it was made from, which may be newer than the one given.

    A few queries however many videos there are, and none if all have finished.
    """
    videos, running, draft = _with_work(videos)
    state = QueueState.read() if any(video.is_unfinished for video in videos) else None
    foreseen = forecasts(videos, state) if state else {}
    for video in videos:
        stage, forecast = Status(video.processing_status), foreseen.get(video.id, Forecast())
        attempt = running if running and running.video_id == video.id and video.is_in_progress else None
        said = _message(video, forecast.queue_position, attempt, state)
        status = VideoStatus(
            video_id=video.id,
            status=stage,
            progress=_progress(stage, attempt),
            message=said,
            error=_error(video) if stage is Status.FAILED else None,
            is_completed=stage is Status.COMPLETED,
            is_failed=stage is Status.FAILED,
            is_replacing=bool(video.next_source_id),
            is_trashed=video.is_trashed,
            warnings=video.warnings,
            queue_position=forecast.queue_position,
            eta_seconds=forecast.eta_seconds,
            **asdict(_urls(video, draft, media_root(video.id, origin=origin))),
        )
        yield video, status


def media_urls(video: Video, token: str = "", origin: str = "") -> MediaUrls:
    """All that a viewer needs of a status, at no cost in the length of the queue."""
    draft = None
    if not video.manifest_url:  # Or else they get that, and no preview.
        (video,), _, draft = _with_work([video])
    return _urls(video, draft, media_root(video.id, token, origin))


def queue_status() -> QueueStatus:
    state, running = QueueState.read(), Attempt.open()
    return QueueStatus(
        is_paused=state.is_paused,
        hold_reason=state.hold_reason,
        worker_is_alive=bool(state.worker_is_alive),
        waiting=Video.select().where(WAITING).count(),
        running_video_id=running.video_id if running else None,
        encoders=state.listed_encoders,
        message=why_idle(state),
    )


def why_idle(state: QueueState) -> str | None:
    if not state.worker_is_alive:
        return "No worker is running."
    if state.is_paused:
        return "The queue is paused."
    return f"The queue is held. {state.hold_reason}" if state.hold_reason else None


def _message(video: Video, position: int | None, attempt: Attempt | None, state: QueueState | None) -> str:
    status, at = video.processing_status, now()
    if video.is_trashed:
        return "In the trash."
    if status == Status.FAILED:
        return _error(video)
    if status == Status.COMPLETED or not state:
        return f"Ready to play. {video.notice or ''}".strip()
    if status == Status.QUEUED:
        place = "Next in the queue." if position in (1, None) else f"Number {position:,} in the queue."
        return f"{place} {why_idle(state) or ''}".strip()
    if not state.worker_is_alive:
        return f"Stalled. {why_idle(state)}"
    if attempt and attempt.retry_at and attempt.retry_at > at:
        wait = math.ceil((attempt.retry_at - at).total_seconds())
        return f"Trying again in {wait} s. {attempt.error or ''}".strip()
    return STAGES[status]


def _error(video: Video) -> str:
    return video.processing_error or "Processing failed."


def _progress(status: Status, attempt: Attempt | None) -> float:
    """100 only once there is nothing left to wait for."""
    if status is Status.COMPLETED:
        return 100
    return min(99, round(100 * attempt.progress, 1)) if attempt else 0


def _with_work(videos: Sequence[Video]) -> tuple[Sequence[Video], Attempt | None, Stream | None]:
    """The videos, the open attempt if one of them may be its own, and its draft if that can be played."""
    if not any(video.is_in_progress for video in videos):
        return videos, None, None
    running = Attempt.open()
    if running and running.preview and (draft := Stream.draft_of(running.video_id)):
        return videos, running, draft
    # One may have completed since it was read, and would seem to have neither a preview nor a manifest.
    fresh = [Video.get_or_none(Video.id == v.id) or v if v.is_in_progress else v for v in videos]
    return fresh, running, None


def _urls(video: Video, draft: Stream | None, root: str) -> MediaUrls:
    poster = video.shown_poster
    is_own = draft is not None and draft.video_id == video.id and video.is_in_progress
    return MediaUrls(
        manifest_url=f"{root}master.m3u8" if video.manifest_url else None,
        preview_url=f"{root}{draft.id}/preview.m3u8" if draft and is_own else None,
        poster_url=root + poster if poster else None,
        storyboard_url=root + video.storyboard if video.storyboard else None,
    )
