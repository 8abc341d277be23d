"""Frame rates, timestamps and the sync of sound, judged by what is decoded."""

import re
from fractions import Fraction
from itertools import accumulate, islice, pairwise

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st

from media.ffmpeg.filters import on_timeline, timeline_pts
from media.plan import Period, Plan, Rung, SourceVideo
from media.plan.timeline import choose_boundaries, pulldown_rate, segment_lengths, source_rate, timeline_rate
from tests.support.clips import ffmpeg
from tests.support.streams import assert_in_sync, beeping, flashing, numbered, packets_in, packets_of

X264 = "-c:v libx264 -preset veryfast"


def rate_for(times, stated=0.0):
    return timeline_rate(times, source_rate(times, stated))


@pytest.mark.parametrize(
    ("source", "expected"),
    {23.976: 24000 / 1001, 60.02: 60, 90: 45, 120: 60, 144: 48, 12.5: 12.5, 4: 12, 1: 10, 0.2: 10}.items(),
)
@pytest.mark.parametrize("stated", [0, 1000, 57600])
def test_the_rate_comes_from_timestamps_whatever_the_header_says(source, expected, stated):
    assert rate_for([round(frame / source, 3) for frame in range(600)], stated) == pytest.approx(
        expected, 0.002
    )


@settings(derandomize=True, deadline=None)
@given(st.lists(st.floats(0, 1000), max_size=40), st.floats(0, 1e5))
@example([0, 0.002], 0)
def test_any_timestamps_give_a_sensible_rate(times, stated):
    assert 9.8 <= rate_for([round(time, 6) for time in times], stated) <= 60


@settings(derandomize=True, deadline=None)
@given(
    st.lists(st.integers(3, 5000), min_size=1, max_size=4),
    st.sampled_from([10, 25, 60]),
    st.integers(1, 2),
    st.floats(0.1, 10),
)
def test_boundaries_fall_on_periods_and_give_every_rung_a_frame(lengths, rate, step, speed):
    starts = [sum(lengths[:count]) for count in range(len(lengths))]
    periods, rungs = tuple(Period(start, 0, {}) for start in starts), (Rung("36p", 64, 36, step),)
    plan = Plan("mov", SourceVideo(0, 64, 36), (rate, 1), (0, sum(lengths)), periods, rungs)
    boundaries = choose_boundaries(plan, speed)
    assert {*starts, sum(lengths)} <= set(boundaries)
    assert all(step <= end - start <= 6.4 * rate for start, end in pairwise(boundaries))


@pytest.mark.parametrize(
    ("container", "time", "expected"),
    [("mpegts", 95441, 3), ("mpegts", 95439.5, 1.5), ("mpegts", 6.282311, 12), ("mov", 95441, 3)],
    ids=["later", "early", "wrapped", "no clock to wrap"],
)
def test_ffmpeg_and_python_place_a_timestamp_alike(container, time, expected):
    period = Period(50, 95440, {})
    plan = Plan(container, SourceVideo(0, 64, 36), (25, 1), (0, 50, 500), (period,), ())
    graph = f"settb=1/1000000,setpts={time}/TB,setpts='{timeline_pts(plan, period)}'"
    options = "-frames 1 -fps_mode passthrough -enc_time_base 1:1000 -f framecrc -"
    listing = ffmpeg(f'-f lavfi -i color=s=2x2 -vf "{graph}" {options}').decode()
    assert packets_in(listing)[0][0] == expected == pytest.approx(on_timeline(plan, period, time))


@settings(derandomize=True, deadline=None)
@given(st.floats(1.15, 10))
def test_each_segment_is_made_before_the_viewer_gets_to_it(speed):
    ends = list(accumulate(islice(segment_lengths(speed), 20)))
    starts_playing = ends[0] / speed
    assert all(end / speed <= starts_playing + start + 1e-9 for start, end in pairwise(ends))
    assert ends[0] == 2 and 3 - 1e-9 <= ends[-1] - ends[-2] <= max(3, min(6, 2 * speed)) + 1e-9


@pytest.mark.parametrize(("rate", "container"), [(50, "mp4"), (120, "matroska")])
def test_high_rates_are_thinned_evenly(make, publish, rate, container):
    stream = publish(make(f"{numbered(0.6, rate, '1280x36')} {X264}", container), rungs=(720, 144))
    top = rate // stream.plan.rate
    assert stream.numbers(0) == list(range(0, round(0.6 * rate), top))
    assert stream.numbers(1) == list(range(0, round(0.6 * rate), 2 * top))


