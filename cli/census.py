"""Comparing what storage has with what the database knows."""

from collections import Counter
from collections.abc import Iterable, Iterator

import msgspec

from media.playlists import Variant
from media.segments import INIT
from models.database import db
from models.discards import Discard
from models.holdings import holdings, holdings_of
from models.streams import Stream
from models.videos import Video, original_key
from storage.base import INCOMING, Storage

SEGMENTS = "*.m4s"  # One entry stands for all of a rendition's segments, which keeps the tally small.


class Census(msgspec.Struct, frozen=True):
    lost_originals: list[str]  # IDs of videos
    broken_streams: list[str]
    lost_posters: list[str]
    unknown: dict[str, int]  # Bytes under each key or prefix


def take_census(storage: Storage) -> Census:
    """The server may be running, so only what is wrong both before and after the listing counts."""
    with db.connection_context():
        known, held_before = _known(), holdings(db.obj)
    sizes = _tally(storage.sizes(""))
    census = Census([], [], [], {})
    with db.connection_context():
        known |= _known()
        videos = Video.select(Video, Stream.variants).left_outer_join(Stream, on=Stream.id == Video.stream_id)
        for video in videos.objects().iterator():
            for held in held_before.keys() & holdings_of(video):
                if held == original_key(video.id):
                    if held not in sizes or sizes[held] < video.size:
                        census.lost_originals.append(video.id)
                elif held.endswith("/"):
                    if any(sizes[key] < least for key, least in _stream_files(video, held)):
                        census.broken_streams.append(video.id)
                elif held not in sizes:
                    census.lost_posters.append(video.id)
    for key, size in sizes.items():
        if known.isdisjoint(_enclosing(key)):
            name = next(name for name in _enclosing(key) if name == key or name.count("/") == 3)
            census.unknown[name] = census.unknown.get(name, 0) + size
    return census


def _known() -> set[str]:
    streams = Stream.select(Stream.id, Stream.video_id)
    discards = (discard.prefix for discard in Discard.select())
    return {INCOMING, *holdings(db.obj), *(stream.prefix for stream in streams), *discards}


def _tally(listing: Iterable[tuple[str, int]]) -> Counter[str]:
    sizes = Counter[str]()
    for key, size in listing:
        sizes[f"{key.rpartition('/')[0]}/{SEGMENTS}" if key.endswith(".m4s") else key] += size
    return sizes


def _stream_files(video: Video, prefix: str) -> Iterator[tuple[str, int]]:
    """What a viewer asks for, each with the least size that it can have."""
    for variant in msgspec.json.decode(vars(video)["variants"] or "[]", type=list[Variant]):
        yield f"{prefix}{variant.name}/{SEGMENTS}", variant.size
        yield f"{prefix}{variant.name}/{INIT}", 1
        yield f"{prefix}{variant.name}/index.m3u8", 1
    for name in filter(None, (video.poster, video.storyboard)):
        yield prefix + name.partition("/")[2], 1


def _enclosing(key: str) -> list[str]:
    """Every prefix above a key, from the top, and then the key."""
    return [key[: end + 1] for end, letter in enumerate(key) if letter == "/"] + [key]
