import m3u8
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from msgspec.structs import replace

from media.package.fmp4 import is_as_planned
from media.package.playlists import (
    CaptionLink,
    caption_playlist,
    finished_playlists,
    master_playlist,
    media_playlist,
)
from media.package.segments import Segment
from media.package.variants import expected, measure
from media.plan import AudioRendition, Plan, Rung, SourceVideo
from tests.support.clips import ffmpeg
from tests.support.streams import packets_of, publish

PLAN = Plan(
    container="mov",
    video=SourceVideo(0, 1920, 1080),
    frame_rate=(50, 1),
    boundaries=(0, 50, 350, 650),
    periods=(),
    rungs=(Rung("1080p", 1920, 1080), Rung("480p", 854, 480, step=2), Rung("144p", 256, 144, step=2)),
    audio=(AudioRendition("audio0", 1, "English", "en", 48000),),
)
KILOBYTES = {
    "1080p": (2000, 3600, 3000),
    "480p": (250, 450, 900),
    "144p": (20, 60, 50),
    "audio0": (16, 96, 96),
}
SEGMENTS = [
    Segment(name, number, (1, 6, 6)[number], 1000 * size, "mp4a.40.2" if name == "audio0" else "avc1.64001f")
    for name, sizes in KILOBYTES.items()
    for number, size in enumerate(sizes)
]


def master(captions=()):
    return m3u8.loads(master_playlist(measure(PLAN, SEGMENTS), captions=captions))


def test_the_master_gives_measured_values_and_opens_on_a_modest_rung():
    playlists = master().playlists
    assert [playlist.uri for playlist in playlists] == [f"{n}p/index.m3u8" for n in (480, 1080, 144)]
    top = playlists[1].stream_info
    assert top.bandwidth == 8 * 5600_000 / 7 + 128_000  # the short first segment does not count alone
    assert top.average_bandwidth == pytest.approx(8 * 8600_000 / 13 + 128_000, abs=1)
    assert (top.codecs, top.resolution, top.frame_rate) == ("avc1.64001f,mp4a.40.2", (1920, 1080), 50)
    assert playlists[0].stream_info.frame_rate == 25


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_labels_stay_text_and_distinct(label):
    parsed = master([CaptionLink("en", label, "en.m3u8"), CaptionLink("de", label, "de.m3u8")])
    assert [media.uri for media in parsed.media] == ["audio0/index.m3u8", "en.m3u8", "de.m3u8"]
    assert parsed.media[1].name != parsed.media[2].name
    assert len(parsed.playlists) == 3


def test_a_playlist_is_whole_before_any_segment_is_made():
    for rendition in PLAN.renditions:
        playlist = m3u8.loads(media_playlist(PLAN, rendition))
        assert (playlist.playlist_type, playlist.is_endlist, playlist.target_duration) == ("vod", True, 6)
        assert playlist.segments.uri == ["0.m4s", "1.m4s", "2.m4s"]
        assert sum(each.duration for each in playlist.segments) == pytest.approx(PLAN.duration, abs=0.022)


def test_a_caption_file_is_one_segment():
    playlist = m3u8.loads(caption_playlist(12.5, "en.vtt"))
    assert (playlist.target_duration, playlist.segments.uri) == (13, ["en.vtt"])


def test_sound_of_no_known_language_says_so():
    plan = replace(PLAN, audio=(AudioRendition("audio0", 1, "Audio", None, 48000),))
    assert m3u8.loads(master_playlist(measure(plan, SEGMENTS))).media[0].language == "und"


def test_a_stream_that_was_stored_without_i_frames_offers_none():
    assert not master().iframe_playlists and list(finished_playlists(PLAN, PLAN.rungs[0], SEGMENTS[:3])) == [
        "index.m3u8"
    ]


@pytest.fixture(scope="module")
def black_then_noise(tmp_path_factory, shared_clip):
    picture = "color=s=256x144:r=25:d=20,noise=alls=100:allf=t:enable='gt(t,4)'"
    inputs = f'-f lavfi -i "{picture}" -f lavfi -i anoisesrc=d=20'
    source = shared_clip(f"{inputs} -c:v rawvideo -c:a pcm_s16le", "nut")
    return publish(source, tmp_path_factory.mktemp("stream"))


def test_a_preview_claims_no_less_bandwidth_than_the_video_turns_out_to_need(black_then_noise):
    def claim(variants):
        return m3u8.loads(master_playlist(variants)).playlists[0].stream_info.bandwidth

    plan = black_then_noise.plan
    needed = claim(measure(plan, black_then_noise.segments))
    assert needed <= claim([expected(plan, each, "") for each in plan.renditions]) < 2 * needed


def test_each_range_of_an_i_frame_playlist_is_one_keyframe(black_then_noise, tmp_path):
    stream = black_then_noise
    (listed,) = m3u8.loads(stream.fetch("master.m3u8").read_text()).iframe_playlists
    playlist = m3u8.loads(stream.fetch(listed.uri).read_text())
    assert (listed.uri, playlist.is_i_frames_only, playlist.is_endlist) == ("144p/iframes.m3u8", True, True)
    assert sum(entry.duration for entry in playlist.segments) == pytest.approx(20)

    sizes = [int(entry.byterange.removesuffix("@0")) for entry in playlist.segments]
    assert listed.iframe_stream_info.average_bandwidth == pytest.approx(8 * sum(sizes) / 20, abs=1)
    part = stream.fetch(f"144p/{playlist.segments[-1].uri}").read_bytes()
    (tmp_path / "whole.mp4").write_bytes((init := stream.fetch("144p/init.mp4").read_bytes()) + part)
    _, position, size = packets_of(tmp_path / "whole.mp4", "v")[0]
    assert position + size == len(init) + sizes[-1]
    (tmp_path / "range.mp4").write_bytes(init + part[: sizes[-1]])
    frame = ffmpeg(f"-i {tmp_path}/range.mp4 -fps_mode passthrough -pix_fmt gray -f rawvideo -")
    assert len(frame) == 256 * 144


def test_only_whole_segments_in_their_own_place_are_as_planned(black_then_noise):
    plan = black_then_noise.plan
    for rendition in plan.renditions:
        data = black_then_noise.fetch(f"{rendition.name}/1.m4s").read_bytes()
        assert is_as_planned(plan, rendition, 1, data) and not is_as_planned(plan, rendition, 2, data)
        assert not any(is_as_planned(plan, rendition, 1, data[:size]) for size in (0, 70, 200, len(data) - 1))
