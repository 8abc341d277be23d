"""Spans join exactly, in whatever order they are made."""

import re

import pytest
from msgspec.structs import replace

from media.ffmpeg.commands import EncodeRun, encode_command
from media.plan.spans import can_seek
from media.planning import make_plan
from tests.support.joins import in_order_and_backwards, sound_difference
from tests.support.streams import beeping, numbered

X264 = "-c:v libx264 -preset veryfast -g 40 -pix_fmt yuv444p"
TONES = "-f lavfi -i aevalsrc='0.3*sin(2*PI*t*(2011+37*t))+0.2*sin(2*PI*t*331):s={}:d=7'"


@pytest.mark.parametrize(
    ("container", "picture", "sound", "rate"),
    [
        ("mp4", X264, "aac -ac 2 -b:a 128k", 44100),  # copied
        ("mp4", X264, "aac", 48000),
        ("mp4", X264, "ac3", 48000),
        ("mov", "-c:v prores", "pcm_s24le", 48000),
        ("matroska", X264, "aac", 44100),
        ("matroska", X264, "eac3", 48000),
        ("webm", "-c:v libvpx -deadline realtime -g 40", "libopus", 48000),
        ("flv", X264, "libmp3lame", 44100),
        ("mpegts", X264, "aac", 44100),
        ("mp3", "-vn", "libmp3lame -q:a 4", 44100),
        ("wav", "-vn", "pcm_s16le", 44100),
    ],
)
def test_picture_and_sound_join_when_made_backwards(make, tmp_path, container, picture, sound, rate):
    source = make(f"{numbered(7)} {TONES.format(rate)} {picture} -c:a {sound}", container)
    plan = make_plan(source, (36,))
    plan = replace(plan, boundaries=(0, *(round(at * plan.rate) for at in (2.2, 4.9)), plan.frames))
    assert can_seek(plan, ("audio0",))
    in_order, backwards = in_order_and_backwards(plan, source, tmp_path)
    assert sound_difference(in_order, backwards) < -28
    if picture != "-vn":
        assert backwards.numbers()[:175] == list(range(175))


@pytest.mark.parametrize(
    ("container", "options"),
    [
        ("avi", "-c:v mpeg4 -bf 2 -c:a libmp3lame"),
        ("asf", "-c:a wmav2"),
        ("vob", "-bf 2 -c:a mp2"),
        ("ogg", ""),
    ],
)
def test_sound_that_cannot_seek_goes_in_order_beside_a_picture_that_can(make, tmp_path, container, options):
    source = make(f"{numbered(7)} {TONES.format(48000)} {options}", container)
    plan = make_plan(source, (36,))
    assert not can_seek(plan, ("audio0",)) and can_seek(plan, ("36p",)) and plan.segment_count > 1
    in_order, backwards = in_order_and_backwards(plan.only(["36p"]), source, tmp_path)
    assert backwards.numbers() == in_order.numbers()


def test_a_decoder_that_seeks_is_told_of_an_old_x264(make):
    source = make(f"{numbered(7)} {X264}")
    assert make_plan(source, (36,)).video.x264_build == 0
    source.write_bytes(re.sub(rb"x264 - core \d{3}", b"x264 - core 142", source.read_bytes()))
    plan = make_plan(source, (36,))
    command = encode_command(
        plan, source, EncodeRun(plan.rungs, plan.periods[0], range(1, 2)), {"36p": print}
    )
    assert command[command.index("-x264_build") + 1] == "142"


def test_a_short_track_is_sought_though_the_scan_missed_its_end(make, tmp_path, monkeypatch):
    monkeypatch.setattr("media.source.scanning.SMALL_FILE", 0)
    source = make(f"{numbered(36, 10)} {beeping(24)} {X264} -c:a aac", "matroska")
    plan = replace(make_plan(source, (36,)), boundaries=(0, 200, 300, 360))
    assert plan.periods[0].extents[1].last < 15
    assert EncodeRun(plan.audio, plan.periods[0], range(1, 2)).inputs(plan, source)[1].seek > 18
    _, backwards = in_order_and_backwards(plan, source, tmp_path)
    assert backwards.beeps() == pytest.approx(range(1, 24, 2), abs=0.03)
    assert backwards.plan.warnings == ()


@pytest.mark.parametrize(("times", "sound"), [("PTS*1.004", "aac"), ("PTS+gte(T,2)*0.032/TB", "ac3")])
def test_sound_that_drifts_or_has_a_gap_goes_in_order(make, times, sound):
    source = make(f"{beeping(4)} -af \"asetpts='{times}'\" -c:a {sound}", "matroska")
    assert not can_seek(make_plan(source, (36,)), ("audio0",))
