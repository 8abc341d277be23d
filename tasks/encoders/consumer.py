"""`onereel encoder`: Huey's own consumer on the queue of spans, for as long as it matches the worker."""

# mypy: allow-untyped-decorators
import logging
import os
import shutil
import signal
import socket
import threading
import time
from contextlib import suppress
from functools import cache

import msgspec

from media.errors import MediaError, PlanMismatch
from media.ffmpeg import machine
from media.ffmpeg.threads import LARGEST_LADDER, cores_per_span, span_slots
from models.queue.state import Encoder
from runtime.disk import DiskFull
from runtime.services import OUTAGES, services, span_huey
from storage import open_storage
from storage.base import StorageError, Unmarked
from tasks.encoders import registry
from tasks.encoders.job import SpanJob
from tasks.encoders.originals import Originals
from tasks.encoders.protocol import Build, Order, Report

log = logging.getLogger(__name__)

PAUSE_SECONDS = 10  # after a failure, so that a broken encoder does not take every span
REFUSAL_SECONDS = 600  # for which the admin is told of one that was turned away


class TurnedAway(Exception):
    pass


class EncoderProcess:
    def __init__(self) -> None:
        self._name, self._cores = socket.gethostname(), machine.cores()
        self._slots = span_slots(LARGEST_LADDER, self._cores, machine.memory())  # Any video may come.
        self._originals = Originals(settings := services().settings)
        self._key = f"{self._name}:{self._originals.folder.name}"
        self._marker_id: str | None = None
        self._storage = open_storage(settings, lambda: self._marker_id)
        self._jobs: set[SpanJob] = set()
        self._failure: str | None = None
        self._refusal: TurnedAway | None = None
        self._is_over = threading.Event()

    def run(self) -> None:
        """Until a signal. Raises `TurnedAway`."""
        consumer = span_huey.create_consumer(workers=self._slots, periodic=False)
        checking_in = threading.Thread(target=self._keep_checking_in, daemon=True)
        try:
            log.info("[encoder] Waiting for a worker.")
            while not self._check_in():
                time.sleep(1)
            log.info("[encoder] Helping as %s. Cores: %d.", self._name, self._cores)
            checking_in.start()
            consumer.run()
        finally:
            self._is_over.set()
            for job in list(self._jobs):
                job.stop()
            with suppress(*OUTAGES):
                registry.check_out(self._key)
            shutil.rmtree(self._originals.folder, ignore_errors=True)
        if self._refusal:
            raise self._refusal

    def make(self, order: Order) -> None:
        if order.build != Build() or not order.ticket.is_valid():
            return
        self._jobs.add(job := SpanJob(order, self._name, self._storage, self._originals))
        try:
            job.run(cores_per_span(self._cores, self._slots))
        except (MediaError, StorageError, DiskFull, OSError) as error:
            log.warning("[encoder] %s %s", error, getattr(error, "log", ""))
            order.ticket.report(Report(self._name, error=str(error)))
            # The worker revises the plan when it meets the same.
            self._failure = None if isinstance(error, PlanMismatch) else str(error)
            self._is_over.wait(PAUSE_SECONDS)
            self._failure = None
        finally:
            self._jobs.remove(job)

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
            registry.check_out(self._name)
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

    def _keep_checking_in(self) -> None:
        try:
            while not self._is_over.wait(1):
                self._check_in()
                self._originals.forget_unused()
        except TurnedAway as refusal:
            self._refusal = refusal
            os.kill(os.getpid(), signal.SIGTERM)


this_encoder = cache(EncoderProcess)


@span_huey.task()
def make_span(order: str) -> None:
    try:
        this_encoder().make(msgspec.json.decode(order, type=Order))
    except OUTAGES:
        pass  # The worker hears nothing, and orders the span again.
    except Exception:
        log.exception("[encoder] Unexpected error")
