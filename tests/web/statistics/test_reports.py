"""From a player's requests to the API, the CSV and the pages, on a running server."""

import csv
import io
import random
import time
from datetime import UTC, datetime

import pytest

from tests.support.library import add_completed, add_stream, add_video, code, signed_in
from tests.support.markup import Markup
from tests.support.waiting import wait_for
from web.statistics.export import as_csv

EMBED = {"Origin": "null", "Sec-Fetch-Site": "cross-site"}


def ticket(client, video_id, query="", **opening):
    return client.post(f"/watch/{video_id}/viewings{query}", json=opening).raise_for_status().json()["ticket"]


def report(client, video_id, ticket, seconds=0.001, parts=(0,)):
    return client.post(
        f"/watch/{video_id}/reports", json={"ticket": ticket, "seconds": seconds, "parts": parts}
    )


def watch(client, video_id, query="", **opening):
    """For a millisecond, once that has passed. Gives the latest ticket."""
    first, opened_by = ticket(client, video_id, query, **opening), time.time()
    wait_for(lambda: time.time() > opened_by + 0.002)
    return report(client, video_id, first).raise_for_status().json()["ticket"]


def stats(site, video_id, **query):
    return site.api.get(f"/api/videos/{video_id}/stats", params=query).raise_for_status().json()


def rows_of(data):
    return list(csv.reader(io.StringIO(data.decode("utf-8-sig"), newline="")))


def test_a_play_shows_in_the_api_the_csv_and_the_pages(web):
    video_id, _ = add_completed(web, title="=cmd|<b>é")
    collection_id = web.api.post("/api/collections", json={"title": "Course"}).json()["id"]
    viewer = web.client(headers=EMBED)
    ticket(viewer, video_id)  # Play was pressed, and nothing moved.
    assert "No plays yet" in web.api.get(f"/admin/videos/{video_id}/statistics").text
    again = report(viewer, video_id, watch(viewer, video_id, referrer="www.blog.example"))
    assert again.headers["Access-Control-Allow-Origin"] == "*" and not viewer.cookies
    web.api.put(f"/api/collections/{collection_id}/videos", json={"ids": [video_id]}).raise_for_status()

    found = stats(web, video_id, period="7d")
    today = datetime.now(UTC).date().isoformat()
    assert (found["plays"], found["watch_seconds"], found["retention"]) == (1, 0.001, [1] + [0] * 99)
    assert found["days"][6:] == [{"date": today, "plays": 1, "watch_seconds": 0.001}]
    assert found["referrers"] == [{"host": "blog.example", "plays": 1}]
    assert web.sql("SELECT plays FROM videos WHERE id = %s", video_id) == [(1,)]
    assert stats(web, video_id, start="2020-01-01", end="2020-12-31")["plays"] == 0

    api = f"/api/collections/{collection_id}/stats"
    top = [{"id": video_id, "title": "=cmd|<b>é", "plays": 1, "watch_seconds": 0.001}]
    assert web.api.get(api, params={"period": "7d"}).json() == found | {"videos": top}
    tables = {
        "days": [today, "1", "0.001"],
        "referrers": ["blog.example", "1"],
        "retention": ["0", "", "1.0"],
        "videos": [video_id, "'=cmd|<b>é", "1", "0.001"],
    }
    for table, first in tables.items():
        assert rows_of(web.api.get(f"{api}.csv", params={"table": table}).content)[1] == first
    for path in ("/admin", f"/admin/collections/{collection_id}", f"/admin/videos/{video_id}"):
        for period in ("7d", "365d", "all"):
            text = Markup(web.api.get(f"{path}/statistics?period={period}").raise_for_status().text).text
            assert "=cmd|<b>é" in text and "blog.example" in text


