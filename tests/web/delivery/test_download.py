import asyncio
import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing
from types import SimpleNamespace
from urllib.parse import unquote

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from models.streams import Stream
from tests.support.downloads import add_downloadable, publish_made_up
from tests.support.gateway import Gateway
from tests.support.library import PLAN, client, code, store
from tests.support.waiting import wait_for
from web.delivery import download_layouts
from web.delivery.download import file_name
from web.delivery.download_layouts import Choice, Layout, Layouts
from web.views.downloads import downloads_of

LARGE = replace(PLAN, rungs=PLAN.rungs[:1], audio=())  # With large samples, more than sockets hold.


@pytest.fixture(scope="module")
def bucket(make_module_site, s3):
    with closing(Gateway(s3)) as gateway:
        site = make_module_site(bucket=True, AWS_ENDPOINT_URL=gateway.url, ONEREEL_S3_REDIRECT="true")
        site.gateway = gateway
        site.start("web")
        yield site


@pytest.fixture(scope="module", params=["web", "bucket"])
def site(request):
    return request.getfixturevalue(request.param)


def url_of(video_id):
    return f"/media/{video_id}/video.mp4"


def test_each_size_whole_and_in_ranges(site):
    video_id, stream_id, files = add_downloadable(site, title="Week 1 / Été")
    viewer, url, whole = client(site), url_of(video_id), files["180p"]
    head, got = viewer.head(url, headers={"Range": "bytes=0-1"}), viewer.get(url)
    assert got.content == whole
    for response in (head, got):
        headers = [response.headers[name] for name in ("Content-Length", "Content-Type", "Accept-Ranges")]
        assert (response.status_code, headers) == (200, [str(len(whole)), "video/mp4", "bytes"])
        assert unquote(response.headers["Content-Disposition"]).endswith("UTF-8''Week 1 Été.mp4")
        assert "no-cache" in response.headers["Cache-Control"]

    [(variants,)] = site.sql("SELECT variants FROM streams WHERE id = %s", stream_id)
    offered = downloads_of(Stream(variants=variants), f"/media/{video_id}/")
    assert [(each.label, each.width, each.height) for each in offered] == [
        ("180p", 320, 180),
        ("144p", 256, 144),
    ]
    for each in offered:
        assert viewer.get(each.url).content == files[each.label]
        assert each.bytes == pytest.approx(len(files[each.label]), rel=0.03)
    smaller = viewer.head(offered[1].url).headers
    assert smaller["ETag"] != got.headers["ETag"]
    assert '(144p).mp4"' in smaller["Content-Disposition"]

    size = len(whole)
    for asked, part in {"0-1": slice(2), "700-30000": slice(700, 30001), "-9": slice(-9, None)}.items():
        response = viewer.get(url, headers={"Range": f"bytes={asked}", "If-Range": got.headers["ETag"]})
        assert (response.status_code, response.content) == (206, whole[part])
        assert (
            response.headers["Content-Range"]
            == f"bytes {range(size)[part][0]}-{range(size)[part][-1]}/{size}"
        )
    assert code(viewer.get(url, headers={"Range": f"bytes={size}-"})) == (416, "range_not_satisfiable")
    assert viewer.get(url, headers={"If-None-Match": got.headers["ETag"]}).status_code == 304
    assert viewer.get(f"/media/{video_id}/{stream_id}/180p/samples.idx").status_code == 404

    for wrong in ("1080p", "audio0", "", "../180p"):
        refused = viewer.get(url, params={"size": wrong})
        assert (refused.status_code, refused.json()["error"]["message"]) == (
            400,
            "`size` must be one of 180p, 144p.",
        )


def test_a_replacement_never_mixes_into_a_download(site):
    video_id, _, old = add_downloadable(site, LARGE, largest=150_000)
    viewer, url = client(site), url_of(video_id)
    with viewer.stream("GET", url) as response:
        first = next(rest := response.iter_bytes())
        _, new = publish_made_up(site, video_id, seed=1)
        assert first + b"".join(rest) == old["180p"]
    etag, resumed = response.headers["ETag"], {"Range": "bytes=1000-"}
    again = viewer.get(url, headers=resumed | {"If-Range": etag})
    assert (again.status_code, again.content) == (200, new["180p"])
    assert viewer.get(url, headers=resumed | {"If-Match": etag}).status_code == 412
    assert viewer.get(url, headers=resumed | {"If-Match": again.headers["ETag"]}).status_code == 206


def test_a_download_is_cut_off_when_its_files_go(web):
    video_id, *_ = add_downloadable(web, LARGE, largest=150_000)
    with client(web).stream("GET", url_of(video_id)) as response:
        shutil.rmtree(web.stored(video_id))
        with pytest.raises(httpx.RemoteProtocolError):
            response.read()
    assert "cut off" in web.log
    assert "Traceback" not in web.log


