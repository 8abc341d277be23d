"""What a player calls. It asks for a ticket when it is played, and then reports with that."""

import time
from secrets import token_urlsafe

import msgspec
from starlette.requests import Request
from starlette.responses import Response

from web.api.operations import parse_body
from web.auth.viewing import kept_video, require_viewer
from web.errors import ApiError, Problem
from web.headers import ANY_ORIGIN
from web.proxy import client_network
from web.routing import cross_site, public, read_body, route
from web.statistics.audience import is_counted, referrer_of
from web.statistics.batches import batches
from web.statistics.counting import Counting
from web.statistics.summary import video_scope
from web.statistics.tickets import ticket_for, viewing_of
from web.statistics.viewing import Report, Viewing

MAX_BODY = 2048

_counting = Counting()


class Opening(msgspec.Struct, frozen=True):
    referrer: str = ""
    continues: bool = False  # The play has been counted, as before a replacement.


@public
@cross_site
def open_viewing(request: Request) -> Response:
    """It counts nothing and keeps nothing. Whoever does not count gets no ticket."""
    video = kept_video(request.path_params["id"])
    require_viewer(request, video, request.query_params.get("token", ""))
    opening = parse_body(request, Opening)
    if not is_counted(request):
        return Response(status_code=204)
    scope = video_scope(video)
    if not scope.duration:
        raise ApiError(Problem.CONFLICT, "The video has nothing to play yet.")
    now = time.time()
    return _ticket(
        Viewing(
            id=token_urlsafe(12),
            video_id=video.id,
            content_id=scope.content_id,
            duration=scope.duration,
            referrer=None if opening.continues else referrer_of(opening.referrer),
            opened_at=now,
            counted_until=now,
        )
    )


@public
@cross_site
async def report_viewing(request: Request) -> Response:
    """The ticket stands for the access rule, so this needs neither a thread nor the database."""
    await read_body(request, MAX_BODY)
    report, now = parse_body(request, Report), time.time()
    viewing = viewing_of(report.ticket, request.path_params["id"], now)
    if batches.is_full:
        raise ApiError(Problem.OVERLOADED, headers={"Retry-After": "30"})
    viewing, counts = _counting.count(viewing, report, client_network(request), now)
    batches.add(viewing.video_id, counts)
    return _ticket(viewing)


def _ticket(viewing: Viewing) -> Response:
    return Response(msgspec.json.encode({"ticket": ticket_for(viewing)}), media_type="application/json")


routes = [
    route("/watch/{id}/viewings", post=open_viewing, max_body=MAX_BODY, headers=ANY_ORIGIN),
    route("/watch/{id}/reports", post=report_viewing, headers=ANY_ORIGIN),
]
