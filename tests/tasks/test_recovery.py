"""Deploys, lost workers and second workers."""

import json
import signal
from contextlib import suppress

import psutil

from tests.support.clips import make_clip
from tests.support.rig import CONSUMER, LOCK, are_gone, inodes
from tests.support.waiting import wait_for

INTERRUPTED = "Processing was interrupted by a worker restart."


def test_startup_purges_what_a_lost_worker_left_and_nothing_is_consumed_until_it_has(rig, short):
    rig.stop_worker()
    stranded = [rig.site.insert(short, processing_status=status) for status in ("transcoding", "finalizing")]
    waiting = rig.add(short)
    redis = rig.site.redis.client
    redis.set(LOCK, stranded[0])
    redis.lpush("huey.redis.onereel", "a leftover message")
    redis.zadd("huey.schedule.onereel", {"a leftover retry": 2**40})
    (rig.bin / "flush-fails").touch()
    rig.start_worker()
    wait_for(lambda: rig.site.log.count("ValueError: The injected fault") > 1, what="the hook's second try")
    assert (redis.llen("huey.redis.onereel"), rig.attempts()) == (1, [])

    (rig.bin / "flush-fails").unlink()
    rig.completes(waiting)
    assert [rig.ending(video_id) for video_id in stranded] == [INTERRUPTED] * 2
    assert not redis.exists("huey.schedule.onereel")
    assert rig.site.log.count("Traceback") == rig.site.log.count("ValueError: The injected fault")


def test_sigterm_returns_the_video_to_the_head_and_the_next_worker_resumes(rig, short, tmp_path):
    video_id = rig.begin(make_clip(tmp_path / "clip.mp4", 30, "64x36", rate=10))
    older = rig.site.insert(short, created_at="2020-01-01")
    segments = {}
    for is_whole_service in (False, True):
        rig.start_worker()
        wait_for(lambda: len(rig.segments(video_id)) >= len(segments) + 3)
        for process in rig.processes() if is_whole_service else [rig.worker]:
            with suppress(psutil.NoSuchProcess):
                process.terminate()
        assert rig.worker.wait(10) == 0
        assert (rig.status(video_id), rig.column(video_id, "processing_error")) == ("queued", None)
        assert rig.is_tidy()
        assert are_gone(rig.processes())
        segments.update(rig.segments(video_id) | segments)  # Each keeps the inode that it first had.

    # Nor does it fail the video if the signal reaches the consumer alone.
    rig.start_worker()
    rig.ffmpegs()
    rig.full_speed()
    rig.consumers()[0].terminate()
    rig.completes(older)
    assert rig.attempts() == [*[(video_id, "suspended")] * 3, (video_id, "completed"), (older, "completed")]
    assert inodes(segments) == segments
    assert (rig.frames(video_id), json.loads(rig.column(video_id, "warnings"))) == (300, [])


def test_a_lost_worker_fails_its_video_leaves_no_orphan_and_a_retry_resumes(rig, long, short):
    video_id, following = rig.begin(long, short, with_hole=True)
    segments = rig.segments(video_id)
    for victims, is_supervisor_lost in [
        (lambda ffmpeg: [ffmpeg.parent()], False),  # Huey's worker, which the OOM killer would pick.
        (lambda ffmpeg: rig.consumers(), False),
        (lambda ffmpeg: [rig.worker], True),
        (lambda ffmpeg: rig.processes("python"), True),
    ]:
        rig.requeue(following)
        ffmpeg = rig.crawling_ffmpeg()
        orphans = [ffmpeg, *rig.processes(CONSUMER)]
        for process in victims(ffmpeg):
            with suppress(psutil.NoSuchProcess):
                process.kill()
        assert are_gone(orphans)
        if is_supervisor_lost:
            rig.worker.wait()
            rig.start_worker()

        assert rig.ending(video_id) == INTERRUPTED
        rig.completes(following)
        assert rig.is_tidy()
        rig.slow()
        rig.requeue(video_id)
    rig.full_speed()
    rig.completes(video_id)
    assert inodes(segments) == segments
    assert rig.frames(video_id) == 300


def test_a_frozen_workers_encode_is_dead_before_another_takes_its_lease(rig, long, short):
    video_id, following = rig.begin(long, short)
    first_consumer = rig.processes(CONSUMER)
    rig.site.start("worker")
    [(first_holder,)] = rig.site.sql("SELECT lease_holder FROM queue_state")
    frozen, rig.worker = rig.worker, rig.site.processes[-1]
    frozen.send_signal(signal.SIGSTOP)
    assert are_gone(first_consumer)
    assert rig.site.sql("SELECT lease_holder FROM queue_state") == [(first_holder,)]

    assert rig.ending(video_id) == INTERRUPTED
    frozen.send_signal(signal.SIGCONT)
    rig.completes(following)
    assert len(rig.consumers()) == 1


def test_a_second_worker_waits_takes_over_and_resumes_no_segments_of_another_plan(rig, two_rungs):
    video_id = rig.begin(two_rungs)
    rig.site.start("worker", ONEREEL_RUNGS="144")
    wait_for(lambda: "Waiting for another worker's lease" in rig.site.log)
    segments = rig.segments(video_id)
    wait_for(lambda: len(rig.segments(video_id)) > len(segments))
    assert rig.attempts() == [(video_id, None)]
    assert len(rig.consumers()) == 1

    rig.crawling_ffmpeg()
    rig.stop_worker()
    rig.completes(video_id)
    assert rig.attempts() == [(video_id, "suspended"), (video_id, "completed")]
    assert rig.is_tidy()
    assert (inodes(segments), rig.frames(video_id, "144p")) == ({}, 300)
