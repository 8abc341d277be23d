import json
import re
from io import BytesIO
from xml.etree import ElementTree

import feedparser
import podcastparser
import pytest

from tests.support.library import add_completed
from tests.support.markup import Markup

ODD = "Q&A <b> ]]> \x0b </script> é"
SITEMAP = {
    "": "http://www.sitemaps.org/schemas/sitemap/0.9",
    "v": "http://www.google.com/schemas/sitemap-video/1.1",
}


@pytest.fixture
def site(web):
    web.sql("DELETE FROM videos")
    return web


@pytest.fixture
def pair(site):
    """The newer was uploaded first, and can be downloaded."""
    newer, _ = add_completed(
        site, title=ODD, description=f"**At** 0:02 {ODD}", visibility="public", downloadable=True
    )
    older, _ = add_completed(site, title="Older", visibility="public")
    site.api.patch(f"/api/videos/{older}", json={"published_at": "1969-07-20"}).raise_for_status()
    return newer, older


def add_many(site, count):
    site.sql(
        "WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < %s) "
        "INSERT INTO videos (id, visibility, manifest_url) SELECT 'v' || n, 'public', 'x' FROM n",
        count,
    )
    return {f"v{n}" for n in range(1, count + 1)}


def test_a_feed_parser_and_a_podcast_app_take_the_sites_feed(site, pair):
    stranger = site.client()
    [discovery] = Markup(stranger.get("/").text).find(type="application/rss+xml")
    response = stranger.get(discovery["href"])
    feed = feedparser.parse(response.content, response_headers=dict(response.headers))
    assert (feed.bozo, feed.version, [entry.id for entry in feed.entries]) == (False, "rss20", list(pair))
    assert feed.entries[1].published_parsed[:3] == (1969, 7, 20)
    assert Markup(feed.entries[0].description).values("href") == [f"{site.url}/watch/{pair[0]}?t=2"]
    assert not Markup(feed.entries[0].description).find(tag="b")

    newer, older = podcastparser.parse(discovery["href"], BytesIO(response.content))["episodes"]
    assert (newer["title"], newer["total_time"]) == ("Q&A <b> ]]> </script> é", 6)
    (file,), (stream,) = newer["enclosures"], older["enclosures"]
    assert (file["url"], file["mime_type"]) == (f"{site.url}/media/{pair[0]}/video.mp4", "video/mp4")
    assert file["file_size"] > 0
    assert stranger.get(stream["url"]).headers["Content-Type"] == stream["mime_type"]
    assert stranger.get("/feed.xml", headers={"If-None-Match": response.headers["ETag"]}).status_code == 304


def test_a_collections_feed_keeps_its_order_and_carries_its_password(site, pair):
    made = site.api.post("/api/collections", json={"title": ODD, "password": "sesame"}).json()
    site.api.put(f"/api/collections/{made['id']}/videos", json={"ids": pair[::-1]})
    site.api.patch(f"/api/videos/{pair[1]}", json={"visibility": "private"})
    viewer, app = site.client(), site.client()
    viewer.post(f"{made['url']}/unlock", data={"password": "sesame"})
    [discovery] = Markup(viewer.get(made["url"]).text).find(type="application/rss+xml")
    response = app.get(discovery["href"])
    feed = feedparser.parse(response.content)
    assert [(each.id, each.itunes_episode) for each in feed.entries] == [(pair[1], "1"), (pair[0], "2")]
    assert response.headers["X-Robots-Tag"] == "noindex"
    assert app.get(feed.entries[0].enclosures[0].href).status_code == 200
    assert app.get(feed.entries[0].link).status_code == 403


def test_long_lists_go_on_in_pages_that_miss_nothing(site):
    ids, stranger, url, fed = add_many(site, 201), site.client(), "/feed.xml", []
    while url:
        feed = feedparser.parse(stranger.get(url).content)
        fed += [entry.id for entry in feed.entries]
        url = next((link.href for link in feed.feed.links if link.rel == "next"), None)
    assert sorted(fed) == sorted(ids)
    made = site.api.post("/api/collections", json={"title": "Long"}).json()
    site.api.put(f"/api/collections/{made['id']}/videos", json={"ids": fed})
    latest, earlier = (
        feedparser.parse(stranger.get(made["feed_url"], params={"page": n}).content) for n in (1, 2)
    )
    assert [(int(each.itunes_episode), each.id) for each in earlier.entries + latest.entries] == list(
        enumerate(fed, 1)
    )

    def places(url):
        return [
            each.text for each in ElementTree.fromstring(stranger.get(url).content).iterfind("*/loc", SITEMAP)
        ]

    mapped = [place for page in places("/sitemap.xml") for place in places(page)]
    assert sorted(mapped) == sorted([f"{site.url}/", *(f"{site.url}/watch/{each}" for each in ids)])


def test_robots_find_the_sitemap_and_each_videos_data(site, pair):
    stranger = site.client()
    [url] = re.findall("^Sitemap: (.*)", stranger.get("/robots.txt").text, re.MULTILINE)
    older, newer = ElementTree.fromstring(stranger.get(url).content).findall("url/v:video", SITEMAP)
    assert older.findtext("v:description", namespaces=SITEMAP) == "Older"
    assert newer.findtext("v:duration", namespaces=SITEMAP) == "6"
    for name in ("thumbnail_loc", "content_loc", "player_loc"):
        assert stranger.get(newer.findtext(f"v:{name}", namespaces=SITEMAP)).status_code == 200

    page = stranger.get(f"/watch/{pair[0]}").text
    data = json.loads(re.search(r'ld\+json">(.*?)</script>', page)[1])
    assert (data["@type"], data["name"], data["duration"]) == ("VideoObject", ODD, "PT6S")
    assert stranger.get(data["thumbnailUrl"]).status_code == 200 and data["uploadDate"]
    assert not Markup(page).find(name="robots")
    site.api.patch(f"/api/videos/{pair[0]}", json={"visibility": "unlisted"})
    assert "VideoObject" not in stranger.get(f"/watch/{pair[0]}").text
