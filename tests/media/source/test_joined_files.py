"""Files that were joined end to end."""

import io

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.captions.embedded import extract_captions
from media.errors import UnusableMedia
from media.planning import make_plan
from media.source import joined_files, scanning
from tests.support.streams import assert_in_sync, beeping, flashing, numbered, pitch

X264 = "-c:v libx264 -preset veryfast"
VP8 = "-c:v libvpx -deadline realtime -c:a libopus"


@pytest.mark.parametrize(
    ("container", "codecs"),
    [
        ("flv", f"{X264} -c:a aac"),
        ("webm", VP8),
        ("webm", f"{VP8} -live 1"),
        ("mp4", f"{X264} -c:a aac -ac 2"),
        ("ogg", VP8),
        ("avi", "-c:a pcm_s16le"),
        ("asf", ""),
    ],
)
def test_every_part_plays_in_order(join, publish, container, codecs):
    source = join(container, *(f"{flashing(length)} {beeping(length)} {codecs}" for length in (2, 8)))
    stream = publish(source)
    stream.forget(stream.plan.segment_count - 1)
    assert_in_sync(stream.finish(source), [1, 3, 5, 7, 9])
    assert stream.plan.warnings == ()


@pytest.mark.parametrize("container", ["flv", "matroska"])
def test_parts_of_a_large_file_are_found_though_only_its_ends_are_probed(
    join, publish, monkeypatch, container
):
    monkeypatch.setattr(scanning, "SMALL_FILE", 0)
    source = join(container, *(f"{numbered(length)} {X264} -bf 0" for length in (26, 1, 25)))
    assert publish(source).numbers() == [*range(650), *range(25), *range(625)]


def test_tracks_are_matched_by_kind_whatever_their_numbers(join, publish):
    clip = f"{flashing(2)} {beeping(2)} {X264} -c:a aac"
    assert_in_sync(publish(join("matroska", clip, f"{clip} -map 1 -map 0")), [1, 3])
    source = join("mpegts", f"{clip} -mpegts_start_pid 256", f"{clip} -mpegts_start_pid 600")
    assert_in_sync(publish(source), [1, 3])


@pytest.mark.parametrize("container", ["ogg", "wav"])
def test_joined_sound_files_play_in_order(join, publish, container):
    source = join(container, *(f"-f lavfi -i sine={tone}:d=1.5" for tone in (300, 900)))
    samples = publish(source, only="audio").samples()
    assert (len(samples) / 8000, pitch(samples), pitch(samples[14000:])) == (
        pytest.approx(3, abs=0.1),
        300,
        900,
    )


def test_dv_keeps_its_pitch_when_its_sample_rate_changes(join, publish):
    rates = 48000, 32000, 48000
    tape = "-s 720x576 -pix_fmt yuv420p -ac 2"
    stream = publish(join("dv", *(f"{flashing(2)} {beeping(2, sample_rate=rate)} {tape}" for rate in rates)))
    assert_in_sync(stream, [1, 3, 5])
    samples = stream.samples()
    assert [pitch(samples[16000 * n + 4000 :]) for n in range(len(rates))] == [1000] * len(rates)


@pytest.mark.parametrize(
    ("container", "second"),
    [("flv", f"{beeping(5)} -c:v flv -c:a aac"), ("flv", X264), ("matroska", f"{beeping(5)} {VP8}")],
)
def test_of_parts_that_differ_the_first_is_kept_whole(join, publish, container, second):
    stream = publish(
        join(container, f"{numbered(3)} {beeping(3)} {X264} -bf 0 -c:a aac", f"{numbered(5)} {second}")
    )
    assert stream.numbers() == list(range(75))
    assert stream.plan.warnings == (
        "The file joins recordings that cannot play as one. It lasts 8.0 s, and only 3.0 s of it was kept.",
    )


def test_a_part_in_other_colours_ends_what_is_kept(join, publish):
    clip = f"{numbered(1)} {X264}"
    stream = publish(join("mp4", clip, f"{clip} -pix_fmt yuvj420p", clip))
    assert stream.numbers() == list(range(25))
    assert "It lasts 3.0 s, and only 1.0 s" in stream.plan.warnings[0]


