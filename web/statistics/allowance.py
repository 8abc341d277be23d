"""A token bucket for each client."""

from collections import OrderedDict

MAX_CLIENTS = 20_000


class Allowance:
    def __init__(self, at_once: float, each_second: float) -> None:
        self._at_once, self._each_second = at_once, each_second
        self._spent: OrderedDict[bytes, tuple[float, float]] = OrderedDict()  # How much, as of when.

    def take(self, client: bytes, amount: float, now: float) -> bool:
        """All of the amount, or none."""
        spent, then = self._spent.get(client, (0, now))
        spent = max(0, spent - max(0, now - then) * self._each_second) + amount
        if spent > self._at_once:
            return False
        self._spent[client] = spent, now
        self._spent.move_to_end(client)
        if len(self._spent) > MAX_CLIENTS:
            self._spent.popitem(last=False)
        return True
