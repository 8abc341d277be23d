"""What the JSON API does for uploads."""

import pytest

from tests.support.clips import as_srt
from tests.support.library import SRT, add_video, code
from tests.support.tus import pieces_left, status_on

FLIGHT = [f"[iso: 100] [latitude: 12.34567{n}] [longitude: 45.678000]" for n in range(3)]


def preflight(tus, *paths, size=7):
    files = [{"path": path, "size": size} for path in paths]
    return tus.api.post("/api/uploads/preflight", json={"files": files})


def test_unfinished_uploads_are_listed_in_pages_and_can_be_cancelled(tus):
    ids = [tus.create(6, filename=f"<b>{n}.mp4", visibility="private") for n in range(22)]
    tus.send(ids[0], 0, b"abc")
    tus.send(ids[1], 0, b"abcdef")
    page = tus.api.get("/api/uploads", params={"per_page": 2}).json()
    assert ([each["id"] for each in page["uploads"]], page["total"]) == ([ids[0], ids[-1]], 21)
    record = tus.api.get(f"/api/uploads/{ids[0]}").json()
    assert (
        record.items() >= {"title": "<b>0", "visibility": "private", "received": 3, "is_idle": False}.items()
    )
    html = tus.api.get("/admin").text
    assert (html.count("DELETE /api/uploads/"), "More than 20" in html, "<b>0" in html) == (20, True, False)

    assert tus.api.delete(f"/api/uploads/{ids[0]}").status_code == 204
    assert (tus.head(ids[0]).status_code, pieces_left(tus.site, ids[0])) == (404, [])
    assert not tus.site.redis.client.zscore("uploads:slots", ids[0])
    for method in ("GET", "PATCH", "DELETE"):
        again = tus.api.request(method, f"/api/uploads/{ids[0]}", json={"visibility": "public"})
        assert code(again) == (404, "not_found")


def test_cancelling_stops_a_request_that_is_under_way(tus):
    with tus.begin_patch(upload_id := tus.create(6), 0, 6, b"abc") as connection:
        tus.api.delete(f"/api/uploads/{upload_id}").raise_for_status()
        connection.sendall(b"def")
        assert status_on(connection) in (409, 503)
    assert not tus.videos(upload_id)


def test_cancelling_too_late_says_so_and_leaves_the_video_and_its_client_alone(tus):
    tus.send(finished := tus.create(3), 0, b"abc")
    tus.send(whole := tus.create(None), 0, b"abc")
    tus.site.sql("UPDATE uploads SET length = 3 WHERE id = %s", whole)
    for upload_id in (finished, whole):
        refusal = tus.api.delete(f"/api/uploads/{upload_id}")
        assert code(refusal) == (409, "conflict") and "is now a video" in refusal.text
        assert (tus.original(upload_id), tus.offset(upload_id)) == (b"abc", 3)


def test_a_visibility_that_is_set_during_the_last_request_is_the_videos_first(tus):
    def visibility():
        return tus.api.get(f"/api/videos/{upload_id}").json()["visibility"]

    with tus.begin_patch(upload_id := tus.create(6, visibility="public"), 0, 6, b"abc") as connection:
        tus.api.patch(f"/api/uploads/{upload_id}", json={"visibility": "private"}).raise_for_status()
        assert tus.api.get(f"/api/uploads/{upload_id}").json()["visibility"] == "private"
        connection.sendall(b"def")
        assert status_on(connection) == 204
    assert visibility() == "private"
    tus.api.patch(f"/api/uploads/{upload_id}", json={"visibility": "unlisted"}).raise_for_status()
    assert visibility() == "unlisted"


def test_the_preflight_sorts_files_as_an_import_does(tus):
    there = add_video(tus.site, title="Earlier", filename="a.mp4", size=7)
    add_video(tus.site, filename="Lecture 3.2", size=8)
    paths = ["W10/a.mp4", "W2/a.mp4", "W2/a.pt-BR.srt", "W2/a.pt-BR.forced.srt", "W2/notes.txt", "W2/._a.mp4"]
    paths += ["W2/.trash/b.mp4", "a.srt", "Lecture 3.2"]
    answer = preflight(tus, *paths).json()
    duplicate = {"id": there, "title": "Earlier", "collection_ids": []}
    assert [tuple(video.values()) for video in answer["videos"]] == [
        (8, "Lecture 3.2", {}, None, None),
        (1, "W2 / a", {"pt-BR": 2}, duplicate, None),
        (0, "W10 / a", {}, duplicate, None),
    ]
    assert (answer["unmatched_captions"], answer["skipped"]) == ([7], [3, 4])
    assert "limit" in preflight(tus, "huge.mp4", size=50_000_001).json()["videos"][0]["refusal"]
    assert code(preflight(tus, ".")) == code(preflight(tus, *["a"] * 10_001)) == (400, "invalid")


def test_a_sidecar_is_followed_until_someone_corrects_the_captions(tus):
    def put(word, **params):
        answer = tus.api.put(f"{video}/sidecars/EN", params=params, content=SRT + word).json()
        [(label, vtt)] = tus.site.sql("SELECT label, vtt FROM captions WHERE video_id = %s", video_id)
        return answer["outcome"], bool(answer["warning"]), label, vtt.split()[-1]

    video = f"/api/videos/{(video_id := add_video(tus.site))}"
    assert put("one") == ("added", False, "English", "one")
    assert put("two") == ("replaced", False, "English", "two")
    tus.api.put(f"{video}/captions/en", params={"label": "Mine"}, content=SRT + "mine")
    assert put("two") == ("unchanged", False, "Mine", "mine")
    assert put("three") == ("conflict", True, "Mine", "mine")
    assert put("three", replace=True) == ("replaced", False, "Mine", "three")
    tus.api.delete(f"{video}/captions/en").raise_for_status()
    assert tus.api.put(f"{video}/sidecars/en", content=SRT + "three").json()["outcome"] == "unchanged"
    assert tus.api.get(video).json()["captions"] == []
    assert code(tus.api.put(f"{video}/sidecars/en", content="No times.")) == (422, "unreadable_file")
    assert code(tus.api.put(f"{video}/sidecars/English", content=SRT)) == (400, "invalid")
    tus.api.delete(video).raise_for_status()
    assert not tus.site.sql("SELECT 1 FROM sidecars WHERE video_id = %s", video_id)


def test_a_sidecar_in_a_code_page_says_once_how_it_was_read(tus):
    address = f"/api/videos/{add_video(tus.site)}/sidecars/und"
    file = SRT.replace("Hello", "Привет, как дела?").encode("cp1251")
    added, again = (tus.api.put(address, content=file).json() for _ in range(2))
    assert added["outcome"] == "added" and "(Windows-1251): “Привет, как дела?”" in added["warning"]
    assert again == {"outcome": "unchanged", "warning": None}


@pytest.mark.parametrize(
    "log",
    [as_srt(FLIGHT).encode("utf-16"), as_srt(FLIGHT).encode() + b" " * 6_000_000],
    ids=["UTF-16", "larger than any captions"],
)
def test_telemetry_is_never_taken_for_captions(tus, log):
    video = f"/api/videos/{add_video(tus.site)}"
    assert tus.api.put(f"{video}/sidecars/und", content=log).json()["outcome"] == "telemetry"
    assert tus.api.get(video).json()["captions"] == []
