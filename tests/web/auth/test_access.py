import sys
from concurrent.futures import ThreadPoolExecutor

import httpx
import psutil
import pytest

from models.videos import Video
from tests.support.library import add_completed, client, code, signed_in
from tests.support.site import PASSWORD
from tests.support.waiting import wait_for
from web.auth.access import LinkHolder, Person, Stranger, TokenHolder, may_manage, may_watch


@pytest.fixture(scope="module")
def site(make_module_site):
    site = make_module_site()
    site.web = site.start("web")
    return site


def guess(browser, address, password="wrong"):
    return browser.post("/login", data={"password": password}, headers={"X-Forwarded-For": address})


@pytest.mark.parametrize(
    ("principal", "manages", "watches"),
    [
        (Person(), True, ["private", "unlisted", "public"]),
        (TokenHolder(), True, ["private", "unlisted", "public"]),
        (LinkHolder("this"), False, ["private", "unlisted", "public"]),
        (LinkHolder("another"), False, []),
        (Stranger(), False, ["unlisted", "public"]),
    ],
)
def test_what_each_principal_may_do_and_watch(principal, manages, watches):
    assert may_manage(principal) == manages
    assert [
        each
        for each in ("private", "unlisted", "public")
        if may_watch(principal, Video(id="this", visibility=each))
    ] == watches


def test_a_browser_is_sent_to_sign_in_and_a_program_is_told(site):
    stranger = client(site, headers={"Accept": "text/html"})
    assert stranger.get("/admin?page=2").headers["Location"] == "/login?next=%2Fadmin%3Fpage%3D2"
    refused = stranger.get("/api/videos")
    assert code(refused) == (401, "unauthorized")
    assert refused.headers["WWW-Authenticate"] == "Bearer"


def test_signing_out_ends_that_sign_in_for_a_copied_cookie_too(site):
    browser, other = signed_in(site), signed_in(site)
    copy = client(site, cookies=dict(browser.cookies))
    assert copy.get("/api/queue").status_code == 200
    browser.post("/logout")
    assert copy.get("/api/queue").status_code == 401
    assert other.get("/api/queue").status_code == 200


def test_a_sign_in_expires(site):
    browser = signed_in(site)
    site.sql("UPDATE sign_ins SET expires_at = '2020-01-01'")
    assert browser.get("/api/queue").status_code == 401


