from io import BytesIO
from urllib.parse import urljoin

import m3u8
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image

from tests.support.library import SEGMENT, SRT, add_completed, client, code, signed_in, store
from tests.support.waiting import wait_for
from web.delivery.files import parse_range

SIZE = len(SEGMENT)


@pytest.fixture(scope="module", params=["local", "s3"])
def site(request, make_module_site):
    site = make_module_site(bucket=True) if request.param == "s3" else make_module_site("sqlite")
    site.start("web")
    return site


@pytest.fixture(scope="module")
def viewer(site):
    return client(site)


@pytest.fixture(scope="module")
def segment(site):
    return "/media/{}/{}/180p/0.m4s".format(*add_completed(site))


def everything(site, **columns):
    """A video with captions, and the type of each of its files."""
    video_id, stream = add_completed(site, **columns)
    site.api.put(f"/api/videos/{video_id}/captions/en", content=SRT).raise_for_status()
    playlist, vtt = "application/vnd.apple.mpegurl", "text/vtt; charset=utf-8"
    return video_id, {
        "master.m3u8": playlist,
        "captions/en.m3u8": playlist,
        "captions/en.vtt": vtt,
        f"{stream}/preview.m3u8": playlist,
        f"{stream}/180p/index.m3u8": playlist,
        f"{stream}/180p/init.mp4": "video/mp4",
        f"{stream}/180p/0.m4s": "video/mp4",
        f"{stream}/poster.jpg": "image/jpeg",
        f"{stream}/storyboard.vtt": vtt,
    }


def test_every_file_has_its_type_a_validator_and_cors(site, viewer):
    video_id, files = everything(site)
    for name, content_type in files.items():
        url = f"/media/{video_id}/{name}"
        got, head = viewer.get(url), viewer.head(url)
        for response in (got, head):
            assert (response.status_code, response.headers["Content-Type"]) == (200, content_type), name
            assert response.headers["Content-Length"] == str(got.num_bytes_downloaded)
            assert response.headers["Access-Control-Allow-Origin"] == "*"
            assert response.headers["X-Content-Type-Options"] == "nosniff"
        again = viewer.get(url, headers={"If-None-Match": f'"other", W/{got.headers["ETag"]}'})
        assert (again.status_code, again.headers["Cache-Control"]) == (304, got.headers["Cache-Control"])
        assert any(rule in got.headers["Cache-Control"] for rule in ("no-cache", "s-maxage=0"))


@pytest.mark.parametrize(
    ("asked", "first", "last"),
    [
        ("0-1", 0, 1),
        ("100-300000", 100, 300000),
        ("599000-", 599000, SIZE - 1),
        ("5-99999999", 5, SIZE - 1),
        ("-10", SIZE - 10, SIZE - 1),
        ("-99999999", 0, SIZE - 1),
    ],
)
def test_ranges(viewer, segment, asked, first, last):
    response = viewer.get(segment, headers={"Range": f"bytes={asked}"})
    assert (response.status_code, response.headers["Content-Range"]) == (206, f"bytes {first}-{last}/{SIZE}")
    assert response.content == SEGMENT[first : last + 1]


@pytest.mark.parametrize("asked", [f"{SIZE}-", "-0"])
def test_a_range_outside_the_file(viewer, segment, asked):
    response = viewer.get(segment, headers={"Range": f"bytes={asked}"})
    assert (response.status_code, response.headers["Content-Range"]) == (416, f"bytes */{SIZE}")


@pytest.mark.parametrize(
    "headers",
    [{}, {"Range": "bytes=9-2"}, {"Range": "bytes=0-1,5-6"}, {"Range": "bytes=0-1", "If-Range": '"old"'}],
)
def test_the_whole_file(viewer, segment, headers):
    response = viewer.get(segment, headers=headers)
    assert (response.status_code, response.content) == (200, SEGMENT)
    assert "immutable" in response.headers["Cache-Control"]


@settings(derandomize=True, deadline=None)
@given(st.text("0123456789-, ", max_size=8))
def test_any_range_header_is_a_slice_or_ignored(text):
    part = parse_range(f"bytes={text}")
    assert part is None or set(range(50)[part]) <= set(range(50))
    assert part is None or text.count("-") == 1


