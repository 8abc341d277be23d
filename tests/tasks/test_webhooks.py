import threading
from contextlib import ExitStack
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import pytest
from standardwebhooks import Webhook

from tests.support.clips import make_clip
from tests.support.waiting import free_port, wait_for


@pytest.fixture
def receiver():
    """Starts servers that answer with the statuses given, then 200. None means no answer."""

    def start(*statuses):
        answers, received = iter(statuses), []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                received.append((self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)))
                if status := next(answers, 200):
                    self.send_response(status)
                    self.end_headers()
                else:
                    ended.wait()

        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        stack.callback(server.shutdown)
        return f"http://127.0.0.1:{server.server_port}/hook?key=hush", received

    ended = threading.Event()
    with ExitStack() as stack:
        yield start
        ended.set()


def test_webhooks_are_signed_stored_retried_and_independent(make_site, receiver, tmp_path):
    site = make_site(ONEREEL_RETRY_DELAY=0.0001, ONEREEL_PUBLIC_URL="https://video.example")
    site.start("web")
    (stuck_url, stuck), (flaky_url, flaky), (good_url, good) = receiver(None), receiver(500, 302), receiver()
    urls = (stuck_url, flaky_url, good_url, f"http://127.0.0.1:{free_port()}/?key=hush")
    hooks = [site.api.post("/api/webhooks", json={"url": url}).json() for url in urls]

    (tmp_path / "notes.mp4").write_text("Not a video")
    cancelled = site.upload(tmp_path / "notes.mp4")
    site.api.post(f"/api/videos/{cancelled}/cancel")  # Owed before any worker runs.
    completed = site.upload(make_clip(tmp_path / "clip.mp4", seconds=1), title="Café")
    site.start("worker")

    def listed():
        return [
            (hook["pending"], hook["last_result"])
            for hook in site.api.get("/api/webhooks").json()["webhooks"]
        ]

    wait_for(lambda: stuck and good and len(flaky) >= 3)
    assert listed()[0][1] is None  # The first is still being waited for.
    wait_for(lambda: len(good) == 2 and len(flaky) == 4 and listed()[1:3] == [(0, "HTTP 200")] * 2)

    failure, success = (Webhook(hooks[2]["secret"]).verify(*message) for message in good)
    assert (failure["type"], failure["data"]["error"]) == ("video.failed", "Processing was cancelled.")
    assert (success["type"], success["data"]["title"]) == ("video.completed", "Café")
    assert success["data"]["manifest_url"] == f"https://video.example/media/{completed}/master.m3u8"
    assert all(Webhook(hooks[1]["secret"]).verify(*message) for message in flaky)
    assert len({headers["webhook-id"] for _, headers in flaky}) == 2

    wait_for(lambda: listed()[3] == (0, "Could not be reached (ConnectError)"))
    assert site.sql("SELECT tries FROM deliveries WHERE webhook_id = %s", hooks[3]["id"]) == [(9,), (9,)]
    assert "hush" not in site.log and hooks[0]["secret"] not in site.api.get("/api/webhooks").text

    assert site.api.delete(f"/api/webhooks/{hooks[0]['id']}").status_code == 204
    assert not site.sql("SELECT * FROM deliveries WHERE webhook_id = %s", hooks[0]["id"])
