"""The queue's rule, and editing the queue with plain SQL."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import pytest

from tests.support.rig import Rig, are_gone, inodes
from tests.support.waiting import free_port, wait_for


@pytest.fixture(scope="module")
def settings():
    return {"ONEREEL_LEASE_TTL": 30}


@pytest.fixture(scope="module")
def module_rig(module_rig):
    module_rig.site.start("web")
    module_rig.start_worker()
    return module_rig


def assert_restarts_cleanly(rig, long):
    video_id = rig.begin(long)
    first_segments, ffmpeg = rig.segments(video_id), rig.crawling_ffmpeg()
    rig.requeue(video_id)
    assert are_gone([ffmpeg])
    rig.completes(video_id)
    assert rig.attempts() == [(video_id, "stopped"), (video_id, "completed")]
    assert rig.is_tidy()
    assert not any(path.exists() for path in first_segments)
    assert rig.frames(video_id) == 300
    return video_id


def test_racing_uploads_run_one_at_a_time_oldest_first(rig, short):
    site, second_port = rig.site, free_port()
    site.start("web", PORT=second_port)
    site.api.post("/api/queue/pause").raise_for_status()
    with ThreadPoolExecutor() as pool:
        ids = list(pool.map(lambda n: site.upload(short, port=(site.port, second_port)[n % 2]), range(4)))
    assert sorted(site.status(video_id)["queue_position"] for video_id in ids) == [1, 2, 3, 4]

    by_age = [video_id for (video_id,) in site.sql("SELECT id FROM videos ORDER BY created_at")]
    site.api.post(f"/api/videos/{by_age[-1]}/process-next").raise_for_status()
    site.api.post("/api/queue/resume").raise_for_status()
    rig.completes(by_age[-2])

    assert rig.is_tidy()
    assert rig.attempts() == [(video_id, "completed") for video_id in (by_age[-1], *by_age[:-1])]
    times = site.sql("SELECT started_at, ended_at FROM attempts ORDER BY started_at")
    assert all(earlier[1] <= later[0] for earlier, later in pairwise(times))


def test_a_full_disk_fails_nothing_and_the_queue_goes_on_when_there_is_room(rig, long, short):
    video_id, following = rig.begin(long, short, with_hole=True)
    (rig.bin / "disk-is-full").touch()
    assert wait_for(rig.hold_reason).startswith("The disk is nearly full")
    assert [rig.status(video_id), rig.status(following)] == ["queued", "queued"]
    assert "The disk is nearly full" in rig.site.status(following)["message"]
    segments = rig.segments(video_id)

    rig.full_speed()
    (rig.bin / "disk-is-full").unlink()
    rig.completes(following)
    assert rig.attempts() == [(video_id, "suspended"), (video_id, "completed"), (following, "completed")]
    assert (inodes(segments), rig.frames(video_id)) == (segments, 300)


def test_a_file_that_is_no_video_fails_at_once_and_sql_retries_it(rig, short, long, tmp_path):
    (tmp_path / "notes.mp4").write_text("Milk, eggs, bread.\n" * 50)
    site = rig.site
    bad, good = site.upload(tmp_path / "notes.mp4"), site.upload(short)
    rig.completes(good)
    status = site.status(bad)
    assert (status["is_failed"], status["is_completed"], status["manifest_url"]) == (True, False, None)
    assert "not a video" in status["error"]
    assert "Retry" not in rig.log_of(bad)
    assert f"[queue] Pipeline failed for video_id: {bad}" in site.log
    watch_page = site.api.get(f"/watch/{bad}", headers={"Authorization": ""}).text
    assert "This video is still processing" in watch_page
    assert "not a video" not in watch_page
    assert rig.is_tidy()

    shutil.copy(long, site.stored(bad) / "original")
    leftover = site.data / "work" / bad / "leftover"
    leftover.mkdir(parents=True)
    rig.slow()
    rig.requeue(bad)
    wait_for(lambda: rig.status(bad) == "transcoding")
    assert rig.column(bad, "processing_error") is None
    assert not leftover.exists()


def test_sql_retries_a_running_video_from_a_clean_start(rig, long):
    assert_restarts_cleanly(rig, long)


def test_a_completed_video_plays_on_while_it_is_processed_again(rig, long):
    site = rig.site
    video_id = rig.add(long)
    manifest_url = site.finished(video_id)["manifest_url"]
    old_stream, old_master = rig.column(video_id, "stream_id"), site.api.get(manifest_url).text

    rig.slow()
    rig.requeue(video_id)
    wait_for(lambda: rig.segments(video_id))
    assert site.status(video_id)["manifest_url"] == manifest_url
    assert site.api.get(manifest_url).text == old_master
    assert site.api.get(f"/media/{video_id}/{old_stream}/36p/3.m4s").status_code == 200

    rig.full_speed()
    assert site.finished(video_id)["manifest_url"] == manifest_url
    assert rig.is_tidy()
    assert old_stream not in site.api.get(manifest_url).text
    names = ("36p/index.m3u8", "36p/iframes.m3u8", "36p/3.m4s", "poster.jpg", "storyboard.vtt")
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


def test_the_api_cancels_retries_trashes_and_deletes_a_running_video(rig, long, short):
    site = rig.site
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
    segments, ffmpegs = wait_for(lambda: rig.segments(video_id)), rig.ffmpegs()
    site.api.post(f"/api/videos/{video_id}/trash").raise_for_status()
    assert are_gone(ffmpegs)
    wait_for(lambda: not rig.lock())
    site.api.post(f"/api/videos/{video_id}/restore").raise_for_status()
    ffmpegs = wait_for(rig.encodes)
    assert segments.items() <= rig.segments(video_id).items()

    site.api.delete(f"/api/videos/{video_id}").raise_for_status()
    assert are_gone(ffmpegs)
    assert rig.is_tidy()
    assert not site.stored(video_id).exists()


def test_sqlite_retries_too_and_a_database_that_knows_nothing_destroys_nothing(make_site, long, short):
    rig = Rig(site := make_site("sqlite"))
    video_id = assert_restarts_cleanly(rig, long)
    files = set(site.stored(video_id).rglob("*"))
    rig.stop_worker()

    for file in site.data.glob("onereel.db*"):
        file.unlink()
    site.start("web")
    rig.start_worker()
    rig.completes(other := rig.add(short))
    site.api.delete(f"/api/videos/{other}").raise_for_status()
    assert rig.is_tidy()
    assert set(site.stored(video_id).rglob("*")) == files
