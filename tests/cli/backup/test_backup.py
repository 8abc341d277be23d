import json
import os
import re
import shutil
import subprocess
from contextlib import closing
from io import BytesIO

import pytest

from cli.backup.archive import Writer
from tests.support.clips import make_clip
from tests.support.library import POSTER
from tests.support.operating import add_stream, add_video, frames_played, store, stored_files
from tests.support.site import ONEREEL, PASSWORD, Site
from tests.support.stores import unmounted
from tests.support.waiting import wait_for

LARGE = 3_000_000  # More than a pipe and its buffers hold.


def spawn(site, *args, **pipes):
    return subprocess.Popen([ONEREEL, *args], env=site.environ(), cwd=site.folder, **pipes)


@pytest.fixture(scope="module")
def source(tmp_path_factory):
    """A stopped install with work in flight, and its backup in `source.backup`."""
    site = Site(tmp_path_factory.mktemp("source"))
    site.invoke("token")
    add_video(site, "a")
    add_video(site, "b", size=LARGE)
    site.draft = add_video(site, "encoding", status="transcoding")
    site.sql("INSERT INTO discards VALUES ('videos/deleted/', 'deleted')")
    site.sql("UPDATE queue_state SET lease_holder = 'old', lease_until = 1e12, hold_reason = 'Disk full.'")
    for key in ("videos/deleted/original", "incoming/half-an-upload"):
        store(site, key, b"disposable")
    site.backup = site.folder / "backup.tar"
    site.invoke("backup", site.backup)
    return site


@pytest.fixture
def target(tmp_path):
    with closing(Site(tmp_path / "target")) as site:
        yield site


@pytest.fixture
def live(source, tmp_path):
    """A copy of the source that a test may change."""
    site = Site(tmp_path / "live")
    shutil.copytree(source.data, site.data, dirs_exist_ok=True)
    return site


def worth_keeping(source):
    disposable = ("videos/deleted/", "incoming/", f"videos/encoding/{source.draft}/")
    return {key: content for key, content in stored_files(source).items() if not key.startswith(disposable)}


def test_an_install_moves_from_the_defaults_to_postgres_and_s3(make_site, tmp_path):
    old = make_site("sqlite")
    old.start("run")
    clip = make_clip(tmp_path / "clip.mp4", seconds=1, size="256x144")
    video = f"/api/videos/{(video_id := old.upload(clip, visibility='private'))}"
    assert old.finished(video_id)["is_completed"]
    old.api.put(
        f"{video}/captions/de", content="1\n00:00:00,000 --> 00:00:01,000\nGrüße\n"
    ).raise_for_status()
    link = old.api.post(f"{video}/links", json={}).raise_for_status().json()
    old.api.patch(video, json={"chapters": "0:00 All", "published_at": "2020-01-01", "password": "sesame"})
    course = old.api.post("/api/collections", json={"title": "Course"}).json()["id"]
    old.api.put(f"/api/collections/{course}/videos", json={"ids": [video_id]})
    old.api.patch("/api/site", json={"name": "School", "allowed_origins": ["school.example"]})
    cover = old.api.put(f"/api/collections/{course}/cover", content=POSTER).json()["cover_url"]
    logo = old.api.put("/api/site/logo", content=POSTER).json()["logo_url"]
    paths = (cover, logo, "/api/site", f"/api/collections/{course}", "/api/videos?q=clip&visibility=private")
    library = [old.api.get(path).raise_for_status().content for path in paths]
    details = old.api.get(video).json()
    old.api.post("/api/queue/pause").raise_for_status()
    waiting = old.upload(clip)
    old.cli("backup", "backup.tar")
    old.close()

    new = make_site(bucket=True, ONEREEL_ADMIN_PASSWORD="")
    new.token = old.token
    new.cli("restore", old.folder / "backup.tar")
    new.start("run")
    assert [new.api.get(path).content for path in paths] == library
    assert new.api.get(video).json() == details
    assert frames_played(link["manifest_url"].replace(old.url, new.url)) == 24
    assert "Grüße" in new.api.get(details["captions"][0]["url"]).text
    assert new.api.get(f"{video}/original").content == clip.read_bytes()
    assert new.api.post("/login", data={"password": PASSWORD}).status_code == 303
    new.api.post("/api/queue/resume").raise_for_status()
    assert new.finished(waiting)["is_completed"]
    assert "None is missing, and none is unknown" in new.cli("doctor").stdout


