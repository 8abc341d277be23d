"""The limits on one connection, on a real server whose times are cut short."""

import json
import socket
import threading
from contextlib import ExitStack, suppress

import pytest
import uvicorn

from tests.support.waiting import free_port, wait_for
from web.server import capacity, connection

GET = b"GET / HTTP/1.1\r\nHost: a\r\n"
LARGE = b"GET /large HTTP/1.1\r\nHost: a\r\n\r\n"
BODY = bytes(4 * 2**20)


async def app(scope, receive, send):
    while (await receive()).get("more_body"):
        pass
    body = BODY if scope["path"] == "/large" else b"ok"
    await send(
        {"type": "http.response.start", "status": 200, "headers": [(b"content-length", b"%d" % len(body))]}
    )
    await send({"type": "http.response.body", "body": body})


@pytest.fixture
def server(monkeypatch):
    monkeypatch.setattr(connection, "CHECK_SECONDS", 0.02)
    config = uvicorn.Config(
        app,
        port=free_port(),
        http=connection.Connection,
        lifespan="off",
        log_config=None,
        timeout_keep_alive=99,
    )
    server = uvicorn.Server(config)
    (thread := threading.Thread(target=server.run)).start()
    wait_for(lambda: server.started)
    yield server
    server.should_exit = server.force_exit = True
    thread.join()


@pytest.fixture
def connect(server):
    def connect(data=b""):
        client = stack.enter_context(socket.socket())
        client.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 2**16)
        client.settimeout(30)
        client.connect(("127.0.0.1", server.config.port))
        client.sendall(data)
        return client

    with ExitStack() as stack:
        yield connect


def rest(client):
    """All that comes until the server ends the connection."""
    data = b""
    with suppress(ConnectionResetError):
        while more := client.recv(2**20):
            data += more
    return data


def is_answered(client):
    data = b""
    while not data.endswith(b"ok") and (more := client.recv(1000)):
        data += more
    return data.startswith(b"HTTP/1.1 200")


@pytest.mark.parametrize(
    "head",
    [
        GET + b"A: " + b"a" * 66_000,
        GET + b"A: " + b"a" * 66_000 + b"\r\n\r\n",
        GET + b"A: a\r\n" * 100 + b"\r\n",
        b"GET /" + b"a" * 66_000,
        b"POST / HTTP/1.1\r\nTransfer-Encoding: chunked\r\n\r\n0\r\n" + b"A: a\r\n" * 101,
    ],
    ids=["unfinished", "whole", "many fields", "address", "trailers"],
)
def test_a_head_over_the_limit_is_refused(connect, head):
    status, _, body = rest(connect(head)).partition(b"\r\n\r\n")
    assert status.startswith(b"HTTP/1.1 431") and json.loads(body)["error"]["code"] == "head_too_large"


def test_the_limit_is_for_each_head_and_not_for_bodies(connect):
    client, head = connect(), GET + b"A: " + b"a" * 60_000 + b"\r\n"
    chunks = (b"3e8\r\n" + bytes(1000) + b"\r\n") * 2000 + b"0\r\n\r\n"
    for request in (head + b"\r\n", head + b"Transfer-Encoding: chunked\r\n\r\n" + chunks, head + b"\r\n"):
        client.sendall(request)
        assert is_answered(client)


def test_a_head_must_arrive_in_time_however_it_drips(connect, monkeypatch):
    monkeypatch.setattr(connection, "HEAD_SECONDS", 0.1)
    idle, client = connect(), connect(GET + b"A: ")
    client.settimeout(0.01)

    def answer():
        with suppress(TimeoutError):
            return client.recv(1000)
        client.send(b"a")
        return None

    assert wait_for(answer).startswith(b"HTTP/1.1 408")
    idle.sendall(GET + b"\r\n")  # A proxy may open a connection long before it has a use for it.
    assert is_answered(idle)


@pytest.mark.parametrize(("limit", "request_"), [("IDLE_SECONDS", b""), ("SEND_SECONDS", LARGE)])
def test_a_silent_client_is_dropped(server, connect, monkeypatch, limit, request_):
    client = connect(request_)
    wait_for(lambda: server.server_state.connections)
    monkeypatch.setattr(connection, limit, 0.1)
    wait_for(lambda: not server.server_state.connections)
    assert len(rest(client)) < len(BODY)


def test_a_few_requests_may_be_pipelined_and_a_flood_may_not(connect):
    close = GET + b"Connection: close\r\n\r\n"
    assert rest(connect((GET + b"\r\n") * 3 + close)).count(b"200 OK") == 4
    assert b"200 OK" not in rest(connect((GET + b"\r\n") * 1000 + close))


def test_past_the_memory_limit_the_longest_stalled_goes_and_not_an_idle_one(connect, monkeypatch):
    monkeypatch.setattr(capacity, "MAX_HELD", 2.5 * len(BODY))
    idle, stalled = connect(), []
    for _ in range(3):
        stalled.append(connect(LARGE.replace(b"Host", b"Connection: close\r\nHost")))
        assert stalled[-1].recv(1, socket.MSG_PEEK)
    assert [rest(client).endswith(BODY) for client in reversed(stalled)] == [True, True, False]
    idle.sendall(GET + b"\r\n")
    assert is_answered(idle)
