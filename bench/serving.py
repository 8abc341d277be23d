"""How the web app answers while the worker encodes: polls in a large library, and segments to a crowd."""

import json
import subprocess
from pathlib import Path

import click

from bench.clips import loop
from bench.product import Product, Upload, running
from bench.report import VIDEO, latency, table

POLLS = 400
WAITING = 100  # of the library's videos stand in the queue, behind the one that is being encoded
LIBRARY = """
WITH RECURSIVE numbers(n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < ?1)
INSERT INTO videos (id, title, filename, size, duration, width, height, work, created_at, processing_status)
SELECT printf('%08x-0000-4000-8000-%012x', abs(random()) % 4294967296, n), 'Lecture ' || n,
       'lecture-' || n || '.mp4', 100000000, 600, 1920, 1080, 500, datetime('now', -n || ' minutes'),
       iif(n <= ?2, 'queued', 'completed')
FROM numbers
"""
WRK_SCRIPT = """
local paths, turn = {%s}, 0
function request() turn = turn %% #paths + 1; return wrk.format("GET", paths[turn]) end
function done(summary, latency)
  local e = summary.errors
  print(summary.bytes * 8 / summary.duration / 1000, latency:percentile(99) / 1e6,
        e.connect + e.read + e.write + e.status + e.timeout)
end
"""


@click.command()
@click.argument("video", type=VIDEO)
@click.option("--library", default=100_000, show_default=True, help="Videos in the database.")
@click.option("--viewers", default=200, show_default=True)
@click.option("--seconds", default=8, show_default=True, help="For the crowd.")
def serving(video: Path, library: int, viewers: int, seconds: int) -> None:
    """Serve VIDEO's top rung, and status polls, while VIDEO repeated to ten minutes is being encoded.

    Polls come one at a time, to a library in which 100 videos are queued.
    Then `wrk`, which you must install, fetches segments as fast as it can, over loopback without TLS.
    """
    with running() as product:
        served = product.upload(video)
        product.completed_at(served)
        loop(video, 600, long := product.data / video.name)
        encoding = product.upload(long)
        next(status for status in product.follow(encoding, 0.1) if status.progress)
        product.sql(LIBRARY, library, WAITING)
        [(last,)] = product.sql("SELECT id FROM videos WHERE title = 'Lecture 1'")

        pages = {
            "Status poll, the running video": f"/api/videos/{encoding.id}/status",
            "Status poll, the last in the queue": f"/api/videos/{last}/status",
        }
        rows = ([name, *latency(product.api, path, POLLS)] for name, path in pages.items())
        table([f"With {library:,} videos", "Median", "p99"], rows)
        table(
            ["Viewers", "Throughput", "p99 for a segment", "Errors"],
            [_crowd(product, served, viewers, seconds)],
        )
        if product.status(encoding).is_completed:
            raise SystemExit("The encode ended before the measuring did. Use a larger video.")


def _crowd(product: Product, served: Upload, viewers: int, seconds: int) -> list[object]:
    """Viewers who are not signed in, each asking for the next segment as soon as it has one."""
    _, *segments = product.playlist(served, product.plan(served).rungs[0].name)
    script = product.data / "segments.lua"
    script.write_text(WRK_SCRIPT % ", ".join(map(json.dumps, segments)))
    options = ["-t1", f"-c{viewers}", f"-d{seconds}s", "--timeout", "10s", "--script", str(script)]
    output = subprocess.check_output(["wrk", *options, str(product.api.base_url)], text=True)
    gigabits, p99, errors = map(float, output.splitlines()[-1].split())
    return [viewers, f"{gigabits:.1f} Gb/s", f"{p99:.2f} s", int(errors)]


if __name__ == "__main__":
    serving()