def test_work_in_flight_is_left_out_and_its_video_goes_first(source, target):
    assert source.backup.stat().st_mode & 0o777 == 0o600
    target.invoke("restore", source.backup)
    assert stored_files(target) == worth_keeping(source)
    assert target.sql("SELECT id, queue_rank FROM videos WHERE processing_status = 'queued'") == [
        ("encoding", -1)
    ]
    assert target.sql("SELECT video_id FROM streams ORDER BY 1") == [("a",), ("b",)]
    assert target.sql("SELECT * FROM discards") == []
    assert target.sql("SELECT lease_holder, lease_until, hold_reason FROM queue_state") == [(None, 0, None)]


def test_videos_may_be_deleted_and_encoded_again_while_it_copies(live, target):
    with spawn(live, "backup", "-", stdout=subprocess.PIPE) as backup:
        start = backup.stdout.read(LARGE // 3)  # It has sent video a, and is stuck inside b.
        for gone in ("a", "encoding"):
            live.sql("DELETE FROM videos WHERE id = %s", gone)
            shutil.rmtree(live.stored(gone))
        [(replaced,)] = live.sql("SELECT stream_id FROM videos")
        stream_id = add_stream(live, "b")
        shutil.rmtree(live.stored("b") / replaced)
        (target.folder / "backup.tar").write_bytes(start + backup.stdout.read())
    assert backup.returncode == 0

    target.invoke("restore", "backup.tar")
    assert target.sql("SELECT id, stream_id FROM videos") == [("b", stream_id)]
    discarded = tuple(prefix for (prefix,) in target.sql("SELECT prefix FROM discards"))
    kept = {key: content for key, content in stored_files(target).items() if not key.startswith(discarded)}
    assert kept == {
        key: content for key, content in stored_files(live).items() if key.startswith("videos/b/")
    }


def test_so_they_may_on_postgres(make_site, target):
    site = make_site()
    site.invoke("token")
    add_video(site, "a", size=LARGE)
    with spawn(site, "backup", "-", stdout=subprocess.PIPE) as backup:
        start = backup.stdout.read(LARGE // 3)
        site.sql("DELETE FROM videos")
        (target.folder / "backup.tar").write_bytes(start + backup.stdout.read())
    assert backup.returncode == 0
    target.invoke("restore", "backup.tar")
    assert ("videos/a/original",) in target.sql("SELECT prefix FROM discards")


BAD_SECTOR = """
import errno, io, pathlib
class Failing(io.FileIO):
    def read(self, count):
        if self.tell() >= 1_000_000:
            raise OSError(errno.EIO, "Input/output error")
        return super().read(min(count, 1_000_000 - self.tell()))
real = pathlib.Path.open
pathlib.Path.open = lambda path, *a, **k: Failing(path) if path.match("b/original") else real(path, *a, **k)
"""


def named(report):
    return re.findall(r"^ +(\S+(?: \(a read failed\))?)$", report, re.MULTILINE)


def test_damage_fails_the_backup_which_names_each_video_and_keeps_all_that_is_there(source, live, target):
    streams = {name: add_video(live, name) for name in ("cut", "gap", "short-segment", "whole")}
    (live.stored("a") / "original").unlink()
    os.truncate(live.stored("cut") / "original", 999)
    (live.stored("gap") / streams["gap"] / "144p/1.m4s").unlink()
    os.truncate(live.stored("short-segment") / streams["short-segment"] / "144p/0.m4s", 3)
    (live.folder / "sitecustomize.py").write_text(BAD_SECTOR)
    live.env["PYTHONPATH"] = live.folder

    result = live.cli("backup", target.folder / "backup.tar", check=False)
    assert result.returncode == 1
    assert named(result.stderr) == ["a", "b (a read failed)", "cut", "gap", "short-segment"]
    assert named(live.cli("doctor", "--read", check=False).stdout) == named(result.stderr)

    assert "Videos: 7." in target.invoke("restore", "backup.tar").stderr
    live.draft = source.draft
    readable = worth_keeping(live)
    readable["videos/b/original"] = readable["videos/b/original"][:1_000_000]
    assert stored_files(target) == readable
    assert named(target.invoke("doctor", check=False).stdout) == ["a", "b", "cut", "gap", "short-segment"]


def test_rows_that_a_delete_by_hand_left_behind_do_not_stop_a_backup(live, target):
    live.sql("INSERT INTO captions (video_id, language, label, vtt) VALUES ('a', 'en', 'English', '')")
    live.sql("DELETE FROM videos WHERE id = 'a'")
    assert "videos/a/original" in live.invoke("doctor", check=False).stdout.partition("does not know")[2]
    live.invoke("backup", target.folder / "backup.tar")
    target.invoke("restore", "backup.tar")
    assert target.sql("SELECT * FROM captions") == []


def test_a_volume_that_goes_stops_the_backup_and_is_not_taken_for_lost_files(live):
    with spawn(live, "backup", "-", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as backup:
        backup.stdout.read(LARGE // 3)
        with unmounted(live):
            _, said = backup.communicate()
    assert backup.returncode == 1
    assert b"The copy stopped: The storage folder lacks" in said


def test_a_backup_neither_overwrites_a_file_nor_fills_the_disk(source):
    before = source.backup.read_bytes(), set(source.folder.rglob("*"))
    assert "already exists" in source.invoke("backup", source.backup, check=False).stderr
    assert (
        "The backup needs"
        in source.invoke("backup", "new.tar", check=False, ONEREEL_DISK_RESERVE=10**18).stderr
    )
    assert (source.backup.read_bytes(), set(source.folder.rglob("*"))) == before


def test_a_broken_pipe_fails_the_backup_in_one_line(source):
    with spawn(source, "backup", "-", stdout=subprocess.PIPE, stderr=subprocess.PIPE) as backup:
        backup.stdout.close()
        _, line = backup.stderr.read().splitlines()
    assert backup.returncode == 1
    assert b"Broken pipe" in line


def test_a_killed_restore_can_be_run_again(source, target):
    with spawn(target, "restore", "-", stdin=subprocess.PIPE) as restore:
        restore.stdin.write(source.backup.read_bytes()[: LARGE // 2])
        restore.stdin.flush()
        wait_for((target.stored("a") / "original").exists)
        restore.kill()
    assert target.sql("SELECT * FROM videos") == []

    with spawn(target, "restore", "-", stdin=subprocess.PIPE) as restore:
        restore.communicate(source.backup.read_bytes())
    assert restore.returncode == 0
    assert stored_files(target) == worth_keeping(source)
    assert not list(target.data.glob("copying-*"))


def from_a_newer_release(_):
    header = json.dumps({"created_at": "2040-01-01T00:00:00Z", "migrations": ["9000_albums"]}).encode()
    writer = Writer(output := BytesIO())
    writer.add("onereel.json", BytesIO(header), len(header))
    writer.seal()
    return output.getvalue()


@pytest.mark.parametrize(
    ("spoil", "reason"),
    [
        (lambda tar: tar[:LARGE], "unfinished"),
        (lambda tar: tar[:LARGE] + b"rot" + tar[LARGE + 3 :], "damaged at storage/videos/b/original"),
        (lambda tar: b"Some other file.\n" * 100, "not a backup"),
        (from_a_newer_release, "newer Onereel"),
    ],
)
def test_a_bad_backup_is_refused_before_anything_is_stored(source, target, spoil, reason):
    (target.folder / "bad.tar").write_bytes(spoil(source.backup.read_bytes()))
    result = target.invoke("restore", "bad.tar", check=False)
    assert result.returncode == 1
    assert reason in result.stderr.splitlines()[-1]
    assert (stored_files(target), target.sql("SELECT * FROM videos")) == ({}, [])


def test_a_restore_destroys_nothing(source, target):
    def refusal():
        result = target.invoke("restore", source.backup, check=False)
        assert result.returncode == 1
        return result.stderr

    store(target, "videos/a/original", b"someone else's")
    assert "already has a different videos/a/original" in refusal()
    target.sql("UPDATE queue_state SET lease_until = 1e12")
    assert "a worker is running" in refusal()
    target.sql("INSERT INTO videos (id) VALUES ('mine')")
    assert "it has videos" in refusal()
    assert stored_files(target)["videos/a/original"] == b"someone else's"
    assert target.sql("SELECT id FROM videos") == [("mine",)]
