import pytest

from tests.support.markup import Markup


def rows(site, **query):
    page = Markup(site.api.get("/admin", params=query).raise_for_status().text)
    return [row["id"].removeprefix("video-") for row in page.elements if "data-status" in row]


def test_the_table_shows_status_place_and_error(site, add_video):
    add_video("queued", created_at="2026-01-01 00:00:01")
    add_video("queued", created_at="2026-01-01 00:00:02")
    add_video("generating_storyboard")
    add_video("failed", processing_error="The file is empty.")
    table = Markup(site.api.get("/admin").text.partition("<tbody>")[2]).text
    for words in (
        "queued",
        "Next",
        "#2 in the queue",
        "generating storyboard",
        "Stalled.",
        "failed",
        "The file is empty.",
    ):
        assert words in table


def test_search_filter_and_paging_combine(site, add_video):
    boats = [
        add_video("failed", title=f"Boat {n}", created_at=f"2026-01-01 00:00:{59 - n}") for n in range(30)
    ]
    add_video("queued", title="Boat")
    add_video("failed", title="Car")
    assert rows(site, q="boat", status="failed") + rows(site, q="boat", status="failed", page=2) == boats
    assert Markup(site.api.get("/admin?q=boat&status=failed").text).find(
        href="/admin?page=2&q=boat&status=failed"
    )
    assert "No videos match" in site.api.get("/admin?q=plane").text


@pytest.mark.parametrize("query", ["page=0", "page=x", "status=lost", "q=%00", "page=" + "9" * 30])
def test_a_bad_address_gets_a_page_that_says_so(site, query):
    response = site.api.get(f"/admin?{query}", headers={"Accept": "text/html"})
    assert response.status_code == 400
    assert "The address is not valid" in Markup(response.text).text


def test_it_says_why_nothing_starts(site):
    assert "No worker is running." in site.api.get("/admin").text
    site.sql("UPDATE queue_state SET lease_until = 1e12, hold_reason = 'The disk is full.'")
    text = Markup(site.api.get("/admin").text).text
    assert "The queue is held. The disk is full." in text
    assert "No worker" not in text
