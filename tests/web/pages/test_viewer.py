import pytest

from models.videos import Status
from tests.support.markup import Markup

NOTICE = "This video is still processing"
HOSTILE = "</title></textarea>\"'><blink onclick=x>{{ 7*7 }} & co"


@pytest.mark.parametrize("status", [status for status in Status if status != Status.COMPLETED])
def test_an_unfinished_video_is_still_processing_and_shows_no_error(stranger, add_video, status):
    video_id = add_video(status.value, processing_error="Secret cause", warnings='["Secret warning"]')
    watch, embed, poll = (
        stranger.get(path.format(video_id)) for path in ("/watch/{}", "/embed/{}", "/watch/{}/playback")
    )
    assert NOTICE in watch.text
    assert NOTICE in embed.text
    assert poll.json()["source_url"] is None
    assert poll.json()["poll_seconds"] > 0
    for response in (watch, embed, poll):
        assert ("It will play here" in response.text) == (status != Status.FAILED)
        assert ("Processing has stopped" in response.text) == (status == Status.FAILED)
        assert "Secret" not in response.text
        assert "failed" not in response.text


@pytest.mark.parametrize("status", ["completed", "queued", "transcoding", "failed"])
def test_a_video_that_once_completed_keeps_playing(stranger, add_video, status):
    video_id = add_video(status, playable=True)
    assert NOTICE not in stranger.get(f"/watch/{video_id}").text
    playback = stranger.get(f"/watch/{video_id}/playback").json()
    assert (playback["source_url"], playback["poll_seconds"]) == (f"/media/{video_id}/master.m3u8", 15)


@pytest.mark.parametrize("path", ["/watch/{}", "/embed/{}", "/watch/{}/playback", "/oembed?url=/watch/{}"])
def test_a_private_video_looks_like_none(site, stranger, add_video, path):
    video_id = add_video("completed", visibility="private", title="Secret")
    private, missing = stranger.get(path.format(video_id)), stranger.get(path.format("0" * 36))
    assert (private.status_code, private.text) == (404, missing.text)
    assert site.api.get(path.format(video_id)).status_code == 200


def test_a_signed_link_opens_its_own_video_and_is_carried_along(site, stranger, add_video):
    video_id, other_id = (add_video("completed", visibility="private") for _ in range(2))
    token = site.api.post(f"/api/videos/{video_id}/links", json={}).json()["token"]
    playback = stranger.get(f"/watch/{video_id}/playback?token={token}").json()
    assert token in playback["source_url"]
    assert stranger.get(playback["poll_url"]).status_code == 200
    assert stranger.get(f"/watch/{other_id}?token={token}").status_code == 404


def test_only_the_embed_may_be_framed_and_nothing_may_be_inline(site, add_video):
    video_id = add_video("completed")
    for path in (
        "/",
        "/admin",
        "/admin/settings",
        f"/admin/videos/{video_id}",
        f"/watch/{video_id}",
        f"/embed/{video_id}",
    ):
        policy = site.api.get(path).raise_for_status().headers["Content-Security-Policy"]
        assert ("frame-ancestors 'none'" in policy) != path.startswith("/embed")
        assert "unsafe" not in policy


def test_the_embeds_policy_names_its_site_but_not_just_any_host_header(site, stranger, add_video):
    path = f"/embed/{add_video()}"
    assert f"default-src 'self' {site.url};" in stranger.get(path).headers["Content-Security-Policy"]
    odd = stranger.get(path, headers={"Host": "a;script-src"}).headers["Content-Security-Policy"]
    assert "script-src" not in odd
    assert "frame-ancestors" not in odd


@pytest.mark.parametrize(
    ("path", "status", "sentence"),
    [
        ("/?page=0", 400, "The address is not valid: there is no such page."),
        ("/?page=two", 400, "The address is not valid: there is no such page."),
        ("/?page=2", 404, "There is no such page. The list ends on page 1."),
        ("/admin?status=lost", 400, "The address is not valid: there is no such status."),
        ("/admin?page=1&q=%00", 400, "that search is too long, or is not plain text."),
        ("/embed/none", 404, "There is no such video, or it is private."),
    ],
)
def test_a_bad_address_gets_a_plain_sentence(site, path, status, sentence):
    response = site.api.get(path, headers={"Accept": "text/html"})
    assert response.status_code == status
    assert sentence in Markup(response.text).text


def test_users_text_stays_text(site, add_video):
    text = dict.fromkeys(("title", "description", "filename", "processing_error"), HOSTILE)
    video_id = add_video("failed", playable=True, visibility="public", **text)
    for path in ("/", "/admin", f"/admin/videos/{video_id}", f"/watch/{video_id}", f"/embed/{video_id}"):
        page = Markup(site.api.get(path).text)
        assert HOSTILE in page.text
        assert not page.find(tag="blink")
    assert Markup(site.api.get("/admin", params={"q": HOSTILE}).text).find(name="q", value=HOSTILE)
    [frame] = Markup(site.api.get(f"/oembed?url=/watch/{video_id}").json()["html"]).elements
    assert frame["title"] == HOSTILE


def test_the_home_page_lists_public_videos_that_play(stranger, add_video):
    assert "No public videos yet" in stranger.get("/").text
    listed = [
        add_video("completed", visibility="public", created_at=f"2026-01-{day:02} 00:00:00")
        for day in range(30, 0, -1)
    ]
    add_video("completed", visibility="unlisted")
    add_video("completed", visibility="private")
    add_video("failed", visibility="public")
    first = Markup(stranger.get("/?visibility=unlisted&utm_source=chat").text)
    assert first.find(href="/?page=2")
    links = first.values("href") + Markup(stranger.get("/?page=2").text).values("href")
    assert [link.removeprefix("/watch/") for link in links if link.startswith("/watch/")] == listed


def test_pages_stop_counting_a_common_word_and_still_reach_every_match(site, stranger):
    site.sql(
        "WITH RECURSIVE n(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM n WHERE n < 530) "
        "INSERT INTO videos (id, title, visibility, manifest_url) SELECT n, 'Talk', 'public', 'x' FROM n"
    )
    for path, last in (("/", 23), ("/admin", 22)):
        first, before, end = (
            Markup(site.api.get(f"{path}?q=talk&page={n}").text) for n in (1, last - 1, last)
        )
        assert "At least 500 videos" in first.text and "Page 1 of" not in first.text
        assert before.find(href=f"{path}?page={last}&q=talk") and "530 videos" in end.text
        assert not end.find(href=f"{path}?page={last + 1}&q=talk")
    assert stranger.get("/?q=talk&page=24").status_code == 404
    assert site.api.get("/api/videos?q=talk").json()["total"] == 530
