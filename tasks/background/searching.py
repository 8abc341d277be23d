"""Keeping the search's texts up to date, so that after an upgrade or a restore no visitor waits for that."""

import time

from models.database import db
from models.library.search import fold_changed_rows
from models.library.search_index import prune_index

INTERVAL = 3600  # Seconds.


class SearchKeeper:
    def __init__(self) -> None:
        self._due = time.monotonic()

    def run(self) -> None:
        if time.monotonic() >= self._due:
            self._due = time.monotonic() + INTERVAL
            with db.connection_context():
                fold_changed_rows()
                prune_index()
