"""Failures inside a task and between tasks, and the limits on a task's time."""

import json
import re
import shutil

import pytest

from tests.support.rig import CONSUMER, are_gone, inodes
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def settings():
    return {"ONEREEL_RETRY_DELAY": 1.5, "ONEREEL_LEASE_TTL": 30}


def retries(rig, video_id):
    return re.findall(r"Retry (\d) of 3", rig.log_of(video_id))


def warnings(rig, video_id):
    return json.loads(rig.column(video_id, "warnings"))


def test_a_download_is_retried_three_times_and_a_retry_keeps_the_lock_and_its_count(rig, short):
    lost, late = (rig.add(short, processing_status="failed") for _ in range(2))
    for video_id in (lost, late):
        (rig.site.stored(video_id) / "original").rename(rig.site.stored(video_id) / "aside")
    rig.site.sql("UPDATE videos SET processing_status = 'queued'")
    rig.start_worker()
    wait_for(lambda: rig.site.redis.client.zcard("huey.schedule.onereel"), what="a scheduled retry")
    rig.site.redis.client.flushall()
    wait_for(lambda: len(retries(rig, lost)) > 1)
    assert (rig.lock(), rig.status(late)) == (lost, "queued")
    assert rig.ending(lost).endswith("is not in storage. Gave up after 3 retries.")
    assert retries(rig, lost) == ["1", "2", "3"]

    wait_for(lambda: retries(rig, late))
    shutil.copy(short, rig.site.stored(late) / "original")
    rig.completes(late)
    assert retries(rig, late) in (["1"], ["1", "2"], ["1", "2", "3"])
    assert rig.attempts() == [(lost, "failed"), (late, "completed")]


def test_failures_to_store_and_to_write_segments_are_retried_from_the_checkpoint(rig, long):
    video_id = rig.begin(long)
    segments = rig.segments(video_id)
    [scratch] = rig.site.data.glob("work/*/*")
    for folder, cause in [(next(iter(segments)).parent, "Could not write"), (scratch, "Not a directory")]:
        folder.rename(rig.site.folder / "aside")
        folder.touch()
        wait_for(lambda: rig.site.sql("SELECT 1 FROM attempts WHERE retry_at IS NOT NULL"), what="a retry")
        assert cause in rig.log_of(video_id)
        folder.unlink()
        (rig.site.folder / "aside").rename(folder)
        wait_for(lambda: rig.site.sql("SELECT 1 FROM attempts WHERE retries = 0"), what="progress")

    rig.full_speed()
    rig.completes(video_id)
    assert inodes(segments) == segments
    assert rig.frames(video_id) == 300


def test_the_rung_at_fault_is_skipped_and_the_others_kept(rig, two_rungs):
    video_id = rig.begin(two_rungs)
    rig.break_ffmpeg("144p")
    rig.full_speed()
    rig.completes(video_id)

    assert any(warning.startswith("The 144p rendition could not be") for warning in warnings(rig, video_id))
    assert "The injected fault" in rig.log_of(video_id)
    [(variants,)] = rig.site.sql("SELECT variants FROM streams")
    assert [variant["name"] for variant in json.loads(variants)] == ["180p"]
    assert rig.frames(video_id, "180p") == 300
    assert rig.is_tidy()
    assert not list(rig.site.stored(video_id).glob("*/144p"))


def test_a_video_fails_when_no_rung_succeeds(rig, short):
    rig.break_ffmpeg("libx264 ")
    video_id = rig.add(short)
    rig.start_worker()
    assert rig.ending(video_id).startswith("No rendition could be encoded.")
    assert retries(rig, video_id) == []
    assert rig.is_tidy()


def test_an_encode_that_was_killed_is_retried_with_every_rung(rig, two_rungs):
    video_id = rig.begin(two_rungs)
    rig.crawling_ffmpeg().kill()
    rig.completes(video_id)
    assert retries(rig, video_id) == ["1"]
    assert warnings(rig, video_id) == []
    assert rig.frames(video_id, "180p") == 300


def test_a_rung_is_not_blamed_for_a_second_kill_in_a_row(rig, two_rungs):
    rig.kill_next_encodes(2)  # The ladder, and then the first rung as it is tried alone.
    video_id = rig.add(two_rungs)
    rig.start_worker()
    rig.completes(video_id)
    assert (retries(rig, video_id), warnings(rig, video_id)) == (["1"], [])
    assert rig.frames(video_id, "180p") == 300


def test_a_video_completes_without_its_storyboard_and_poster(rig, short):
    rig.break_ffmpeg("rawvideo|image2")
    video_id = rig.add(short)
    rig.start_worker()
    rig.completes(video_id)
    assert [warning.partition(" could not")[0] for warning in warnings(rig, video_id)] == [
        "The storyboard",
        "The poster",
    ]
    assert (rig.column(video_id, "poster"), rig.column(video_id, "storyboard")) == (None, None)
    assert "The storyboard could not be made" in rig.log_of(video_id)


def test_an_unexpected_exception_is_caught_between_tasks(rig, long, short):
    video_id, following = rig.begin(long, short)
    rig.site.sql("UPDATE streams SET plan = '[]'")
    error = (
        "Pipeline stopped during 'transcoding' (transcode): ValidationError('Expected `object`, got `array`')"
    )
    assert rig.ending(video_id) == error
    rig.completes(following)
    assert f"[queue] Pipeline failed for video_id: {video_id}" in rig.site.log
    assert "Traceback" in rig.log_of(video_id)


def test_an_error_in_handing_over_is_caught_and_never_overwrites_completed(rig, short):
    for task in ("create_manifest", "hand_off"):
        (rig.bin / f"before-{task}").write_text(f"raise ValueError({task!r})")
    first, second, third = (rig.add(short) for _ in range(3))
    rig.start_worker()
    rig.completes(third)
    error = "Pipeline stopped during 'creating_manifest' (generate_storyboard): ValueError('create_manifest')"
    assert rig.ending(first) == error
    assert "ValueError('hand_off')" in rig.log_of(second)
    rig.completes(second)


def test_the_limits_stop_a_stuck_task_and_one_that_ignores_them_but_not_a_long_encode(rig, long, short):
    rig.stop_worker()
    rig.start_worker(ONEREEL_SOFT_LIMIT=7, ONEREEL_HARD_LIMIT=10, ONEREEL_SPAN_SECONDS=180)
    video_id, deaf, following = rig.begin(long, long, short)
    spent = "SELECT CAST(CAST(timings AS json) ->> 'transcoding' AS float) FROM attempts"
    wait_for(lambda: rig.site.sql(spent)[0][0] > 8, what="more work than one task may do")
    assert rig.status(video_id) == "transcoding"

    stuck = rig.crawling_ffmpeg()
    rig.slow()
    assert rig.ending(video_id) == "Stopped during 'transcoding': it ran past the limit of 7 s."
    assert are_gone([stuck])

    wait_for(lambda: rig.segments(deaf))
    ffmpeg = rig.crawling_ffmpeg()
    ffmpeg.parent().suspend()
    doomed = [ffmpeg, *rig.processes(CONSUMER)]
    assert rig.ending(deaf) == "Killed during 'transcoding': it ran past the hard limit of 10 s."
    assert are_gone(doomed)
    rig.completes(following)
    assert rig.is_tidy()
    rig.stop_worker()
