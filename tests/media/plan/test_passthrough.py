"""What is already right is copied; whatever is in doubt is encoded."""

import io
from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.plan.passthrough import keyframe_boundaries
from media.plan.preview import preview_renditions
from media.planning import make_plan
from media.source.formats.mp4_index import read_index
from tests.support.clips import ffmpeg, make_clip
from tests.support.streams import beeping, numbered

X264 = "-c:v libx264 -preset veryfast -sc_threshold 0"


def checksums(path, options):
    listing = ffmpeg("-i", path, *options.split(), "-f", "framecrc", "-").decode()
    return [line.split(",")[5] for line in listing.splitlines() if not line.startswith("#")]


@pytest.mark.parametrize(
    ("options", "container"), [("", "mp4"), ("-movflags frag_keyframe+delay_moov", "mp4"), ("", "matroska")]
)
def test_the_top_rung_is_the_source_and_the_others_share_its_boundaries(make, publish, options, container):
    source = make(
        f"{numbered(16)} {beeping(16)} {X264} -force_key_frames 3.08,13 -c:a aac {options}", container
    )
    stream = publish(source, rungs=(72, 36))
    assert [rung.passthrough for rung in stream.plan.rungs] == [True, False]
    assert preview_renditions(stream.plan, cores=2) == ["72p", "36p", "audio0"]
    stream.forget({"72p": 2, "36p": 1, "audio0": 2})
    stream.finish(source)

    shown = "-an -fps_mode passthrough"
    assert checksums(stream.playlist("72p"), shown) == checksums(source, shown)
    assert stream.numbers(1) == list(range(400))
    assert stream.keyframes("72p") == stream.keyframes("36p") == [0, 3.08, 13]


def test_a_rung_at_half_the_rate_has_a_boundary_at_an_odd_frame_too(make, publish):
    source = make(f"{numbered(3, 50, '1280x16')} {X264} -force_key_frames 1.98")
    stream = publish(source, rungs=(720, 144))
    stream.forget(1)
    stream.finish(source)
    assert stream.plan.rungs[0].passthrough
    assert stream.numbers(1) == list(range(0, 150, 2))
    assert stream.keyframes("144p") == [0, 1.98]


def test_stereo_aac_is_copied(tmp_path, publish):
    source = make_clip(tmp_path / "clip", size="64x36")
    passthrough, original = (
        checksums(publish(source, only="audio").playlist("audio0"), "-c copy"),
        checksums(source, "-vn -c copy"),
    )
    assert passthrough[: len(original)] == original


@pytest.mark.parametrize(
    "options",
    [
        "-g 300",
        "-x264-params open-gop=1:keyint=50:b-adapt=0",
        "-x264-params intra-refresh=1:keyint=50",
        "-g 50 -color_range pc",
        "-g 50 -vf noise=alls=60:allf=t -crf 10",
        "-g 50 -vf \"select='not(between(n,30,40))'\" -fps_mode vfr",
    ],
)
def test_doubtful_video_is_encoded(make, options):
    assert not make_plan(make(f"{numbered(12)} {X264} {options}"), (72,)).rungs[0].passthrough


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(1, 250), min_size=1, max_size=30))
def test_keyframes_of_ordinary_spacing_always_give_boundaries(gaps):
    keyframes = [sum(gaps[:count]) for count in range(len(gaps))]
    boundaries = keyframe_boundaries(keyframes, sum(gaps), 25)
    assert set(boundaries[:-1]) <= set(keyframes)
    assert (boundaries[0], boundaries[-1]) == (0, sum(gaps))
    assert all(0 < end - start <= 10.75 * 25 for start, end in pairwise(boundaries))


def test_a_damaged_index_is_never_trusted_further_than_it_goes(make):
    data = make(f"{numbered(1)} {X264} -g 10").read_bytes()
    assert read_index(io.BytesIO(data), 0).idr_frames == [0, 10, 20]
    for place in range(data.index(b"moov"), len(data)):
        for value in (0, 255):
            index = read_index(io.BytesIO(data[:place] + bytes([value]) + data[place + 1 :]), 0)
            assert index is None or len(index.times) == 25
