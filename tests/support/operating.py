"""For tests of running an install: its commands, and the ways to deploy it."""

import json
from random import Random
from uuid import uuid4

from tests.support import library
from tests.support.clips import ffmpeg
from tests.support.stores import put as store


def stored_files(site):
    root = site.data / "storage"
    return {
        path.relative_to(root).as_posix(): path.read_bytes() for path in root.glob("*/**/*") if path.is_file()
    }


def add_stream(site, video_id, is_draft=False):
    """Rows and files shaped like a stream's, with nothing to play in them. Returns its ID."""
    stream_id = uuid4().hex[:16]
    for name in ("init.mp4", "index.m3u8", "0.m4s", "1.m4s"):
        store(site, f"videos/{video_id}/{stream_id}/144p/{name}", stream_id.encode())
    variant = {"name": "144p", "kind": "video", "label": "144p", "codecs": "", "size": 32}
    site.sql(
        "INSERT INTO streams (id, video_id, is_draft, fingerprint, plan, variants) "
        "VALUES (%s, %s, %s, '', '', %s)",
        *(stream_id, video_id, is_draft, json.dumps([variant | {"bandwidth": 1, "average_bandwidth": 1}])),
    )
    if not is_draft:
        site.sql("UPDATE videos SET stream_id = %s WHERE id = %s", stream_id, video_id)
    return stream_id


def add_video(site, video_id, size=1000, status="completed"):
    """With a stream whose files are all there, which is a draft unless it is completed. Returns its ID."""
    original = Random(video_id).randbytes(size)
    library.add_video(site, original, id=video_id, size=size, processing_status=status)
    return add_stream(site, video_id, is_draft=status != "completed")


def frames_played(url):
    """Decodes a stream's first rung over HTTP, as a player would."""
    lines = ffmpeg("-xerror -i", url, "-map", "0:v:0", "-f", "framecrc", "-").splitlines()
    return sum(not line.startswith(b"#") for line in lines)
