"""Spans: resuming, failing and being cancelled."""

import os
import signal
import subprocess
import sys
import time
from contextlib import closing

import msgspec
import psutil
import pytest
from msgspec.structs import replace

from media.encode import encode, find_faulty
from media.encode.encoder_pool import MAX_WAITING
from media.encode.segmenter import write_segment
from media.errors import EncodeFailed, PassthroughFailed, PlanMismatch, TrackEndedEarly, WriteFailed
from media.package.segments import FinishedSegment
from media.plan.checkpoint import Checkpoint
from media.planning import make_plan
from media.planning.revising import revise
from tests.support.clips import make_clip
from tests.support.streams import Stream, beeping, numbered

RUNGS = (72, 54, 36)
X264 = "-c:v libx264 -preset ultrafast"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clip") / "clip", size="128x72")


@pytest.fixture(scope="module")
def plan(clip):
    return make_plan(clip, RUNGS)


@pytest.fixture
def long_clip(make):
    return make(f"{numbered(600, 10)} {X264} -pix_fmt yuv444p")


def ffmpegs():
    return [child for child in psutil.Process().children() if child.name() == "ffmpeg"]


def test_fifteen_minutes_over_many_spans_lose_no_frame_and_do_not_drift(make, publish):
    video, track = numbered(900, "15000/1001", "64x36"), beeping(900, every=100, sample_rate=8000)
    source = make(f"{video} {track} {X264} -pix_fmt yuv444p -c:a pcm_s16le", "matroska")
    stream = publish(source)
    stream.forget({"36p": 147, "audio0": stream.plan.segment_count})
    stream.finish(source, budget=0)
    assert stream.tasks >= 2
    assert stream.numbers() == list(range(13487))
    times = [time for time, _ in stream.probe("36p")[1]]
    assert times == pytest.approx([frame * 1001 / 15000 for frame in range(13487)], abs=1e-4)
    assert stream.beeps() == pytest.approx(range(1, 900, 100), abs=0.02)


def test_a_task_ends_with_its_budget_and_the_next_goes_on(long_clip, tmp_path):
    stream = Stream(make_plan(long_clip, RUNGS), tmp_path, [])
    shares = [stream.checkpoint.progress]
    for _ in range(3):
        stream.encode(long_clip, budget=0)
        shares.append(stream.checkpoint.progress)
        assert not ffmpegs()
        assert not (tmp_path / "scratch").exists()
    assert 0 == shares[0] < shares[1] < shares[2] < shares[3] < 1


def test_a_slow_caller_holds_ffmpeg_back_and_closing_ends_it(long_clip, tmp_path):
    plan = make_plan(long_clip, (72,))
    with closing(encode(Checkpoint(plan), long_clip, tmp_path / "scratch", 100)) as span:
        next(span)
        (child,) = ffmpegs()
        assert child.nice() > 0
        assert os.getpgid(child.pid) == os.getpgrp()
        while len(list(tmp_path.rglob("*.m4s"))) < MAX_WAITING:
            time.sleep(0.01)
        assert len(list(tmp_path.rglob("*.m4s"))) == MAX_WAITING  # The header counts as one.
    assert not ffmpegs()


