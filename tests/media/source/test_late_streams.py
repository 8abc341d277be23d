"""Sound or picture that starts after FFmpeg has stopped analysing the file."""

import pytest

from media.source import scanning
from tests.support.streams import SYNC, beeping, flashing

X264 = "-c:v libx264 -preset veryfast"
MPEG2 = "-c:v mpeg2video -q:v 3 -c:a mp2"
AS_IT_IS = "-fps_mode passthrough -max_interleave_delta 0"
# Only the header of the first FLV tells of both tracks. In the second, a track is unknown until it starts.
KINDS = [
    ("mpegts", f"{X264} -c:a aac"),
    ("vob", MPEG2),
    ("flv", f"{X264} -c:a aac"),
    ("flv", "-c:v flv -c:a libmp3lame"),
    ("matroska", f"{X264} -c:a aac"),
]


@pytest.mark.parametrize(("container", "codecs"), KINDS)
def test_late_sound_is_heard_in_sync(make, publish, monkeypatch, container, codecs):
    monkeypatch.setattr(scanning, "SMALL_FILE", 0)  # as for a large file, whose ends have no sound
    inputs = f"{flashing(40)} -itsoffset 26 {beeping(4, sample_rate=44100)}"
    stream = publish(make(f"{inputs} {codecs} {AS_IT_IS}", container))
    assert stream.flashes() == pytest.approx(range(1, 40, 2), abs=SYNC)
    assert stream.beeps() == pytest.approx([27, 29], abs=SYNC)
    assert stream.plan.warnings == ()


@pytest.mark.parametrize(("container", "codecs"), KINDS)
def test_a_late_picture_is_seen_in_sync(make, publish, tmp_path, container, codecs):
    inputs = f"-itsoffset 26 {flashing(14)} {beeping(40, every=2, sample_rate=22050)}"
    source = make(f"{inputs} {codecs} -g 25 {AS_IT_IS}", container).rename(tmp_path / "a|b 'c'")
    stream = publish(source)
    beeps = stream.beeps()
    for kept in (2, stream.plan.segment_count - 1):  # resumed before the picture starts, and within it
        stream.forget({"36p": kept, "audio0": stream.plan.segment_count})
        assert stream.finish(source).flashes() == pytest.approx(beeps[13:], abs=SYNC)
    assert (len(beeps), stream.plan.warnings) == (20, ())


def test_sound_that_only_the_middle_of_a_disc_has_follows_its_jumps(join, publish):
    silent = (
        f"{flashing(24)} -vf noise=alls=40:allf=t,scale=320:180 {MPEG2}"  # too large to be seen from the end
    )
    source = join(
        "vob", f"{flashing(24)} -s 320x180 {MPEG2}", f"{flashing(4)} {beeping(4)} -s 320x180 {MPEG2}", silent
    )
    stream = publish(source)
    assert stream.beeps() == pytest.approx(stream.flashes()[12:14], abs=SYNC)
    assert stream.plan.duration == pytest.approx(52, abs=0.1)
