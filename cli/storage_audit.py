"""Comparing what storage has with what the database knows, for `doctor` and `backup` alike."""

from collections import Counter
from collections.abc import Container, Iterable, Iterator
from enum import Enum

import msgspec
from peewee import Database

from cli.best_effort import is_readable
from media.package.playlists import I_FRAMES, INDEX
from media.package.segments import INIT
from media.package.variants import Variant
from models.database import db
from models.discards import Discard
from models.referenced_keys import published_keys, referenced_keys
from models.sources import Source
from models.streams import Stream
from models.videos import Video
from storage.base import INCOMING, Storage

SEGMENTS = "*.m4s"  # One entry stands for all of a rendition's segments, which keeps the inventory small.


class Part(Enum):
    """Each with what to say of the videos in which it is damaged, and the remedy."""

    ORIGINAL = (
        "The originals of these videos are missing or cut short:",
        "Copy them back from a backup, or upload again.",
    )
    STREAM = (
        "The streams of these videos have files that are missing or cut short:",
        "Retry each, which makes its stream again from the original.",
    )
    POSTER = (
        "The chosen posters of these videos are missing or cut short:",
        "Choose each again on its video's page.",
    )

    def __init__(self, complaint: str, remedy: str) -> None:
        self.complaint, self.remedy = complaint, remedy


Damage = dict[Part, list[str]]  # A line for each video, which begins with its ID.


class Inventory:
    """The files that were found, in a listing or by reading them."""

    def __init__(self) -> None:
        self.sizes = Counter[str]()
        self.unreadable: set[str] = set()  # Keys, and the prefixes above them.

    def add(self, key: str, size: int) -> None:
        self.sizes[f"{key.rpartition('/')[0]}/{SEGMENTS}" if key.endswith(".m4s") else key] += size

    def add_unreadable(self, key: str) -> None:
        self.unreadable.update(_enclosing(key))


class StorageAudit(msgspec.Struct, frozen=True):
    damage: Damage
    unknown: dict[str, int]  # Bytes under each key or prefix


def audit_storage(storage: Storage, reads: bool) -> StorageAudit:
    """The server may be running, so only what is wrong both before and after the listing counts."""
    with db.connection_context():
        known, held_before = _known(), referenced_keys(db.obj)
    inventory = Inventory()
    for key, size in storage.sizes(""):
        inventory.add(key, size)
        if reads and not held_before.keys().isdisjoint(_enclosing(key)) and not is_readable(storage, key):
            inventory.add_unreadable(key)
    storage.verify()  # Or a volume that went meanwhile would pass for lost files.
    with db.connection_context():
        known |= _known()
        damage = find_damage(db.obj, inventory, held_before.keys())
    unknown = Counter[str]()
    for key, size in inventory.sizes.items():
        if known.isdisjoint(_enclosing(key)):
            unknown[next(name for name in _enclosing(key) if name == key or name.count("/") == 3)] += size
    return StorageAudit(damage, unknown)


def find_damage(database: Database, inventory: Inventory, sought: Container[str]) -> Damage:
    """What the database's videos lack, of the keys that were looked for."""
    damage: Damage = {part: [] for part in Part}
    for part, name, held, files in _expected(database):
        is_short = any(key not in inventory.sizes or inventory.sizes[key] < least for key, least in files)
        if held in sought and (is_short or held in inventory.unreadable):
            cause = " (a read failed)" if held in inventory.unreadable else ""
            damage[part].append(name + cause)
    return {part: lines for part, lines in damage.items() if lines}


def _expected(database: Database) -> Iterator[tuple[Part, str, str, Iterable[tuple[str, int]]]]:
    """Each referenced key, with its video's name and the files that it stands for."""
    oldest_first = Video.select().order_by(Video.created_at, Video.id)
    sources = oldest_first.select(Video.id, Video.title, Video.source_id, Source).join(
        Source, on=Source.video_id == Video.id, attr="source"
    )
    for video in sources.iterator(database):
        source = vars(video)["source"]
        which = "" if source.id == video.source_id else f", its other file {source.filename!r}"
        yield Part.ORIGINAL, _name(video) + which, source.key, [(source.key, source.size)]
    videos = oldest_first.select(Video, Stream.variants).left_outer_join(
        Stream, on=Stream.id == Video.stream_id
    )
    for video in videos.objects().iterator(database):
        for key in published_keys(video):
            if key.endswith("/"):
                yield Part.STREAM, _name(video), key, _stream_files(video, key)
            else:
                yield Part.POSTER, _name(video), key, [(key, 1)]


def _name(video: Video) -> str:
    return f"{video.id} {video.title!r}" if video.title else video.id


def _known() -> set[str]:
    streams = Stream.select(Stream.id, Stream.video_id)
    discards = (discard.prefix for discard in Discard.select())
    return {INCOMING, *referenced_keys(db.obj), *(stream.prefix for stream in streams), *discards}


def _stream_files(video: Video, prefix: str) -> Iterator[tuple[str, int]]:
    """What a viewer asks for, each with the least size that it can have."""
    for variant in msgspec.json.decode(vars(video)["variants"] or "[]", type=list[Variant]):
        yield f"{prefix}{variant.name}/{SEGMENTS}", variant.size
        yield f"{prefix}{variant.name}/{INIT}", 1
        yield f"{prefix}{variant.name}/{INDEX}", 1
        if variant.i_frame_bandwidths:
            yield f"{prefix}{variant.name}/{I_FRAMES}", 1
    for name in filter(None, (video.poster, video.storyboard)):
        yield prefix + name.partition("/")[2], 1


def _enclosing(key: str) -> list[str]:
    """Every prefix above a key, from the top, and then the key."""
    return [key[: end + 1] for end, letter in enumerate(key) if letter == "/"] + [key]
