"""Choosing streams, and what comes with them: languages, captions, chapters, and no metadata."""

import numpy as np
import pytest

from media.captions.embedded import extract_captions
from media.planning import make_plan
from tests.support.streams import beeping, numbered, pitch

X264 = "-c:v libx264 -preset ultrafast"
RED = "-f lavfi -i color=red:s=200x200:d=0.04"


@pytest.mark.parametrize("still", ["-c:v:0 mjpeg -disposition:v:0 attached_pic", "-disposition:v:0 default"])
def test_the_moving_picture_is_chosen_over_a_larger_still(make, publish, still):
    assert publish(make(f"{RED} {numbered(1)} -map 0 -map 1 {X264} {still}")).numbers() == list(range(25))


def test_empty_and_undecodable_tracks_are_passed_over(make, publish):
    inputs = f"{RED} {numbered(1)} -f lavfi -i sine=300:d=1 -f lavfi -i sine=900:d=1"
    source = make(
        f"{inputs} -map 0 -map 1 -map 2 -map 3 {X264} -bsf:v:0 noise=drop=1 -c:a:0 ac3 -c:a:1 aac", "matroska"
    )
    source.write_bytes(source.read_bytes().replace(b"A_AC3", b"A_XYZ"))
    stream = publish(source)
    assert stream.numbers() == list(range(25))
    assert pitch(stream.samples()) == 900
    assert "left out" in stream.plan.warnings[0]


@pytest.mark.parametrize(
    ("cover", "colour"), [(f"{RED} -map 0 -map 1 -c:v png", (255, 0, 0)), ("", (0x1C, 0x1F, 0x26))]
)
def test_an_audio_file_plays_with_its_cover_or_a_plain_picture(make, publish, cover, colour):
    source = make(f"{beeping(8)} {cover}", "mp3")
    stream = publish(source)
    stream.forget(1)
    frames = stream.finish(source).pixels()
    assert len(frames) == pytest.approx(80, abs=1)
    np.testing.assert_allclose(frames[[0, -1], 20, 20], [colour] * 2, atol=6)
    assert stream.beeps() == pytest.approx([1, 3, 5, 7], abs=0.045)


def test_any_layout_becomes_stereo(make, publish):
    layouts = ["mono|c0=c0", "5.1|FC=c0", "7.1|SL=c0|SR=c0", "3c|c0=c0|c1=c0", "hexadecagonal|c0=c0|c1=c0"]
    tracks = " ".join(f"-map 0 -filter:a:{n} 'pan={layout}'" for n, layout in enumerate(layouts))
    stream = publish(make(f"-f lavfi -i sine=500:d=1 {tracks} -c:a pcm_s16le", "matroska"), only="audio")
    for layout, track in zip(layouts, stream.plan.audio, strict=True):
        samples = stream.samples(track.name)
        assert " Hz, stereo," in stream.probe(track.name)[0], layout
        assert pitch(samples) == pitch(samples[:, ::-1]) == 500, layout
        assert samples.std(axis=0).min() > 0.01, layout


def test_each_audio_track_is_a_rendition_with_its_language(make, publish):
    audio = "-f lavfi -i sine=300:d=1 -f lavfi -i sine=900:d=1 -map 0 -map 1 -map 2 -c:a aac"
    tags = "-metadata:s:a:0 language=ger -metadata:s:a:1 language=eng"
    tags += " -disposition:a:0 0 -disposition:a:1 default"
    stream = publish(make(f"{numbered(1)} {audio} {X264} {tags}", "matroska"), only="audio")
    heard = [(track.language, track.label, pitch(stream.samples(track.name))) for track in stream.plan.audio]
    assert heard == [("en", "English", 900), ("de", "German", 300)]


def mono_tracks(make, container, channels, options=""):
    """A track for each channel's label, with tones of 300 Hz, 400 Hz and so on."""
    tones = "".join(
        f"sine={300 + 100 * n}:r=48000:d=1,channelmap=0:{label}[a{n}];" for n, label in enumerate(channels)
    )
    maps = " ".join(f"-map [a{n}]" for n in range(len(channels)))
    track = f"-filter_complex {tones[:-1]} -map 0 {maps} -c:a pcm_s24le {options}"
    return make(f"{numbered(1)} {track} -c:v mpeg2video", container)


def tones(samples):
    """Those that can be heard on the left, and on the right."""
    spectrum = np.abs(np.fft.rfft(samples[:8000], 8000, axis=0))
    return [[hertz for hertz in range(300, 1000, 100) if side[hertz] > 20] for side in spectrum.T]