def test_other_sites_may_send_ranges(viewer, segment):
    response = viewer.options(segment, headers={"Origin": "https://other.example"})
    assert (response.status_code, response.headers["Access-Control-Allow-Headers"]) == (204, "*")


def test_captions_reach_players_through_the_master(site, viewer):
    video_id, _ = everything(site)
    url = f"/media/{video_id}/master.m3u8"
    (track,) = [media for media in m3u8.loads(viewer.get(url).text).media if media.type == "SUBTITLES"]
    assert (track.language, track.name) == ("en", "English")
    url = urljoin(url, track.uri)
    assert "Hello" in viewer.get(urljoin(url, m3u8.loads(viewer.get(url).text).segments[0].uri)).text

    assert site.api.delete(f"/api/videos/{video_id}/captions/EN").status_code == 204
    assert "SUBTITLES" not in viewer.get(f"/media/{video_id}/master.m3u8").text
    assert viewer.get(url).status_code == 404


def test_turning_private_closes_everything_at_once(site, viewer):
    video_id, files = everything(site)
    urls = [f"/media/{video_id}/{name}" for name in files]
    etags = {url: viewer.get(url).headers["ETag"] for url in urls}
    site.sql("UPDATE videos SET visibility = 'private' WHERE id = %s", video_id)
    admin = signed_in(site)
    for url in urls:
        refused = viewer.get(url, headers={"If-None-Match": etags[url]})
        assert (refused.status_code, refused.headers["Cache-Control"]) == (404, "no-store")
        for response in (admin.get(url), site.api.get(url)):
            assert (response.status_code, response.headers["Cache-Control"]) == (200, "private, no-cache")
    assert viewer.get(urls[0]).json() == viewer.get("/media/nothing/master.m3u8").json()
    assert viewer.get(f"/watch/{video_id}").status_code == 404


def test_a_signed_link_opens_one_video_and_never_its_original(site, viewer):
    (video_id, files), (other, _) = (everything(site, visibility="private") for _ in range(2))
    link = site.api.post(f"/api/videos/{video_id}/links").json()
    urls = [urljoin(link["manifest_url"], name) for name in files]
    for url in (*urls, link["watch_url"], link["embed_url"], link["poster_url"]):
        assert viewer.get(url).status_code == 200, url
    assert viewer.get(urljoin(link["manifest_url"], "original")).status_code == 404
    assert viewer.get(link["manifest_url"].replace(video_id, other)).status_code == 404
    assert viewer.get(link["manifest_url"].replace("~1", "~2")).status_code == 404
    assert viewer.get(f"/api/videos/{video_id}/original?token={link['token']}").status_code == 401


def test_an_expired_or_false_token_is_refused_whatever_the_visibility(site, viewer):
    video_id, _ = add_completed(site, visibility="private")
    links = f"/api/videos/{video_id}/links"
    brief, lasting = (site.api.post(links, json={"expires_in": n}).json() for n in (1, 600))
    wait_for(lambda: viewer.get(brief["manifest_url"]).status_code != 200)
    for visibility in ("private", "unlisted", "public"):
        site.sql("UPDATE videos SET visibility = %s WHERE id = %s", visibility, video_id)
        for name in ("manifest_url", "poster_url", "watch_url", "embed_url"):
            false = lasting[name].replace(lasting["token"], "9" + lasting["token"])
            for asker in (viewer, site.api):
                assert code(asker.get(brief[name])) == (403, "link_expired")
                assert code(asker.get(false)) == (404, "not_found")
                assert asker.get(lasting[name]).status_code == 200
        assert code(viewer.get("/oembed", params={"url": brief["watch_url"]})) == (403, "link_expired")
        assert site.api.post(links).status_code == (201 if visibility == "private" else 409)


def test_playlists_and_captions_are_compressed_for_those_who_take_that(site, viewer):
    video_id, files = everything(site)
    for name in files:
        url = f"/media/{video_id}/{name}"
        packed, plain = (
            viewer.get(url, headers={"Accept-Encoding": each}) for each in ("br, gzip;q=0.5", "gzip;q=0.0")
        )
        is_text = name.endswith((".m3u8", ".vtt"))
        assert packed.content == plain.content and "Content-Encoding" not in plain.headers
        assert (packed.headers.get("Content-Encoding") == "gzip") == is_text, name
        assert (packed.headers["ETag"] != plain.headers["ETag"]) == is_text
        assert (packed.headers.get("Vary") == "Accept-Encoding") == is_text
    index = next(name for name in files if name.endswith("index.m3u8"))
    assert viewer.get(f"/media/{video_id}/{index}", headers={"Range": "bytes=0-6"}).text == "#EXTM3U"


