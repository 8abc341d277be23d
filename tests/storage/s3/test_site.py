"""The whole path on PostgreSQL, Redis and S3, with a web process and a worker that share no disk."""

import m3u8

from storage import marker
from tests.support.clips import make_clip
from tests.support.operating import frames_played
from tests.support.rig import Rig
from tests.support.servers import stopped
from tests.support.tus import Tus
from tests.support.waiting import free_port, wait_for


def first_segment(http, manifest_url):
    master = m3u8.loads(http.get(manifest_url).text, manifest_url)
    playlist_url = master.playlists[0].absolute_uri
    return http.get(m3u8.loads(http.get(playlist_url).text, playlist_url).segments[0].absolute_uri)


def test_a_video_gets_through_an_outage_plays_and_is_deleted(make_site, s3, tmp_path):
    site = make_site(bucket=True, ONEREEL_RETRY_DELAY=4, ONEREEL_RUNGS=144)
    rig, bucket, redirecting_port = Rig(site), site.env["S3_BUCKET"], free_port()
    rig.slow(2)
    site.start("worker", ONEREEL_DATA_DIR=site.folder / "worker")
    site.start("web")
    clip = make_clip(tmp_path / "clip.mp4", seconds=16, size="64x36", rate=12, audio=False)
    video_id = site.upload(clip)
    tus = Tus(site)
    tus.send(waiting := tus.create(6), 0, b"abc")

    wait_for(lambda: site.sql("SELECT 1 FROM segments"), what="a stored segment")
    with stopped(s3):
        refusal = tus.patch(waiting, 3, b"def")
        wait_for(lambda: "Retry 1 of 3" in rig.log_of(video_id), what="the worker to meet the outage")
    rig.full_speed()
    assert (refusal.status_code, "Retry-After" in refusal.headers) == (503, True)
    tus.send(waiting, tus.offset(waiting), b"def")
    assert tus.original(waiting) == b"abcdef"

    status = site.finished(video_id)
    assert (status["status"], status["warnings"]) == ("completed", [])
    assert tus.original(video_id) == clip.read_bytes()
    assert not list(site.folder.glob("*/storage"))

    site.start("web", PORT=redirecting_port, ONEREEL_S3_REDIRECT="true")
    relayed, redirected = (
        f"http://127.0.0.1:{port}{status['manifest_url']}" for port in (site.port, redirecting_port)
    )
    with site.client() as viewer:
        assert first_segment(viewer, relayed).status_code == 200
        assert first_segment(viewer, redirected).headers["Location"].startswith(f"{s3.url}/{bucket}/")
        assert viewer.get(site.url + status["poster_url"]).content.startswith(b"\xff\xd8")
    assert frames_played(relayed) == frames_played(redirected) == 16 * 12

    assert site.finished(waiting)["is_failed"]
    for gone in (video_id, waiting):
        site.api.delete(f"/api/videos/{gone}").raise_for_status()
    wait_for(lambda: all(key.startswith(marker.PREFIX) for key in s3.keys(bucket)), what="an empty bucket")
