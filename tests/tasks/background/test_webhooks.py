import hmac
import json
import ssl
import subprocess
import threading
import time
from base64 import b64decode, b64encode
from contextlib import ExitStack
from email.utils import formatdate
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

import jsonschema
import pytest

from tasks.background.webhooks import retry_after
from tests.support.clips import make_clip
from tests.support.library import add_video
from tests.support.waiting import free_port, wait_for


def make_certificate(path):
    """Self-signed, for 127.0.0.1, with its key in the same file."""
    command = "openssl req -x509 -newkey ec -pkeyopt ec_paramgen_curve:prime256v1 -nodes -subj /CN=receiver"
    command += " -addext subjectAltName=IP:127.0.0.1 -keyout /dev/stdout"
    path.write_bytes(subprocess.run(command.split(), capture_output=True, check=True).stdout)
    return path


def verified(hook, body, headers):
    """The event, checked by the specification's own steps, and not by the library that signed it."""
    key = b64decode(hook["secret"].removeprefix("whsec_"))
    signed = f"{headers['webhook-id']}.{headers['webhook-timestamp']}.".encode() + body
    assert headers["webhook-signature"] == "v1," + b64encode(hmac.digest(key, signed, "sha256")).decode()
    assert int(headers["webhook-timestamp"]) == pytest.approx(time.time(), abs=300)
    return json.loads(body)


@pytest.fixture
def receiver():
    """Starts servers that answer with the statuses given, then 200. None means no answer."""

    def start(*statuses, certificate=None, wait=""):
        answers, received = iter(statuses), []

        class Handler(BaseHTTPRequestHandler):
            def do_POST(self):
                received.append((self.rfile.read(int(self.headers["Content-Length"])), dict(self.headers)))
                if status := next(answers, 200):
                    self.send_response(status)
                    self.send_header("Retry-After", wait)
                    self.end_headers()
                else:
                    ended.wait()

        server = stack.enter_context(ThreadingHTTPServer(("127.0.0.1", 0), Handler))
        if certificate:
            (context := ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)).load_cert_chain(certificate)
            server.socket = context.wrap_socket(server.socket, server_side=True)
        threading.Thread(target=server.serve_forever, args=(0.02,)).start()
        stack.callback(server.shutdown)
        return f"http{'s' if certificate else ''}://127.0.0.1:{server.server_port}/hook?key=hush", received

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

    failure, success = (verified(hooks[2], *message) for message in good)
    assert (failure["type"], failure["data"]["error"]) == ("video.failed", "Processing was cancelled.")
    assert (success["type"], success["data"]["title"]) == ("video.completed", "Café")
    assert success["data"]["manifest_url"] == f"https://video.example/media/{completed}/master.m3u8"
    assert all(verified(hooks[1], *message) for message in flaky)
    assert len({headers["webhook-id"] for _, headers in flaky}) == 2

    wait_for(lambda: listed()[3] == (0, "Could not be reached (ConnectError)"))
    assert site.sql("SELECT tries FROM deliveries WHERE webhook_id = %s", hooks[3]["id"]) == [(9,), (9,)]
    assert "hush" not in site.log and hooks[0]["secret"] not in site.api.get("/api/webhooks").text

    assert site.api.delete(f"/api/webhooks/{hooks[0]['id']}").status_code == 204
    assert not site.sql("SELECT * FROM deliveries WHERE webhook_id = %s", hooks[0]["id"])


def test_receivers_on_https_and_those_that_are_gone_or_ask_for_time(make_site, receiver, tmp_path):
    trusted, untrusted = (make_certificate(tmp_path / name) for name in ("trusted.pem", "untrusted.pem"))
    site = make_site("sqlite", ONEREEL_RETRY_DELAY=0.0001, SSL_CERT_FILE=trusted)
    site.start("web")
    receivers = {
        "secure": receiver(certificate=trusted),
        "impostor": receiver(certificate=untrusted),
        "gone": receiver(410),
        "busy": receiver(429, wait="3600"),
    }
    hooks = {
        name: site.api.post("/api/webhooks", json={"url": url}).json() for name, (url, _) in receivers.items()
    }

    def announce():
        site.sql("UPDATE queue_state SET is_paused = TRUE")
        site.api.post(f"/api/videos/{add_video(site)}/cancel").raise_for_status()

    def states():
        fields = ("pending", "last_result", "is_failing", "is_disabled")
        listed = site.api.get("/api/webhooks").json()["webhooks"]
        return [tuple(hook[field] for field in fields) for hook in listed]

    def counts():
        return [len(received) for _, received in receivers.values()]

    announce()
    announce()
    site.start("worker")
    wait_for(lambda: states()[2][3])
    announce()
    settled = [
        (0, "HTTP 200", False, False),
        (0, "Its certificate is not trusted", True, False),
        (2, "HTTP 410", True, True),
        (3, "HTTP 429", True, False),
    ]
    wait_for(lambda: states() == settled)
    assert counts() == [3, 0, 1, 1]
    event = verified(hooks["secure"], *receivers["secure"][1][0])
    document = site.api.get("/api/openapi.json").json()
    described = document["webhooks"][event["type"]]["post"]["requestBody"]["content"]["application/json"]
    jsonschema.Draft202012Validator(document | described["schema"]).validate(event)

    for name in ("gone", "busy"):
        assert not site.api.post(f"/api/webhooks/{hooks[name]['id']}/enable").json()["is_disabled"]
    wait_for(lambda: states()[2:] == [(0, "HTTP 200", False, False)] * 2)
    assert counts() == [3, 0, 3, 4]


def test_retry_after_is_seconds_or_a_date_and_at_most_a_day():
    assert retry_after(formatdate(time.time() + 600, usegmt=True)) == pytest.approx(600, abs=60)
    cases = {"120": 120, "9" * 30: 86400, "9" * 5000: 0, "": 0, "soon": 0, "-5": 0, formatdate(0): 0}
    assert {header: retry_after(header) for header in cases} == cases
