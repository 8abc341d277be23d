import asyncio
from types import SimpleNamespace

from web.errors import Problem
from web.tus import transfer
from web.tus.locks import UploadLock


async def test_a_body_that_falls_silent_is_given_up_after_its_bytes(monkeypatch):
    monkeypatch.setattr(transfer, "SILENCE_SECONDS", 0.2)
    messages = asyncio.Queue()
    messages.put_nowait({"type": "http.request", "body": b"abc", "more_body": True})
    body, chunks = transfer.Body(SimpleNamespace(receive=messages.get), UploadLock()), []
    while not body.interruption:
        chunks += await body.batch()
    assert (chunks, body.is_whole, body.interruption.problem) == ([b"abc"], False, Problem.TIMED_OUT)


async def test_a_body_that_a_newer_request_wants_says_so():
    body = transfer.Body(SimpleNamespace(receive=asyncio.Queue().get), UploadLock(is_wanted=True))
    await body.batch()
    assert body.interruption.message.startswith("A newer request took this upload over.")
