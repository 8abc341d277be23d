"""Two questions that need different answers: is all well, and may this process be sent requests?"""

from contextlib import suppress

from starlette.requests import Request
from starlette.responses import JSONResponse, Response

from models.queue.state import QueueState
from runtime.services import OUTAGES, services
from web.monitor import monitor
from web.routing import public, route, runs_in
from web.threads import HEALTH, READINESS, connected

FAULTS = {"away", "dead", "held", "full"}


@public
async def health(request: Request) -> Response:
    """For monitors. A paused queue is the admin's choice, and no fault."""
    parts = {"database": "away", "redis": "away", "worker": "unknown", "queue": "unknown"}
    parts["storage"] = "away" if monitor.storage.fault else "ok"
    parts["disk"] = "full" if monitor.is_disk_full else "ok"
    with suppress(*OUTAGES):
        await HEALTH.run(request, services().redis.ping)
        parts["redis"] = "ok"
    with suppress(*OUTAGES):
        state = await HEALTH.finish(connected, QueueState.read)
        parts["database"] = "ok"
        parts["worker"] = "ok" if state.worker_is_alive else "dead"
        parts["queue"] = "paused" if state.is_paused else "held" if state.hold_reason else "ok"
    is_well = FAULTS.isdisjoint(parts.values())
    return JSONResponse({"status": "ok" if is_well else "failing", **parts}, 200 if is_well else 503)


@public
def readiness(request: Request) -> Response:
    """For a platform's start check, which must not wait for a worker or restart the site for its sake."""
    QueueState.read()
    return JSONResponse({"status": "ok"})


routes = [route("/healthz", get=health), route("/healthz/web", get=runs_in(READINESS, readiness))]
