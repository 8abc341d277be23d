from uuid import uuid4

import pytest

from tests.support.library import SRT, code
from tests.support.markup import Markup
from tests.support.rows import insert
from web.pages.admin.selection import MAX_IDS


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


def test_a_page_past_the_end_leads_to_the_last(site, add_video):
    assert site.api.get("/admin?page=2").headers["Location"] == "/admin"
    for _ in range(26):
        add_video("failed")
    assert site.api.get("/admin?page=9&status=failed").headers["Location"] == "/admin?page=2&status=failed"


def test_a_selection_is_found_and_looked_up(site, stranger, add_video):
    site.sql(
        "WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n < %s) "
        "INSERT INTO videos (id, title) SELECT 'boat-' || n, 'Boat' FROM numbers",
        MAX_IDS,
    )
    wreck, _ = add_video("failed", title="Boat wreck"), add_video(title="Car")
    found = site.api.get("/admin/selection?q=boat&status=queued").json()
    assert sorted(found) == sorted(f"boat-{n}" for n in range(MAX_IDS + 1))

    answer = site.api.post("/admin/selection", json=[wreck, *(str(uuid4()) for _ in range(MAX_IDS - 1))])
    assert answer.json() == [
        {
            "id": wreck,
            "title": "Boat wreck",
            "visibility": "unlisted",
            "status": "failed",
            "is_replacing": False,
        }
    ]
    for body in (found, {"ids": []}, ["\0"]):
        assert code(site.api.post("/admin/selection", json=body)) == (400, "invalid")
    assert (
        stranger.get("/admin/selection").status_code == stranger.post("/admin/selection").status_code == 303
    )


def test_a_title_needs_something_to_see(site, add_video):
    address = f"/api/videos/{add_video(title='Kept')}"
    for blank in ("", " \t\n", "\xa0\u3000", "\u200b\u2060\ufeff\xad", "\u3164\u2800", "\ufe0f\u034f"):
        answer = site.api.patch(address, json={"title": blank, "description": "Lost"})
        assert code(answer) == (400, "invalid") and "blank" in answer.json()["error"]["message"]
    assert site.sql("SELECT title, description FROM videos") == [("Kept", "")]
    for title in ("0", "…", "❤\ufe0f", "\u200fא"):
        assert site.api.patch(address, json={"title": title}).json()["title"] == title


def test_replaced_captions_keep_their_label_and_replacing_can_be_refused(site, add_video):
    address = f"/api/videos/{add_video()}/captions"
    assert site.api.put(f"{address}/de?replace=false&label=Untertitel", content=SRT).status_code == 200
    other = SRT.replace("Hello", "Hallo")
    assert code(site.api.put(f"{address}/deu?replace=false", content=other)) == (409, "conflict")
    assert "Hello" in site.sql("SELECT vtt FROM captions")[0][0]
    assert site.api.put(f"{address}/de", content=other).json()["label"] == "Untertitel"
    assert site.api.put(f"{address}/de?label=Neu", content=other).json()["label"] == "Neu"


def test_the_settings_mark_a_tokens_use_and_a_webhook_that_fails(site):
    site.api.post("/api/tokens", json={"name": "Spare"})
    for result in ("HTTP 204", "HTTP 500", "HTTP 410"):
        hook = site.api.post("/api/webhooks", json={"url": f"http://127.0.0.1/{result[-3:]}"}).json()["id"]
        insert(
            site,
            "deliveries",
            id=hook,
            webhook_id=hook,
            body="",
            created_at="2026-01-01",
            tries=1,
            result=result,
        )
    site.sql("UPDATE webhooks SET is_disabled = TRUE WHERE id = %s", hook)
    text = " ".join(Markup(site.api.get("/admin/settings").text).text.split())
    for words in (
        "Last used just now",
        "No use recorded",
        "204 Remove",
        "500 failing",
        "410 disabled Enable",
    ):
        assert words in text
