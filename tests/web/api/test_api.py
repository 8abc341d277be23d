import re
from datetime import UTC, datetime, timedelta
from io import BytesIO

import jsonschema
import pytest
from openapi_spec_validator import validate
from PIL import Image

from app import app
from models.videos import Video
from tests.support.library import SRT, add_completed, add_video, client, code, open_attempt, signed_in
from tests.support.waiting import wait_for
from web.views.descriptions import details, summaries

PUBLIC_URL = "https://video.example"


@pytest.fixture(scope="module", params=["sqlite", "postgres"])
def running_site(request, make_module_site):
    """Each answer that it gives is also held to the OpenAPI document."""
    site = make_module_site(request.param, ONEREEL_PUBLIC_URL=PUBLIC_URL)
    site.start("web")
    site.document = document = site.api.get("/api/openapi.json").json()

    def check(response):
        for path, methods in document["paths"].items():
            is_own = re.fullmatch(re.sub("{.*?}", "[^/]+", path), response.url.path)
            if is_own and (operation := methods.get(response.request.method.lower())):
                described = operation["responses"][
                    str(response.status_code) if response.is_success else "default"
                ]
                if response.read():
                    schema = described["content"]["application/json"]["schema"]
                    jsonschema.Draft202012Validator(document | schema).validate(response.json())

    site.api.event_hooks["response"].append(check)
    return site


@pytest.fixture
def site(running_site):
    running_site.sql("DELETE FROM videos")
    running_site.sql("DELETE FROM attempts")
    running_site.sql("UPDATE queue_state SET is_paused = FALSE, hold_reason = NULL, lease_until = 1e12")
    return running_site


def test_the_document_is_valid_and_has_exactly_the_routes(site):
    validate(site.document)
    own = [route for route in app.routes if route.path.startswith(("/api/", "/uploads"))]
    routed = {(route.path, method.lower()) for route in own for method in route.methods}
    described = {(path, key) for path, item in site.document["paths"].items() for key in item}
    # Starlette adds HEAD to GET, and tus has other spellings of its requests.
    routed -= {(path, "head") for path, method in routed if method == "get"}
    routed -= {
        ("/uploads/", "post"),
        ("/uploads/", "options"),
        ("/uploads/{id}", "post"),
        ("/uploads/{id}", "options"),
    }
    assert routed == described - {("/uploads/{id}", "parameters")}
    assert set(site.document["webhooks"]) == {"video.completed", "video.failed", "video.replaced"}


def test_the_document_has_the_headers_that_tus_answers_with(site):
    tus, paths = {"Tus-Resumable": "1.0.0"}, site.document["paths"]
    created = site.api.post("/uploads", headers=tus | {"Upload-Length": "9", "Upload-Metadata": "title YQ=="})
    url, part = (
        created.headers["Location"],
        {"Upload-Offset": "0", "Content-Type": "application/offset+octet-stream"},
    )
    answers = [created, site.api.options("/uploads"), site.api.patch(url, headers=tus | part, content=b"1")]
    for answer in (*answers, site.api.head(url, headers=tus), site.api.delete(url, headers=tus)):
        operation = paths[answer.url.path.replace(url, "/uploads/{id}")][answer.request.method.lower()]
        described = {name.lower() for name in operation["responses"][str(answer.status_code)]["headers"]}
        sent = {name for name in answer.headers if name.startswith(("tus-", "upload-", "location"))}
        assert sent - {"tus-resumable"} == described - {"upload-defer-length"}


def test_a_video_that_completes_while_it_is_described_has_its_duration(database):
    read_earlier = Video.create(processing_status="finalizing")
    Video.update(processing_status="completed", duration=6, stream_size=9).execute()
    [summary], full = summaries([read_earlier]), details(read_earlier)
    assert (summary.status, summary.duration) == (full.status, full.duration) == ("completed", 6)
    assert full.stream_size == 9


def test_the_status_of_a_completed_video(site):
    video_id, stream = add_completed(site, warnings='["Cut short."]')
    root = f"{PUBLIC_URL}/media/{video_id}"
    assert site.status(video_id) == {
        "video_id": video_id,
        "status": "completed",
        "progress": 100,
        "message": "Ready to play.",
        "error": None,
        "is_completed": True,
        "is_failed": False,
        "is_replacing": False,
        "is_trashed": False,
        "warnings": ["Cut short."],
        "queue_position": None,
        "eta_seconds": None,
        "manifest_url": f"{root}/master.m3u8",
        "preview_url": None,
        "poster_url": f"{root}/{stream}/poster.jpg",
        "storyboard_url": f"{root}/{stream}/storyboard.vtt",
    }
    assert signed_in(site).get(f"/api/videos/{video_id}").json()["watch_url"] == f"/watch/{video_id}"
    retried = site.api.post(f"/api/videos/{video_id}/retry").json()
    assert (retried["status"], retried["manifest_url"]) == ("queued", f"{root}/master.m3u8")


