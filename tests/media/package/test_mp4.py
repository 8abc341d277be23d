"""An ordinary MP4 laid out over a stream: its tables and ranges, and what FFmpeg makes of it."""

import random
import re
from fractions import Fraction
from io import BytesIO
from itertools import accumulate, takewhile

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.package import fmp4
from media.package.fmp4 import Sample
from media.package.mp4 import Extent, expected_size
from media.package.sample_index import SAMPLE_INDEX, read_index, write_index
from media.package.segments import INIT
from media.package.variants import measure
from tests.support.clips import ffmpeg
from tests.support.downloads import heads_of, joined, lay_out, made_up, plan_of
from tests.support.mp4 import read_mp4
from tests.support.streams import beeping, beeps_in, flashing

LANGUAGES = {"en": "eng", "pt-BR": "por", None: "und", "zzzz": "und", "x-mine": "und", "123": "und"}


@settings(derandomize=True, deadline=None, max_examples=60)
@given(
    st.builds(
        plan_of,
        st.lists(st.integers(1, 12), min_size=1, max_size=6),
        st.sampled_from([(25, 1), (60, 1), (60000, 1001)]),
        st.sampled_from([1, 2]),
        st.lists(st.sampled_from(list(LANGUAGES)), max_size=3),
    ),
    st.integers(0, 999),
)
def test_the_tables_lead_to_every_sample_and_any_range_is_that_part_of_the_whole(plan, seed):
    files, samples = made_up(plan, seed)
    mp4 = lay_out(plan, files)
    whole = joined(mp4.parts(range(mp4.size)), files)
    assert len(whole) == mp4.size
    movie = read_mp4(whole)
    for number, (track, rendition) in enumerate(zip(movie.tracks, plan.renditions, strict=True), 1):
        assert samples[rendition.name] == [
            Sample(whole[each.offset : each.offset + each.size], each.duration, each.delay, each.keyframe)
            for each in track.samples
        ]
        assert (track.timescale, track.skipped) == fmp4.track_clock(plan, rendition)
        assert (track.number, track.is_enabled, track.group) == (number, number <= 2, number > 1)
        assert track.language == LANGUAGES[getattr(rendition, "language", None)]
        assert track.duration == movie.duration
    assert b"Secret" not in whole

    edges = list(accumulate(map(len, mp4.parts(range(mp4.size))), initial=0))
    chance = random.Random(seed)
    for _ in range(30):
        start, stop = sorted(max(0, chance.choice(edges) + chance.randint(-2, 2)) for _ in range(2))
        assert joined(mp4.parts(range(mp4.size)[start:stop]), files) == whole[start:stop]


class Large:
    """A sample of which only the size is known."""

    def __init__(self, size):
        self.size = size

    def __len__(self):
        return self.size


def head_of_large(last_size, duration=1000):
    """Two frames of 2 GB, and a third."""
    plan = plan_of([1, 1, 1])
    files = {f"36p/{INIT}": fmp4.init_segment(plan, plan.rungs[0], b"")}
    for number, size in enumerate([2**31 - 5000, 2**31 - 5000, last_size]):
        files[f"36p/{number}.m4s"] = b"".join(fmp4.media_segment(0, 0, [Sample(Large(size), duration)])[:2])
    mp4 = lay_out(plan, files)
    head = takewhile(lambda part: "m4s" not in getattr(part, "name", ""), mp4.parts(range(mp4.size)))
    return mp4, read_mp4(joined(head, files), mp4.size)


def test_offsets_and_the_data_box_widen_past_four_gigabytes():
    room = 2**32 - head_of_large(1)[0].size
    for size, table in [(room, "stco"), (room + 1, "co64"), (9991, "co64"), (9992, "co64"), (2**31, "co64")]:
        mp4, movie = head_of_large(size)
        [track] = movie.tracks
        assert table in track.boxes
        last = range(track.samples[-1].offset, mp4.size)
        assert list(mp4.parts(last)) == [Extent("36p/2.m4s", range(112, 112 + size))]


