"""A real worker, on originals that cannot be read, have lost bytes, or are not what their headers say."""

import json
import os

import pytest

from tests.support.bad_sectors import BadSectors
from tests.support.clips import ffmpeg, make_clip
from tests.support.rig import Rig
from tests.support.streams import beeping, numbered, packets_of
from tests.support.waiting import wait_for


@pytest.fixture(scope="module")
def rig(make_module_site, installed_ffmpeg, tmp_path_factory):
    disk = BadSectors(tmp_path_factory.mktemp("disk"))
    rig = Rig(make_module_site("sqlite", ONEREEL_RUNGS=144, PATH=installed_ffmpeg, **disk.env))
    rig.disk = disk
    rig.site.start("worker")
    return rig


def retried(rig, video_id):
    """Its error, once it has been processed again."""
    rig.requeue(video_id)
    return rig.ending(video_id)


def test_a_bad_disk_never_replaces_a_good_stream_and_a_retry_gives_every_frame(rig, tmp_path):
    source = tmp_path / "broadcast"
    ffmpeg(f"{numbered(60, 10)} {beeping(60, sample_rate=8000)} -c:v libx264 -c:a aac -f mpegts", source)
    rig.completes(video_id := rig.add(source))
    good, frames = rig.column(video_id, "stream_id"), rig.frames(video_id, "72p")
    assert frames >= 600

    rig.disk.spoil(source, program="ffmpeg")  # so that it is planned, and its first segments are stored
    assert retried(rig, video_id).endswith("could not be read from the disk. Gave up after 3 retries.")
    assert rig.log_of(video_id).count("Retry ") == 3
    assert rig.column(video_id, "stream_id") == good

    rig.disk.spoil(source, program="ffmpeg", passes=True)
    assert retried(rig, video_id) is None
    assert not rig.disk.is_spoilt
    assert rig.column(video_id, "stream_id") != good
    assert (rig.frames(video_id, "72p"), rig.column(video_id, "warnings")) == (frames, "[]")


def test_an_original_that_has_lost_bytes_never_replaces_a_good_stream(rig, tmp_path):
    source = tmp_path / "clip"
    ffmpeg(f"{numbered(4)} -c:v libx264 -f mpegts", source)
    rig.completes(video_id := rig.add(source))
    os.truncate(rig.site.stored(video_id) / "original", 188 * 60)
    assert retried(rig, video_id).startswith(
        f"The stored original has only 11,280 of its {source.stat().st_size:,}"
    )
    assert rig.frames(video_id, "72p") == 100


def test_a_damaged_copy_is_encoded_in_a_new_stream_and_resumed_as_that(rig, tmp_path):
    source = make_clip(tmp_path / "clip", seconds=16, size="320x64", rate=10, audio=False, copyable=True)
    data = bytearray(source.read_bytes())
    for time, at, size in packets_of(source, "v"):
        if 4.2 <= time < 4.7:
            data[at : at + size] = bytes(size)
    source.write_bytes(data)
    rig.site.env["ONEREEL_RUNGS"] = "240,144"
    rig.site.stop()
    rig.slow(2)
    video_id = rig.add(source)
    rig.site.start("worker")
    wait_for(
        lambda: "Revising the plan" in rig.log_of(video_id) and "damaged" in rig.column(video_id, "warnings")
    )
    segments = wait_for(lambda: rig.segments(video_id))
    rig.site.stop()
    rig.full_speed()
    rig.site.start("worker")

    rig.completes(video_id)
    assert all(path.stat().st_ino == inode for path, inode in segments.items())
    assert (rig.frames(video_id, "180p"), rig.frames(video_id, "144p")) == (160, 160)
    assert json.loads(rig.column(video_id, "warnings")) == [
        "Part of the picture is damaged. It holds still or shows errors there."
    ]
    assert rig.is_tidy()
    assert len(list(rig.site.stored(video_id).iterdir())) == 2  # the original, and one stream
