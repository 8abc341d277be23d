"""Slots, room on the disk, and expiry."""

import shutil
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import pytest

from tests.support.servers import stopped
from tests.support.tus import Tus, pieces_left, status_on
from tests.support.waiting import free_port, wait_for

SLOTS = "uploads:slots"


@pytest.fixture(scope="module")
def pair(make_module_site):
    site, other_port = make_module_site(ONEREEL_MAX_UPLOAD_BYTES=2**60), free_port()
    site.start("web")
    site.start("web", PORT=other_port)
    return Tus(site), Tus(site, other_port)


@pytest.fixture
def tus(pair):
    yield pair[0]
    for (upload_id,) in pair[0].site.sql("SELECT id FROM uploads WHERE state = 'receiving'"):
        pair[0].delete(upload_id)


def race(pair, length):
    with ThreadPoolExecutor(20) as threads:
        return list(threads.map(lambda tus: tus.post(length), pair * 10))


def statuses(responses):
    return Counter(response.status_code for response in responses)


def idle_for(tus, seconds, *upload_ids):
    """As if their last byte had come that much earlier."""
    for upload_id in upload_ids:
        tus.site.redis.client.zadd(SLOTS, {upload_id: -seconds * 1000}, xx=True, incr=True)
        earlier = "active_at - %s * interval '1 second'"
        tus.site.sql(f"UPDATE uploads SET active_at = {earlier} WHERE id = %s", seconds, upload_id)


def test_racing_processes_admit_eight(tus, pair):
    responses = race(pair, 5)
    assert statuses(responses) == {201: 8, 503: 12}
    assert all(int(r.headers["Retry-After"]) > 0 for r in responses if r.status_code == 503)
    assert 7100 < tus.site.redis.client.ttl(SLOTS) <= 7200


def test_finishing_and_terminating_each_free_a_slot(tus):
    finished, terminated, *_ = [tus.create(3) for _ in range(8)]
    tus.send(finished, 0, b"abc")
    tus.delete(terminated)
    assert [tus.post(3).status_code for _ in range(3)] == [201, 201, 503]


def test_activity_renews_a_slot_and_an_upload_that_lost_its_own_resumes_in_turn(tus):
    redis = tus.site.redis.client
    lapsed, active, *_ = [tus.create(6) for _ in range(8)]
    before = redis.zscore(SLOTS, active)
    tus.send(active, 0, b"abc")
    assert redis.zscore(SLOTS, active) > before

    tus.send(lapsed, 0, b"abc")
    redis.zadd(SLOTS, {lapsed: 1})
    newcomer = tus.create(6)
    assert (tus.offset(lapsed), tus.patch(lapsed, 3, b"def").status_code) == (3, 503)
    tus.delete(newcomer)
    tus.send(lapsed, 3, b"def")
    assert tus.original(lapsed) == b"abcdef"


def test_a_new_upload_takes_the_slot_of_one_that_has_been_idle_for_30_seconds(tus, pair):
    oldest, older, recent, *others = [tus.create(6) for _ in range(8)]
    tus.send(oldest, 0, b"abc")
    for seconds, upload_id in ((60, oldest), (30, older), (15, recent)):
        idle_for(tus, seconds, upload_id)
    tus.create(6)
    assert [bool(tus.site.redis.client.zscore(SLOTS, each)) for each in (oldest, older)] == [False, True]
    assert statuses(race(pair, 5)) == {201: 1, 503: 19}

    assert tus.patch(oldest, 3, b"def").status_code == 503
    idle_for(tus, 30, others[0])
    tus.send(oldest, 3, b"def")
    assert tus.original(oldest) == b"abcdef"


def test_a_silent_connection_is_idle_and_must_wait_its_turn_to_go_on(tus):
    def when(column):
        return tus.site.sql(f"SELECT {column} FROM uploads WHERE id = %s", silent)[0][0]

    tus.site.start("web", PORT=(port := free_port()), ONEREEL_UPLOAD_SLOTS=1, ONEREEL_UPLOAD_SLOT_TTL=1.5)
    brief = Tus(tus.site, port)
    with brief.begin_patch(silent := brief.create(6), 0, 6, b"abc") as connection:
        tus.wait_until_recorded(silent, 3)
        active_at, expires_at = when("active_at"), when("expires_at")
        wait_for(lambda: brief.post(6).is_success, 20, "the silent upload's slot")
        wait_for(lambda: when("expires_at") > expires_at)
        assert when("active_at") == active_at  # Which is what counts while Redis is away.
        tus.create(6)  # Through the other process, whose slots last.
        connection.sendall(b"d")
        assert status_on(connection) == 503
    tus.send(silent, 3, b"def")
    assert tus.original(silent) == b"abcdef"


