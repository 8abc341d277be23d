"""The Redis lock, and messages that come late or twice."""

import json
import subprocess
import sys

import pytest

from tests.support.rig import LOCK, are_gone, inodes
from tests.support.waiting import wait_for

CLEARED = "[queue] Cleared a stale lock of video_id: "


@pytest.fixture(scope="module")
def settings():
    return {"ONEREEL_LEASE_TTL": 30, "ONEREEL_RETRY_DELAY": 600}


def test_it_names_the_running_video_is_renewed_and_another_videos_stops_the_step(rig, long):
    video_id, redis = rig.begin(long), rig.site.redis.client
    segments, ffmpeg = rig.segments(video_id), rig.crawling_ffmpeg()
    assert rig.lock() == video_id
    assert 21500 < redis.ttl(LOCK) <= 21600
    redis.expire(LOCK, 100)
    wait_for(lambda: redis.ttl(LOCK) > 21500, what="the renewal")
    redis.delete(LOCK)
    wait_for(lambda: rig.lock() == video_id, what="the lock's return")
    assert ffmpeg.is_running()

    redis.set(LOCK, "another")
    assert are_gone([ffmpeg])
    rig.completes(video_id)
    assert rig.site.log.count(CLEARED) == rig.site.log.count(CLEARED + "another") == 1
    assert rig.attempts() == [(video_id, "suspended"), (video_id, "completed")]
    assert (inodes(segments), rig.frames(video_id)) == (segments, 300)


def test_no_step_starts_under_another_videos_lock(rig, short):
    (rig.bin / "before-create_manifest").write_text(f"redis.set({LOCK!r}, 'another')")
    rig.start_worker()
    rig.completes(rig.add(short))
    [(stage, timings)] = rig.site.sql("SELECT stage, timings FROM attempts WHERE outcome = 'suspended'")
    assert stage == "creating_manifest"
    assert list(json.loads(timings)) == ["preparing", "transcoding", "generating_storyboard"]
    assert CLEARED + "another" in rig.site.log


def test_nor_does_a_video_wait_for_its_retry_under_one(rig, short):
    original = rig.site.stored(video_id := rig.add(short, processing_status="failed")) / "original"
    aside = original.rename(original.with_name("aside"))
    rig.requeue(video_id)
    rig.start_worker()
    wait_for(lambda: "Retry 1 of 3" in rig.log_of(video_id))
    aside.rename(original)
    rig.site.redis.client.set(LOCK, "another")
    rig.completes(video_id)
    assert rig.attempts() == [(video_id, "suspended"), (video_id, "completed")]


def test_one_that_names_no_running_video_does_not_jam_the_queue(rig, short):
    rig.start_worker()
    assert rig.is_tidy()
    rig.site.redis.client.set(LOCK, "long-gone", ex=21600)
    wait_for(lambda: CLEARED + "long-gone" in rig.site.log)
    rig.site.redis.client.lpush(LOCK, "not even a string")
    rig.completes(rig.add(short))


def test_late_and_repeated_messages_change_nothing(rig, long):
    video_id = rig.begin(long)
    [(old,)] = rig.site.sql("SELECT id FROM attempts")
    rig.requeue(video_id)
    wait_for(lambda: len(rig.attempts()) == 2 and rig.status(video_id) == "transcoding")
    late = f"""
from runtime.services import services
from tasks import lock, pipeline
redis = services().redis
pipeline.hand_off.call_local({old!r})
pipeline.on_pipeline_failed.call_local({old!r}, "transcode", "late")
lock.release("another video")
assert not lock.renew("another video")
assert redis.get(lock.KEY).decode() == {video_id!r}
pipeline.dispatch(pipeline.Attempt.get_by_id({old!r}))
pipeline.dispatch(attempt := pipeline.Attempt.open())
attempt.stage = "preparing"
pipeline.dispatch(attempt)
"""
    subprocess.run([sys.executable, "-c", late], env=rig.site.environ(), check=True)
    rig.full_speed()
    rig.completes(video_id)
    assert rig.attempts() == [(video_id, "stopped"), (video_id, "completed")]
    assert rig.frames(video_id) == 300
