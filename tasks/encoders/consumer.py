"""`onereel encoder`: Huey's own consumer on the queue of spans, for as long as it matches the worker."""

# mypy: allow-untyped-decorators
import logging
import signal
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from functools import cache

import msgspec

from media.errors import MediaError, PlanMismatch
from media.ffmpeg import machine
from media.ffmpeg.threads import LARGEST_LADDER, cores_per_span, span_slots
from models.queue.state import Encoder
from runtime.disk import DiskFull
from runtime.services import OUTAGES, services, span_huey
from storage import open_storage
from storage.base import Missing, StorageError, Unmarked
from tasks.encoders import registry
from tasks.encoders.folder import WorkingFolder, remove_abandoned
from tasks.encoders.job import SpanJob
from tasks.encoders.originals import Originals
from tasks.encoders.protocol import Build, Order, Report

log = logging.getLogger(__name__)

PAUSE_SECONDS = 10  # after a failure, so that a broken encoder does not take every span
REFUSAL_SECONDS = 600  # for which the admin is told of one that was turned away
STOP_SECONDS = 3  # for its spans to tidy up


class TurnedAway(Exception):
    pass


class EncoderProcess:
    def __init__(self) -> None:
        self._name, self._settings, cores = socket.gethostname(), services().settings, machine.cores()
        self._slots = span_slots(LARGEST_LADDER, cores, machine.memory())  # Any video may come.
        self._cores_per_span = cores_per_span(cores, self._slots)
        self._cores = min(cores, self._slots * self._cores_per_span)  # The ETA counts on these.
        self._marker_id: str | None = None
        self._storage = open_storage(self._settings, lambda: self._marker_id)
        self._folder = WorkingFolder(self._settings)
        self._originals = Originals(self._settings, self._storage, self._folder.path)
        self._key = f"{self._name}:{self._folder.path.name}"
        self._jobs: set[SpanJob] = set()
        self._failure: str | None = None
        self._is_over = threading.Event()

    def run(self) -> None:
        """Until a signal. Raises `TurnedAway`."""
        with closing(self._folder), suppress(KeyboardInterrupt):
            _interrupt_on_signals()
            log.info("[encoder] Waiting for a worker.")
            while not self._check_in():
                self._tidy_and_wait()
            with self._consuming():
                log.info("[encoder] Helping as %s. Cores: %d.", self._name, self._cores)
                while True:
                    self._tidy_and_wait()
                    self._check_in()

    def make(self, order: Order) -> None:
        if order.build != Build() or not order.ticket.is_valid():
            return
        self._jobs.add(job := SpanJob(order, self._name, self._storage, self._originals))
        try:
            if not self._is_over.is_set():
                job.run(self._folder.path, self._cores_per_span)
            if self._is_over.is_set():
                order.ticket.report(Report(self._name, error="It was stopped."))
        except (PlanMismatch, Missing) as error:
            order.ticket.report(Report(self._name, error=str(error), is_videos_fault=True))
        except (MediaError, StorageError, DiskFull, OSError) as error:
            if order.ticket.is_valid():  # Or the worker has removed what the span was writing to.
                log.warning("[encoder] %s %s", error, getattr(error, "log", ""))
                order.ticket.report(Report(self._name, error=str(error)))
                self._failure = str(error)
                self._is_over.wait(PAUSE_SECONDS)
                self._failure = None
        finally:
            self._jobs.remove(job)

    @contextmanager
    def _consuming(self) -> Iterator[None]:
        logging.getLogger("huey.consumer.Worker").setLevel(logging.CRITICAL)  # It repeats every outage.
        consumer = span_huey.create_consumer(
            workers=self._slots, periodic=False, max_delay=1, shutdown_timeout=STOP_SECONDS
        )
        with suppress(*OUTAGES):
            registry.check_out(self._name)  # Whatever had it turned away is mended.
        consumer.start()
        try:
            _interrupt_on_signals()  # Huey's own handlers would wait for the end of a span, or restart.
            yield
        finally:
            self._is_over.set()
            for job in list(self._jobs):
                job.stop()
            with suppress(*OUTAGES):
                registry.check_out(self._key)
            consumer.stop(graceful=True)

    def _tidy_and_wait(self) -> None:
        self._originals.forget_unused()
        remove_abandoned(self._settings)
        time.sleep(1)

    def _check_in(self) -> bool:
        """False while no worker can be heard."""
        try:
            if not (advert := registry.read_advert()):
                return False
            if objection := advert.build.objection_to(Build()) or self._objection_to_storage(
                advert.marker_id
            ):
                registry.check_in(self._name, Encoder(self._name, self._cores, 0, objection), REFUSAL_SECONDS)
                raise TurnedAway(objection)
            registry.check_in(self._key, Encoder(self._name, self._cores, self._slots, self._failure))
        except (StorageError, *OUTAGES) as error:
            log.warning("[encoder] Waiting for Redis or storage: %s", str(error).partition("\n")[0])
            return False
        return True

    def _objection_to_storage(self, marker_id: str | None) -> str | None:
        if marker_id != self._marker_id:
            self._marker_id = marker_id
            try:
                self._storage.verify()
            except StorageError as error:
                self._marker_id = None
                if not isinstance(error, Unmarked):
                    raise
                return "It does not see the worker's files. Give it the same S3_BUCKET or data folder."
        return None


def _interrupt_on_signals() -> None:
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, signal.default_int_handler)


this_encoder = cache(EncoderProcess)


@span_huey.task()
def make_span(order: str) -> None:
    try:
        this_encoder().make(msgspec.json.decode(order, type=Order))
    except OUTAGES:
        pass  # The worker hears nothing, and orders the span again.
    except Exception:
        log.exception("[encoder] Unexpected error")
