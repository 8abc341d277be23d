import json
from urllib.parse import urljoin

import m3u8
import pytest
from msgspec.structs import asdict

from media.ffmpeg.threads import cores
from tests.support.clips import ffmpeg, make_clip
from tests.support.library import add_stream, add_video, client, complete, open_attempt, segments
from tests.support.rig import Rig
from tests.support.rows import insert
from tests.support.waiting import wait_for

LINES = 720 if cores() <= 2 else 1080  # The least that makes a ladder slow on this machine.


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site()
    site.start("web")
    return site


def record(site, stream_id, **counts):
    site.sql("DELETE FROM segments")
    for rendition, count in (("180p", counts["picture"]), ("144p", 1), ("audio0", counts["sound"])):
        for segment in segments(rendition, count):
            insert(site, "segments", stream_id=stream_id, **asdict(segment))


@pytest.fixture
def running(site):
    """A video with one segment ready, its draft, and the URL of a playlist that grows."""
    video_id = add_video(site, processing_status="transcoding")
    stream_id = add_stream(site, video_id)
    open_attempt(site, video_id)
    assert site.status(video_id)["preview_url"] is None

    record(site, stream_id, picture=1, sound=3)
    open_attempt(site, video_id, preview=json.dumps(["180p", "audio0"]), progress=0.25)
    status = site.status(video_id)
    assert (status["progress"], status["manifest_url"]) == (25, None)
    (rung,) = m3u8.loads(client(site).get(status["preview_url"]).text).playlists
    return video_id, stream_id, urljoin(status["preview_url"], rung.uri)


def test_a_playlist_only_grows_and_ends_under_the_same_url(site, running):
    (video_id, stream_id, url), viewer = running, client(site)
    preview = site.status(video_id)["preview_url"]
    texts = [viewer.get(url).text]
    assert "ENDLIST" not in viewer.get(url.replace("180p", "audio0")).text  # It waits for the picture.
    assert viewer.get(urljoin(url, m3u8.loads(texts[0]).segments[0].uri)).status_code == 200
    for count in (2, 3):
        record(site, stream_id, picture=count, sound=3)
        texts.append(viewer.get(url).text)
    complete(site, video_id, stream_id)
    texts.append(viewer.get(url).text)

    seen = [(len(playlist.segments), playlist.is_endlist) for playlist in map(m3u8.loads, texts)]
    assert seen == [(1, False), (2, False), (3, True), (3, True)]
    assert all(texts[-1].startswith(text) for text in texts)
    assert site.status(video_id)["preview_url"] is None
    late = m3u8.loads(viewer.get(preview).text)
    assert len(late.playlists) == 2 and viewer.get(urljoin(preview, late.playlists[0].uri)).status_code == 200


def test_a_playlist_does_not_wait_for_redis_to_note_its_viewer(site, running):
    (video_id, _, url), redis = running, site.redis.client
    key = f"video_processing:viewer:{video_id}"
    redis.client_pause(60_000, all=False)
    try:
        assert client(site).get(url).status_code == 200
        assert not redis.exists(key)
    finally:
        redis.client_unpause()
    assert wait_for(lambda: redis.ttl(key) > 0)


@pytest.mark.parametrize("ending", ["cancel", "fail"])
def test_a_failed_or_cancelled_video_has_no_preview(site, running, ending):
    video_id, _, url = running
    if ending == "cancel":
        site.api.post(f"/api/videos/{video_id}/cancel").raise_for_status()
    else:
        site.sql("UPDATE videos SET processing_status = 'failed' WHERE id = %s", video_id)
    assert site.status(video_id)["preview_url"] is None
    for name in ("growing.m3u8", "0.m4s", "../preview.m3u8", "../../master.m3u8"):
        assert client(site).get(urljoin(url, name)).status_code == 404


def test_a_player_that_opens_the_preview_gets_every_frame(make_site, tmp_path):
    site = make_site("sqlite")
    Rig(site).slow(2)
    site.start("worker")
    site.start("web")
    video_id = site.upload(make_clip(tmp_path / "clip.mp4", seconds=8, size="64x36"))

    def first_playable():
        status = site.status(video_id)
        assert not (status["is_failed"] or status["is_completed"]), status
        return status["preview_url"]

    url = site.url + wait_for(first_playable)
    frames = ffmpeg(
        f"-live_start_index 0 -i {url} -map 0:v:0 -s 2x2 -pix_fmt gray -fps_mode passthrough -f rawvideo -"
    )
    assert len(frames) == 8 * 24 * 4


@pytest.fixture(scope="module")
def demanding_clip(tmp_path_factory):
    source = f"-f lavfi -i color=s={LINES * 16 // 9}x{LINES}:r=60:d=6,format=yuvj420p"
    ffmpeg(f"{source} -c:v libx264 -preset ultrafast", clip := tmp_path_factory.mktemp("clips") / "clip.mp4")
    return clip


@pytest.mark.parametrize("viewer", ["player", "watch page"])
def test_the_small_rungs_of_a_slow_ladder_go_first_for_a_viewer(make_site, demanding_clip, viewer):
    rig = Rig(site := make_site(ONEREEL_RUNGS=f"{LINES},144", ONEREEL_SPAN_SECONDS=100))
    large = f"{LINES}p"
    site.start("web")
    video_id = rig.add(demanding_clip)
    rig.slow()

    def encoding():
        words = [word for process in rig.encodes() for word in process.cmdline()]
        return {word.removeprefix("title=") for word in words if word.startswith("title=")}

    if viewer == "watch page":
        wait_for(lambda: client(site).get(f"/watch/{video_id}/playback").is_success)
    site.start("worker")
    assert wait_for(encoding) == ({"144p"} if viewer == "watch page" else {large, "144p"})
    preview = wait_for(lambda: site.status(video_id)["preview_url"])
    (rung,) = m3u8.loads(client(site).get(preview).text).playlists
    wait_for(lambda: "ENDLIST" in client(site).get(urljoin(preview, rung.uri)).text)
    assert site.sql("SELECT COUNT(*) FROM segments WHERE rendition = %s", large)[0][0] in (0, 1)

    rig.full_speed()
    rig.completes(video_id)
    assert (rig.frames(video_id, large), rig.frames(video_id, "144p")) == (360, 180)
