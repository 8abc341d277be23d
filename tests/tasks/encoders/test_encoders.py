"""`onereel encoder`, beside a real worker."""

import json
import os
import shutil
import signal

import psutil
import pytest

from tests.chaos.viewer import play
from tests.support.clips import make_clip
from tests.support.library import signed_in
from tests.support.rig import Rig, inodes
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def settings(installed_ffmpeg):
    """The static build cannot be slowed to more than about twice real time."""
    return {"ONEREEL_SPAN_SECONDS": 100, "PATH": installed_ffmpeg}


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    """1,200 frames."""
    return make_clip(tmp_path_factory.mktemp("clips") / "clip.mp4", 120, "64x36", rate=10, audio=False)


def start_encoder(rig, shell="", **env):
    """With no database, and with an FFmpeg of its own that runs some shell first."""
    real = shutil.which("ffmpeg", path=rig.site.env["PATH"].partition(os.pathsep)[2])
    (folder := rig.site.folder / f"encoder{len(rig.site.processes)}").mkdir()
    (folder / "ffmpeg").write_text(f'#!/bin/sh\n{shell}\nexec {real} "$@"\n')
    (folder / "ffmpeg").chmod(0o755)
    path = f"{folder}{os.pathsep}{rig.site.env['PATH']}"
    return rig.site.start("encoder", PATH=path, DATABASE_URL=f"sqlite:///{folder}/none/none.db", **env)


def listed(rig):
    return json.loads(rig.site.sql("SELECT encoders FROM queue_state")[0][0])


def helping(rig, shell="", **env):
    rig.start_worker()
    wait_for(lambda: not [each for each in listed(rig) if not each["problem"]])
    encoder = start_encoder(rig, shell, **env)
    wait_for(lambda: [each for each in listed(rig) if not each["problem"]], what="the encoder")
    return encoder


def late_segments(rig):
    """Those of the second half, which the worker gives away."""
    return rig.site.sql("SELECT number FROM segments WHERE number > 10")


def test_an_encoder_on_a_bucket_makes_what_the_worker_does_not_get_to(make_site, settings, clip):
    rig = Rig(site := make_site("sqlite", bucket=True, **settings))
    site.start("web")
    encoder = helping(rig, ONEREEL_DATA_DIR=(elsewhere := site.folder / "elsewhere"))
    (helper,) = site.api.get("/api/queue").json()["encoders"]
    assert f"Helping: {helper['name']} (" in signed_in(site).get("/admin").text

    rig.slow(4)  # Or the worker would be done before the encoder had begun.
    video_id = site.upload(clip)
    wait_for(lambda: len(late_segments(rig)) >= 10)
    assert len(site.sql("SELECT 1 FROM segments")) < 21
    rig.completes(video_id)
    assert play(site, video_id)[0] == [1200]
    encoder.terminate()
    assert encoder.wait(30) == 0 and not list(elsewhere.glob("encoders/*"))
    wait_for(lambda: not listed(rig))


def test_a_span_of_an_encoder_that_hangs_is_made_again_and_its_late_result_is_not_taken(rig, clip):
    encoder = helping(rig, 'set -- -readrate 8 "$@"')
    rig.slow(4)
    video_id = rig.add(clip)
    wait_for(lambda: late_segments(rig))
    encoder.send_signal(signal.SIGSTOP)
    wait_for(lambda: "No encoder answers" in rig.log_of(video_id))
    rig.full_speed()
    for process in rig.encodes():  # The worker's own is slow for as long as it runs.
        if process.ppid() != encoder.pid:
            process.kill()
    rig.completes(video_id)
    before = inodes(rig.site.stored(video_id).rglob("*.m4s"))

    encoder.send_signal(signal.SIGCONT)
    wait_for(lambda: not psutil.Process(encoder.pid).children())
    wait_for(lambda: not list(rig.site.data.glob("storage/incoming/spans/*/*/*")))
    assert inodes(before) == before and rig.frames(video_id) == 1200


def test_an_encoder_whose_headers_differ_is_not_used(rig, clip):
    lower = 'for word; do shift; [ "$word" = high ] && word=main; set -- "$@" "$word"; done'
    helping(rig, lower)
    rig.slow(60)
    rig.completes(video_id := rig.add(clip))
    assert "which would not join" in rig.log_of(video_id) and rig.frames(video_id) == 1200


@pytest.mark.parametrize("fault", ["FFmpeg 4", "worker's files"])
def test_an_encoder_that_does_not_match_is_turned_away_with_the_reason(rig, tmp_path, fault):
    rig.start_worker()
    if fault == "FFmpeg 4":
        encoder = start_encoder(rig, 'case "$*" in *-version) echo "ffmpeg version 44.0"; exit;; esac')
    else:
        encoder = start_encoder(rig, ONEREEL_DATA_DIR=tmp_path)
    assert encoder.wait(60) == 1
    assert "This encoder was turned away" in rig.site.log and fault in rig.site.log
    wait_for(lambda: any(fault in (each["problem"] or "") for each in listed(rig)))
