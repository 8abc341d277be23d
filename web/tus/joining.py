"""Putting an upload's video into a collection."""

import logging
from functools import lru_cache
from typing import Any

from media.filenames import natural_order
from models.library import folders, members
from models.library.collections import Collection
from models.uploads import Upload
from web.errors import ApiError, Problem, or_404

log = logging.getLogger(__name__)


def require_room(collection_id: str) -> None:
    found = Collection.get_or_none(Collection.id == collection_id)
    collection = or_404(found, "There is no such collection to upload into. It may have been deleted.")
    if members.is_full(collection.id):
        raise ApiError(Problem.INVALID, f"“{collection.title}” is full. {members.FULL}")


def join(collection_id: str, video_id: str, path: str | None) -> bool:
    return folders.join(collection_id, video_id, path, path_order)


def join_as_asked(upload_id: str) -> None:
    """In the transaction that makes the video, which is kept whatever has become of the collection."""
    upload = Upload.get_by_id(upload_id)  # It may have changed during the last request.
    try:
        if upload.collection_id and not join(upload.collection_id, upload.id, upload.path):
            raise members.MembersRefused("It has been deleted.")
    except members.MembersRefused as error:
        log.warning("[upload] Could not join its collection (%s) for video_id: %s", error, upload.id)


@lru_cache(maxsize=members.MAX_VIDEOS)  # Each file of a folder is compared with all that came before it.
def path_order(path: str) -> tuple[Any, ...]:
    return tuple(map(natural_order, path.split("/")))