@pytest.mark.parametrize(
    ("container", "channels", "options", "heard"),
    [
        ("mov", ["FL", "FR"], "", [[[300], [400]]]),
        ("mov", ["FR", "FL", "FC"], "", [[[400], [300]], [[500], [500]]]),
        ("mov", ["FC", "FC"], "", [[[300], [400]]]),
        ("mxf", ["FC"] * 4, "", [[[300], [400]], [[500], [600]]]),
        ("mov", ["FL", "FR", "FC", "LFE", "BL", "BR"], "", [[[300, 500, 700], [400, 500, 800]]]),
        ("mov", ["FC", "FC"], "-metadata:s:a:1 language=ger", [[[300], [300]], [[400], [400]]]),
        ("mov", ["FC", "FC"], "-c:a aac", [[[300], [300]], [[400], [400]]]),
    ],
    ids=["labelled", "and a commentary", "unlabelled", "two pairs", "5.1", "two languages", "compressed"],
)
def test_mono_tracks_that_are_channels_become_one_track(make, publish, container, channels, options, heard):
    stream = publish(mono_tracks(make, container, channels, options), only="audio")
    assert [tones(stream.samples(track.name)) for track in stream.plan.audio] == heard


def test_subtitles_and_chapters_follow_the_timeline(make, tmp_path):
    (tmp_path / "cues.srt").write_text(
        "1\n00:00:00,000 --> 00:00:01,000\nÇa va ?\n\n2\n00:00:01,500 --> 00:00:02,000\n<i>1 < 2</i> & so\n"
    )
    marks = [f"[CHAPTER]\nTIMEBASE=1/1000\nSTART={at}\nEND={at + 1500}\ntitle=At {at}\n" for at in (0, 1500)]
    (tmp_path / "marks").write_text(";FFMETADATA1\n" + "".join(marks))
    inputs = f"-itsoffset 0.4 {numbered(2)} -i {tmp_path}/cues.srt -i {tmp_path}/marks -map 0 -map 1 -map 1"
    options = "-fps_mode passthrough -c:s:0 copy -c:s:1 ass -metadata:s:s language=fre"
    source = make(f"{inputs} {X264} {options}", "matroska")
    plan = make_plan(source, (144,))
    captions = extract_captions(plan, source, tmp_path)[0]
    assert [(each.language, each.label) for each in captions] == [("fr", "French"), ("fr-x-2", "French 2")]
    for caption in captions:
        assert "00:00.000 --> 00:00.600\nÇa va ?" in caption.vtt
        assert "00:01.100 --> 00:01.600\n<i>1 &lt; 2</i> &amp; so" in caption.vtt
    assert [(round(each.start, 2), round(each.end, 2), each.title) for each in plan.chapters] == [
        (0, 1.1, "At 0"),
        (1.1, 2, "At 1500"),
    ]


def test_bitmap_subtitles_give_a_warning(make, tmp_path):
    (tmp_path / "cues.vtt").write_text("WEBVTT\n\n00:00.000 --> 00:01.000\nHello\n")
    source = make(f"{numbered(1)} -i {tmp_path}/cues.vtt {X264} -c:s ass", "matroska")
    source.write_bytes(source.read_bytes().replace(b"S_TEXT/ASS", b"S_HDMV/PGS"))
    plan = make_plan(source, (144,))
    assert "bitmaps" in plan.warnings[0]
    assert extract_captions(plan, source, tmp_path)[0] == []


def test_odd_names_and_tags_are_harmless(make, publish, tmp_path):
    made = make(
        f"{numbered(1)} {beeping(1)} {X264} -metadata:s:a title=0123456789 -metadata:s:a language=zzzz",
        "matroska",
    )
    source = tmp_path / "-i a,b:'%d\n\udcff.m3u8"
    source.write_bytes(made.read_bytes().replace(b"0123456789", b'\xff"\n#EXT\r\xed\xa0'))
    master = publish(source).fetch("master.m3u8").read_text()
    starts = [line[:12] for line in master.splitlines()[3:]]
    assert starts == ["#EXT-X-MEDIA", "#EXT-X-STREA", "72p/index.m3", "#EXT-X-I-FRA"]
    assert master.count('"') % 2 == 0


@pytest.mark.parametrize("pixels", ["yuv420p", "yuv444p"])  # copied, and encoded
def test_no_location_or_device_reaches_a_viewer(make, publish, pixels):
    tags = "-metadata location=+48.8577+002.2950/ -metadata model=SECRET -metadata:s handler_name=SECRET"
    in_stream = "-bsf:v h264_metadata=sei_user_data=086f3693-b7b3-4f2c-9653-21492feee5b8+SECRET"
    source = make(f"{numbered(1)} {beeping(1)} {X264} -pix_fmt {pixels} {tags} {in_stream}", "mov")
    stream = publish(source)
    assert stream.plan.rungs[0].passthrough == (pixels == "yuv420p")
    served = b"".join(path.read_bytes() for path in stream.folder.rglob("*") if path.is_file())
    for secret in (b"SECRET", b"48.8577"):
        assert secret in source.read_bytes()
        assert secret not in served
