"""Asking the server, with patience for restarts, outages and a full set of slots."""

import time
from collections.abc import Callable
from typing import Any, TypeVar

import httpx

Result = TypeVar("Result")

GIVE_UP_SECONDS = 300
TRANSIENT = (408, 409, 423, 429, 500, 502, 503, 504, 520, 521, 522, 523, 524)  # 52x are Cloudflare's.


class Failure(Exception):
    """One file could not be imported. The message says why."""


class RequestRefused(Failure):
    def __init__(self, response: httpx.Response) -> None:
        self.status = response.status_code
        retry_after = response.headers.get("Retry-After", "")
        self.retry_after = int(retry_after) if retry_after.isdecimal() else None
        try:
            error = response.json()["error"]
            self.code, message = error["code"], error["message"]
        except (ValueError, LookupError, TypeError):  # Not from Onereel: a proxy, or another site.
            self.code = None
            onward = f", to {response.headers['Location']}" if response.has_redirect_location else ""
            message = f"The server answered {self.status} {response.reason_phrase}{onward}."
        super().__init__(message)


class Unreachable(Exception):
    """No file can be imported."""


class Server:
    def __init__(self, http: httpx.Client, say: Callable[[str], None]) -> None:
        self.http, self.say = http, say
        self.url = str(http.base_url).rstrip("/")

    def greet(self) -> None:
        """A wrong address or token is told at once, with no retries."""
        try:
            if "videos" not in self.request("GET", "/api/videos", params={"per_page": 1}).json():
                raise ValueError
        except RequestRefused as error:
            if error.status == 401:
                raise Unreachable(
                    f"{self.url} refused the token. Make one there with `onereel token`."
                ) from None
            if error.retry_after is None:
                raise Unreachable(f"Cannot use {self.url}. {error}") from None
        except httpx.TransportError as error:
            raise Unreachable(f"Cannot reach {self.url} ({error}). Is the server running there?") from None
        except ValueError:
            raise Unreachable(f"{self.url} is not a Onereel server.") from None

    def request(self, method: str, path: str, **options: Any) -> httpx.Response:
        response = self.http.request(method, path, **options)
        if not response.is_success:
            raise RequestRefused(response)
        return response

    def json(self, method: str, path: str, **options: Any) -> Any:
        return self.with_retries(lambda: self.request(method, path, **options).json())

    def with_retries(self, attempt: Callable[[], Result]) -> Result:
        """Repeat an attempt through passing trouble. A wait for a slot has no limit: it is a queue."""
        waited, said = 0.0, ""
        while True:
            try:
                return attempt()
            except (RequestRefused, httpx.TransportError) as error:
                delay = min(0.25 + waited / 2, 10)
                trouble = f"The connection failed ({error})."
                if isinstance(error, RequestRefused):
                    if error.status not in TRANSIENT:
                        raise
                    delay, trouble = error.retry_after or delay, str(error)
                    waited = -delay if error.code == "no_upload_slot" else waited
            if waited > GIVE_UP_SECONDS:
                raise Unreachable(f"Gave up on {self.url}. {trouble} Run this again to go on.")
            if trouble != said:
                self.say(f"Waiting: {(said := trouble)}")
            time.sleep(delay)
            waited += delay
