import pytest

from tests.support.library import add_completed, code
from tests.support.markup import Markup

PASSWORD = "sésame"


@pytest.fixture
def locked(web):
    video_id, stream_id = add_completed(web, visibility="public")
    assert web.api.patch(f"/api/videos/{video_id}", json={"password": PASSWORD}).json()["has_password"]
    return video_id, stream_id


def unlock(client, video_id, password=PASSWORD, **headers):
    return client.post(f"/watch/{video_id}/unlock", data={"password": password}, headers=headers)


def test_it_is_stored_hashed_and_never_shown(web, locked):
    [(stored,)] = web.sql("SELECT password_hash FROM videos WHERE id = %s", locked[0])
    assert stored.startswith("$argon2id$")
    shown = web.api.get(f"/api/videos/{locked[0]}").text + web.api.get(f"/admin/videos/{locked[0]}").text
    assert PASSWORD not in shown + web.log and "argon2" not in shown


def test_our_own_page_keeps_the_token_out_of_what_is_shared(web, locked):
    (video_id, stream_id), viewer = locked, web.client()
    token = unlock(viewer, video_id, "se\u0301same").json()["token"]  # As a Mac may send it.
    page = Markup(viewer.get(f"/watch/{video_id}").raise_for_status().text)
    assert page.find(rel="canonical", href=f"{web.url}/watch/{video_id}")
    assert page.find(name="robots", content="noindex") and not page.find(type="application/ld+json")
    assert set(page.values("data-copy")) <= {f"{web.url}/watch/{video_id}", ""}
    segment = web.client().get(f"/media/{video_id}~{token}/{stream_id}/180p/0.m4s")
    assert (segment.status_code, segment.headers["Cache-Control"]) == (200, "private, no-cache")


def test_an_embed_on_another_site_may_give_it(web, locked):
    answer = unlock(web.client(), locked[0], **{"Origin": "null", "Sec-Fetch-Site": "cross-site"})
    assert answer.headers["Access-Control-Allow-Origin"] == "*"
    assert web.client().get(f"/embed/{locked[0]}", params=answer.json()).status_code == 200


def test_a_change_shuts_out_and_a_removal_does_not(web, locked):
    video_id, viewer = locked[0], web.client()
    token = unlock(viewer, video_id).json()["token"]
    paths = (f"/watch/{video_id}", f"/media/{video_id}~{token}/master.m3u8")
    web.api.patch(f"/api/videos/{video_id}", json={"password": PASSWORD})
    assert [code(viewer.get(path)) for path in paths] == [(403, "password_required")] * 2
    web.api.patch(f"/api/videos/{video_id}", json={"password": None})
    assert [viewer.get(path).status_code for path in paths] == [200] * 2


def test_guesses_are_throttled_and_a_known_password_earns_no_more(web, locked):
    other, _ = add_completed(web)
    web.api.patch(f"/api/videos/{other}", json={"password": "known"})
    guesser = web.client(headers={"X-Forwarded-For": "11.0.0.1"})
    assert [code(unlock(guesser, locked[0], "wrong")) for _ in range(5)] == [(403, "wrong_password")] * 5
    assert unlock(guesser, other, "known").status_code == 200
    assert code(unlock(guesser, locked[0])) == (429, "throttled")
    assert unlock(web.client(), locked[0]).status_code == 200


@pytest.mark.parametrize("password", ["", "abc"])
def test_a_slip_does_not_remove_it(web, locked, password):
    refused = web.api.patch(f"/api/videos/{locked[0]}", json={"password": password})
    assert refused.json()["error"]["message"] == "A password needs at least 4 characters."
    assert web.client().get(f"/watch/{locked[0]}").status_code == 403


@pytest.mark.parametrize("token", ["p.", "p.é", "~", "\0~p.x", "a~b~c", "é~1.é", "9" * 5000 + ".x"])
def test_a_garbled_token_opens_nothing(web, locked, token):
    assert code(web.client().get(f"/watch/{locked[0]}", params={"token": token})) == (
        403,
        "password_required",
    )


def test_no_page_repeats_what_a_stranger_pads_a_request_with(web, locked):
    token = unlock(web.client(), locked[0]).json()["token"]
    for padded in (f"{'x' * 500}~{token}", token + "!" * 500):
        assert web.client().get(f"/watch/{locked[0]}", params={"token": padded}).status_code == 403
    assert "x" * 300 not in web.client().get("/feed.xml", headers={"Host": "x" * 5000}).text
