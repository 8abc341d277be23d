"""The protocol, request by request."""

import hashlib
from base64 import b64encode
from datetime import timedelta
from email.utils import parsedate_to_datetime
from uuid import uuid4

import pytest

from models.fields import now
from tests.support.library import client
from tests.support.tus import BYTES, VERSION, metadata, pieces_left


def checksum(algorithm, data):
    return {"Upload-Checksum": f"{algorithm} {b64encode(hashlib.new(algorithm, data).digest()).decode()}"}


def test_options_lists_the_extensions_and_limits_to_anyone(tus):
    headers = client(tus.site).options("/uploads").raise_for_status().headers
    extensions = {
        "creation",
        "creation-with-upload",
        "creation-defer-length",
        "expiration",
        "checksum",
        "termination",
    }
    assert set(headers["Tus-Extension"].split(",")) == extensions
    assert (headers["Tus-Version"], headers["Tus-Max-Size"]) == ("1.0.0", "50000000")


def test_an_upload_becomes_a_queued_video_only_with_its_last_byte(tus):
    values = {"filename": "Talk.mp4", "description": "One\ntwo", "visibility": "private", "import_key": "k"}
    upload_id = tus.create(6, **values)
    tus.send(upload_id, 0, b"abc")
    head = tus.head(upload_id).headers
    assert (head["Upload-Offset"], head["Upload-Length"], head["Cache-Control"]) == ("3", "6", "no-store")
    assert head["Upload-Metadata"] == metadata(**values)
    assert timedelta(days=6) < parsedate_to_datetime(head["Upload-Expires"]) - now() <= timedelta(days=7)
    assert not tus.videos(upload_id)

    tus.send(upload_id, 3, b"def")
    columns = "processing_status, size, title, filename, description, visibility, import_key"
    rows = tus.site.sql(f"SELECT {columns} FROM videos WHERE id = %s", upload_id)
    assert rows == [("queued", 6, "Talk", *values.values())]
    assert tus.original(upload_id) == b"abcdef"
    assert not pieces_left(tus.site, upload_id)


def test_a_responses_head_fits_nginxs_buffer_however_long_the_metadata(tus):
    upload_id = tus.create(3, description="é" * 10_000, filler="a" * 2200, visibility="private")
    head = tus.head(upload_id).headers
    assert head["Upload-Metadata"] == metadata(filler="a" * 2200, visibility="private")
    assert sum(len(name + b": " + value + b"\r\n") for name, value in head.raw) < 4000
    tus.send(upload_id, 0, b"abc")
    assert tus.site.sql("SELECT description FROM videos WHERE id = %s", upload_id) == [("é" * 10_000,)]


def test_a_finished_upload_stays_complete_and_cannot_change(tus):
    tus.send(upload_id := tus.create(3), 0, b"abc")
    assert tus.offset(upload_id) == 3
    assert tus.patch(upload_id, 0, b"xyz").status_code == 409
    assert tus.patch(upload_id, 3, b"d").status_code == 413
    tus.send(upload_id, 3, b"")
    assert tus.original(upload_id) == b"abc"


def test_no_request_brings_back_a_deleted_video(tus):
    tus.send(upload_id := tus.create(3), 0, b"abc")
    tus.api.delete(f"/api/videos/{upload_id}").raise_for_status()
    assert tus.head(upload_id).status_code == tus.patch(upload_id, 3, b"").status_code == 404
    assert not tus.videos(upload_id)


def test_an_empty_file_is_finished_by_its_creation(tus):
    assert tus.videos(upload_id := tus.create(0)) == [("queued", 0)]
    assert (tus.site.stored(upload_id) / "original").read_bytes() == b""


@pytest.mark.parametrize("path", ["/uploads", "/uploads/"])
def test_creation_may_carry_the_first_bytes(tus, path):
    response = tus.api.post(path, headers={**BYTES, "Upload-Length": "5"}, content=b"abc")
    assert (response.status_code, response.headers["Upload-Offset"]) == (201, "3")
    assert parsedate_to_datetime(response.headers["Upload-Expires"]) - now() > timedelta(days=6)
    tus.send(upload_id := response.headers["Location"].removeprefix("/uploads/"), 3, b"de")
    assert tus.original(upload_id) == b"abcde"


@pytest.mark.parametrize("last", [b"", b"de"])
def test_the_length_may_come_with_the_last_request(tus, last):
    tus.send(upload_id := tus.create(None), 0, b"abc")
    head = tus.head(upload_id).headers
    assert (head["Upload-Defer-Length"], head.get("Upload-Length")) == ("1", None)
    assert tus.patch(upload_id, 3, b"", {"Upload-Length": "2"}).status_code == 400
    assert tus.patch(upload_id, 3, b"", {"Upload-Length": "50000001"}).status_code == 413
    tus.send(upload_id, 3, last, {"Upload-Length": str(3 + len(last))})
    assert tus.original(upload_id) == b"abc" + last