def test_other_spans_stand_still_only_while_a_viewer_is_short(long_clip, tmp_path, monkeypatch):
    monkeypatch.setattr("media.ffmpeg.machine.cores", lambda: 2)
    checkpoint = Checkpoint(make_plan(long_clip, (72,)).without(["audio0"]))
    name, frozen = checkpoint.plan.rungs[0].name, []

    def wanted():
        frozen.append(sum(child.status() == psutil.STATUS_STOPPED for child in ffmpegs()))
        if checkpoint.progress and not any(frozen):
            return [(name, checkpoint.next_missing(name, checkpoint.plan.segment_count * 4 // 5))]
        return []

    for _ in encode(checkpoint, long_clip, tmp_path / "scratch", 100, wanted):
        pass
    assert checkpoint.is_done and (max(frozen), frozen[-1]) == (1, 0)


def test_an_exception_from_a_signal_handler_ends_ffmpeg(clip, plan, tmp_path, wrap_ffmpeg):
    def interrupt(*_):
        raise KeyboardInterrupt

    plan = plan.without(["audio0"])
    wrap_ffmpeg(f"echo $$ > {tmp_path}/pid; kill -USR1 $PPID; exec sleep 100")
    previous = signal.signal(signal.SIGUSR1, interrupt)
    try:
        with pytest.raises(KeyboardInterrupt):
            list(encode(Checkpoint(plan), clip, tmp_path / "scratch", 100))
    finally:
        signal.signal(signal.SIGUSR1, previous)
    assert not psutil.pid_exists(int((tmp_path / "pid").read_text()))


@pytest.mark.parametrize("name", ["54p", "audio0"])
def test_the_faulty_rendition_is_found_and_the_others_finish(clip, plan, tmp_path, wrap_ffmpeg, name):
    wrap_ffmpeg(f'case "$*" in *title={name}*) echo broken >&2; exit 1;; esac')
    if name == "audio0":  # A copy that fails is tried as an encode first.
        with pytest.raises(PassthroughFailed) as mismatch:
            find_faulty(Checkpoint(plan), clip, tmp_path)
        plan = revise(plan, clip, RUNGS, mismatch.value)
    with pytest.raises(EncodeFailed) as failure:
        Stream(plan, tmp_path, []).finish(clip)
    assert "broken" in failure.value.log
    assert list(find_faulty(Checkpoint(plan), clip, tmp_path)) == [name]
    assert not Stream(plan.without([name]), tmp_path, []).finish(clip).playlist(name).exists()


@pytest.mark.parametrize("name", ["72p", "audio0"])
def test_a_source_that_ends_before_its_plan_is_not_padded_unasked(make, tmp_path, name):
    source = make(f"{numbered(12)} {beeping(12)} {X264} -pix_fmt yuv444p -c:a pcm_s16le", "matroska")
    plan = make_plan(source, (72,)).without({"72p", "audio0"} - {name})
    os.truncate(source, source.stat().st_size // 2)
    with pytest.raises(TrackEndedEarly, match="short") as mismatch:
        Stream(plan, tmp_path, []).encode(source)
    assert mismatch.value.seconds == pytest.approx(6, abs=0.3)

    os.truncate(source, source.stat().st_size // 3)  # One end revises the plan only once, so that none loops.
    with pytest.raises(EncodeFailed, match="short") as failure:
        Stream(revise(plan, source, (72,), mismatch.value), tmp_path, []).encode(source)
    assert not isinstance(failure.value, PlanMismatch)


def test_a_segment_that_cannot_be_written_is_worth_retrying(clip, plan, tmp_path):
    (tmp_path / "72p-0.m4s").symlink_to("/dev/full")
    with pytest.raises(WriteFailed, match="No space left") as failure:
        Stream(plan, tmp_path, []).make(clip, ["72p"], 0, 1)
    assert str(tmp_path) not in str(failure.value)


def test_a_long_pause_takes_no_memory(make, tmp_path, monkeypatch):
    monkeypatch.setattr("media.ffmpeg.machine.cores", lambda: 2)  # Each thread holds frames.
    source = make(f"{numbered(400, 0.005, '1280x720')} {X264}")
    with closing(Stream(make_plan(source, (360, 144)), tmp_path, []).batches(source)) as batches:
        next(batch for batch in batches if isinstance(batch[-1], FinishedSegment))
        most = max(child.memory_info().rss for child in ffmpegs())
        assert most < 300e6  # a copy of each repeated frame would take 800 MB


def test_a_long_gap_in_the_sound_takes_no_memory(make, tmp_path):
    source = make(f"{beeping(4)} -af \"asetpts='PTS+gte(T,2)*1800/TB'\" -ac 2 -c:a flac", "matroska")
    plan = make_plan(source, (144,))
    script = (
        "import sys, resource, msgspec, pathlib; from media import encode, plan;"
        "p = msgspec.json.decode(sys.stdin.read(), type=plan.Plan);"
        "list(encode.encode(encode.Checkpoint(p), *map(pathlib.Path, sys.argv[1:]), 100));"
        "print(resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss)"
    )
    track = msgspec.json.encode(plan.without(["144p"]))
    peak = subprocess.check_output([sys.executable, "-c", script, source, tmp_path / "scratch"], input=track)
    assert plan.duration > 1800
    assert int(peak) * (1 if sys.platform == "darwin" else 1024) < 200e6  # the gap is 690 MB of samples


def test_a_viewer_moves_the_encode_and_the_rest_is_filled_in(make, tmp_path):
    source = make(f"{numbered(120, 10)} {beeping(120)} {X264} -g 30 -pix_fmt yuv444p")
    stream = Stream(make_plan(source, (72, 36)), tmp_path, [])
    wanted = {("36p", 15), ("audio0", 15)}
    for batch in stream.batches(source, wanted=lambda: wanted):
        stream.store(batch)  # It refuses a segment that comes twice.
    assert next(each for each in stream.segments if each.rendition != "audio0").name == "36p/15.m4s"
    assert next(each for each in stream.segments if each.rendition == "audio0").number == 15
    stream.finish(source)
    assert stream.numbers(0) == stream.numbers(1) == list(range(1200))
    assert stream.beeps() == pytest.approx(range(1, 120, 2), abs=0.02)


def test_spans_run_side_by_side_on_many_cores(long_clip, tmp_path, monkeypatch):
    monkeypatch.setattr("media.ffmpeg.machine.cores", lambda: 3)
    stream, most = Stream(make_plan(long_clip, (36,)), tmp_path, []), 0
    for batch in stream.batches(long_clip):
        most = max(most, len(list((tmp_path / "scratch").iterdir())))
        stream.store(batch)
    assert most >= 3
    assert stream.finish(long_clip).numbers() == list(range(6000))


def test_a_rendition_that_fails_in_a_later_span_is_found(make, tmp_path, wrap_ffmpeg, monkeypatch):
    monkeypatch.setattr("media.ffmpeg.machine.cores", lambda: 2)
    monkeypatch.setattr("media.encode.even_slots", lambda *_: 2)
    source = make(f"{numbered(30, 10)} {X264} -pix_fmt yuv444p")
    stream = Stream(make_plan(source, (72, 36)), tmp_path, [])
    wrap_ffmpeg('case "$*" in *" -ss "*title=36p*) exit 1;; *title=72p*title=36p*) sleep 0.3;; esac')
    with pytest.raises(EncodeFailed):
        stream.encode(source)
    assert list(find_faulty(stream.checkpoint, source, tmp_path)) == ["36p"]


def test_a_task_pauses_between_tracks_that_cannot_seek(make, tmp_path, monkeypatch, wrap_ffmpeg):
    monkeypatch.setattr("media.plan.spans.MAX_AUDIO", 1)
    source = make(
        f"{numbered(4)} {beeping(4)} -map 0 -map 1 -map 1 {X264} -pix_fmt yuv444p -c:a flac", "matroska"
    )
    stream = Stream(make_plan(source, (36,)), tmp_path, [])
    wrap_ffmpeg('case "$*" in *title=36p*) exec sleep 5;; esac')  # No picture comes just as a track ends.
    stream.encode(source, budget=0)
    assert {each.rendition for each in stream.segments} == {"audio0"}


def test_a_seek_that_is_tried_again_rewrites_no_segment(make, tmp_path, monkeypatch):
    gap = "-filter:a:1 \"aselect='not(between(t,4,26))'\""
    source = make(f"{numbered(30, 10)} {beeping(30)} -map 0 -map 1 -map 1 {gap} {X264} -c:a aac", "matroska")
    plan = make_plan(source, (36,))  # In a large file, it would not have seen the gap.
    plan = replace(plan, audio=tuple(replace(track, seeks_by="frame") for track in plan.audio))
    stream, written = Stream(plan, tmp_path, []), []

    def write(*arguments):
        written.append((finished := write_segment(*arguments)).segment)
        return finished

    monkeypatch.setattr("media.encode.span_encoder.write_segment", write)
    stream.make(source, ["audio0", "audio1"], 2, stream.plan.segment_count)
    assert len(written) == len(stream.segments) == 2 * (stream.plan.segment_count - 2)
