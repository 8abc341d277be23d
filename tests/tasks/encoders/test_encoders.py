"""`onereel encoder`, beside a real worker."""

import json
import os
import shutil
import signal

import pytest

from tests.chaos.viewer import play
from tests.support.clips import make_clip
from tests.support.library import signed_in
from tests.support.rig import Rig, are_gone, inodes
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def settings(installed_ffmpeg):
    """The static build cannot be slowed to more than about twice real time."""
    return {"ONEREEL_SPAN_SECONDS": 100, "PATH": installed_ffmpeg}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """600 frames."""
    return make_clip(tmp_path_factory.mktemp("clips") / "clip.mp4", 60, "64x36", rate=10, audio=False)


def start_encoder(rig, shell="", **env):
    """With a database that cannot exist, and with an FFmpeg of its own that runs some shell first."""
    real = shutil.which("ffmpeg", path=rig.site.env["PATH"].partition(os.pathsep)[2])
    (folder := rig.site.folder / f"encoder{len(rig.site.processes)}").mkdir()
    (folder / "ffmpeg").write_text(f'#!/bin/sh\n{shell}\nexec {real} "$@"\n')
    (folder / "ffmpeg").chmod(0o755)
    path = f"{folder}{os.pathsep}{rig.site.env['PATH']}"
    return rig.start_encoder(PATH=path, DATABASE_URL=f"sqlite:///{folder}/ffmpeg/none/none.db", **env)


def listed(rig):
    return json.loads(rig.site.sql("SELECT encoders FROM queue_state")[0][0])


def helping(rig, *shells, **env):
    """An encoder for each shell."""

    def count():
        return sum(not each["problem"] for each in listed(rig))

    rig.start_worker()
    wait_for(lambda: not count())
    encoders = [start_encoder(rig, shell, **env) for shell in shells]
    wait_for(lambda: count() == len(shells), what="the encoders")
    return encoders


def hurry(rig):
    """The worker's FFmpegs are slow for as long as they run."""
    rig.full_speed()
    for process in rig.encodes():
        process.kill()


def test_an_encoder_on_a_bucket_makes_spans_and_the_admin_sees_it(make_site, settings, clip):
    rig = Rig(site := make_site("sqlite", bucket=True, **settings))
    site.start("web")
    (encoder,) = helping(rig, "", ONEREEL_DATA_DIR=(elsewhere := site.folder / "elsewhere"))
    (helper,) = site.api.get("/api/queue").json()["encoders"]
    assert f"<p>{helper['name']} (" in signed_in(site).get("/admin").text

    rig.slow(2)  # Or the worker would be done before the encoder had begun.
    video_id = site.upload(clip)
    wait_for(lambda: rig.remote_spans() and site.sql("SELECT 1 FROM segments WHERE number = 9"))
    encoder.terminate()
    hurry(rig)
    rig.completes(video_id)
    assert play(site, video_id)[0] == [600]
    assert encoder.wait(30) == 0 and not list(elsewhere.glob("encoders/*"))
    wait_for(lambda: not listed(rig))


def test_the_worker_finishes_for_an_encoder_that_hangs_and_takes_no_late_result(rig, clip):
    (encoder,) = helping(rig, 'set -- -readrate 4 "$@"')
    rig.slow(2)
    video_id = rig.add(clip)
    wait_for(rig.remote_encodes)
    encoder.send_signal(signal.SIGSTOP)
    wait_for(lambda: "No encoder answers" in rig.log_of(video_id))
    hurry(rig)
    rig.completes(video_id)
    before = inodes(rig.site.stored(video_id).rglob("*.m4s"))

    encoder.send_signal(signal.SIGCONT)
    wait_for(lambda: not rig.remote_encodes() and not list(rig.site.data.glob("encoders/*/*")))
    wait_for(lambda: not rig.encoders_files())
    assert inodes(before) == before and rig.frames(video_id) == 600


def test_a_signal_ends_an_encoder_in_mid_span_and_spares_its_neighbours_folder(rig, clip):
    crawl = 'set -- -readrate 0.1 "$@"'
    interrupted, hung_up = helping(rig, crawl, crawl)
    rig.slow(2)
    video_id = rig.add(clip)
    wait_for(lambda: any(each.ppid() == interrupted.pid for each in rig.remote_encodes()))
    ffmpegs = rig.remote_encodes()
    (abandoned := rig.site.data / "encoders" / "killed").mkdir()
    abandoned.with_suffix(".lock").touch()
    interrupted.send_signal(signal.SIGINT)
    assert interrupted.wait(10) == 0
    wait_for(lambda: "It was stopped." in rig.log_of(video_id))
    assert not abandoned.exists() and len(list(rig.site.data.glob("encoders/*/"))) == 1

    hung_up.send_signal(signal.SIGHUP)
    assert hung_up.wait(10) == 0
    assert are_gone(ffmpegs) and not list(rig.site.data.glob("encoders/*"))


def test_encoders_that_do_not_match_are_turned_away_with_the_reason(rig, tmp_path):
    rig.start_worker()
    newer = start_encoder(rig, 'case "$*" in *-version) echo "ffmpeg version 44.0"; exit;; esac')
    apart = start_encoder(rig, ONEREEL_DATA_DIR=tmp_path)
    assert (newer.wait(60), apart.wait(60)) == (1, 1)
    assert "turned away. It has FFmpeg 44.0" in rig.site.log
    assert "turned away. It does not see the worker's files" in rig.site.log
    wait_for(lambda: any(each["problem"] and each["problem"] in rig.site.log for each in listed(rig)))
