"""One request at a time works on an upload, and the newest wins, so a dead connection never blocks a resume.

Within this process the older request is asked to keep what it has and leave. One in another process is
fenced off in the database: it loses at most its last second of bytes, which were never acknowledged.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from models.uploads import Upload
from web.errors import ApiError, Problem, or_404
from web.threads import in_database

RELEASE_TIMEOUT = 10


@dataclass
class UploadLock:
    is_wanted: bool = False
    released: asyncio.Event = field(default_factory=asyncio.Event)


_locks: dict[str, UploadLock] = {}


@asynccontextmanager
async def lock_upload(upload_id: str) -> AsyncIterator[tuple[Upload, UploadLock]]:
    earlier = _locks.get(upload_id)
    lock = _locks[upload_id] = UploadLock()
    try:
        if earlier:
            earlier.is_wanted = True
            with suppress(TimeoutError):
                await asyncio.wait_for(earlier.released.wait(), RELEASE_TIMEOUT)
        upload = await in_database(Upload.take, upload_id)
        yield or_404(upload, "There is no such upload. It may have expired."), lock
    finally:
        lock.released.set()
        if _locks.get(upload_id) is lock:
            del _locks[upload_id]


def taken_over() -> ApiError:
    return ApiError(Problem.CONFLICT, "A newer request took this upload over. Ask for its offset with HEAD.")
