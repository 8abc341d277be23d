"""Deleting from buckets with versions, with keys that may do less, and from stores that are slow."""

import json
import time
from concurrent.futures import ThreadPoolExecutor
from io import BytesIO

import boto3
import pytest

from storage.s3 import bucket
from tests.support.s3 import KEY, SECRET

LEAST = ["ListBucket", "ListBucketMultipartUploads", "GetObject", "PutObject", "DeleteObject"]


@pytest.fixture
def storage(s3, s3_storage):
    """Versioned, with a file that was written twice, one that is only hidden, and two neighbours."""
    s3.client.put_bucket_versioning(Bucket=s3_storage.bucket, VersioningConfiguration={"Status": "Enabled"})
    for key in ("videos/a/x", "videos/a/x", "videos/a/x2", "videos/a/hidden", "videos/ab/x"):
        s3_storage.write(key, BytesIO(b"123"), 3)
    s3.client.delete_object(Bucket=s3_storage.bucket, Key="videos/a/hidden")
    return s3_storage


def billed(s3, storage):
    page = s3.client.list_object_versions(Bucket=storage.bucket)
    return {entry["Key"] for entry in page["Versions"] + page.get("DeleteMarkers", []) if "/" in entry["Key"]}


def test_versions_and_delete_markers_go_too_and_no_neighbours(s3, storage):
    storage.check()
    storage.delete("videos/a/x")
    assert billed(s3, storage) == {"videos/a/x2", "videos/a/hidden", "videos/ab/x"}

    keys = [f"videos/a/{number}.m4s" for number in range(510)]  # With their markers, more than one page.
    with ThreadPoolExecutor(4) as threads:
        list(threads.map(lambda key: s3.client.put_object(Bucket=storage.bucket, Key=key), keys))
    storage.delete("videos/a/")
    assert billed(s3, storage) == {"videos/ab/x"}


def test_a_key_that_may_not_remove_versions_still_deletes_and_says_so(s3, storage, reconnect, caplog):
    def statement(effect, actions):
        return {"Effect": effect, "Action": [f"s3:{name}" for name in actions], "Resource": "arn:aws:s3:::*"}

    # MinIO, unlike Amazon, infers the rights over versions unless they are denied.
    rights = [statement("Allow", LEAST), statement("Deny", ["DeleteObjectVersion"])]
    sts = boto3.Session(KEY, SECRET, region_name="us-east-1").client("sts", endpoint_url=s3.url)
    key = sts.assume_role(
        RoleArn="arn:aws:iam::0:role/onereel",
        RoleSessionName="test",
        Policy=json.dumps({"Version": "2012-10-17", "Statement": rights}),
    )["Credentials"]
    reconnect(
        AWS_ACCESS_KEY_ID=key["AccessKeyId"],
        AWS_SECRET_ACCESS_KEY=key["SecretAccessKey"],
        AWS_SESSION_TOKEN=key["SessionToken"],
    )
    storage.check()
    storage.delete("videos/a/")
    assert dict(storage.sizes("")) == {"videos/ab/x": 3}
    assert "videos/a/x" in billed(s3, storage)
    assert caplog.text.count("s3:DeleteObjectVersion") == 1


@pytest.mark.parametrize("code", ["AccessDenied", "NotImplemented"])
def test_a_store_that_lists_no_versions_still_deletes(storage, gateway, reconnect, code):
    gateway.rule = lambda method, path, size: "?versions" in path and code
    reconnect(AWS_ENDPOINT_URL=gateway.url)
    storage.check()
    storage.delete("videos/a/")
    assert dict(storage.sizes("")) == {"videos/ab/x": 3}
    assert any("?versions" in path for _, path in gateway.requests)


def test_a_batch_may_take_longer_than_other_requests(s3_storage, gateway, reconnect, monkeypatch):
    s3_storage.write("videos/a/x", BytesIO(), 0)
    monkeypatch.setattr(bucket.client, "__defaults__", (1,))
    gateway.rule = lambda method, path, size: method == "POST" and time.sleep(1.2)
    reconnect(AWS_ENDPOINT_URL=gateway.url)
    s3_storage.delete("videos/a/")
    assert [method for method, _ in gateway.requests].count("POST") == 1
    assert not list(s3_storage.sizes(""))