@pytest.mark.parametrize("algorithm", ["sha1", "sha256", "md5"])
def test_bytes_that_fail_their_checksum_are_not_kept(tus, algorithm):
    tus.send(upload_id := tus.create(6), 0, b"abc", checksum(algorithm, b"abc"))
    assert tus.patch(upload_id, 3, b"dXf", checksum(algorithm, b"def")).status_code == 460
    assert (tus.offset(upload_id), tus.videos(upload_id)) == (3, [])
    tus.send(upload_id, 3, b"def", checksum(algorithm, b"def"))
    assert tus.original(upload_id) == b"abcdef"


def test_termination_removes_the_bytes(tus):
    tus.send(upload_id := tus.create(6), 0, b"abc")
    assert pieces_left(tus.site, upload_id)
    assert tus.delete(upload_id).status_code == 204
    assert not pieces_left(tus.site, upload_id)
    answers = [tus.head(upload_id), tus.patch(upload_id, 3, b"def"), tus.delete(upload_id)]
    assert [answer.status_code for answer in answers] == [404] * 3


def test_terminating_a_finished_upload_leaves_its_video(tus):
    tus.send(upload_id := tus.create(3), 0, b"abc")
    assert (tus.delete(upload_id).status_code, tus.head(upload_id).status_code) == (204, 404)
    assert tus.original(upload_id) == b"abc"


def test_post_may_stand_for_another_method(tus):
    url = f"/uploads/{tus.create(6)}"
    headers = {**BYTES, "Upload-Offset": "0", "X-HTTP-Method-Override": "PATCH"}
    assert tus.api.post(url, headers=headers, content=b"abc").headers["Upload-Offset"] == "3"
    assert tus.api.post(url, headers=VERSION).status_code == 405


@pytest.mark.parametrize(
    ("headers", "body", "status"),
    [
        ({"Upload-Length": "5"}, b"", 412),
        ({"Tus-Resumable": "0.2.2", "Upload-Length": "5"}, b"", 412),
        (VERSION, b"", 400),
        ({**VERSION, "Upload-Length": "-1"}, b"", 400),
        ({**VERSION, "Upload-Defer-Length": "2"}, b"", 400),
        ({**VERSION, "Upload-Defer-Length": "1", "Upload-Length": "5"}, b"", 400),
        ({**VERSION, "Upload-Length": "5", "Upload-Metadata": metadata(visibility="secret")}, b"", 400),
        ({**BYTES, "Upload-Length": "3", "Upload-Concat": "partial"}, b"abc", 400),
        ({**VERSION, "Upload-Length": "0", "Upload-Concat": "final;/uploads/a /uploads/b"}, b"", 400),
        ({**VERSION, "Upload-Length": "50000001"}, b"", 413),
        ({**VERSION, "Upload-Length": "9" * 25}, b"", 413),
        ({**VERSION, "Upload-Length": "5"}, b"abc", 415),
        ({**BYTES, "Upload-Length": "2"}, b"abc", 413),
        ({**BYTES, "Upload-Length": "3", **checksum("sha1", b"abd")}, b"abc", 460),
    ],
)
def test_a_bad_creation_leaves_no_upload_and_no_slot(tus, headers, body, status):
    def under_way():
        rows = tus.site.sql("SELECT id FROM uploads WHERE state != 'terminated'")
        return rows, tus.site.redis.client.zcard("uploads:slots")

    before = under_way()
    response = tus.api.post("/uploads", headers=headers, content=body)
    assert (response.status_code, response.headers["Tus-Resumable"]) == (status, "1.0.0")
    assert response.json()["error"]["message"]
    assert under_way() == before


@pytest.mark.parametrize(
    ("offset", "body", "headers", "status"),
    [
        (0, b"abc", {}, 409),
        (4, b"e", {}, 409),
        ("three", b"def", {}, 400),
        (3, b"defg", {}, 413),
        (3, [b"de", b"fg"], {}, 413),
        (3, b"def", {"Content-Type": "video/mp4"}, 415),
        (3, b"def", {"Upload-Length": "7"}, 400),
        (3, b"def", {"Upload-Checksum": "crc32 AAAAAA=="}, 400),
    ],
)
def test_a_bad_append_changes_nothing(tus, offset, body, headers, status):
    tus.send(upload_id := tus.create(6), 0, b"abc")
    assert tus.patch(upload_id, offset, body, headers).status_code == status
    tus.send(upload_id, 3, b"def")
    assert tus.original(upload_id) == b"abcdef"


def test_unknown_uploads_and_strangers_are_refused(tus):
    assert tus.head(uuid4()).status_code == tus.head("no such thing").status_code == 404
    stranger = client(tus.site).head(f"/uploads/{tus.create(6)}", headers=VERSION)
    assert (stranger.status_code, stranger.headers.get("Upload-Offset")) == (401, None)
