"""One client's connection. uvicorn bounds neither a head's size and time, nor the time of sending."""

import asyncio
import socket
from contextlib import suppress

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle

from web.errors import ApiError, Problem, error_body
from web.server.capacity import GONE, capacity

MAX_HEAD = 64 * 1024
MAX_FIELDS = 100
MAX_PIPELINED = 4
MAX_UNREAD = 384 * 1024  # uvicorn stops reading by the time that it has this much of a request.

HEAD_SECONDS = 20  # From a head's first byte to its last.
SEND_SECONDS = 60  # In which a client must take some of an answer.
IDLE_SECONDS = 130  # Caddy keeps an idle connection for 120 s, and must never find it just closed.
CHECK_SECONDS = 2

WRITE_BUFFER = 16 * 1024
KERNEL_UNSENT = 256 * 1024  # Left alone, the kernel queues 4 MB for each client, and hides its progress.


class Connection(HttpToolsProtocol):
    def connection_made(self, transport: asyncio.Transport) -> None:  # type: ignore[override]
        super().connection_made(transport)
        transport.set_write_buffer_limits(high=WRITE_BUFFER, low=0)
        with suppress(OSError):  # The client may have gone already.
            own = transport.get_extra_info("socket")
            own.setsockopt(socket.IPPROTO_TCP, socket.TCP_NOTSENT_LOWAT, KERNEL_UNSENT)
        self._requests: list[RequestResponseCycle] = []  # Those that are not answered yet.
        self._head_began: float | None = None
        self._head_size = 0  # Of the fields that the parser has handed over.
        self._unparsed = 0  # Bytes since it last gave a whole head or some of a body.
        self._received = self._left_over = self._unsent = 0
        self._gone = self.loop.create_future()
        self._progressed_at = self.loop.time()
        self._timer = self.loop.call_later(CHECK_SECONDS, self._check)
        capacity.add(self.transport)

    def connection_lost(self, exc: Exception | None) -> None:
        capacity.remove(self.transport)
        self._timer.cancel()
        self._gone.set_result(None)
        for request in self._requests:  # uvicorn tells only the last of them.
            request.disconnected = True
            request.message_event.set()
        self._unset_keepalive_if_required()
        super().connection_lost(exc)

    # Receiving

    def data_received(self, data: bytes) -> None:
        self._unparsed += len(data)
        self._received += len(data)
        super().data_received(data)
        if self._unparsed > MAX_HEAD:
            self._refuse(Problem.HEAD_TOO_LARGE)
        self._note_held()

    def on_message_begin(self) -> None:
        super().on_message_begin()
        self.scope[GONE] = self._gone  # type: ignore[literal-required]
        self._head_began, self._head_size = self.loop.time(), 0

    def on_url(self, url: bytes) -> None:
        self._count_in_head(len(url))
        super().on_url(url)

    def on_header(self, name: bytes, value: bytes) -> None:
        self._count_in_head(len(name) + len(value))
        super().on_header(name, value)

    def on_headers_complete(self) -> None:
        if len(self._requests) >= MAX_PIPELINED:
            raise self._refuse(Problem.OVERLOADED)
        super().on_headers_complete()
        self._requests.append(self.cycle)
        self._head_began, self._unparsed = None, 0
        self._progress()

    def on_body(self, body: bytes) -> None:
        super().on_body(body)
        self._unparsed = 0
        if self._requests:  # What comes after a refusal keeps nothing alive.
            self._progress()

    def send_400_response(self, msg: str) -> None:
        self._refuse(Problem.INVALID)

    def _count_in_head(self, size: int) -> None:
        self._head_size += size
        if self._head_size > MAX_HEAD or len(self.headers) >= MAX_FIELDS:
            raise self._refuse(Problem.HEAD_TOO_LARGE)

    def _refuse(self, problem: Problem) -> ApiError:
        """End the connection. Raising the result stops the parser too."""
        if self.transport.is_closing():
            pass
        elif any(request.response_started for request in self._requests):  # It would land inside that answer.
            self.transport.abort()
        else:
            body = error_body(problem, problem.message)
            head = f"Content-Type: application/json\r\nContent-Length: {len(body)}\r\nConnection: close"
            self.transport.write(f"HTTP/1.1 {problem.status} \r\n{head}\r\n\r\n".encode() + body)
            self.transport.close()
        return ApiError(problem)

    # Sending

    def pause_writing(self) -> None:
        super().pause_writing()
        capacity.blocked.add(self.transport)
        self._progress()

    def resume_writing(self) -> None:
        super().resume_writing()
        self._left_over = 0
        capacity.blocked.discard(self.transport)
        self._progress()
        self._note_held()

    def on_response_complete(self) -> None:
        self._requests.pop(0)
        # An answer that is sent in chunks leaves nothing here, so a live viewer is never dropped for memory.
        self._left_over = self.transport.get_write_buffer_size()
        if not self._requests and self._head_began is None:
            self._received = 0
        self._progress()
        self._note_held()
        super().on_response_complete()

    # Limits

    def _progress(self) -> None:
        self._progressed_at = self.loop.time()
        capacity.note_progress(self.transport)

    def _note_held(self) -> None:
        capacity.note_held(self.transport, min(self._received, MAX_UNREAD) + self._left_over)

    def _check(self) -> None:
        """While a request is being worked on, the app has limits of its own."""
        self._timer = self.loop.call_later(CHECK_SECONDS, self._check)
        if (unsent := self.transport.get_write_buffer_size()) != self._unsent:
            self._unsent = unsent
            self._progress()
        now = self.loop.time()
        silence = now - self._progressed_at
        if silence > SEND_SECONDS if unsent else silence > IDLE_SECONDS and not self._requests:
            self.transport.abort()
        elif self._head_began is not None and now - self._head_began > HEAD_SECONDS and not self._requests:
            self._refuse(Problem.TIMED_OUT)