def test_only_a_failed_video_has_an_error(site):
    video_id = add_video(site, processing_status="failed", processing_error="Not a video.")
    status = site.status(video_id)
    assert (status["is_failed"], status["error"], status["message"]) == (True, "Not a video.", "Not a video.")
    site.sql("UPDATE videos SET processing_status = 'queued'")
    assert site.status(video_id)["error"] is None


def test_the_message_says_why_nothing_moves(site):
    running, waiting = add_video(site, processing_status="transcoding"), add_video(site)
    open_attempt(
        site, running, error="Storage is away.", retry_at=str(datetime.now(UTC) + timedelta(hours=1))
    )
    assert re.fullmatch(r"Trying again in 3\d\d\d s\. Storage is away\.", site.status(running)["message"])
    assert site.status(running)["error"] is None
    assert site.status(waiting)["message"] == "Next in the queue."
    assert site.api.post("/api/queue/pause").json()["is_paused"]
    assert site.status(waiting)["message"] == "Next in the queue. The queue is paused."
    assert not site.api.post("/api/queue/resume").json()["is_paused"]
    site.sql("UPDATE queue_state SET hold_reason = 'The disk is full.'")
    assert site.status(waiting)["message"] == "Next in the queue. The queue is held. The disk is full."
    site.sql("UPDATE queue_state SET lease_until = 0")
    assert all("No worker is running." in site.status(each)["message"] for each in (running, waiting))


def test_steering_the_queue_and_polling_it_once(site):
    ids = [add_video(site, created_at=f"2026-01-0{day} 00:00:00.000000+00:00") for day in (1, 2, 3)]
    assert site.api.post(f"/api/videos/{ids[2]}/process-next").json()["queue_position"] == 1
    assert site.api.post(f"/api/videos/{ids[0]}/cancel").json()["is_failed"]
    for action in ("cancel", "process-next"):
        assert code(site.api.post(f"/api/videos/{ids[0]}/{action}")) == (409, "conflict")
    poll = site.api.get("/api/status", params={"ids": ",".join([*ids, "gone"])}).json()
    assert [(v["video_id"], v["queue_position"]) for v in poll["videos"]] == list(
        zip(ids, [None, 2, 1], strict=True)
    )
    assert poll["queue"]["waiting"] == 2


def test_paging_and_filters(site):
    for day, status in enumerate(["queued", "failed", "finalizing", "failed", "completed"], 1):
        add_video(
            site,
            title=f"Day {day}",
            processing_status=status,
            created_at=f"2026-01-0{day}",
            import_key=f"k{day}",
        )

    def listed(**query):
        page = site.api.get("/api/videos", params=query).json()
        return [int(video["title"][-1]) for video in page["videos"]], page["total"], page["pages"]

    assert [listed(per_page=2, page=page) for page in (1, 3, 4)] == [([5, 4], 5, 3), ([1], 5, 3), ([], 5, 3)]
    assert listed(status="failed", q="") == ([4, 2], 2, 1)
    assert listed(status="processing") == listed(import_key="k3") == listed(q="3 DAY") == ([3], 1, 1)
    assert listed(visibility="public") == ([], 0, 1)


def test_editing_changes_only_what_is_given(site):
    video_id, _ = add_completed(site, title="Old", description="Kept")
    video = site.api.patch(
        f"/api/videos/{video_id}", json={"title": "<Né> 🎬", "visibility": "public"}
    ).json()
    assert (video["title"], video["description"], video["visibility"]) == ("<Né> 🎬", "Kept", "public")
    assert video["source"] == {"Container": "MP4"}
    assert {each["name"]: each["size"] for each in video["renditions"]}["144p"] == 1_800_000
    assert site.api.patch(f"/api/videos/{video_id}", json={}).json() == video


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (b'{"visiblity": "private"}', "visiblity"),
        (b'{"visibility": "secret"}', "secret"),
        (b'{"title": "a\\u0000"}', "title"),
        (b'{"title": "\\ud800 lone"}', "surrogate"),
        (b'{"title": null}', "title"),
        (b'{"title": "\xff"}', "UTF-8"),
        (b"title=a", "malformed"),
    ],
)
def test_a_bad_body_is_refused_with_its_cause(site, body, cause):
    response = site.api.patch(f"/api/videos/{add_video(site)}", content=body)
    assert code(response) == (400, "invalid") and cause in response.json()["error"]["message"]


