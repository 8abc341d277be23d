"""A video as one MP4."""

from starlette.requests import Request

from web.errors import ApiError, Problem
from web.routing import Answer


def answer(request: Request, video_id: str, stream_id: str, cache_control: str) -> Answer:
    raise ApiError(Problem.NOT_IMPLEMENTED)
