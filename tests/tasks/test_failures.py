"""Failures inside a task and between tasks, and the limits on a task's time."""

import json
import re
import shutil
import signal

from tests.support.rig import are_gone, inodes
from tests.support.waiting import wait_for


def retries(rig, video_id):
    return re.findall(r"Retry (\d) of 3", rig.log_of(video_id))


def warnings(rig, video_id):
    return json.loads(rig.column(video_id, "warnings"))


def test_a_file_that_is_no_video_fails_at_once_and_the_next_runs(rig, short, tmp_path):
    (tmp_path / "notes.mp4").write_text("Milk, eggs, bread.\n" * 50)
    site = rig.site
    site.start("web")
    bad, good = site.upload(tmp_path / "notes.mp4"), site.upload(short)
    site.start("worker")
    rig.completes(good)

    status = site.status(bad)
    assert (status["is_failed"], status["is_completed"], status["manifest_url"]) == (True, False, None)
    assert "not a video" in status["error"]
    assert retries(rig, bad) == []
    assert f"[queue] Pipeline failed for video_id: {bad}" in site.log
    watch_page = site.api.get(f"/watch/{bad}", headers={"Authorization": ""}).text
    assert "This video is still processing" in watch_page
    assert "not a video" not in watch_page
    assert rig.is_tidy()


def test_a_download_is_retried_three_times_and_then_fails(rig, short):
    video_id, following = rig.add(short), rig.add(short)
    (rig.site.stored(video_id) / "original").unlink()
    rig.site.start("worker")
    assert rig.ending(video_id).endswith("is not in storage. Gave up after 3 retries.")
    assert retries(rig, video_id) == ["1", "2", "3"]
    rig.completes(following)
    assert rig.attempts() == [(video_id, "failed"), (following, "completed")]


def test_a_retry_keeps_the_lock_and_its_count_through_a_wipe(rig, short):
    video_id, following = rig.add(short), rig.add(short)
    original = rig.site.stored(video_id) / "original"
    original.unlink()
    rig.site.start("worker", ONEREEL_RETRY_DELAY=2)
    wait_for(lambda: rig.site.redis.client.zcard("huey.schedule.onereel"), what="a scheduled retry")
    rig.site.redis.client.flushall()

    wait_for(lambda: len(retries(rig, video_id)) > 1)
    assert (rig.lock(), rig.status(following)) == (video_id, "queued")
    shutil.copy(short, original)
    rig.completes(video_id)
    assert retries(rig, video_id) in (["1", "2"], ["1", "2", "3"])


def test_failures_to_store_and_to_write_segments_are_retried_from_the_checkpoint(rig, long):
    rig.site.env["ONEREEL_RETRY_DELAY"] = 1.5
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
    assert rig.frames(video_id) == 600


def test_the_rung_at_fault_is_skipped_and_the_others_kept(rig, long):
    video_id = rig.begin(long)
    rig.break_ffmpeg("144p")
    rig.full_speed()
    rig.completes(video_id)

    assert any(warning.startswith("The 144p rendition could not be") for warning in warnings(rig, video_id))
    assert "The injected fault" in rig.log_of(video_id)
    [(variants,)] = rig.site.sql("SELECT variants FROM streams")
    assert [variant["name"] for variant in json.loads(variants)] == ["180p"]
    assert rig.frames(video_id) == 600
    assert rig.is_tidy()
    assert not list(rig.site.stored(video_id).glob("*/144p"))


def test_a_video_fails_when_no_rung_succeeds(rig, short):
    rig.break_ffmpeg("libx264 ")
    video_id = rig.add(short)
    rig.site.start("worker")
    assert rig.ending(video_id).startswith("No rendition could be encoded.")
    assert retries(rig, video_id) == []
    assert rig.is_tidy()


def test_an_encode_that_was_killed_is_retried_with_every_rung(rig, long):
    rig.site.env["ONEREEL_SPAN_SECONDS"] = 180
    video_id = rig.begin(long)
    rig.full_speed()
    rig.ffmpegs()[0].kill()
    rig.completes(video_id)
    assert retries(rig, video_id) == ["1"]
    assert warnings(rig, video_id) == []
    assert rig.frames(video_id) == 600


def test_a_video_completes_without_its_storyboard_and_poster(rig, short):
    rig.break_ffmpeg("rawvideo|image2")
    video_id = rig.add(short)
    rig.site.start("worker")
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


def test_an_error_in_handing_over_is_caught_and_never_overwrites_completed(rig, short, tmp_path):
    (tmp_path / "sitecustomize.py").write_text(
        "from huey import Huey\n"
        "faults, enqueue = ['create_manifest', 'hand_off'], Huey.enqueue\n"
        "def faulty(self, task):\n"
        "    if faults and task.name == faults[0]: raise ValueError(faults.pop(0))\n"
        "    return enqueue(self, task)\n"
        "Huey.enqueue = faulty\n"
    )
    first, second, third = (rig.add(short) for _ in range(3))
    rig.site.start("worker", PYTHONPATH=tmp_path)
    rig.completes(third)
    error = "Pipeline stopped during 'creating_manifest' (generate_storyboard): ValueError('create_manifest')"
    assert rig.ending(first) == error
    assert "ValueError('hand_off')" in rig.log_of(second)
    rig.completes(second)


def test_the_soft_limit_stops_a_stuck_encode_but_not_a_long_one(rig, long, short):
    rig.site.env |= {"ONEREEL_SOFT_LIMIT": 7, "ONEREEL_SPAN_SECONDS": 180}
    video_id, following = rig.begin(long, short)
    spent = "SELECT CAST(CAST(timings AS json) ->> 'transcoding' AS float) FROM attempts"
    wait_for(lambda: rig.site.sql(spent)[0][0] > 8, what="more work than one task may do")
    assert rig.status(video_id) == "transcoding"

    (rig.bin / "ffmpeg.new").write_text("#!/bin/sh\nexec sleep 1000\n")
    (rig.bin / "ffmpeg.new").chmod(0o755)
    (rig.bin / "ffmpeg.new").replace(rig.bin / "ffmpeg")
    stuck = wait_for(lambda: rig.processes("sleep 1000"))
    (rig.bin / "ffmpeg").unlink()
    assert rig.ending(video_id) == "Stopped during 'transcoding': it ran past the limit of 7 s."
    assert are_gone(stuck)
    rig.completes(following)


def test_the_hard_limit_kills_a_task_that_ignores_the_soft_one(rig, long, short):
    rig.site.env |= {"ONEREEL_SOFT_LIMIT": 7, "ONEREEL_HARD_LIMIT": 8}
    video_id, following = rig.begin(long, short)
    doomed = [*rig.ffmpegs(), rig.consumer()]
    doomed[-1].send_signal(signal.SIGSTOP)
    assert rig.ending(video_id) == "Killed during 'transcoding': it ran past the hard limit of 8 s."
    assert are_gone(doomed)
    rig.completes(following)
    assert rig.is_tidy()
