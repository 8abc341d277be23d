"""Streaming a request's body to storage. The event loop reads one batch while a thread stores the last."""

import asyncio
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

from starlette.requests import ClientDisconnect, Request

from web.errors import ApiError, Problem
from web.tus.locks import UploadLock, taken_over
from web.tus.writer import BodyWriter

BATCH_BYTES = 2 * 2**20
BATCH_SECONDS = 0.1
SILENCE_SECONDS = 60


class Body:
    """A request's body in batches. However it ends, the bytes before the end are given first."""

    def __init__(self, request: Request, lock: UploadLock) -> None:
        self.receive, self.lock = request.receive, lock
        self.heard_at = time.monotonic()
        self.is_whole = False
        self.interruption: Exception | None = None

    async def batch(self) -> list[bytes]:
        chunks, size = [], 0
        with suppress(TimeoutError):
            async with asyncio.timeout(BATCH_SECONDS):
                while size < BATCH_BYTES and not self.is_whole:
                    message = await self.receive()
                    if message["type"] == "http.disconnect":
                        self.interruption = ClientDisconnect()
                        break
                    chunks.append(message["body"])
                    size += len(message["body"])
                    self.is_whole = not message.get("more_body")
                    self.heard_at = time.monotonic()
        if not self.is_whole and self.lock.is_wanted:
            self.interruption = taken_over()
        elif time.monotonic() - self.heard_at > SILENCE_SECONDS:
            self.interruption = ApiError(Problem.TIMED_OUT, headers={"Connection": "close"})
        return chunks


async def transfer(request: Request, writer: BodyWriter, lock: UploadLock) -> None:
    """Append the body to the upload. One that is interrupted raises, after keeping what it can."""
    run = asyncio.get_running_loop().run_in_executor
    body = Body(request, lock)
    # A thread of its own keeps the steps in order, and leaves the shared ones to pages and polls.
    thread = ThreadPoolExecutor(max_workers=1, thread_name_prefix="upload")
    storing = run(thread, writer.open)
    try:
        while not (body.is_whole or body.interruption):
            chunks = await body.batch()
            await storing
            storing = run(thread, writer.write, chunks)
        await storing
        await run(thread, writer.commit, body.is_whole)
    finally:
        storing.cancel()
        closing = run(thread, writer.close)
        thread.shutdown(wait=False)
        await closing
    if body.interruption:
        raise body.interruption
