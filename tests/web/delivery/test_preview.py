import asyncio
import json
from urllib.parse import urljoin

import httpx
import m3u8
import psutil
import pytest
from msgspec.structs import asdict

from runtime.viewers import CHANNEL
from tests.support.clips import ffmpeg, make_clip
from tests.support.library import (
    SEGMENT,
    add_stream,
    add_video,
    client,
    code,
    complete,
    open_attempt,
    segments,
    store,
)
from tests.support.rig import Rig, inodes
from tests.support.rows import insert
from tests.support.waiting import free_port, wait_for
from web.delivery.waiting import MAX_REQUESTS_PER_CLIENT, MAX_SEGMENTS_PER_CLIENT

HEADERS = json.dumps({"180p": "AWQADA==", "144p": "AWQADA==", "audio0": "EZA="})
NOT_ENCODED = (503, "not_encoded")


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site()
    site.start("web")
    return site


@pytest.fixture
def running(site):
    """A video with no segment yet, its draft, and the URL of its rung's playlist."""
    video_id = add_video(site, processing_status="transcoding")
    stream_id = add_stream(site, video_id)
    open_attempt(site, video_id)
    assert site.status(video_id)["preview_url"] is None

    site.sql("UPDATE streams SET headers = %s", HEADERS)
    open_attempt(site, video_id, preview=json.dumps(["180p", "audio0"]), progress=0.25)
    status = site.status(video_id)
    assert (status["progress"], status["manifest_url"]) == (25, None)
    (rung,) = m3u8.loads(client(site).get(status["preview_url"]).text).playlists
    assert rung.stream_info.codecs == "avc1.64000c,mp4a.40.2"
    return video_id, stream_id, urljoin(status["preview_url"], rung.uri)


@pytest.fixture
async def viewer(site):
    limits = httpx.Limits(max_connections=None)
    async with httpx.AsyncClient(
        base_url=site.url, timeout=30, verify=False, trust_env=False, limits=limits
    ) as http:
        yield http


@pytest.fixture
def told(site):
    """Waits until the worker is told that viewers want just these segments."""

    def is_told(*numbers):
        message = listener.get_message(ignore_subscribe_messages=True, timeout=1)
        return message and sorted(number for *_, number in json.loads(message["data"])[1]) == list(numbers)

    with site.redis.client.pubsub() as listener:
        listener.subscribe(CHANNEL)
        yield lambda *numbers: asyncio.to_thread(wait_for, lambda: is_told(*numbers))


def test_a_playlist_is_whole_from_the_start_and_never_changes(site, running):
    (video_id, stream_id, url), viewer = running, client(site)
    preview, first = site.status(video_id)["preview_url"], viewer.get(url).text
    assert (len(m3u8.loads(first).segments), m3u8.loads(first).is_endlist) == (3, True)
    assert "ENDLIST" in viewer.get(url.replace("180p", "audio0")).text
    for name in ("3.m4s", "../144p/0.m4s", "../999p/0.m4s", "../999p/index.m3u8"):
        assert viewer.get(urljoin(url, name)).status_code == 404

    complete(site, video_id, stream_id)
    assert viewer.get(url).text == first
    assert site.status(video_id)["preview_url"] is None
    late = m3u8.loads(viewer.get(preview).text)
    assert len(late.playlists) == 2 and viewer.get(urljoin(preview, late.playlists[0].uri)).status_code == 200


async def test_requests_wait_for_their_segment_without_a_thread_or_a_connection(site, running, viewer, told):
    video_id, stream_id, url = running
    assert code(await viewer.get(urljoin(url, "1.m4s"), headers={"Prefer": "wait=0"})) == NOT_ENCODED
    waiting = [asyncio.create_task(viewer.get(urljoin(url, "2.m4s"))) for _ in range(60)]
    leaving = asyncio.create_task(viewer.get(urljoin(url, "0.m4s")))  # Its file is there, but not recorded.
    await told(0, 2)
    leaving.cancel()
    await told(2)
    assert (await viewer.get(url)).is_success and not any(each.done() for each in waiting)
    assert psutil.Process(site.processes[0].pid).num_threads() < 30
    assert site.sql("SELECT COUNT(*) FROM pg_stat_activity WHERE datname = current_database()")[0][0] < 15

    store(site, video_id, f"{stream_id}/180p/2.m4s", SEGMENT[:100])
    insert(site, "segments", stream_id=stream_id, **asdict(segments("180p")[2]))
    assert {each.content for each in await asyncio.gather(*waiting)} == {SEGMENT[:100]}
    await told()


