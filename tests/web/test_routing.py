"""Reading a request's body."""

import asyncio

import pytest
from starlette.requests import Request

from web import routing
from web.errors import ApiError, Problem


def sending(*chunks, length=None):
    """A request that falls silent after its chunks, unless the last one is empty."""
    messages = asyncio.Queue()
    for chunk in chunks:
        messages.put_nowait({"type": "http.request", "body": chunk, "more_body": bool(chunk)})
    headers = [(b"content-length", b"%d" % length)] if length else []
    return Request({"type": "http", "headers": headers}, messages.get)


async def test_a_body_may_reach_the_limit():
    await routing.read_body(request := sending(b"a" * 1000, b"b" * 24, b""), 1024)
    assert routing.body(request) == b"a" * 1000 + b"b" * 24


@pytest.mark.parametrize(
    ("chunks", "length", "problem", "cause"),
    [
        ([], 1025, Problem.TOO_LARGE, "limit of 1 KiB"),
        ([b"a" * 1000, b"b" * 25], None, Problem.TOO_LARGE, "limit of 1 KiB"),
        ([b"a"], 2, Problem.TIMED_OUT, "stopped arriving"),
    ],
    ids=["announced", "sent", "silent"],
)
async def test_the_rest_of_a_refused_body_is_not_waited_for(monkeypatch, chunks, length, problem, cause):
    monkeypatch.setattr(routing, "BODY_TIMEOUT", 0.05)
    with pytest.raises(ApiError) as refusal:
        await routing.read_body(sending(*chunks, length=length), 1024)
    assert refusal.value.problem is problem and cause in refusal.value.message