@pytest.mark.parametrize("duration", [2**31 // 3, 2**31 // 3 + 1, 2**31])
def test_times_widen_for_a_long_video(duration):
    _, movie = head_of_large(1, duration)
    assert movie.duration == movie.tracks[0].duration == 3 * duration


def test_damage_is_noticed():
    plan = plan_of([3])
    files, _ = made_up(plan)
    lay_out(plan, files)
    index, init, [head] = (
        files[f"36p/{SAMPLE_INDEX}"],
        files[f"36p/{INIT}"],
        heads_of(plan, *plan.rungs, files),
    )
    for damaged in [*(index[:size] for size in range(len(index))), index + b"\0", bytes(len(index))]:
        assert read_index(BytesIO(damaged).read, len(damaged)) is None
    for damaged in [*(head[:size] for size in range(len(head))), bytes(len(head)), head[:-8] + bytes(8)]:
        with pytest.raises(ValueError, match="segment"):
            write_index(BytesIO(), plan, plan.rungs[0], init, [damaged])
    with pytest.raises(ValueError, match="cut short"):
        write_index(BytesIO(), plan, plan.rungs[0], init[: init.index(b"avcC")], [head])


def download(stream, rung):
    names = (path.relative_to(stream.folder).as_posix() for path in stream.folder.glob("*/*.m[4p]*"))
    files = {name: stream.fetch(name).read_bytes() for name in names}
    mp4 = lay_out(stream.plan, files, [rung, *stream.plan.audio])
    (path := stream.fetch("video.mp4")).write_bytes(joined(mp4.parts(range(mp4.size)), files))
    return path


def packets(path, selection):
    """When each is shown, with its size and checksum."""
    listing = ffmpeg("-copyts -i", path, *f"-map 0:{selection} -c copy -f framecrc -".split()).decode()
    tick = Fraction(re.search(r"#tb 0: (.+)", listing)[1])
    rows = [line.split(",") for line in listing.splitlines() if not line.startswith("#")]
    return [(int(row[2]) * tick, int(row[4]), row[5].strip()) for row in rows]


TAGS = "-metadata location=+48.8577+002.2950/ -metadata title=SECRET -metadata:s handler_name=SECRET"
SEI = "-bsf:v h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+SECRET"
X264 = f"-c:v libx264 -preset veryfast -crf 40 {TAGS} {SEI}"


@pytest.mark.parametrize(
    ("rate", "options", "is_copied"),
    [
        (25, f"{X264} -pix_fmt yuv420p -g 50 -c:a aac -ac 2", True),
        ("60000/1001", f"{X264} -pix_fmt yuv422p -c:a pcm_s16le -ar 44100", False),
    ],
    ids=["copied", "encoded"],
)
def test_it_has_the_streams_packets_in_sync_and_nothing_else(make, publish, rate, options, is_copied):
    source = make(f"{flashing(6, rate)} {beeping(6)} {options}", "mov")
    stream = publish(source)
    plan = stream.plan
    assert [each.passthrough for each in plan.renditions] == [is_copied] * 2
    assert plan.segment_count > 1
    assert plan.rungs[0].reorder
    path = download(stream, rung := plan.rungs[0])

    pictures = packets(path, "v")
    assert pictures == packets(stream.playlist(rung.name), "v")
    assert packets(path, "a") == packets(stream.playlist("audio0"), "a")
    assert (len(pictures), pictures[0][0]) == (plan.first_packet(rung, plan.segment_count), 0)

    grey = ffmpeg(f"-xerror -i {path} -fps_mode passthrough -vf scale=1:1 -pix_fmt gray -f rawvideo -")
    white = np.frombuffer(grey, np.uint8) > 128
    times = np.array(sorted(float(time) for time, *_ in pictures))
    assert times[white & ~np.r_[False, white[:-1]]] == pytest.approx([1, 3, 5], abs=0.034)
    sound = np.frombuffer(ffmpeg(f"-xerror -i {path} -ar 8000 -f f32le -"), np.float32).reshape(-1, 2)
    assert beeps_in(sound) == pytest.approx([1, 3, 5], abs=0.003)

    movie = read_mp4(data := path.read_bytes())
    assert movie.duration / movie.timescale == pytest.approx(plan.duration)
    assert expected_size(measure(plan, stream.segments)) == pytest.approx(len(data), rel=0.03)
    for secret in (b"SECRET", b"48.8577", b"Lavf"):
        assert secret in source.read_bytes()
        assert secret not in data


@pytest.mark.parametrize(
    ("recipe", "languages"),
    [
        (f"{flashing(1)} -c:v libx264", []),
        (f"{beeping(1)} -c:a flac", ["und"]),
        (
            f"{flashing(1)} {beeping(1)} -map 0 -map 1 -map 1 -c:a flac -metadata:s:a:1 language=ger",
            ["und", "deu"],
        ),
    ],
    ids=["silent", "sound alone", "two languages"],
)
def test_it_has_a_picture_and_every_track_of_sound(make, publish, recipe, languages):
    stream = publish(make(recipe, "matroska"))
    path = download(stream, stream.plan.rungs[0])
    assert [track.language for track in read_mp4(path.read_bytes()).tracks] == ["und", *languages]
    ffmpeg(f"-xerror -i {path} -map 0 -f null -")
