"""Changing which videos a collection has, and their order. Each change says whether the collection exists."""

from collections.abc import Callable, Collection, Sequence
from typing import Literal

from peewee import chunked

from models.database import db, is_sqlite, marks
from models.library.collections import Member, edit_collection
from models.library.search import sort_key
from models.videos import DATE, TRASHED, Video

MAX_VIDEOS = 5000
FULL = f"A collection holds at most {MAX_VIDEOS:,} videos."


class MembersRefused(Exception):
    """The message says why."""


def is_full(collection_id: str) -> bool:
    return Member.select().where(Member.collection_id == collection_id).count() >= MAX_VIDEOS


def replace(collection_id: str, video_ids: Sequence[str]) -> bool:
    """Those in the trash are not shown, so nobody can have meant to take them out. They keep their places."""

    def change(old: list[str]) -> list[str]:
        new = list(dict.fromkeys(video_ids))
        is_trashed = Video.id.in_(old) & TRASHED
        kept = {video_id for (video_id,) in db.execute(Video.select(Video.id).where(is_trashed))} - set(new)
        for position, video_id in enumerate(old):
            if video_id in kept:
                new.insert(position, video_id)
        return new

    return rearrange(collection_id, change)


def place(collection_id: str, video_ids: Sequence[str], before: str | None = None) -> bool:
    """Put these in front of a member, or else at the end. Any that were in it are moved."""

    def change(old: list[str]) -> list[str]:
        if before is not None and before not in old:
            raise MembersRefused("The video named in `before` is not in the collection.")
        placed, cut = dict.fromkeys(video_ids), len(old) if before is None else old.index(before)
        ahead, behind = ([each for each in part if each not in placed] for part in (old[:cut], old[cut:]))
        return [*ahead, *placed, *behind]

    return rearrange(collection_id, change)


def add(collection_id: str, video_ids: Sequence[str]) -> bool:
    """At the end. Any that are in it stay where they are."""
    return rearrange(collection_id, lambda old: list(dict.fromkeys([*old, *video_ids])))


def remove(collection_id: str, video_ids: Collection[str]) -> bool:
    return rearrange(collection_id, lambda old: [each for each in old if each not in video_ids])


def sort(collection_id: str, by: Literal["title", "date"], *, descending: bool) -> bool:
    def change(old: list[str]) -> list[str]:
        rows = db.execute(Video.select(Video.id, Video.title, DATE).where(Video.id.in_(old)))
        keys = {video_id: sort_key(title) if by == "title" else date for video_id, title, date in rows}
        return sorted((each for each in old if each in keys), key=keys.__getitem__, reverse=descending)

    return rearrange(collection_id, change)


def rearrange(collection_id: str, change: Callable[[list[str]], list[str]]) -> bool:
    """`change` goes from the IDs in their order to the new ones. Only the rows that differ are written."""
    is_member = Member.collection_id == collection_id
    with db.atomic():
        if not edit_collection(collection_id):
            return False
        rows = Member.select(Member.video_id, Member.position).where(is_member).order_by(Member.position)
        old: dict[str, int] = dict(db.execute(rows).fetchall())
        new = change(list(old))
        if len(new) > MAX_VIDEOS:
            raise MembersRefused(FULL)
        moved, removed = {each: at for at, each in enumerate(new) if old.get(each) != at}, old.keys() - new
        held = _hold_videos([*moved, *removed])
        if missing := [each for each in moved if each not in held and each not in old]:
            raise MembersRefused(f"There is no video with the ID {missing[0]}. It may have been deleted.")
        Member.delete().where(is_member, Member.video_id.in_(removed)).execute()
        _store([(collection_id, each, at) for each, at in moved.items() if each in held])
        return True


def _hold_videos(video_ids: list[str]) -> set[str]:
    """Gives those that exist, and keeps them from being deleted. In the order that deleting takes them."""
    query, values = Video.select(Video.id).where(Video.id.in_(video_ids)).order_by(Video.id).sql()
    return {each for (each,) in db.execute_sql(query if is_sqlite() else f"{query} FOR KEY SHARE", values)}


def _store(rows: list[tuple[str, str, int]]) -> None:
    """In plain SQL, since building so long a query would cost more than running it."""
    for some in chunked(rows, 1000):
        places = ", ".join(map(marks, some))
        db.execute_sql(
            f"INSERT INTO collection_videos (collection_id, video_id, position) VALUES {places} "
            "ON CONFLICT (video_id, collection_id) DO UPDATE SET position = excluded.position",
            [value for row in some for value in row],
        )
