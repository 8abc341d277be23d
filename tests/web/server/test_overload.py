"""No client, and no service that hangs, keeps the others from being served."""

import asyncio
import os
import socket
import sys
import threading
from contextlib import ExitStack
from pathlib import Path

import httpx
import pytest

from tests.support.gateway import Gateway
from tests.support.library import SEGMENT, add_completed, client
from tests.support.rows import insert
from tests.support.site import PASSWORD
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site("sqlite")
    site.start("web", ulimit="-n 400")
    return site


def crowd(site):
    limits = httpx.Limits(max_connections=None, max_keepalive_connections=0)
    return httpx.AsyncClient(base_url=site.url, limits=limits, timeout=60, verify=False, trust_env=False)


@pytest.mark.parametrize("stall", ["in its head", "in a segment"])
def test_more_stalled_clients_than_open_files_keep_nobody_out(site, stall):
    video_id, stream = add_completed(site)
    segment = f"/media/{video_id}/{stream}/180p/0.m4s"
    request = f"GET {segment} HTTP/1.1\r\nHost: a\r\n" + ("\r\n" if stall == "in a segment" else "")
    with ExitStack() as stack:
        for _ in range(450):
            stalled = stack.enter_context(socket.socket())
            stalled.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            stalled.connect(("127.0.0.1", site.port))
            stalled.sendall(request.encode())
        assert stall == "in its head" or stalled.recv(1)
        for url in (f"/watch/{video_id}", segment):
            assert client(site).get(url).status_code == 200
    assert "Traceback" not in site.log and "open files" not in site.log


def test_slow_viewers_outlast_stalled_readers_of_large_captions(hosted):
    video_id, stream = add_completed(hosted)
    insert(hosted, "captions", video_id=video_id, language="en", label="", vtt="WEBVTT\n" + "a" * 5_000_000)
    names = [f"{stream}/180p/0.m4s", "captions/en.vtt"]
    with ExitStack() as stack:

        def begin(name):
            viewer = stack.enter_context(client(hosted, headers={"Accept-Encoding": "identity"}))
            return stack.enter_context(viewer.stream("GET", f"/media/{video_id}/{name}"))

        slow = [begin(name) for name in names]
        for _ in range(30):
            begin(names[1])
        assert [len(answer.read()) for answer in slow] == [len(SEGMENT), 5_000_051]


def test_a_burst_of_pages_is_served_whole(hosted):
    url = f"/watch/{add_completed(hosted)[0]}/playback"
    with ExitStack() as stack:
        viewers = [
            stack.enter_context(socket.create_connection(("127.0.0.1", hosted.port))) for _ in range(400)
        ]
        for viewer in viewers:
            viewer.sendall(f"GET {url} HTTP/1.1\r\nHost: a\r\n\r\n".encode())
        assert {viewer.recv(12) for viewer in viewers} == {b"HTTP/1.1 200"}


async def test_the_admin_signs_in_past_a_flood_of_wrong_passwords(site):
    async with crowd(site) as http:

        def guess(address, password):
            sent = http.post("/login", data={"password": password}, headers={"X-Forwarded-For": address})
            return asyncio.create_task(sent)

        wrong = [guess(f"11.0.2.{n % 12}", "wrong") for n in range(60)]
        for count, answer in enumerate(asyncio.as_completed(wrong), 1):
            await answer
            if count == 45:  # All the others have arrived, and wait.
                break
        assert (await guess("11.0.3.1", PASSWORD)).status_code == 303
        answers = await asyncio.gather(*wrong)
        refused = [answer for answer in answers if answer.status_code == 503]
        assert len(refused) >= 30 and all(answer.headers["Retry-After"] for answer in refused)
        assert {answer.status_code for answer in answers} == {403, 503}
        # A guess that was never checked does not count against its address.
        assert (await guess(refused[0].request.headers["X-Forwarded-For"], PASSWORD)).status_code == 303


