"""The worker's main process: it holds the lease, and keeps one consumer running while it does.

It never asks the consumer to stop. Every step survives a kill, so a kill is the only way to stop one.
"""

import logging
import math
import os
import sys
import time
from collections import Counter
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from signal import SIGHUP, SIGINT, SIGKILL, SIGTERM, signal

from models.database import db
from models.queue import lifecycle
from models.queue.attempts import Attempt, Stale
from models.queue.state import QueueState, release_lease
from runtime.services import OUTAGES, services
from tasks import queue
from tasks.background.scheduler import start_background_work
from tasks.worker.lease import Lease
from tasks.worker.process_group import ProcessGroup

log = logging.getLogger(__name__)

TICK = 0.1
MAX_REQUEUES = 3  # After so many at one point of a video, it is taken to be what stalls the machine.


class Supervisor:
    def __init__(self) -> None:
        self.lease = Lease()
        self.hard_limit = services().settings.hard_limit
        self.asked_at = self.outage_at = self.heard_at = -math.inf
        self.consumer: ProcessGroup | None = None  # With its FFmpeg. It dies when our heartbeats stop.
        self.heartbeats, self.heartbeat_fd = os.pipe()  # The consumer's: no task is running long.
        os.set_blocking(self.heartbeats, False)
        self.must_requeue = False  # The last consumer was stopped through no fault of its video's.
        self.requeues: Counter[tuple[str, float]] = Counter()
        self.is_stopping = False

    def may_have_video(self) -> bool:
        return bool(self.consumer or self.must_requeue)

    def run(self) -> None:
        while not self.is_stopping:
            try:
                self.watch_consumer()
                if time.monotonic() - self.asked_at >= self.lease.ttl / 10:
                    self.keep_lease()
            except OUTAGES:
                self.outage_at = time.monotonic()
            time.sleep(TICK)
        self.shut_down()

    def watch_consumer(self) -> None:
        if self.consumer is None:
            return
        if not self.lease.is_held():
            log.warning("[worker] Could not renew the lease in time. Work stops until it is back.")
            self.kill_consumer(requeue=True)
        elif (status := self.consumer.process.poll()) is not None:
            log.warning("[worker] The consumer ended with status %s.", status)
            # Process managers may signal each process of a service that they stop. Huey then exits with 0.
            self.kill_consumer(requeue=status in (0, -SIGTERM))
        elif self.seconds_in_task() > self.hard_limit:
            with db.connection_context():
                if attempt := Attempt.open():
                    reason = f"it ran past the hard limit of {self.hard_limit:g} s"
                    queue.fail(attempt, f"Killed during '{attempt.stage}': {reason}.")
            self.kill_consumer(requeue=False)

    def seconds_in_task(self) -> float:
        with suppress(BlockingIOError):
            if os.read(self.heartbeats, 2**16):
                self.heard_at = time.monotonic()
        return time.monotonic() - self.heard_at

    def keep_lease(self) -> None:
        is_first_try = self.asked_at == -math.inf
        self.asked_at = time.monotonic()
        with db.connection_context():
            # After an outage, the worker that it interrupted goes first: only that one knows to resume.
            if not self.may_have_video() and self.asked_at - self.outage_at < self.lease.timeout:
                QueueState.read()  # Raises while the outage lasts.
                return
            if not self.lease.take():
                self.kill_consumer(requeue=False)
                self.must_requeue = False  # The holder has dealt with it.
                if is_first_try:
                    log.info("[worker] Waiting for another worker's lease to end.")
                return
            self.watch_consumer()  # The answer may have come too late for it.
            if time.monotonic() - self.asked_at > self.lease.ttl - self.lease.timeout:
                return  # Too late to promise another full term.
            self.lease.renewed_at = self.asked_at
            if self.consumer is None:
                self.requeue_if_needed()
                self.lease.clear_shutdown_flags()
                log.info("[worker] Holding the lease. Starting the consumer.")
                command = [sys.executable, "-Pm", "tasks.worker.consumer", str(self.heartbeat_fd)]
                self.consumer = ProcessGroup(command, SIGKILL, self.lease.timeout, [self.heartbeat_fd])
                self.heard_at = time.monotonic()
            self.consumer.heartbeat()

    def kill_consumer(self, requeue: bool) -> None:
        if self.consumer:
            self.consumer.stop()
            self.must_requeue, self.consumer = requeue, None

    def requeue_if_needed(self) -> None:
        if self.must_requeue and (attempt := Attempt.open()):
            point = attempt.video_id, attempt.progress
            self.requeues[point] += 1
            if self.is_stopping or self.requeues[point] <= MAX_REQUEUES:
                with suppress(Stale):
                    lifecycle.suspend(attempt)
                with suppress(*OUTAGES):  # The next consumer does what is left.
                    queue.release(attempt)
        self.must_requeue = False

    def shut_down(self) -> None:
        self.kill_consumer(requeue=True)
        with suppress(*OUTAGES), db.connection_context():
            if self.must_requeue and self.lease.take():
                self.requeue_if_needed()
            self.must_requeue = False
            release_lease(self.lease.worker)
        log.info("[worker] Stopped.")


def supervise() -> None:
    supervisor = Supervisor()
    for number in (SIGTERM, SIGINT, SIGHUP):
        signal(number, lambda *_: setattr(supervisor, "is_stopping", True))
    start_background_work(supervisor.lease.is_held)
    # In a thread, because a query to a database that hangs would keep the signal from being heard.
    with ThreadPoolExecutor(1) as thread:
        running = thread.submit(supervisor.run)
        while not (supervisor.is_stopping or running.done()):
            time.sleep(TICK)
        wait([running], timeout=1)
        if supervisor.is_stopping and supervisor.may_have_video():
            supervisor.lease.flag_shutdown()
    running.result()
