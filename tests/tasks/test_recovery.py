"""Deploys, lost workers and second workers."""

import json
import signal
from contextlib import closing

import psycopg2
import pytest

from tests.support.clips import make_clip
from tests.support.rig import Rig, are_gone, inodes
from tests.support.servers import Postgres
from tests.support.waiting import wait_for

INTERRUPTED = "Processing was interrupted by a worker restart."


@pytest.mark.parametrize("whole_service", [False, True])
def test_sigterm_returns_the_video_to_the_head_and_the_next_worker_resumes(
    rig, short, tmp_path, whole_service
):
    video_id = rig.begin(make_clip(tmp_path / "clip.mp4", seconds=40, rate=10))
    older = rig.site.insert(short, created_at="2020-01-01")
    wait_for(lambda: len(rig.segments(video_id)) >= 3)
    for process in rig.processes() if whole_service else [rig.worker]:
        process.terminate()
    assert rig.worker.wait(10) == 0

    assert (rig.status(video_id), rig.column(video_id, "processing_error")) == ("queued", None)
    assert rig.is_tidy()
    assert are_gone(rig.processes())
    segments = rig.segments(video_id)
    rig.full_speed()
    rig.site.start("worker")
    rig.completes(older)
    assert rig.attempts() == [(video_id, "suspended"), (video_id, "completed"), (older, "completed")]
    assert inodes(segments) == segments
    assert (rig.frames(video_id), json.loads(rig.column(video_id, "warnings"))) == (400, [])


def test_sigterm_while_the_database_is_away_resumes_like_any_other_stop(make_site, long):
    with closing(Postgres()) as postgres:
        rig = Rig(make_site(DATABASE_URL=postgres.new_database()))
        site, video_id = rig.site, rig.begin(long)
        segments = rig.segments(video_id)

        def restart_and_resume():
            attempts = len(rig.attempts())
            site.sql("UPDATE queue_state SET lease_until = 0")  # To save the wait.
            rig.worker = site.start("worker")
            wait_for(lambda: len(rig.attempts()) > attempts or rig.status(video_id) == "failed")
            assert rig.attempts()[attempts - 1 :] == [(video_id, "suspended"), (video_id, None)]

        # The database refuses, and Redis goes with the worker, as under `onereel run`.
        postgres.stop()
        rig.worker.terminate()
        assert rig.worker.wait(10) == 0
        site.redis.client.flushall()
        postgres.start()
        restart_and_resume()

        # It hangs, so the platform kills the worker in the end. The next has a new disk.
        with closing(psycopg2.connect(site.env["DATABASE_URL"])) as blocker:
            blocker.cursor().execute("LOCK queue_state")
            wait_for(lambda: site.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), what="a query to hang")
            rig.worker.terminate()
            wait_for(lambda: site.redis.client.get("worker:stopped"), what="the note")
            rig.worker.kill()
            assert are_gone(rig.processes())
        [note] = site.data.glob("stopped-*")
        note.unlink()
        rig.full_speed()
        restart_and_resume()
        rig.completes(video_id)
        assert (inodes(segments), rig.frames(video_id)) == (segments, 600)
        site.stop()


def test_segments_of_another_plan_are_not_resumed(rig, long):
    video_id = rig.begin(long)
    rig.worker.terminate()
    rig.worker.wait(10)
    segments = rig.segments(video_id)
    rig.full_speed()
    rig.site.start("worker", ONEREEL_RUNGS="144")
    rig.completes(video_id)
    assert rig.is_tidy()
    assert (inodes(segments), rig.frames(video_id, "144p")) == ({}, 600)


@pytest.mark.parametrize("victims", ["tasks.worker.consumer", "onereel worker", "python"])
def test_a_lost_worker_fails_its_video_leaves_no_orphan_and_a_retry_resumes(rig, long, short, victims):
    video_id, following = rig.begin(long, short)
    orphans = [*rig.ffmpegs(), rig.consumer()]
    for process in rig.processes(victims):
        process.kill()
    assert are_gone(orphans)
    rig.full_speed()
    if victims != "tasks.worker.consumer":  # Which its own supervisor replaces.
        rig.site.start("worker")

    assert rig.ending(video_id) == INTERRUPTED
    rig.completes(following)
    assert rig.is_tidy()
    segments = rig.segments(video_id)
    rig.requeue(video_id)
    rig.completes(video_id)
    assert segments
    assert inodes(segments) == segments
    assert rig.frames(video_id) == 600


def test_startup_purges_what_a_lost_worker_left(rig, short):
    stranded = [rig.site.insert(short, processing_status=status) for status in ("transcoding", "finalizing")]
    waiting = rig.add(short)
    redis = rig.site.redis.client
    redis.set("video_processing:active_lock", stranded[0])
    redis.lpush("huey.redis.onereel", "a leftover message")
    redis.zadd("huey.schedule.onereel", {"a leftover retry": 2**40})
    rig.site.start("worker")
    rig.completes(waiting)
    assert [rig.ending(video_id) for video_id in stranded] == [INTERRUPTED] * 2
    assert not redis.exists("huey.schedule.onereel")
    assert "Unexpected error" not in rig.site.log


def test_a_second_worker_waits_and_takes_over_from_the_first(rig, long):
    video_id = rig.begin(long)
    rig.site.start("worker")
    wait_for(lambda: "Waiting for another worker's lease" in rig.site.log)
    count = len(rig.segments(video_id))
    wait_for(lambda: len(rig.segments(video_id)) > count)
    assert rig.attempts() == [(video_id, None)]
    assert len(rig.processes("tasks.worker.consumer")) == 1

    rig.full_speed()
    rig.worker.terminate()
    rig.completes(video_id)
    assert rig.attempts()[-1] == (video_id, "completed")
    assert rig.frames(video_id) == 600


def test_a_frozen_workers_encode_is_dead_before_another_takes_its_lease(rig, long, short):
    video_id, following = rig.begin(long, short)
    first_consumer = rig.consumer()
    rig.site.start("worker")
    [(first_holder,)] = rig.site.sql("SELECT lease_holder FROM queue_state")
    rig.worker.send_signal(signal.SIGSTOP)
    assert are_gone([first_consumer])
    assert rig.site.sql("SELECT lease_holder FROM queue_state") == [(first_holder,)]

    assert rig.ending(video_id) == INTERRUPTED
    rig.worker.send_signal(signal.SIGCONT)
    rig.completes(following)
    assert len(rig.processes("tasks.worker.consumer")) == 1