async def test_a_video_that_turns_private_is_refused_to_those_who_waited(site, running, viewer, told):
    video_id, stream_id, url = running
    waiting = asyncio.create_task(viewer.get(urljoin(url, "0.m4s")))
    await told(0)
    site.api.patch(f"/api/videos/{video_id}", json={"visibility": "private"}).raise_for_status()
    assert (await viewer.get(urljoin(url, "1.m4s"))).status_code == 404
    insert(site, "segments", stream_id=stream_id, **asdict(segments("180p")[0]))
    assert (await waiting).status_code == 404


async def test_one_client_cannot_fill_the_waiting_room(site, running, viewer, told):
    url = urljoin(running[2], "0.m4s")
    flood = [
        await asyncio.open_connection("127.0.0.1", site.port) for _ in range(MAX_REQUESTS_PER_CLIENT + 1)
    ]
    for _, writer in flood:
        writer.write(f"HEAD {url} HTTP/1.1\r\nHost: x\r\nX-Forwarded-For: 10.0.0.1\r\n\r\n".encode())
    answers = [asyncio.create_task(reader.readline()) for reader, _ in flood]
    await asyncio.wait(answers, return_when=asyncio.FIRST_COMPLETED)
    other = asyncio.create_task(viewer.get(urljoin(url, "1.m4s")))
    await told(0, 1)
    assert [each.result().split()[1] for each in answers if each.done()] == [b"503"]
    other.cancel()
    for _, writer in flood:
        writer.close()
    await told()


async def test_waiting_is_bounded_in_number_and_time_though_redis_hangs(site, running, viewer):
    _, stream_id, url = running
    site.sql(
        "UPDATE streams SET id = %s, plan = replace(plan, '96,144]', %s) WHERE id = %s",
        "long",
        "96,97,98,99,100,101,102,103,104,105,144]",
        stream_id,
    )
    url = url.replace(stream_id, "long")
    site.redis.client.client_pause(60_000, all=False)
    try:
        asking = [asyncio.create_task(viewer.get(urljoin(url, f"{number}.m4s"))) for number in range(12)]
        await asyncio.to_thread(
            wait_for, lambda: sum(each.done() for each in asking) >= 12 - MAX_SEGMENTS_PER_CLIENT
        )
        assert (await viewer.get(url)).is_success
        assert sum(not each.done() for each in asking) == MAX_SEGMENTS_PER_CLIENT
        answers = await asyncio.gather(*asking)
    finally:
        site.redis.client.client_unpause()
    assert {(*code(each), each.headers["Retry-After"]) for each in answers} == {(*NOT_ENCODED, "2")}


async def test_a_server_that_stops_tells_those_who_wait_to_come_back(site, running, viewer, told):
    server = site.start("web", PORT=(port := free_port()))
    waiting = asyncio.create_task(viewer.get(urljoin(f"http://127.0.0.1:{port}{running[2]}", "0.m4s")))
    await told(0)
    server.terminate()
    assert code(await waiting) == NOT_ENCODED


@pytest.mark.parametrize("ending", ["cancel", "fail"])
def test_a_failed_or_cancelled_video_has_no_preview(site, running, ending):
    video_id, _, url = running
    if ending == "cancel":
        site.api.post(f"/api/videos/{video_id}/cancel").raise_for_status()
    else:
        site.sql("UPDATE videos SET processing_status = 'failed' WHERE id = %s", video_id)
    assert site.status(video_id)["preview_url"] is None
    for name in ("index.m3u8", "0.m4s", "../preview.m3u8", "../../master.m3u8"):
        assert client(site).get(urljoin(url, name)).status_code == 404


def test_any_player_can_seek_in_a_preview_and_its_holes_outlive_a_restart(
    make_site, installed_ffmpeg, tmp_path
):
    rig = Rig(site := make_site("sqlite", ONEREEL_SPAN_SECONDS=100, PATH=installed_ffmpeg))
    rig.slow(8)
    rig.start_worker()
    site.start("web")
    video_id = site.upload(make_clip(tmp_path / "clip.mp4", seconds=240, size="64x36", rate=2))
    url = site.url + wait_for(lambda: site.status(video_id)["preview_url"])
    picture = ffmpeg(f"-ss 228 -i {url} -map 0:v:0 -map 0:a:0 -s 2x2 -fps_mode passthrough -f framecrc -")
    assert picture.count(b"\n0,") == 12 * 10 and picture.count(b"\n1,") == pytest.approx(
        12 * 48000 / 1024, abs=3
    )

    rig.stop_worker()
    numbers = {number for (number,) in site.sql("SELECT number FROM segments WHERE rendition = '36p'")}
    assert 39 in numbers and 30 not in numbers
    before = rig.segments(video_id)
    rig.full_speed()
    rig.start_worker()
    rig.completes(video_id)
    assert inodes(before) == before and rig.frames(video_id) == 2400