def test_a_running_upload_has_its_slot_again_after_a_wipe(tus):
    with tus.begin_patch(upload_id := tus.create(6), 0, 6, b"ab") as connection:
        tus.site.redis.client.flushall()
        connection.sendall(b"c")
        wait_for(lambda: tus.site.redis.client.zscore(SLOTS, upload_id))
        connection.sendall(b"def")
        assert status_on(connection) == 204
    assert tus.videos(upload_id) == [("queued", 6)]


def test_without_redis_uploads_go_on_and_keep_the_limit(tus, pair):
    tus.send(upload_id := tus.create(6), 0, b"abc")
    with stopped(tus.site.redis):
        tus.send(upload_id, 3, b"def")
        assert statuses(race(pair, 5)) == {201: 8, 503: 12}
        [(idle,)] = tus.site.sql("SELECT id FROM uploads WHERE state = 'receiving' LIMIT 1")
        tus.site.sql("UPDATE uploads SET active_at = active_at - interval '30 seconds' WHERE id = %s", idle)
        newcomer = tus.create(5)
        assert (tus.post(5).status_code, tus.patch(idle, 0, b"a").status_code) == (503, 503)
        tus.delete(newcomer)
        tus.send(idle, 0, b"a")
        assert tus.post(5).status_code == 503
    assert tus.videos(upload_id) == [("queued", 6)]


def test_the_disk_is_never_promised_twice(tus, pair):
    free = shutil.disk_usage(tus.site.data).free
    refusal = tus.post(2 * free)
    assert (refusal.status_code, refusal.json()["error"]["code"]) == (507, "disk_full")
    deferred = tus.create(None)

    responses = [tus.post(free * 2 // 3) for tus in pair]
    assert [response.status_code for response in responses] == [201, 507]
    assert "beside the uploads under way" in responses[1].text
    assert tus.patch(deferred, 0, b"", {"Upload-Length": str(free * 2 // 3)}).status_code == 507

    # An idle upload's room goes to another, and it resumes when there is room again.
    idle_for(tus, 30, idle := responses[0].headers["Location"].rpartition("/")[2])
    [newcomer] = [response for response in race(pair, free * 2 // 3) if response.is_success]
    assert tus.patch(idle, 0, b"abc").status_code == 507
    tus.delete(newcomer.headers["Location"].rpartition("/")[2])
    tus.send(idle, 0, b"abc")
    assert tus.post(free * 2 // 3).status_code == 507


def test_an_upload_stops_at_the_reserve_and_goes_on_when_there_is_room(tus):
    tus.site.start("web", PORT=(port := free_port()), ONEREEL_DISK_RESERVE=2**60)
    tus.send(upload_id := tus.create(6), 0, b"abc")
    assert Tus(tus.site, port).patch(upload_id, 3, b"def").status_code == 507
    tus.send(upload_id, 3, b"def")
    assert tus.original(upload_id) == b"abcdef"


def test_expiry_removes_an_upload_and_nothing_that_the_database_does_not_know(make_site):
    site = make_site("sqlite", ONEREEL_UPLOAD_EXPIRY=2)
    site.start("web")
    tus = Tus(site)
    tus.send(forgotten := tus.create(6), 0, b"abc")
    site.sql("DELETE FROM uploads")
    tus.send(finished := tus.create(3), 0, b"abc")
    tus.send(abandoned := tus.create(6), 0, b"abc")

    wait_for(lambda: not site.sql("SELECT id FROM uploads"))
    assert (tus.head(abandoned).status_code, pieces_left(site, abandoned)) == (404, [])
    assert site.redis.client.zscore(SLOTS, abandoned) is None
    assert (tus.offset(finished), tus.original(finished)) == (3, b"abc")
    assert pieces_left(site, forgotten)