def test_a_segment_that_is_cut_short_never_passes_for_whole(site):
    video_id, stream_id, _ = add_downloadable(site)
    viewer, name = client(site), f"{stream_id}/180p/1.m4s"
    segment = site.api.get(f"/media/{video_id}/{name}", follow_redirects=True).content
    store(site, video_id, name, segment[:-1])
    with pytest.raises(httpx.RemoteProtocolError):
        viewer.get(url_of(video_id))


def test_a_damaged_index_is_made_again(site):
    video_id, stream_id, files = add_downloadable(site)
    viewer, url, index = client(site), url_of(video_id), f"{stream_id}/180p/samples.idx"
    store(site, video_id, index, b"\0\0\0\1?")
    assert viewer.get(url).content == files["180p"]
    store(site, video_id, index, b"")
    with pytest.raises(httpx.RemoteProtocolError):
        viewer.get(url)
    assert viewer.get(url).content == files["180p"]


def requests_for(site, stream_id, ending):
    return [method for method, path in site.gateway.requests if stream_id in path and path.endswith(ending)]


def test_a_crowd_has_a_stream_indexed_once(bucket):
    video_id, stream_id, _ = add_downloadable(bucket)
    viewer, url = client(bucket), url_of(video_id)
    with ThreadPoolExecutor(12) as crowd:
        assert {each.status_code for each in crowd.map(viewer.head, [url] * 12)} == {200}
    assert len(requests_for(bucket, stream_id, ".m4s")) == 2 * PLAN.segment_count
    assert requests_for(bucket, stream_id, ".idx").count("PUT") == 2

    bucket.gateway.requests.clear()
    assert viewer.head(url).status_code == 200
    assert requests_for(bucket, stream_id, "") == []
    assert viewer.head(url, params={"size": "144p"}).status_code == 200
    assert len(requests_for(bucket, stream_id, ".m4s")) == PLAN.segment_count  # The sound has its index.


def test_a_damaged_stream_says_so_and_is_not_read_again_at_once(bucket):
    video_id, stream_id, files = add_downloadable(bucket)
    store(bucket, video_id, f"{stream_id}/180p/2.m4s", b"damaged")
    viewer, url = client(bucket), url_of(video_id)
    for _ in range(3):
        assert "missing or damaged" in viewer.get(url).json()["error"]["message"]
    assert len(requests_for(bucket, stream_id, ".m4s")) == PLAN.segment_count
    assert viewer.get(url, params={"size": "144p"}).content == files["144p"]


def test_a_store_that_refuses_the_index_is_an_outage(bucket, monkeypatch):
    video_id, _, files = add_downloadable(bucket)
    with monkeypatch.context() as patch:
        patch.setattr(
            bucket.gateway, "rule", lambda _, path, size: size and ".idx" in path and "QuotaExceeded"
        )
        assert code(client(bucket).get(url_of(video_id))) == (503, "unavailable")
    assert client(bucket).get(url_of(video_id)).content == files["180p"]


def test_a_video_deleted_while_it_is_indexed_leaves_nothing(bucket, monkeypatch):
    video_id, *_ = add_downloadable(bucket)
    is_storing, is_swept = threading.Event(), threading.Event()

    def hold_the_index(method, path, _):
        if method == "PUT" and path.endswith(".idx"):
            is_storing.set()
            is_swept.wait(30)

    def keys():
        return [key for key in bucket.s3.keys(bucket.env["S3_BUCKET"]) if video_id in key]

    monkeypatch.setattr(bucket.gateway, "rule", hold_the_index)
    with ThreadPoolExecutor(1) as pool:
        answer = pool.submit(client(bucket).get, url_of(video_id))
        assert is_storing.wait(30)
        bucket.api.delete(f"/api/videos/{video_id}").raise_for_status()
        wait_for(lambda: not bucket.sql("SELECT 1 FROM discards") and not keys())
        is_swept.set()
        assert answer.result().status_code == 404
    assert keys() == []


def test_layouts_are_kept_within_their_bytes_and_come_back(monkeypatch):
    made = []

    def lay_out(choice):
        made.append(choice.stream_id)
        return Layout(SimpleNamespace(memory=1000 if choice.stream_id == "X" else 40), "")

    async def ask(names):
        layouts = Layouts(max_bytes=100)
        for name in names:
            await layouts.again(Choice(name, "", ()))

    monkeypatch.setattr(download_layouts, "_lay_out", lay_out)
    asyncio.run(ask("abacabXXab"))
    assert "".join(made) == "abcbXab"


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("", "video"),
        ("..", "video"),
        ('.a\r\nb: "c"?', "a b c"),
        ("a\u202e4pm", "a 4pm"),
        ("語" * 300, "語" * 66),
    ],
    ids=range(5),
)
def test_file_names(title, name):
    assert file_name(title) == f"{name}.mp4"


@settings(derandomize=True, deadline=None)
@given(st.text(max_size=300))
def test_any_title_gives_a_plain_file_name(title):
    name = file_name(title, " (1080p)")
    assert len(name.encode()) < 240
    assert not name.startswith((".", " "))
    assert not set(name) & set('/\\\0\r\n"')
