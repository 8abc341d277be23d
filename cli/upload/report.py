"""What became of each file, told as it happens and kept for `--json`."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, Literal
from urllib.parse import urljoin

from msgspec import Struct

from cli.upload.server import Failure, Server
from cli.upload.terminal import say


class Report(Struct, kw_only=True):
    path: str
    action: Literal["uploaded", "replaced", "skipped"] | None = None
    video_id: str | None = None
    source_id: str | None = None  # Of a replacement.
    collection_id: str | None = None
    watch_url: str | None = None
    visibility: str | None = None
    status: str | None = None
    captions: list[str] = []
    warnings: list[str] = []
    errors: list[str] = []

    def warn(self, message: str) -> None:
        say(f"{self.path}: {message}", "yellow")

    def fail(self, message: str) -> None:
        if message not in self.errors:
            self.errors.append(message)
            say(f"{self.path}: {message}", "red")

    def look_up(self, server: Server) -> None:
        video = server.json("GET", f"/api/videos/{self.video_id}")
        self.watch_url, self.visibility = urljoin(server.url, video["watch_url"]), video["visibility"]
        self.note(video)

    def note(self, video: dict[str, Any]) -> None:
        if self.source_id and self.source_id != latest_source(video).get("id"):
            self.status, self.warnings = "failed", []
            self.fail("The replacement was cancelled, or a later one took its place.")
            return
        self.status, self.warnings = video["status"], video["warnings"]
        if video["is_failed"]:
            self.fail(video["error"] or "Processing failed.")

    @contextmanager
    def catching(self, subject: str = "") -> Iterator[None]:
        """One file's trouble does not stop the rest."""
        try:
            yield
        except Failure as error:
            self.fail(f"{subject}{error}")
        except OSError as error:
            self.fail(f"{subject}It cannot be read: {error.strerror}.")


def latest_source(video: dict[str, Any]) -> dict[str, Any]:
    """The one that its status is of. None is, once a replacement has been stopped in SQL."""
    if video["is_completed"] and video["is_replacing"]:
        return {}
    return video["next_source"] or video["current_source"] or {}
