from tests.support.library import add_completed, client, code, signed_in
from tests.support.servers import stopped
from tests.support.waiting import wait_for


def test_monitors_hear_of_every_fault_and_start_checks_only_of_the_database(make_site, postgres):
    site = make_site(ONEREEL_DISK_RESERVE=2**60)
    site.start("web")
    monitor = client(site)

    def health():
        response = monitor.get("/healthz")
        unusual = {part: state for part, state in response.json().items() if state != "ok"}
        assert (unusual.pop("status", "ok") == "ok") == (response.status_code == 200)
        return response.status_code, unusual, monitor.get("/healthz/web").status_code

    assert health() == (503, {"worker": "dead"}, 200)
    site.sql("UPDATE queue_state SET lease_until = 1e12")
    assert health() == (200, {}, 200)
    site.sql("UPDATE queue_state SET hold_reason = 'The disk is full.'")
    assert health() == (503, {"queue": "held"}, 200)
    site.sql("UPDATE queue_state SET hold_reason = NULL, is_paused = TRUE")
    assert health() == (200, {"queue": "paused"}, 200)

    # With Redis away and the disk down to its reserve, the admin can still make room.
    site.redis.stop()
    assert health() == (503, {"redis": "away", "queue": "paused"}, 200)
    browser, (video_id, _) = signed_in(site), add_completed(site)
    assert browser.post(f"/api/videos/{video_id}/retry").status_code == 200
    assert browser.delete(f"/api/videos/{video_id}").status_code == 204
    wait_for(lambda: not site.stored(video_id).exists())

    with stopped(postgres):
        assert health()[::2] == (503, 503)
        refused = browser.get("/api/videos")
        assert code(refused) == (503, "unavailable") and refused.headers["Retry-After"]
        page = monitor.get("/", headers={"Accept": "text/html"})
        assert page.status_code == 503 and page.headers["Content-Type"].startswith("text/html")
    assert browser.get("/api/videos").status_code == 200
