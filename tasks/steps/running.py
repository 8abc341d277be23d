"""What happens around every step's work."""

import logging
import time
from collections.abc import Callable
from enum import Enum, auto

from models.database import db
from models.fields import now
from models.queue import lifecycle
from models.queue.attempts import Attempt, Stale
from models.videos import Status
from runtime.services import OUTAGES
from tasks.failures import failure_policy
from tasks.steps.context import StepContext
from tasks.worker.watchdog import watching

log = logging.getLogger(__name__)


class Flow(Enum):
    """Where the pipeline goes after a step."""

    NEXT = auto()
    AGAIN = auto()  # The same step, in front of the remaining ones.
    END = auto()  # Straight to the hand-off.
    DROP = auto()  # Nowhere. If the attempt is still open, the consumer dispatches it again.


Work = Callable[[StepContext], Flow]


def run_step(attempt_id: str, stage: Status, work: Work) -> Flow:
    try:
        with db.connection_context():
            attempt = Attempt.get_or_none(Attempt.id == attempt_id, Attempt.is_open, Attempt.stage == stage)
            if attempt is None or (attempt.retry_at and attempt.retry_at > now()):
                return Flow.DROP  # A late or second copy of a message.
            return _run(StepContext(attempt, work.__name__), work)
    except Stale:
        return Flow.END
    except OUTAGES as error:
        log.warning("[%s] Interrupted by an outage: %s", work.__name__, error)
        time.sleep(1)  # A database that reads but cannot write would have the step back at once.
        return Flow.DROP


def _run(context: StepContext, work: Work) -> Flow:
    attempt = context.attempt
    attempt.record(retry_at=None)
    try:
        with failure_policy(context), watching(attempt):
            flow = work(context)
    finally:
        Attempt.update(timings=context.timings()).where(Attempt.id == attempt.id).execute()
    if flow is Flow.NEXT:
        lifecycle.advance(attempt)
    return flow
