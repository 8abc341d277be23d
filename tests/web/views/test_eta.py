from datetime import timedelta

import pytest

from models.fields import now
from models.queue import lifecycle
from models.queue.attempts import Attempt
from models.queue.state import Encoder, QueueState, release_lease, set_encoders, set_paused, take_lease
from models.sources import Source
from models.videos import Video
from web.views.eta import Forecast, Speed, forecasts, seconds_left

ONE_TO_ONE = Speed(speed_up=1, seconds_per_work=1, work_per_byte=1, overhead=0)


@pytest.fixture
def history(database):
    """A server that does 10 work a second, on files of 1,000 bytes for each work."""
    take_lease("worker", 60)
    done = Video.create(processing_status="completed", size=100_000)
    timings = {"transcoding": 10, "preparing": 2}
    measured = {"source_size": done.size, "work": 100, "progress": 1, "timings": timings}
    Attempt.create(video_id=done.id, is_open=None, outcome="completed", **measured)


def forecast(video):
    return forecasts([Video.get_by_id(video.id)], QueueState.read()).get(video.id, Forecast())


def test_the_eta_counts_the_running_video_and_those_ahead(history):
    running, surveyed, unestimated = (
        Video.create(size=200_000),
        Video.create(work=300),
        Video.create(size=500_000),
    )
    lifecycle.claim(running).record(work=200, progress=0.5, timings={"transcoding": 10, "preparing": 2})
    assert forecast(running) == Forecast(None, 11)
    assert forecast(surveyed) == Forecast(1, 11 + 32)
    assert forecast(unestimated) == Forecast(2, 11 + 32 + 52)


def test_the_eta_follows_the_encoders_that_help(history):
    running = Video.create()
    attempt = lifecycle.claim(running)
    attempt.record(work=200, progress=0.5, timings={"transcoding": 4, "preparing": 2}, helped_seconds=6)
    assert forecast(running) == Forecast(None, 11)
    set_encoders(2, [Encoder("a", 8, 4), Encoder("b", 16, 0, "It has another FFmpeg.")])
    assert forecast(running) == Forecast(None, 10 / 5 + 1)


def test_a_replacements_work_is_measured_against_its_own_size(history):
    replaced, unestimated = Video.create(size=10), Video.create(size=500_000)
    Source.create(id="larger", video_id=replaced.id, key="larger", size=200_000)
    Video.update(next_source_id="larger").where(Video.id == replaced.id).execute()
    lifecycle.claim(replaced).record(work=200, progress=0.5, timings={"transcoding": 10, "preparing": 2})
    assert forecast(unestimated) == Forecast(1, 11 + 52)


@pytest.mark.parametrize("stop", [lambda: set_paused(True), lambda: release_lease("worker")])
def test_a_queue_that_is_not_moving_promises_no_time(history, stop):
    video = Video.create(work=100)
    assert forecast(video) == Forecast(1, 12)
    stop()
    assert forecast(video) == Forecast(1, None)


def test_no_time_is_promised_before_any_was_measured(database):
    take_lease("worker", 60)
    assert forecast(Video.create(work=100)) == Forecast(1, None)


def test_a_videos_own_speed_outweighs_history_after_a_tenth():
    twice_as_slow = Attempt(work=1000, progress=0.1, timings={"transcoding": 200})
    assert seconds_left(twice_as_slow, ONE_TO_ONE, now()) == pytest.approx(1800, rel=0.06)


def test_segments_from_an_earlier_attempt_do_not_count_as_speed():
    resumed = Attempt(work=1000, resumed_from=0.8, progress=0.9, timings={"transcoding": 100})
    assert seconds_left(resumed, ONE_TO_ONE, now()) == pytest.approx(100)


def test_the_wait_for_a_retry_is_added():
    at = now()
    waiting = Attempt(work=100, retry_at=at + timedelta(seconds=60))
    assert seconds_left(waiting, ONE_TO_ONE, at) == pytest.approx(160)