def test_every_refusal_has_the_one_shape(site):
    for query in ("page=0", "page=x", "status=done", "per_page=201", "q=%00", "serach=a"):
        assert code(site.api.get(f"/api/videos?{query}")) == (400, "invalid")
    assert code(site.api.get("/api/nothing")) == code(site.api.get("/api/videos/%00")) == (404, "not_found")
    assert code(site.api.put("/api/videos")) == (405, "method_not_allowed")
    for body in (b" " * 200_000, iter([b" " * 100_000] * 2)):
        assert code(site.api.post("/api/tokens", content=body)) == (413, "too_large")
    with client(site) as stranger:
        assert code(stranger.post("/api/tokens", content=b" " * 200_000)) == (401, "unauthorized")
    for path, methods in site.document["paths"].items():
        for method in methods if "{" in path and path.startswith("/api/") else ():
            body = {"videos": {"ids": []}, "sort": {"by": "title"}}.get(path.rpartition("/")[2])
            missing = site.api.request(method, re.sub("{.*?}", "en", path), json=body)
            assert code(missing) == (404, "not_found"), path


def test_bulk_actions_say_what_they_skipped(site):
    queued, (completed, _) = add_video(site), add_completed(site)

    def bulk(action, **more):
        return site.api.post("/api/bulk", json={"action": action, "ids": [queued, completed, "gone"], **more})

    assert bulk("cancel").json() == {"done": [queued], "skipped": [completed, "gone"]}
    assert code(bulk("set_visibility")) == (400, "invalid")
    bulk("set_visibility", visibility="private")
    bulk("retry")
    assert site.sql("SELECT visibility, processing_status FROM videos") == [("private", "queued")] * 2
    assert bulk("delete").json()["done"] == [queued, completed]
    wait_for(lambda: not site.stored(queued).exists() and not site.stored(completed).exists())


def test_a_poster_is_replaced_and_reset_and_leaves_nothing_behind(site):
    video_id, stream = add_completed(site)
    url = f"/api/videos/{video_id}/poster"

    def put(width):
        Image.new("RGB", (width, 9)).save(file := BytesIO(), "PNG")
        return site.api.put(url, content=file.getvalue()).json()["poster_url"].removeprefix(PUBLIC_URL)

    first, second = put(16), put(32)
    assert Image.open(BytesIO(site.api.get(second).content)).size == (32, 9)
    assert site.api.get(first).status_code == 404
    assert code(site.api.put(url, content=b"<svg/>")) == (422, "unreadable_file")
    assert site.api.delete(url).json()["poster_url"].endswith(f"{stream}/poster.jpg")
    wait_for(lambda: not list(site.stored(video_id).glob("posters/*")))


def test_captions_are_replaced_by_language_and_a_bad_file_loses_nothing(site):
    video_id = add_video(site)
    url = f"/api/videos/{video_id}/captions"
    assert site.api.put(f"{url}/pt_br", content=SRT).json()["label"] == "Português (Brasil)"
    file = SRT.replace("Hello", "Olá, não há ação").encode("cp1252")
    assert site.api.put(f"{url}/pt-BR?encoding=cp1250", content=file).json()["first_cues"] == [
        "Olá, năo há açăo"
    ]
    stored = site.api.put(f"{url}/pt-BR?label=Legendas", content=file).json()
    assert (stored["language"], stored["cues"], stored["encoding"]) == ("pt-BR", 1, "cp1252")
    assert stored["first_cues"] == ["Olá, não há ação"]
    assert code(site.api.put(f"{url}/pt-BR", content="Olá")) == (422, "unreadable_file")
    assert code(site.api.put(f"{url}/portuguese", content=SRT)) == (400, "invalid")
    (caption,) = site.api.get(f"/api/videos/{video_id}").json()["captions"]
    assert (
        caption["label"] == "Legendas" and "Olá" in site.api.get(caption["url"].removeprefix(PUBLIC_URL)).text
    )
    assert code(site.api.delete(f"{url}/de")) == (404, "not_found")


def test_storage_in_use(site):
    for size in (5, 2**33):
        add_video(site, size=size, stream_size=1)
    use = site.api.get("/api/storage").json()
    assert use.pop("free_bytes") > 0
    assert use == {
        "kind": "local",
        "videos": 2,
        "original_bytes": 2**33 + 5,
        "previous_original_bytes": 0,
        "stream_bytes": 2,
        "trash_bytes": 0,
    }


@pytest.mark.parametrize(
    "url", ["", "hooks.example/a", "ftp://hooks.example", "http://", "http://a b", "http://a:x"]
)
def test_a_webhook_needs_a_whole_address(site, url):
    assert code(site.api.post("/api/webhooks", json={"url": url})) == (400, "invalid")


