"""Keeping a collection's sums equal to those of its videos.

A video brings its whole history when it joins, and takes it along when it leaves. That is made up for when
it is next played or the collection's statistics are next read, so changing a collection need not know of it.
"""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from typing import Literal

from models.database import db
from models.statistics.adding import DAYS, REFERRERS, add_curves, among, insert, stored_curves
from models.statistics.tables import ANY_CONTENT, sole_writer

VIDEOS_AT_ONCE = 50  # In one transaction, so that others may write in between.

Side = Literal["video_id", "collection_id"]
Pair = tuple[str, str]  # A collection's ID and a video's.


def catch_up(collection_id: str) -> None:
    while any(_changes("collection_id", [collection_id])):
        with sole_writer():
            joined, left = _changes("collection_id", [collection_id])
            _apply(joined[:VIDEOS_AT_ONCE], left[:VIDEOS_AT_ONCE])


def collections_of(video_ids: Sequence[str]) -> list[Pair]:
    """Inside `sole_writer`. Whatever is then added to one of the videos must be added to these too."""
    _apply(*_changes("video_id", video_ids))
    return among("SELECT collection_id, video_id FROM summed_videos WHERE video_id IN {}", video_ids)


def _changes(side: Side, ids: Sequence[str]) -> tuple[list[Pair], list[Pair]]:
    """Those who have joined with something to bring, and those who have left."""

    def missing(table: str, other: str, condition: str = "") -> list[Pair]:
        same = "b.video_id = a.video_id AND b.collection_id = a.collection_id"
        absent = f"NOT EXISTS (SELECT 1 FROM {other} b WHERE {same})"
        return among(
            f"SELECT collection_id, video_id FROM {table} a WHERE {side} IN {{}} AND {absent} {condition}",
            ids,
        )

    is_played = "AND EXISTS (SELECT 1 FROM subjects WHERE subjects.id = a.video_id)"
    return missing("collection_videos", "summed_videos", is_played), missing(
        "summed_videos", "collection_videos"
    )


def _apply(joined: list[Pair], left: list[Pair]) -> None:
    for collection_id, video_ids in _by_collection(joined).items():
        insert("subjects", [(collection_id, None, collection_id)])
        _add(collection_id, video_ids, 1)
    insert("summed_videos", joined)
    for collection_id, video_ids in _by_collection(left).items():
        _add(collection_id, video_ids, -1)
        forget = f"DELETE FROM summed_videos WHERE collection_id = {db.param} AND video_id IN {{}}"
        among(forget, video_ids, collection_id)


def _by_collection(pairs: Iterable[Pair]) -> dict[str, list[str]]:
    grouped = defaultdict(list)
    for collection_id, video_id in pairs:
        grouped[collection_id].append(video_id)
    return grouped


def _add(collection_id: str, video_ids: list[str], sign: int) -> None:
    for sums in (DAYS, REFERRERS):
        sums.add_subjects(collection_id, video_ids, sign)
    places = zip(*stored_curves(video_ids).values(), strict=True)
    curve = Counter({place: sign * sum(counts) for place, counts in enumerate(places)})
    add_curves({(collection_id, ANY_CONTENT): curve})
