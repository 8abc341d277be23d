"""Each video's place in the queue, and when it will be done at this server's measured speed."""

from collections.abc import Sequence
from datetime import datetime
from statistics import median

import msgspec

from models.fields import now
from models.queue.attempts import Attempt, Outcome
from models.queue.order import Backlog, backlogs
from models.queue.state import QueueState
from models.videos import Status, Video

HISTORY = 10  # Recent attempts that stand for this server's speed.
PRIOR_WEIGHT = 0.01  # History counts as this share of the running video, so its own speed soon wins.


class Forecast(msgspec.Struct, frozen=True):
    queue_position: int | None = None  # 1 is next. None unless it waits.
    eta_seconds: int | None = None  # None while nothing is measured, or the queue is not moving.


class Speed(msgspec.Struct, frozen=True):
    seconds_per_work: float  # For the worker alone.
    speed_up: float  # By the encoders that help it now.
    work_per_byte: float
    overhead: float  # Seconds that a video takes beside encoding.

    def seconds_for(self, backlog: Backlog) -> float:
        work = backlog.work + backlog.unestimated_bytes * self.work_per_byte
        return work * self.seconds_per_work / self.speed_up + backlog.videos * self.overhead


def forecasts(videos: Sequence[Video], state: QueueState) -> dict[str, Forecast]:
    """For those that wait or run."""
    found, running = {}, Attempt.open()
    speed = _measured_speed(state.speed_up) if state.worker_is_alive else None
    wait = seconds_left(running, speed, now()) if running and speed else 0
    if running and running.work and speed and any(video.id == running.video_id for video in videos):
        found[running.video_id] = Forecast(None, round(wait))
    is_moving = not (state.is_paused or state.hold_reason)
    for video_id, backlog in backlogs(videos).items():
        eta = round(wait + speed.seconds_for(backlog)) if speed and is_moving else None
        found[video_id] = Forecast(backlog.videos, eta)
    return found


def seconds_left(attempt: Attempt, speed: Speed, at: datetime) -> float:
    expected = attempt.work * speed.seconds_per_work
    spent = attempt.timings.get(Status.TRANSCODING, 0) + attempt.helped_seconds
    whole = (spent + expected * PRIOR_WEIGHT) / (attempt.progress - attempt.resumed_from + PRIOR_WEIGHT)
    left = whole * (1 - attempt.progress) / speed.speed_up
    if attempt.retry_at:
        left += max(0, (attempt.retry_at - at).total_seconds())
    elif attempt.progressed_at:
        # Count down between segments, but never to zero while an encode is only slow.
        left -= min((at - attempt.progressed_at).total_seconds(), left / 2)
    return max(1, left + speed.overhead / 2)


def _measured_speed(speed_up: float) -> Speed | None:
    measured = Attempt.select().where(Attempt.progress > Attempt.resumed_from)
    completed = measured.where(Attempt.outcome == Outcome.COMPLETED).order_by(Attempt.started_at.desc())
    attempts = [*measured.where(Attempt.is_open == True), *completed.limit(HISTORY)]  # noqa: E712
    done = sum(attempt.work * (attempt.progress - attempt.resumed_from) for attempt in attempts)
    if not done:
        return None
    encoding = [attempt.timings.get(Status.TRANSCODING, 0) for attempt in attempts]
    return Speed(
        seconds_per_work=(sum(encoding) + sum(attempt.helped_seconds for attempt in attempts)) / done,
        speed_up=speed_up,
        work_per_byte=sum(a.work for a in attempts) / max(1, sum(a.source_size or 0 for a in attempts)),
        overhead=median(sum(a.timings.values()) - spent for a, spent in zip(attempts, encoding, strict=True)),
    )
