"""Huey's consumer. The supervisor starts it, and may kill it at any moment."""

# mypy: allow-untyped-decorators, allow-subclassing-any
import gc
import logging
import multiprocessing
import os
import sys
import time
from collections.abc import Callable

from huey.consumer import Consumer, Worker

import runtime.wake_worker  # noqa: F401 - registers its task
from runtime.logs import start_logging
from runtime.services import OUTAGES, huey, services
from tasks.recovery import reconcile, recover_after_worker_restart

log = logging.getLogger("tasks.worker.consumer")


class ReconcilingWorker(Worker):
    def loop(self, now: object = None) -> None:
        if _succeeds(reconcile):
            super().loop(now)


class SupervisedConsumer(Consumer):
    worker_class = ReconcilingWorker

    def check_worker_health(self) -> None:
        """Huey would replace a dead process, and leave its FFmpeg running. The supervisor ends them all."""
        if len(multiprocessing.active_children()) < 2:  # The worker and the scheduler.
            os._exit(1)


@huey.on_startup()
def recover() -> None:
    """Huey goes on to consume after a hook that raises, so this one tries until it has worked."""
    while not _succeeds(recover_after_worker_restart):
        pass


@huey.pre_execute()
def heartbeat(task: object = None) -> None:
    """The supervisor counts the hard limit from the last one."""
    os.write(int(sys.argv[1]), b".")


def _succeeds(work: Callable[[], None]) -> bool:
    heartbeat()
    try:
        work()
        return True
    except OUTAGES as error:
        log.warning("[queue] Waiting for the database or Redis: %s", str(error).partition("\n")[0])
    except Exception:
        log.exception("[queue] Unexpected error")
    time.sleep(1)
    return False


if __name__ == "__main__":
    start_logging()
    services()
    gc.freeze()  # Or each forked process would copy the memory that it shares.
    # A process, because only a signal interrupts a step wherever it waits, and threads get none.
    SupervisedConsumer(huey, worker_type="process", periodic=False, health_check_interval=0).run()
