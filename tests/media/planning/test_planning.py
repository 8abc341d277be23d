"""Refusals, fingerprints and estimates."""

import functools
import threading
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer

import msgspec
import pytest

from media.errors import UnusableMedia
from media.plan import Plan
from media.planning import estimate_work, fingerprint, make_plan
from tests.support.clips import make_clip
from tests.support.streams import numbered

RUNGS = (144, 72)
X264 = "-c:v libx264 -preset ultrafast"
KEY = "0123456789abcdef" * 2
ENCRYPTION = f"-encryption_scheme cenc-aes-ctr -encryption_key {KEY} -encryption_kid {KEY}"


@pytest.fixture(scope="module")
def clip(tmp_path_factory):
    return make_clip(tmp_path_factory.mktemp("clip") / "clip.mp4")


def assert_refused(source, cause):
    with pytest.raises(UnusableMedia, match=cause) as refusal:
        make_plan(source, RUNGS)
    assert str(source.parent) not in str(refusal.value)


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "empty"),
        (b"Dear diary,\n" * 500, "not a video"),
        (bytes(5000), "not a video"),
        (b"1\n00:00:00,000 --> 00:00:01,000\nHello\n", "not a video"),
        (b"#EXTM3U\n#EXT-X-TARGETDURATION:2\n#EXTINF:2,\nclip.mp4\n#EXT-X-ENDLIST\n", "playlist"),
        (b"ffconcat version 1.0\nfile clip.mp4\n", "playlist"),
    ],
    ids=["empty", "text", "zeros", "subtitles", "playlist", "script"],
)
def test_what_is_no_video_is_refused(clip, content, cause):
    source = clip.with_name("upload")
    source.write_bytes(content)
    assert_refused(source, cause)


@pytest.mark.parametrize(
    ("arguments", "container", "cause"),
    [
        (f"{numbered(1)} -frames:v 1 -c:v png", "image2", "still picture"),
        (f"{numbered(1)} -frames:v 1 -c:v mjpeg", "image2", "still picture"),
        (f"{numbered(1)} {X264} {ENCRYPTION}", "mp4", "encrypted"),
        (f"{numbered(0.08, size='16400x16')} -c:v ffv1", "matroska", "16400×16.*limit"),
        (f"{numbered(90500, '1/500')} -c:v ffv1", "matroska", "25:08:20.*24 hours"),
    ],
    ids=["png", "jpeg", "encrypted", "wide", "long"],
)
def test_refusals_name_the_cause(make, arguments, container, cause):
    assert_refused(make(arguments, container), cause)


def test_an_unfinished_recording_is_refused(clip, tmp_path):
    source = tmp_path / "upload"
    source.write_bytes(clip.read_bytes()[: clip.stat().st_size // 2])
    assert_refused(source, "unfinished")


def test_an_unknown_codec_is_named_and_its_sound_not_published_alone(clip, tmp_path):
    source = tmp_path / "upload"
    source.write_bytes(clip.read_bytes().replace(b"avc1", b"zzzz").replace(b"avcC", b"free"))
    assert_refused(source, "codec.*zzzz")


def test_a_header_that_claims_forty_hours_is_ignored(make):
    source = make(f"{numbered(1)} {X264}")
    data = bytearray(source.read_bytes())
    for box, timescale in ((b"mvhd", 1000), (b"mdhd", 12800)):
        at = data.index(box) + 20
        data[at : at + 4] = (40 * 3600 * timescale).to_bytes(4)
    source.write_bytes(data)
    plan = make_plan(source, RUNGS)
    assert (plan.duration, plan.warnings) == (1, ())


def test_a_fingerprint_survives_storage_and_changes_with_the_plan_or_ffmpeg(clip, wrap_ffmpeg):
    plan = make_plan(clip, RUNGS)
    stored = msgspec.json.decode(msgspec.json.encode(plan), type=Plan)
    assert stored == plan
    before = fingerprint(plan)
    assert fingerprint(stored) == before != fingerprint(plan.without(["72p"]))
    wrap_ffmpeg("echo ffmpeg version 99.0; exit")
    assert fingerprint(plan) != before


def test_work_is_estimated_from_a_path_or_a_url(make):
    clip = make(f"{numbered(2)} {X264} -movflags faststart")  # this server takes no ranges
    work = make_plan(clip, RUNGS).work
    assert estimate_work(str(clip), RUNGS) == pytest.approx(work, rel=0.05)
    handler = functools.partial(SimpleHTTPRequestHandler, directory=clip.parent)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.01,), daemon=True).start()
        address = f"http://127.0.0.1:{server.server_port}"
        estimates = [estimate_work(f"{address}/{name}?signature=x", RUNGS) for name in (clip.name, "gone")]
        server.shutdown()
    assert estimates == [pytest.approx(work, rel=0.05), None]
