import m3u8
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from media.plan import Picture, Plan, Rung, Sound
from media.playlists import (
    CaptionTrack,
    caption_playlist,
    master_playlist,
    measure,
    media_playlist,
)
from media.segments import Segment

PLAN = Plan(
    container="mov",
    picture=Picture(0, 1920, 1080),
    frame_rate=(50, 1),
    cuts=(0, 50, 350, 650),
    takes=(),
    rungs=(Rung("1080p", 1920, 1080), Rung("480p", 854, 480, step=2), Rung("144p", 256, 144, step=2)),
    sounds=(Sound("audio0", 1, "English", "en", 48000),),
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
    return m3u8.loads(
        master_playlist(measure(PLAN, SEGMENTS), lambda variant: f"{variant.name}.m3u8", captions)
    )


def test_the_master_gives_measured_values_and_opens_on_a_modest_rung():
    playlists = master().playlists
    assert [playlist.uri for playlist in playlists] == ["480p.m3u8", "1080p.m3u8", "144p.m3u8"]
    top = playlists[1].stream_info
    assert top.bandwidth == 8 * 5600_000 / 7 + 128_000  # the short first segment does not count alone
    assert top.average_bandwidth == pytest.approx(8 * 8600_000 / 13 + 128_000, abs=1)
    assert (top.codecs, top.resolution, top.frame_rate) == ("avc1.64001f,mp4a.40.2", (1920, 1080), 50)
    assert playlists[0].stream_info.frame_rate == 25


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_labels_stay_text_and_distinct(label):
    parsed = master([CaptionTrack("en", label, "en.m3u8"), CaptionTrack("de", label, "de.m3u8")])
    assert [media.uri for media in parsed.media] == ["audio0.m3u8", "en.m3u8", "de.m3u8"]
    assert parsed.media[1].name != parsed.media[2].name
    assert len(parsed.playlists) == 3


def test_a_growing_playlist_starts_at_the_beginning_and_keeps_its_target():
    growing = m3u8.loads(media_playlist(PLAN, SEGMENTS[:1], growing=True))
    finished = m3u8.loads(media_playlist(PLAN, SEGMENTS[:3], growing=False))
    assert (growing.playlist_type, growing.is_endlist, growing.start.time_offset) == ("event", False, 0)
    assert (finished.playlist_type, finished.is_endlist) == ("vod", True)
    assert growing.target_duration == finished.target_duration == 6
    assert finished.segments.uri == ["0.m4s", "1.m4s", "2.m4s"]


def test_a_caption_file_is_one_segment():
    playlist = m3u8.loads(caption_playlist(12.5, "en.vtt"))
    assert (playlist.target_duration, playlist.segments.uri) == (13, ["en.vtt"])
