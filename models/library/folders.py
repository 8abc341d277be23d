"""Videos that come from a folder. Each keeps its path, which starts with the folder's own name."""

from collections import Counter
from collections.abc import Callable, Mapping
from itertools import accumulate
from typing import Any

from models.database import db
from models.library.collections import Collection, Member
from models.library.contents import videos_in
from models.library.members import rearrange
from models.videos import KEPT, Video

Order = Callable[[str], Any]  # A sort key for paths.


def join(collection_id: str, video_id: str, path: str | None, order: Order) -> bool:
    """Add a video among the others of its folder, or else at the end. A member stays where it is."""
    is_member = Member.collection_id == collection_id

    def change(old: list[str]) -> list[str]:
        if video_id in old:
            return old
        rows = Member.select(Member.video_id, Member.path).where(is_member, Member.path.is_null(False))
        paths = dict(db.execute(rows).fetchall()) if path else {}
        place = place_for(path or "", [paths.get(each) for each in old], order)
        return [*old[:place], video_id, *old[place:]]

    with db.atomic():
        if not rearrange(collection_id, change):
            return False
        if path:
            Member.update(path=path).where(is_member, Member.video_id == video_id).execute()
        return True


def place_for(path: str, paths: list[str | None], order: Order) -> int:
    """Where the fewest of its folder are on its wrong side, so one that was moved draws no others along."""
    folder, own = path.partition("/")[0] + "/", order(path)
    siblings = {at: order(each) for at, each in enumerate(paths) if each and each.startswith(folder)}
    if not siblings:
        return len(paths)
    places = [min(siblings), *(at + 1 for at in siblings)]
    gains = accumulate((1 if key <= own else -1 for key in siblings.values()), initial=0)
    return max(zip(gains, places, strict=True))[1]


def made_from(sizes: Mapping[str, int]) -> Collection | None:
    """The collection of a folder with these files, by path. Most of its own must be among them, since two
    folders may share a name and an intro."""
    rows = Member.select(Member.collection_id, Member.path, Video.size).join(
        Video, on=Video.id == Member.video_id
    )
    alike = db.execute(rows.where(Video.size.in_(set(sizes.values())), KEPT))
    matches = Counter(collection_id for collection_id, path, size in alike if sizes.get(path) == size)
    for collection_id, count in matches.most_common():
        own = videos_in(collection_id, KEPT & Member.path.is_null(False), Video.id).order_by()
        found = Collection.get_or_none(Collection.id == collection_id, Collection.import_key.is_null(False))
        if found and count * 2 > own.count():
            return found
    return None
