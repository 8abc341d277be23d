"""The file by which an install tells its store from an empty mount point or another bucket.

It is empty and has the store's ID in its name, so it can be written even on a full disk.
"""

from collections.abc import Callable

from storage.base import Unmarked

PREFIX = "onereel-store-"

RecordedId = Callable[[], str | None]  # Asks the database. None until a store is set up.


class Marker:
    def __init__(self, recorded_id: RecordedId, exists: Callable[[str], bool], message: str) -> None:
        self._recorded_id, self._exists, self._message = recorded_id, exists, message
        self._found: str | None = None

    def verify(self) -> None:
        """The database is asked only the first time, and while the marker is gone."""
        last = self._found
        if last and self._exists(PREFIX + last):
            return
        self._found = None
        marker_id = self._recorded_id()
        if not marker_id or marker_id == last or not self._exists(PREFIX + marker_id):
            raise Unmarked(self._message)
        self._found = marker_id

    def verify_once(self) -> None:
        """For a store in which every look is a request, and which cannot change under a process."""
        if not self._found:
            self.verify()
