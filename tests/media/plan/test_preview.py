"""Which rungs a viewer gets during the encode, and keeping them ahead of that viewer."""

from contextlib import closing

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from media.encode.encoder_thread import next_run
from media.encode.spans import HEAD_START, encode_span
from media.plan import AudioRendition, Period, Plan, SourceVideo
from media.plan.ladder import build_ladder
from media.plan.preview import choose_preview_rungs, preview_renditions
from media.planning import make_plan
from tests.support.streams import Stream, beeping, numbered

LADDER = (1080, 720, 480, 360, 240, 144)
X264 = "-c:v libx264 -preset ultrafast -pix_fmt yuv444p"


def plan_for(width, height, boxes=LADDER):
    video, track = SourceVideo(0, width, height), AudioRendition("audio0", 1, "Audio", None, 48000)
    periods = (Period(0, 0, {}), Period(900, 0, {}))
    rungs = build_ladder(video, boxes, 30)
    return Plan("mov", video, (30, 1), tuple(range(0, 1801, 180)), periods, rungs, (track,))


def with_a_preview_rung(plan):
    return replace(plan, rungs=(*plan.rungs[:-1], replace(plan.rungs[-1], is_preview=True)))


@pytest.mark.parametrize(
    ("cores", "plan", "offered"),
    [
        (2, plan_for(1920, 1080), "480p 360p 240p 144p"),
        (2, plan_for(1920, 1080, (1080, 720)), "720p"),
        (2, plan_for(960, 540), "540p 480p 360p 240p 144p"),
        (2, plan_for(1280, 720), "480p 360p 240p 144p"),
        (4, plan_for(1280, 720), "720p 480p 360p 240p 144p"),
    ],
)
def test_a_preview_leaves_out_what_the_server_cannot_keep_up_with(cores, plan, offered):
    plan, names = choose_preview_rungs(plan, cores), (*offered.split(), "audio0")
    assert preview_renditions(plan, dict.fromkeys(names, 1)) == names
    assert preview_renditions(plan, {each.name: 1 for each in plan.renditions}) == names
    for missing in names:
        assert preview_renditions(plan, dict.fromkeys(names, 1) | {missing: 0}) == ()


@settings(derandomize=True, deadline=None)
@given(st.lists(st.integers(0, 10), min_size=6, max_size=6))
def test_rungs_that_are_apart_all_finish_and_hardly_any_is_encoded_twice(places):
    plan = plan_for(1920, 1080)
    made = {rung.name: place for rung, place in zip(plan.rungs, places, strict=True)}
    while run := next_run(plan, plan.rungs, made):
        assert run.segments and (run.segments.stop <= 5 or run.segments.start >= 5)  # within one period
        for rung in run.renditions:
            assert made[rung.name] - run.segments.start in (0, 1)
            made[rung.name] = run.segments.stop
    assert set(made.values()) == {10}


def test_the_preview_rungs_go_ahead_for_a_viewer_and_the_others_catch_up(make, tmp_path):
    source = make(f"{numbered(300, 10)} {X264}")
    stream = Stream(with_a_preview_rung(make_plan(source, (72, 54, 36))), tmp_path, [])

    def span(is_watched):
        for batch in encode_span(stream.plan, source, stream.stored, tmp_path / "scratch", 100, is_watched):
            stream.store(batch)
        return stream.stored

    arrived = span(lambda: "72p" in stream.stored)
    assert 0 < arrived["72p"] < 30
    left = span(lambda: stream.stored.get("36p", 0) < arrived["72p"] + 3)
    assert arrived["72p"] == left["72p"] <= left["36p"] - 3 < stream.plan.segment_count - 3
    stream.finish(source)
    assert stream.spans == 1
    assert stream.numbers(0) == stream.numbers(1) == stream.numbers(2) == list(range(3000))


def test_a_viewer_changes_nothing_once_the_preview_rungs_are_done(make, tmp_path):
    source = make(f"{numbered(20, 10)} {X264}")
    stream = Stream(with_a_preview_rung(make_plan(source, (72, 36))), tmp_path, [])
    for expected in ({"36p": 5}, {"36p": 5, "72p": 5}):
        for batch in encode_span(stream.plan, source, stream.stored, tmp_path / "scratch", 100, lambda: True):
            stream.store(batch)
        assert stream.stored == expected


def test_a_long_sound_waits_for_the_picture_to_have_its_head_start(make, tmp_path):
    source = make(f"{numbered(90, 30, '256x144')} {beeping(90)} {X264} -c:a aac -aac_coder fast -ac 2")
    stream = Stream(make_plan(source, (144,)), tmp_path, [])
    with closing(encode_span(stream.plan, source, {}, tmp_path / "scratch", 100)) as span:
        for batch in span:
            if stream.stored.get("144p", 0) < HEAD_START:
                assert all(finished.segment.number <= HEAD_START for finished in batch)
            stream.store(batch)
    assert stream.stored == dict.fromkeys(["144p", "audio0"], stream.plan.segment_count)
