"""Videos in any state, made of rows and stand-in files, for tests of the web app that need no worker."""

import json
import random
from io import BytesIO
from secrets import token_hex
from uuid import uuid4

import msgspec
from PIL import Image

from media.package.playlists import media_playlist
from media.package.segments import Segment
from media.package.variants import measure
from media.plan import AudioRendition, Plan, Rung, SourceVideo
from tests.support.rows import insert
from tests.support.site import PASSWORD
from tests.support.stores import put

PLAN = Plan(
    container="mov",
    video=SourceVideo(0, 320, 180),
    frame_rate=(24, 1),
    boundaries=(0, 48, 96, 144),
    periods=(),
    rungs=(Rung("180p", 320, 180), Rung("144p", 256, 144)),
    audio=(AudioRendition("audio0", 1, "Audio", None, 48000),),
    source_info={"Container": "MP4"},
)
SEGMENT = random.Random(0).randbytes(600_000)  # Several reads long.
Image.new("RGB", (320, 180), "navy").save(_jpeg := BytesIO(), "JPEG")
POSTER = _jpeg.getvalue()
SRT = "1\n00:00:00,500 --> 00:00:01,500\nHello\n"


def client(site, **options):
    return site.client(**options)


def signed_in(site, password=PASSWORD):
    browser = client(site)
    assert browser.post("/login", data={"password": password}).status_code == 303
    return browser


def store(site, video_id, name, data):
    put(site, f"videos/{video_id}/{name}", data)


def segments(rendition, count=PLAN.segment_count):
    return [Segment(rendition, number, 2.0, len(SEGMENT), "avc1.64000c") for number in range(count)]


def add_video(site, original=b"the original", **columns):
    """A queued video, unless the columns say otherwise."""
    video_id = columns.pop("id", str(uuid4()))
    store(site, video_id, "original", original)
    insert(site, "videos", id=video_id, **columns)
    return video_id


def add_stream(site, video_id):
    """A draft whose files are all stored, and none of whose segments is recorded."""
    stream_id = token_hex(8)
    variants = measure(PLAN, [segment for each in PLAN.renditions for segment in segments(each.name)])
    plan, variants = (msgspec.json.encode(value).decode() for value in (PLAN, variants))
    row = {"video_id": video_id, "is_draft": True, "fingerprint": "", "plan": plan, "variants": variants}
    insert(site, "streams", id=stream_id, source_id=video_id, **row)
    files = {
        "poster.jpg": POSTER,
        "storyboard.vtt": b"WEBVTT\n",
        "180p/init.mp4": b"init",
        "180p/0.m4s": SEGMENT,
        "180p/index.m3u8": media_playlist(PLAN, PLAN.rungs[0]).encode(),
    }
    for name, data in files.items():
        store(site, video_id, f"{stream_id}/{name}", data)
    return stream_id


def complete(site, video_id, stream_id):
    site.sql("UPDATE streams SET is_draft = FALSE WHERE id = %s", stream_id)
    site.sql(
        "UPDATE sources SET duration = 6, info = %s WHERE id = %s", json.dumps(PLAN.source_info), video_id
    )
    site.sql("DELETE FROM segments WHERE stream_id = %s", stream_id)
    site.sql(
        "UPDATE videos SET processing_status = 'completed', stream_id = %s, manifest_url = %s, poster = %s, "
        "storyboard = %s, duration = 6 WHERE id = %s",
        stream_id,
        f"/media/{video_id}/master.m3u8",
        f"{stream_id}/poster.jpg",
        f"{stream_id}/storyboard.vtt",
        video_id,
    )


def add_completed(site, **columns):
    """The IDs of a completed video and its stream."""
    video_id = add_video(site, **columns)
    stream_id = add_stream(site, video_id)
    complete(site, video_id, stream_id)
    return video_id, stream_id


def open_attempt(site, video_id, **columns):
    """In place of any other."""
    site.sql("DELETE FROM attempts")
    zeros = dict.fromkeys(("source_size", "retries", "work", "resumed_from", "progress"), 0)
    row = {
        "started_at": "2026-01-01 00:00:00+00:00",
        "stage": "transcoding",
        "timings": "{}",
        "preview": "[]",
    }
    insert(site, "attempts", id=str(uuid4()), video_id=video_id, is_open=True, **zeros | row | columns)


def code(response):
    """The status and the error's code, once its shape is checked."""
    assert set(response.json()["error"]) == {"code", "message"}
    return response.status_code, response.json()["error"]["code"]