def test_captions_are_tied_to_the_streams_clock_and_follow_every_change(site, viewer):
    video_id, _ = everything(site)
    url, put = f"/media/{video_id}/captions/en.vtt", f"/api/videos/{video_id}/captions/en"
    first = viewer.get(url)
    assert first.text.startswith("WEBVTT\nX-TIMESTAMP-MAP=MPEGTS:0,LOCAL:00:00:00.000\n\n00:00:00.500 -->")
    site.api.put(put, content=first.text.replace("Hello", "Goodbye")).raise_for_status()
    second = viewer.get(url, headers={"If-None-Match": first.headers["ETag"]})
    assert second.text == first.text.replace("Hello", "Goodbye")


def test_a_poster_comes_in_a_few_smaller_widths(site, viewer):
    video_id, stream = add_completed(site)
    Image.new("RGB", (640, 360), "red").save(jpeg := BytesIO(), "JPEG")
    store(site, video_id, f"{stream}/poster.jpg", jpeg.getvalue())
    url = site.status(video_id)["poster_url"]
    for width, size in ((160, (160, 90)), (480, (480, 270)), (720, (640, 360))):
        small = viewer.get(url, params={"width": width})
        assert (
            Image.open(BytesIO(small.content)).size == size and "immutable" in small.headers["Cache-Control"]
        )
    assert code(viewer.get(url, params={"width": 161})) == (400, "invalid")
    site.sql("UPDATE videos SET visibility = 'private' WHERE id = %s", video_id)
    assert viewer.get(url, params={"width": 160}).status_code == 404


def test_only_a_streams_own_files_are_served(site, viewer, segment):
    video_id, stream = add_completed(site, visibility="public")
    foreign = segment.split("/", 3)[3]
    unknown = ["%2E%2E/original", "180p/9.m4s", "999p/index.m3u8", "180p/iframes.m3u8"]
    unknown += [name.format("a" * size) for name in ("180p/{}.m4s", "{}/index.m3u8") for size in (300, 2000)]
    for name in ("original", foreign, stream, "", "%00", *(f"{stream}/{name}" for name in unknown)):
        assert code(viewer.get(f"/media/{video_id}/{name}")) == (404, "not_found"), name


def test_the_admin_downloads_the_original_under_its_name(site):
    video_id, _ = add_completed(site, filename='Été "1"\n.mov')
    response = site.api.get(f"/api/videos/{video_id}/original", headers={"Range": "bytes=4-"})
    assert (response.content, response.headers["Cache-Control"]) == (b"original", "no-store")
    assert response.headers["Content-Disposition"] == (
        "attachment; filename=\"_t_ _1__.mov\"; filename*=UTF-8''%C3%89t%C3%A9%20%221%22%0A.mov"
    )


def test_segments_may_be_redirected_to_the_bucket_unless_access_is_limited(make_site):
    site = make_site(bucket=True, ONEREEL_S3_REDIRECT="true")
    site.start("web")
    video_id, stream = add_completed(site)
    viewer, url = client(site), f"/media/{video_id}/{stream}/180p/0.m4s"
    moved = viewer.get(url)
    assert (moved.status_code, moved.headers["Cache-Control"]) == (302, "no-store")
    assert viewer.get(moved.headers["Location"]).content == SEGMENT
    assert viewer.head(url).status_code == viewer.get(urljoin(url, "index.m3u8")).status_code == 200
    bucket_origin = urljoin(moved.headers["Location"], "/").rstrip("/")
    assert bucket_origin in viewer.get(f"/watch/{video_id}").headers["Content-Security-Policy"]

    limited = {"allowed_origins": ["school.example"]}
    for change in (
        limited,
        {"allowed_origins": [], "password": "sesame"},
        {"password": None, "visibility": "private"},
    ):
        site.api.patch(f"/api/videos/{video_id}", json=change).raise_for_status()
        assert site.api.get(url).content == SEGMENT
