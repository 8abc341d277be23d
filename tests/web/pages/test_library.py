"""The library's order and filters, the collection picker's offers, and the trash."""

from datetime import timedelta

import pytest

from models.fields import now
from tasks.failures import DISK_FULL
from tests.support.markup import Markup
from web.api.library.trash import Trash
from web.pages.admin.collection_picker import OFFERED
from web.pages.rendering import templates


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def shared(request, make_module_site):
    if request.param == "sqlite":
        return request.getfixturevalue("web")
    site = make_module_site("postgres")
    site.start("web")
    return site


@pytest.fixture
def site(shared):
    for table in ("videos", "collections"):
        shared.sql(f"DELETE FROM {table}")
    return shared


def listed(site, address):
    page = Markup(site.api.get(address).raise_for_status().text)
    return [box["value"] for box in page.find(name="video")]


def words(site, address):
    return " ".join(Markup(site.api.get(address).raise_for_status().text).text.split())


def add_collection(site, title, *video_ids):
    collection_id = site.api.post("/api/collections", json={"title": title}).json()["id"]
    site.api.put(f"/api/collections/{collection_id}/videos", json={"ids": video_ids}).raise_for_status()
    return collection_id


def test_a_selection_is_in_the_order_that_the_list_shows(site, add_video):
    a = add_video(title="Part 10", duration=5, size=2, plays=1, created_at="2026-01-03")
    b = add_video(title="part 2", duration=9, size=1, plays=2, created_at="2026-01-02")
    c = add_video(title="Écho", size=3, plays=3, created_at="2026-01-04", published_at="2026-01-01")
    trashed = add_video(trashed_at=now().isoformat(" "))
    orders = {
        "date": [a, b, c],
        "title": [c, b, a],
        "length": [b, a, c],
        "size": [c, a, b],
        "plays": [c, b, a],
    }
    for sort, usual in orders.items():
        reverse = "desc" if sort == "title" else "asc"
        for query, ids in ((f"?sort={sort}", usual), (f"?sort={sort}&order={reverse}", usual[::-1])):
            looked_up = site.api.post(f"/admin/selection{query}", json=[trashed, b, a, c]).json()
            assert listed(site, f"/admin{query}") == [video["id"] for video in looked_up] == ids
    assert site.api.get("/admin/selection?trashed=true").json() == [trashed]


def test_a_collection_filters_the_list_and_its_selection(site, add_video):
    inside, _ = add_video(title="Boat"), add_video(title="Boat")
    course, empty = add_collection(site, "<i>Course", inside), add_collection(site, "Empty")
    add_collection(site, "Other", inside)
    address = f"/admin?collection={course}&sort=size"
    assert listed(site, address) == site.api.get(f"/admin/selection?collection={course}").json() == [inside]
    assert "1 video in <i>Course" in words(site, address) and "Course+1" in words(site, address)
    links = Markup(site.api.get(address).text).values("href")
    assert {f"/admin?status=failed&collection={course}&sort=size", f"{address}&order=asc"} <= set(links)
    assert site.api.get(f"{address}&page=2").headers["Location"] == address
    assert "This collection is empty" in words(site, f"/admin?collection={empty}")
    assert "This collection has been deleted" in words(site, "/admin?collection=gone")
    assert "Empty" not in words(site, "/admin")


def test_the_picker_offers_a_title_typed_in_full_first(site, add_video):
    first = add_collection(site, "Étude 1", add_video(), add_video(trashed_at=now().isoformat(" ")))
    for title in ("1 etude", *(f"Étude 1{n}" for n in range(OFFERED))):
        site.api.post("/api/collections", json={"title": title})
    answer = site.api.get("/admin/collection-picker?q=etude 1").json()
    assert (len(answer["collections"]), answer["total"]) == (OFFERED, OFFERED + 2)
    assert {"id": first, "video_count": 1}.items() <= answer["collections"][0].items()
    assert (
        site.api.get("/admin/collection-picker").json()["collections"][0]["title"] == f"Étude 1{OFFERED - 1}"
    )


def test_the_trash_shows_its_size_and_the_days_left(site, add_video):
    assert "The trash is empty" in words(site, "/admin/trash")
    add_video(size=7_000_000)
    trashed = [
        add_video(title=f"Aged {days}", size=1000, trashed_at=(now() - timedelta(days=days)).isoformat(" "))
        for days in (0, 29.5, 31)
    ]
    assert listed(site, "/admin/trash") == trashed
    assert listed(site, "/admin/trash?q=aged 31") == trashed[2:]
    for phrase in ("3 videos · 3.0 kB", "30 days left", "1 day left", "Due now"):
        assert phrase in words(site, "/admin/trash")
    assert site.api.get("/admin/trash?page=2").headers["Location"] == "/admin/trash"
    assert "Trash 3.0 kB" in words(site, "/admin")
    assert "This video is in the trash." in words(site, f"/admin/videos/{trashed[0]}")


def test_a_hold_for_the_disk_points_to_the_trash_once_it_holds_something(site, add_video):
    video_id, pointer = add_video(size=5000), "Empty the trash to free 5.0 kB."
    site.sql("UPDATE queue_state SET lease_until = 1e12, hold_reason = %s", DISK_FULL)
    assert "To make room, delete videos and then empty the trash." in words(site, "/admin")
    site.api.post(f"/api/videos/{video_id}/trash")
    assert pointer in words(site, "/admin")
    site.sql("UPDATE queue_state SET hold_reason = 'FFmpeg is missing.'")
    assert pointer not in words(site, "/admin")


def test_a_full_disk_points_to_the_trash():
    layout = templates.get_template("admin/layout.html")
    full = {"is_disk_full": True, "storage_fault": None, "section": None, "origin": ""}
    page = Markup(layout.render(full, trash_on_disk=lambda: Trash(videos=1, bytes=5000, kept_days=30)))
    assert page.find(href="/admin/trash") and "Empty the trash to free 5.0" in page.text


@pytest.mark.parametrize("query", ["sort=trashed", "sort=colour", "order=up", "collection=%00"])
def test_a_bad_sort_or_filter_is_named(web, query):
    response = web.api.get(f"/admin?{query}", headers={"Accept": "text/html"})
    assert response.status_code == 400
    assert f"there is no such {query.partition('=')[0]}." in response.text
