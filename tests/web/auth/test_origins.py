import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.support.library import add_completed
from web.auth.origins import ORIGIN, as_origins
from web.errors import ApiError


@pytest.mark.parametrize(
    ("typed", "origin"),
    [
        ("example.com", "https://example.com"),
        (" HTTPS://Example.com:443/ ", "https://example.com"),
        ("localhost:3000", "http://localhost:3000"),
        ("*.example.com", "https://*.example.com"),
        ("https://bücher.example", "https://xn--bcher-kva.example"),
        ("*", "*"),
    ],
)
def test_an_origin_is_written_as_browsers_do(typed, origin):
    assert as_origins([typed, "", origin]) == [origin]


@pytest.mark.parametrize(
    ("typed", "cause"),
    [
        ("https://example.com/course", "names a page"),
        *(
            (each, "not a site")
            for each in (
                "ftp://a.example",
                "a.example; x",
                "a b",
                "u@a.example",
                "https://*",
                "a:b",
                "a:99999",
            )
        ),
    ],
)
def test_what_is_not_an_origin_is_refused(typed, cause):
    with pytest.raises(ApiError) as refused:
        as_origins([typed])
    assert cause in refused.value.message


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.text("htps:/*.ab;' \n[]%é0@?#", max_size=24))
def test_whatever_is_taken_is_one_word_of_a_policy(typed):
    try:
        origins = as_origins([typed])
    except ApiError:
        return
    assert all(each == "*" or ORIGIN.fullmatch(each) for each in origins)
    assert as_origins(origins) == origins


def test_a_video_follows_the_site_unless_it_has_its_own(web):
    video_id, stream_id = add_completed(web)
    collection_id = web.api.post("/api/collections", json={"title": "Course"}).json()["id"]
    web.api.put(f"/api/collections/{collection_id}/videos", json={"ids": [video_id]})
    stranger = web.client(headers={"Accept": "text/html"})
    asking = ("https://a.school.example", "https://firm.example", "https://firm.example.evil.example", "null")
    files = ("master.m3u8", f"{stream_id}/180p/0.m4s", f"{stream_id}/poster.jpg")

    def framers():
        paths = (f"/embed/{video_id}", f"/c/{collection_id}/embed")
        policies = (stranger.get(path).headers["Content-Security-Policy"] for path in paths)
        (found,) = {"".join(re.findall("frame-ancestors (.*)", policy)) for policy in policies}
        return found

    def readers():
        def may_read(path, origin):
            headers = stranger.get(path, headers={"Origin": origin}).headers
            named = headers["Access-Control-Allow-Origin"]
            assert named == "*" or "Origin" in headers["Vary"]
            return named in ("*", origin)

        paths = (f"/watch/{video_id}/playback", *(f"/media/{video_id}/{name}" for name in files))
        (found,) = {tuple(origin for origin in asking if may_read(path, origin)) for path in paths}
        return found

    assert (framers(), readers()) == ("", asking)
    web.api.patch("/api/site", json={"allowed_origins": ["*.school.example"]}).raise_for_status()
    assert (framers(), readers()) == ("'self' https://*.school.example", asking[:1])
    web.api.patch(f"/api/videos/{video_id}", json={"allowed_origins": ["firm.example"]})
    assert (framers(), readers()) == ("'self' https://firm.example", asking[1:2])
    web.api.patch(f"/api/videos/{video_id}", json={"allowed_origins": ["*"]})
    assert (framers(), readers()) == ("", asking)

    web.api.patch(f"/api/videos/{video_id}", json={"allowed_origins": [], "password": "sesame"})
    form = stranger.get(f"/embed/{video_id}")
    assert form.headers["Content-Security-Policy"].endswith("'self' https://*.school.example")
