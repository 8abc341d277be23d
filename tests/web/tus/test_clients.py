"""The clients that most people use."""

import json
import os
import re
import subprocess
from pathlib import Path

import pytest
from tusclient.client import TusClient

from tests.support.node import https_proxy, node
from tests.support.servers import stopped
from tests.support.tus import MIB, Tus, noise, pieces_left

DATA = noise(3 * MIB + 17)


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "clip.mp4").write_bytes(DATA)
    return path


def start_js(tus, file, env=None, script="upload.js", **options):
    authorization = {"Authorization": f"Bearer {tus.site.token}"}
    command = node(script, file, json.dumps({"endpoint": tus.url, "headers": authorization, **options}))
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    return subprocess.Popen(command, text=True, env=os.environ | (env or {}), **pipes)


def outcome(process):
    """The upload's ID, and each request's method and status."""
    output, errors = process.communicate(timeout=90)
    assert process.returncode == 0, errors
    report = json.loads(output)
    return report["url"].rpartition("/")[2], [tuple(request) for request in report["requests"]]


@pytest.mark.parametrize(
    "options",
    [
        {},
        {"uploadDataDuringCreation": True, "chunkSize": MIB},
        {"uploadLengthDeferred": True, "chunkSize": MIB},
        {"overridePatchMethod": True},
    ],
    ids=str,
)
def test_tus_js_client_uploads(tus, file, options):
    upload_id, _ = outcome(start_js(tus, file, metadata={"filename": "Żółć, 夏.mp4"}, **options))
    assert tus.original(upload_id) == DATA
    assert tus.site.sql("SELECT title FROM videos WHERE id = %s", upload_id) == [("Żółć, 夏",)]


def test_tus_js_client_resumes(tus, file):
    upload_id, _ = outcome(start_js(tus, file, chunkSize=MIB, stopAfter=MIB))
    resumed = outcome(start_js(tus, file, uploadUrl=f"{tus.url}/{upload_id}"))
    assert resumed == (upload_id, [("HEAD", 200), ("PATCH", 204)])
    assert tus.original(upload_id) == DATA


def test_tus_js_client_terminates(tus, file):
    upload_id, _ = outcome(start_js(tus, file, chunkSize=MIB, stopAfter=MIB, terminate=True))
    assert (tus.head(upload_id).status_code, pieces_left(tus.site, upload_id)) == (404, [])


def test_tus_js_client_is_told_that_parallel_uploads_are_refused(tus, file):
    before = tus.site.sql("SELECT id FROM uploads")
    client = start_js(tus, file, parallelUploads=3, metadata={"visibility": "private"})
    _, errors = client.communicate(timeout=90)
    assert client.returncode and "POST 400" in errors and "without `parallelUploads`" in errors
    assert tus.site.sql("SELECT id FROM uploads") == before


def test_uppy_waits_for_a_slot_with_the_documented_setting(tus, file):
    manual = (Path(__file__).parents[3] / "docs/uploads.md").read_text().partition("### Uppy")[2]
    tries = int(re.search(r"retryDelays: Array\((\d+)\)", manual)[1])
    redis = tus.site.redis.client
    redis.zadd("uploads:slots", occupants := {f"busy {n}": 2**50 for n in range(999)})
    try:
        client = start_js(tus, file, script="uppy.js", chunkSize=MIB, retryDelays=[100] * tries)
        # Left to its defaults, it gives up at the fifth.
        assert [client.stderr.readline() for _ in range(6)] == ["POST 503\n"] * 6
    finally:
        redis.zrem("uploads:slots", *occupants)
    upload_id, _ = outcome(client)
    assert tus.original(upload_id) == DATA
    assert tus.site.sql("SELECT title, visibility FROM videos WHERE id = %s", upload_id) == [
        ("clip", "private")
    ]


def test_tus_js_client_rides_out_a_killed_server_and_an_absent_database(make_site, postgres):
    def feed_until(letter, answer):
        client.stdin.write(letter * 4)
        client.stdin.flush()
        assert f"{answer}\n" in iter(client.stderr.readline, "")

    site = make_site()
    web, tus = site.start("web"), Tus(site)
    client = start_js(tus, "/dev/stdin", uploadLengthDeferred=True, chunkSize=4, retryDelays=[200] * 400)
    feed_until("a", "PATCH 204")
    web.kill()
    web.wait()
    site.start("web")
    feed_until("b", "PATCH 204")
    with stopped(postgres):
        feed_until("c", "HEAD 423")
    client.stdin.write("d")  # tus-js-client never notices a stream that ends exactly on a chunk.
    upload_id, requests = outcome(client)
    assert requests.count(("POST", 201)) == 1
    assert tus.original(upload_id) == b"aaaabbbbccccd"


def test_tus_js_client_works_behind_an_https_proxy_that_caps_requests(tus, file):
    with https_proxy(tus.site, cap=MIB) as (url, pem):
        trust = {"NODE_EXTRA_CA_CERTS": str(pem)}
        upload_id, requests = outcome(start_js(tus, file, trust, endpoint=f"{url}/uploads", chunkSize=MIB))
    assert requests == [("POST", 201), *[("PATCH", 204)] * 4]
    assert tus.original(upload_id) == DATA


@pytest.mark.parametrize("options", [{}, {"upload_checksum": True, "metadata": {"title": "Żółć"}}], ids=str)
def test_tuspy_uploads_and_resumes(tus, file, options):
    client = TusClient(tus.url, headers={"Authorization": f"Bearer {tus.site.token}"})
    with file.open("rb") as stream:
        first = client.uploader(file_stream=stream, chunk_size=MIB, **options)
        first.upload(stop_at=MIB)
        second = client.uploader(file_stream=stream, url=first.url, chunk_size=MIB, **options)
        assert second.offset == MIB
        second.upload()
    assert tus.original(first.url.rpartition("/")[2]) == DATA