def pulled_down(film, order):
    """MPEG-2 film with the flags of a DVD. `order` is the place at which each picture is shown."""
    data, shown = bytearray(film), iter(order)
    for header in re.finditer(rb"\0\0\x01(\xb3|\xb5[\x10-\x1f\x80-\x8f])", film):
        at = header.start() + 4
        if film[at - 1] == 0xB3:
            data[at + 3] = data[at + 3] & 0xF0 | 4  # 29.97 fps
        elif film[at] >> 4 == 1:
            data[at + 1] &= 0xF7  # the sequence may be interlaced
        else:
            top_first, repeats = [(1, 1), (0, 0), (0, 1), (1, 0)][next(shown) % 4]
            data[at + 3] = data[at + 3] & 0x7D | top_first << 7 | repeats << 1
    return data


@pytest.mark.parametrize(("container", "b_frames"), [("vob", 0), ("vob", 2), ("mpegts", 2), ("matroska", 0)])
def test_soft_telecine_gives_each_frame_of_the_film_once(make, publish, container, b_frames):
    encoding = f"-vf noise=alls=20:allf=t -c:v mpeg2video -q:v 2 -g 12 -bf {b_frames}"
    timed = make(f"{numbered(6, '24000/1001', '320x240')} {encoding}", "nut")
    times = [time for time, _, _ in packets_of(timed, "v")]
    film = make(f"-i {timed} -c copy", "mpeg2video")
    film.write_bytes(pulled_down(film.read_bytes(), map(sorted(times).index, times)))
    source = make(f"-fflags +genpts -i {film} -c copy", container)
    stream = publish(source)
    stream.forget(1)
    assert stream.plan.rate == Fraction(24000, 1001)
    assert stream.finish(source).numbers()[:143] == list(range(143))


@pytest.mark.parametrize(("rate", "expected"), [(24, 24), (25, None), (22, None), (30, None)])
def test_only_film_counts_as_pulled_down_on_a_screen_of_60_hz(rate, expected):
    times = [round(round(frame * 60 / rate) / 60, 6) for frame in range(300)]
    assert pulldown_rate(times) == pytest.approx(expected, abs=0.001)


def test_a_slideshow_holds_each_picture_across_spans(make, publish):
    source = make(f"{numbered(15, 0.2)} {X264}")
    stream = publish(source)
    stream.forget(2)
    assert stream.finish(source).numbers() == [0] * 50 + [1] * 50 + [2] * 50


def test_a_pause_shows_the_last_frame_before_it(make, publish):
    source = make(f"{numbered(10, 30)} -vf \"select='lt(n,8)+gte(n,270)'\" -fps_mode vfr {X264}")
    stream = publish(source)
    stream.forget(2)
    assert stream.finish(source).numbers() == [*range(8), *[7] * 262, *range(270, 300)]


@pytest.mark.parametrize("frames", [1, 3])
def test_a_tiny_clip_plays(make, publish, frames):
    stream = publish(make(f"{numbered(0.033 * frames, 30)} {beeping(frames / 30)} {X264}"))
    assert stream.numbers() == list(range(frames))
    assert len(stream.samples()) / 8000 == pytest.approx(stream.plan.duration, abs=0.04)


@pytest.mark.parametrize(
    ("encoding", "container"),
    [
        (f"{X264} -x264-params open-gop=1:keyint=40:scenecut=0", "mp4"),
        (f"{X264} -g 200 -sc_threshold 0", "mpegts"),
        (f"{X264} -output_ts_offset 95438", "mpegts"),  # its clock wraps
        ("-c:v libx265 -preset ultrafast -x265-params keyint=90:log-level=none", "mpegts"),
        ("-c:v mpeg2video -g 15 -bf 2 -q:v 3", "vob"),
        ("-c:v mpeg4 -g 100 -bf 2 -q:v 3", "avi"),
        (X264, "avi"),
        ("-c:v libvpx -deadline realtime -live 1", "webm"),  # no duration and no index
        (f"{X264} -output_ts_offset 10", "flv"),
        (f"{X264} -g 50 -movflags frag_keyframe+empty_moov", "mp4"),
        (X264, "h264"),
    ],
)
def test_spans_join_frame_for_frame_in_any_container(make, publish, encoding, container):
    source = make(f"{numbered(11)} {encoding}", container)
    stream = publish(source, rungs=(36,))
    stream.forget(2)
    assert stream.finish(source).numbers() == list(range(275))


def test_an_edit_list_hides_what_was_trimmed(make, publish):
    whole = make(f"{numbered(6)} {X264} -sc_threshold 0")
    assert publish(make(f"-ss 1.2 -i {whole} -c copy")).numbers() == list(range(30, 150))