def test_the_admin_and_robots_get_no_ticket(web):
    video_id, _ = add_completed(web)
    path, admin = f"/watch/{video_id}/viewings", signed_in(web)
    framed = web.client(cookies={"onereel_uncounted": admin.cookies["onereel_uncounted"]})
    robot = web.client(headers={"User-Agent": "Twitterbot/1.0"})
    assert [each.post(path).status_code for each in (admin, web.api, robot, framed)] == [204] * 4
    admin.post("/logout")
    assert framed.post(path).status_code == 200


def test_a_ticket_takes_access_and_is_good_for_one_video(web):
    (private, _), (other, _) = add_completed(web, visibility="private"), add_completed(web)
    viewer = web.client()
    assert code(viewer.post(f"/watch/{private}/viewings")) == (404, "not_found")
    good = ticket(viewer, other)
    for forged in (good, "", "é.é", good.replace(".", "x.")):
        assert code(report(viewer, private, forged)) == (409, "conflict")
    for bad in ({"seconds": -1}, {"seconds": "NaN"}, {"parts": [100]}, {"parts": [0] * 101}):
        assert code(report(viewer, other, good, **bad)) == (400, "invalid")
    assert code(report(viewer, other, "x" * 3000)) == (413, "too_large")
    token = web.api.post(f"/api/videos/{private}/links", json={}).json()["token"]
    watch(viewer, private, f"?token={token}")
    assert [stats(web, each)["plays"] for each in (private, other)] == [1, 0]


def test_a_preview_counts_and_a_replacement_starts_a_new_curve(web):
    video_id, viewer = add_video(web), web.client()
    assert code(viewer.post(f"/watch/{video_id}/viewings")) == (409, "conflict")
    add_stream(web, video_id)
    watch(viewer, video_id)
    assert stats(web, video_id)["retention_plays"] == 1
    web.sql("UPDATE streams SET source_id = 'another' WHERE video_id = %s", video_id)
    found = stats(web, video_id)
    assert (found["plays"], found["retention_plays"], any(found["retention"])) == (1, 0, False)


@pytest.mark.parametrize(
    "query",
    [
        "period=1d",
        "start=x",
        "start=2027-02-01&end=2027-01-01",
        "start=0001-01-01",
        "period=7d&start=2027-01-01",
    ],
)
def test_a_period_that_cannot_be_is_refused(web, query):
    assert code(web.api.get(f"/api/site/stats?{query}")) == (400, "invalid")


def test_counts_outlast_a_database_that_fails_a_full_disk_and_a_restart(make_site):
    site = make_site("sqlite")
    site.start("web")
    (video_id, _), viewer = add_completed(site), site.client()
    site.sql("ALTER TABLE daily_referrers RENAME TO away")
    latest = watch(viewer, video_id)
    site.api.get("/api/site/stats")  # It tries to write, and fails half way.
    assert site.sql("SELECT * FROM daily_plays") == []
    site.sql("ALTER TABLE away RENAME TO daily_referrers")
    site.stop()
    assert site.sql("SELECT plays FROM videos") == [(1,)]

    site.start("web")
    report(viewer, video_id, latest, 0.1).raise_for_status()
    found = stats(site, video_id)
    assert (found["plays"], found["watch_seconds"]) == (1, 0.1)
    site.stop()

    site.start("web", ONEREEL_DISK_RESERVE=10**15)
    watch(viewer, video_id)
    assert stats(site, video_id)["plays"] == 1


def test_no_cell_of_a_csv_is_a_formula_however_it_is_split():
    chance = random.Random(0)
    for _ in range(500):
        title = "".join(chance.choices('=+-@;,"\t\r\n aé', k=chance.randint(1, 8)))
        data = as_csv([["id", title, 1]])
        [[_, cell, number]] = rows_of(data)
        assert (cell.replace("'", ""), number) == (title, "1")
        pieces = cell.translate(dict.fromkeys(b"\t\r\n", ";")).split(";")
        assert not any(piece.lstrip(' "').startswith(tuple("=+-@")) for piece in pieces)
