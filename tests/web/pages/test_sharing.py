from io import BytesIO

import pytest
from PIL import Image

from tests.support.markup import Markup


@pytest.fixture
def video_id(site, add_video):
    video_id = add_video("completed", title="Harbour", description="At dawn", width=1080, height=1920)
    Image.new("RGB", (300, 200), "teal").save(poster := BytesIO(), "PNG")
    site.api.put(f"/api/videos/{video_id}/poster", content=poster.getvalue()).raise_for_status()
    return video_id


def test_a_pasted_link_unfurls(site, stranger, video_id):
    page = Markup(stranger.get(f"/watch/{video_id}").text)
    graph = {tag["property"]: tag["content"] for tag in page.elements if "property" in tag}
    assert (graph["og:title"], graph["og:description"]) == ("Harbour", "At dawn")
    assert graph["og:video"] == f"{site.url}/embed/{video_id}"
    assert graph["og:image"].startswith(site.url)
    assert stranger.get(graph["og:image"]).headers["Content-Type"] == "image/jpeg"
    assert page.find(name="robots", content="noindex")

    [discovery] = page.find(type="application/json+oembed")
    answer = stranger.get(discovery["href"]).json()
    assert (answer["version"], answer["type"], answer["width"], answer["height"]) == (
        "1.0",
        "video",
        360,
        640,
    )
    assert Markup(answer["html"]).find(tag="iframe", src=graph["og:video"], width="360", height="640")
    thumbnail = Image.open(BytesIO(stranger.get(answer["thumbnail_url"]).content))
    assert thumbnail.size == (answer["thumbnail_width"], answer["thumbnail_height"])


def test_oembed_keeps_to_the_limits_and_the_start_time(site, stranger, video_id):
    query = {"url": f"{site.url}/watch/{video_id}?t=1m30s", "maxwidth": 90, "maxheight": 500}
    answer = stranger.get("/oembed", params=query).json()
    assert (answer["width"], answer["height"]) == (90, 160)
    assert "thumbnail_url" not in answer
    assert Markup(answer["html"]).values("src") == [f"{site.url}/embed/{video_id}?t=90"]
    assert "max-width: 90px" in answer["html"]


def test_a_link_unfurls_with_its_start_time(site, stranger, video_id):
    page = Markup(stranger.get(f"/watch/{video_id}?t=1:40.5").text)
    embed_url = f"{site.url}/embed/{video_id}?t=100.5"
    assert page.find(property="og:video", content=embed_url)
    [discovery] = page.find(type="application/json+oembed")
    assert Markup(stranger.get(discovery["href"]).json()["html"]).values("src") == [embed_url]
    assert page.find(rel="canonical", href=f"{site.url}/watch/{video_id}")


@pytest.mark.parametrize(
    ("width", "height", "limit", "style"),
    [
        (1920, 1080, "", "aspect-ratio: 640 / 360"),
        (1920, 1080, "&maxwidth=320", "aspect-ratio: 320 / 180; max-width: 320px"),
        (1080, 1920, "", "aspect-ratio: 360 / 640; max-width: 360px"),
    ],
)
def test_the_embed_code_follows_its_column(stranger, add_video, width, height, limit, style):
    video_id = add_video("completed", width=width, height=height)
    code = stranger.get(f"/oembed?url=/watch/{video_id}{limit}").json()["html"]
    assert Markup(code).values("style") == [f"width: 100%; height: auto; {style}"]


@pytest.mark.parametrize(
    ("query", "status"),
    [
        ("", 400),
        ("url=http://[", 400),
        ("url=/admin", 404),
        ("url=/watch/%00", 404),
        ("url=/watch/{}&maxwidth=-1", 400),
        ("url=/watch/{}&format=xml", 501),
    ],
)
def test_oembed_refusals(stranger, add_video, query, status):
    assert stranger.get("/oembed?" + query.format(add_video())).status_code == status