def test_a_collection_from_start_to_end(site):
    ids = [
        add_completed(site, title=f"Part {n}", visibility=v)[0] for n, v in ((10, "public"), (2, "private"))
    ]
    made = site.api.post("/api/collections", json={"title": "Café", "visibility": "public"})
    path = f"/api/collections/{made.json()['id']}"
    assert (made.status_code, made.json()["url"]) == (201, f"{PUBLIC_URL}/c/{made.json()['id']}")
    filled = site.api.put(f"{path}/videos", json={"ids": ids}).json()
    assert (filled["video_ids"], filled["hidden_video_ids"]) == (ids, ids[1:])
    assert filled["cover_url"] == site.api.get(f"/api/videos/{ids[0]}").json()["poster_url"]
    assert site.api.post(f"{path}/sort", json={"by": "title"}).json()["video_ids"] == ids[::-1]
    assert site.api.get(f"{path}/videos?per_page=1&page=2").json()["videos"][0]["id"] == ids[0]
    assert site.api.post(f"{path}/videos", json={"ids": ids[:1], "before": ids[1]}).json()["video_ids"] == ids
    assert code(site.api.put(f"{path}/videos", json={"ids": ["none"]})) == (400, "invalid")
    assert site.api.patch(path, json={"password": "sesame"}).json()["hidden_video_ids"] == []
    assert site.api.get("/api/collections", params={"q": "CAFE", "video": ids[0]}).json()["total"] == 1

    other = site.api.post("/api/collections", json={"title": "Other"}).json()["id"]
    move = {"action": "move_to_collection", "from_collection": made.json()["id"], "collection": other}
    assert site.api.post("/api/bulk", json=move | {"ids": [ids[0], "none"]}).json()["skipped"] == ["none"]
    assert site.api.get(f"/api/videos/{ids[0]}").json()["collections"] == [{"id": other, "title": "Other"}]
    assert [each["id"] for each in site.api.get(f"/api/videos?collection={other}").json()["videos"]] == ids[
        :1
    ]
    assert site.api.delete(path).status_code == 204
    assert site.api.get("/api/videos").json()["total"] == 2


def test_the_list_sorts_by_each_column(site):
    columns = {"title": ("2", "10", "é"), "size": (2, 3, 1), "duration": (9, None, 5), "plays": (1, 0, 2)}
    ids = [add_video(site, **{name: values[n] for name, values in columns.items()}) for n in range(3)]
    for video_id, date in zip(
        ids, ("2020-01-01", "2021-01-01T00:30:00+02:00", "2020-12-31T23:00:00Z"), strict=True
    ):
        site.api.patch(f"/api/videos/{video_id}", json={"published_at": date}).raise_for_status()
    for sort, expected in {
        "date": "210",
        "title": "012",
        "size": "102",
        "length": "021",
        "plays": "201",
    }.items():
        assert [each["id"] for each in site.api.get(f"/api/videos?sort={sort}").json()["videos"]] == [
            ids[int(n)] for n in expected
        ]
    assert site.api.get("/api/videos?sort=title&order=desc").json()["videos"][0]["id"] == ids[2]


def test_the_trash_closes_links_and_keeps_the_files_until_it_is_emptied(site):
    video_id, _ = add_completed(site, size=5)
    path, manifest, stranger = f"/api/videos/{video_id}", f"/media/{video_id}/master.m3u8", client(site)
    trashed = site.api.post(f"{path}/trash").json()
    assert datetime.fromisoformat(trashed["deletes_at"]) - datetime.fromisoformat(
        trashed["trashed_at"]
    ) == timedelta(30)
    assert (stranger.get(manifest).status_code, site.api.get("/api/videos").json()["total"]) == (404, 0)
    assert site.api.get("/api/trash").json() == {"videos": 1, "bytes": 5, "kept_days": 30}
    assert site.api.post(f"{path}/restore").json()["trashed_at"] is None
    assert stranger.get(manifest).status_code == 200
    site.api.post(f"{path}/trash")
    assert site.api.delete("/api/trash").status_code == 204
    wait_for(lambda: not site.stored(video_id).exists())


@pytest.mark.parametrize(
    ("change", "cause"),
    [
        ({"published_at": "31/12/2020"}, "is not a date"),
        ({"published_at": "9999-12-31T23:59:59-12:00"}, "schedules nothing"),
        ({"published_at": "0020-01-01"}, "four digits"),
        ({"chapters": [{"start": 7, "title": "Late"}]}, "after the video's end"),
        ({"allowed_origins": ["a b"]}, "is not a site's address"),
    ],
)
def test_a_bad_field_names_its_cause_and_nothing_changes(site, change, cause):
    path = f"/api/videos/{add_completed(site, title='Old')[0]}"
    assert cause in site.api.patch(path, json={"title": "New", **change}).json()["error"]["message"]
    assert site.api.get(path).json()["title"] == "Old"
