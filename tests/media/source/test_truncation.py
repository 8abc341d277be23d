"""A file that is cut short is never passed off as whole."""

import struct

import pytest

from media.planning import make_plan
from media.source import scanning
from tests.support.streams import beeping, numbered

X264 = "-c:v libx264 -preset veryfast"
FRAGMENTED = "-g 25 -movflags frag_keyframe+empty_moov"


@pytest.mark.parametrize(
    ("options", "container"),
    [("-movflags faststart", "mp4"), ("", "matroska"), ("-c:v mpeg4", "avi"), ("", "flv")],
)
def test_a_file_cut_short_plays_with_a_warning(make, publish, monkeypatch, options, container):
    monkeypatch.setattr(scanning, "SMALL_FILE", 0)  # as for a large file, whose two ends are read
    source = make(
        f"{numbered(30)} {beeping(30, sample_rate=8000)} {X264} -bf 0 -c:a aac {options}", container
    )
    whole = make_plan(source, (144,))
    assert (whole.duration, whole.warnings) == (pytest.approx(30, abs=0.3), ())
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 3 // 4])
    stream = publish(source)
    assert 11 < stream.plan.duration < 28
    (warning,) = stream.plan.warnings
    assert "should last 30." in warning
    assert f"only {stream.plan.duration:.1f} s" in warning


def test_a_download_that_ends_in_zeros_is_cut_short_too(make, publish):
    source = make(f"{numbered(10)} -vf noise=alls=30:allf=t {X264} -bf 0 -g 25 -crf 12 -movflags faststart")
    data = source.read_bytes()
    source.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    stream = publish(source)
    assert stream.numbers()[:100] == list(range(100))
    assert stream.plan.duration == pytest.approx(5, abs=0.5)
    (warning,) = stream.plan.warnings
    assert "should last 10.0 s" in warning


@pytest.mark.parametrize(
    ("inputs", "container", "words"),
    [
        (beeping(8), "wav", "should last 8.0 s"),
        (beeping(8), "mp3", "should last 8."),
        (f"{numbered(8)} {beeping(8)}", "asf", "should last 8."),
        (f"{numbered(8)} -vf noise=alls=30:allf=t {X264} {FRAGMENTED}", "mp4", "cut short"),
    ],
    ids=["wav", "mp3", "asf", "fragmented"],
)
def test_other_containers_show_a_cut_too(make, inputs, container, words):
    source = make(inputs, container)
    assert make_plan(source, (144,)).warnings == ()
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 2 // 3])
    assert words in make_plan(source, (144,)).warnings[0]


@pytest.mark.parametrize("is_large", [False, True])
def test_silence_at_the_end_is_no_unfinished_download(make, publish, monkeypatch, is_large):
    monkeypatch.setattr(scanning, "SMALL_FILE", 0 if is_large else scanning.SMALL_FILE)
    track = f"{beeping(24)} -af \"volume=0:enable='gt(t,6)'\" -c:a pcm_s16le"
    stream = publish(make(f"{numbered(20)} {track} {X264} -movflags faststart", "mov"))
    assert stream.plan.warnings == ()
    assert len(stream.samples()) / 8000 == pytest.approx(24, abs=0.05)


@pytest.mark.parametrize("header", [struct.pack(">I4s", 1 << 18, b"free"), b"\0\0\0\0skip", b""])
def test_padding_after_the_last_packet_is_no_unfinished_download(make, publish, header):
    source = make(f"{numbered(2)} {beeping(2)} {X264} -movflags faststart")
    source.write_bytes(source.read_bytes() + header.ljust(1 << 18, b"\0"))
    stream = publish(source)
    assert (stream.numbers(), stream.plan.warnings) == (list(range(50)), ())


def test_a_large_files_short_sound_is_no_loss(make, monkeypatch):
    monkeypatch.setattr(scanning, "SMALL_FILE", 0)
    assert make_plan(make(f"{numbered(40)} {beeping(20, sample_rate=16000)} {X264}"), (144,)).warnings == ()


def test_reordered_frames_at_a_low_rate_are_no_join(make):
    assert (
        make_plan(make(f"{numbered(30, 1)} -c:v libx264 -x264-params b-adapt=0", "matroska"), (144,)).warnings
        == ()
    )
