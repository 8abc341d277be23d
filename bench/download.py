"""How soon a long video's download starts, and how fast it goes."""

import os
import subprocess
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager
from http.client import HTTPConnection
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory

import click
import psutil

from bench.clips import loop
from bench.ffmpeg import ffmpeg
from bench.product import ONEREEL, ROOT, Product, running
from bench.report import table
from media.package.sample_index import SAMPLE_INDEX
from tests.support.s3 import S3
from tests.support.waiting import free_port, is_listening, wait_for

CLIP = (
    "-f lavfi -i testsrc2=s=426x240:r=30:d=12 -f lavfi -i anoisesrc=r=48000:d=12 -c:v libx264 "
    "-preset veryfast -pix_fmt yuv420p -b:v 400k -g 90 -c:a aac -ac 2 -b:a 128k"
)
HEADINGS = ["Storage", "Start", "First byte", "All of `moov`", "Throughput", "CPU time", "Memory gained"]


@click.command()
@click.option("--hours", default=2.0, show_default=True)
def download(hours: float) -> None:
    """Upload a 240p30 video with sound, which is copied in 6 s segments, and then download it.

    A cold start is a new web process's first download, with a folder's files out of the page cache. Streams
    from earlier releases have no index. CPU time and memory are the web process's, for the whole download.
    S3 is the tests' MinIO, over loopback.
    """
    with TemporaryDirectory(prefix="onereel-bench-") as folder, closing(S3()) as s3:
        ffmpeg(CLIP, clip := Path(folder, "clip.mp4"))
        loop(clip, 3600 * hours, video := Path(folder, "long.mp4"))
        table(HEADINGS, chain(_rows(video, None), _rows(video, s3)))


def _rows(video: Path, s3: S3 | None) -> Iterator[list[str]]:
    store, env = ("S3", s3.new_bucket()) if s3 else ("Folder", {})
    with running(None, ONEREEL_RUNGS="240", **env) as product:
        upload = product.upload(video)
        product.completed_at(upload)
        product.api.patch(f"/api/videos/{upload.id}", json={"downloadable": True}).raise_for_status()
        [(stream_id,)] = product.sql("SELECT stream_id FROM videos WHERE id = ?", upload.id)
        prefix, path = f"videos/{upload.id}/{stream_id}/", f"/media/{upload.id}/video.mp4"
        with _new_web(product, prefix) as (web, port):
            yield [store, "Cold", *_measure(web, port, path)]
            yield [store, "Warm", *_measure(web, port, path)]
        for key in (f"{prefix}{each.name}/{SAMPLE_INDEX}" for each in product.plan(upload).renditions):
            if s3:
                s3.client.delete_object(Bucket=env["S3_BUCKET"], Key=key)
            else:
                (product.data / "storage" / key).unlink()
        with _new_web(product, prefix) as (web, port):
            yield [store, "Cold, no index", *_measure(web, port, path)]


@contextmanager
def _new_web(product: Product, prefix: str) -> Iterator[tuple[psutil.Process, int]]:
    for path in (product.data / "storage" / prefix).glob("*/*"):
        with path.open("rb") as file:
            os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
    [first] = [each for each in psutil.Process(product.process.pid).children() if each.cmdline()[-1] == "web"]
    env = first.environ() | {"PORT": str(port := free_port())}
    with subprocess.Popen([*ONEREEL, "web"], env=env, cwd=ROOT, stderr=subprocess.DEVNULL) as web:
        try:
            wait_for(lambda: is_listening(port), what="the web process")
            yield psutil.Process(web.pid), port
        finally:
            web.terminate()


def _measure(web: psutil.Process, port: int, path: str) -> list[str]:
    cpu, memory, start = sum(web.cpu_times()[:2]), web.memory_info().rss, time.perf_counter()
    with closing(HTTPConnection("127.0.0.1", port)) as connection:
        connection.request("GET", path)
        if (response := connection.getresponse()).status != 200:
            raise SystemExit(response.read().decode())
        size = int.from_bytes(response.read(4))
        first = time.perf_counter()
        response.read(size - 4)  # the rest of `ftyp`
        response.read(int.from_bytes(response.read(4)) - 4)
        indexed, buffer = time.perf_counter(), bytearray(2**20)
        while response.readinto(buffer):
            pass
        if response.length:
            raise SystemExit("The download was cut off.")
        speed = int(response.headers["Content-Length"]) / (time.perf_counter() - first)
    return [
        f"{first - start:.3f} s",
        f"{indexed - start:.3f} s",
        f"{speed / 1e6:.0f} MB/s",
        f"{sum(web.cpu_times()[:2]) - cpu:.1f} s",
        f"{(web.memory_info().rss - memory) / 1e6:.0f} MB",
    ]


if __name__ == "__main__":
    download()