LATE = "select='gte(t,0.6)'"
GAP = "select='not(between(t,1.5,2.6))'"


@pytest.mark.parametrize(
    ("options", "container"),
    [
        ("-c:a aac -ac 2 -b:a 64k", "mp4"),  # both tracks are copied
        ("-c:a aac -ac 2 -b:a 64k -movflags frag_keyframe+delay_moov", "mp4"),
        ("-c:a libmp3lame -ar 22050", "matroska"),
        ("-c:a libopus -output_ts_offset 20", "matroska"),
        (f'-af "a{LATE}" -c:a ac3', "mpegts"),
        (f'-af "a{LATE}" -c:a aac -ac 2', "mp4"),
        (f'-vf "{LATE}" -fps_mode vfr -c:a aac', "mp4"),
        (f'-af "a{GAP}" -c:a aac -ac 2', "mp4"),
        (f'-af "a{GAP}" -vf "{GAP}" -fps_mode vfr -c:a libvorbis', "matroska"),
        ("-af asetrate=47700,aresample=48000,asetpts=PTS*477/480 -c:a pcm_s16le", "matroska"),  # a slow clock
        ("-af asetrate=48600,aresample=48000,asetpts=PTS*486/480 -c:a pcm_s16le", "matroska"),  # a fast one
        ("-af \"asetpts='PTS+0.03*(random(0)-0.5)/TB'\" -c:a libopus", "matroska"),  # a browser's jitter
        ("-c:a aac -output_ts_offset -0.4 -avoid_negative_ts disabled -copyts", "mpegts"),
    ],
)
def test_sound_stays_with_the_picture(make, publish, options, container):
    assert_in_sync(publish(make(f"{flashing(8)} {beeping(8)} {X264} {options}", container)), [1, 3, 5, 7])


@pytest.mark.parametrize(("video", "audio"), [(2, 12), (12, 2)])
def test_the_shorter_track_is_padded(make, publish, video, audio):
    source = make(f"{numbered(video)} {beeping(audio)} {X264}")
    stream = publish(source)
    stream.forget(stream.plan.segment_count - 1)
    assert stream.finish(source).numbers() == [min(frame, 25 * video - 1) for frame in range(300)]
    assert len(stream.samples()) / 8000 == pytest.approx(12, abs=0.03)


@pytest.mark.parametrize("offsets", [(0, 0, 0), (500, 100, 9000)])
def test_jumps_in_a_transport_stream_are_closed_up(make, publish, tmp_path, offsets):
    clip = f"{flashing(6)} {beeping(6)} {X264} -g 25 -c:a aac"
    source = tmp_path / "joined"
    source.write_bytes(
        b"".join(make(f"{clip} -output_ts_offset {at}", "mpegts").read_bytes() for at in offsets)
    )
    stream = publish(source)
    stream.forget(stream.plan.segment_count - 1)
    assert_in_sync(stream.finish(source), list(range(1, 18, 2)))


def test_a_change_of_channels_keeps_the_sync(make, publish, tmp_path):
    clip = f"{flashing(4)} {beeping(4)} {X264} -bf 0 -c:a ac3"
    parts = [
        make(f"{clip} -ac 2 -output_ts_offset 1", "mpegts"),
        make(f"{clip} -ac 6 -output_ts_offset 5", "mpegts"),
    ]
    source = tmp_path / "joined"
    source.write_bytes(b"".join(part.read_bytes() for part in parts))
    assert_in_sync(publish(source), [1, 3, 5, 7])


def test_a_capture_that_starts_between_keyframes_opens_on_its_first_whole_picture(make, publish):
    source = make(f"{numbered(4)} -c:v mpeg4 -g 50 -q:v 3", "mpegts")
    source.write_bytes(source.read_bytes()[188 * 60 :])
    numbers = publish(source).numbers()
    assert set(numbers[:-49]) == {50}
    assert numbers[-49:] == list(range(51, 100))


def test_damage_in_the_middle_freezes_the_picture_and_keeps_the_rest_in_place(make, publish):
    source = make(f"{numbered(12)} {X264} -g 25 -pix_fmt yuv444p")
    data = bytearray(source.read_bytes())
    fifth = data.index(b"moov") // 5
    data[2 * fifth : 3 * fifth] = b"\xff" * fifth
    source.write_bytes(data)
    stream = publish(source)
    stream.forget(2)
    numbers = stream.finish(source).numbers()
    assert (numbers[:50], numbers[250:]) == (list(range(50)), list(range(250, 300)))
