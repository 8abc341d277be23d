"""A file that is cut short is never passed off as whole."""

import pytest

from media import survey
from media.planning import make_plan
from tests.support.streams import beeping, numbered

X264 = "-c:v libx264 -preset veryfast"
FRAGMENTED = "-g 25 -movflags frag_keyframe+empty_moov"


@pytest.mark.parametrize(
    ("options", "container"),
    [("-movflags faststart", "mp4"), ("", "matroska"), ("-c:v mpeg4", "avi"), ("", "flv")],
)
def test_a_file_cut_short_plays_with_a_warning(make, publish, monkeypatch, options, container):
    monkeypatch.setattr(survey, "SMALL_FILE", 0)  # as for a large file, whose two ends are read
    source = make(
        f"{numbered(40)} {beeping(40, sample_rate=8000)} {X264} -bf 0 -c:a aac {options}", container
    )
    whole = make_plan(source, (144,))
    assert (whole.duration, whole.warnings) == (pytest.approx(40, abs=0.3), ())
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 3 // 4])
    stream = publish(source)
    assert 15 < stream.plan.duration < 38
    (warning,) = stream.plan.warnings
    assert "should last 40." in warning
    assert f"only {stream.plan.duration:.1f} s" in warning


def test_a_download_that_ends_in_zeros_is_cut_short_too(make, publish):
    source = make(f"{numbered(10)} -vf noise=alls=30:allf=t {X264} -bf 0 -g 25 -crf 12 -movflags faststart")
    data = source.read_bytes()
    source.write_bytes(data[: len(data) // 2].ljust(len(data), b"\0"))
    stream = publish(source)
    assert stream.numbers()[:100] == list(range(100))
    assert stream.plan.duration == pytest.approx(5, abs=0.5)
    assert "should last 10.0 s" in stream.plan.warnings[0]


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


def test_a_joined_recording_that_goes_on_in_other_tracks_gives_a_warning(make):
    source, other = (make(f"{numbered(2)} {X264} -mpegts_start_pid {pid}", "mpegts") for pid in (256, 600))
    source.write_bytes(source.read_bytes() + other.read_bytes())
    assert "only 2.0 s of it was kept" in make_plan(source, (144,)).warnings[0]


@pytest.mark.parametrize(
    ("inputs", "container"),
    [(f"{beeping(3)} -c:a flac", "ogg"), (f"{numbered(3)} {X264} -live 1", "matroska")],
)
def test_files_joined_end_to_end_give_a_warning(make, inputs, container):
    source, other = make(inputs, container), make(inputs, container)
    assert make_plan(source, (144,)).warnings == ()
    source.write_bytes(source.read_bytes() + other.read_bytes())
    plan = make_plan(source, (144,))
    assert 3 <= plan.duration < 6  # how much of the second file is read depends on FFmpeg's version
    assert f"only {plan.duration:.1f} s of it was kept" in plan.warnings[0]


def test_reordered_frames_at_a_low_rate_are_no_join(make):
    assert (
        make_plan(make(f"{numbered(30, 1)} -c:v libx264 -x264-params b-adapt=0", "matroska"), (144,)).warnings
        == ()
    )
