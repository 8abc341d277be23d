"""How every page and search answers in a large library, during an encode, on either database."""

import random
from collections.abc import Iterator
from contextlib import ExitStack, closing
from datetime import timedelta
from pathlib import Path
from typing import Any
from uuid import uuid4

import click
from peewee import chunked

from bench.clips import loop
from bench.product import running
from bench.report import VIDEO, latency, table
from models.database import db, is_sqlite, open_database
from models.fields import now
from models.library.collections import Collection, Member
from models.library.search import fold_changed_rows
from models.streams import Stream
from models.videos import Video
from tests.support.servers import Postgres

LARGE, USUAL = 2000, 50  # Videos in one collection, and in each of the others.
QUEUED, TRASHED = 100, 1000
SYLLABLES = [consonant + vowel for consonant in "bdfgklmnprstv" for vowel in "aeiou"]


@click.command()
@click.argument("video", type=VIDEO)
@click.option("--database", type=click.Choice(["sqlite", "postgres"]), default="sqlite", show_default=True)
@click.option("--videos", default=100_000, show_default=True)
@click.option("--collections", default=1000, show_default=True)
@click.option("--requests", default=100, show_default=True, help="For each row.")
def library(video: Path, database: str, videos: int, collections: int, requests: int) -> None:
    """Ask for each page, one request at a time, while VIDEO repeated to half an hour is being encoded.

    Each video has a description of 30 words, and eight in ten are public. PostgreSQL is started here.
    """
    with ExitStack() as stack:
        url = stack.enter_context(closing(Postgres())).new_database() if database == "postgres" else None
        product = stack.enter_context(running(**{"DATABASE_URL": url} if url else {}))
        open_database(url or f"sqlite:///{product.data}/onereel.db")
        loop(video, 1800, long := product.data / video.name)
        with product.paused():
            encoding = product.upload(long)
            pages = fill(videos, collections)
        next(status for status in product.follow(encoding, 0.1) if status.progress)
        rows = ([name, *latency(product.api, path, requests)] for name, path in pages.items())
        table([f"{videos:,} videos, {database}", "Median", "p99"], rows)
        if product.status(encoding).is_completed:
            raise SystemExit("The encode ended before the measuring did. Use a larger video.")


def fill(videos: int, collections: int) -> dict[str, str]:
    """Gives the pages to ask for. Every video has a stream like the one that is already there."""
    chance = random.Random(0)
    words = ["".join(chance.choices(SYLLABLES, k=chance.randint(2, 4))) for _ in range(20_000)]
    with db.connection_context():
        stream = Stream.get()
        rows = list(_videos(videos, words, chance))
        ids = [row["id"] for row in rows]
        groups = {str(uuid4()): chance.sample(ids, USUAL if n else LARGE) for n in range(collections)}
        with db.atomic():
            _insert(Video, rows)
            _insert(Stream, [stream.__data__ | {"id": each, "video_id": each} for each in ids])
            titles = [(each, " ".join(chance.sample(words, 3))) for each in groups]
            _insert(
                Collection,
                [{"id": i, "title": t, "search_text": t, "visibility": "public"} for i, t in titles],
            )
            members = [(each, *place) for each, held in groups.items() for place in enumerate(held)]
            _insert(Member, [{"collection_id": c, "position": n, "video_id": v} for c, n, v in members])
        fold_changed_rows()
        if not is_sqlite():  # As its autovacuum would within a minute.
            db.execute_sql("VACUUM ANALYZE")
    large, held = next(iter(groups.items()))
    listed = {row["id"] for row in rows if row["visibility"] == "public" and not row["trashed_at"]}
    late, last_page = [each for each in held if each in listed][-1], (videos - TRASHED) // 25
    return {
        "Home": "/",
        "Home, the last page": f"/?page={len(listed) // 24}",
        "Search, a rare word": f"/?q={words[0]}",
        "Search, a word in every title": "/?q=lecture",
        "Search, nothing found": "/?q=lecture+zzz",
        "Search, three letters that many have": f"/?q={words[0][:3]}",
        "Search, two letters that none has": "/?q=zz",
        "Search, a letter that all have": "/?q=a",
        "All collections": "/c",
        "Watch page": f"/watch/{late}",
        "Embed": f"/embed/{late}",
        "Collection of 2,000": f"/c/{large}?v={late}",
        "The same, searched": f"/c/{large}?v={late}&q={words[0][:3]}",
        "Its feed": f"/c/{large}/feed.xml",
        "The site's feed": "/feed.xml",
        "Sitemap index": "/sitemap.xml",
        "Sitemap, the last page": f"/sitemap.xml?page={len(listed) // 200}",
        "Admin table": "/admin",
        "Admin, the last page by title": f"/admin?sort=title&page={last_page}",
        "Admin, completed ones by plays": "/admin?sort=plays&status=completed",
        "Admin, a rare word": f"/admin?q={words[0]}",
        "Admin, two letters that none has": "/admin?q=zz",
        "Admin, a word in every title, by size": "/admin?q=lecture&sort=size",
        "Admin, one collection's videos": f"/admin?collection={large}&sort=length",
        "Admin, a video": f"/admin/videos/{late}",
        "Admin, all collections": "/admin/collections",
        "Admin, the collection of 2,000": f"/admin/collections/{large}",
        "Statistics": "/admin/statistics",
        "Trash": "/admin/trash",
        "Settings": "/admin/settings",
    }


def _videos(count: int, words: list[str], chance: random.Random) -> Iterator[dict[str, Any]]:
    """Oldest first, as they would have come. Those that wait are the newest."""
    start = now()
    for number in range(count):
        video_id = str(uuid4())
        yield {
            "id": video_id,
            "title": f"Lecture {number}: {' '.join(chance.sample(words, 3))}",
            "description": " ".join(chance.sample(words, 30)),
            "filename": f"recording-{number}.mp4",
            "visibility": chance.choices(["public", "unlisted", "private"], [8, 1, 1])[0],
            "created_at": start - timedelta(minutes=count - QUEUED - number),
            "trashed_at": start if number % (count // TRASHED or 2) == 1 else None,
            "processing_status": "queued" if number >= count - QUEUED else "completed",
            "size": chance.randrange(10**9),
            "duration": chance.uniform(10, 3600),
            "plays": int(chance.expovariate(0.01)),
            "work": 500,
            "downloadable": True,
            "stream_id": video_id,
            "manifest_url": f"/media/{video_id}/master.m3u8",
            "poster": f"{video_id}/poster.jpg",
        }


def _insert(model: Any, rows: list[dict[str, Any]]) -> None:
    for some in chunked(rows, 500):
        model.insert_many(some).execute()


if __name__ == "__main__":
    library()
