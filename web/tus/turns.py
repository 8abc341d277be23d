"""One request at a time works on an upload, and the newest wins, so a dead connection never blocks a resume.

Within this process the older request is asked to keep what it has and leave. One in another process is
fenced off in the database: it loses at most its last second of bytes, which were never acknowledged.
"""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field

from models.uploads import Upload
from web.errors import Problem, Refusal
from web.routing import in_database

PATIENCE = 10


@dataclass
class Turn:
    is_wanted: bool = False
    over: asyncio.Event = field(default_factory=asyncio.Event)


_turns: dict[str, Turn] = {}


@asynccontextmanager
async def turn_at(upload_id: str) -> AsyncIterator[tuple[Upload, Turn]]:
    earlier = _turns.get(upload_id)
    turn = _turns[upload_id] = Turn()
    try:
        if earlier:
            earlier.is_wanted = True
            with suppress(TimeoutError):
                await asyncio.wait_for(earlier.over.wait(), PATIENCE)
        if not (upload := await in_database(Upload.take, upload_id)):
            raise Refusal(Problem.NOT_FOUND, "There is no such upload. It may have expired.")
        yield upload, turn
    finally:
        turn.over.set()
        if _turns.get(upload_id) is turn:
            del _turns[upload_id]


def taken_over() -> Refusal:
    return Refusal(Problem.CONFLICT, "A newer request took this upload over. Ask for its offset with HEAD.")
