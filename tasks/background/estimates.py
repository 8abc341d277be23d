"""Estimating the work in videos that wait, from their headers, so that the ETA counts them fairly."""

from media.planning import estimate_work
from models.database import db
from models.queue.order import ORDER, WAITING
from models.sources import TO_ENCODE, Source
from models.videos import Video
from runtime.services import services

DEPTH = 200  # Further back, an estimate from the file's size will do.


class WorkEstimator:
    def __init__(self) -> None:
        self._tried: set[str] = set()

    def run(self) -> None:
        with db.connection_context():
            waiting = Video.select(TO_ENCODE, Video.work).where(WAITING).order_by(*ORDER).limit(DEPTH)
            unknown = [source_id for source_id, work in db.execute(waiting) if work is None]
        for source_id in unknown:
            if source_id not in self._tried:
                _estimate(source_id)
        self._tried = set(unknown)


def _estimate(source_id: str) -> None:
    with db.connection_context():
        if not (source := Source.get_or_none(Source.id == source_id)):
            return
    work = estimate_work(services().storage.locate(source.key), services().settings.rungs)
    with db.connection_context():
        is_still_unknown = (Video.id == source.video_id) & (source.id == TO_ENCODE) & Video.work.is_null()
        Video.update(work=work).where(is_still_unknown).execute()
