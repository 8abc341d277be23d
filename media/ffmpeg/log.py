"""A running FFmpeg's log. It is the only place that tells of a failed read or of damage: FFmpeg exits 0."""

import errno
import os
import re
import selectors
import threading
from collections import Counter, deque
from enum import Enum

LINES = 40
MAX_LINE = 4096
MAX_MESSAGES = 1000
# What a failing disk, a lost mount or a vanished file gives.
DISK_ERRORS = (
    *(errno.EIO, errno.ENXIO, errno.ENODEV, errno.EBADMSG, errno.ENOENT, errno.EACCES, errno.ESTALE),
    *(errno.ENOTCONN, errno.ETIMEDOUT, errno.ECONNABORTED, errno.ECONNRESET, errno.EHOSTDOWN),
)
GEOMETRY_CODE = 169.43  # The filter graph prints it. It can print only numbers.


class LogEvent(Enum):
    """Lines that mean something, as FFmpeg 5.1 to 9 word them. A line is the first event that it matches."""

    # An empty packet, which in Ogg or AVI only says that nothing has changed, is an "Invalid argument".
    UNDECODABLE = (
        "([Ee]rror while decoding|Error submitting packet to decoder|Decoding error)(?!.*Invalid argument)"
        "|corrupt decoded frame|Error parsing Opus"
    )
    READ_ERROR = "|".join(
        ["Read error", "I/O error", "Structure needs cleaning", *map(os.strerror, DISK_ERRORS)]
    )
    SHORT_PACKET = r"Packet corrupt \(.*\)"
    DEMUXER_GAVE_UP = "^(file|subfile|concatf)[:,].*: |Error during demuxing"
    GEOMETRY_CHANGED = f"(^| ){GEOMETRY_CODE:f}$"


NEW_STREAM = re.compile(r"New (?:audio|video) stream (?:0:|with index )(\d+) at pos:(\d+)")


class Log:
    def __init__(self) -> None:
        self.new_streams: dict[int, int] = {}  # the first byte of each that began after FFmpeg's analysis
        self._lock = threading.Lock()
        self._pipe: int | None = None
        self._lines: deque[str] = deque(maxlen=LINES)
        self._unended = b""
        self._events: Counter[LogEvent] = Counter()
        self._messages: dict[LogEvent, set[str]] = {LogEvent.READ_ERROR: set(), LogEvent.SHORT_PACKET: set()}

    def text(self) -> str:
        """Its end."""
        with self._lock:
            text = "\n".join([*self._lines, self._unended.decode(errors="replace")]).replace("\0", "")
        return re.sub(r"https?://\S+", "(address)", text).strip()  # a presigned URL is a secret

    def events(self) -> Counter[LogEvent]:
        """Of all that has been written, so whoever holds some output also knows what was logged before it."""
        self._catch_up()
        with self._lock:
            return self._events.copy()

    def messages(self, event: LogEvent) -> set[str]:
        """The different ways in which a failed or short read has been logged."""
        self._catch_up()
        with self._lock:
            return self._messages[event].copy()

    def open(self) -> int:
        """A descriptor for the child to write to. Call `follow` next."""
        self._pipe, write_end = os.pipe()
        os.set_blocking(self._pipe, False)
        return write_end

    def follow(self) -> None:
        """Read until the child has gone."""
        pipe = self._pipe
        assert pipe is not None
        with selectors.PollSelector() as selector:
            selector.register(pipe, selectors.EVENT_READ)
            while self._catch_up():
                selector.select()
        os.close(pipe)

    def _catch_up(self) -> bool:
        """Say whether more may come."""
        with self._lock:
            while self._pipe is not None:
                try:
                    data = os.read(self._pipe, 1 << 16)
                except BlockingIOError:
                    return True
                *lines, unended = (self._unended + data).split(b"\n")
                self._unended = unended[:MAX_LINE]
                for line in lines:
                    self._note(line.decode(errors="replace"))
                if not data:
                    self._pipe = None
            return False

    def _note(self, line: str) -> None:
        self._lines.append(line)
        if new := NEW_STREAM.search(line):
            self.new_streams[int(new[1])] = int(new[2])
        for event in LogEvent:
            if found := re.search(event.value, line):
                self._events[event] += 1
                # FFmpeg 5.1 reads on after the demuxer has given up, into whatever follows.
                is_astray = event is LogEvent.SHORT_PACKET and self._events[LogEvent.DEMUXER_GAVE_UP]
                if event in self._messages and len(self._messages[event]) < MAX_MESSAGES and not is_astray:
                    self._messages[event].add(found[0])
                return
