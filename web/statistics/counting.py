"""From reports to counts, in bounded memory. For the event loop only."""

import time
from collections import OrderedDict
from hashlib import blake2b
from secrets import token_bytes
from typing import TypeVar

from models.statistics.counts import Counts
from models.statistics.tables import DIRECT, OTHER, PARTS
from web.errors import ApiError, Problem
from web.statistics.allowance import Allowance
from web.statistics.viewing import MAX_UNREPORTED, Report, Viewing

Value = TypeVar("Value")

MAX_REMEMBERED = 20_000  # Viewings, and hosts. A viewing that is forgotten goes on from its ticket.
VIEWERS = 1000  # Who may share one address, as a school does.
VIEWINGS_A_SECOND = 2  # From one address, after the first `VIEWERS`.
NEW_HOSTS, NEW_HOSTS_A_DAY = 50, 50  # From one address, which therefore cannot crowd out the real ones.


class Counting:
    def __init__(self) -> None:
        self._key = token_bytes(16)  # Not even memory holds on to an address.
        self._viewings: OrderedDict[str, Viewing] = OrderedDict()
        self._hosts: OrderedDict[str, None] = OrderedDict()
        self._new_viewings = Allowance(VIEWERS, VIEWINGS_A_SECOND)
        self._new_hosts = Allowance(NEW_HOSTS, NEW_HOSTS_A_DAY / 86400)
        self._seconds = Allowance(VIEWERS * MAX_UNREPORTED, VIEWERS)

    def count(self, ticketed: Viewing, report: Report, network: str, now: float) -> tuple[Viewing, Counts]:
        """The viewing as it now stands, and what the report has added."""
        client = blake2b(network.encode(), key=self._key, digest_size=8).digest()
        known = self._viewings.get(ticketed.id)
        # The ticket is ahead if another process has heard from the player since.
        before = max(known or ticketed, ticketed, key=lambda each: (each.milliseconds, each.parts))
        milliseconds = before.claim(report, now)
        is_admitted = known or self._new_viewings.take(client, 1, now)
        if not (is_admitted and self._seconds.take(client, milliseconds / 1000, now)):
            message = "Too much is being reported from this address. Try again later."
            raise ApiError(Problem.THROTTLED, message, {"Retry-After": "30"})
        after = before.after(report, milliseconds, now)
        _remember(self._viewings, after.id, after)

        counts, day = Counts(), time.strftime("%Y-%m-%d", time.gmtime(now))
        if milliseconds:
            counts.milliseconds[day] = milliseconds
            if not before.milliseconds and after.referrer is not None:
                counts.plays[day, self._admitted(after.referrer, client, now)] = 1
        if new := after.parts & ~before.parts:
            curve = counts.curves[after.content_id]
            curve.update(part for part in range(PARTS) if new >> part & 1)
            curve[PARTS] = int(not before.parts)
        return after, counts

    def _admitted(self, host: str, client: bytes, now: float) -> str:
        if not (host == DIRECT or host in self._hosts or self._new_hosts.take(client, 1, now)):
            return OTHER
        _remember(self._hosts, host, None)
        return host


def _remember(recent: OrderedDict[str, Value], key: str, value: Value) -> None:
    recent[key] = value
    recent.move_to_end(key)
    if len(recent) > MAX_REMEMBERED:
        recent.popitem(last=False)
