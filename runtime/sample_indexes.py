"""A published stream's sample indexes: reading them, and making those that it lacks from its segments."""

from collections.abc import Collection, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

import msgspec
from peewee import chunked

from media.package import fmp4
from media.package.sample_index import SAMPLE_INDEX, SampleIndex, read_index, write_index
from media.package.segments import INIT, segment_file
from media.plan import Plan, Rendition
from models.database import db
from models.streams import Stream
from models.videos import Video, video_prefix
from runtime.services import services
from storage.base import Missing, StorageError

READS_IN_FLIGHT = 16


class DamagedStream(Exception):
    """One of its files is missing, or is not what was stored."""


def stored_index(prefix: str, rendition: str) -> SampleIndex | None:
    """Under a stream's prefix. None if it has to be made."""
    with suppress(Missing), services().storage.read(f"{prefix}{rendition}/{SAMPLE_INDEX}") as reading:
        return read_index(reading.read, reading.size)
    return None


def make_indexes(stream_id: str, names: Collection[str] | None = None) -> None:
    """Those that these renditions lack, or all. Any process may, since all would store the same bytes.

    Call it with no database connection.
    """
    with db.connection_context():
        if not (stream := Stream.get_or_none(Stream.id == stream_id)):
            return
    plan = msgspec.json.decode(stream.plan, type=Plan)
    for rendition in (plan if names is None else plan.only(names)).renditions:
        if not stored_index(stream.prefix, rendition.name):
            try:
                _store_index(f"{stream.prefix}{rendition.name}/", plan, rendition)
            except OSError as error:
                raise StorageError(f"A temporary file could not be written: {error.strerror}.") from error
            finally:
                is_gone = _remove_if_gone(stream)
            if is_gone:
                return


def _store_index(folder: str, plan: Plan, rendition: Rendition) -> None:
    storage = services().storage
    with TemporaryDirectory(prefix="onereel-") as scratch:
        try:
            init = b"".join(storage.read(folder + INIT))
            with (path := Path(scratch, SAMPLE_INDEX)).open("wb") as file:
                write_index(file, plan, rendition, init, _heads(folder, plan, rendition))
        except (Missing, ValueError) as error:
            raise DamagedStream(f"{folder} cannot be indexed. {error}") from None
        storage.put({folder + SAMPLE_INDEX: path})


def _heads(folder: str, plan: Plan, rendition: Rendition) -> Iterator[bytes]:
    def read(number: int) -> bytes:
        size = fmp4.head_size(plan, rendition, number)
        with services().storage.read(folder + segment_file(number), 0, size) as reading:
            return reading.read()

    with ThreadPoolExecutor(READS_IN_FLIGHT) as threads:
        # In batches, so that few heads wait in memory, and a process that stops waits for few.
        for numbers in chunked(range(plan.segment_count), 8 * READS_IN_FLIGHT):
            yield from threads.map(read, numbers)


def _remove_if_gone(stream: Stream) -> bool:
    """It may have been swept while the index was made, and nothing else would ever remove that."""
    with db.connection_context():
        if Stream.select().where(Stream.id == stream.id).exists():
            return False
        has_video = Video.select().where(Video.id == stream.video_id).exists()
    services().storage.delete(stream.prefix if has_video else video_prefix(stream.video_id))
    return True
