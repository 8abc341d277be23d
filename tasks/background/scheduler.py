"""Work beside the queue. Each job has its own thread in the supervisor, so no encode holds it up."""

import logging
import threading
import time
from collections.abc import Callable

from runtime.services import OUTAGES, services
from runtime.sweep import sweep
from storage.base import StorageError
from tasks.background.encoders import EncoderMonitor, LeftoverSweeper
from tasks.background.estimates import WorkEstimator
from tasks.background.indexes import Indexer
from tasks.background.searching import SearchKeeper
from tasks.background.webhooks import deliver_due

log = logging.getLogger(__name__)


def start_background_work(holds_lease: Callable[[], bool]) -> None:
    encoders = EncoderMonitor()
    jobs = (
        deliver_due,
        sweep,
        WorkEstimator().run,
        SearchKeeper().run,
        Indexer().run,
        encoders.run,
        LeftoverSweeper(encoders).run,
    )
    for job in jobs:
        threading.Thread(target=_repeat, args=(job, holds_lease), daemon=True).start()


def _repeat(job: Callable[[], None], holds_lease: Callable[[], bool]) -> None:
    last_error, pause = "", 1.0
    while True:
        time.sleep(pause)
        try:
            if holds_lease():
                job()
            pause = 1
        except OUTAGES:
            pass  # The consumer reports these. What is left stays due.
        except StorageError as error:
            pause = max(1, min(2 * pause, services().storage.check_interval))
            if str(error) != last_error:
                log.warning("[worker] %s: %s", job.__qualname__, last_error := str(error))
        except Exception:
            log.exception("[worker] Unexpected error in %s", job.__qualname__)
