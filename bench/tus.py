"""Upload throughput against @tus/server, and what a very large upload does to the web process."""

import os
import subprocess
import sys
import time
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, contextmanager
from dataclasses import dataclass
from http.client import HTTPConnection
from pathlib import Path
from statistics import median, quantiles
from tempfile import TemporaryFile
from urllib.parse import urlsplit

import click
import psutil

from bench.product import ROOT, Product, running
from bench.report import table

MIB = 2**20
BLOCK = 64 * MIB
# A name, how many uploads run at once, and the size of each request.
SHAPES = (("One request", 1, None), ("64 MiB requests", 1, BLOCK), ("8 uploads at once", 8, BLOCK))


@dataclass(frozen=True)
class Target:
    port: int
    headers: dict[str, str]
    process: psutil.Process
    files: Path
    block: Path

    def upload(self, size: int, chunk: int | None) -> None:
        """With sendfile, so that the client leaves the cores to the server."""
        tus = {**self.headers, "Tus-Resumable": "1.0.0"}
        with closing(HTTPConnection("127.0.0.1", self.port)) as http, self.block.open("rb") as block:
            http.request("POST", "/uploads", headers={**tus, "Upload-Length": str(size)})
            path = urlsplit(_answer(http, 201, "Location")).path
            for offset in range(0, size, chunk or size):
                count = min(chunk or size, size - offset)
                body = {"Content-Type": "application/offset+octet-stream", "Content-Length": str(count)}
                http.request("PATCH", path, headers={**tus, **body, "Upload-Offset": str(offset)})
                for sent in range(0, count, BLOCK):
                    http.sock.sendfile(block, 0, min(BLOCK, count - sent))
                if _answer(http, 204, "Upload-Offset") != str(offset + count):
                    raise SystemExit("The server did not take every byte.")

    def measure(self, size: int, uploads: int, chunk: int | None) -> tuple[float, float, float]:
        """MB/s until the last answer, MB/s until the bytes are on disk, and the server's CPU seconds a GB."""
        os.sync()
        cpu, start = sum(self.process.cpu_times()[:2]), time.perf_counter()
        with ThreadPoolExecutor(uploads) as threads:
            list(threads.map(lambda _: self.upload(size // uploads, chunk), range(uploads)))
        answered = time.perf_counter() - start
        os.sync()
        stored, cpu = time.perf_counter() - start, sum(self.process.cpu_times()[:2]) - cpu
        for file in self.files.rglob("*"):
            if file.is_file() and file.stat().st_size > MIB:
                file.unlink()
        return size / answered / 1e6, size / stored / 1e6, cpu / size * 1e9


@click.command()
@click.option("--size", default=1.0, show_default=True, help="GB for each measure of throughput.")
@click.option("--large", default=10.0, show_default=True, help="GB for the measure of memory and polls.")
@click.option("--rounds", default=3, show_default=True, help="The table gives their medians.")
def tus(size: float, large: float, rounds: int) -> None:
    """Upload over loopback to Onereel and to @tus/server with its file store, in turn.

    Needs Node, and `npm ci` in tests/clients.
    """
    with running() as product, product.paused():
        (block := product.data / "block").write_bytes(os.urandom(BLOCK))
        [web] = [
            child for child in psutil.Process(product.process.pid).children() if "web" in child.cmdline()
        ]
        headers = {"Authorization": product.api.headers["Authorization"]}
        ours = Target(product.api.base_url.port or 80, headers, web, product.data / "storage", block)
        # First, while the process has not yet grown from any other upload.
        table(
            ("Upload", "Memory before", "Rise", "Polls", "Median poll", "p99 poll"),
            [_while_uploading(product, ours, round(large * 1e9))],
        )
        with _reference(product.data / "reference", block) as theirs:
            table(
                ("Shape", "Onereel", "@tus/server", "The disk alone", "Ratio", "Ratio, on disk", "CPU s/GB"),
                (_compare(ours, theirs, round(size * 1e9), rounds, *shape) for shape in SHAPES),
            )


def _compare(
    ours: Target, theirs: Target, size: int, rounds: int, name: str, uploads: int, chunk: int | None
) -> tuple[str, ...]:
    runs = [
        (
            *ours.measure(size, uploads, chunk),
            *theirs.measure(size, uploads, chunk),
            _disk_speed(ours.block, size),
        )
        for _ in range(rounds)
    ]
    speed, stored, cpu, their_speed, their_stored, their_cpu, disk = map(median, zip(*runs, strict=True))
    ratios = f"{speed / their_speed:.2f}x", f"{stored / their_stored:.2f}x"
    speeds = (f"{each:.0f} MB/s" for each in (speed, their_speed, disk))
    return name, *speeds, *ratios, f"{cpu:.2f} against {their_cpu:.2f}"


def _disk_speed(block: Path, size: int) -> float:
    """MB/s for as many bytes from memory, with no network, until they are flushed."""
    data, count = block.read_bytes(), max(1, size // BLOCK)
    with TemporaryFile(dir=block.parent, buffering=0) as file:
        os.sync()
        start = time.perf_counter()
        for _ in range(count):
            file.write(data)
            if sys.platform == "linux":  # Start the disk on them, as Onereel does.
                os.posix_fadvise(file.fileno(), 0, 0, os.POSIX_FADV_DONTNEED)
        os.fsync(file.fileno())
        return count * BLOCK / (time.perf_counter() - start) / 1e6


def _while_uploading(product: Product, ours: Target, size: int) -> tuple[str, ...]:
    [(video_id,)] = product.sql("SELECT id FROM videos")
    before = peak = ours.process.memory_info().rss
    polls = []
    with ThreadPoolExecutor(1) as thread:
        upload = thread.submit(ours.measure, size, 1, None)
        while not upload.done():
            start = time.perf_counter()
            product.api.get(f"/api/videos/{video_id}/status").raise_for_status()
            polls.append((time.perf_counter() - start) * 1000)
            peak = max(peak, ours.process.memory_info().rss)
            time.sleep(0.01)
    return (
        f"{size / 1e9:g} GB at {upload.result()[0]:.0f} MB/s",
        f"{before / 1e6:.0f} MB",
        f"{(peak - before) / 1e6:.1f} MB",
        str(len(polls)),
        f"{median(polls):.1f} ms",
        f"{quantiles(polls, n=100, method='inclusive')[-1]:.1f} ms",
    )


@contextmanager
def _reference(files: Path, block: Path) -> Iterator[Target]:
    with subprocess.Popen(["node", ROOT / "tests/clients/server.js", files], stdout=subprocess.PIPE) as node:
        try:
            assert node.stdout
            yield Target(int(node.stdout.readline()), {}, psutil.Process(node.pid), files, block)
        finally:
            node.terminate()


def _answer(http: HTTPConnection, status: int, header: str) -> str:
    response = http.getresponse()
    body = response.read()
    if response.status != status:
        raise SystemExit(f"The server answered {response.status}: {body.decode(errors='replace')}")
    return response.headers[header]


if __name__ == "__main__":
    tus()
