"""What a page's address asks for."""

import re

import msgspec
from starlette.requests import Request

from web.errors import ApiError, Problem
from web.views.descriptions import Search

SECONDS = r"\d{1,6}(?:\.\d{1,6})?"
START_TIMES = (
    re.compile(rf"(?:(\d{{1,4}})h)?(?:(\d{{1,5}})m)?(?:({SECONDS})s?)?"),
    re.compile(rf"(?:(\d{{1,4}}):)?(\d{{1,5}}):({SECONDS})"),
)
FAULTS = {"q": "that search is too long, or is not plain text"}


def search_from(request: Request, *names: str, **fixed: object) -> Search:
    """Other parameters are passed over, since sites add their own to the links that people share."""
    asked = {name: text for name in names if (text := request.query_params.get(name, "").strip())}
    for name, text in asked.items():
        try:
            msgspec.convert({name: text}, Search, strict=False)
        except msgspec.ValidationError:
            raise no_such(name) from None
    return msgspec.convert(asked | fixed, Search, strict=False)


def no_such(name: str) -> ApiError:
    """For a parameter whose value the page cannot use."""
    fault = FAULTS.get(name, f"there is no such {name}")
    return ApiError(Problem.INVALID, f"The address is not valid: {fault}.")


def start_seconds(text: str) -> float:
    """`?t=` as 90, 1m30s or 1:30. Anything else is the beginning."""
    for pattern in START_TIMES:
        if match := pattern.fullmatch(text):
            hours, minutes, seconds = map(float, match.groups("0"))
            return hours * 3600 + minutes * 60 + seconds
    return 0


def start_text(seconds: float) -> str:
    """The `t` of a link, which is empty for the beginning."""
    return f"{seconds:.3f}".rstrip("0").rstrip(".") if seconds else ""
