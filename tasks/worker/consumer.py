"""The one process that runs Huey's tasks. The supervisor starts it, and may kill it at any moment.

Huey's stock consumer would consume on after a failed startup hook, restart workers behind the
supervisor's back, and only log an error in handing from one step to the next.
"""

import logging
import os
import sys
import time
from collections.abc import Callable
from typing import Any

import runtime.wake_worker  # noqa: F401 - registers its task
from runtime.logs import start_logging
from runtime.services import OUTAGES, huey, services
from tasks.recovery import reconcile

log = logging.getLogger("tasks.worker.consumer")


def consume(pulse: Callable[[], object]) -> None:
    """`pulse` tells the supervisor that no task is running long."""
    has_started = False
    while True:
        pulse()
        try:
            if not has_started:
                for startup_hook in huey._startup.values():
                    startup_hook()
                has_started = True
            huey.enqueue_scheduled()
            if not huey.pending_count():
                reconcile()
            if task := huey.dequeue():  # Waits for up to a second.
                pulse()
                _execute(task)
        except OUTAGES as error:
            log.warning("[queue] Waiting for the database or Redis: %s", str(error).partition("\n")[0])
            time.sleep(1)
        except Exception:
            log.exception("[queue] Unexpected error")
            time.sleep(1)


def _execute(task: Any) -> None:
    try:
        huey.execute(task)
    except OUTAGES:
        raise
    except Exception as error:  # Not the task's own, which Huey has caught: the hand-over failed.
        if task.on_error is None:
            raise
        task.on_error.extend_data(repr(error))
        task.on_error.execute()


if __name__ == "__main__":
    start_logging()
    services()
    consume(lambda: os.write(int(sys.argv[1]), b"."))
