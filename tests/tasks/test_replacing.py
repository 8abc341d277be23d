"""Replacing a video's file, on a real web app and worker."""

import json
import subprocess

import pytest

from tests.support.clips import as_srt, ffmpeg, make_clip
from tests.support.library import POSTER, SRT, client, code
from tests.support.operating import frames_played
from tests.support.rig import Rig
from tests.support.site import ONEREEL
from tests.support.tus import Tus
from tests.support.waiting import free_port, wait_for


@pytest.fixture(scope="module")
def rig(make_module_site, tmp_path_factory):
    rig = Rig(make_module_site(ONEREEL_RUNGS=144, XDG_CACHE_HOME=tmp_path_factory.mktemp("cache")))
    rig.site.start("web")
    rig.site.start("worker")
    return rig


@pytest.fixture(scope="module")
def clips(tmp_path_factory):
    """By their number of frames, each with subtitles that say so."""
    folder = tmp_path_factory.mktemp("clips")
    for frames in (10, 20):
        (folder / "in.srt").write_text(as_srt([f"{frames} frames"]))
        picture = f"-f lavfi -i testsrc2=s=128x72:r=10:d={frames / 10}"
        ffmpeg(f"{picture} -i {folder}/in.srt -c:v libx264 -c:s mov_text", folder / f"{frames}.mp4")
    (folder / "notes.mp4").write_text("Not a video")
    return {10: folder / "10.mp4", 20: folder / "20.mp4", "bad": folder / "notes.mp4"}


def details(site, video_id):
    site.finished(video_id)
    return site.api.get(f"/api/videos/{video_id}").json()


def originals(rig, video_id):
    assert rig.is_tidy()
    return sorted(path.read_bytes() for path in rig.site.stored(video_id).glob("original*"))


def test_all_but_the_content_stays_and_the_earlier_file_can_be_put_back_or_dropped(rig, clips):
    site = rig.site
    video = f"/api/videos/{(video_id := site.upload(clips[10], title='Talk', visibility='private'))}"
    site.api.put(f"{video}/captions/en", content=SRT).raise_for_status()
    site.api.put(f"{video}/poster", content=POSTER).raise_for_status()
    before = details(site, video_id)
    link = site.api.post(f"{video}/links", json={}).json()["manifest_url"]
    viewer, root = client(site), link.removesuffix("master.m3u8")
    master = viewer.get(link)
    old_playlist = root + next(line for line in master.text.splitlines() if line.endswith("index.m3u8"))
    assert viewer.get(old_playlist).status_code == 200
    hook = site.api.post("/api/webhooks", json={"url": f"http://127.0.0.1:{free_port()}/"}).json()

    site.api.post("/api/queue/pause")
    source_id = site.upload(clips[20], replaces=video_id, title="Other", visibility="public")
    waiting = site.api.get(video).json()
    assert (waiting["status"], waiting["is_replacing"]) == ("queued", True)
    assert (waiting["filename"], waiting["next_source"]["filename"]) == ("10.mp4", "20.mp4")
    site.api.post("/api/queue/resume")

    def is_swapped():
        """Each answer is wholly the old one until the new one comes."""
        captions, answer = viewer.get(f"{root}captions/und.vtt"), viewer.get(link).raise_for_status()
        assert answer.text != master.text or "10 frames" in captions.text
        return answer.text != master.text

    wait_for(is_swapped, what="the swap")
    after = details(site, video_id)
    for name in ("title", "visibility", "manifest_url", "watch_url", "poster_url", "created_at", "captions"):
        assert after[name] == before[name]
    assert (after["filename"], after["duration"], after["captions_may_need_retiming"]) == ("20.mp4", 2, True)
    assert (after["current_source"]["id"], after["previous_source"]["id"]) == (source_id, video_id)
    assert frames_played(link) == 20
    assert "20 frames" in viewer.get(f"{root}captions/und.vtt").text
    assert viewer.get(old_playlist).status_code == 404
    assert viewer.get(link, headers={"If-None-Match": master.headers["ETag"]}).status_code == 200
    assert viewer.get(f"{root}original-{source_id}").status_code == 404
    assert site.api.get(f"{video}/original").content == clips[20].read_bytes()
    assert site.api.get("/api/storage").json()["previous_original_bytes"] == clips[10].stat().st_size
    events = [json.loads(body)["type"] for (body,) in site.sql("SELECT body FROM deliveries")]
    assert sorted(events) == ["video.completed", "video.replaced"]
    site.api.delete(f"/api/webhooks/{hook['id']}")

    site.api.post(f"{video}/sources/{video_id}/restore").raise_for_status()
    back = details(site, video_id)
    assert (back["previous_source"]["id"], back["captions_may_need_retiming"]) == (source_id, False)
    site.sql("UPDATE captions SET source_id = %s WHERE language = 'en'", source_id)
    assert site.api.get(video).json()["captions_may_need_retiming"]
    site.api.put(f"{video}/captions/en", content=SRT).raise_for_status()
    assert not site.api.get(video).json()["captions_may_need_retiming"]
    assert frames_played(link) == 10
    assert code(site.api.post(f"{video}/sources/{video_id}/restore")) == (409, "conflict")
    assert code(site.api.delete(f"{video}/sources/{video_id}")) == (409, "conflict")
    assert site.api.delete(f"{video}/sources/{source_id}").json()["previous_source"] is None
    assert code(site.api.delete(f"{video}/sources/{source_id}")) == (404, "not_found")
    assert originals(rig, video_id) == [clips[10].read_bytes()]
    assert len(list(site.stored(video_id).iterdir())) == 3  # With one stream, and the poster.


