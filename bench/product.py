"""`onereel run` on a temporary data folder, driven as its users drive it."""

import os
import re
import secrets
import socket
import sqlite3
import subprocess
import sys
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import httpx
import msgspec

from config import Settings
from media.package.playlists import INDEX
from media.package.segments import INIT
from media.plan import Plan

ONEREEL = (sys.executable, "-m", "cli")
ROOT = Path(__file__).parent.parent
POLL_SECONDS = 0.5  # Only for waiting: times come from the server's own records.


class Status(msgspec.Struct, frozen=True):
    progress: float
    is_completed: bool
    is_failed: bool
    error: str | None
    eta_seconds: int | None
    manifest_url: str | None
    preview_url: str | None


class Upload(msgspec.Struct, frozen=True):
    id: str
    ended_at: float  # when its last byte left the client


class Product:
    def __init__(self, process: subprocess.Popen[bytes], api: httpx.Client, data: Path) -> None:
        self.process, self.api, self.data = process, api, data

    def upload(self, source: Path) -> Upload:
        tus = {"Tus-Resumable": "1.0.0"}
        size = str(source.stat().st_size)
        created = self.api.post("/uploads", headers={**tus, "Upload-Length": size}).raise_for_status()
        sent_at = 0.0

        def chunks() -> Iterator[bytes]:
            nonlocal sent_at
            with source.open("rb") as file:
                while chunk := file.read(2**20):
                    yield chunk
                    sent_at = time.time()

        location = created.headers["Location"]
        body = {
            "Upload-Offset": "0",
            "Content-Length": size,
            "Content-Type": "application/offset+octet-stream",
        }
        self.api.patch(location, headers=tus | body, content=chunks()).raise_for_status()
        return Upload(location.rpartition("/")[2], sent_at)

    def status(self, upload: Upload) -> Status:
        response = self.api.get(f"/api/videos/{upload.id}/status").raise_for_status()
        status = msgspec.json.decode(response.content, type=Status)
        if status.is_failed:
            raise SystemExit(f"The video failed: {status.error}")
        return status

    def follow(self, upload: Upload, every: float = POLL_SECONDS) -> Iterator[Status]:
        """Its status, again and again, until it has completed."""
        while not (status := self.status(upload)).is_completed:
            yield status
            time.sleep(every)

    def preview_url(self, upload: Upload) -> str:
        """Waits for it, as a watch page does. A video that has completed has its manifest."""
        while not (url := (status := self.status(upload)).preview_url or status.manifest_url):
            time.sleep(0.2)
        return url

    def completed_at(self, upload: Upload) -> float:
        """Waits for that moment."""
        for _ in self.follow(upload):
            pass
        return self._moment("ended_at", upload)

    def started_at(self, upload: Upload) -> float:
        return self._moment("started_at", upload)

    def plan(self, upload: Upload) -> Plan:
        [(text,)] = self.sql("SELECT plan FROM streams WHERE video_id = ?", upload.id)
        return msgspec.json.decode(text, type=Plan)

    def delete(self, upload: Upload) -> None:
        self.api.delete(f"/api/videos/{upload.id}").raise_for_status()

    @contextmanager
    def paused(self) -> Iterator[None]:
        self.api.post("/api/queue/pause").raise_for_status()
        yield
        self.api.post("/api/queue/resume").raise_for_status()

    def playlist(self, upload: Upload, rendition: str) -> list[str]:
        """The addresses of a completed rendition's files, its init segment first."""
        master = self.api.get(self.status(upload).manifest_url or "").raise_for_status()
        [uri] = re.findall(rf"\w+/{rendition}/{INDEX}", master.text)
        media = self.api.get(master.url.join(uri)).raise_for_status()
        names = [INIT, *(line for line in media.text.splitlines() if not line.startswith("#"))]
        return [media.url.join(name).path for name in names]

    def sql(self, statement: str, *values: object) -> list[Any]:
        with closing(sqlite3.connect(self.data / "onereel.db", timeout=30)) as connection, connection:
            return connection.execute(statement, values).fetchall()

    def _moment(self, column: str, upload: Upload) -> float:
        """An attempt's end is recorded a little after its video has completed."""
        query = f"SELECT {column} FROM attempts WHERE video_id = ? AND {column} IS NOT NULL"
        while not (rows := self.sql(query, upload.id)):
            time.sleep(0.05)
        return datetime.fromisoformat(rows[0][0]).timestamp()


@contextmanager
def running(core: int | None = None, **env: str) -> Iterator[Product]:
    """With default settings, whatever this shell has set, and warmed by one tiny video."""
    with socket.create_server(("127.0.0.1", 0)) as listener:
        port = listener.getsockname()[1]
    settings = {field.encode_name for field in msgspec.structs.fields(Settings)}
    with TemporaryDirectory(prefix="onereel-bench-") as folder:
        data = Path(folder)
        own = {"PORT": str(port), "ONEREEL_DATA_DIR": folder, "ONEREEL_ADMIN_PASSWORD": secrets.token_hex()}
        env = {name: value for name, value in os.environ.items() if name not in settings} | own | env
        token = subprocess.run([*ONEREEL, "token"], env=env, cwd=ROOT, capture_output=True, text=True).stdout
        headers = {"Authorization": f"Bearer {token.strip()}"}
        with (
            (data / "log").open("wb") as log,
            subprocess.Popen(
                [*on_core(core), *ONEREEL, "run"], env=env, cwd=ROOT, stdout=log, stderr=log
            ) as process,
            httpx.Client(
                base_url=f"http://127.0.0.1:{port}", headers=headers, timeout=60, trust_env=False
            ) as api,
        ):
            try:
                product = Product(process, api, data)
                _warm(product)
                yield product
            finally:
                process.terminate()


def on_core(core: int | None) -> list[str]:
    return [] if core is None else ["taskset", "-c", str(core)]


def _warm(product: Product) -> None:
    """Start-up is no part of any figure."""
    clip = product.data / "warm.mp4"
    subprocess.run(["ffmpeg", "-v", "error", "-f", "lavfi", "-i", "testsrc=s=128x72:d=0.2", clip], check=True)
    while product.process.poll() is None:
        with suppress(httpx.ConnectError):
            list(product.follow(product.upload(clip)))
            return
        time.sleep(0.1)
    raise SystemExit((product.data / "log").read_text())
