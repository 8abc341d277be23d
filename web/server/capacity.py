"""How many connections there may be, how much memory they may hold, and which goes when that is met."""

import resource
from asyncio import Transport
from collections import OrderedDict

MAX_CONNECTIONS = 4096
MAX_HELD = 64 * 2**20  # Bytes of requests under way, and of whole answers that are yet to be taken.
FILES_EACH = 2  # Its socket, and the file or the bucket's socket that it is sent from.
OTHER_FILES = 256
GONE = "onereel.gone"  # In a request's scope, a future that is done once its connection has ended.


class Capacity:
    """A full server drops the client that has been silent longest, so stalled ones keep nobody out."""

    def __init__(self) -> None:
        self.max_connections = MAX_CONNECTIONS
        self.blocked: set[Transport] = set()  # Those whose clients take an answer more slowly than it comes.
        self._held: OrderedDict[Transport, int] = OrderedDict()  # The longest silent is first.
        self._total = 0

    def claim_files(self) -> None:
        """Raise the soft limit on open files, which is often 1,024, and keep within what that gives."""
        soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
        wanted = FILES_EACH * MAX_CONNECTIONS + OTHER_FILES
        allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
        if 0 <= soft < allowed:
            resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
        self.max_connections = (allowed - min(OTHER_FILES, allowed // 2)) // FILES_EACH

    def add(self, connection: Transport) -> None:
        if len(self._held) >= self.max_connections:
            self._drop(next(iter(self._held)))
        self._held[connection] = 0

    def remove(self, connection: Transport) -> None:
        self._total -= self._held.pop(connection, 0)
        self.blocked.discard(connection)

    def note_progress(self, connection: Transport) -> None:
        if connection in self._held:
            self._held.move_to_end(connection)

    def note_held(self, connection: Transport, size: int) -> None:
        if connection not in self._held:
            return
        self._total += size - self._held[connection]
        self._held[connection] = size
        while self._total > MAX_HELD:
            worth_dropping = self._total / len(self._held) / 2
            self._drop(next(each for each, held in self._held.items() if held >= worth_dropping))

    def _drop(self, connection: Transport) -> None:
        self.remove(connection)
        connection.abort()  # Closing would wait for the client to take what is unsent.


capacity = Capacity()
