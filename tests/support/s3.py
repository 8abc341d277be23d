"""A real S3 server (MinIO, which enforces S3's rules for parts) that a test may stop and start."""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from uuid import uuid4

import httpx
import pytest

from tests.support.waiting import free_port, is_listening, wait_for

KEY, SECRET = "onereel-test", "not-a-real-secret"


def unavailable(reason):
    """CI must run everything."""
    (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)(reason)


class S3:
    def __init__(self):
        import boto3

        folders = os.pathsep.join([os.environ["PATH"], str(Path(sys.prefix, "tools", "bin"))])
        self.program = shutil.which("minio", path=folders)
        if not self.program:
            unavailable(
                "No S3 server: `minio` (conda-forge's minio-server) is not on PATH or in .venv/tools/bin."
            )
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.folder = tempfile.mkdtemp(prefix="onereel-s3-")
        self.client = boto3.Session(KEY, SECRET, region_name="us-east-1").client("s3", endpoint_url=self.url)
        self.start()

    def start(self):
        env = {
            "HOME": self.folder,
            "MINIO_ROOT_USER": KEY,
            "MINIO_ROOT_PASSWORD": SECRET,
            "MINIO_BROWSER": "off",
            "MINIO_UPDATE": "off",
            "MINIO_CI_CD": "on",  # Small buffers.
        }
        command = [
            self.program,
            "server",
            "--quiet",
            f"--address=127.0.0.1:{self.port}",
            f"{self.folder}/data",
        ]
        self.process = subprocess.Popen(
            command, env=env, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL
        )
        wait_for(self._is_ready, what="the S3 server")

    def _is_ready(self):
        health = f"{self.url}/minio/health/cluster"
        return is_listening(self.port) and httpx.get(health, verify=False, trust_env=False).is_success

    def stop(self):
        self.process.kill()
        self.process.wait()

    def close(self):
        self.stop()
        self.client.close()
        shutil.rmtree(self.folder)

    def new_bucket(self):
        """The environment variables for an empty bucket."""
        bucket = f"test-{uuid4().hex}"
        self.client.create_bucket(Bucket=bucket)
        return {
            "S3_BUCKET": bucket,
            "AWS_ENDPOINT_URL": self.url,
            "AWS_ACCESS_KEY_ID": KEY,
            "AWS_SECRET_ACCESS_KEY": SECRET,
            "AWS_DEFAULT_REGION": "us-east-1",
            "AWS_EC2_METADATA_DISABLED": "true",
        }

    def keys(self, bucket):
        return [entry["Key"] for entry in self.client.list_objects_v2(Bucket=bucket).get("Contents", [])]

    def multiparts(self, bucket, key):
        """MinIO lists them only for a whole key."""
        return self.client.list_multipart_uploads(Bucket=bucket, Prefix=key).get("Uploads", [])
