"""The worker's main process: it holds the lease, and keeps one consumer running while it does.

It never asks the consumer to stop. Every step survives a kill, so a kill is the only way to stop one.
"""

import logging
import math
import os
import signal
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress

from models.database import db
from models.fields import new_id
from models.queue import lifecycle
from models.queue.attempts import Attempt, Stale
from models.queue.state import QueueState, release_lease, take_lease
from runtime.services import OUTAGES, services
from tasks import queue
from tasks.background.scheduler import start_background_work
from tasks.worker import stop_note
from tasks.worker.process_group import ProcessGroup

log = logging.getLogger(__name__)

TICK = 0.1
FRUITLESS_LAPSES = 3  # After so many at one point of a video, it is taken to be what stalls the machine.


class Consumer:
    """The consumer's process, with its FFmpeg. All of it dies when it is not fed for `patience` seconds."""

    def __init__(self, patience: int) -> None:
        self._pulses, theirs = os.pipe()
        os.set_blocking(self._pulses, False)
        command = [sys.executable, "-Pm", "tasks.worker.consumer", str(theirs)]
        self.group = ProcessGroup(command, last_signal=signal.SIGKILL, patience=patience, pass_fds=[theirs])
        os.close(theirs)
        self._heard_at = time.monotonic()

    def seconds_in_task(self) -> float:
        with suppress(BlockingIOError):
            if os.read(self._pulses, 2**16):
                self._heard_at = time.monotonic()
        return time.monotonic() - self._heard_at

    def kill(self) -> None:
        self.group.stop()
        os.close(self._pulses)


class Supervisor:
    def __init__(self) -> None:
        self.settings = services().settings
        self.name = new_id()
        self.patience = math.ceil(self.settings.lease_ttl * 0.6)  # So the consumer dies before the lease.
        self.renewed_at = self.asked_at = self.outage_at = -math.inf
        self.consumer: Consumer | None = None
        self.owes_suspension = False  # The last consumer was stopped through no fault of its video's.
        self.lapses: Counter[tuple[str, float]] = Counter()
        self.is_stopping = False

    def holds_lease(self) -> bool:
        return time.monotonic() - self.renewed_at < self.patience

    def has_video_to_return(self) -> bool:
        return bool(self.consumer or self.owes_suspension)

    def run(self) -> None:
        while not self.is_stopping:
            try:
                self.watch_consumer()
                if time.monotonic() - self.asked_at >= self.settings.lease_ttl / 10:
                    self.keep_lease()
            except OUTAGES:
                self.outage_at = time.monotonic()
            time.sleep(TICK)
        self.step_down()

    def watch_consumer(self) -> None:
        if self.consumer is None:
            return
        status = self.consumer.group.process.poll()
        if not self.holds_lease():
            log.warning("[worker] Could not renew the lease in time. Work stops until it is back.")
            self.kill_consumer(owes_suspension=True)
        elif status is not None:
            log.warning("[worker] The consumer ended with status %s.", status)
            # Process managers may signal each process of a service that they stop.
            self.kill_consumer(owes_suspension=status == -signal.SIGTERM)
        elif self.consumer.seconds_in_task() > self.settings.hard_limit:
            self.record_hard_limit()
            self.kill_consumer(owes_suspension=False)

    def keep_lease(self) -> None:
        is_first_try = self.asked_at == -math.inf
        self.asked_at = time.monotonic()
        with db.connection_context():
            # After an outage, the worker that it interrupted goes first: only that one knows to resume.
            if not self.has_video_to_return() and self.asked_at - self.outage_at < self.patience:
                QueueState.read()  # Raises while the outage lasts.
                return
            if not self.take_lease():
                self.kill_consumer(owes_suspension=False)
                self.owes_suspension = False  # The holder has dealt with it.
                if is_first_try:
                    log.info("[worker] Waiting for another worker's lease to end.")
                return
            self.watch_consumer()  # The answer may have come too late for it.
            if time.monotonic() - self.asked_at > self.settings.lease_ttl - self.patience:
                return  # Too late to promise another full term.
            self.renewed_at = self.asked_at
            if self.consumer is None:
                self.suspend_if_owed()
                stop_note.clear()
                log.info("[worker] Holding the lease. Starting the consumer.")
                self.consumer = Consumer(self.patience)
            self.consumer.group.feed()

    def take_lease(self) -> bool:
        """From a worker that was stopped and could not return its video, it takes over that duty too."""
        state = None if self.consumer else QueueState.read()
        if state is None or state.lease_holder in (None, self.name):
            return take_lease(self.name, self.settings.lease_ttl)
        if state.worker_is_alive:
            return False
        attempt = Attempt.open()
        was_stopped = attempt and stop_note.was_left_by(str(state.lease_holder))
        with db.atomic():  # The lease alone would hide whose attempt it is.
            is_taken = take_lease(self.name, self.settings.lease_ttl)
            if is_taken and attempt and was_stopped:
                with suppress(Stale):
                    lifecycle.suspend(attempt)
        return is_taken

    def kill_consumer(self, owes_suspension: bool) -> None:
        if self.consumer:
            self.consumer.kill()
            self.owes_suspension, self.consumer = owes_suspension, None

    def record_hard_limit(self) -> None:
        with suppress(Stale), db.connection_context():
            if attempt := Attempt.open():
                limit = self.settings.hard_limit
                message = f"Killed during '{attempt.stage}': it ran past the hard limit of {limit:g} s."
                lifecycle.fail(attempt, message)
                queue.log_failure(attempt.video_id, message)

    def suspend_if_owed(self) -> None:
        if self.owes_suspension and (attempt := Attempt.open()):
            point = attempt.video_id, attempt.progress
            self.lapses[point] += 1
            if self.is_stopping or self.lapses[point] <= FRUITLESS_LAPSES:
                with suppress(Stale):
                    lifecycle.suspend(attempt)
                with suppress(*OUTAGES):  # The next startup hook does what is left.
                    queue.release(attempt)
        self.owes_suspension = False

    def step_down(self) -> None:
        self.kill_consumer(owes_suspension=True)
        with suppress(*OUTAGES), db.connection_context():
            if self.owes_suspension and self.take_lease():
                self.suspend_if_owed()
            self.owes_suspension = False
            release_lease(self.name)
        log.info("[worker] Stopped.")


def supervise() -> None:
    supervisor = Supervisor()
    for number in (signal.SIGTERM, signal.SIGINT, signal.SIGHUP):
        signal.signal(number, lambda *_: setattr(supervisor, "is_stopping", True))
    start_background_work(supervisor.holds_lease)
    # In a thread, because a query to a database that hangs would keep the signal from being heard.
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(supervisor.run)
        while not (supervisor.is_stopping or running.done()):
            time.sleep(TICK)
        wait([running], timeout=1)
        if supervisor.is_stopping and supervisor.has_video_to_return():
            stop_note.leave(supervisor.name)
    running.result()
