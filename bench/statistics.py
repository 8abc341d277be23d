"""What reporting viewers cost a status poll, and how the pages of statistics answer over a long history."""

import asyncio
import json
import random
import time
from multiprocessing import get_context
from multiprocessing.synchronize import Event
from statistics import median, quantiles

import click
import psutil

from bench.product import Product, running
from bench.report import table

REPORT_SECONDS = 30  # As a player does, once it has played for a while.
PAUSE_SECONDS = 0.01  # Between requests.
MEMBERS = 2000
HOSTS = 40
NUMBERS = "WITH RECURSIVE numbers(n) AS (SELECT 0 UNION ALL SELECT n + 1 FROM numbers WHERE n + 1 < {}) "
VIDEO_ID = "printf('%08x-0000-4000-8000-000000000000', {})"


@click.command()
@click.option("--viewers", default=1000, show_default=True)
@click.option("--library", default=100_000, show_default=True, help="Videos in the database.")
@click.option("--days", default=3 * 365, show_default=True, help="Of history.")
@click.option("--daily", default=1000, show_default=True, help="Videos that are played on each day.")
@click.option("--rounds", default=4, show_default=True, help="With the viewers and without, in turn.")
@click.option("--seconds", default=10, show_default=True, help="For each half of a round.")
def statistics(viewers: int, library: int, days: int, daily: int, rounds: int, seconds: int) -> None:
    """Each viewer watches another video, and reports over a new connection. They fetch no segments.

    Half of each day's videos are among the 2,000 of one collection.
    """
    with running() as product:
        collection_id = _add_history(product, library, days, daily)
        start = time.perf_counter()
        product.api.get(f"/api/collections/{collection_id}/stats").raise_for_status()
        click.echo(
            f"The collection took in its videos' history once, in {time.perf_counter() - start:.1f} s.\n"
        )
        video_ids = [each for (each,) in product.sql("SELECT id FROM videos ORDER BY id LIMIT ?", viewers)]
        pages = {
            "The site": "/admin",
            "The collection": f"/admin/collections/{collection_id}",
            "A video": f"/admin/videos/{video_ids[0]}",
        }
        rows = (
            [name, period, *_figures(*_measure(product, f"{path}/statistics?period={period}", seconds / 5))]
            for name, path in pages.items()
            for period in ("30d", "365d", "all")
        )
        table(["Page", "Period", "Median", "p99", "CPU for each"], rows)
        _compare_polls(product, video_ids, rounds, seconds)


def _add_history(product: Product, library: int, days: int, daily: int) -> str:
    collection_id: str = product.api.post("/api/collections", json={"title": "Course"}).json()["id"]
    # Half of the turns go round the collection, and half round the library.
    video = VIDEO_ID.format(
        f"(d.n * {daily} + v.n) / 2 * 7919 % iif(v.n % 2, {library}, {min(library, MEMBERS)})"
    )
    host = f"'site-' || (abs(random()) % {HOSTS}) || '.example'"
    curve = json.dumps([*range(110, 10, -1), 110])
    for statement in (
        f"{NUMBERS.format(library)} INSERT INTO videos (id, title, processing_status) "
        f"SELECT {VIDEO_ID.format('n')}, 'Lecture ' || n, 'completed' FROM numbers",
        f"{NUMBERS.format(min(library, MEMBERS))} INSERT INTO collection_videos "
        f"SELECT '{collection_id}', {VIDEO_ID.format('n')}, n, NULL FROM numbers",
        "INSERT INTO subjects SELECT id, id, NULL FROM videos UNION ALL SELECT 'site', NULL, NULL",
        f"{NUMBERS.format(max(days, daily))} INSERT OR IGNORE INTO daily_plays "
        f"SELECT {video}, date('now', -d.n || ' days'), 1 + abs(random()) % 9, 600000 "
        f"FROM numbers d, numbers v WHERE d.n < {days} AND v.n < {daily} ORDER BY 1, 2",
        f"INSERT INTO daily_referrers SELECT subject_id, day, {host}, plays FROM daily_plays",
        "UPDATE videos SET plays = (SELECT TOTAL(plays) FROM daily_plays WHERE subject_id = videos.id)",
        "INSERT INTO daily_plays SELECT 'site', day, SUM(plays), SUM(milliseconds) "
        "FROM daily_plays GROUP BY 2",
        "INSERT INTO daily_referrers SELECT 'site', day, host, SUM(plays) FROM daily_referrers GROUP BY 2, 3",
        f"INSERT INTO retention_curves SELECT id, iif(video_id IS NULL, '', id), '{curve}' FROM subjects",
    ):
        product.sql(statement)
    return collection_id


