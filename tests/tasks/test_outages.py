"""Services that go away and come back, lost and late messages, and a full disk."""

import subprocess
import sys
from contextlib import closing

import pytest

from tests.support.rig import Rig, are_gone, inodes
from tests.support.servers import Postgres
from tests.support.waiting import wait_for


def run_python(rig, code):
    setup = "from tasks.services import *; services(); from tasks import lock, pipeline; "
    subprocess.run([sys.executable, "-c", setup + code], env=rig.site.environ(), check=True)


def test_work_goes_on_when_redis_is_wiped_or_restarted(rig, long, short):
    video_id, following = rig.begin(long, short)
    rig.site.redis.client.flushall()
    wait_for(lambda: rig.lock() == video_id, what="the lock's return")

    rig.site.redis.stop()
    wait_for(lambda: "Waiting for the database or Redis" in rig.site.log, what="the pipeline to be lost")
    rig.full_speed()
    rig.site.redis.start()
    rig.completes(following)
    assert "Dispatching 'transcoding' again" in rig.log_of(video_id)
    assert rig.attempts() == [(video_id, "completed"), (following, "completed")]
    assert rig.frames(video_id) == 600


@pytest.mark.parametrize(
    ("lease", "sign"), [(120, "Interrupted by an outage"), (6, "Could not renew the lease")]
)
def test_work_goes_on_when_the_database_is_back(make_site, long, short, lease, sign):
    with closing(Postgres()) as postgres:
        rig = Rig(make_site(DATABASE_URL=postgres.new_database(), ONEREEL_LEASE_TTL=lease))
        video_id, following = rig.begin(long, short)
        rig.site.start("worker")  # A standby, which must not take the outage for a lost worker.
        wait_for(lambda: "Waiting for another worker's lease" in rig.site.log)
        segments, ffmpegs = rig.segments(video_id), rig.ffmpegs()
        postgres.stop()
        wait_for(lambda: sign in rig.site.log, what=sign)
        assert are_gone(ffmpegs)
        rig.full_speed()
        postgres.start()

        rig.completes(following)
        rig.completes(video_id)
        assert inodes(segments) == segments
        assert rig.frames(video_id) == 600


def test_late_and_repeated_messages_change_nothing(rig, long):
    video_id = rig.begin(long)
    [(old,)] = rig.site.sql("SELECT id FROM attempts")
    rig.requeue(video_id)
    wait_for(lambda: len(rig.attempts()) == 2)
    late = [
        f"pipeline.hand_off.call_local({old!r})",
        f"pipeline.on_pipeline_failed.call_local({old!r}, 'transcode', 'late')",
        "lock.release('another video')",
        f"assert services().redis.get(lock.KEY).decode() == {video_id!r}",
        f"pipeline.dispatch(pipeline.Attempt.get_by_id({old!r}))",
        "pipeline.dispatch(pipeline.Attempt.open())",
    ]
    wait_for(lambda: rig.lock() == video_id)
    run_python(rig, "; ".join(late))
    rig.full_speed()
    rig.completes(video_id)
    assert rig.attempts() == [(video_id, "stopped"), (video_id, "completed")]
    assert rig.frames(video_id) == 600


@pytest.mark.parametrize("reason", ["Could not list the data folder", "The storage folder lacks"])
def test_broken_or_unmounted_storage_holds_the_queue_until_it_is_back(rig, short, reason):
    ids = [rig.add(short), rig.add(short)]
    storage, aside = rig.site.data / "storage", rig.site.folder / "aside"
    storage.rename(aside)
    storage.touch() if "list" in reason else storage.mkdir()
    rig.site.start("worker")
    assert wait_for(rig.hold_reason).startswith(reason)
    assert rig.attempts() == []

    if storage.is_file():
        storage.unlink()
    aside.rename(storage)  # It replaces an empty folder.
    for video_id in ids:
        rig.completes(video_id)
    assert rig.hold_reason() is None


def test_a_full_disk_fails_nothing_and_the_queue_goes_on_when_there_is_room(rig, long, short, tmp_path):
    # A real disk is too large to fill, so the worker is shown its own figure for the free space.
    (tmp_path / "sitecustomize.py").write_text(
        "import os, shutil\n"
        "real = shutil.disk_usage\n"
        f"is_full = lambda: os.path.exists({str(tmp_path / 'full')!r})\n"
        "shutil.disk_usage = lambda path: real(path)._replace(free=10**6) if is_full() else real(path)\n"
    )
    rig.site.env["PYTHONPATH"] = tmp_path
    rig.site.start("web")
    video_id, following = rig.begin(long, short)
    (tmp_path / "full").touch()

    assert wait_for(rig.hold_reason).startswith("The disk is nearly full")
    assert [rig.status(video_id), rig.status(following)] == ["queued", "queued"]
    assert "The disk is nearly full" in rig.site.status(following)["message"]
    segments = rig.segments(video_id)

    rig.full_speed()
    (tmp_path / "full").unlink()
    rig.completes(following)
    assert rig.attempts() == [(video_id, "suspended"), (video_id, "completed"), (following, "completed")]
    assert inodes(segments) == segments


def test_a_prefix_that_cannot_be_removed_blocks_no_other(rig, short):
    stuck, gone = (rig.site.insert(short, processing_status="failed") for _ in range(2))
    rig.site.sql(
        "INSERT INTO discards VALUES (%s, %s)", f"videos/{stuck}", stuck
    )  # A folder, named as a file.
    rig.site.sql("INSERT INTO discards VALUES (%s, %s)", f"videos/{gone}/", gone)
    rig.site.start("worker")
    wait_for(lambda: "sweep: Could not delete" in rig.site.log)
    assert not rig.site.stored(gone).exists()
    assert rig.site.sql("SELECT video_id FROM discards") == [(stuck,)]


def test_a_database_that_refuses_writes_is_not_hammered(rig, long):
    video_id = rig.begin(long)
    rig.site.sql(
        "CREATE SEQUENCE refusals;"
        "CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS"
        "  $$ BEGIN PERFORM nextval('refusals'); RAISE disk_full; END $$;"
        "CREATE TRIGGER refuse BEFORE UPDATE ON attempts EXECUTE FUNCTION refuse()"
    )
    leases = set()
    wait_for(lambda: "Interrupted by an outage" in rig.site.log)
    wait_for(lambda: leases.update(rig.site.sql("SELECT lease_until FROM queue_state")) or len(leases) > 3)
    rig.full_speed()
    rig.site.sql("DROP TRIGGER refuse ON attempts")
    # Against the supervisor's own pace, so that a slow machine changes nothing.
    assert rig.site.sql("SELECT last_value FROM refusals")[0][0] < 5 * len(leases)
    rig.completes(video_id)
