"""Estimating the work in videos that wait, from their headers, so that the ETA counts them fairly."""

from media.planning import estimate_work
from models.database import db
from models.queue.order import ORDER, WAITING
from models.videos import Video, original_key
from runtime.services import services

DEPTH = 200  # Further back, an estimate from the file's size will do.


class WorkEstimator:
    def __init__(self) -> None:
        self._tried: set[str] = set()

    def run(self) -> None:
        with db.connection_context():
            waiting = Video.select(Video.id, Video.work).where(WAITING).order_by(*ORDER).limit(DEPTH)
            unknown = [video.id for video in waiting if video.work is None]
        for video_id in unknown:
            if video_id not in self._tried:
                _estimate(video_id)
        self._tried = set(unknown)


def _estimate(video_id: str) -> None:
    work = estimate_work(services().storage.locate(original_key(video_id)), services().settings.rungs)
    with db.connection_context():
        Video.update(work=work).where(Video.id == video_id, Video.work.is_null()).execute()
