"""A read that fails is never taken for the end of the file, nor for damage in it."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.captions.embedded import extract_captions
from media.errors import ReadFailed
from media.ffmpeg.inputs import Input
from media.ffmpeg.read_check import demux_command
from media.ffmpeg.runner import run
from media.planning import make_plan
from media.source import scanning
from media.source.ffprobe import require_readable
from media.source.formats import byte_search
from tests.support.bad_sectors import BadSectors
from tests.support.clips import subtitled_clip
from tests.support.streams import Stream, beeping, numbered, publish

RUNGS = (72,)
X264 = "-c:v libx264 -preset ultrafast -g 25 -pix_fmt yuv444p -c:a aac -aac_coder fast"
KINDS = {"mpegts": X264, "matroska": X264, "mp4": f"{X264} -movflags faststart"}


@pytest.fixture(scope="module")
def sectors(tmp_path_factory):
    return BadSectors(tmp_path_factory.mktemp("sectors"))


@pytest.fixture
def disk(sectors, monkeypatch):
    for name, value in sectors.env.items():
        monkeypatch.setenv(name, value)
    yield sectors
    sectors.mend()


@pytest.fixture(scope="module", params=KINDS)
def clip(request, tmp_path_factory, shared_clip):
    """Its path, its plan and what it shows and plays. Half way lies past what FFmpeg reads to analyse it."""
    inputs = f"{numbered(48, 10)} {beeping(48, sample_rate=16000)} -vf noise=alls=10:allf=t:threads=1"
    path = shared_clip(f"{inputs} {KINDS[request.param]}", request.param)
    stream = publish(path, tmp_path_factory.mktemp("stream"), RUNGS)
    return path, stream.plan, {name: contents(stream, name) for name in ("72p", "audio0")}


def contents(stream, name):
    return stream.numbers() if name == "72p" else stream.beeps()


@pytest.mark.parametrize("start", [0, 0.5])
def test_no_plan_is_made_from_a_failed_read(clip, disk, start):
    source, plan, _ = clip
    disk.spoil(source, start)
    with pytest.raises(ReadFailed) as failure:
        make_plan(source, RUNGS)
    assert str(source.parent) not in str(failure.value)

    disk.spoil(source, start, program="ffprobe", passes=True)
    assert make_plan(source, RUNGS) == plan
    assert not disk.is_spoilt


def test_nor_where_only_the_ends_are_probed(make, disk, monkeypatch):
    monkeypatch.setattr(scanning, "SMALL_FILE", 0)
    source = make(f"{numbered(40)} {X264} -movflags faststart")
    disk.spoil(source, 0.99)
    with pytest.raises(ReadFailed):
        make_plan(source, RUNGS)


@pytest.mark.parametrize(
    ("made", "fault"),
    [("72p", {"start": 0.98}), ("72p", {"length": 512, "passes": True}), ("audio0", {"passes": True})],
    ids=["the end of the picture", "one sector, once", "half of the sound, once"],
)
def test_no_segment_is_made_from_a_failed_read(clip, disk, tmp_path, made, fault):
    source, plan, clean = clip
    stream = Stream(plan.without({"72p", "audio0"} - {made}), tmp_path, [])
    disk.spoil(source, **fault)
    try:
        stream.finish(source)
    except ReadFailed:
        disk.mend()
        stream.finish(source)
    else:  # The demuxer had no need of that sector.
        assert "length" in fault
    assert stream.plan.warnings == ()
    assert contents(stream, made) == clean[made]


def test_a_cut_files_own_faults_excuse_no_failed_read(make, disk, tmp_path):
    source = make(f"{numbered(12)} {beeping(12)} {X264} -movflags faststart")
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 3 // 4])
    plan = make_plan(source, RUNGS)
    disk.spoil(source, passes=True)
    with pytest.raises(ReadFailed):
        Stream(plan.without(["72p"]), tmp_path, []).finish(source)


def test_a_failed_read_just_after_a_late_track_starts_is_no_endless_loop(make, disk):
    inputs = f"{numbered(26)} -itsoffset 24 {beeping(2, sample_rate=44100)} -max_interleave_delta 0"
    source = make(f"{inputs} -c:v flv -c:a libmp3lame", "flv")
    (late,) = make_plan(source, RUNGS).periods
    extent = late.extents[1]
    disk.spoil(source, (extent.byte_range[0] + 2000) / source.stat().st_size)
    late_input = Input(source, "flv", (extent.header_range, extent.byte_range))
    assert run(demux_command(late_input, "a:0"), timeout=60).status in (0, 1)
    with pytest.raises(ReadFailed):
        require_readable(late_input)


@pytest.mark.parametrize(("name", "codec"), [("clip.mkv", "srt"), ("clip.mp4", "mov_text")])
def test_no_captions_are_made_or_skipped_for_a_failed_read(disk, tmp_path, name, codec):
    source = subtitled_clip(tmp_path / name, codec, [f"{'Words, ' * 200}"] * 4)
    plan = make_plan(source, RUNGS)
    disk.spoil(source, 0.7)  # An MP4's index lies there.
    with pytest.raises(ReadFailed):
        extract_captions(plan, source, tmp_path)


def test_an_index_that_cannot_be_read_is_no_faulty_rendition(make, disk, tmp_path):
    source = make(f"{numbered(2)} {X264}")
    stream = Stream(make_plan(source, RUNGS), tmp_path, [])
    disk.spoil(source, 0.2)
    with pytest.raises(ReadFailed):
        stream.finish(source)


def test_a_demuxer_that_calls_a_cut_an_io_error_is_not_believed(make, tmp_path):
    source = make(f"{numbered(4, size='256x80')} {beeping(4, sample_rate=44100)} -q:v 2", "rm")
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 2 // 3 + 7])
    assert 40 < publish(source, tmp_path).numbers()[-1] < 99


@settings(derandomize=True, deadline=None)
@given(st.lists(st.sampled_from([b"ab", b"abc", b"c", b"x"])), st.integers(1, 9), st.integers(0, 9))
def test_a_marker_is_found_wherever_blocks_end(pieces, block, start):
    data = b"".join(pieces)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(byte_search, "BLOCK", block)
        found = list(byte_search.find_all(io.BytesIO(data), b"abc", start))
    assert found == [at for at in range(start, len(data)) if data.startswith(b"abc", at)]
