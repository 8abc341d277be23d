"""A disk that another program has filled, and keeps full."""

import shutil
import subprocess
import sys
from contextlib import contextmanager

import pytest

from runtime import disk_reserve
from tests.support.library import signed_in
from tests.support.rig import Rig, inodes
from tests.support.waiting import wait_for

RUNAWAY_LOG = """
import sys, time
with open(sys.argv[1], "ab", buffering=0) as log:
    while True:
        try:
            log.write(bytes(65536))
        except OSError:
            time.sleep(0.0005)
"""


@pytest.fixture
def rig(make_site):
    """With its data folder on a disk of 80 MB."""
    site = make_site("sqlite", REDIS_URL="", ONEREEL_DISK_RESERVE=10**6, ONEREEL_RUNGS=144)
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=80m", "tmpfs", site.data]).returncode:
        pytest.skip("Only root can mount a disk that is small enough to fill.")
    try:
        yield Rig(site)
    finally:
        site.stop()
        subprocess.run(["umount", "--lazy", site.data], check=True)


@contextmanager
def kept_full(folder):
    with subprocess.Popen([sys.executable, "-c", RUNAWAY_LOG, folder / "runaway.log"]) as writer:
        try:
            wait_for(lambda: not shutil.disk_usage(folder).free, what="a full disk")
            yield
        finally:
            writer.kill()


def carried(site):
    return (site.data / "ballast").exists() and (site.data / "ballast").stat().st_size


def test_it_stops_starts_and_deletes_while_another_program_takes_every_byte(rig, long):
    site = rig.site
    doomed = [site.insert(long, processing_status="failed") for _ in range(2)]
    video_id = rig.add(long)
    rig.slow()
    site.start("run")
    segments = wait_for(lambda: rig.segments(video_id))
    wait_for(lambda: carried(site) == disk_reserve.SIZE)

    with kept_full(site.data):
        assert signed_in(site).delete(f"/api/videos/{doomed[0]}").status_code == 204
        site.stop()
        site.start("run")
        assert "The disk is full." in site.log
        browser = signed_in(site)
        wait_for(lambda: browser.get("/healthz").json()["disk"] == "full")
        assert browser.post("/api/bulk", json={"action": "trash", "ids": doomed}).is_success
        banner = browser.get("/admin/settings").text.partition("The disk is full.")[2].partition("</div>")[0]
        assert 'href="/admin/trash"' in banner
        assert browser.delete("/api/trash").is_success
        wait_for(lambda: not any(site.stored(gone).exists() for gone in doomed), what="the files to go")
        assert wait_for(rig.hold_reason).startswith("The disk is nearly full")

    rig.full_speed()
    (site.data / "runaway.log").unlink()
    rig.completes(video_id)
    assert inodes(segments) == segments
    assert site.sql("PRAGMA integrity_check") == [("ok",)]


def test_a_database_with_no_spare_files_starts_on_slices_of_the_reserve(rig):
    site = rig.site
    (site.data / "ballast").write_bytes(bytes(disk_reserve.SIZE))
    with kept_full(site.data):
        pass
    site.cli("token")
    assert 0 < carried(site) < disk_reserve.SIZE
    assert not (site.data / "onereel.db-wal").exists()

    (site.data / "ballast").unlink()
    with kept_full(site.data):
        pass
    assert "Error: The data folder's disk is full" in site.cli("run", check=False).stderr


def test_the_web_process_sets_room_aside_and_its_reuse_changes_no_data(make_site):
    site = make_site("sqlite")
    site.start("web")
    wait_for(lambda: carried(site) == disk_reserve.SIZE)
    site.stop()

    # Its spare log is stale by the next start, and must bring nothing back.
    site.sql("UPDATE admin SET signing_key = 'changed meanwhile'")
    assert not (site.data / "onereel.db-wal").exists()
    (site.folder / "sitecustomize.py").write_text(
        "import shutil; real = shutil.disk_usage\n"
        "shutil.disk_usage = lambda path: real(path)._replace(free=0)"
    )
    for _ in range(2):  # The second finds the log of one that was killed.
        web = site.start("web", PYTHONPATH=site.folder)
        signed_in(site)
        web.kill()
        web.wait()
    if sys.platform == "linux":
        assert (site.data / "onereel.db-wal").samefile(site.data / "onereel.db-wal.spare")
    assert site.sql("SELECT signing_key, (SELECT COUNT(*) FROM sign_ins) FROM admin") == [
        ("changed meanwhile", 2)
    ]