def _compare_polls(product: Product, video_ids: list[str], rounds: int, seconds: int) -> None:
    product.sql(
        "INSERT INTO streams (id, video_id, source_id, is_draft, fingerprint, plan, variants) "
        "SELECT v.value, v.value, v.value, FALSE, '', plan, variants "
        "FROM json_each(?) v, (SELECT * FROM streams LIMIT 1) "
        "WHERE v.value NOT IN (SELECT video_id FROM streams)",
        json.dumps(video_ids),
    )
    processes = get_context("spawn")
    has_tickets, is_watching = processes.Event(), processes.Event()
    port = product.api.base_url.port
    crowd = processes.Process(target=_crowd, args=(port, video_ids, has_tickets, is_watching), daemon=True)
    crowd.start()
    if not has_tickets.wait(120):
        raise SystemExit("The viewers got no tickets.")
    before = product.api.get("/api/site/stats").json()["plays"]
    times: dict[bool, list[float]] = {False: [], True: []}
    cpu = {False: 0.0, True: 0.0}
    for has_viewers in (False, True) * rounds:
        (is_watching.set if has_viewers else is_watching.clear)()
        if not has_viewers:
            product.api.get("/api/site/stats?period=7d")  # It writes what waits.
        measured, used = _measure(product, f"/api/videos/{video_ids[0]}/status", seconds)
        times[has_viewers] += measured
        cpu[has_viewers] += used
    crowd.terminate()
    without, beside = times[False], times[True]
    ratios = (median(beside) / median(without), _p99(beside) / _p99(without))
    table(
        ["Status poll", "Median", "p99", "CPU for each"],
        [
            ["Alone", *_figures(without, cpu[False])],
            [f"With {len(video_ids):,} viewers", *_figures(beside, cpu[True])],
            ["Ratio", *(f"{ratio:.2f}" for ratio in ratios), ""],
        ],
    )
    click.echo(f"{product.api.get('/api/site/stats').json()['plays'] - before:,} plays were counted.")


def _crowd(port: int, video_ids: list[str], has_tickets: Event, is_watching: Event) -> None:
    """On bare sockets, so that it takes little from the cores that the server needs."""

    async def post(path: str, message: object) -> str:
        reader, writer = await asyncio.open_connection("127.0.0.1", port)
        body = json.dumps(message)
        head = f"POST {path} HTTP/1.1\r\nHost: bench\r\nConnection: close\r\nContent-Length: {len(body)}"
        writer.write(f"{head}\r\n\r\n{body}".encode())
        answer = await reader.read()
        writer.close()
        return str(json.loads(answer.partition(b"\r\n\r\n")[2])["ticket"])

    async def watch() -> None:
        start, referrers = time.monotonic(), [f"site-{number}.example" for number in range(HOSTS)]
        tickets = {
            each: await post(f"/watch/{each}/viewings", {"referrer": random.choice(referrers)})
            for each in video_ids
        }
        has_tickets.set()
        while True:
            for video_id in video_ids:
                is_watching.wait()
                due = time.monotonic() + REPORT_SECONDS / len(video_ids)
                seconds = time.monotonic() - start
                report = {
                    "ticket": tickets[video_id],
                    "seconds": seconds,
                    "parts": [*range(100)][: int(seconds)],
                }
                tickets[video_id] = await post(f"/watch/{video_id}/reports", report)
                await asyncio.sleep(due - time.monotonic())

    asyncio.run(watch())


def _measure(product: Product, path: str, seconds: float) -> tuple[list[float], float]:
    """The milliseconds of each request, and those of CPU that the server used meanwhile."""
    server = psutil.Process(product.process.pid)
    processes = [server, *server.children(recursive=True)]
    before = sum(sum(each.cpu_times()[:2]) for each in processes)
    times: list[float] = []
    end = time.perf_counter() + seconds
    while (start := time.perf_counter()) < end or len(times) < 2:
        product.api.get(path).raise_for_status()
        times.append(1000 * (time.perf_counter() - start))
        time.sleep(PAUSE_SECONDS)
    return times, 1000 * (sum(sum(each.cpu_times()[:2]) for each in processes) - before)


def _p99(times: list[float]) -> float:
    return quantiles(times, n=100, method="inclusive")[-1]


def _figures(times: list[float], cpu: float) -> list[str]:
    return [f"{milliseconds:.1f} ms" for milliseconds in (median(times), _p99(times), cpu / len(times))]


if __name__ == "__main__":
    statistics()
