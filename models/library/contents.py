"""Reading what collections hold. `shown` is always a condition on videos, which the access rule decides."""

from typing import Any

from peewee import SQL, fn

from models.database import db
from models.library.collections import Collection, Member
from models.videos import KEPT, Status, Video, Visibility

# One that is still being processed has its page, but one that has failed has nothing to show.
WATCHABLE = KEPT & (Video.manifest_url.is_null(False) | (Video.processing_status != Status.FAILED))


def open_to_strangers(visibility: str) -> Any:
    """What a collection of this visibility shows to someone with no password and no signed link."""
    reach = (
        [Visibility.PUBLIC] if visibility == Visibility.PUBLIC else [Visibility.PUBLIC, Visibility.UNLISTED]
    )
    return WATCHABLE & Video.visibility.in_(reach) & Video.password_hash.is_null()


def videos_in(collection_id: Any, shown: Any, *columns: Any) -> Any:
    """As a query, in order."""
    # A cross join keeps SQLite from starting with the videos.
    joined = Member.select(*columns).join(Video, "CROSS JOIN")
    is_shown = (Video.id == Member.video_id) & (Member.collection_id == collection_id) & shown
    return joined.where(is_shown).order_by(Member.position)


def ids_in(collection_id: str, shown: Any) -> list[str]:
    return [video_id for (video_id,) in db.execute(videos_in(collection_id, shown, Video.id))]


def shows_any(shown: Any) -> Any:
    """A condition on collections."""
    return fn.EXISTS(videos_in(Collection.id, shown, SQL("1")).order_by())


def overviews(collection_ids: list[str], shown: Any) -> dict[str, tuple[int, str | None]]:
    """Of each collection, how many videos it shows, and the first poster among them as `video ID/name`."""
    poster = fn.COALESCE(Video.custom_poster, Video.poster)
    videos = videos_in(Collection.id, shown, fn.COUNT(SQL("*"))).order_by()
    first = videos_in(Collection.id, shown & poster.is_null(False), Video.id.concat("/").concat(poster))
    rows = Collection.select(Collection.id, videos, first.limit(1)).where(Collection.id.in_(collection_ids))
    return {collection_id: (count, name) for collection_id, count, name in db.execute(rows)}


def collection_holding(video_id: str, collection_id: str) -> Collection | None:
    """Only what the access rule reads of it. In plain SQL, since it runs for every segment served."""
    query = (
        "SELECT visibility, password_hash FROM collections JOIN collection_videos ON collection_id = id "
        f"WHERE id = {db.param} AND video_id = {db.param}"
    )
    for visibility, password_hash in db.execute_sql(query, (collection_id, video_id)).fetchall():
        return Collection(id=collection_id, visibility=visibility, password_hash=password_hash)
    return None