def test_sound_that_moves_to_another_track_costs_no_picture(join, publish):
    clips = (f"{numbered(2)} {beeping(2)} {X264} -bf 0 -c:a aac -streamid 1:{pid}" for pid in (300, 400))
    assert publish(join("mpegts", *clips)).numbers()[-50:] == list(range(50))


def test_the_opening_pages_of_an_ogg_with_many_tracks_are_one_part(make, publish):
    stream = publish(make(f"{beeping(2)} {'-map 0 ' * 14} -c:a flac", "ogg"), only="audio")
    assert (len(stream.plan.audio), stream.beeps()) == (14, [pytest.approx(1, abs=0.045)])


@pytest.mark.parametrize("is_live", [True, False])
def test_a_header_between_fragments_is_a_join_only_if_the_clock_starts_over(make, publish, is_live):
    source = make(
        f"{numbered(2)} {X264} -bf 0 -g 25 -movflags frag_keyframe+empty_moov+default_base_moof+skip_trailer"
    )
    data = source.read_bytes()
    first, second = data.index(b"moof") - 4, data.rindex(b"moof") - 4
    source.write_bytes(data[:second] + data[:first] + data[second:] if is_live else data * 2)
    stream = publish(source)
    assert (stream.numbers(), stream.plan.rungs[0].passthrough) == ([*range(50)] * (2 - is_live), is_live)


def test_a_part_that_was_cut_off_hides_neither_its_loss_nor_the_next(make, publish):
    source, other = (make(f"{numbered(8)} {X264} -bf 0", "matroska") for _ in range(2))
    source.write_bytes(source.read_bytes()[: source.stat().st_size * 2 // 3] + other.read_bytes())
    stream = publish(source)
    assert stream.numbers()[-200:] == list(range(200))
    assert "should last 8.0 s" in stream.plan.warnings[0]


def test_a_part_that_cannot_be_opened_is_named(make, publish):
    source = make(f"{numbered(2)} {X264}")
    source.write_bytes(source.read_bytes() + source.read_bytes()[:1000])
    stream = publish(source)
    assert stream.numbers() == list(range(50))
    assert "One of them cannot be read" in stream.plan.warnings[0]


def test_each_parts_subtitles_follow_it(join, tmp_path):
    (tmp_path / "cues.srt").write_text("1\n00:00:00,500 --> 00:00:01,000\nHello\n")
    plain, subtitled = f"{numbered(2)} {X264}", f"{numbered(2)} -i {tmp_path}/cues.srt {X264}"
    source = join("matroska", subtitled, plain, subtitled)
    (caption,), _ = extract_captions(make_plan(source, (144,)), source, tmp_path)
    assert caption.vtt == "WEBVTT\n\n00:00.500 --> 00:01.000\nHello\n\n00:04.500 --> 00:05.000\nHello\n"


def test_too_many_parts_are_refused(make):
    source = make(f"{numbered(0.2)} {X264}", "flv")
    source.write_bytes(source.read_bytes() * 1001)
    with pytest.raises(UnusableMedia, match="more than 1,000 recordings"):
        make_plan(source, (144,))


PIECES = [
    b"RIFF",
    b"AVI ",
    b"ftyp",
    b"moov",
    b"\0\0\0\x08",
    b"\0\0\0\1",
    b"\x18\x53\x80\x67",
    b"\x81",
    bytes(600),
]
PIECES += [
    joined_files.ASF_HEADER,
    joined_files.ASF_FILE_PROPERTIES,
    *(marker for marker, _ in joined_files.SIGNATURES.values()),
]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(
    st.lists(st.sampled_from(PIECES) | st.binary(min_size=1, max_size=9), min_size=1),
    st.sampled_from(["mov", "matroska", "avi", "asf", "flv", "ogg"]),
)
def test_any_bytes_divide_into_parts_that_are_not_empty(pieces, container):
    data = b"".join(pieces)
    starts = list(joined_files.part_starts(io.BytesIO(data), container))
    assert starts == sorted(set(starts))
    assert starts[0] == 0 and starts[-1] < len(data)
