"""Talking to an S3 bucket: the client, what its errors mean, and requests that overlap."""

import os
import threading
from base64 import b64encode
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cache
from hashlib import md5
from typing import TYPE_CHECKING, Any, TypeVar
from urllib.parse import urlsplit

import boto3
from botocore.config import Config
from botocore.exceptions import BotoCoreError, ClientError, NoCredentialsError
from urllib3.exceptions import HTTPError

from config import SettingError
from storage.base import Missing, StorageError

if TYPE_CHECKING:
    from mypy_boto3_s3 import S3Client

Result = TypeVar("Result")

# Three tries of this many seconds: an outage is known soon, and the caller decides how to wait it out.
TIMEOUT = 5
LONG_TIMEOUT = 120  # A store may be silent for as long as it takes to join parts, or to delete 1,000 keys.


def client(timeout: int = TIMEOUT) -> "S3Client":
    return _client(os.getpid(), timeout)  # A forked process must not share its parent's connections.


@cache
def _client(process: int, timeout: int) -> "S3Client":
    config = Config(
        signature_version="s3v4",
        # By default boto3 sends trailing checksums, which many other stores refuse.
        request_checksum_calculation="when_required",
        response_checksum_validation="when_required",
        connect_timeout=TIMEOUT,
        read_timeout=timeout,
        retries={"mode": "standard", "total_max_attempts": 3},
        max_pool_connections=64,
    )
    try:
        # Hosts set AWS_REGION, which every SDK but this one reads.
        session = boto3.Session(region_name=os.environ.get("AWS_REGION") or None)
        s3 = session.client("s3", config=config)
        if _needs_virtual_hosting(s3):
            s3 = session.client("s3", config=config.merge(Config(s3={"addressing_style": "virtual"})))
    except (ValueError, BotoCoreError) as error:
        raise SettingError(f"The AWS_* settings are wrong: {str(error).partition(':')[0]}.") from None
    s3.meta.events.register("before-sign.s3.DeleteObjects", _add_md5)
    return s3


def _needs_virtual_hosting(s3: "S3Client") -> bool:
    """Left to itself, boto3 presigns for Amazon's global host, where newer regions refuse the signature.

    Other stores keep path style, which needs no DNS. So does a name with dots: boto3 sees to that.
    """
    chosen = (vars(s3.meta.config)["s3"] or {}).get("addressing_style", "auto")
    return chosen == "auto" and (urlsplit(s3.meta.endpoint_url).hostname or "").endswith(".amazonaws.com")


def _add_md5(request: Any, **_: object) -> None:
    """Stores that predate the CRC32 which boto3 sends here demand the older checksum."""
    request.headers["Content-MD5"] = b64encode(md5(request.body, usedforsecurity=False).digest()).decode()


def error_code(error: ClientError) -> str:
    return error.response.get("Error", {}).get("Code", "")


@contextmanager
def s3_errors(action: str) -> Iterator[None]:
    """boto3's own messages may hold URLs and signatures, so only the kind of error is passed on."""
    try:
        yield
    except ClientError as error:
        if (code := error_code(error)) in ("NoSuchKey", "NoSuchUpload", "InvalidPart"):
            raise Missing("The file is not in storage.") from None
        raise StorageError(f"Could not {action} the S3 bucket: it answered {code}.") from None
    except NoCredentialsError:
        raise StorageError("S3 needs AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.") from None
    except (BotoCoreError, HTTPError) as error:
        raise StorageError(f"Could not {action} the S3 bucket ({type(error).__name__}).") from None


def in_background(request: Callable[..., Result], *arguments: object) -> Future[Result]:
    """Unlike an executor's threads, this one never keeps a stopping process waiting."""
    future: Future[Result] = Future()

    def run() -> None:
        try:
            future.set_result(request(*arguments))
        except Exception as error:
            future.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    return future
