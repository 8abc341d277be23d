import asyncio

import pytest

from web.errors import ApiError, Problem
from web.fair_queue import FairQueue


async def served(queue, clients, cancelled=()):
    """While the turn is taken, each letter sends a request. Gives the order of turns, and the refused."""
    order, refused = [], []

    async def ask(client):
        try:
            async with queue.turn(lambda: client):
                order.append(client)
        except ApiError as refusal:
            assert refusal.problem is Problem.OVERLOADED and refusal.headers["Retry-After"]
            refused.append(client)

    async with queue.turn(str):
        requests = [asyncio.create_task(ask(client)) for client in clients]
        await asyncio.sleep(0)
    for number in cancelled:
        requests[number].cancel()
    await asyncio.gather(*requests, return_exceptions=True)
    return "".join(order), "".join(refused)


async def test_clients_take_turns():
    assert await served(FairQueue(1, 9, 60), "aaaabbc") == ("abcabaa", "")


async def test_a_newcomer_may_go_first():
    assert await served(FairQueue(1, 9, 60, newcomers_first=True), "aabbc") == ("cbaba", "")


@pytest.mark.parametrize(
    ("clients", "newcomers_first", "outcome"),
    [("aaaaab", False, ("aba", "aaa")), ("abcde", False, ("abc", "de")), ("abcde", True, ("edc", "ab"))],
)
async def test_a_full_queue_refuses_the_greediest_or_else_the_last_in_line(clients, newcomers_first, outcome):
    assert await served(FairQueue(1, 3, 60, newcomers_first=newcomers_first), clients) == outcome


async def test_a_cancelled_request_loses_no_turn():
    queue = FairQueue(1, 3, 60)
    assert await served(queue, "abc", cancelled=[0, 1]) == ("c", "")
    assert await served(queue, "abcd") == ("abc", "d")


async def test_a_turn_passes_over_a_request_that_was_just_cancelled():
    queue = FairQueue(1, 3, 60)

    async def ask():
        async with queue.turn(str):
            return "served"

    async with queue.turn(str):
        cancelled, following = (asyncio.create_task(ask()) for _ in range(2))
        await asyncio.sleep(0)
        cancelled.cancel()
    assert await following == "served"
    assert await served(queue, "abcd") == ("abc", "d")


async def test_a_client_that_has_gone_stops_waiting_and_a_patient_one_does_not():
    queue, gone = FairQueue(1, 3, 0), asyncio.Future()

    async def ask(*arguments, **options):
        async with queue.turn(str, *arguments, **options):
            return "served"

    async with queue.turn(str):
        patient, leaving = (asyncio.create_task(ask(each, times_out=False)) for each in (None, gone))
        gone.set_result(None)
        with pytest.raises(ApiError):
            await leaving
    assert await patient == "served"


async def test_the_wait_ends():
    queue = FairQueue(1, 3, 0.01)
    async with queue.turn(str):
        with pytest.raises(ApiError):
            async with queue.turn(str):
                pytest.fail("Two had the turn at once.")
    assert await served(queue, "a") == ("a", "")
