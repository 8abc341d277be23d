"""The worker's side: handing spans to encoders, and taking nothing back unchecked."""

import logging
import threading
import time
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path

import msgspec

from media.encode.span_encoder import Deliver
from media.package.fmp4 import is_as_planned
from media.package.segments import FinishedSegment, Segment
from media.plan import Plan
from media.plan.spans import Span, encoded_rungs
from models.queue.state import QueueState
from runtime.services import OUTAGES, services
from storage.base import StorageError
from tasks.encoders.consumer import make_span
from tasks.encoders.protocol import SILENCE_SECONDS, Build, Order, Report, Ticket

Log = Callable[[int, str], None]


class SpanLost(Exception):
    pass


class RemoteEncoders:
    """For one step. `headers` fills up as the worker's own first span begins."""

    def __init__(self, plan: Plan, source_key: str, headers: Mapping[str, bytes], log: Log) -> None:
        self.helped_seconds = 0.0  # that the worker alone would have needed for as much
        self._plan, self._source_key, self._headers, self._log = plan, source_key, headers, log
        self._state = QueueState.read()
        self._read_at = self._counted_at = time.monotonic()
        # No span is handed out once an encoder finds fault with the video: the worker must meet that itself.
        self._video_failed = threading.Event()

    def slots(self) -> int:
        if (now := time.monotonic()) - self._read_at >= 1:
            self._state, self._read_at = QueueState.read(), now
        seconds, self._counted_at = now - self._counted_at, now
        has_headers = all(name in self._headers for name in encoded_rungs(self._plan))
        if self._video_failed.is_set() or not has_headers:
            return 0
        self.helped_seconds += seconds * (self._state.speed_up - 1)
        return sum(each.slots for each in self._state.helpers)

    def encoder(self, span: Span) -> "RemoteEncoder":
        order = Order(Ticket(), Build(), self._source_key, self._plan, span, dict(self._headers))
        return RemoteEncoder(order, self._log, self._video_failed)


class RemoteEncoder:
    def __init__(self, order: Order, log: Log, video_failed: threading.Event) -> None:
        self._order, self._ticket, self._log = order, order.ticket, log
        self._stopped, self._video_failed = threading.Event(), video_failed

    def work(self, folder: Path, deliver: Deliver) -> None:
        try:
            self._ticket.renew()
            make_span(msgspec.json.encode(self._order).decode())
            for number in self._order.span.segments:
                if not (report := self._next_segments()):
                    break
                deliver(self._checked(report, number, folder))
                if number == self._order.span.start:
                    self._log(logging.INFO, f"{report.encoder} made a span from segment {number}.")
        except (SpanLost, StorageError, OSError, *OUTAGES) as error:
            if not self._stopped.is_set():
                self._log(logging.WARNING, f"A span did not come back, and is made again. {error}")
                self._stopped.wait(1)  # Or an outage would have it ordered again at once.
        finally:
            with suppress(StorageError, *OUTAGES):  # The ticket runs out by itself, and its files are swept.
                self._ticket.revoke()
                services().storage.delete(self._ticket.prefix)

    def stop(self) -> None:
        self._stopped.set()

    def _next_segments(self) -> Report | None:
        heard_at = time.monotonic()
        while not self._stopped.is_set():
            self._ticket.renew()
            if not (report := self._ticket.next_report()):
                if time.monotonic() - heard_at > SILENCE_SECONDS:
                    raise SpanLost("No encoder answers for it.")
            elif report.error:
                if report.is_videos_fault:
                    self._video_failed.set()
                raise SpanLost(f"{report.encoder}: {report.error}")
            elif report.segments:
                return report
            else:
                heard_at = time.monotonic()
        return None

    def _checked(self, report: Report, number: int, folder: Path) -> list[FinishedSegment]:
        plan, names = self._order.plan, self._order.span.renditions
        if sorted((each.rendition, each.number) for each in report.segments) != sorted(
            (name, number) for name in names
        ):
            raise SpanLost(f"{report.encoder} sent other segments than were due.")

        def fetched(segment: Segment) -> FinishedSegment:
            data = b"".join(services().storage.read(self._ticket.prefix + segment.name))
            (rung,) = plan.only([segment.rendition]).rungs
            if len(data) != segment.size or not is_as_planned(plan, rung, number, data):
                raise SpanLost(f"{report.encoder} stored {segment.name} other than as planned.")
            # A read may outlast its step, and the next step has folders of the same names.
            (file := folder / f"{self._ticket.id}-{segment.rendition}-{number}").write_bytes(data)
            return FinishedSegment(segment, file)

        return [fetched(segment) for segment in report.segments]
