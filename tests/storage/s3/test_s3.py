import math
import os
import signal
import socket
import subprocess
import sys
from contextlib import closing
from io import BytesIO

import httpx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from config import SettingError
from storage.base import Missing, OutOfTime, StorageError, UploadCheckpoint
from storage.s3 import S3Storage
from storage.s3.upload_writer import part_size
from tests.support.servers import stopped
from tests.support.tus import MIB, noise

KEY = "videos/a/original"


@settings(derandomize=True)
@given(st.integers(0, 5 * 2**40))
def test_parts_keep_to_the_limits_of_s3(size):
    assert 5 * MIB <= part_size(size) <= 5 * 2**30
    assert math.ceil(size / part_size(size)) <= 10_000


def test_a_download_goes_on_from_its_deadline_and_is_not_repeated(s3_storage, tmp_path):
    s3_storage.write(KEY, BytesIO(data := noise(MIB)), MIB)
    source = tmp_path / "source"
    for _ in range(3):  # Each gets a quarter, however late it is.
        with pytest.raises(OutOfTime):
            s3_storage.fetch(KEY, source, deadline=0)
        assert not source.exists()
    assert s3_storage.fetch(KEY, source, deadline=0).read_bytes() == data
    s3_storage.delete(KEY)
    assert s3_storage.fetch(KEY, source) == source


def test_the_bucket_is_private_but_for_presigned_links(s3_storage):
    s3_storage.write(KEY, BytesIO(b"frames"), 6)
    link = s3_storage.presign(KEY, 60, content_type="video/mp4")
    with httpx.Client(trust_env=False, verify=False) as http:
        response = http.get(link)
        assert (response.content, response.headers["Content-Type"]) == (b"frames", "video/mp4")
        assert http.get(link.partition("?")[0]).status_code == 403


@pytest.mark.parametrize(
    ("name", "endpoint", "style", "address"),
    [
        ("videos", "", "", "https://videos.s3.eu-north-1.amazonaws.com/"),
        ("my.videos", "", "", "https://s3.eu-north-1.amazonaws.com/my.videos/"),
        ("videos", "", "path", "https://s3.eu-north-1.amazonaws.com/videos/"),
        ("videos", "http://localhost:9000", "", "http://localhost:9000/videos/"),
    ],
)
def test_links_name_the_buckets_own_host_only_on_amazon(
    s3_storage, reconnect, tmp_path, name, endpoint, style, address
):
    """Signing sends no request."""
    (config := tmp_path / "config").write_text(
        f"[default]\ns3 =\n  addressing_style = {style}" if style else ""
    )
    reconnect(AWS_CONFIG_FILE=config, AWS_REGION="eu-north-1", AWS_ENDPOINT_URL=endpoint)
    assert S3Storage(name, tmp_path, str).presign(KEY, 60).startswith(f"{address}{KEY}?")


def test_multipart_uploads_that_no_checkpoint_names_are_aborted(s3, s3_storage):
    with closing(s3_storage.open_upload(KEY, UploadCheckpoint(), 99 * MIB)) as writer:
        writer.write([bytes(8 * MIB)])
        writer.flush()
    assert s3.multiparts(s3_storage.bucket, KEY)
    s3_storage.abandon(KEY)
    assert not s3.multiparts(s3_storage.bucket, KEY)


def test_only_the_newest_tail_is_kept(s3, s3_storage):
    checkpoint = UploadCheckpoint()
    for _ in range(3):
        with closing(s3_storage.open_upload(KEY, checkpoint, 99)) as writer:
            writer.write([b"ab"])
            writer.kept(checkpoint := writer.flush())
    assert [size for _, size in s3_storage.sizes("")] == [6]


def test_a_wrong_bucket_is_not_taken_for_a_missing_file(s3_storage, tmp_path):
    wrong = S3Storage("no-such-bucket", tmp_path, lambda: "test")
    for call in (wrong.size, wrong.read):
        with pytest.raises(StorageError) as caught:
            call(KEY)
        assert not isinstance(caught.value, Missing)


def test_a_wrong_endpoint_is_a_wrong_setting(s3_storage, reconnect, tmp_path):
    reconnect(AWS_ENDPOINT_URL="127.0.0.1 with no scheme")
    with pytest.raises(SettingError, match="Invalid endpoint"):
        S3Storage("any", tmp_path, str)


def test_an_outage_is_a_storage_error_that_loses_nothing(s3, s3_storage, tmp_path):
    s3_storage.write(KEY, BytesIO(data := noise(30 * MIB)), len(data))
    (segment := tmp_path / "segment").write_text("frames")
    reading = s3_storage.read(KEY)
    with stopped(s3):
        with pytest.raises(StorageError, match="Could not read"):
            list(reading)
        with pytest.raises(StorageError, match="Could not write") as caught:
            s3_storage.put({"videos/a/1": segment})
    assert s3.url not in str(caught.value)
    s3_storage.put({"videos/a/1": segment})
    assert s3_storage.size("videos/a/1") == 6


def test_an_interrupted_process_does_not_wait_for_its_transfers(s3_storage, tmp_path):
    (segment := tmp_path / "segment").write_text("frames")
    script = """
import pathlib, storage.s3
storage.s3.bucket.client.__defaults__ = (3600,)
storage.s3.S3Storage._can_read = lambda *_: True  # So that the transfer is the first request.
storage.s3.S3Storage("any", pathlib.Path(), lambda: "test").put({"key": pathlib.Path("segment")})
"""
    with socket.create_server(("127.0.0.1", 0)) as silent:
        env = os.environ | {"AWS_ENDPOINT_URL": f"http://127.0.0.1:{silent.getsockname()[1]}"}
        process = subprocess.Popen(
            [sys.executable, "-c", script], cwd=tmp_path, env=env, stderr=subprocess.PIPE
        )
        with silent.accept()[0]:
            process.send_signal(signal.SIGINT)
            assert b"KeyboardInterrupt" in process.communicate(timeout=60)[1]
    assert segment.exists()
