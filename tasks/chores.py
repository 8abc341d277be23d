"""Work beside the queue. Each chore has its own thread in the supervisor, so no encode holds it up."""

import logging
import threading
import time
from collections.abc import Callable

from storage.base import StorageError
from tasks.services import OUTAGES, services
from tasks.survey import Survey
from tasks.sweep import sweep
from tasks.webhooks import deliver_due

log = logging.getLogger(__name__)


def start_chores(holds_lease: Callable[[], bool]) -> None:
    for chore in (deliver_due, sweep, Survey().run):
        threading.Thread(target=_repeat, args=(chore, holds_lease), daemon=True).start()


def _repeat(chore: Callable[[], None], holds_lease: Callable[[], bool]) -> None:
    last_complaint, pause = "", 1.0
    while True:
        time.sleep(pause)
        try:
            if holds_lease():
                chore()
            pause = 1
        except OUTAGES:
            pass  # The consumer reports these. What is left stays due.
        except StorageError as error:
            pause = max(1, min(2 * pause, services().storage.check_interval))
            if str(error) != last_complaint:
                log.warning("[worker] %s: %s", chore.__qualname__, last_complaint := str(error))
        except Exception:
            log.exception("[worker] Unexpected error in %s", chore.__qualname__)
