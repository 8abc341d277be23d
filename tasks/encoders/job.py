"""An encoder's work on one order."""

import threading
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryDirectory

from media.encode.span_encoder import Output, SpanEncoder
from media.errors import EncodeFailed
from media.package.segments import Header
from runtime.services import OUTAGES
from storage.base import Storage, StorageError
from tasks.encoders.originals import Originals
from tasks.encoders.protocol import Order, Report

HEARTBEAT_SECONDS = 0.25


class SpanJob:
    def __init__(self, order: Order, name: str, storage: Storage, originals: Originals) -> None:
        self._order, self._ticket, self._name = order, order.ticket, name
        self._storage, self._originals = storage, originals
        self._encoder: SpanEncoder | None = None
        self._is_over = threading.Event()

    def run(self, parent: Path, cores: int) -> None:
        """Until the span is made, or the worker no longer wants it."""
        order = self._order
        threading.Thread(target=self._keep_in_touch, daemon=True).start()
        try:
            with (
                self._originals.open(order.source_key, lambda: not self._is_over.is_set()) as source,
                TemporaryDirectory(dir=parent, ignore_cleanup_errors=True) as folder,
            ):
                if source:
                    self._encoder = SpanEncoder(order.plan, source, order.span, cores)
                    if not self._is_over.is_set():
                        self._encoder.work(Path(folder), self._deliver)
        finally:
            self.stop()
            with suppress(StorageError, *OUTAGES):
                if not self._ticket.is_valid():  # The worker has tidied up already.
                    self._storage.delete(self._ticket.prefix)

    def stop(self) -> None:
        self._is_over.set()
        if self._encoder:
            self._encoder.stop()

    def _deliver(self, output: Output) -> None:
        if not isinstance(output, Header):
            self._storage.put({self._ticket.prefix + each.segment.name: each.file for each in output})
            self._ticket.report(Report(self._name, tuple(each.segment for each in output)))
        elif output.configuration != self._order.headers[output.rendition]:
            raise EncodeFailed(
                f"Its FFmpeg writes other headers for {output.rendition}, which would not join."
            )

    def _keep_in_touch(self) -> None:
        with suppress(*OUTAGES):
            while self._ticket.is_valid() and not self._is_over.is_set():
                self._ticket.report(Report(self._name))
                self._is_over.wait(HEARTBEAT_SECONDS)
        self.stop()