@pytest.fixture(scope="module")
def hosted(make_module_site, postgres, s3):
    """On a bucket, and on PostgreSQL as a role that may have only ten connections."""
    gateway = Gateway(s3)
    site = make_module_site(bucket=True, AWS_ENDPOINT_URL=gateway.url)
    site.gateway = gateway
    site.sql("CREATE ROLE small_plan LOGIN CONNECTION LIMIT 10")
    site.sql("GRANT ALL ON SCHEMA public TO small_plan")
    scheme, _, place = site.env["DATABASE_URL"].partition("://")
    site.web = site.start(
        "web", ulimit="-S -n 1024", DATABASE_URL=f"{scheme}://small_plan@{place.rpartition('@')[2]}"
    )
    yield site
    gateway.close()


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc.")
def test_the_soft_limit_on_open_files_is_raised(hosted):
    limits = Path(f"/proc/{hosted.web.pid}/limits").read_text()
    soft, hard = map(int, limits.partition("Max open files")[2].split()[:2])
    assert soft == min(hard, 8448)


async def test_requests_wait_their_turn_for_a_database_connection(hosted):
    video_id, _ = add_completed(hosted)
    urls = ["/api/videos", "/", f"/media/{video_id}/master.m3u8", "/healthz/web", "/api/queue"] * 24
    headers = {"Authorization": f"Bearer {hosted.token}"}
    waiting = "SELECT count(*) FROM pg_locks WHERE relation = 'videos'::regclass AND NOT granted"
    hosted.sql("BEGIN; LOCK videos")
    async with crowd(hosted) as http:
        answers = asyncio.gather(*(http.get(url, headers=headers) for url in urls))
        await asyncio.to_thread(wait_for, lambda: hosted.sql(waiting) == [(8,)])
        hosted.sql("COMMIT")
        assert {answer.status_code for answer in await answers} == {200}


async def test_a_hung_store_holds_up_only_what_needs_it(hosted):
    video_id, stream = add_completed(hosted)
    admin = {"Authorization": f"Bearer {hosted.token}"}
    tus = admin | {"Tus-Resumable": "1.0.0", "Upload-Length": "9"}
    hung, is_back = set(), threading.Event()

    def hang(method, path, size):
        hung.add(path.rpartition("/")[2].partition("-")[0])
        is_back.wait(60)

    hosted.gateway.rule = hang
    async with crowd(hosted) as http:
        needy = [
            asyncio.create_task(request)
            for _ in range(12)
            for request in (
                http.get(f"/media/{video_id}/{stream}/180p/0.m4s"),
                http.get(f"/media/{video_id}/{stream}/180p/index.m3u8"),
                http.get(f"/api/videos/{video_id}/original", headers=admin),
                http.post("/uploads", headers=tus),
            )
        ]
        oembeds = await asyncio.gather(*(http.get(f"/oembed?url=/watch/{video_id}") for _ in range(12)))
        assert all("html" in each.json() and "thumbnail_url" not in each.json() for each in oembeds)
        await asyncio.to_thread(wait_for, lambda: hung >= {"0.m4s", "poster.jpg", "onereel"})
        for url in ("/healthz/web", f"/watch/{video_id}", f"/media/{video_id}/master.m3u8", "/admin"):
            assert (await http.get(url, headers=admin)).status_code == 200, url
        assert (await http.post("/login", data={"password": PASSWORD})).status_code == 303
        assert (await http.delete(f"/api/videos/{video_id}/poster", headers=admin)).status_code == 200
        assert not any(request.done() for request in needy)
        is_back.set()
        assert {answer.status_code for answer in await asyncio.gather(*needy)} <= {200, 201, 503}


async def test_a_mount_that_hangs_holds_up_neither_pages_nor_the_admin(site):
    video_id, stream = add_completed(site)
    os.mkfifo(hanging := site.stored(video_id) / stream / "180p/1.m4s")  # Opening it waits for a writer.
    async with crowd(site) as http:
        needy = asyncio.gather(*(http.get(f"/media/{video_id}/{stream}/180p/1.m4s") for _ in range(50)))
        for url in ("/healthz/web", f"/watch/{video_id}", "/admin") * 3:
            assert (await http.get(url, headers={"Authorization": f"Bearer {site.token}"})).status_code == 200
        assert not needy.done()
        with hanging.open("r+b", buffering=0):
            await needy
