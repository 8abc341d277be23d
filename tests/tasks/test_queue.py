"""The queue's rule and its lock, and editing the queue with plain SQL."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from tests.support.rig import LOCK, Rig, are_gone
from tests.support.waiting import free_port, wait_for


def test_racing_uploads_run_one_at_a_time_oldest_first(rig, short):
    site, second_port = rig.site, free_port()
    site.start("web")
    site.start("web", PORT=second_port)
    site.api.post("/api/queue/pause").raise_for_status()
    site.start("worker")
    with ThreadPoolExecutor() as pool:
        ids = list(pool.map(lambda n: site.upload(short, port=(site.port, second_port)[n % 2]), range(5)))
    assert sorted(site.status(video_id)["queue_position"] for video_id in ids) == [1, 2, 3, 4, 5]

    by_age = [video_id for (video_id,) in site.sql("SELECT id FROM videos ORDER BY created_at")]
    site.api.post(f"/api/videos/{by_age[-1]}/process-next").raise_for_status()
    site.api.post("/api/queue/resume").raise_for_status()
    rig.completes(by_age[-2])

    assert rig.is_tidy()
    assert rig.attempts() == [(video_id, "completed") for video_id in (by_age[-1], *by_age[:-1])]
    times = site.sql("SELECT started_at, ended_at FROM attempts ORDER BY started_at")
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(times))


def test_the_lock_names_the_running_video_and_is_renewed(rig, long):
    video_id = rig.begin(long)
    redis = rig.site.redis.client
    assert rig.lock() == video_id
    assert 21500 < redis.ttl(LOCK) <= 21600
    redis.expire(LOCK, 100)
    wait_for(lambda: redis.ttl(LOCK) > 21500, what="the renewal")


def test_a_lock_that_names_no_running_video_does_not_jam_the_queue(rig, short):
    rig.site.start("worker")
    rig.completes(rig.add(short))
    assert rig.is_tidy()
    rig.site.redis.client.set(LOCK, "long-gone", ex=21600)
    rig.completes(rig.add(short))


@pytest.mark.parametrize("database", ["postgres", "sqlite"])
def test_sql_retries_a_running_video_from_a_clean_start(make_site, database, long):
    rig = Rig(make_site(database))
    video_id = rig.begin(long)
    ffmpegs, first_segments = rig.ffmpegs(), rig.segments(video_id)
    rig.full_speed()
    rig.requeue(video_id)

    assert are_gone(ffmpegs)
    rig.completes(video_id)
    assert rig.attempts() == [(video_id, "stopped"), (video_id, "completed")]
    assert rig.is_tidy()
    assert not any(path.exists() for path in first_segments)
    assert rig.frames(video_id) == 600


def test_sql_retries_a_failed_video(rig, short, long, tmp_path):
    (tmp_path / "text").write_text("Not a video at all.")
    video_id = rig.add(tmp_path / "text")
    rig.site.start("worker")
    assert rig.ending(video_id)
    assert rig.is_tidy()

    shutil.copy(long, rig.site.stored(video_id) / "original")
    leftover = rig.site.data / "work" / video_id / "leftover"
    leftover.mkdir(parents=True)
    rig.slow()
    rig.requeue(video_id)
    wait_for(lambda: rig.status(video_id) == "transcoding")
    assert rig.column(video_id, "processing_error") is None
    assert not leftover.exists()


def test_a_completed_video_plays_on_while_it_is_processed_again(rig, long):
    site = rig.site
    site.start("web")
    site.start("worker")
    video_id = rig.add(long)
    manifest_url = site.finished(video_id)["manifest_url"]
    old_stream, old_master = rig.column(video_id, "stream_id"), site.api.get(manifest_url).text

    rig.slow()
    rig.requeue(video_id)
    wait_for(lambda: rig.segments(video_id))
    assert site.status(video_id)["manifest_url"] == manifest_url
    assert site.api.get(manifest_url).text == old_master
    assert site.api.get(f"/media/{video_id}/{old_stream}/144p/3.m4s").status_code == 200

    rig.full_speed()
    assert site.finished(video_id)["manifest_url"] == manifest_url
    assert rig.is_tidy()
    assert old_stream not in site.api.get(manifest_url).text
    names = ("144p/index.m3u8", "144p/iframes.m3u8", "144p/3.m4s", "poster.jpg", "storyboard.vtt")
    old_files = [f"/media/{video_id}/{old_stream}/{name}" for name in names]
    assert {site.api.get(url).status_code for url in old_files} == {200}

    site.sql("UPDATE streams SET expires_at = '2020-01-01' WHERE id = %s", old_stream)
    assert {site.api.get(url).status_code for url in old_files} == {404}
    wait_for(lambda: not (site.stored(video_id) / old_stream).exists())
    kept = {path.name for path in site.stored(video_id).iterdir()}
    assert kept == {"original", rig.column(video_id, "stream_id")}


def test_deleting_a_row_stops_its_work_and_spares_its_original(rig, long, short):
    doomed, following = rig.begin(long, short)
    ffmpegs = rig.ffmpegs()
    rig.site.sql("DELETE FROM videos WHERE id = %s", doomed)
    assert are_gone(ffmpegs)
    rig.completes(following)
    assert rig.is_tidy()
    assert [path.name for path in rig.site.stored(doomed).iterdir()] == ["original"]


def test_the_api_cancels_retries_and_deletes_a_running_video(rig, long, short):
    site = rig.site
    site.start("web")
    video_id, following = rig.begin(long, short)
    ffmpegs = rig.ffmpegs()
    site.api.post(f"/api/videos/{video_id}/cancel").raise_for_status()
    assert are_gone(ffmpegs)
    rig.completes(following)
    status = site.status(video_id)
    assert (status["is_failed"], status["error"], status["preview_url"]) == (
        True,
        "Processing was cancelled.",
        None,
    )

    site.api.post(f"/api/videos/{video_id}/retry").raise_for_status()
    wait_for(lambda: rig.segments(video_id))
    ffmpegs = rig.ffmpegs()
    site.api.delete(f"/api/videos/{video_id}").raise_for_status()
    assert are_gone(ffmpegs)
    assert rig.is_tidy()
    assert not site.stored(video_id).exists()


def test_a_database_that_knows_nothing_destroys_nothing(rig, short, postgres):
    worker = rig.site.start("worker")
    video_id = rig.add(short)
    rig.completes(video_id)
    files = set(rig.site.stored(video_id).rglob("*"))
    worker.terminate()
    worker.wait()

    rig.site.env["DATABASE_URL"] = postgres.new_database()
    rig.site.start("web")
    rig.site.start("worker")
    other = rig.add(short)
    rig.completes(other)
    rig.site.api.delete(f"/api/videos/{other}").raise_for_status()
    assert rig.is_tidy()
    assert set(rig.site.stored(video_id).rglob("*")) == files
