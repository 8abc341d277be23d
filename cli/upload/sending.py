"""The client's side of tus."""

from base64 import b64encode
from collections.abc import Callable, Mapping
from contextlib import suppress

import httpx

from cli.upload import cache
from cli.upload.original import Changed, Original
from cli.upload.server import Failure, RequestRefused, Server

VERSION = {"Tus-Resumable": "1.0.0"}
CHUNK = 64 * 2**20  # Under the 100 MB that Cloudflare allows, and a whole number of S3 parts.
SMALLEST_CHUNK = 2**19


class Sender:
    def __init__(self, server: Server) -> None:
        self.server = server
        self.chunk = CHUNK

    def send(self, original: Original, metadata: Mapping[str, bytes], show: Callable[[int], None]) -> str:
        """Upload a file, or what an earlier run left of it, and give the upload's ID."""
        header = ",".join(f"{key} {b64encode(value).decode()}" for key, value in metadata.items())
        lookup = ("upload", self.server.url, metadata["import_key"])
        path = cache.read(*lookup)
        offset = self.server.with_retries(lambda: self._resume(path, header)) if path else None
        if offset is None:
            headers = {**VERSION, "Upload-Length": str(original.size), "Upload-Metadata": header}
            created = self.server.with_retries(
                lambda: self.server.request("POST", "/uploads", headers=headers)
            )
            path, offset = created.headers["Location"], 0
            cache.write(path, *lookup)
        try:
            while offset < original.size:
                show(offset)
                offset = self._advance(path, original, offset, show)
        except Changed:
            self._terminate(path)
            raise
        cache.delete(*lookup)
        return path.rpartition("/")[2]

    def _describe(self, path: str) -> httpx.Headers | None:
        try:
            return self.server.request("HEAD", path, headers=VERSION).headers
        except RequestRefused as error:
            if error.status != 404:
                raise
            return None

    def _resume(self, path: str, metadata: str) -> int | None:
        if (headers := self._describe(path)) is None:
            return None
        echoed = set(headers.get("Upload-Metadata", "").split(","))  # Long values may be left out.
        if not echoed <= set(metadata.split(",")):  # It was begun with another visibility, say.
            self._terminate(path)
            return None
        return int(headers["Upload-Offset"])

    def _advance(self, path: str, original: Original, offset: int, show: Callable[[int], None]) -> int:
        """Get further, by a chunk or by whatever arrived of one."""
        is_in_doubt = False

        def attempt() -> int:
            nonlocal is_in_doubt
            if is_in_doubt:
                if (headers := self._describe(path)) is None:
                    raise Failure("Its upload was cancelled on the server.")
                if (there := int(headers["Upload-Offset"])) != offset:
                    return there
            is_in_doubt = True
            return self._append(path, original, offset, show)

        return self.server.with_retries(attempt)

    def _append(self, path: str, original: Original, offset: int, show: Callable[[int], None]) -> int:
        count = min(self.chunk, original.size - offset)
        headers = {
            **VERSION,
            "Content-Type": "application/offset+octet-stream",
            "Content-Length": str(count),
            "Upload-Offset": str(offset),
        }
        try:
            blocks = original.blocks(offset, offset + count, show)
            return int(
                self.server.request("PATCH", path, headers=headers, content=blocks).headers["Upload-Offset"]
            )
        except RequestRefused as error:
            if error.status != 413 or error.code or count <= SMALLEST_CHUNK:
                raise
            self.chunk = max(count // 4, SMALLEST_CHUNK)  # A proxy has a lower cap: nginx's default is 1 MB.
            return offset

    def _terminate(self, path: str) -> None:
        with suppress(RequestRefused, httpx.TransportError):  # It expires anyway.
            self.server.request("DELETE", path, headers=VERSION)
