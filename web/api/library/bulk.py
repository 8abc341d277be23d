"""Doing one thing to many videos."""

from collections.abc import Callable
from typing import Annotated, Literal

from msgspec import Meta, Struct

from models.database import db
from models.library import members
from models.library.catalog import videos_by_id
from models.library.collections import edit_collection
from models.library.edits import edit
from models.queue import commands, trash
from models.videos import Video, Visibility
from runtime.disk_reserve import with_disk_reserve
from web.api.background import sweep_soon, wake_worker_soon
from web.api.library.members import refusing_members
from web.api.operations import Id, Input
from web.errors import ApiError, Problem, or_404

Action = Literal[
    "retry",
    "cancel",
    "delete",
    "trash",
    "restore",
    "set_visibility",
    "add_to_collection",
    "remove_from_collection",
    "move_to_collection",
]

# The actions that each optional field goes with.
NEEDED_BY = {
    "visibility": ("set_visibility",),
    "collection": ("add_to_collection", "move_to_collection"),
    "from_collection": ("remove_from_collection", "move_to_collection"),
}


class Bulk(Input, frozen=True):
    action: Action
    ids: Annotated[list[Id], Meta(max_length=200)]
    visibility: Visibility | None = None
    collection: Annotated[Id, Meta(description="The one that they join, at its end")] | None = None
    from_collection: Annotated[Id, Meta(description="The one that they leave")] | None = None


class BulkResult(Struct, frozen=True):
    done: list[str]
    skipped: list[str]


def act_in_bulk(body: Bulk) -> BulkResult:
    """Do one thing to many videos. Those that are missing or in the wrong state are skipped."""
    for field, actions in NEEDED_BY.items():
        if (body.action in actions) != bool(getattr(body, field)):
            names = " or ".join(f"`{action}`" for action in actions)
            raise ApiError(Problem.INVALID, f"`{field}` goes with the action {names}, and only with it.")
    done = with_disk_reserve(_move if body.collection or body.from_collection else _act_on_each, body)
    wake_worker_soon()
    sweep_soon()
    ids = dict.fromkeys(body.ids)
    return BulkResult([i for i in ids if i in done], [i for i in ids if i not in done])


def _act_on_each(body: Bulk) -> set[str]:
    actions: dict[str, Callable[[str], bool]] = {
        "retry": commands.retry,
        "cancel": commands.cancel,
        "delete": commands.delete,
        "trash": trash.trash,
        "restore": trash.restore,
        "set_visibility": lambda video_id: edit(video_id, visibility=body.visibility),
    }
    with db.atomic():  # In one order, so that two of these cannot deadlock.
        return {video_id for video_id in sorted(set(body.ids)) if actions[body.action](video_id)}


def _move(body: Bulk) -> set[str]:
    with refusing_members(), db.atomic():
        for collection_id in sorted(filter(None, (body.collection, body.from_collection))):
            or_404(edit_collection(collection_id), "There is no such collection.")
        video_ids = [video.id for video in videos_by_id(body.ids, Video.id)]
        if body.from_collection and body.from_collection != body.collection:
            members.remove(body.from_collection, set(video_ids))
        if body.collection:
            members.add(body.collection, video_ids)
    return set(video_ids)
