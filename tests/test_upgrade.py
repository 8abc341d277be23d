"""All that the first release stored opens whole: in its folder, in PostgreSQL and a bucket, or backed up."""

import pytest

from tests.support.clips import make_clip, subtitled_clip
from tests.support.library import POSTER, SRT, client, signed_in
from tests.support.operating import frames_played
from tests.support.released import released
from tests.support.tus import Tus
from tests.support.waiting import free_port, wait_for

STABLE = ("title", "visibility", "filename", "size", "import_key", "created_at", "status", "error")
STABLE += ("manifest_url", "poster_url", "storyboard_url", "duration", "source", "chapters", "captions")


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    folder = tmp_path_factory.mktemp("clips")
    (folder / "notes.mp4").write_text("Not a video")
    subtitled_clip(folder / "talk.mp4", "mov_text", ["Hello"])
    make_clip(folder / "short.mp4", seconds=1, size="64x36", rate=10, audio=False)
    return folder


def write_with_the_release(site, clips):
    """A video in each state, and an upload that is half done."""
    with released(site):
        site.start("web")
        worker = site.start("worker")
        api, ids = site.api, {}
        site.hook = api.post("/api/webhooks", json={"url": f"http://127.0.0.1:{free_port()}/"}).json()
        ids["completed"] = site.upload(
            clips / "talk.mp4", visibility="private", import_key="k", title="Grüße"
        )
        ids["failed"] = site.upload(clips / "notes.mp4")
        site.finished(ids["failed"])
        worker.terminate()
        worker.wait()
        video = f"/api/videos/{ids['completed']}"
        api.put(f"{video}/captions/en", content=SRT).raise_for_status()
        api.put(f"{video}/poster", content=POSTER).raise_for_status()
        site.link = api.post(f"{video}/links", json={}).json()["manifest_url"].removeprefix(site.url)
        site.master = api.get(site.link).text
        ids["queued"] = site.upload(clips / "short.mp4")
        site.shown = {video_id: api.get(f"/api/videos/{video_id}").json() for video_id in ids.values()}
        ids["running"] = site.upload(clips / "short.mp4")
        site.sql("UPDATE videos SET processing_status = 'transcoding' WHERE id = %s", ids["running"])
        content = (clips / "short.mp4").read_bytes()
        ids["unfinished"] = Tus(site).create(len(content), title="Half")
        Tus(site).send(ids["unfinished"], 0, content[:100])
        site.cookies = signed_in(site).cookies
        site.cli("backup", "backup.tar")
    return ids


def check_what_is_shown(old, site, ids):
    for video_id, before in old.shown.items():
        after = site.api.get(f"/api/videos/{video_id}").json()
        assert {name: after[name] for name in STABLE} == {name: before[name] for name in STABLE}
        assert len(site.api.get(after["original_url"]).content) == before["size"]
    shown = old.shown[ids["completed"]]
    for url in (shown["poster_url"], shown["storyboard_url"], *(each["url"] for each in shown["captions"])):
        assert site.api.get(url).status_code == 200
    assert old.master.split()[-1] in client(site).get(old.link).text.split()  # The same stream.
    assert frames_played(site.url + old.link) == 40
    assert client(site).get(download := old.link.replace("master.m3u8", "video.mp4")).status_code != 200
    site.api.patch(f"/api/videos/{ids['completed']}", json={"downloadable": True}).raise_for_status()
    assert frames_played(site.url + download) == 40
    assert client(site, cookies=old.cookies).get(f"/admin/videos/{ids['completed']}").status_code == 200
    [hook] = site.api.get("/api/webhooks").json()["webhooks"]
    assert (hook["id"], hook["pending"]) == (old.hook["id"], 2)
    assert site.sql("SELECT secret FROM webhooks") == [(old.hook["secret"],)]


@pytest.mark.parametrize("kind", ["folder", "bucket"])
def test_an_install_and_its_backup_open_whole(make_site, clips, kind):
    bucket = kind == "bucket"
    site = make_site("postgres" if bucket else "sqlite", bucket=bucket)
    ids = write_with_the_release(site, clips)

    restored = make_site("sqlite" if bucket else "postgres")
    restored.token = site.token
    restored.invoke("restore", site.folder / "backup.tar")
    for each in (restored, site):
        each.start("web")
        check_what_is_shown(site, each, ids)
    assert restored.status(ids["running"])["queue_position"] == 1

    site.start("worker")
    Tus(site).send(ids["unfinished"], 100, (clips / "short.mp4").read_bytes()[100:])
    assert "interrupted" in site.finished(ids["running"])["error"]
    site.api.post(f"/api/videos/{ids['running']}/retry")
    assert all(site.finished(ids[state])["is_completed"] for state in ("queued", "running", "unfinished"))
    assert len(site.api.get(f"/api/videos/{ids['completed']}").json()["attempts"]) == 1

    site.upload(clips / "short.mp4", replaces=ids["completed"])
    assert site.finished(ids["completed"])["is_completed"]
    for name in ("master.m3u8", "video.mp4"):
        assert frames_played(site.url + site.link.replace("master.m3u8", name)) == 10
    captions = site.api.get(f"/api/videos/{ids['completed']}").json()["captions"]
    assert [each["language"] for each in captions] == ["en"]  # Those inside the earlier file went with it.
    assert "None is missing, and none is unknown" in site.cli("doctor").stdout


def test_the_release_may_run_on_after_the_migration(make_site, clips):
    """As it does for a minute on Dokku."""
    site = make_site()
    with released(site):
        site.start("web")
        site.start("worker")
        wait_for(lambda: "Starting the consumer" in site.log)
        site.cli("token", PYTHONPATH="")
        video_id = site.upload(clips / "short.mp4")
        wait_for(lambda: "IntegrityError" in site.log or site.status(video_id)["is_completed"])
    site.start("web")
    site.start("worker")
    assert site.finished(video_id)["is_completed"]
    assert client(site).get(f"/watch/{video_id}").status_code == 200
    assert Tus(site).original(video_id) == (clips / "short.mp4").read_bytes()
