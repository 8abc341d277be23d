"""What the pages say of a replacement, in each of its states."""

from datetime import timedelta
from uuid import uuid4

import pytest

from models.fields import now
from tests.support.library import SRT, add_completed, add_stream, add_video, code
from tests.support.markup import Markup
from tests.support.rows import insert
from tests.support.tus import Tus

STILL = "Viewers still get the earlier file."


def words(site, path):
    return " ".join(Markup(site.api.get(path).raise_for_status().text.replace("><", "> <")).text.split())


def buttons(site, path):
    """What each asks of the API, and what it warns of first."""
    elements = Markup(site.api.get(path).text).elements
    asking = (each for each in elements if "data-request" in each)
    return {each["data-request"]: each.get("data-confirm") and each["data-consequence"] for each in asking}


def replace(site, video_id, name="new.mp4"):
    source_id = Tus(site).create(4, replaces=video_id, filename=name)
    Tus(site).send(source_id, 0, b"data")
    return source_id


@pytest.mark.parametrize(
    ("status", "badge", "sentence"),
    [
        ("queued", "replacement queued", f"Replacing the file with “<i>.mp4”. {STILL} Next in the queue."),
        ("transcoding", "replacing", f"Replacing the file with “<i>.mp4”. {STILL}"),
        ("failed", "replacement failed", f"“<i>.mp4” failed. No picture. {STILL} Try again Discard"),
        ("completed", "replacement stopped", f"“<i>.mp4” was stopped. {STILL} Try again Discard"),
    ],
)
def test_an_unfinished_replacement_shows_as_one(site, status, badge, sentence):
    video_id, _ = add_completed(site)
    source_id, page = replace(site, video_id, "<i>.mp4"), f"/admin/videos/{video_id}"
    site.sql("UPDATE videos SET processing_status = %s, processing_error = 'No picture.'", status)
    text, table = words(site, page), words(site, "/admin")
    assert sentence in text and badge in text and badge in table
    assert "Encode again" not in text and "Processing failed" not in text
    discard = f"/api/videos/{video_id}/sources/{source_id}"
    assert "“<i>.mp4” is deleted" in buttons(site, page)[f"DELETE {discard}"]
    if status in ("failed", "completed"):
        assert "The earlier file still plays." in table
        assert f"POST /api/videos/{video_id}/retry" in buttons(site, "/admin")
    else:
        assert "is deleted" in buttons(site, "/admin")[f"POST /api/videos/{video_id}/cancel"]

    site.api.delete(discard).raise_for_status()
    assert "The replacement with “<i>.mp4” was cancelled." in words(site, page)


def test_a_video_that_never_played_is_not_said_to(site):
    replace(site, video_id := add_video(site))
    site.sql("UPDATE videos SET processing_status = 'failed'")
    text = words(site, f"/admin/videos/{video_id}") + words(site, "/admin")
    assert "replacement failed" in text
    assert "Viewers still" not in text and "still plays" not in text


def test_an_upload_shows_as_a_replacement_until_its_last_byte(site):
    video_id, other_id = (add_video(site, title=title) for title in ("Talk", "Other"))
    Tus(site).send(upload_id := Tus(site).create(4, replaces=video_id, filename="new.mp4"), 0, b"da")
    assert "Replacement for Talk 2 B of 4 B · “new.mp4”" in words(site, "/admin")
    assert "“new.mp4” is partly uploaded: 2 B of 4 B." in words(site, f"/admin/videos/{video_id}")
    assert "new.mp4" not in words(site, f"/admin/videos/{other_id}")
    Tus(site).send(upload_id, 2, b"ta")
    assert "partly" not in words(site, f"/admin/videos/{video_id}")
    assert code(site.api.delete(f"/api/uploads/{upload_id}")) == (409, "conflict")


def test_the_previous_original_and_a_change_of_length(site):
    video_id, _ = add_completed(site, filename="new.mp4")
    page, api, until = f"/admin/videos/{video_id}", f"/api/videos/{video_id}", now() + timedelta(days=30)
    row = {"filename": "old.mp4", "size": 5000, "duration": 66, "expires_at": until.isoformat(" ")}
    insert(
        site, "sources", id=(old_id := str(uuid4())), video_id=video_id, key=f"videos/{video_id}/old", **row
    )
    site.sql("UPDATE videos SET previous_source_id = %s", old_id)
    text = words(site, page)
    assert "Viewers now get “new.mp4”" in text and "new times" not in text
    assert f"File old.mp4 Size 5.0 kB Length 1:06 Kept until {until.day} {until:%b %Y}" in text
    assert "Previous originals 5.0 kB" in words(site, "/admin/settings")
    site.api.put(f"{api}/captions/en", content=SRT).raise_for_status()
    site.sql("UPDATE captions SET source_id = %s", old_id)
    site.sql("UPDATE sources SET expires_at = %s WHERE id = %s", str(until - timedelta(days=1)), old_id)
    text = words(site, page)
    assert "That ran 1:06, and this one runs 0:06 (1 min 0 s shorter)." in text and "now get" not in text

    put_back, delete = f"POST {api}/sources/{old_id}/restore", f"DELETE {api}/sources/{old_id}"
    assert not any(buttons(site, page)[request] for request in (put_back, delete))  # One click each.
    replace(site, video_id, "newer.mp4")
    assert "“newer.mp4” is deleted" in buttons(site, page)[put_back]
    site.api.request(*put_back.split()).raise_for_status()
    assert "Putting back “old.mp4”." in words(site, page)
    offered = buttons(site, page)
    assert f"POST {api}/cancel" in offered and delete not in offered  # Which would lose the file.
    site.sql("UPDATE videos SET processing_status = 'failed'")
    text = words(site, page)
    assert "Putting back “old.mp4” failed." in text and "Discard" not in text


def test_a_player_is_told_of_the_published_stream_alone(site, stranger):
    video_id, stream_id = add_completed(site)
    before = stranger.get(f"/watch/{video_id}/playback")
    assert (before.json()["stream_id"], before.json()["content_id"]) == (stream_id, video_id)
    replace(site, video_id)
    add_stream(site, video_id)
    site.sql("UPDATE videos SET processing_status = 'transcoding'")
    assert stranger.get(f"/watch/{video_id}/playback").json() == before.json()


def test_no_cache_answers_for_an_address_that_outlives_a_replacement(site, stranger):
    video_id, stream_id = add_completed(site, visibility="public")
    site.api.put(f"/api/videos/{video_id}/captions/en", content=SRT).raise_for_status()
    pages = ("/", "/watch/{}", "/embed/{}", "/watch/{}/playback", "/oembed?url=/watch/{}")
    media = ("/media/{}/master.m3u8", "/media/{}/captions/en.m3u8", "/media/{}/captions/en.vtt")
    for paths, rule in ((pages, "no-store"), (media, "public, no-cache")):
        for path in paths:
            assert stranger.get(path.format(video_id)).raise_for_status().headers["Cache-Control"] == rule
    [image] = Markup(stranger.get(f"/watch/{video_id}").text).find(property="og:image")
    assert stream_id in image["content"]
    assert stream_id in stranger.get(f"/oembed?url=/watch/{video_id}").json()["thumbnail_url"]