def test_a_failure_a_kill_and_a_backup_lose_neither_file(rig, make_site, clips, long):
    site = rig.site
    master = f"{site.url}/media/{(video_id := site.upload(clips[10]))}/master.m3u8"
    site.finished(video_id)
    site.upload(clips["bad"], replaces=video_id)
    failed = details(site, video_id)
    assert failed["is_failed"] and failed["is_replacing"] and "not a video" in failed["error"]
    assert frames_played(master) == 10

    rig.slow()
    site.upload(long, replaces=video_id)
    wait_for(lambda: rig.segments(video_id), what="a stored segment")
    site.invoke("backup", "backup.tar")
    rig.consumers()[0].kill()
    assert "interrupted" in rig.ending(video_id)
    assert frames_played(master) == 10
    kept = rig.segments(video_id)
    rig.full_speed()
    rig.requeue(video_id)
    rig.completes(video_id)
    assert frames_played(master) == 300
    assert all(path.stat().st_ino == inode for path, inode in kept.items())
    both = sorted([clips[10].read_bytes(), long.read_bytes()])
    assert originals(rig, video_id) == both

    restored = make_site("sqlite")
    restored.invoke("restore", site.folder / "backup.tar")
    assert sorted(path.read_bytes() for path in restored.stored(video_id).glob("original*")) == both
    query = "SELECT processing_status, filename, next_source_id IS NULL FROM videos WHERE id = %s"
    assert restored.sql(query, video_id) == [("queued", "10.mp4", False)]
    assert "None is missing, and none is unknown" in site.invoke("doctor").stdout


def test_an_upload_for_a_video_that_is_gone_is_refused_and_leaves_nothing(rig, clips):
    site, tus = rig.site, Tus(rig.site)
    assert code(tus.post(4, replaces="nothing")) == (404, "not_found")
    by_api, by_sql = (site.upload(clips["bad"], title="Talk") for _ in range(2))
    cut, whole = tus.create(4, replaces=by_api), tus.create(4, replaces=by_sql)
    record = site.api.get(f"/api/uploads/{cut}").json()
    assert (record["replaces"], record["title"]) == (by_api, "Talk")
    assert code(site.api.patch(f"/api/uploads/{cut}", json={"visibility": "private"})) == (409, "conflict")
    site.finished(by_sql)
    site.api.delete(f"/api/videos/{by_api}")
    site.sql("DELETE FROM videos WHERE id = %s", by_sql)
    for upload_id in (cut, whole):
        assert code(tus.patch(upload_id, 0, b"data")) == (404, "not_found")
    assert (originals(rig, by_api), originals(rig, by_sql)) == ([], [clips["bad"].read_bytes()])


def test_the_command_replaces_once_and_tells_of_a_cancellation(rig, clips, tmp_path):
    site = rig.site
    video_id = site.upload(clips[10])
    site.finished(video_id)
    clip = make_clip(tmp_path / "talk.mp4", seconds=1, size="128x72", audio=False)
    (tmp_path / "talk.en.srt").write_text(SRT)
    remote = {"ONEREEL_URL": site.url, "ONEREEL_TOKEN": site.token}
    command = ["upload", "--wait", "--json", "--replace", video_id, clip]

    site.api.post("/api/queue/pause")
    with subprocess.Popen([ONEREEL, *command], env=site.environ(**remote), stdout=subprocess.PIPE) as waiting:
        wait_for(lambda: site.status(video_id)["is_replacing"], what="the replacement")
        assert "“talk.mp4” was cancelled" in site.api.post(f"/api/videos/{video_id}/cancel").json()["message"]
        assert "cancelled" in json.loads(waiting.stdout.read())[0]["errors"][0]
    assert waiting.returncode == 1
    site.api.post("/api/queue/resume")

    for action in ("replaced", "skipped"):
        [report] = json.loads(site.invoke(*command, **remote).stdout)
        assert (report["action"], report["video_id"], report["captions"]) == (action, video_id, [])
    assert site.api.get(f"/api/videos/{video_id}/original").content == clip.read_bytes()
    assert "exactly one file" in site.invoke(*command, clip, check=False, **remote).stderr
