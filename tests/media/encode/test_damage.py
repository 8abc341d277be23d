"""What decodes is published, with a warning, and nothing damaged is copied."""

import pytest
from msgspec.structs import replace

from media.errors import TrackDamaged
from media.planning import make_plan
from tests.support.streams import Stream, beeping, numbered, packets_of

X264 = "-c:v libx264 -preset veryfast -g 25 -sc_threshold 0"
RUNGS = (72, 36)
CORES = 2  # Threads change what a decoder makes of damage, and when it logs it.


def damage(path, stream, start, end, spoil=lambda packet: bytes(len(packet))):
    data = bytearray(path.read_bytes())
    for time, at, size in packets_of(path, stream):
        if start <= time < end:
            data[at : at + size] = spoil(data[at : at + size])
    path.write_bytes(data)
    return path


@pytest.mark.parametrize(("pixels", "start"), [("yuv420p", 9), ("yuv444p", 2)])
def test_a_picture_whose_end_is_damaged_holds_still(make, publish, pixels, start):
    source = damage(make(f"{numbered(12)} {beeping(12)} {X264} -pix_fmt {pixels}"), "v", start, 13)
    stream = publish(source, rungs=RUNGS)
    stream.forget(stream.plan.segment_count - 1)
    stream.finish(source)
    for rung in (0, 1):
        assert stream.numbers(rung) == [min(frame, 25 * start - 1) for frame in range(300)]
    assert len(stream.beeps()) == 6
    assert stream.plan.warnings == (f"The picture is damaged, and holds still from {start}.0 s to 12.0 s.",)


@pytest.mark.parametrize("channels", [1, 2])  # encoded, and copied but for the damage
def test_sound_whose_end_is_damaged_falls_silent(make, publish, channels):
    source = damage(make(f"{numbered(12)} {beeping(12)} {X264} -ac {channels} -b:a 64k"), "a", 8, 13)
    stream = publish(source, rungs=RUNGS)
    assert stream.first_plan.audio[0].passthrough == (channels == 2)
    assert stream.beeps() == pytest.approx([1, 3, 5, 7], abs=0.045)
    assert len(stream.samples()) / 8000 == pytest.approx(12, abs=0.03)
    assert stream.numbers() == list(range(300))
    assert stream.plan.warnings == ("The sound is damaged, and is silent from 8.0 s to 12.0 s.",)


def test_sound_that_is_damaged_in_the_middle_is_not_copied(make, publish):
    stream = publish(damage(make(f"{numbered(8)} {beeping(8)} {X264} -ac 2 -b:a 64k"), "a", 2.5, 3.5))
    assert stream.beeps() == pytest.approx([1, 5, 7], abs=0.045)
    assert stream.plan.warnings == ("Part of the sound is damaged. It is silent or distorted there.",)


@pytest.mark.parametrize(("codec", "container"), [("ac3", "mp4"), ("libopus", "matroska")])
def test_damage_that_no_decoder_is_told_of_gets_a_warning_too(make, publish, codec, container):
    source = make(f"{numbered(8)} {beeping(8)} {X264} -c:a {codec}", container)
    header = 4 if container == "matroska" else 0  # a block's
    data = bytearray(source.read_bytes())
    for time, at, size in packets_of(source, "a"):
        if time > 4:
            data[at + header : at + header + size] = b"\xff" * size
    source.write_bytes(data)
    stream = publish(source, only="audio")
    assert stream.beeps()[:2] == pytest.approx([1, 3], abs=0.045)
    assert "sound is damaged" in stream.plan.warnings[0]


def test_a_picture_whose_start_is_damaged_gets_a_warning(make, publish):
    stream = publish(damage(make(f"{numbered(4)} {X264} -pix_fmt yuv444p"), "v", 0.01, 2))
    assert stream.numbers()[50:] == list(range(50, 100))
    assert "picture is damaged" in stream.plan.warnings[0]


def test_tags_between_joined_songs_are_no_damage(join, publish):
    stream = publish(join("mp3", *[beeping(2)] * 6), only="audio")
    assert (len(stream.beeps()), stream.plan.warnings) == (6, ())


def garble(packet):
    """Its framing survives, so only a decoder can tell."""
    return packet[:12] + b"\xa5" * (len(packet) - 12) if len(packet) > 12 else packet


@pytest.mark.parametrize("rungs", [RUNGS, RUNGS[:1]])
@pytest.mark.parametrize("spoil", [lambda packet: bytes(len(packet)), garble], ids=["zeroed", "garbled"])
def test_a_picture_that_is_damaged_in_the_middle_is_encoded_and_not_copied(make, publish, spoil, rungs):
    source = make(f"{numbered(8)} -vf noise=alls=4:allf=t {X264} -bf 0 -coder 0 -b:v 80k")
    damage(source, "v", 4.2, 4.7, spoil)
    stream = publish(source, rungs=rungs)
    assert stream.first_plan.rungs[0].passthrough
    numbers = stream.numbers()  # which fails on any error in decoding
    assert (stream.plan.height, numbers[:105], numbers[125:]) == (72, [*range(105)], [*range(125, 200)])
    assert stream.plan.warnings == ("Part of the picture is damaged. It holds still or shows errors there.",)


def test_a_broadcast_goes_on_after_a_long_hole(make, publish):
    source = make(f"{numbered(8)} {X264} -muxrate 1M", "mpegts")
    data = source.read_bytes()
    source.write_bytes(data[:400_000] + bytes(150_000) + data[550_000:])
    numbers = publish(source).numbers()
    assert (numbers[:50], numbers[150:]) == (list(range(50)), list(range(150, 200)))


def test_a_file_whose_demuxer_gives_up_half_way_gets_a_warning(make, publish):
    source = make(f"{numbered(40, 10)} -vf noise=alls=20:allf=t -c:v libvpx -deadline realtime", "ivf")
    data, (_, at, _) = source.read_bytes(), packets_of(source, "v")[200]
    source.write_bytes(data[:at] + b"\xff" * 4 + data[at + 4 :])
    stream = publish(source)
    assert stream.numbers() == list(range(200))
    assert "20.0 s" in stream.plan.warnings[0]


def test_a_seek_into_a_broadcast_is_no_damage(make, publish):
    source = make(f"{numbered(16)} -c:v libx264 -preset veryfast -x264-params open-gop=1:keyint=60", "mpegts")
    source.write_bytes(source.read_bytes()[188 * 20 :])
    stream = publish(source)
    stream.forget(2)
    assert stream.finish(source).plan.warnings == ()


def test_a_viewer_who_seeks_past_the_damage_does_not_hide_where_it_began(make, tmp_path):
    source = damage(make(f"{numbered(30)} {X264} -pix_fmt yuv444p"), "v", 5, 31)
    stream = Stream(make_plan(source, (36,)), tmp_path, [], (36,))
    stream.finish(source, wanted=lambda: [("36p", 4)])
    assert stream.plan.warnings == ("The picture is damaged, and holds still from 5.0 s to 30.0 s.",)
    assert stream.numbers() == [min(frame, 124) for frame in range(750)]


def test_damage_just_after_a_join_gets_a_warning(make, tmp_path):
    source = make(f"{numbered(8)} {X264} -bf 0 -pix_fmt yuv444p")
    plan = replace(make_plan(damage(source, "v", 4.25, 6), (36,)), boundaries=(0, 100, 200))
    with pytest.raises(TrackDamaged):
        Stream(plan, tmp_path, []).make(source, ["36p"], 1, 2)
