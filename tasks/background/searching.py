"""Keeping the search's texts up to date, so that after an upgrade or a restore no visitor waits for that."""

import time

from models.database import db
from models.library.search import fold_changed_rows
from models.library.search_index import prune_index

FOLD_EVERY, PRUNE_EVERY = 60, 3600  # Seconds.


class SearchKeeper:
    def __init__(self) -> None:
        self._due: dict[object, float] = {}

    def run(self) -> None:
        for work, interval in ((fold_changed_rows, FOLD_EVERY), (prune_index, PRUNE_EVERY)):
            if time.monotonic() >= self._due.get(work, 0):
                self._due[work] = time.monotonic() + interval
                with db.connection_context():
                    work()
