"""How the web app fares among clients that stall."""

import random
import resource
import socket
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack
from pathlib import Path

import click
import httpx
import psutil

from bench.product import Product, running
from bench.report import VIDEO, table
from web.pages.assets import static_url

QUIET_PERCENT = 15  # of a core: the server has done what it will for the crowd


@click.command()
@click.argument("video", type=VIDEO)
@click.option("--clients", default=2000, show_default=True)
def stalled(video: Path, clients: int) -> None:
    """Ask for VIDEO's watch page, over and over, while a crowd connects at once and then stalls.

    Each request for the page uses a new connection. Memory is the web process's resident size.
    """
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(hard, 10_000), hard))
    rows = []
    for name in ("head", "large head", "segment", "5 MB of captions", "player's script"):
        with running() as product:  # A new process for each, since memory that is freed is not given back.
            upload = product.upload(video)
            product.completed_at(upload)
            _, *segments = product.playlist(upload, product.plan(upload).rungs[0].name)
            if "captions" in name:
                product.api.put(
                    f"/api/videos/{upload.id}/captions/en", content=_captions()
                ).raise_for_status()
            request = {
                "head": "GET / HTTP/1.1\r\nA: a",
                "large head": f"GET / HTTP/1.1\r\nA: {'a' * 60_000}",
                "segment": _get(segments[len(segments) // 2]),
                "5 MB of captions": _get(f"/media/{upload.id}/captions/en.vtt"),
                "player's script": _get(static_url("vendor/hls.js/hls.min.mjs")),
            }[name]
            rows.append([name, *_measure(product, f"/watch/{upload.id}", request.encode(), clients)])
    table([f"{clients:,} clients stall in", "Slowest page", "Memory before", "Peak memory"], rows)


def _get(path: str) -> str:
    return f"GET {path} HTTP/1.1\r\nHost: onereel\r\n\r\n"


def _captions() -> str:
    cue = "00:00:01,000 --> 00:00:02,000\n{}\n\n"
    return "".join(cue.format(random.randbytes(400).hex()) for _ in range(6000))


def _measure(product: Product, page: str, request: bytes, clients: int) -> list[str]:
    url = product.api.base_url.join(page)
    [web] = [each for each in psutil.Process().children(recursive=True) if each.cmdline()[-1] == "web"]

    def crowd(stack: ExitStack) -> None:
        for _ in range(clients):
            client = stack.enter_context(socket.socket())
            client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 4096)
            client.connect((url.host, url.port))
            client.sendall(request)
        while web.cpu_percent(1) > QUIET_PERCENT:
            pass

    slowest, peak = 0.0, (before := web.memory_info().rss)
    with ExitStack() as stack, ThreadPoolExecutor(1) as pool:
        arriving = pool.submit(crowd, stack)
        while not arriving.done():
            start = time.perf_counter()
            httpx.get(url, timeout=60, verify=False, trust_env=False).raise_for_status()  # A new connection.
            slowest, peak = max(slowest, time.perf_counter() - start), max(peak, web.memory_info().rss)
            time.sleep(0.1)
        arriving.result()
    return [f"{slowest:.2f} s", f"{before / 1e6:.0f} MB", f"{peak / 1e6:.0f} MB"]


if __name__ == "__main__":
    stalled()