@pytest.mark.parametrize(
    ("headers", "is_secure"),
    [
        ({}, False),
        ({"X-Forwarded-Proto": "https"}, True),
        ({"Host": "video.example", "Origin": "https://video.example"}, True),
    ],
)
def test_cookies_are_secure_under_https(site, headers, is_secure):
    response = client(site).post("/login", data={"password": PASSWORD}, headers=headers)
    cookies = [each for each in response.headers.get_list("Set-Cookie") if "Path=/;" in each]
    assert len(cookies) == 2
    for cookie in cookies:
        assert "HttpOnly" in cookie and "SameSite=lax" in cookie
        assert ("; Secure" in cookie) == is_secure


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Sec-Fetch-Site": "same-origin", "Origin": "https://behind-a-proxy.example"}, 200),
        ({"Origin": "https://video.example", "Host": "video.example"}, 200),
        ({"Sec-Fetch-Site": "cross-site"}, 403),
        ({"Sec-Fetch-Site": "same-site"}, 403),
        ({"Origin": "https://other.example"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_only_our_own_pages_may_use_the_cookie(site, headers, status):
    cookie = {"Cookie": f"onereel_sign_in={signed_in(site).cookies['onereel_sign_in']}"}
    assert client(site).post("/api/queue/resume", headers=headers | cookie).status_code == status
    assert site.api.post("/api/queue/resume", headers=headers).status_code == 200


@pytest.mark.parametrize("path", ["/login", "/logout", "/uploads"])
def test_forms_and_uploads_from_another_site_are_refused(site, path):
    assert code(signed_in(site).post(path, headers={"Sec-Fetch-Site": "cross-site"})) == (403, "cross_site")


def test_guessing_is_throttled_without_locking_the_admin_out(site):
    known, stranger = signed_in(site), client(site)
    assert [guess(stranger, "11.0.0.1").status_code for _ in range(6)] == [403] * 5 + [429]
    refused = guess(stranger, "11.0.0.9, 11.0.0.1", PASSWORD)
    assert refused.status_code == 429 and 0 < int(refused.headers["Retry-After"]) <= 30
    assert guess(client(site), "11.0.0.2", PASSWORD).status_code == 303
    assert guess(known, "11.0.0.1", PASSWORD).status_code == 303


def test_many_sign_ins_at_once_take_little_memory(site):
    signed_in(site)
    web = psutil.Process(site.web.pid)
    before = peak = web.memory_info().rss
    with ThreadPoolExecutor(16) as pool:
        tries = [pool.submit(guess, client(site), f"11.0.1.{n}", PASSWORD) for n in range(16)]

        def ended():
            nonlocal peak
            peak = max(peak, web.memory_info().rss)
            return all(each.done() for each in tries)

        wait_for(ended)
    assert {each.result().status_code for each in tries} == {303}
    assert peak - before < 80 * 2**20  # Sixteen checks side by side would take 300 MiB.


def test_a_token_is_shown_once_stored_hashed_and_revoked_at_once(site):
    made = site.api.post("/api/tokens", json={"name": "CI"}).json()
    program = client(site, headers={"Authorization": f"Bearer {made['token']}"})
    assert site.api.get("/api/tokens").json()["tokens"][1]["last_used_at"] is None
    listed = program.get("/api/tokens")
    assert listed.json()["tokens"][1]["last_used_at"] >= made["created_at"]
    assert (
        program.get("/api/tokens").json()["tokens"][1] == listed.json()["tokens"][1]
    )  # Not on each request.
    assert [token["name"] for token in listed.json()["tokens"]] == ["Tests", "CI"]
    assert made["token"] not in listed.text + str(site.sql("SELECT * FROM tokens"))
    assert site.api.delete(f"/api/tokens/{made['id']}").status_code == 204
    assert program.get("/api/tokens").status_code == 401


def test_no_secret_is_in_the_log_or_the_database(site):
    video_id, _ = add_completed(site, visibility="private")
    link = site.api.post(f"/api/videos/{video_id}/links").json()
    assert client(site).get(link["manifest_url"]).status_code == 200
    cookie = signed_in(site).cookies["onereel_sign_in"]
    kept = site.log + str([site.sql(f"SELECT * FROM {table}") for table in ("admin", "sign_ins", "tokens")])
    assert "$argon2id$" in kept
    assert not [secret for secret in (PASSWORD, site.token, cookie, link["token"]) if secret in kept]


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux has more loopback addresses by default.")
def test_urls_stay_https_behind_a_proxy_that_is_not_on_127_0_0_1(site):
    video_id, _ = add_completed(site, visibility="private")
    headers = {"Host": "video.example", "X-Forwarded-Proto": "https", "Authorization": f"Bearer {site.token}"}
    proxy = client(
        site, headers=headers, transport=httpx.HTTPTransport(verify=False, local_address="127.0.0.2")
    )
    assert (
        proxy.post(f"/api/videos/{video_id}/links").json()["watch_url"].startswith("https://video.example/")
    )
    assert proxy.get("/admin/").headers["Location"] == "https://video.example/admin"


def test_pages_have_a_strict_policy(site):
    headers = client(site).get("/login").headers
    policy = headers["Content-Security-Policy"]
    assert "default-src 'self'" in policy and "frame-ancestors 'none'" in policy and "unsafe" not in policy
    assert (headers["X-Content-Type-Options"], headers["Cache-Control"]) == ("nosniff", "no-store")


def test_the_answer_to_a_bug_has_the_same_headers_and_tells_nothing(site):
    video_id, stream_id = add_completed(site)
    site.sql("UPDATE streams SET plan = 'telltale' WHERE id = %s", stream_id)
    page = client(site).get(f"/watch/{video_id}", headers={"Accept": "text/html"})
    answer = site.api.get(f"/api/videos/{video_id}", headers={"Connection": "close"})
    assert (page.status_code, code(answer)) == (500, (500, "internal"))
    assert "default-src 'self'" in page.headers["Content-Security-Policy"]
    for response in (page, answer):
        assert response.headers["X-Content-Type-Options"] == "nosniff"
        assert response.headers["Cache-Control"] == "no-store"
        assert "DecodeError" not in response.text
    wait_for(lambda: "DecodeError" in site.log)
