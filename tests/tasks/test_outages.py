"""Services that go away and come back."""

from contextlib import closing

import psycopg2
import pytest

from tests.support.rig import Rig, are_gone, inodes
from tests.support.waiting import wait_for


@pytest.fixture
def database_server(rig, postgres):
    """Other tests share it, so it comes back whatever happens."""
    yield postgres
    if postgres.process.poll() is not None:
        postgres.start()


def test_work_goes_on_when_the_database_is_back(rig, database_server, long, short):
    site = rig.site
    rig.stop_worker()
    rig.start_worker(ONEREEL_LEASE_TTL=120)
    video_id, following = rig.begin(long, short)

    def outage(sign):
        """Returns a standby worker, which must not take the outage for a lost worker."""
        standbys = site.log.count("Waiting for another worker's lease")
        standby = site.start("worker")
        wait_for(lambda: site.log.count("Waiting for another worker's lease") > standbys)
        segments, ffmpegs = rig.segments(video_id), rig.ffmpegs()
        database_server.stop()
        wait_for(lambda: sign in site.log, what=sign)
        assert are_gone(ffmpegs)
        database_server.start()
        count = len(rig.segments(video_id))
        wait_for(lambda: len(rig.segments(video_id)) > count, what="work to go on")
        assert inodes(segments) == segments
        return standby

    standby = outage("Interrupted by an outage")
    rig.stop_worker()
    rig.worker = standby
    wait_for(lambda: len(rig.attempts()) == 2, what="the standby to take over")
    outage("Could not renew the lease")
    rig.full_speed()
    rig.completes(following)
    rig.completes(video_id)
    assert rig.frames(video_id) == 300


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
    assert rig.frames(video_id) == 300


def test_broken_or_unmounted_storage_holds_the_queue_until_it_is_back(make_site, short):
    rig = Rig(make_site("sqlite"))
    ids = [rig.add(short), rig.add(short)]
    storage, aside = rig.site.data / "storage", rig.site.folder / "aside"
    storage.rename(aside)
    storage.touch()
    rig.start_worker()
    assert wait_for(rig.hold_reason).startswith("Could not list the data folder")
    storage.unlink()
    storage.mkdir()
    wait_for(lambda: rig.hold_reason().startswith("The storage folder lacks"))
    assert rig.attempts() == []

    aside.rename(storage)  # It replaces an empty folder.
    for video_id in ids:
        rig.completes(video_id)
    assert rig.hold_reason() is None


def test_a_prefix_that_cannot_be_removed_blocks_no_other(rig, short):
    stuck, gone = (rig.site.insert(short, processing_status="failed") for _ in range(2))
    insert = "INSERT INTO discards VALUES (%s, %s), (%s, %s)"
    rig.site.sql(insert, f"videos/{stuck}", stuck, f"videos/{gone}/", gone)  # A folder, named as a file.
    rig.start_worker()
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


def test_sigterm_while_the_database_is_away_resumes_like_any_other_stop(rig, database_server, long):
    site, video_id = rig.site, rig.begin(long)
    segments = rig.segments(video_id)

    def restart_and_resume():
        attempts = len(rig.attempts())
        site.sql("UPDATE queue_state SET lease_until = 0")  # To save the wait.
        rig.start_worker()
        wait_for(lambda: len(rig.attempts()) > attempts or rig.status(video_id) == "failed")
        assert rig.attempts()[attempts - 1 :] == [(video_id, "suspended"), (video_id, None)]

    # The database refuses, and Redis goes with the worker, as under `onereel run`.
    database_server.stop()
    rig.worker.terminate()
    assert rig.worker.wait(10) == 0
    site.redis.client.flushall()
    database_server.start()
    restart_and_resume()

    # It hangs, so the platform kills the worker in the end. The next has a new disk.
    with closing(psycopg2.connect(site.env["DATABASE_URL"])) as blocker:
        blocker.cursor().execute("LOCK queue_state")
        wait_for(lambda: site.sql("SELECT 1 FROM pg_locks WHERE NOT granted"), what="a query to hang")
        rig.worker.terminate()
        wait_for(lambda: site.redis.client.get("worker:stopped"), what="the shutdown flag")
        rig.worker.kill()
        rig.worker.wait()
        assert are_gone(rig.processes())
    [flag] = site.data.glob("stopped-*")
    flag.unlink()
    rig.full_speed()
    restart_and_resume()
    rig.completes(video_id)
    assert (inodes(segments), rig.frames(video_id)) == (segments, 300)
