"""A store that goes away, comes back, is upgraded or is lost."""

import shutil
from io import BytesIO
from types import SimpleNamespace

from PIL import Image

from runtime.store import Monitor
from storage.base import StorageError
from storage.s3 import S3Storage
from tests.support.clips import make_clip
from tests.support.library import client, code, signed_in
from tests.support.operating import add_video, store, stored_files
from tests.support.released import released
from tests.support.rig import Rig, inodes
from tests.support.site import Site
from tests.support.stores import unmounted
from tests.support.tus import Tus
from tests.support.waiting import wait_for


def faults(site):
    return {part for part, state in site.api.get("/healthz").json().items() if state != "ok"} - {"status"}


def test_a_volume_that_goes_in_the_middle_of_a_video_loses_nothing(make_site, long, short):
    rig = Rig(site := make_site())
    doomed = site.insert(short, processing_status="failed")
    web = site.start("web")
    tus = Tus(site)
    tus.send(upload := tus.create(6), 0, b"abc")
    video_id, following = rig.begin(long, short)
    Image.new("RGB", (16, 9)).save(poster := BytesIO(), "PNG")

    segments = rig.segments(video_id)
    with unmounted(site):
        assert site.api.delete(f"/api/videos/{doomed}").status_code == 204
        assert "Is its volume mounted?" in wait_for(rig.hold_reason)
        web.terminate()
        web.wait()
        site.start("web")
        for refusal in (
            tus.post(6),
            tus.patch(upload, 3, b"def"),
            site.api.put(f"/api/videos/{video_id}/poster", content=poster.getvalue()),
            site.api.get(f"/api/videos/{video_id}/original"),
        ):
            assert code(refusal) == (503, "unavailable")
        wait_for(lambda: faults(site) == {"storage", "queue"})
        browser = signed_in(site)
        for page in ("/admin", "/admin/settings", f"/admin/videos/{video_id}"):
            assert "Storage is away." in browser.get(page).text
        wait_for(lambda: "sweep: The storage folder lacks" in site.log)
        assert [rig.status(video_id), rig.status(following)] == ["queued", "queued"]
        rig.full_speed()

    rig.completes(following)
    assert rig.attempts() == [(video_id, "suspended"), (video_id, "completed"), (following, "completed")]
    assert (inodes(segments), rig.frames(video_id)) == (segments, 300)
    assert rig.is_tidy()
    assert not site.stored(doomed).exists()
    assert (faults(site), "Storage is away." in browser.get("/admin").text) == (set(), False)
    tus.send(upload, 3, b"def")
    assert tus.original(upload) == b"abcdef"


def test_a_bucket_that_refuses_holds_the_queue_but_one_bad_file_does_not(make_site, s3, gateway, tmp_path):
    clip = make_clip(tmp_path / "clip.mp4", seconds=1, size="64x36", rate=10)
    rig = Rig(make_site(**s3.new_bucket() | {"AWS_ENDPOINT_URL": gateway.url}, ONEREEL_RUNGS=144))
    site = rig.site
    site.start("web")
    video_id, unreadable, following = (site.upload(clip) for _ in range(3))

    # The web process, which only reads the marker, learns from an upload that writes are refused.
    gateway.rule = lambda method, path, size: method == "PUT" and "AccessDenied"
    tus = Tus(site)
    assert tus.patch(tus.create(6), 0, b"abc").status_code == 503
    wait_for(lambda: "storage" in faults(site))
    gateway.rule = lambda method, path, size: None
    wait_for(lambda: "storage" not in faults(site))

    def quota(method, path, size):
        """It is reached with the first segment, and leaves room for a few bytes."""
        return method == "PUT" and size > 100 and site.sql("SELECT 1 FROM segments") and "QuotaExceeded"

    gateway.rule = quota
    site.start("worker")
    assert "write to the S3 bucket: it answered QuotaExceeded" in wait_for(rig.hold_reason)
    assert faults(site) == {"queue"}
    stored = site.sql("SELECT stream_id, rendition, number FROM segments")
    gateway.requests.clear()

    # Then it refuses only reads.
    gateway.rule = lambda method, path, size: method in ("GET", "HEAD") and "AccessDenied"
    wait_for(lambda: "read from the S3 bucket: it answered AccessDenied" in rig.hold_reason())
    assert len(gateway.requests) <= 4

    # One file that cannot be read is no outage.
    gateway.rule = lambda method, path, size: f"{unreadable}/original" in path and "AccessDenied"
    rig.completes(following)
    assert rig.ending(unreadable).endswith("AccessDenied. Gave up after 3 retries.")
    assert [outcome for _, outcome in rig.attempts()] == ["suspended", "completed", "failed", "completed"]
    assert rig.attempts()[1][0] == video_id
    again = {path.split("/", 4)[-1] for method, path in gateway.requests if method == "PUT"}
    assert "{}/{}/index.m3u8".format(*stored[0]) in again
    assert again.isdisjoint("{}/{}/{}.m4s".format(*row) for row in stored)


def test_a_bucket_is_seldom_asked_while_the_queue_is_held(monkeypatch):
    clock, checks = SimpleNamespace(monotonic=lambda: second), []

    def check(size):
        checks.append(second)
        if second < 3600:
            raise StorageError("Away.")

    storage = SimpleNamespace(check=check, check_interval=S3Storage.check_interval)
    monkeypatch.setattr("runtime.store.time", clock)
    monkeypatch.setattr("runtime.store.services", lambda: SimpleNamespace(storage=storage))
    monitor, answers = Monitor(writes=True), []
    for second in range(3661):  # noqa: B007
        answers.append(monitor.poll())
    assert (set(answers[:3600]), answers[-1]) == ({"Away."}, None)
    assert checks[:8] == [0, 2, 4, 8, 16, 32, 64, 124]
    assert len(checks) < 70


def test_a_released_store_gains_its_marker_but_not_while_it_is_unmounted(make_site, short, tmp_path):
    site = make_site("sqlite", ONEREEL_RUNGS=144)
    with released(site):
        site.start("run")
        assert site.finished(done := site.upload(short))["is_completed"]
        site.api.post("/api/queue/pause")
        waiting = site.upload(short)
        site.cli("backup", "old.tar")
    files = stored_files(site)
    site.invoke("backup", "before-the-restart.tar")

    with unmounted(site):
        site.start("run")
        site.api.post("/api/queue/resume")
        wait_for(lambda: faults(site) == {"storage", "queue"})
        assert Tus(site).post(6).status_code == 503
    assert site.finished(waiting)["is_completed"]
    assert client(site).get(site.status(done)["poster_url"]).status_code == 200
    assert Tus(site).post(6).status_code == 201

    restored = Site(tmp_path)
    restored.invoke("restore", site.folder / "old.tar")
    assert stored_files(restored) == files
    assert "ok    Storage" in restored.invoke("doctor", check=False).stdout


def test_an_empty_mount_point_is_marked_only_when_the_operator_says_so(tmp_path):
    site = Site(tmp_path)
    site.invoke("token")
    with unmounted(site):  # Even though the install has no video to miss.
        site.invoke("token")

    add_video(site, "encoding", status="transcoding")
    shutil.rmtree(site.data / "storage")
    store(site, "videos/encoding/original", b"from a backup")
    assert "onereel init-storage" in site.invoke("doctor", check=False).stdout
    site.invoke("init-storage")
    assert "ok    Storage" in site.invoke("doctor", check=False).stdout
    assert site.sql("SELECT * FROM streams") == []  # Its segments went with the old store.
